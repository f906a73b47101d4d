package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/internal/physics/walk"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
)

// A Stance is how a player holds their body.
type Stance uint8

// The stances, from the tallest.
const (
	Standing Stance = iota
	Crouching
	Lying

	stanceCount = iota
)

type stance struct {
	*rules.Stance
	heightCm uint16
	hitboxes []hitbox
	// leanM is how far a full lean moves the eye.
	leanM float32
	// reachM is how far the hitboxes reach from the feet.
	reachM float32
	// bounds holds the feet and the hitboxes, at any yaw and lean.
	bounds geom.Box
}

func newStance(r *rules.Stance, leanM float32) stance {
	s := stance{Stance: r, heightCm: uint16(geom.Centimetres.Index(r.HeightM)), leanM: leanM}
	for _, box := range r.Hitboxes {
		s.hitboxes = append(s.hitboxes, newHitbox(box))
		for _, lean := range [...]int8{-MaxLean, MaxLean} {
			from, to := s.leaned(box, lean)
			s.include(from, box.RadiusM)
			s.include(to, box.RadiusM)
		}
	}
	return s
}

// include grows the stance's reach and bounds by one end of a hitbox.
func (s *stance) include(end geom.Vec3, radiusM float32) {
	out := end.Flat().Length()
	s.reachM = max(s.reachM, end.Length()+radiusM)
	s.bounds = s.bounds.Union(geom.Box{Min: geom.V(-out, end.Y, -out), Max: geom.V(out, end.Y, out)}.Grown(radiusM))
}

// heightM returns a player's height. If HeightCm is out of range, as in a zero Player, it is that of their stance.
func (w *World) heightM(p *Player) float32 {
	cm := p.HeightCm
	if cm < w.stances[Lying].heightCm || cm > w.stances[Standing].heightCm {
		cm = w.stances[p.Stance].heightCm
	}
	return geom.Centimetres.Value(int32(cm))
}

// Capsule returns the shape with which a player collides.
func (w *World) Capsule(p *Player) level.Capsule {
	return level.Capsule{Feet: p.Feet, RadiusM: w.rules.Body.RadiusM, HeightM: w.heightM(p)}
}

func (w *World) shape(p *Player) walk.Shape {
	const slackM = 0.01
	body, height := &w.rules.Body, w.heightM(p)
	return walk.Shape{
		RadiusM: body.RadiusM, HeightM: height, SlopeLimit: geom.Degrees(body.SlopeLimitDeg),
		StepM: min(body.StepHeightM, height-body.RadiusM-body.RadiusM-slackM),
	}
}

// Eye returns where a player sees and shoots from. It sinks, rises and leans with the body.
func (w *World) Eye(p *Player) geom.Vec3 {
	if p.Lean != 0 {
		return w.uprightEye(p).Add(w.LeanOffset(p.Yaw, p.Lean))
	}
	return w.uprightEye(p)
}

func (w *World) uprightEye(p *Player) geom.Vec3 {
	if p.HeightCm == w.stances[Standing].heightCm {
		return p.Feet.Raised(w.standingEyeM)
	}
	return p.Feet.Raised(w.eyeHeightM(p))
}

func (w *World) eyeHeightM(p *Player) float32 {
	height := w.heightM(p)
	low := &w.stances[Crouching]
	high := &w.stances[Standing]
	if height < low.HeightM {
		low, high = &w.stances[Lying], low
	}
	t := geom.Clamp((height-low.HeightM)/(high.HeightM-low.HeightM), 0, 1)
	return low.EyeHeightM + float32((high.EyeHeightM-low.EyeHeightM)*t)
}

// changeStance gives a player the tallest stance that has headroom, up to the one that they ask for. A player with no
// room to lie down crouches.
func (w *World) changeStance(space *solid.Space, s *scratch, p *Player, buttons Buttons) {
	wanted := Standing
	switch {
	case buttons&Prone != 0 && (p.Stance == Lying || !p.Alive() || w.limbsHaveRoom(space, s, p)):
		wanted = Lying
	case buttons&(Crouch|Prone) != 0:
		wanted = Crouching
	}
	p.Stance = wanted
	now := uint16(geom.Centimetres.Index(w.heightM(p)))
	for p.Stance < Lying && w.stances[p.Stance].heightCm > now && !w.hasHeadroom(space, &s.probe, p.Feet, p.Stance) {
		p.Stance++
	}
	cmPerTick := float32(w.rules.Movement.StanceSpeedMps*100) / TickRate
	p.HeightCm = uint16(approachAtRate(int32(now), int32(w.stances[p.Stance].heightCm), cmPerTick))
}

// hasHeadroom reports whether a stance fits, including the skin that the character controller keeps round the capsule.
func (w *World) hasHeadroom(space *solid.Space, probe *solid.Probe, feet geom.Vec3, stance Stance) bool {
	return probe.Fits(space, level.Capsule{Feet: feet.Raised(walk.SkinM), RadiusM: w.rules.Body.RadiusM, HeightM: w.stances[stance].HeightM + walk.SkinM})
}

// approach moves a value towards a goal by at most a step.
func approach(value, goal, step int32) int32 { return value + min(max(goal-value, -step), step) }
