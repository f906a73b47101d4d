package scripted

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// This file has the members of SalientMode that find players and entities, change the world, and choose spawns.

const spawnClass = "SalientSpawn"

func findMethods() []script.Method {
	id := []script.Param{param("id", "int")}
	return []script.Method{
		{
			Name: "get_players", Params: []script.Param{optional("team", "int", 0)}, Result: "Array[SalientPlayer]",
			Doc: "Returns everyone in the match, or those of one team, living or dead.", Steps: 4 * modeOrderSteps, Func: getPlayers,
		},
		{
			Name: "get_player", Params: id, Result: playerType, Steps: modeReadSteps, Doc: "Returns the player with an id, or null.",
			Func: func(c *script.Call) {
				if id := idArgument(c, 0); modeOf(c).FindPlayer(id) != nil {
					c.Return(handle(id))
				}
			},
		},
		{
			Name: "get_entities", Params: params(lookup("kind", kindTable)), Result: "Array[SalientEntity]",
			Doc:   `Returns the entities of a kind, such as [code]&"vehicle"[/code] or the name of an entity's script.`,
			Steps: modeOrderSteps, Func: getEntities,
		},
		{
			Name: "get_entity", Params: id, Result: entityType, Steps: modeOrderSteps, Doc: "Returns the entity with an id, or null.",
			Func: func(c *script.Call) {
				if id := idArgument(c, 0); modeOf(c).Frame().Entity(id) != nil {
					c.Return(entityHandleOf(c, id))
				}
			},
		},
	}
}

// idArgument returns an argument as an id, or zero if it cannot be one.
func idArgument(c *script.Call, i int) sim.ID {
	if id := c.Int(i); id > 0 && id <= math.MaxUint32 {
		return sim.ID(id)
	}
	return 0
}

func getPlayers(c *script.Call) {
	host, team := modeOf(c), teamArgument(c, 0, true)
	for slot := range host.Slots() {
		m := host.MemberAt(slot)
		if m == nil {
			continue
		}
		c.Spend(modeReadSteps)
		if p := host.FindPlayer(m.ID); p != nil && (team == sim.NoTeam || p.Team == team) {
			c.Append(handle(m.ID))
		}
	}
}

func getEntities(c *script.Call) {
	entities, kind := modeOf(c).Frame().Entities, referenceOf(c).kind
	c.Spend(2 * int64(len(entities)))
	for i := range entities {
		if e := &entities[i]; e.Kind == kind {
			c.Spend(modeReadSteps)
			c.Append(entityHandleOf(c, e.ID))
		}
	}
}

func worldMethods() []script.Method {
	return []script.Method{
		{
			Name: "place",
			Params: []script.Param{
				param("kind", "StringName"), param("position", "Vector3"), optional("yaw", "float", 0.0), optional("team", "int", 0),
				optional("owner_player", playerType, script.Value{}), optional("velocity", "Vector3", geom.Vec3{}),
			},
			Result: entityType, Steps: modeMessageSteps, Func: placeEntity,
			Doc: "Makes an entity that stands on a position: one of the game's kinds, or a vehicle, buildable or projectile of the " +
				"rules. With an owner and no team, it is on the owner's. The result can be used at once, but its id is 0 until the next tick.",
		},
		{
			Name: "switch_doors", Params: []script.Param{param("door", "StringName"), param("open", "bool")}, Result: "bool", Steps: modeOrderSteps,
			Doc: "Opens or closes each of the map's doors and lifts that has a name, and returns whether any has.",
			Func: func(c *script.Call) {
				c.Spend(2 * int64(len(modeOf(c).Frame().Entities)))
				c.Return(script.Bool(modeOf(c).Switch(c.Text(0), c.Bool(1))))
			},
		},
		{
			Name: "find_ground", Params: []script.Param{param("position", "Vector3")}, Result: "Vector3", Steps: raySteps,
			Doc: "Returns the point of the level below a position, or the position itself if there is none.",
			Func: func(c *script.Call) {
				const liftM = 0.5 // so that feet which are on the ground find it
				point := pointArgument(c, 0)
				c.Return(positionValue(c, groundBelow(modeOf(c).World().Level(), point.Raised(liftM), sim.MaxRayM, point)))
			},
		},
		{
			Name: "is_blocked", Params: []script.Param{param("from", "Vector3"), param("to", "Vector3")}, Result: "bool", Steps: raySteps,
			Doc: "Returns whether the level is between two points. Players and entities do not count.",
			Func: func(c *script.Call) {
				c.Return(script.Bool(modeOf(c).World().Level().Blocked(pointArgument(c, 0), pointArgument(c, 1))))
			},
		},
	}
}

func placeEntity(c *script.Call) {
	const maxSpeedMps = 400
	at := sim.Command{
		Feet: pointArgument(c, 1), Yaw: geom.Radians(c.Float(2)), Team: teamArgument(c, 3, true), Player: presentArgument(c, 4), Velocity: c.Vec3(5),
	}
	if !at.Velocity.Within(maxSpeedMps) {
		c.Fail("the velocity %v is beyond %d m/s", at.Velocity, maxSpeedMps)
	}
	entity, err := modeOf(c).Place(c.Text(0), at)
	failOn(c, err)
	c.Return(handle(entity))
}

func spawnDeclaration() script.Class {
	return script.Class{
		Name: spawnClass, Role: script.StructClass, Doc: "Where a player spawns. [method SalientMode.make_spawn] makes one.",
		Properties: []script.Property{
			{Name: "position", Type: "Vector3", Doc: "Where their feet are."},
			{Name: "yaw", Type: "float", Doc: "Where they face, in radians."},
		},
	}
}

func offerMethods() []script.Method {
	spawn, position := param("spawn", "StringName"), param("position", "Vector3")
	return []script.Method{
		{
			Name: "make_spawn", Params: []script.Param{position, optional("yaw", "float", 0.0)}, Result: spawnClass, Steps: modeReadSteps,
			Doc: "Returns an answer for [method _choose_spawn].",
			Func: func(c *script.Call) {
				c.Append(positionValue(c, pointArgument(c, 0)))
				c.Append(c.Arg(1))
			},
		},
		{
			Name: "get_spawn_offers", Result: "Array[StringName]", Steps: modeMessageSteps,
			Doc: "In [method _offer_spawns], returns the names on offer: those of the map's spawn points, of built ones, and the script's own.",
			Func: func(c *script.Call) {
				for _, offer := range *offersOf(c) {
					c.AppendText(offer.Name)
				}
			},
		},
		{
			Name: "offer_spawn", Params: []script.Param{spawn, position, optional("near_id", "int", 0)}, Steps: modeOrderSteps,
			Doc:  "In [method _offer_spawns], adds a spawn with a name of up to 32 bytes. It may be near a player or an entity, whom it follows.",
			Func: offerSpawn,
		},
		{
			Name: "block_spawn", Params: []script.Param{spawn}, Steps: modeOrderSteps,
			Doc: "In [method _offer_spawns], marks the spawns of a name as not to be used now.",
			Func: func(c *script.Call) {
				offers := *offersOf(c)
				for i := range offers {
					offers[i].Blocked = offers[i].Blocked || offers[i].Name == c.Text(0)
				}
			},
		},
		{
			Name: "withdraw_spawn", Params: []script.Param{spawn}, Steps: modeOrderSteps,
			Doc: "In [method _offer_spawns], removes the spawns of a name.",
			Func: func(c *script.Call) {
				offers := offersOf(c)
				*offers = slices.DeleteFunc(*offers, func(offer match.SpawnOffer) bool { return offer.Name == c.Text(0) })
			},
		},
	}
}

func offersOf(c *script.Call) *[]match.SpawnOffer {
	offers := modeOf(c).Offers()
	if offers == nil {
		c.Fail("the spawns on offer can be used only in _offer_spawns()")
	}
	return offers
}

func offerSpawn(c *script.Call) {
	offers, name := offersOf(c), c.Text(0)
	switch {
	case name == "" || len(name) > match.MaxSpawnNameBytes:
		c.Fail("the name of a spawn has 1 to %d bytes, and %.64q has %d", match.MaxSpawnNameBytes, name, len(name))
	case len(*offers) >= match.MaxSpawnOffers:
		c.Fail("there are %d spawns on offer already, which is the limit", match.MaxSpawnOffers)
	}
	*offers = append(*offers, match.SpawnOffer{SpawnChoice: match.SpawnChoice{Name: name, Near: idArgument(c, 2)}, At: pointArgument(c, 1)})
}
