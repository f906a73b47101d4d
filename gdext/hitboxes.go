package gdext

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// nearShotM is how close to a bullet's path a player's feet must be for their hitboxes to be drawn.
const nearShotM = 4

// outlineRewoundHitboxes returns lines round the hitboxes near one of this frame's own shots, in
// the poses that the server rewinds them to.
func (c *salientLink) outlineRewoundHitboxes(from, to godot.Vector3) []godot.Vector3 {
	var lines []geom.Vec3
	start := toMap(c.frame, from)
	path := geom.Vec3(to).Sub(geom.Vec3(from))
	for i := range c.frame.PreviousOthers {
		o := &c.frame.PreviousOthers[i]
		along := geom.Clamp(o.Feet.Sub(start).Dot(path)/max(path.Dot(path), 1e-6), 0, 1)
		if o.Alive && start.AddScaled(path, along).Sub(o.Feet).Length() <= nearShotM {
			lines = appendHitboxes(lines, c.frame.World, o.Figure)
		}
	}
	for i := range lines {
		lines[i] = geom.Vec3(toScene(c.frame, lines[i]))
	}
	return points(lines, 0)
}

// arcSteps is how many lines make half a circle.
const arcSteps = 6

// appendHitboxes appends the two ends of each line, in the world's axes.
func appendHitboxes(lines []geom.Vec3, world *sim.World, figure sim.Figure) []geom.Vec3 {
	sin, cos := figure.Yaw.SinCos()
	toWorld := func(p geom.Vec3) geom.Vec3 { return figure.Feet.Add(geom.V(p.X*cos+p.Z*sin, p.Y, p.Z*cos-p.X*sin)) }
	for _, box := range world.AppendHitboxes(nil, figure) {
		lines = appendCapsule(lines, toWorld(box.From), toWorld(box.To), box.RadiusM)
	}
	return lines
}

func appendCapsule(lines []geom.Vec3, from, to geom.Vec3, radiusM float32) []geom.Vec3 {
	sized := func(v geom.Vec3) geom.Vec3 { return v.Scale(radiusM / v.Length()) }
	axis, across := geom.V(0, radiusM, 0), geom.V(1, 0, 0)
	if from != to {
		axis = sized(to.Sub(from))
	}
	if max(axis.X, -axis.X) > radiusM/2 {
		across = geom.V(0, 1, 0)
	}
	u := sized(axis.Cross(across))
	v := sized(axis.Cross(u))
	for _, side := range [...]geom.Vec3{u, v, u.Neg(), v.Neg()} {
		lines = append(lines, from.Add(side), to.Add(side))
	}
	for _, end := range [...]struct{ centre, outward geom.Vec3 }{{from, axis.Neg()}, {to, axis}} {
		for _, arc := range [...][2]geom.Vec3{{u, v}, {u, v.Neg()}, {u, end.outward}, {v, end.outward}} {
			lines = appendArc(lines, end.centre, arc[0], arc[1])
		}
	}
	return lines
}

// appendArc draws the half circle that starts at centre+start and passes centre+middle.
func appendArc(lines []geom.Vec3, centre, start, middle geom.Vec3) []geom.Vec3 {
	at := func(step int) geom.Vec3 {
		sin, cos := math.Sincos(math.Pi * float64(step) / arcSteps)
		return centre.AddScaled(start, float32(cos)).AddScaled(middle, float32(sin))
	}
	for step := range arcSteps {
		lines = append(lines, at(step), at(step+1))
	}
	return lines
}
