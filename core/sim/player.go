package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim/decl"
)

// A Player is one slot of a frame. Every field has a row in the table of core/netcode/snapshot, and the struct has no
// padding, because frames are hashed as bytes. Tests check both.
type Player struct {
	Feet, Velocity geom.Vec3
	// DeadTicks is how long the player has been dead.
	DeadTicks uint32
	// BurstLeft is how many more rounds the last pull of the trigger will fire.
	BurstLeft uint32
	// Vehicle is the one that the player has a Seat in, and Carrier the entity that they stand on.
	Vehicle, Carrier ID
	// Held has the buttons whose press has been handled. They must be released before they act again. Down has those
	// that were down in the last tick.
	Held, Down Buttons

	Yaw, Pitch geom.Angle
	// BodyTurn is how far a prone body is turned from Yaw, to keep its legs out of walls.
	BodyTurn geom.Angle
	// The recoil is added to the aim, both for the camera and for the bullets.
	RecoilYaw, RecoilPitch geom.Angle
	// GunYaw and GunPitch are where the turret points that the player works. They follow the aim, at its speed.
	GunYaw, GunPitch geom.Angle
	// SpawnYaw is where the last spawn or teleport faces. Aim comes from inputs, so it is for the
	// game to turn the camera there.
	SpawnYaw   geom.Angle
	Generation uint16
	// HeightCm moves towards that of the Stance.
	HeightCm uint16
	// ReloadTicks is how long the reload still takes, CooldownTicks how long until the next shot, and AimTicks how far
	// the sights are up.
	ReloadTicks, CooldownTicks, AimTicks uint16
	// CooldownSlack is how far CooldownTicks was rounded up, in 65,536ths of a tick. The next shot in a row gets that
	// time back, so that the rate of fire need not be a whole number of ticks.
	CooldownSlack uint16
	// BreathTicks is how much breath the player has used up under water.
	BreathTicks uint16
	// Spare and Rounds are each slot's ammunition: carried, and in the magazine. The last slot is GunSlot.
	Spare  [rules.MaxSlots + 1]uint16
	Rounds [rules.MaxSlots + 1]uint8
	// Given has, for each slot, what a Give put there: one more than its index in the rules, or NoWeapon. Zero is the
	// loadout's own. InHand repeats the entry of the Slot, for other clients.
	Given  [rules.MaxSlots]uint8
	InHand uint8

	Team Team
	// Health is zero for a player who is dead, or has not spawned yet.
	Health uint8
	// Life counts spawns and teleports. Interpolation and lag compensation never cross a change in it.
	Life uint8
	// Loadout is an index into the rules, and Slot which of its weapons is in hand, or GunSlot.
	Loadout, Slot uint8
	// Shots counts the rounds fired and the blows struck, so that other clients can tell when to draw one.
	Shots  uint8
	Seat   uint8
	Stance Stance
	// Lean is from -MaxLean, fully to the left, to MaxLean.
	Lean                          int8
	Grounded, Sprinting, Swimming bool
	// Enclosed is set in a seat that nothing can reach.
	Enclosed bool
	// WeaponBlocked keeps the player from aiming and firing, as on a ladder. A hook sets it, for one tick.
	WeaponBlocked bool

	// Words holds the game's own state.
	Words [decl.PlayerWords]uint32
}

// Present reports whether a player occupies the slot.
func (p *Player) Present() bool { return p.Team != NoTeam }

// Alive reports whether the player is in the world.
func (p *Player) Alive() bool { return p.Health > 0 }

// Driving reports whether the player is in a vehicle's first seat.
func (p *Player) Driving() bool { return p.Vehicle != 0 && p.Seat == 0 }

// Aim returns where the player looks, recoil included.
func (p *Player) Aim() (yaw, pitch geom.Angle) {
	return p.Yaw + p.RecoilYaw, ClampPitch(p.Pitch + p.RecoilPitch)
}

// pressed reports whether a button is down and has not had its effect yet.
func (p *Player) pressed(in Input, button Buttons) bool {
	return in.Buttons&^p.Held&button != 0 && !in.Guessed
}
