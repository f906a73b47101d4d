package gdext

import (
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/drawn"
	"github.com/salient-net/salient/gdext/internal/godot"
)

func (c *salientLink) setLoadout(name string) {
	if c.link != nil {
		c.link.SetLoadout(name)
	}
}

// carried returns the loadout of the current life. The one chosen for the next life may differ.
func (c *salientLink) carried() rules.Loadout {
	if c.frame.ID == 0 {
		return rules.Loadout{}
	}
	return c.frame.Rules.Loadouts[c.frame.Local.Loadout]
}

// localWeapons returns the name of what is in each slot, up to the last that has a weapon. A mode may have given one,
// or emptied a slot. A gunner has the guns of their turret.
func (c *salientLink) localWeapons() []string {
	if gun, ok := drawn.GunOf(c.frame, &c.frame.Self); ok {
		var names []string
		for _, g := range gun.Turret.Guns {
			names = append(names, g.Weapon)
		}
		return names
	}
	names := make([]string, rules.MaxSlots)
	copy(names, c.carried().Weapons)
	for slot, given := range c.frame.Local.Given {
		switch {
		case given == sim.NoWeapon:
			names[slot] = ""
		case given != 0:
			names[slot] = weaponName(&c.frame.Rules, given)
		}
	}
	for len(names) > 0 && names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	return names
}

// localWeaponSlot returns an index into localWeapons.
func (c *salientLink) localWeaponSlot() int {
	if gun, _ := drawn.GunOf(c.frame, &c.frame.Self); c.frame.Local.OnGun() {
		return gun.Index
	}
	return int(c.frame.Local.Slot)
}

// weaponName takes one more than an index into the rules. It returns "" for a number that is no weapon's.
func weaponName(r *rules.Rules, number uint8) string {
	if number == 0 || int(number) > len(r.Weapons) {
		return ""
	}
	return r.Weapons[number-1].Name
}

func (c *salientLink) loadoutNames() []string {
	names := make([]string, len(c.frame.Rules.Loadouts))
	for i, loadout := range c.frame.Rules.Loadouts {
		names[i] = loadout.Name
	}
	return names
}

func (c *salientLink) weaponNames() []string {
	names := make([]string, len(c.frame.Rules.Weapons))
	for i := range names {
		names[i] = c.frame.Rules.Weapons[i].Name
	}
	return names
}

// weaponIndex returns an index into weaponNames, or -1. Numbers reach Godot far faster than strings.
func weaponIndex(r *rules.Rules, weapon *rules.Weapon) int32 {
	for i := range r.Weapons {
		if r.Weapons[i].Name == weapon.Name {
			return int32(i)
		}
	}
	return -1
}

// localSpareAmmo returns -1 for rounds that never run out.
func (c *salientLink) localSpareAmmo() int {
	if c.frame.Weapon.EndlessAmmo || c.frame.Weapon.Melee {
		return -1
	}
	return int(c.frame.Local.Spare[c.frame.Local.Slot])
}

// localMagazineSize returns 0 for a weapon that is never reloaded.
func (c *salientLink) localMagazineSize() int {
	if c.frame.Weapon.Bottomless() {
		return 0
	}
	return c.frame.Weapon.Magazine
}

// localMuzzle returns where the local player's next round leaves, and its direction.
func (c *salientLink) localMuzzle() []godot.Vector3 {
	return []godot.Vector3{toScene(c.frame, c.frame.Muzzle.From), godot.Vector3(c.frame.Muzzle.Direction)}
}
