package scripted

import (
	"slices"

	"github.com/salient-net/salient/core/script"
)

const modeDoc = `Decides what a match is about. The mode is named after its file, and runs on the server alone.

It may keep collections and text. What it orders takes effect on the next tick. Its exported variables are settings ` +
	`that a host can change, and its signals reach every client. It can have these constants:
[code]FREE_FOR_ALL := true[/code] or [code]TEAMS := 4[/code]. With neither, the host chooses the teams.
[code]KILL_POINTS[/code], [code]TEAM_KILL_POINTS[/code] and [code]SUICIDE_POINTS[/code] are added to a killer's score.
[code]SHOWN[/code] lists the variables that every client can read, and [code]SERVER_ONLY[/code] the signals that none gets.
[code]RESTART_AFTER_WARMUP := false[/code] keeps the script from starting anew when the warm-up ends.`

// modeClasses returns SalientMode, after the classes that only it uses.
func modeClasses() []script.Class {
	return []script.Class{placeDeclaration(), spawnDeclaration(), {
		Name: modeBase, Extends: nodeBase, Doc: modeDoc, Role: script.Mode, Hints: classHints(modeBase),
		Enums: []script.Enum{{
			Name: "MatchPhase", Doc: "The parts of a match, in order.", Values: []string{"WARMUP", "PLAYING", "RESULTS"},
		}, voiceMembersEnum()},
		Properties: modeProperties(),
		Methods: slices.Concat(
			scoreMethods(), messageMethods(), findMethods(), worldMethods(), placeMethods(), timerMethods(), offerMethods(),
			goalMethods(false), matchVariables(), surroundingQueries(), ruleMethods(), pathMethods(), voiceMethods(),
		),
		Hooks: slices.Concat(flowHooks(), eventHooks(), answerHooks()),
	}}
}

// flowHooks are those for the course of the match, and for who is in it.
func flowHooks() []script.Hook {
	player := playerParam
	return []script.Hook{
		{Name: "_on_match_started", Doc: "Comes before every other hook. The exports have the host's values, and no one has joined yet."},
		{Name: "_on_play_started", Doc: "The warm-up is over, and the scores are cleared."},
		{
			Name: "_on_tick", Params: []script.Param{deltaParam},
			Doc: "Runs 60 times a second in the warm-up and in play, after the tick's other hooks.",
		},
		{Name: "_on_timer", Params: []script.Param{param("timer", "StringName")}, Doc: "A timer of [method start_timer] has run out."},
		{Name: "_on_joined", Params: []script.Param{player}, Doc: "A player has come into the match. It comes before every other hook about them."},
		{Name: "_on_left", Params: []script.Param{player}, Doc: "A player has gone. Their id, name and score can still be read."},
		{
			Name: "_on_spawned", Params: []script.Param{player},
			Doc: "A player begins a life. What it orders takes effect before they act, so they never hold other weapons.",
		},
	}
}

// eventHooks are those that tell of what happened in a tick.
func eventHooks() []script.Hook {
	player, attacker := playerParam, attackerParam
	position, trigger := param("position", "Vector3"), param("trigger", placeClass)
	weapon := param("weapon", "StringName")
	return []script.Hook{
		{Name: "_on_fired", Params: []script.Param{player, weapon}, Doc: "A player has fired a bullet, or thrown or fired a projectile."},
		{Name: "_on_hit", Params: playerDamageParams(), Doc: "A player has lost health. The parameters are those of [method _on_damage]."},
		{
			Name: "_on_killed", Params: []script.Param{param("victim", playerType), attacker, weapon},
			Doc: "A player has died. The attacker is null if there was none or they have left, and may be the victim. The weapon may be empty.",
		},
		{Name: "_on_built", Params: []script.Param{player, position}, Doc: "A player has built something."},
		{
			Name: "_on_exploded", Params: []script.Param{attacker, position, param("radius", "float")},
			Doc: "Something has exploded. The attacker may be null.",
		},
		{
			Name: "_on_destroyed", Params: []script.Param{entityParam, attacker},
			Doc: "An entity has lost the last of its health. It can still be read. The attacker may be null.",
		},
		{Name: "_on_trigger_entered", Params: []script.Param{player, trigger}, Doc: "A player has entered one of the map's triggers."},
		{Name: "_on_trigger_left", Params: []script.Param{player, trigger}, Doc: "A player has left a trigger, which dying or leaving the match does too."},
		{
			Name: "_on_message", Params: []script.Param{player, param("message", "StringName"), param("text", "String")},
			Doc: "A client has sent a game message, and may have put anything in it. [method get_message_data] has its bytes.",
		},
		{
			Name:   "_on_signal",
			Params: []script.Param{param("signal_name", "StringName"), player, entityParam, param("arguments", "Array")},
			Doc: `A mechanic has emitted a signal, such as [code]&"double_jump.jumped_again"[/code]. The player is its own or its ` +
				"entity's owner; either may be null. Among the arguments, players and entities are ids.",
		},
	}
}

func playerDamageParams() []script.Param {
	return []script.Param{
		param("victim", playerType), attackerParam, amountParam, param("weapon", "StringName"),
		zoneParam, causeParam,
	}
}

// answerHooks are those whose result decides something.
func answerHooks() []script.Hook {
	player := playerParam
	return []script.Hook{
		{
			Name: "_on_damage", Params: playerDamageParams(), Result: "int",
			Doc: "Returns how much health a player is about to lose: the amount to change nothing, or 0 for none. The attacker may be null.",
		},
		{
			Name: "_on_entity_damage", Result: "int", Doc: "The same as [method _on_damage], for an entity.",
			Params: []script.Param{
				entityParam, attackerParam, amountParam, param("weapon", "StringName"),
				causeParam,
			},
		},
		{
			Name: "_on_chat", Params: []script.Param{player, param("text", "String"), param("to_team", "bool")}, Result: "String",
			Doc: "Returns the line that the others see, or an empty one to withhold it. It also runs in the results.",
		},
		{
			Name: "_on_player_message", Result: "bool",
			Params: []script.Param{
				player, param("message", "StringName"), param("text", "String"), param("audience", "StringName"), param("recipient", playerType),
				param("usual", "bool"),
			},
			Doc: "Returns whether to pass on a message that a player sends to others. The audience is team, squad, player or all, and the " +
				"recipient is null unless it is player. The server's own answer is usual, which is false for all and for an enemy. " +
				"[method get_message_data] has its bytes.",
		},
		{
			Name: "_on_kill_cam", Params: []script.Param{param("victim", playerType), param("killer", playerType), param("usual", "bool")}, Result: "bool",
			Doc: "Returns whether a player is shown their death from the killer's view, if the rules have a kill cam. The server's own " +
				"answer is usual, which is false for a death that the killer may be far from, as by a mine.",
		},
		{
			Name: "_on_team_request", Params: []script.Param{player, param("team", "int"), param("refusal", "String")}, Result: "String",
			Doc: "Returns an empty text to let a player change team, or else the reason that they are shown. The refusal is the server's own answer.",
		},
		{
			Name: "_can_spawn", Params: []script.Param{player}, Result: "bool",
			Doc: "Returns false to make a player wait. It is asked shortly before they are due, and then on each tick.",
		},
		{
			Name: "_choose_spawn", Params: []script.Param{player}, Result: spawnClass,
			Doc: "Returns where a player spawns, from [method make_spawn], or null to leave it to them and the server.",
		},
		{
			Name: "_choose_loadout", Params: []script.Param{player}, Result: "StringName",
			Doc: "Returns the name of the loadout that a player spawns with, or an empty one for that which they want.",
		},
		{
			Name: "_offer_spawns", Params: []script.Param{player},
			Doc: "Changes the spawns that a waiting player may ask for, with [method offer_spawn], [method block_spawn] and [method withdraw_spawn].",
		},
	}
}
