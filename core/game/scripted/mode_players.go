package scripted

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// This file has the members of SalientPlayer and SalientEntity that only a mode can use.

// modePlayerMembers returns what SalientPlayer has for modes.
func modePlayerMembers() script.Class {
	methods := slices.Concat(playerOrders(), playerMessages(), goalMethods(true), playerVoiceMethods(), []script.Method{damageBy()})
	for i := range methods {
		methods[i].Only = script.Mode
	}
	return script.Class{Properties: memberProperties(), Methods: methods}
}

// modeEntityMembers returns what SalientEntity has for modes.
func modeEntityMembers() script.Class { return script.Class{Methods: []script.Method{damageBy()}} }

func damageBy() script.Method {
	return script.Method{
		Name: "damage_by", Params: []script.Param{attackerParam, amountParam}, Only: script.Mode, Steps: modeOrderSteps,
		Doc: "Takes health away, and credits a kill to the attacker.",
		Func: func(c *script.Call) {
			host := modeOf(c)
			host.Order(sim.Command{Kind: sim.Damage, Entity: selfID(c), Player: presentArgument(c, 0), Amount: amountArgument(c, 1)})
		},
	}
}

// presentArgument returns the id of a player who is an argument, or zero if it is null or they have left.
func presentArgument(c *script.Call, i int) sim.ID {
	if id := sim.ID(c.Handle(i)); modeOf(c).FindPlayer(id) != nil {
		return id
	}
	return 0
}

// memberProperty returns a property that has its type's zero value for one who has left.
func memberProperty(name, typeName, doc string, get func(c *script.Call, m *Member)) script.Property {
	return script.Property{Name: name, Type: typeName, Doc: doc, Only: script.Mode, Get: func(c *script.Call) {
		if m := modeOf(c).Member(selfID(c)); m != nil {
			get(c, m)
		}
	}}
}

func memberProperties() []script.Property {
	return []script.Property{
		memberProperty("player_name", "String", "The name that they chose.", func(c *script.Call, m *Member) { c.ReturnText(m.Name) }),
		memberProperty("is_bot", "bool", "Whether the server plays them.", func(c *script.Call, m *Member) { c.Return(script.Bool(m.Bot)) }),
		memberProperty("identity", "String", "The same on each of their visits, or empty for the server's bots.", func(c *script.Call, m *Member) {
			c.ReturnText(m.Identity)
		}),
		memberProperty("account", "String", "Their id in the lobby, or empty without a ticket.", func(c *script.Call, m *Member) {
			c.ReturnText(m.Account)
		}),
		memberProperty("party", "String", "The same for those who queued together, or empty.", func(c *script.Call, m *Member) {
			c.ReturnText(m.Party)
		}),
		memberProperty("rejoined", "bool", "Set for one who left this match and came back, until they spawn.", func(c *script.Call, m *Member) {
			c.Return(script.Bool(m.Rejoined))
		}),
		memberProperty("score", "int", "Their points.", func(c *script.Call, m *Member) { c.Return(script.Int(int64(m.Score))) }),
		memberProperty("kills", "int", "Their kills.", func(c *script.Call, m *Member) { c.Return(script.Int(int64(m.Kills))) }),
		memberProperty("deaths", "int", "Their deaths.", func(c *script.Call, m *Member) { c.Return(script.Int(int64(m.Deaths))) }),
		memberProperty("wanted_loadout", "StringName", "The loadout that they ask for.", func(c *script.Call, m *Member) {
			c.ReturnText(modeOf(c).World().Rules().Loadouts[m.WantedLoadout].Name)
		}),
		memberProperty("wanted_spawn", "StringName", "The spawn on offer that they ask for, or empty.", func(c *script.Call, m *Member) {
			c.ReturnText(m.WantedSpawn)
		}),
	}
}

func playerOrders() []script.Method {
	return []script.Method{
		{
			Name: "add_score", Params: []script.Param{param("points", "int")}, Steps: modeOrderSteps, Doc: "Adds to their score.",
			Func: func(c *script.Call) { modeOf(c).AddScore(selfID(c), pointsArgument(c, 0)) },
		},
		{
			Name: "set_team", Params: []script.Param{param("new_team", "int")}, Steps: modeOrderSteps,
			Doc:  "Moves them to a team. That ends their life and counts as no death; follow it with [method respawn], or they wait.",
			Func: func(c *script.Call) { modeOf(c).SetTeam(selfID(c), teamArgument(c, 0, false)) },
		},
		{
			Name: "respawn", Steps: modeOrderSteps, Doc: "Starts a new life for them now, living or dead, at their usual spawn.",
			Func: func(c *script.Call) { modeOf(c).Respawn(selfID(c)) },
		},
		{
			Name:   "spawn_at",
			Params: []script.Param{param("feet", "Vector3"), optional("facing", "float", 0.0), optional("loadout_name", "StringName", "")},
			Doc:    "Starts a new life for them now at a place, facing a yaw, with a loadout or that which they want.",
			Steps:  modeOrderSteps, Func: spawnAt,
		},
		{
			Name: "set_weapons", Params: []script.Param{param("weapons", "Array[StringName]")}, Steps: rules.MaxSlots * modeOrderSteps,
			Doc:  "Replaces all that they carry with 1 to 6 of the rules' weapons, until their next life.",
			Func: setWeapons,
		},
		{
			Name: "set_ammo", Params: []script.Param{param("slot", "int"), param("loaded", "int"), param("spare", "int")}, Steps: modeOrderSteps,
			Doc: "Sets the rounds in a slot's magazine and the spare ones, each up to what that weapon starts with.",
			Func: func(c *script.Call) {
				slot := slotArgument(c, 0)
				modeOf(c).Order(sim.Command{
					Kind: sim.Load, Player: selfID(c), Slot: slot, Value: uint32(amountArgument(c, 1)), Amount: amountArgument(c, 2),
				})
			},
		},
	}
}

func spawnAt(c *script.Call) {
	host := modeOf(c)
	order := sim.Command{Kind: sim.Spawn, Player: selfID(c), Feet: pointArgument(c, 0), Yaw: geom.Radians(c.Float(1))}
	if m := host.Member(order.Player); m != nil {
		order.Variant = uint8(m.WantedLoadout)
	}
	if name := c.Text(2); name != "" {
		index := rules.Index(host.World().Rules().Loadouts, name)
		if index < 0 {
			c.Fail("the rules have no loadout %.64q", name)
		}
		order.Variant = uint8(index)
	}
	host.Order(order)
}

func setWeapons(c *script.Call) {
	items := c.Arg(0).Items()
	c.Spend(int64(len(items)))
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.Text()
	}
	failOn(c, modeOf(c).SetWeapons(selfID(c), names))
}

func playerMessages() []script.Method {
	return []script.Method{
		{
			Name: "say", Params: []script.Param{param("text", "String")}, Steps: modeMessageSteps, Doc: "Shows a line of chat to them alone.",
			Func: func(c *script.Call) { modeOf(c).Say(Audience{Player: selfID(c)}, c.Text(0)) },
		},
		{
			Name: "send", Params: messageParams(), Steps: modeMessageSteps, Doc: "Sends a game message to them alone." + messageDataDoc,
			Func: func(c *script.Call) { failOn(c, modeOf(c).Send(Audience{Player: selfID(c)}, c.Text(0), c.Arg(1))) },
		},
	}
}
