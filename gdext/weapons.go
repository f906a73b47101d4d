package main

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/rules"
)

func (c *salientLink) setLoadout(name string) {
	if c.link != nil {
		c.link.SetLoadout(name)
	}
}

// carried returns the loadout of this life, which the property may have moved on from.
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

// playerWeapons is a column of indices into weaponNames, which cross far faster than strings. It
// has -1 outside a match.
func (c *salientLink) playerWeapons() []int32 {
	weapons := c.frame.Rules.Weapons
	return column(func(o *client.Other) int32 {
		for i := range weapons {
			if weapons[i].Name == o.Weapon.Name {
				return int32(i)
			}
		}
		return -1
	})(c)
}
