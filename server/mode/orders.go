package mode

import (
	"fmt"
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// This file has the orders that change players in the frame.

// Order gives the simulation any commands but Join, Leave, Enlist and Verdict, such as those from the Change of a
// game's state.
func (m *Match) Order(commands ...sim.Command) {
	for _, c := range commands {
		m.add(Command{Kind: Simulate, Sim: c})
	}
}

func clampAmount(amount int) uint16 { return uint16(min(max(amount, 0), math.MaxUint16)) }

// slotOf returns a slot that no player has, if the number is not one.
func slotOf(slot int) uint8 { return uint8(min(uint(slot), sim.GunSlot+1)) }

// Spawn starts a new life for a player, living or dead, at a place.
func (m *Match) Spawn(player sim.ID, at level.Spawn, loadout int) {
	m.Order(sim.Command{Kind: sim.Spawn, Player: player, Feet: at.Feet, Yaw: at.Yaw, Variant: uint8(loadout)})
}

// Teleport moves a living player.
func (m *Match) Teleport(player sim.ID, feet geom.Vec3, yaw geom.Angle) {
	m.Order(sim.Command{Kind: sim.Teleport, Player: player, Feet: feet, Yaw: yaw})
}

// Damage hurts a player or an entity. A kill is credited to the player by, unless that is zero.
func (m *Match) Damage(target, by sim.ID, amount int) {
	m.Order(sim.Command{Kind: sim.Damage, Entity: target, Player: by, Amount: clampAmount(amount)})
}

// Heal gives health back to a living player or an entity, up to what it starts with.
func (m *Match) Heal(target sim.ID, amount int) {
	m.Order(sim.Command{Kind: sim.Heal, Entity: target, Amount: clampAmount(amount)})
}

// Push adds to the velocity of a player on foot, or of an entity that can move.
func (m *Match) Push(target sim.ID, velocity geom.Vec3) {
	m.Order(sim.Command{Kind: sim.Push, Entity: target, Velocity: velocity})
}

// GiveWeapon puts one of the rules' weapons into a slot of a living player, with full ammunition. Slots count from 0.
func (m *Match) GiveWeapon(player sim.ID, slot int, weapon string) error {
	index := rules.Index(m.World.Rules().Weapons, weapon)
	switch {
	case slot < 0 || slot >= rules.MaxSlots:
		return fmt.Errorf("the slot is %d, and must be from 0 to %d", slot, rules.MaxSlots-1)
	case index < 0:
		return fmt.Errorf("the rules have no weapon %.64q", weapon)
	}
	m.Order(sim.Command{Kind: sim.Give, Player: player, Slot: uint8(slot), Variant: uint8(index)})
	return nil
}

// TakeWeapon empties a slot of a living player, unless it has their only weapon.
func (m *Match) TakeWeapon(player sim.ID, slot int) {
	m.Order(sim.Command{Kind: sim.Give, Player: player, Slot: slotOf(slot), Variant: sim.NoWeapon})
}

// SetWeapons replaces all that a living player carries, until their next life. With an error it orders nothing.
func (m *Match) SetWeapons(player sim.ID, weapons ...string) error {
	if len(weapons) < 1 || len(weapons) > rules.MaxSlots {
		return fmt.Errorf("%d weapons; a player has from 1 to %d", len(weapons), rules.MaxSlots)
	}
	before := len(m.Commands)
	for slot, weapon := range weapons {
		if err := m.GiveWeapon(player, slot, weapon); err != nil {
			m.Commands = m.Commands[:before]
			return err
		}
	}
	for slot := rules.MaxSlots - 1; slot >= len(weapons); slot-- {
		m.TakeWeapon(player, slot)
	}
	return nil
}

// GiveAmmo adds spare rounds to a slot of a living player, up to what the rules start that weapon with.
func (m *Match) GiveAmmo(player sim.ID, slot, rounds int) {
	m.Order(sim.Command{Kind: sim.Supply, Player: player, Slot: slotOf(slot), Amount: clampAmount(rounds)})
}

// SetAmmo sets the rounds in the magazine, and the spare ones, of a slot of a living player. Neither goes beyond what
// the rules start that weapon with.
func (m *Match) SetAmmo(player sim.ID, slot, loaded, spare int) {
	m.Order(sim.Command{Kind: sim.Load, Player: player, Slot: slotOf(slot), Value: uint32(clampAmount(loaded)), Amount: clampAmount(spare)})
}
