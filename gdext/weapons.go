package gdext

import "github.com/salient-net/salient/core/rules"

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
