// Package snapshot turns frames into what one client is told, and back: the table of replicated
// fields, and the delta codec that it drives. It knows nothing of connections or of who may see
// whom. It serves the two sessions, and is not part of the stable API.
package snapshot

import "github.com/salient-net/salient/core/geom"

// speedGrid is coarse because velocity only serves animation and the guess at a position.
const speedGrid geom.Grid = 4

// fields has one row for each field of sim.Player. A player's own client gets every one exactly.
// Others get those marked seen, in the form given there.
//
// The numbers passed to often are Golomb orders: about the bit length of a usual change.
var fields = []field{
	row("generation", &model.Generation).decided().seen(exact, seldom),
	row("team", &model.Team).decided().seen(exact, seldom),
	row("life", &model.Life).decided().seen(exact, seldom),
	row("health", &model.Health).decided().seen(nonZero, seldom),
	row("dead_ticks", &model.DeadTicks).decided(),
	row("spawn_yaw", &model.SpawnYaw).decided(),
	row("reload_ticks", &model.ReloadTicks).seen(nonZero, seldom),
	row("cooldown_ticks", &model.CooldownTicks),
	row("rounds", &model.Rounds),
	row("jump_held", &model.JumpHeld),
	row("grounded", &model.Grounded).seen(exact, seldom),
	row("sprinting", &model.Sprinting).seen(exact, seldom),
	row("shots", &model.Shots).seen(exact, often(0)),
	row("yaw", &model.Yaw).seen(topBits(11), often(4)),
	row("pitch", &model.Pitch).seen(topBits(10), often(1)),
	row("velocity.x", &model.Velocity.X).seen(onGrid(speedGrid), often(2)),
	row("velocity.y", &model.Velocity.Y).seen(onGrid(speedGrid), often(0)),
	row("velocity.z", &model.Velocity.Z).seen(onGrid(speedGrid), often(2)),
	row("feet.x", &model.Feet.X).seen(onGrid(geom.Centimetres), often(2)).movedBy("velocity.x"),
	row("feet.y", &model.Feet.Y).seen(onGrid(geom.Centimetres), often(0)).movedBy("velocity.y"),
	row("feet.z", &model.Feet.Z).seen(onGrid(geom.Centimetres), often(2)).movedBy("velocity.z"),
}
