package scripted

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// findEntity returns the receiver, or nil.
func findEntity(c *script.Call) *sim.Entity {
	if w, ok := c.Context().(*worker); ok && w.own == selfID(c) {
		return w.entity
	}
	refuseKept(c)
	c.Spend(findSteps)
	return hostOf(c).FindEntity(selfID(c))
}

// changeable returns the entity with an id if the hook may change it, or nil.
func (w *worker) changeable(id sim.ID) *sim.Entity {
	if id == w.own {
		return w.entity
	}
	return w.justSpawned(id)
}

// An entity has no id until the tick ends. Until its call ends, spawn() names it by one of the highest numbers, which
// are no slot's.
const firstSpawnedID = sim.LastPlaced - sim.MaxEffects

// justSpawned returns the entity that the call has spawned under such a number, or nil.
func (w *worker) justSpawned(id sim.ID) *sim.Entity {
	if i := uint32(id - firstSpawnedID); i < uint32(len(w.spawned)) {
		return w.spawned[i]
	}
	return nil
}

// refuseKept fails if the receiver is what spawn() returned in an earlier call, and so names nothing.
func refuseKept(c *script.Call) {
	if w, ok := c.Context().(*worker); ok && selfID(c) >= firstSpawnedID && w.justSpawned(selfID(c)) == nil {
		c.Fail("the result of spawn() cannot be kept, as it has no id yet; find it later with get_entities() and owner_player")
	}
}

// targetOf returns the id of the receiver of an effect.
func targetOf(c *script.Call) sim.ID {
	refuseKept(c)
	if w, ok := c.Context().(*worker); ok && w.justSpawned(selfID(c)) != nil {
		c.Fail("this entity is not in the match until the tick ends; set its velocity and its variables instead")
	}
	return selfID(c)
}

// ownEntity returns the receiver, to change.
func ownEntity(c *script.Call) *sim.Entity {
	refuseKept(c)
	e := workerOf(c).changeable(selfID(c))
	if e == nil {
		c.Fail("a mechanic can set this only for the entity that its hook is for, or one that it has just spawned; use push() on others")
	}
	return e
}

func entityProperty(name, typeName, doc string, get func(*sim.Entity) script.Value, set func(*script.Call, *sim.Entity)) script.Property {
	p := script.Property{Name: name, Type: typeName, Doc: doc, Get: func(c *script.Call) {
		if e := findEntity(c); e != nil {
			c.Return(get(e))
		}
	}}
	if set != nil {
		p.SetOnly = script.Mechanic
		p.Set = func(c *script.Call) { set(c, ownEntity(c)) }
	}
	return p
}

func entityProperties() []script.Property {
	type (
		call   = *script.Call
		entity = *sim.Entity
		value  = script.Value
	)
	return []script.Property{
		{Name: "id", Type: "int", Doc: "The id that Godot's NetEntity has.", Get: func(c call) { c.Return(intValue(entityIDOf(c))) }},
		entityProperty("exists", "bool", "False for an entity that is gone.", func(entity) value { return script.Bool(true) }, nil),
		{Name: "kind", Type: "StringName", Doc: "The name of its mechanic, or projectile, vehicle, buildable, destructible or mover.",
			Get: func(c call) {
				if e := findEntity(c); e != nil {
					c.ReturnText(hostOf(c).World().Kind(e.Kind).Name)
				}
			}},
		{
			Name: "position", Type: "Vector3", Doc: "Its centre.", SetOnly: script.Mechanic,
			Get: func(c call) {
				if e := findEntity(c); e != nil {
					c.Return(positionValue(c, e.Position))
				}
			},
			Set: func(c call) { setPosition(c, &ownEntity(c).Position) },
		},
		entityProperty("velocity", "Vector3", "In metres a second. A static entity keeps none.", func(e entity) value { return script.Vector3(e.Velocity) },
			func(c call, e entity) { e.Velocity = vectorArgument(c, 0) }),
		entityProperty("yaw", "float", "In radians, as a node's rotation.y.", func(e entity) value {
			yaw, _ := geom.Aim(e.Pose().Z.Neg())
			return angleValue(yaw)
		}, func(c call, e entity) { e.Rotation = geom.YawQuat(geom.Radians(c.Float(0))) }),
		entityProperty("forward", "Vector3", "The unit vector that it faces.", func(e entity) value { return script.Vector3(e.Pose().Z.Neg()) }, nil),
		entityProperty("resting", "bool", "Whether it lies still.", func(e entity) value { return script.Bool(e.Resting) }, nil),
		entityProperty("health", "int", "", func(e entity) value { return intValue(e.Health) }, nil),
		entityProperty("team", "int", "That of its owner, or 0.", func(e entity) value { return intValue(e.Team) },
			func(c call, e entity) { e.Team = sim.Team(within(c.Int(0), int(sim.Solo))) }),
		entityProperty("owner_player", playerType, "Who spawned, threw or built it, or null. Its kills are theirs.",
			func(e entity) value { return playerHandle(e.Owner) }, func(c call, e entity) {
				e.Owner = sim.ID(c.Handle(0))
				if e.Owner.Slot() >= sim.MaxPlayers { // a variable can hold any bits, which the simulation would take for a fault
					e.Owner = 0
				}
			}),
		entityProperty("time_left", "float", "The seconds that are left of its lifetime, or 0 if it lasts.",
			func(e entity) value { return script.Float(float64(e.Timer) / sim.TickRate) },
			func(c call, e entity) {
				const mostS = 86400
				e.Timer = uint32(geom.Round(float32(geom.Clamp(floatArgument(c, 0), 0, mostS) * sim.TickRate)))
			}),
	}
}

func entityClass() script.Class {
	return script.Class{
		Name: entityType, Role: script.HandleClass, Hints: entityHints(),
		Doc: "Anything in the match that is not a player.\n\n" +
			"A mechanic sets the properties of the entity that its hook is for, or of one that it has just spawned, and reaches " +
			"others through the methods. An entity that is gone, or that a client's prediction lacks, reads as zeros.",
		Properties: entityProperties(),
		Methods: slices.Concat(sharedEffects(), []script.Method{
			{Name: "is_kind", Params: params(lookup("kind_name", kindTable)), Result: "bool", Doc: "Whether it is of a kind, whose name is checked.",
				Func: func(c *script.Call) {
					e := findEntity(c)
					c.Return(script.Bool(e != nil && e.Kind == referenceOf(c).kind))
				}},
			{Name: "remove", Doc: "Deletes it, with no event.", Func: func(c *script.Call) {
				order(c, sim.Command{Kind: sim.Remove, Entity: targetOf(c)})
			}},
			{Name: "set_open", Params: params(param("open", "bool")), Doc: "Sends a door or a lift to its open or its closed end.",
				Func: func(c *script.Call) { order(c, sim.Command{Kind: sim.Switch, Entity: targetOf(c), Open: c.Bool(0)}) }},
		}, variables(entityHolder, "")),
	}
}
