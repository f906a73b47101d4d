package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim/decl"
)

// Buttons is the set of buttons held during a tick.
type Buttons uint32

// The buttons.
const (
	Fire Buttons = 1 << iota
	// Jump is also a vehicle's brake.
	Jump
	Sprint
	Reload
	// Crouch and Prone hold their stance for as long as they are down.
	Crouch
	Prone
	// Aim raises the sights.
	Aim
	// Use enters and leaves vehicles, switches movers and takes hold of ladders.
	Use
	// LeanLeft and LeanRight lean for as long as they are down.
	LeanLeft
	LeanRight
	// SwitchSeat takes the next free seat of the vehicle.
	SwitchSeat

	// AllButtons has every button of the engine's. World.Buttons adds the game's.
	AllButtons = 1<<iota - 1
)

// StanceButtons stay as they were when a player's input stops, so that no one stands up out of cover.
const StanceButtons = Crouch | Prone

// Limits of an input. Advance clamps to them.
const (
	// MaxAxis is a move axis pushed all the way.
	MaxAxis = 127
	// MaxClaims is how many Claims an input has room for.
	MaxClaims = 3
	// maxPitch is just short of straight up.
	maxPitch = geom.QuarterTurn - 64
)

// An Input is what one player does during one tick.
type Input struct {
	Buttons Buttons
	// Right and Forward are the move axes, relative to Yaw.
	Right, Forward int8
	Yaw, Pitch     geom.Angle
	// Slot is the weapon to hold. One that the loadout lacks changes nothing.
	Slot uint8
	// Guessed is set on what the server puts in place of a lost input. Such an input neither presses nor releases a
	// button, and the next real one is compared with the last real one.
	Guessed bool
	// ViewTime is the moment of the past that the player had on screen. Lag compensation rewinds shots and pushes to
	// it.
	ViewTime ViewTime `column:"Sight"`
	// Claims names more players whom bullets were seen to hit in this tick, beside the ClaimedTarget of ViewTime, each
	// with the moment at which they were drawn. The list ends at the first that has no ClaimedTarget.
	Claims [MaxClaims]ViewTime
	// Seed decides what is random in this tick, such as spread. It comes from the function Seed.
	Seed uint32
	// Axes has the game's own axes, each from -MaxAxis to MaxAxis.
	Axes [decl.MaxAxes]int8
}

// WishDirection returns where the move axes point in the world, at most one unit long.
func (in *Input) WishDirection() geom.Vec3 {
	sin, cos := in.Yaw.SinCos()
	wish := geom.V(cos, 0, -sin).Scale(float32(in.Right)).AddScaled(geom.V(-sin, 0, -cos), float32(in.Forward))
	return wish.Scale(1 / max(wish.Length(), MaxAxis))
}

// Idle returns the input that keeps a player's aim, weapon and stance, and does nothing else.
func Idle(p *Player) Input {
	in := Input{Yaw: p.Yaw, Pitch: p.Pitch, Slot: p.Slot}
	if !p.Alive() || p.Vehicle != 0 { // dead players are prone and riders crouch, but not because of a button
		return in
	}
	switch p.Stance {
	case Crouching:
		in.Buttons = Crouch
	case Lying:
		in.Buttons = Prone
	case Standing:
	}
	return in
}

// Seed returns the seed of a player's input for a tick. Each side derives it, and it is never
// sent, so a client cannot pick a lucky one.
func Seed(match uint64, player ID, tick Tick) uint32 {
	random := geom.Random(match ^ (uint64(player)<<32 | uint64(tick)))
	return uint32(random.Uint64() >> 32)
}

// ClampPitch returns the nearest pitch that a player can have.
func ClampPitch(pitch geom.Angle) geom.Angle {
	return geom.Angle(min(max(pitch.Signed(), -int32(maxPitch)), int32(maxPitch)))
}
