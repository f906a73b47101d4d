// Package snapshot owns the tables of replicated fields, and the delta codec that they and a game's declaration drive.
// It turns a frame into one client's snapshot, within a bandwidth budget, and back, and gives each of a game's fields
// to its audience alone. It knows nothing of connections, or of who may see whom.
//
// Its API is not stable: only other parts of Salient should import it.
package snapshot

import (
	"math/bits"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// speedGrid is coarse because a velocity serves only animation and the prediction of a position.
const speedGrid geom.Grid = 4

// The tables point into these models to say where each field is.
var (
	player sim.Player
	entity sim.Entity
)

// teamBits holds every team up to sim.Solo.
var teamBits = bits.Len(uint(sim.Solo))

// playerFields has one row for each of the engine's fields of sim.Player. A player's own client gets every field
// exactly. Other clients get those marked seen, in the form given there. Godot gets those marked for it.
//
// The numbers passed to often are Golomb orders: about the bit length of a usual change. They serve where no code is
// trained. After adding or moving a row, train the codes again, as docs/concepts/snapshots-and-bandwidth.md describes.
var playerFields = table(&player,
	row("grounded", &player.Grounded).seen(exact, seldom.hint()).godotFlag("ON_FLOOR"),
	row("sprinting", &player.Sprinting).seen(exact, seldom.hint()).godotFlag("SPRINTING"),
	row("aim_ticks", &player.AimTicks).seen(nonZero, seldom.hint()).godotFlag("AIMING"),
	row("stance", &player.Stance).seen(lowBits(2), seldom),
	row("reload_ticks", &player.ReloadTicks).seen(nonZero, seldom).godotFlag("RELOADING"),
	row("slot", &player.Slot).seen(lowBits(3), seldom),
	row("health", &player.Health).unpredicted().seen(nonZero, seldom).godotFlag("ALIVE"),
	row("life", &player.Life).unpredicted().seen(exact, seldom),
	row("loadout", &player.Loadout).unpredicted().seen(lowBits(5), seldom),
	row("generation", &player.Generation).unpredicted().seen(exact, seldom),
	row("team", &player.Team).unpredicted().seen(lowBits(teamBits), seldom),
	row("vehicle", &player.Vehicle).seen(exact, seldom),
	row("seat", &player.Seat).seen(lowBits(3), seldom).godotNumber("SEAT"),
	row("body_turn", &player.BodyTurn).seen(topBits(sim.SeenYawBits), seldom),
	row("in_hand", &player.InHand).seen(lowBits(6), seldom),
	row("lean", &player.Lean).seen(exact, seldom),
	row("swimming", &player.Swimming).seen(exact, seldom),
	row("enclosed", &player.Enclosed).seen(exact, seldom),
	row("breath_ticks", &player.BreathTicks),
	row("dead_ticks", &player.DeadTicks).unpredicted(),
	row("spawn_yaw", &player.SpawnYaw).unpredicted(),
	row("carrier", &player.Carrier),
	row("height_cm", &player.HeightCm),
	row("held", &player.Held),
	row("down", &player.Down),
	row("cooldown_ticks", &player.CooldownTicks),
	row("cooldown_slack", &player.CooldownSlack),
	row("recoil_yaw", &player.RecoilYaw),
	row("recoil_pitch", &player.RecoilPitch),
	row("gun_yaw", &player.GunYaw),
	row("gun_pitch", &player.GunPitch),
	row("rounds", &player.Rounds[0]).times(len(player.Rounds)),
	row("spare", &player.Spare[0]).times(len(player.Spare)),
	row("shots", &player.Shots).seen(exact, often(0).gated()),
	row("yaw", &player.Yaw).seen(topBits(sim.SeenYawBits), often(2).growsWithAge().coarseDrops(2)),
	row("pitch", &player.Pitch).seen(topBits(9), often(0).coarseDrops(2).gated().growsWith("yaw")),
	row("velocity.x", &player.Velocity.X).seen(onGrid(speedGrid), often(1).growsWithAge().coarseDrops(2).gated().growsWith("yaw")),
	row("velocity.y", &player.Velocity.Y).seen(onGrid(speedGrid), often(0).coarseDrops(2).gated().zeroWhile("grounded")),
	row("velocity.z", &player.Velocity.Z).seen(onGrid(speedGrid), often(1).growsWithAge().coarseDrops(2).gated().growsWith("velocity.x")),
	row("feet.x", &player.Feet.X).seen(onGrid(geom.Centimetres), often(1).growsWithAge().coarseDrops(3)).predictedFrom("velocity.x"),
	row("feet.y", &player.Feet.Y).seen(onGrid(geom.Centimetres), often(1).growsWithAge().coarseDrops(3).gated()).predictedFrom("velocity.y"),
	row("feet.z", &player.Feet.Z).seen(onGrid(geom.Centimetres), often(1).growsWithAge().coarseDrops(3)).predictedFrom("velocity.z"),
	row("weapon_blocked", &player.WeaponBlocked),
	row("burst_left", &player.BurstLeft),
	row("given", &player.Given[0]).times(len(player.Given)).unpredicted(),
)

// Sets of classes, for seenIn.
const (
	projectiles   classes = 1 << projectileClass
	vehicles      classes = 1 << vehicleClass
	destructibles classes = 1 << destructibleClass
	movers        classes = 1 << moverClass
	statics       classes = 1 << staticClass
	moving        classes = 1 << movingClass
	predicted     classes = 1 << predictedClass
	declared              = statics | moving | predicted
)

// entityFields has one row for each of the engine's fields of sim.Entity. The vehicle that a client's own player is in
// or on is sent exactly. Projectiles and movers are sent with all that extrapolation needs, but only when their Epoch
// changes. A vehicle's Words are the engine's, so they have rows too: a turret's is its yaw and its pitch.
var entityFields = table(&entity,
	row("id", &entity.ID).seen(topBits(16), seldom),
	row("kind", &entity.Kind),
	row("epoch", &entity.Epoch),
	row("variant", &entity.Variant).seenIn(projectiles|vehicles|declared, lowBits(4), seldom),
	row("team", &entity.Team).seenIn(projectiles|vehicles|declared, lowBits(teamBits), seldom),
	row("fixture", &entity.Fixture).seenIn(destructibles|movers, exact, seldom),
	row("health", &entity.Health).seenIn(destructibles|vehicles|declared, exact, seldom),
	row("owner", &entity.Owner).seenIn(projectiles|declared, exact, seldom),
	row("resting", &entity.Resting).seenIn(projectiles|vehicles|moving|predicted, exact, seldom),
	row("seats", &entity.Seats).seenIn(vehicles, exact, seldom),
	row("braking", &entity.Braking).seenIn(vehicles, exact, seldom),
	row("throttle", &entity.Throttle).seenIn(vehicles, exact, seldom),
	row("steer", &entity.Steer).seenIn(vehicles, exact, often(3).gated()),
	row("turret", (*geom.Angle)(unsafe.Pointer(&entity.Words[0]))).times(2*rules.MaxTurrets).seenIn(vehicles, exact, seldom),
	row("guns", &entity.Words[rules.MaxTurrets]).times(len(entity.Words)-rules.MaxTurrets),
	row("open", &entity.Open).seenIn(movers|projectiles, exact, seldom),
	row("progress", &entity.Progress).seenIn(movers, exact, seldom),
	row("timer", &entity.Timer).seenIn(projectiles|movers, lowBits(16), seldom).seenIn(predicted, exact, gradually),
	row("rotation", &entity.Rotation.X).times(4).
		seenIn(vehicles, onGrid(sim.RotationGrid), often(3)).
		seenIn(moving, onGrid(sim.RotationGrid).within(12), often(0)).
		seenIn(statics, onGrid(sim.RotationGrid).within(12), seldom).
		seenIn(predicted, exact, gradually),
	row("spin", &entity.Spin.X).times(3).seenIn(vehicles, onGrid(16), often(1).gated()),
	row("velocity", &entity.Velocity.X).times(3).
		seenIn(vehicles|moving, onGrid(speedGrid), often(1)).
		seenIn(projectiles, exact, seldom).
		seenIn(predicted, exact, gradually),
	row("position", &entity.Position.X).times(3).predictedFrom("velocity").
		seenIn(vehicles|moving|statics, onGrid(geom.Centimetres), often(1).growsWithAge()).
		seenIn(projectiles, exact, seldom).
		seenIn(predicted, exact, gradually),
)
