// Package snapshot turns frames into what one client is told, and back: the tables of replicated
// fields, and the delta codec that they drive. It knows nothing of connections or of who may see
// whom. It serves the two sessions, and is not part of the stable API.
//
// Its API is not stable: only other parts of Salient should import it.
package snapshot

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// speedGrid is coarse because velocity only serves animation and the guess at a position.
const speedGrid geom.Grid = 4

// The tables point into these, to say where each field is.
var (
	player sim.Player
	entity sim.Entity
)

// playerFields has one row for each field of sim.Player. A player's own client gets every one
// exactly. Others get those marked seen, in the form given there.
//
// The numbers passed to often are Golomb orders: about the bit length of a usual change. Of the
// rows that change seldom, the first cost the least.
var playerFields = table(&player,
	row("grounded", &player.Grounded).seen(exact, seldom),
	row("sprinting", &player.Sprinting).seen(exact, seldom),
	row("aim_ticks", &player.AimTicks).seen(nonZero, seldom),
	row("stance", &player.Stance).seen(lowBits(2), seldom),
	row("reload_ticks", &player.ReloadTicks).seen(nonZero, seldom),
	row("slot", &player.Slot).seen(lowBits(3), seldom),
	row("health", &player.Health).decided().seen(nonZero, seldom),
	row("life", &player.Life).decided().seen(exact, seldom),
	row("loadout", &player.Loadout).decided().seen(lowBits(5), seldom),
	row("generation", &player.Generation).decided().seen(exact, seldom),
	row("team", &player.Team).decided().seen(lowBits(2), seldom),
	row("ladder", &player.Ladder).seen(exact, seldom),
	row("vehicle", &player.Vehicle).seen(exact, seldom),
	row("seat", &player.Seat).seen(lowBits(3), seldom),
	row("body_turn", &player.BodyTurn).seen(topBits(sim.SeenYawBits), seldom),
	row("dead_ticks", &player.DeadTicks).decided(),
	row("spawn_yaw", &player.SpawnYaw).decided(),
	row("carrier", &player.Carrier),
	row("height_cm", &player.HeightCm),
	row("held", &player.Held),
	row("cooldown_ticks", &player.CooldownTicks),
	row("cooldown_slack", &player.CooldownSlack),
	row("recoil_yaw", &player.RecoilYaw),
	row("recoil_pitch", &player.RecoilPitch),
	row("rounds", &player.Rounds[0]).times(len(player.Rounds)),
	row("spare", &player.Spare[0]).times(len(player.Spare)),
	row("shots", &player.Shots).seen(exact, often(0)),
	row("yaw", &player.Yaw).seen(topBits(sim.SeenYawBits), often(2).wandering().loose(2)),
	row("pitch", &player.Pitch).seen(topBits(10), often(0).loose(3)),
	row("velocity.x", &player.Velocity.X).seen(onGrid(speedGrid), often(1).wandering().loose(2)),
	row("velocity.y", &player.Velocity.Y).seen(onGrid(speedGrid), often(0).loose(2)),
	row("velocity.z", &player.Velocity.Z).seen(onGrid(speedGrid), often(1).wandering().loose(2)),
	row("feet.x", &player.Feet.X).seen(onGrid(geom.Centimetres), often(1).wandering().loose(3)).movedBy("velocity.x"),
	row("feet.y", &player.Feet.Y).seen(onGrid(geom.Centimetres), often(1).wandering().loose(3)).movedBy("velocity.y"),
	row("feet.z", &player.Feet.Z).seen(onGrid(geom.Centimetres), often(1).wandering().loose(3)).movedBy("velocity.z"),
)

// Sets of kinds, for seenIn.
const (
	projectiles   kinds = 1 << sim.Projectile
	vehicles      kinds = 1 << sim.Vehicle
	buildables    kinds = 1 << sim.Buildable
	destructibles kinds = 1 << sim.Destructible
	movers        kinds = 1 << sim.Mover
	placed              = vehicles | buildables
)

// entityFields has one row for each field of sim.Entity. The vehicle that a client's own player is
// in or on is sent exactly. Projectiles and movers are sent all that sim.World.Coast needs, but only
// when their Epoch changes.
var entityFields = table(&entity,
	row("id", &entity.ID).seen(topBits(16), seldom),
	row("kind", &entity.Kind),
	row("epoch", &entity.Epoch),
	row("variant", &entity.Variant).seenIn(projectiles|placed, lowBits(4), seldom),
	row("team", &entity.Team).seenIn(projectiles|placed, lowBits(2), seldom),
	row("fixture", &entity.Fixture).seenIn(destructibles|movers, exact, seldom),
	row("health", &entity.Health).seenIn(destructibles|placed, exact, seldom),
	row("owner", &entity.Owner).seenIn(projectiles, exact, seldom),
	row("resting", &entity.Resting).seenIn(projectiles|placed, exact, seldom),
	row("seats", &entity.Seats).seenIn(vehicles, exact, seldom),
	row("braking", &entity.Braking).seenIn(vehicles, exact, seldom),
	row("throttle", &entity.Throttle).seenIn(vehicles, exact, seldom),
	row("steer", &entity.Steer).seenIn(vehicles, exact, often(3)),
	row("open", &entity.Open).seenIn(movers, exact, seldom),
	row("progress", &entity.Progress).seenIn(movers, exact, seldom),
	row("timer", &entity.Timer).seenIn(projectiles|movers, lowBits(16), seldom),
	row("rotation", &entity.Rotation.X).times(4).seenIn(vehicles, onGrid(sim.RotationGrid), often(3)).seenIn(buildables, onGrid(sim.RotationGrid).within(12), seldom),
	row("spin", &entity.Spin.X).times(3).seenIn(vehicles, onGrid(16), often(1)),
	row("velocity", &entity.Velocity.X).times(3).seenIn(vehicles, onGrid(speedGrid), often(1)).seenIn(projectiles, exact, seldom),
	row("position", &entity.Position.X).times(3).seenIn(placed, onGrid(geom.Centimetres), often(1).wandering()).movedBy("velocity").seenIn(projectiles, exact, seldom),
)
