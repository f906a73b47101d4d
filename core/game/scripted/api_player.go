package scripted

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

func playerClass() script.Class {
	return script.Class{
		Name: playerType, Role: script.HandleClass, Hints: playerHints(),
		Doc: "A player, as mechanics and modes see one.\n\n" +
			"A mechanic sets the properties of the player that its hook is for, and reaches others through the methods. A " +
			"player who has left, or whom a client's prediction lacks, reads as zeros.",
		Constants: []script.Constant{
			{Name: "SLOTS", Doc: "How many weapons a player can carry.", Value: rules.MaxSlots},
			{Name: "GUN_SLOT", Doc: "The slot of the gun of a player's seat. It can be given ammunition, but no other weapon.", Value: sim.GunSlot},
		},
		Enums: []script.Enum{
			{Name: "Stance", Doc: "How a player holds their body.", Values: []string{"STANDING", "CROUCHING", "PRONE"}},
			{Name: "Zone", Doc: "A part of the body.", Values: []string{"TORSO", "HEAD", "LIMB"}},
			{Name: "Cause", Doc: "What dealt a damage.", Values: []string{"BULLET", "BLAST", "FALL", "VEHICLE", "MODE", "MECHANIC", "DROWNING", "MELEE"}},
		},
		Properties: slices.Concat(bodyProperties(), surroundingProperties(), weaponProperties(), inputProperties()),
		Methods:    slices.Concat(inputMethods(), playerEffects(), creditMethods(), variables(playerHolder, "")),
	}
}

// findPlayer returns the receiver, or nil.
func findPlayer(c *script.Call) *sim.Player {
	if w, ok := c.Context().(*worker); ok && w.own == selfID(c) {
		return w.player
	}
	c.Spend(findSteps)
	return hostOf(c).FindPlayer(selfID(c))
}

// ownPlayer returns the receiver, to change.
func ownPlayer(c *script.Call) *sim.Player {
	w := workerOf(c)
	if w.own != selfID(c) || w.player == nil {
		c.Fail("a mechanic can set this only for the player that its hook is for; use push(), teleport() or damage() on others")
	}
	return w.player
}

// inputOf returns the Step of the receiver, which has their input.
func inputOf(c *script.Call) *sim.PlayerStep {
	w := workerOf(c)
	if w.own != selfID(c) || w.input == nil {
		c.Fail("this is known only of the player that the hook is for, and not in a hook for damage")
	}
	return w.input
}

// neighbour returns the receiver as the call's last players_near found them, or nil. That is where the hook's player
// saw them, which is the same on the server and in the prediction.
func neighbour(c *script.Call) *sim.Neighbour {
	w, ok := c.Context().(*worker)
	if !ok || len(w.near) == 0 {
		return nil
	}
	c.Spend(int64(len(w.near) / 4))
	if at := slices.IndexFunc(w.near, func(n sim.Neighbour) bool { return n.ID == selfID(c) }); at >= 0 {
		return &w.near[at]
	}
	return nil
}

// playerProperty returns a read-only property.
func playerProperty(name, typeName, doc string, get func(c *script.Call, p *sim.Player) script.Value) script.Property {
	return script.Property{Name: name, Type: typeName, Doc: doc, Get: func(c *script.Call) {
		if p := findPlayer(c); p != nil {
			c.Return(get(c, p))
		}
	}}
}

// settable lets a mechanic set a property of its own player.
func settable(p script.Property, set func(c *script.Call, p *sim.Player)) script.Property {
	p.SetOnly = script.Mechanic
	p.Set = func(c *script.Call) { set(c, ownPlayer(c)) }
	return p
}

// seen makes a property prefer what players_near found.
func seen(p script.Property, get func(*script.Call, *sim.Neighbour) script.Value) script.Property {
	present := p.Get
	p.Get = func(c *script.Call) {
		if n := neighbour(c); n != nil {
			c.Return(get(c, n))
			return
		}
		present(c)
	}
	return p
}

func intValue[T ~uint8 | ~uint16 | ~uint32](n T) script.Value { return script.Int(int64(n)) }

func bodyProperties() []script.Property {
	type (
		call   = *script.Call
		player = *sim.Player
		value  = script.Value
	)
	position := playerProperty("position", "Vector3", "Where the feet are. Setting it passes through walls; see [method move_by].",
		func(c call, p player) value { return positionValue(c, p.Feet) })
	return []script.Property{
		{Name: "id", Type: "int", Doc: "The same on the server and in every client, and never another player's.",
			Get: func(c call) { c.Return(intValue(c.Self())) }},
		seen(playerProperty("exists", "bool", "False for a player who has left.", func(call, player) value { return script.Bool(true) }),
			func(call, *sim.Neighbour) value { return script.Bool(true) }),
		seen(playerProperty("alive", "bool", "", func(_ call, p player) value { return script.Bool(p.Alive()) }),
			func(call, *sim.Neighbour) value { return script.Bool(true) }),
		playerProperty("health", "int", "", func(_ call, p player) value { return intValue(p.Health) }),
		{Name: "max_health", Type: "int", Doc: "What the rules give a player at the start of a life.",
			Get: func(c call) { c.Return(script.Int(int64(hostOf(c).World().Rules().Body.Health))) }},
		seen(playerProperty("team", "int", "From 1. In a free-for-all it is the same for all, so compare with [method is_ally].",
			func(_ call, p player) value { return intValue(p.Team) }), func(_ call, n *sim.Neighbour) value { return intValue(n.Team) }),
		settable(seen(position, func(c call, n *sim.Neighbour) value { return positionValue(c, n.Position) }),
			func(c call, p player) { setPosition(c, &p.Feet) }),
		seen(playerProperty("center", "Vector3", "The middle of the body.", func(c call, p player) value {
			return positionValue(c, p.Feet.Raised(float32(hostOf(c).World().Capsule(p).HeightM/2)))
		}), func(c call, n *sim.Neighbour) value { return positionValue(c, n.Middle) }),
		settable(playerProperty("velocity", "Vector3", "In metres a second.", func(_ call, p player) value { return script.Vector3(p.Velocity) }),
			func(c call, p player) { p.Velocity = vectorArgument(c, 0) }),
		playerProperty("eye_position", "Vector3", "Where the player sees and shoots from.",
			func(c call, p player) value { return positionValue(c, hostOf(c).World().Eye(p)) }),
		playerProperty("aim_direction", "Vector3", "The unit vector along which the player looks, recoil included.",
			func(_ call, p player) value { return script.Vector3(geom.Direction(p.Aim())) }),
		playerProperty("forward", "Vector3", "The level unit vector that the player faces.",
			func(_ call, p player) value { return script.Vector3(geom.Direction(p.Yaw, 0)) }),
		playerProperty("right", "Vector3", "The level unit vector to the player's right.",
			func(_ call, p player) value { return script.Vector3(geom.Direction(p.Yaw, 0).Cross(geom.V(0, 1, 0))) }),
		seen(playerProperty("yaw", "float", "In radians, as a node's rotation.y.", func(_ call, p player) value { return angleValue(p.Yaw) }),
			func(_ call, n *sim.Neighbour) value { return angleValue(n.Yaw) }),
		playerProperty("pitch", "float", "In radians, and positive upward.", func(_ call, p player) value { return angleValue(p.Pitch) }),
		settable(playerProperty("on_floor", "bool", "", func(_ call, p player) value { return script.Bool(p.Grounded) }),
			func(c call, p player) { p.Grounded = c.Bool(0) }),
		playerProperty("sprinting", "bool", "", func(_ call, p player) value { return script.Bool(p.Sprinting) }),
		seen(playerProperty("stance", "Stance", "", func(_ call, p player) value { return intValue(p.Stance) }),
			func(_ call, n *sim.Neighbour) value { return intValue(n.Stance) }),
		playerProperty("vehicle", entityType, "The one that the player sits in, or null.", func(c call, p player) value { return entityHandleOf(c, p.Vehicle) }),
		playerProperty("seat", "int", "Their place in that vehicle, from 0.", func(_ call, p player) value { return intValue(p.Seat) }),
		playerProperty("enclosed", "bool", "Whether that seat is one that no shot can reach.", func(_ call, p player) value { return script.Bool(p.Enclosed) }),
		playerProperty("on_gun", "bool", "Whether they work its turret. [member weapon] and its ammunition are then the gun's.",
			func(_ call, p player) value { return script.Bool(p.OnGun()) }),
		playerProperty("gun_direction", "Vector3", "The unit vector along which that turret points, or else [member aim_direction].",
			func(_ call, p player) value {
				if p.OnGun() {
					return script.Vector3(geom.Direction(p.GunYaw, p.GunPitch))
				}
				return script.Vector3(geom.Direction(p.Aim()))
			}),
		playerProperty("carrier", entityType, "The entity that the player stands on, or null.", func(c call, p player) value { return entityHandleOf(c, p.Carrier) }),
	}
}

func weaponProperties() []script.Property {
	type (
		call   = *script.Call
		player = *sim.Player
		value  = script.Value
	)
	held := func(c call, p player) *rules.Weapon { return hostOf(c).World().Weapon(p) }
	return []script.Property{
		{Name: "weapon", Type: "StringName", Doc: "The name that the rules give to what the player holds.", Get: func(c call) {
			if p := findPlayer(c); p != nil && p.Alive() {
				c.ReturnText(held(c, p).Name)
			}
		}},
		{Name: "loadout", Type: "StringName", Doc: "The name of the rules' loadout that this life began with.", Get: func(c call) {
			if p := findPlayer(c); p != nil && p.Alive() {
				c.ReturnText(hostOf(c).World().Rules().Loadouts[p.Loadout].Name)
			}
		}},
		playerProperty("weapon_slot", "int", "The slot of that weapon, from 0.", func(_ call, p player) value { return intValue(p.Slot) }),
		settable(playerProperty("rounds", "int", "In the magazine of that weapon.", func(_ call, p player) value { return intValue(p.Rounds[p.Slot]) }),
			func(c call, p player) { p.Rounds[p.Slot] = uint8(within(c.Int(0), held(c, p).Magazine)) }),
		settable(playerProperty("spare_rounds", "int", "Carried for that weapon.", func(_ call, p player) value { return intValue(p.Spare[p.Slot]) }),
			func(c call, p player) { p.Spare[p.Slot] = uint16(within(c.Int(0), math.MaxUint16)) }),
		playerProperty("reloading", "bool", "", func(_ call, p player) value { return script.Bool(p.ReloadTicks > 0) }),
		playerProperty("aimed", "float", "How far the sights are up, from 0 to 1.", func(c call, p player) value {
			return script.Float(float64(hostOf(c).World().Aimed(p)))
		}),
		settable(playerProperty("weapon_blocked", "bool", "Keeps the player from aiming and firing in this tick.",
			func(_ call, p player) value { return script.Bool(p.WeaponBlocked) }), func(c call, p player) { p.WeaponBlocked = c.Bool(0) }),
	}
}

// slotArgument returns an argument that is one of a player's slots, or that of their seat's gun.
func slotArgument(c *script.Call, i int) uint8 {
	if c.Int(i) < 0 || c.Int(i) > sim.GunSlot {
		c.Fail("a slot must be from 0 to %d, and this is %d", rules.MaxSlots-1, c.Int(i))
	}
	return uint8(c.Int(i))
}

func playerEffects() []script.Method {
	slotParam := param("slot", "int")
	return append(sharedEffects(optional("zone", "Zone", 0)), []script.Method{
		{Name: "is_ally", Params: params(param("other", playerType)), Result: "bool", Steps: findSteps,
			Doc: "Whether both are on one team. In a free-for-all, a player is only their own ally.",
			Func: func(c *script.Call) {
				a, b := teamOf(c, selfID(c)), teamOf(c, sim.ID(c.Handle(0)))
				c.Return(script.Bool(c.Self() == c.Handle(0) || a != sim.NoTeam && a.Allied(b)))
			}},
		{Name: "get_weapon", Params: params(slotParam), Result: "StringName", Doc: `Returns the weapon in a slot, or &"".`,
			Func: func(c *script.Call) {
				if p := findPlayer(c); p != nil && p.Alive() {
					world, slot := hostOf(c).World(), slotArgument(c, 0)
					if slot == p.Slot {
						c.ReturnText(world.Weapon(p).Name)
					} else if weapon := world.WeaponIn(p, int(slot)); weapon != nil {
						c.ReturnText(weapon.Name)
					}
				}
			}},
		{Name: "get_rounds", Params: params(slotParam), Result: "int", Doc: "Returns what is in the magazine of the weapon in a slot.",
			Func: func(c *script.Call) {
				if p := findPlayer(c); p != nil {
					c.Return(intValue(p.Rounds[slotArgument(c, 0)]))
				}
			}},
		{Name: "get_spare_rounds", Params: params(slotParam), Result: "int", Doc: "Returns what the player carries for the weapon in a slot.",
			Func: func(c *script.Call) {
				if p := findPlayer(c); p != nil {
					c.Return(intValue(p.Spare[slotArgument(c, 0)]))
				}
			}},
		{Name: "block_use", Only: script.Mechanic,
			Doc:  "Keeps the use key from acting on the next tick, as on a door or a vehicle. Call it in each tick for as long as that lasts.",
			Func: func(c *script.Call) { ownPlayer(c).BlockUse() }},
		{Name: "teleport", Params: params(param("to", "Vector3"), optional("facing", "float", math.Inf(1))),
			Doc: "Puts a living player's feet at a point, at rest. They face a yaw, or by default as they did.",
			Func: func(c *script.Call) {
				yaw := geom.Radians(c.Float(1))
				if p := findPlayer(c); p != nil && math.IsInf(c.Float(1), 1) {
					yaw = p.Yaw
				}
				order(c, sim.Command{Kind: sim.Teleport, Player: selfID(c), Feet: positionArgument(c, 0), Yaw: yaw})
			}},
		{Name: "give_weapon", Params: params(param("weapon_name", "StringName"), slotParam),
			Doc: "Puts one of the rules' weapons in a slot, from 0, with full ammunition.",
			Func: func(c *script.Call) {
				weapon := weaponIndex(hostOf(c).World().Rules(), c.Text(0))
				if weapon < 0 {
					c.Fail("the rules have no weapon %.64q", c.Text(0))
				}
				order(c, sim.Command{Kind: sim.Give, Player: selfID(c), Slot: slotArgument(c, 1), Variant: uint8(weapon)})
			}},
		{Name: "take_weapon", Params: params(slotParam), Doc: "Empties a slot, unless it has the player's only weapon.",
			Func: func(c *script.Call) {
				order(c, sim.Command{Kind: sim.Give, Player: selfID(c), Slot: slotArgument(c, 0), Variant: sim.NoWeapon})
			}},
		{Name: "give_ammo", Params: params(slotParam, amountParam), Doc: "Adds spare rounds to a slot, up to what its weapon starts with.",
			Func: func(c *script.Call) {
				order(c, sim.Command{Kind: sim.Supply, Player: selfID(c), Slot: slotArgument(c, 0), Amount: amountArgument(c, 1)})
			}},
	}...)
}

// teamOf returns a player's team, also of one that only players_near knows.
func teamOf(c *script.Call, id sim.ID) sim.Team {
	if p := hostOf(c).FindPlayer(id); p != nil && id != 0 {
		return p.Team
	}
	if w, ok := c.Context().(*worker); ok {
		if at := slices.IndexFunc(w.near, func(n sim.Neighbour) bool { return n.ID == id }); at >= 0 {
			return w.near[at].Team
		}
	}
	return sim.NoTeam
}

func amountArgument(c *script.Call, i int) uint16 { return uint16(within(c.Int(i), math.MaxUint16)) }

// sharedEffects returns the methods that players and entities both have. A player's damage also takes a zone.
func sharedEffects(zone ...script.Param) []script.Method {
	return []script.Method{
		{Name: "damage", Params: append(params(amountParam), zone...),
			Doc: "Takes health at the end of the tick, on the server. A mechanic's damage follows the rule of friendly fire, and " +
				"is credited to the hook's player, or to the owner of its entity.",
			Func: func(c *script.Call) {
				if !c.Machine.InMechanic() {
					order(c, sim.Command{Kind: sim.Damage, Entity: targetOf(c), Amount: amountArgument(c, 0)})
					return
				}
				where := sim.Torso
				if len(zone) > 0 {
					where = sim.Zone(within(c.Int(1), int(sim.Limb)))
				}
				effect(c).Damage(targetOf(c), int(amountArgument(c, 0)), where)
			}},
		{Name: "heal", Params: params(amountParam), Doc: "Gives health back, up to what it starts with, on the server.",
			Func: func(c *script.Call) {
				order(c, sim.Command{Kind: sim.Heal, Entity: targetOf(c), Amount: amountArgument(c, 0)})
			}},
		{Name: "push", Params: params(param("impulse", "Vector3")), Doc: "Adds to the velocity, when the hook has returned.",
			Func: func(c *script.Call) {
				if impulse := vectorArgument(c, 0); c.Machine.InMechanic() {
					effect(c).Push(targetOf(c), impulse)
				} else {
					order(c, sim.Command{Kind: sim.Push, Entity: targetOf(c), Velocity: impulse})
				}
			}},
	}
}
