package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/internal/physics/walk"
)

// A player wades more slowly the deeper the water is, and swims once it nears their eyes. A swimmer stays upright, so
// that their capsule and their hitboxes are those of standing.

const (
	// swimShare and floatShare are depths, as shares of the standing eye's height. A player swims in water deeper than
	// the first, and floats at the second. The gap keeps one who floats from swimming and falling by turns.
	swimShare, floatShare = 0.78, 0.85
	// sprintShare is the depth, as a share of that for swimming, from which no one can sprint.
	sprintShare = 0.4
	// eyeClearanceM is how far over the water a low stance must leave the eye.
	eyeClearanceM = 0.1
	// swimAccelerationMps2 is how fast a swimmer speeds up, turns and stops.
	swimAccelerationMps2 = 10
	// An idle swimmer rises at up to floatMps, and closes the gap to the floating depth in floatS.
	floatMps, floatS = 0.8, 0.2
	// divePitch is how far down a swimmer at the surface must look, to dive by swimming forward.
	divePitch = geom.QuarterTurn / 3
	// breathRecovery is how many ticks of breath come back in each tick of air.
	breathRecovery = 4
	// bankReachM is how near a bank must be to climb out on it.
	bankReachM = 0.3
)

// SwimDepthM returns how deep water must be for a player to swim in it.
func (w *World) SwimDepthM() float32 { return float32(w.standingEyeM * swimShare) }

// FloatDepthM returns how far the feet of an idle swimmer are under the surface.
func (w *World) FloatDepthM() float32 { return float32(w.standingEyeM * floatShare) }

// ImmersionM returns how far a player's feet are under the surface of water, or 0.
func (w *World) ImmersionM(p *Player) float32 { return w.immersionM(p.Feet, w.heightM(p)) }

// enterWater sets whether a player at a depth swims, and returns their buttons less those that the water rules out.
func (w *World) enterWater(p *Player, buttons Buttons, depthM float32) Buttons {
	leaping := p.Velocity.Y > w.rules.Water.SwimSpeedMps+floatMps && depthM < w.standingEyeM
	p.Swimming = depthM > w.SwimDepthM() && !leaping && p.Alive()
	p.WeaponBlocked = p.WeaponBlocked || p.Swimming
	if !p.Alive() {
		return buttons
	}
	if depthM > float32(w.SwimDepthM()*sprintShare) {
		buttons &^= Sprint
	}
	if buttons&Prone != 0 && depthM > w.rules.Prone.EyeHeightM-eyeClearanceM {
		buttons = buttons&^Prone | Crouch
	}
	if p.Swimming || depthM > w.rules.Crouch.EyeHeightM-eyeClearanceM {
		buttons &^= Crouch
	}
	return buttons
}

// wadeFactor returns what the speed on foot is multiplied by at a depth.
func (w *World) wadeFactor(depthM float32) float32 {
	return 1 + float32((w.rules.Water.WadeSpeedFactor-1)*min(depthM/w.SwimDepthM(), 1))
}

// swim applies the move axes, drag and buoyancy to a swimmer's velocity.
func (w *World) swim(space *solid.Space, s *scratch, p *Player, in *Input, m *Movement, push geom.Vec3, depthM float32, body *walk.Body) {
	speed := float32(w.rules.Water.SwimSpeedMps * m.SpeedFactor)
	if depthM < w.standingEyeM && in.Buttons&Jump != 0 && m.JumpFactor > 0 && w.facesBank(space, s, p, in, depthM) {
		riseM := depthM + w.rules.Water.ClimbOutM
		body.Velocity.Y = geom.Sqrt(float32(float32(2*w.rules.Movement.GravityMps2) * riseM))
		body.Grounded = false
		p.Held |= Jump
		return
	}
	if body.Velocity.Length() > w.rules.Water.SwimSpeedMps+floatMps {
		body.Velocity = body.Velocity.Scale(waterDrag)
	}
	wish := clampLength(w.swimDirection(p, in, depthM), 1).Scale(speed).Add(push)
	// No one swims up out of the water, and one who is not diving floats.
	surfacing := (depthM - w.FloatDepthM()) / floatS
	if wish.Y == 0 {
		wish.Y = floatMps
	}
	wish.Y = min(wish.Y, surfacing)
	change := clampLength(wish.Sub(body.Velocity), float32(float32(swimAccelerationMps2*m.AccelerationFactor)*TickSeconds))
	body.Velocity = body.Velocity.Add(change)
	body.Grounded = body.Grounded && body.Velocity.Y <= 0 && wish.Y < 0
}

// swimDirection returns where a swimmer wants to go. Jump rises, a low stance's button sinks, and under water forward
// is along the aim.
func (w *World) swimDirection(p *Player, in *Input, depthM float32) geom.Vec3 {
	wish := in.WishDirection()
	switch {
	case in.Buttons&Jump != 0:
		return wish.Raised(1)
	case in.Buttons&StanceButtons != 0:
		return wish.Raised(-1)
	case depthM > w.standingEyeM || p.Pitch.Signed() < -int32(divePitch):
		sin, cos := p.Pitch.SinCos()
		forward := geom.Direction(p.Yaw, 0)
		ahead := wish.Dot(forward)
		return wish.AddScaled(forward, float32(ahead*(cos-1))).Raised(float32(ahead * sin))
	}
	return wish
}

// facesBank reports whether a swimmer is moving against something that they could jump onto.
func (w *World) facesBank(space *solid.Space, s *scratch, p *Player, in *Input, depthM float32) bool {
	ahead := in.WishDirection().Unit().Scale(bankReachM)
	capsule := w.Capsule(p)
	if _, blocked := s.probe.Sweep(space, capsule, ahead, solid.None); !blocked {
		return false
	}
	capsule.Feet = p.Feet.Raised(depthM + w.rules.Water.ClimbOutM + walk.SkinM).Add(ahead)
	return s.probe.Fits(space, capsule)
}

// breathe uses up or restores a living player's breath, and returns the damage of drowning in this tick.
func (w *World) breathe(p *Player) int {
	if w.WaterDepthM(w.uprightEye(p)) == 0 {
		p.BreathTicks -= min(p.BreathTicks, breathRecovery)
		return 0
	}
	p.BreathTicks++
	lungs := TicksIn(w.rules.Water.BreathS)
	if p.BreathTicks < lungs+TickRate {
		return 0
	}
	p.BreathTicks = lungs
	return w.rules.Water.DrownDamage
}

// runBreath runs every living player's breath, if the map has water.
func (w *World) runBreath() {
	if w.waterBounds.Len() == 0 {
		return
	}
	for slot := range w.frame.Players {
		if p := &w.frame.Players[slot]; p.Alive() {
			if damage := w.breathe(p); damage > 0 {
				w.queueDamage(PendingDamage{Target: w.frame.ID(slot), Amount: damage, Cause: ByDrowning})
			}
		}
	}
}
