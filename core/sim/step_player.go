package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
)

// A PlayerStep is the Step of a hook for one player. The hook may change the player's Words, Velocity, Grounded, Feet,
// ammunition, recoil and timers. Their health, team, seat and weapons change only through the methods of Step.
type PlayerStep struct {
	Step
	*Player
	ID ID
	// Input is that of this tick. What a hook at BeforeMove or AfterMove changes in it holds for the rest of the tick.
	Input Input
	// Move is for a hook at BeforeMove to change.
	Move Movement
	// Jumped says that the player has jumped off the ground in this tick, from the point AfterMove on.
	Jumped bool
	// LandingMps is how fast the player hit the ground in this tick, from the point AfterMove on, or zero.
	LandingMps float32
	// Attacker is who killed the player, at the point Died, or zero.
	Attacker ID
}

// JustFired reports whether the player has spent a round or struck a blow in this tick, at the point AfterWeapons.
func (p *PlayerStep) JustFired() bool { return p.w.actions[p.slot].weapon != nil }

// A Movement changes how the engine moves a player on foot, for one tick. The factors start at 1, and are held between
// 0 and 16; multiply them, so that several mechanics add up.
type Movement struct {
	SpeedFactor, AccelerationFactor, JumpFactor, GravityFactor, FallDamageFactor float32
	// Manual leaves the player's Velocity as the hooks set it, with no steering, friction, jump or gravity.
	Manual bool
}

var plainMovement = Movement{1, 1, 1, 1, 1, false}

func (m *Movement) clamp() {
	const maxFactor = 16
	for _, factor := range [...]*float32{&m.SpeedFactor, &m.AccelerationFactor, &m.JumpFactor, &m.GravityFactor, &m.FallDamageFactor} {
		if !(*factor > 0) {
			*factor = 0
		}
		*factor = min(*factor, maxFactor)
	}
}

// A Muzzle is where a weapon is fired from, and the unit direction with its spread.
type Muzzle struct {
	From, Direction geom.Vec3
}

// A TriggerContact is a player's contact with one of the map's triggers.
type TriggerContact struct {
	// Index is into the map's triggers.
	Index int
	Name  string
	// Entered is set on the first tick of the contact. Left is set once it is over, unless it ends by a death.
	Entered, Left bool
}

// Pressed reports whether any of some buttons is down.
func (p *PlayerStep) Pressed(buttons Buttons) bool { return p.Input.Buttons&buttons != 0 }

// JustPressed reports whether any of some buttons went down in this tick.
func (p *PlayerStep) JustPressed(buttons Buttons) bool {
	return p.Input.Buttons&^p.Down&buttons != 0 && !p.Input.Guessed
}

// JustReleased reports whether any of some buttons went up in this tick.
func (p *PlayerStep) JustReleased(buttons Buttons) bool {
	return p.Down&^p.Input.Buttons&buttons != 0 && !p.Input.Guessed
}

// TakePress reports whether a button is down and its press has had no effect yet. If so it uses the press up, for the
// engine and all hooks, until the button is released. Unlike JustPressed it accepts a press that came a little early.
func (p *PlayerStep) TakePress(button Buttons) bool {
	if !p.pressed(p.Input, button) {
		return false
	}
	p.Held |= button
	return true
}

// BlockUse keeps the use key from acting on the player's next tick, as on a door or a vehicle.
func (p *Player) BlockUse() { p.Held |= Use }

// Eye returns where the player sees and shoots from.
func (p *PlayerStep) Eye() geom.Vec3 { return p.w.Eye(p.Player) }

// AimDirection returns the unit vector along which the player looks, recoil included.
func (p *PlayerStep) AimDirection() geom.Vec3 { return geom.Direction(p.Aim()) }

// WishDirection returns where the move axes point in the world, at most one unit long.
func (p *PlayerStep) WishDirection() geom.Vec3 { return p.Input.WishDirection() }

// Capsule returns the shape with which the player collides.
func (p *PlayerStep) Capsule() level.Capsule { return p.w.Capsule(p.Player) }

// Weapon returns the rules of what the player holds.
func (p *PlayerStep) Weapon() *rules.Weapon { return p.w.Weapon(p.Player) }

// SetStance asks, at BeforeMove, for a stance in place of the player's buttons. They still need headroom for it.
func (p *PlayerStep) SetStance(stance Stance) {
	p.Input.Buttons &^= StanceButtons
	switch stance {
	case Crouching:
		p.Input.Buttons |= Crouch
	case Lying:
		p.Input.Buttons |= Prone
	case Standing:
	}
}

// MoveBy moves the player at once by an offset of at most MaxSweepM, sliding along whatever is in the way. Setting Feet
// passes through walls.
func (p *PlayerStep) MoveBy(offset geom.Vec3) {
	if !offset.Within(maxPositionM) || !p.Feet.Within(maxPositionM) || p.Vehicle != 0 {
		return
	}
	offset = clampLength(offset, MaxSweepM)
	pieces := 1 + int(offset.Length()/sweepPieceM)
	for range pieces {
		p.Feet = p.scratch.probe.Slide(p.space, p.Capsule(), p.Feet.AddScaled(offset, 1/float32(pieces)), solid.None)
	}
	p.Grounded = false
	p.Lean = 0
}

// CanReach reports whether the player could get their feet to a point nearby, with no wall in between: straight, or by
// a step or a jump. It is not for a hook on workers.
func (p *PlayerStep) CanReach(feet geom.Vec3) bool {
	p.needSerial("CanReach")
	return feet.Sub(p.Feet).Within(MaxSweepM) && p.w.canGoTo(p.space, p.Player, feet, solid.None)
}
