package client

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A View is what to draw for one rendered frame.
type View struct {
	// ID is that of Local.
	ID sim.ID
	// Local is the predicted player. Feet lies between the last two ticks, with corrections smoothed.
	Local sim.Player
	// Eye is where the camera belongs.
	Eye geom.Vec3
	// Muzzle is where the next round leaves and where it heads, before its spread. On a turret it lags behind the aim.
	Muzzle sim.Muzzle
	// RespawnIn is how long a dead local player still waits.
	RespawnIn time.Duration
	// Usable is the mover or the vehicle that the use key would work on, or zero. A vehicle that has
	// only just appeared may not be in Entities yet.
	Usable sim.ID
	// Others has the players that the local player could see or hear, and Markers has all teammates. Both are in slot
	// order.
	Others  []Other
	Markers []Marker
	// Others are shown as they are Fraction of a tick after Tick, by the server's count.
	Tick     sim.Tick
	Fraction float32
	// Entities has only the fields that the server sends. Those that the local player touches or has
	// launched are predicted, like Local; the rest are shown like Others.
	Entities []sim.Entity
	// Words holds the game's state of the match. Here and in the Words of players and entities, the interpolated fields
	// are blended, and those that this client may not know are zero.
	Words [decl.MatchWords]uint32
}

// MatchWords lets a game.MatchFields read its state from the view.
func (v *View) MatchWords() *[decl.MatchWords]uint32 { return &v.Words }

// An Other is another player: as they were a moment ago or, if Predicted, as they should be now.
type Other struct {
	ID   sim.ID
	Team sim.Team
	sim.Figure
	Velocity geom.Vec3
	Pitch    geom.Angle
	// BodyTurn is how far the Figure's Yaw is from where they aim. It is zero unless they lie near a wall.
	BodyTurn geom.Angle
	// WallDistanceM is how far ahead of their shoulders a wall is, up to MaxWallDistanceM. Whatever is drawn
	// further out would show on its other side. Only Session.View measures it.
	WallDistanceM float32
	Weapon        *rules.Weapon
	// Vehicle is the vehicle in which they have a Seat, or zero.
	Vehicle sim.ID
	Seat    uint8

	Alive, Grounded, Sprinting, Reloading, Aiming, Climbing bool

	// State is the player that the fields above were taken from, with no blending but in its Words. In a client it has
	// only what snapshots tell of other players.
	State sim.Player
}

// NewOther returns the Other of a player exactly as they are, with no wall near. weapon is the one that they hold.
func NewOther(id sim.ID, p *sim.Player, weapon *rules.Weapon) (o Other) {
	o.set(id, p, weapon)
	return o
}

// set is NewOther in place, as an Other is too large to copy for every player of every view.
func (o *Other) set(id sim.ID, p *sim.Player, weapon *rules.Weapon) {
	o.ID = id
	o.Team = p.Team
	o.Figure = p.Figure()
	o.Velocity = p.Velocity
	o.Pitch = p.Pitch
	o.BodyTurn = p.BodyTurn
	o.WallDistanceM = MaxWallDistanceM
	o.Weapon = weapon
	o.Vehicle = p.Vehicle
	o.Seat = p.Seat
	o.Alive = p.Alive()
	o.Grounded = p.Grounded
	o.Sprinting = p.Sprinting
	o.Reloading = p.ReloadTicks > 0
	o.Aiming = p.AimTicks > 0
	o.Climbing = game.Ladder.Of(p).Climbing()
	o.State = *p
}

// addOther appends a player to Others, and returns the entry.
func (v *View) addOther(id sim.ID, p *sim.Player, weapon *rules.Weapon) *Other {
	v.Others = slices.Grow(v.Others, 1)[:len(v.Others)+1]
	o := &v.Others[len(v.Others)-1]
	o.set(id, p, weapon)
	return o
}

// Fill makes v show a whole frame as it is, to the player in a slot. That serves a bot that plays
// with no network.
func (v *View) Fill(world *sim.World, f *sim.Frame, slot int) {
	v.fillFrame(world, f, slot)
	v.ShowTo(world, f, slot)
}

// fillFrame fills all but the local player. Others has everyone but the player in a slot.
func (v *View) fillFrame(world *sim.World, f *sim.Frame, slot int) {
	v.Words = f.Words
	v.Others = v.Others[:0]
	v.Entities = append(v.Entities[:0], f.Entities...)
	for i := range f.Players {
		if p := &f.Players[i]; i != slot && p.Present() {
			v.addOther(f.ID(i), p, world.Weapon(p))
		}
	}
}

func (v *View) setLocal(world *sim.World, f *sim.Frame, local sim.Player) {
	v.Local = local
	v.Eye = world.Eye(&local)
	v.RespawnIn = 0
	v.Usable = 0
	if !local.Alive() {
		v.RespawnIn = sim.Duration(int64(world.RespawnTicks(&local)))
	} else if e := world.Usable(f, &local); e != nil {
		v.Usable = e.ID
	}
}

// Entity returns the entity with an id, or nil.
func (v *View) Entity(id sim.ID) *sim.Entity {
	for i := range v.Entities {
		if v.Entities[i].ID == id {
			return &v.Entities[i]
		}
	}
	return nil
}
