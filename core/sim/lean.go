package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
)

// A player leans from the hips, and their capsule stays where it is. The eye and the upper hitboxes move sideways.

const (
	// MaxLean is Player.Lean when leaning fully to the right.
	MaxLean = 15
	// hipShare is how high the hips are, as a share of the eye's height. Nothing below them leans.
	hipShare = 0.5
)

// LeanOffset returns how far a lean moves the eye of a player who faces a yaw.
func (w *World) LeanOffset(yaw geom.Angle, lean int8) geom.Vec3 {
	sin, cos := yaw.SinCos()
	return geom.V(cos, 0, -sin).Scale(float32(w.rules.Body.LeanM*float32(lean)) / MaxLean)
}

// AppendHitboxes appends a figure's hitboxes, with its lean, relative to its feet and its yaw.
func (w *World) AppendHitboxes(boxes []rules.Hitbox, figure Figure) []rules.Hitbox {
	s := &w.stances[figure.Stance]
	for _, box := range s.Hitboxes {
		box.From, box.To = s.leaned(box, figure.Lean)
		boxes = append(boxes, box)
	}
	return boxes
}

// FigureEye is Eye for a player who is known only as drawn.
func (w *World) FigureEye(figure Figure) geom.Vec3 {
	return figure.Feet.Raised(w.stances[figure.Stance].EyeHeightM).Add(w.LeanOffset(figure.Yaw, figure.Lean))
}

// leaned moves each end of a hitbox sideways: not at all at the hips, and as far as the eye at its height and above.
func (s *stance) leaned(box rules.Hitbox, lean int8) (from, to geom.Vec3) {
	sideM := float32(s.leanM*float32(lean)) / MaxLean
	shear := func(end geom.Vec3) geom.Vec3 {
		share := geom.Clamp((end.Y/s.EyeHeightM-hipShare)/(1-hipShare), 0, 1)
		end.X += float32(sideM * share)
		return end
	}
	return shear(box.From), shear(box.To)
}

// lean moves a player's lean towards what their buttons ask for, as far as their upper body has room.
func (w *World) lean(space *solid.Space, s *scratch, p *Player, buttons Buttons) {
	if p.Lean == 0 && buttons&(LeanLeft|LeanRight) == 0 {
		return
	}
	body := &w.rules.Body
	if body.LeanM == 0 || p.Stance == Lying {
		p.Lean = 0
		return
	}
	var wanted int32
	switch side := buttons & (LeanLeft | LeanRight); {
	case p.Sprinting || p.WeaponBlocked:
	case side == LeanLeft:
		wanted = -MaxLean
	case side == LeanRight:
		wanted = MaxLean
	}
	p.Lean = int8(approachAtRate(int32(p.Lean), wanted, MaxLean/float32(body.LeanS*TickRate)))
	if p.Lean == 0 {
		return
	}
	// The upper body starts just inside the capsule, so it starts clear of every wall. It is as wide as the capsule, so
	// that no one leans through a gap that they could not walk through.
	const clearanceM = 0.005
	radiusM, topM := body.RadiusM-clearanceM, w.heightM(p)-clearanceM
	bottomM := max(min(w.eyeHeightM(p), topM-radiusM)-radiusM, clearanceM)
	upper := level.Capsule{Feet: p.Feet.Raised(bottomM), RadiusM: radiusM, HeightM: topM - bottomM}
	if hit, ok := s.probe.Sweep(space, upper, w.LeanOffset(p.Yaw, p.Lean), solid.None); ok {
		room := int8(float32(hit.DistanceM/body.LeanM) * MaxLean)
		p.Lean = min(max(p.Lean, -room), room)
	}
}
