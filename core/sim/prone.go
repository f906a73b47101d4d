package sim

import (
	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/level"
)

// A prone player collides as a short capsule, and their legs reach far out of it. So a player can lie down only with
// room for the legs, and the body then turns to the nearest yaw that has room. That never limits their aim or their
// crawling.

const (
	// proneFacings is how many yaws a prone body tries. More would fit a narrower duct, and cost more.
	proneFacings = 32
	// limbSkinM covers the quantization of positions and yaws in snapshots.
	limbSkinM = 0.02
)

// proneLimbs are the parts of a prone player that need room.
type proneLimbs struct {
	// ends are spheres, relative to the feet. Each is swept out from the body's axis.
	ends []limbEnd
	// bounds holds those sweeps at any yaw.
	bounds geom.Box
	// walkableY is the smallest Y of a surface normal that the limbs can lie on.
	walkableY float32
}

type limbEnd struct {
	center  geom.Vec3
	radiusM float32
}

// newProneLimbs collects the ends of the prone hitboxes that reach further out than a standing player's do. It lifts
// them above any step that a prone player can crawl onto.
func (w *World) newProneLimbs() proneLimbs {
	limbs := proneLimbs{bounds: geom.EmptyBox()}
	_, limbs.walkableY = geom.Degrees(w.rules.Body.SlopeLimitDeg).SinCos()
	armsM := max(newStance(&w.rules.Stand, 0).bounds.Max.X, w.rules.Body.RadiusM) + limbSkinM
	stepM := w.shape(&Player{Stance: Lying}).StepM
	for _, box := range w.rules.Prone.Hitboxes {
		for _, end := range [...]geom.Vec3{box.From, box.To} {
			outM, radiusM := end.Flat().Length(), box.RadiusM+limbSkinM
			if outM+box.RadiusM <= armsM {
				continue
			}
			end.Y = min(max(end.Y, stepM+radiusM), w.rules.Prone.HeightM-radiusM)
			limbs.ends = append(limbs.ends, limbEnd{end, radiusM})
			limbs.bounds = limbs.bounds.Union(geom.Box{Min: geom.V(-outM, end.Y, -outM), Max: geom.V(outM, end.Y, outM)}.Grown(radiusM))
		}
	}
	return limbs
}

// gatherLimbObstacles collects the faces round a player's feet that are too steep to lie on. It leaves out vehicles, as
// legs fit under them.
func (w *World) gatherLimbObstacles(space *solid.Space, s *scratch, feet geom.Vec3) {
	s.obstacles.Reset(feet)
	if len(w.proneLimbs.ends) == 0 {
		return
	}
	box := geom.Box{Min: feet.Add(w.proneLimbs.bounds.Min), Max: feet.Add(w.proneLimbs.bounds.Max)}
	for _, face := range s.probe.Faces(space, box, solid.None) {
		if math32.Abs(face.Normal().Y) < w.proneLimbs.walkableY && !w.isVehicle(face.Owner) {
			s.obstacles.Add(face)
		}
	}
}

// limbsFit reports whether the gathered obstacles leave a prone player room at a yaw.
func (w *World) limbsFit(s *scratch, feet geom.Vec3, yaw geom.Angle) bool {
	if s.obstacles.Empty() {
		return true
	}
	sin, cos := yaw.SinCos()
	right, back := geom.V(cos, 0, -sin), geom.V(sin, 0, cos)
	for _, end := range w.proneLimbs.ends {
		sphere := level.Capsule{Feet: feet.Raised(end.center.Y - end.radiusM), RadiusM: end.radiusM}
		if s.obstacles.Blocks(sphere, right.Scale(end.center.X).AddScaled(back, end.center.Z)) {
			return false
		}
	}
	return true
}

// limbsHaveRoom reports whether a player could lie the way that they aim.
func (w *World) limbsHaveRoom(space *solid.Space, s *scratch, p *Player) bool {
	w.gatherLimbObstacles(space, s, p.Feet)
	return w.limbsFit(s, p.Feet, p.Yaw)
}

// fitLimbs turns a prone player's body just enough to keep their legs out of walls. If no yaw has room, they crouch if
// they can.
func (w *World) fitLimbs(space *solid.Space, s *scratch, p *Player) {
	p.BodyTurn = 0
	if p.Stance != Lying || w.limbsHaveRoom(space, s, p) {
		return
	}
	// The facings are fixed in the world, so that the body lies still while the aim moves.
	const step geom.Angle = 1 << 16 / proneFacings
	nearest := (p.Yaw + step/2) / step * step
	for i := range geom.Angle(proneFacings/2 + 1) {
		for _, yaw := range [...]geom.Angle{nearest + i*step, nearest - i*step} {
			if w.limbsFit(s, p.Feet, yaw) {
				p.BodyTurn = yaw - quantizeYaw(p.Yaw)
				return
			}
		}
	}
	if p.Alive() && w.hasHeadroom(space, &s.probe, p.Feet, Crouching) {
		p.Stance = Crouching
	}
}
