package scripted

import (
	"slices"
	"sync"

	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// The names of the classes.
const (
	// nodeBase is the addon's own class, which lets a scene hold a script and read its variables.
	nodeBase        = "SalientScript"
	mechanicBase    = "SalientMechanicBase"
	playerMechanic  = "SalientMechanic"
	entityMechanic  = "SalientEntityMechanic"
	triggerMechanic = "SalientTriggerMechanic"
	matchMechanic   = "SalientMatchMechanic"
	modeBase        = "SalientMode"

	playerType = "SalientPlayer"
	entityType = "SalientEntity"
	hitType    = "SalientHit"
)

var (
	api        *script.API
	apiClasses []script.Class
	apiOnce    sync.Once
)

// API returns the classes that scripts can use.
func API() *script.API {
	apiOnce.Do(func() {
		apiClasses = append([]script.Class{
			withMembers(playerClass(), modePlayerMembers()), withMembers(entityClass(), modeEntityMembers()), hitClass(),
			baseClass(), playerMechanicClass(), entityMechanicClass(), triggerMechanicClass(), matchMechanicClass(),
		}, modeClasses()...)
		var err error
		api, err = script.NewAPI(apiClasses...)
		if err != nil {
			panic(err)
		}
	})
	return api
}

func withMembers(class, more script.Class) script.Class {
	class.Properties = slices.Concat(class.Properties, more.Properties)
	class.Methods = slices.Concat(class.Methods, more.Methods)
	return class
}

var (
	playerParam   = param("player", playerType)
	entityParam   = param("entity", entityType)
	attackerParam = param("attacker", playerType)
	deltaParam    = param("delta", "float")
	amountParam   = param("amount", "int")
	zoneParam     = param("zone", playerType+".Zone")
	causeParam    = param("cause", playerType+".Cause")
)

func baseClass() script.Class {
	mask := func(name, doc string, value sim.Mask) script.Constant {
		return script.Constant{Name: name, Doc: doc, Value: value}
	}
	return script.Class{
		Name: mechanicBase, Role: script.Mechanic, Extends: nodeBase,
		Doc: "What every mechanic can ask of the world, and do to it.\n\n" +
			"Extend [SalientMechanic], [SalientEntityMechanic], [SalientTriggerMechanic] or [SalientMatchMechanic]. Godot never " +
			"calls a mechanic's hooks: Salient's own compiler runs them, on the server and in each client's prediction.",
		Constants: []script.Constant{
			{Name: "TICK_RATE", Doc: "How many ticks there are in a second.", Value: sim.TickRate},
			mask("TERRAIN", "In a query's mask: the level's own triangles.", sim.Terrain),
			mask("SOLIDS", "In a query's mask: vehicles, doors, lifts, destructibles and solid entities.", sim.Solids),
			mask("NON_SOLIDS", "In a query's mask: the other entities.", sim.NonSolids),
			mask("ENEMIES", "In a query's mask: the living players of other teams.", sim.Enemies),
			mask("TEAMMATES", "In a query's mask: the living players of the same team. An entity's owner is one.", sim.Teammates),
			mask("PRESENT", "In a query's mask: meet things where they are, and not where the player saw them.", sim.Present),
			mask("OBSTACLES", "The mask of what stops a player.", sim.Obstacles),
			mask("TARGETS", "The mask of what a weapon can hit.", sim.Targets),
		},
		Properties: []script.Property{
			{Name: "tick", Type: "int", Doc: "The number of the tick that is being simulated. After 828 days it starts again at 0.", Get: func(c *script.Call) {
				c.Return(script.Int(int64(workerOf(c).step.Tick())))
			}},
			{Name: "on_server", Type: "bool", Doc: "False in a client's prediction.", Get: func(c *script.Call) {
				c.Return(script.Bool(workerOf(c).step.OnServer()))
			}},
		},
		Methods: slices.Concat(queries(), surroundingQueries(), ruleMethods(), worldEffects(), matchVariables()),
	}
}

func playerMechanicClass() script.Class {
	return script.Class{
		Name: playerMechanic, Role: script.Mechanic, Extends: mechanicBase, Hints: classHints(playerMechanic),
		Doc: "Something that every player can do. It is named after its file.\n\n" +
			"Each player has their own copy of its variables, which start anew with each life and are predicted, rolled back " +
			"and corrected. Its exports are rules, and its signals fire once on each machine that sees the player. The " +
			"constants BUTTONS, SHOWN and others declare the rest; see Salient's reference of mechanics.",
		Hooks: []script.Hook{
			{Name: "_on_spawned", Params: params(playerParam), Doc: "The player has begun a life."},
			{Name: "_on_teleported", Params: params(playerParam), Doc: "The player has been put somewhere else."},
			{Name: "_before_move", Params: params(playerParam, deltaParam),
				Doc: "Runs in each tick before a living player moves. Change their velocity and their factors here."},
			{Name: "_after_move", Params: params(playerParam, deltaParam),
				Doc: "Runs in each tick when everyone has moved, and no weapon has fired yet."},
			{Name: "_after_weapons", Params: params(playerParam, deltaParam),
				Doc: "Runs in each tick when all have fired, and no damage has been dealt yet. Players take their turns."},
			{Name: "_on_died", Params: params(playerParam, attackerParam),
				Doc: "The player has died. The attacker may be null. Runs on the server alone."},
			{Name: "_on_deal_damage", Params: params(playerParam, param("victim", playerType), amountParam, zoneParam, causeParam), Result: "int",
				Doc: "Returns how much damage the player deals. The victim is null for an entity. Runs on the server alone."},
			{Name: "_on_damage", Params: params(playerParam, attackerParam, amountParam, zoneParam, causeParam), Result: "int",
				Doc: "Returns how much damage the player takes. The attacker may be null. Runs on the server alone."},
			{Name: "_on_lethal_damage", Params: params(playerParam, attackerParam, amountParam, zoneParam, causeParam), Result: "bool",
				Doc: "Returns whether the player survives, with 1 health, a damage that would kill them. Runs on the server alone, " +
					"after every _on_damage() and the mode."},
			{Name: "_on_hurt", Params: params(playerParam, attackerParam, amountParam, zoneParam, causeParam),
				Doc: "The player is about to lose this much health, which nothing changes any more. Runs on the server alone."},
			{Name: "_on_fire", Params: params(playerParam, param("from", "Vector3"), param("direction", "Vector3")), Result: "bool",
				Doc: "Fires one of the weapons in the constant WEAPONS, in place of its bullet. Returns whether the round is spent."},
		},
	}
}

func entityMechanicClass() script.Class {
	return script.Class{
		Name: entityMechanic, Role: script.Mechanic, Extends: mechanicBase, Hints: classHints(entityMechanic),
		Doc: "A kind of entity, such as a mine or a flag. It is named after its file.\n\n" +
			"Each entity has its own copy of the variables. The constants MOTION, SOLID, VISIBILITY, PREDICTION, SIZE, HEALTH, " +
			"LIFETIME, BOUNCE, SLIDE and SPAWN_POINT give its traits.",
		Enums: []script.Enum{
			{Name: "Motion", Values: []string{"STATIC", "KINEMATIC", "BALLISTIC"},
				Doc: "For MOTION: it stays where it is put, moves by its velocity, or falls and bounces."},
			{Name: "Visibility", Values: []string{"PUBLIC", "ONCE_SEEN", "IN_SIGHT", "TEAM_ONLY", "OWNER_ONLY", "SERVER_ONLY"},
				Doc: "For VISIBILITY: which clients are told of it."},
			{Name: "Prediction", Values: []string{"NONE", "BY_OWNER", "WHEN_NEAR"},
				Doc: "For PREDICTION: which clients run it ahead of the server."},
		},
		Hooks: []script.Hook{
			{Name: "_on_tick", Params: params(entityParam, deltaParam), Doc: "Runs in each tick, before it and the players move."},
			{Name: "_on_damage", Params: params(entityParam, attackerParam, amountParam, causeParam), Result: "int",
				Doc: "Returns how much damage it takes. The attacker may be null. Runs on the server alone."},
			{Name: "_on_died", Params: params(entityParam, attackerParam),
				Doc: "It has lost the last of its health. The attacker may be null. Runs on the server alone."},
		},
	}
}

func triggerMechanicClass() script.Class {
	return script.Class{
		Name: triggerMechanic, Role: script.Mechanic, Extends: mechanicBase, Hints: classHints(triggerMechanic),
		Doc: "What some of the map's triggers do, such as a jump pad or a pickup. It is predicted.\n\n" +
			"jump_pad.gd is for the triggers whose names start with JumpPad or jump_pad, unless the constant TRIGGERS lists " +
			"names, which may hold * and ?. If it has variables, each trigger has its own copy, in an entity at its centre. " +
			"A trigger's value in the map takes the place of the export of that name, and the value mechanic names its script.",
		Properties: triggerProperties(), Methods: triggerMethods(),
		Hooks: []script.Hook{
			{Name: "_on_entered", Params: params(playerParam), Doc: "A living player has come into the trigger."},
			{Name: "_on_inside", Params: params(playerParam, deltaParam), Doc: "Runs in each tick for each player in it."},
			{Name: "_on_left", Params: params(playerParam), Doc: "A living player has left it."},
			{Name: "_on_tick", Params: params(deltaParam), Doc: "Runs in each tick, before the players move."},
		},
	}
}

func matchMechanicClass() script.Class {
	return script.Class{
		Name: matchMechanic, Role: script.Mechanic, Extends: mechanicBase,
		Doc: "Something that the match has once, such as the wind. It is named after its file.\n\n" +
			"Its hooks run on the server alone. Clients are told of the variables in the constant SHOWN, and other mechanics " +
			"read those with get_match_float() and its relatives.",
		Hooks: []script.Hook{
			{Name: "_before_move", Params: params(deltaParam), Doc: "Runs in each tick, before anything moves."},
			{Name: "_after_weapons", Params: params(deltaParam), Doc: "Runs in each tick, when all have fired."},
		},
	}
}
