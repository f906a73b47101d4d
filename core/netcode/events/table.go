package events

import (
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/schema"
)

// table has a row for each kind. An event that the server sends also needs a number in schema/messages.fbs,
// and a signal needs its declaration and its help in the addon's net_client.gd. Tests check both.
var table = [...]Spec{
	// Events of the simulation.
	Shot: {
		Sim: sim.Shot, Audience: Witnesses, HasPath: true, EffectName: "SHOT",
		Signal: signal("shot_fired", ActorField, FromField, ToField),
	},
	Tracer: {Sim: sim.Pellet, Audience: Witnesses, HasPath: true},
	Impact: {Sim: sim.Impact, Audience: Witnesses},
	Hit: {
		Sim: sim.Hit, Wire: schema.EventKindHit, Audience: Involved, HasDamage: true,
		Signal: signal("player_hit", ActorField, TargetField, DamageField).forEntities("entity_hit"),
	},
	Killed: {
		Sim: sim.Killed, Wire: schema.EventKindKilled, Audience: Everyone,
		Signal: signal("player_killed", ActorField, TargetField),
	},
	Launched: {
		Sim: sim.Launched, Wire: schema.EventKindLaunched, Audience: Actor, HasPosition: true, EffectName: "LAUNCH",
		Signal: signal("launched", FromField),
	},
	Built: {
		Sim: sim.Built, Wire: schema.EventKindBuilt, Audience: Actor, HasPosition: true, EffectName: "BUILD",
		Signal: signal("built", FromField),
	},
	Exploded: {
		Sim: sim.Exploded, Wire: schema.EventKindExploded, Audience: Witnesses, HasPosition: true, HasRadius: true, EffectName: "EXPLOSION",
		Signal: signal("exploded", ActorField, FromField, RadiusField),
	},
	Destroyed: {
		Sim: sim.Destroyed, Wire: schema.EventKindDestroyed, Audience: Witnesses, SeenWithTarget: true, HasPosition: true,
		Signal: signal("entity_destroyed", ActorField, TargetField, FromField),
	},
	TriggerEntered: {Sim: sim.TriggerEntered, Audience: Actor, HasTrigger: true, Signal: signal("trigger_entered", NameField)},
	TriggerLeft:    {Sim: sim.TriggerLeft, Audience: Actor, HasTrigger: true, Signal: signal("trigger_left", NameField)},

	// All of a game's own events share this row. Each has the same number in the simulation and on the wire.
	GameEvent: {Sim: decl.FirstEvent, Wire: schema.EventKindFirstOfGame, Audience: AsDeclared},

	// Events of the server's roster.
	PlayerJoined: {Wire: schema.EventKindJoined, Audience: Everyone, Signal: signal("player_joined", ActorField, NameField)},
	PlayerLeft:   {Wire: schema.EventKindLeft, Audience: Everyone, Signal: signal("player_left", ActorField, NameField)},

	// Events that come in other messages than Events.
	DistantGunfire:   {},
	DistantExplosion: {},
	KillCamStarted:   {},
	KillCamEnded:     {},

	// Events that the client works out for itself.
	Entered:      {Signal: signal("connected_to_server")},
	Ended:        {}, // Godot gets a signal with the reason instead
	MapChanged:   {Signal: signal("map_changing")},
	Spawned:      {Signal: signal("spawned", YawField)},
	Teleported:   {Signal: signal("teleported", YawField)},
	TeamChanged:  {Signal: signal("player_team_changed", ActorField)},
	HookFailed:   {},
	ScriptFailed: {},
	PredictedHit: {HasPath: true, EffectName: "HIT"},
	Confirmed:    {Signal: signal("effect_confirmed", EffectField, OfField)},
	Cancelled:    {Signal: signal("effect_cancelled", EffectField, OfField)},
}
