package main

import (
	"fmt"

	"github.com/salient-net/salient/core/rules"
)

func (c *netClient) selectWeapon(slot int) error {
	if slot < 0 || slot >= rules.MaxSlots {
		return fmt.Errorf("there is no slot %d: they run from 0 to %d", slot, rules.MaxSlots-1)
	}
	c.slot = slot
	return nil
}

// carried returns the loadout of this life, which the property may have moved on from.
func (c *netClient) carried() rules.Loadout {
	if c.frame.ID == 0 {
		return rules.Loadout{}
	}
	return c.frame.Rules.Loadouts[c.frame.Local.Loadout]
}

func (c *netClient) loadoutNames() []string {
	names := make([]string, len(c.frame.Rules.Loadouts))
	for i, loadout := range c.frame.Rules.Loadouts {
		names[i] = loadout.Name
	}
	return names
}
