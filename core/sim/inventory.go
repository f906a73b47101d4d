package sim

import (
	"math"

	"github.com/salient-net/salient/core/rules"
)

// NoWeapon is the Variant of a Give that empties the slot.
const NoWeapon = math.MaxUint8

// weaponIn returns what a player has in a slot, or nil. Other clients know only the slot in hand.
func (w *World) weaponIn(p *Player, slot uint8) *weapon {
	switch {
	case slot == GunSlot && p.OnGun():
		return w.heldWeapon(p)
	case slot >= rules.MaxSlots || p.Given[slot] == NoWeapon:
		return nil
	case p.Given[slot] != 0:
		return w.weapons[p.Given[slot]-1]
	case int(slot) < len(w.loadouts[p.Loadout]):
		return w.loadouts[p.Loadout][slot]
	}
	return nil
}

func (w *World) heldWeapon(p *Player) *weapon {
	if p.InHand != 0 {
		return w.weapons[p.InHand-1]
	}
	return w.loadouts[p.Loadout][p.Slot]
}

// firstOwnSlot returns the first slot that has a weapon, other than GunSlot. A valid player has one.
func (w *World) firstOwnSlot(p *Player) uint8 {
	for slot := range uint8(rules.MaxSlots) {
		if w.weaponIn(p, slot) != nil {
			return slot
		}
	}
	return 0
}

// Weapon returns the rules of what a player holds.
func (w *World) Weapon(p *Player) *rules.Weapon { return w.heldWeapon(p).Weapon }

// WeaponIn returns the rules of what a player has in a slot, or nil. A client knows that only of its own player.
func (w *World) WeaponIn(p *Player, slot int) *rules.Weapon {
	if slot < 0 || slot >= rules.MaxSlots || w.weaponIn(p, uint8(slot)) == nil {
		return nil
	}
	return w.weaponIn(p, uint8(slot)).Weapon
}

// draw takes the weapon of a slot in hand. That does not shorten the cooldown after a shot, or switching would raise
// the rate of fire.
func (w *World) draw(p *Player, slot uint8) {
	p.Slot = slot
	p.InHand = p.Given[slot]
	p.ReloadTicks = 0
	p.AimTicks = 0
	p.CooldownSlack = 0
	p.BurstLeft = 0
	p.CooldownTicks = max(p.CooldownTicks, w.heldWeapon(p).drawTicks)
}

// give puts one of the rules' weapons into a slot, with its full ammunition.
func (w *World) give(p *Player, slot, index uint8) {
	if slot >= rules.MaxSlots || int(index) >= len(w.weapons) {
		return
	}
	p.Given[slot] = index + 1
	p.Rounds[slot] = uint8(w.weapons[index].Magazine)
	p.Spare[slot] = uint16(w.weapons[index].SpareRounds)
	if slot == p.Slot {
		w.draw(p, slot)
	}
}

// takeAway empties a slot, unless it has the player's only weapon.
func (w *World) takeAway(p *Player, slot uint8) {
	if slot == GunSlot || w.weaponIn(p, slot) == nil {
		return
	}
	for other := range uint8(rules.MaxSlots) {
		if other == slot || w.weaponIn(p, other) == nil {
			continue
		}
		p.Given[slot] = NoWeapon
		p.Rounds[slot] = 0
		p.Spare[slot] = 0
		if slot == p.Slot {
			w.draw(p, other)
		}
		return
	}
}

// supply adds spare rounds for the weapon in a slot, up to what the rules start it with.
func (w *World) supply(p *Player, slot uint8, rounds uint16) {
	if weapon := w.weaponIn(p, slot); weapon != nil {
		p.Spare[slot] = max(p.Spare[slot], uint16(min(int(p.Spare[slot])+int(rounds), weapon.SpareRounds)))
	}
}

// load sets the ammunition of the weapon in a slot.
func (w *World) load(p *Player, slot uint8, rounds uint32, spare uint16) {
	weapon := w.weaponIn(p, slot)
	if weapon == nil {
		return
	}
	p.Rounds[slot] = uint8(min(rounds, uint32(weapon.Magazine)))
	p.Spare[slot] = min(spare, uint16(weapon.SpareRounds))
	if slot == p.Slot {
		p.ReloadTicks = 0
	}
}

func (w *World) validInventory(p *Player) bool {
	for _, given := range p.Given {
		if given != NoWeapon && int(given) > len(w.weapons) {
			return false
		}
	}
	if int(p.Loadout) >= len(w.loadouts) || p.Slot > GunSlot || int(p.InHand) > len(w.weapons) {
		return false
	}
	hasOwnWeapon := w.weaponIn(p, w.firstOwnSlot(p)) != nil
	return hasOwnWeapon && (p.InHand != 0 || int(p.Slot) < len(w.loadouts[p.Loadout]))
}
