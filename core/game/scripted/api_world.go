package scripted

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

func hitClass() script.Class {
	return script.Class{
		Name: hitType, Role: script.StructClass, Doc: "Where a ray or a shape stopped.",
		Hints: hitHints(), NeverNull: "test its found, as in \"if hit.found:\"",
		Properties: []script.Property{
			{Name: "found", Type: "bool", Doc: "Whether it met anything."},
			{Name: "position", Type: "Vector3", Doc: "The end of the ray, the centre of the sphere or the feet of the capsule, where it stopped."},
			{Name: "normal", Type: "Vector3", Doc: "That of what it met."},
			{Name: "distance", Type: "float", Doc: "How far it went."},
			{Name: "player", Type: playerType, Doc: "The player that it met, or null."},
			{Name: "entity", Type: entityType, Doc: "The entity that it met, or null."},
			{Name: "zone", Type: playerType + ".Zone", Doc: "The part of that player."},
			{Name: "surface", Type: "StringName", Doc: `The rules' name for the surface that it met, or &"" for a player or nothing.`},
		},
	}
}

// returnHit makes the result of a query whose first two arguments are its start and its motion.
func returnHit(c *script.Call, hit sim.RayHit, found bool) {
	end, surface := positionValue(c, hit.Point), ""
	if !found {
		end = script.Vector3(c.Vec3(0).Add(c.Vec3(1)))
		hit = sim.RayHit{DistanceM: c.Vec3(1).Length()}
	} else if hit.Target == 0 || !hit.Target.IsPlayer() {
		surface = surfaceName(c, hit.Surface)
	}
	c.Append(script.Bool(found))
	c.Append(end)
	c.Append(script.Vector3(hit.Normal))
	c.Append(script.Float(float64(hit.DistanceM)))
	c.Append(playerHandle(hit.Target))
	c.Append(entityHandle(hit.Target))
	c.Append(intValue(hit.Zone))
	c.AppendText(surface)
}

// spendOnSweep charges for moving a shape along a motion, some number of times, and returns the worker that does it.
func spendOnSweep(c *script.Call, motion geom.Vec3, times int64) *worker {
	const pieceM = 4
	pieces := 1 + int64(geom.Round(geom.Clamp(motion.Length(), 0, sim.MaxSweepM)))/pieceM
	c.Spend(times * pieces * sweepSteps)
	return search(c, times*pieces)
}

func maskArgument(c *script.Call, i int) sim.Mask { return sim.Mask(c.Int(i)) }

func capsuleArguments(c *script.Call, radius int) level.Capsule {
	radiusM := floatArgument(c, radius)
	return level.Capsule{Feet: inMap(c, c.Vec3(0)), RadiusM: radiusM, HeightM: max(floatArgument(c, radius+1), 2*radiusM)}
}

// near finds what is of the kinds in a mask, which may only narrow them.
func near(c *script.Call, kinds sim.Mask) {
	w := search(c, 1)
	w.near = w.step.Near(inMap(c, c.Vec3(0)), floatArgument(c, 1), maskArgument(c, 2)&(kinds|sim.Present))
	c.Spend(resultSteps * int64(len(w.near)))
	for i := range w.near {
		c.Append(handle(w.near[i].ID))
	}
}

func returnIDs(c *script.Call, ids []sim.ID) {
	c.Spend(2 * int64(len(ids)))
	for _, id := range ids {
		c.Append(handle(id))
	}
}

func queries() []script.Method {
	from, motion := param("from", "Vector3"), param("motion", "Vector3")
	center, radius := param("center", "Vector3"), param("radius", "float")
	feet, height := param("feet", "Vector3"), param("height", "float")
	mask := func(usual sim.Mask) script.Param { return optional("mask", "int", usual) }
	return []script.Method{
		{Name: "raycast", Params: params(from, motion, mask(sim.Obstacles)), Result: hitType, Steps: raySteps,
			Doc: "Returns the first thing of a mask along a motion of up to 2,000 m. The mask is OBSTACLES unless it is given. " +
				"The queries of a player's hook are lag compensated, and never meet that player.",
			Func: func(c *script.Call) {
				hit, found := search(c, 1).step.Raycast(inMap(c, c.Vec3(0)), c.Vec3(1), c.Vec3(1).Length(), maskArgument(c, 2))
				returnHit(c, hit, found)
			}},
		{Name: "sphere_cast", Params: params(from, motion, radius, mask(sim.Targets)), Result: hitType,
			Doc: "As raycast(), for a sphere of up to 2 m that moves up to 64 m, as for a blow. The mask is TARGETS unless it is given.",
			Func: func(c *script.Call) {
				step := spendOnSweep(c, c.Vec3(1), 1).step
				hit, found := step.Sweep(inMap(c, c.Vec3(0)), c.Vec3(1), c.Vec3(1).Length(), floatArgument(c, 2), maskArgument(c, 3))
				returnHit(c, hit, found)
			}},
		{Name: "capsule_cast", Params: params(feet, motion, radius, height), Result: hitType,
			Doc: "Returns where an upright capsule that moves up to 64 m first touches the level or a solid.",
			Func: func(c *script.Call) {
				step := spendOnSweep(c, c.Vec3(1), 1).step
				hit, found := step.SweepCapsule(capsuleArguments(c, 2), c.Vec3(1))
				returnHit(c, hit, found)
			}},
		{Name: "capsule_fits", Params: params(feet, radius, height), Result: "bool", Steps: overlapSteps,
			Doc:  "Whether an upright capsule is clear of the level and of every solid.",
			Func: func(c *script.Call) { c.Return(script.Bool(search(c, 1).step.Fits(capsuleArguments(c, 1)))) }},
		{Name: "is_blocked", Params: params(from, param("to", "Vector3")), Result: "bool", Steps: raySteps,
			Doc: "Whether the level or a solid is between two points.",
			Func: func(c *script.Call) {
				c.Return(script.Bool(search(c, 1).step.Blocked(inMap(c, c.Vec3(0)), inMap(c, c.Vec3(1)))))
			}},
		{Name: "players_near", Params: params(center, radius, mask(sim.Enemies|sim.Teammates)), Result: "Array[" + playerType + "]", Steps: nearSteps,
			Doc: "Returns the other living players who reach into a sphere of up to 500 m, nearest first, walls or not. Give " +
				"ENEMIES or TEAMMATES for only those.",
			Func: func(c *script.Call) { near(c, sim.Enemies|sim.Teammates) }},
		{Name: "entities_near", Params: params(center, radius, mask(sim.Solids|sim.NonSolids)), Result: "Array[" + entityType + "]", Steps: nearSteps,
			Doc:  "As players_near(), for entities. Give SOLIDS or NON_SOLIDS for only those.",
			Func: func(c *script.Call) { near(c, sim.Solids|sim.NonSolids) }},
		{Name: "get_players", Result: "Array[" + playerType + "]", Steps: nearSteps,
			Doc:  "Returns all players, living or dead. A prediction has only the nearest. Not for a player's _before_move() or _after_move().",
			Func: func(c *script.Call) { returnIDs(c, serial(c, "get_players").Players()) }},
		{Name: "get_entities", Params: params(lookup("kind", kindTable)), Result: "Array[" + entityType + "]", Steps: nearSteps,
			Doc: "Returns the entities of a kind. A prediction has only those nearby.",
			Func: func(c *script.Call) {
				step := search(c, 1).step
				c.Spend(int64(step.EntityCount()))
				returnIDs(c, step.Entities(referenceOf(c).kind))
			}},
		{Name: "get_trigger_position", Params: params(param("name_in_map", "StringName")), Result: "Vector3", Steps: nearSteps,
			Doc: "Returns the centre of the map's trigger with exactly this name, such as the exit of a teleporter.",
			Func: func(c *script.Call) {
				triggers := workerOf(c).step.Level().Fixtures().Triggers
				at := slices.IndexFunc(triggers, func(t level.Trigger) bool { return t.Name == c.Text(0) })
				if at < 0 {
					c.Fail("the map has no trigger named %.64q", c.Text(0))
				}
				c.Return(positionValue(c, triggers[at].Center))
			}},
	}
}

// newEntity returns the entity that the arguments kind, ground and yaw describe.
func newEntity(c *script.Call) sim.Entity {
	r, world := referenceOf(c), workerOf(c).World()
	e, ok := world.NewEntity(r.kind, 0, positionArgument(c, 1), geom.Radians(c.Float(2)))
	if !ok || world.Kind(r.kind).Engine {
		c.Fail("a mechanic cannot spawn a %s; write a SalientEntityMechanic, and spawn that", r.name)
	}
	return e
}

func worldEffects() []script.Method {
	placement := params(lookup("kind", kindTable), param("ground", "Vector3"), optional("yaw", "float", 0.0))
	return []script.Method{
		{Name: "spawn", Params: placement, Result: entityType, Steps: spawnSteps,
			Doc: "Adds an entity that stands on a point, at the end of the tick, for the hook's player or the owner of its entity. " +
				"Set the result's properties and variables at once: it has no id yet, so it cannot be kept.",
			Func: func(c *script.Call) {
				w, e := workerOf(c), newEntity(c)
				c.Return(handle(firstSpawnedID + sim.ID(len(w.spawned))))
				w.spawned = append(w.spawned, effect(c).Spawn(e))
			}},
		{Name: "has_room_for", Params: placement, Result: "bool", Steps: spawnSteps,
			Doc: "Whether such an entity would overlap no player, solid or wall. Not for a player's _before_move() or _after_move().",
			Func: func(c *script.Call) {
				w := search(c, 1)
				w.candidate = newEntity(c)
				c.Return(script.Bool(serial(c, "has_room_for").HasRoomFor(&w.candidate)))
			}},
		{Name: "explode", Steps: explodeSteps,
			Params: params(param("center", "Vector3"), param("radius", "float"), param("damage", "int"), optional("structure_damage", "int", -1)),
			Doc:    "Sets off a blast of up to 50 m, as a grenade does. Its damage to entities is the same as to players, unless it is given.",
			Func: func(c *script.Call) {
				blast := sim.Blast{RadiusM: floatArgument(c, 1), Damage: within(c.Int(2), math.MaxUint16)}
				blast.StructureDamage = blast.Damage
				if c.Int(3) >= 0 {
					blast.StructureDamage = within(c.Int(3), math.MaxUint16)
				}
				search(c, 1)
				effect(c).Explode(positionArgument(c, 0), blast)
			}},
	}
}
