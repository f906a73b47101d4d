package bot

import (
	"math"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// longRangeM is the distance beyond which a gun's range matters more than its rate of fire.
const longRangeM = 30

// An item is one slot. It is a gun unless it launches a projectile or builds something, and has no Weapon if it is
// empty.
type item struct {
	*rules.Weapon
	launches *rules.Projectile
	builds   *rules.Buildable
}

// isGun reports whether an item fires bullets, or explosives that go off where they hit.
func (it *item) isGun() bool {
	return !it.Melee && it.builds == nil && (it.launches == nil || it.launches.Impact && it.launches.Damage > 0)
}

type inventory struct {
	items   [rules.MaxSlots]item
	count   int
	loadout uint8
	given   [rules.MaxSlots]uint8
	// gun is the slot to hold when no equipment is in use.
	gun      int
	chooseAt int
}

// load looks a player's weapons up in the rules, and reports whether they have changed.
func (a *inventory) load(world *sim.World, p *sim.Player) (changed bool) {
	if a.count > 0 && a.loadout == p.Loadout && a.given == p.Given {
		return false
	}
	r := world.Rules()
	*a = inventory{loadout: p.Loadout, given: p.Given}
	for slot := range a.items {
		it := &a.items[slot]
		it.Weapon = world.WeaponIn(p, slot)
		if it.Weapon == nil {
			continue
		}
		if a.count == 0 {
			a.gun = slot
		}
		a.count = slot + 1
		if i := rules.Index(r.Buildables, it.Builds); i >= 0 {
			it.builds = &r.Buildables[i]
		} else if i := rules.Index(r.Projectiles, it.Launches); i >= 0 {
			it.launches = &r.Projectiles[i]
		}
	}
	return true
}

func ammunition(p *sim.Player, slot int) int { return int(p.Rounds[slot]) + int(p.Spare[slot]) }

// canFire reports whether the weapon in a slot has ammunition, or needs none.
func (a *inventory) canFire(p *sim.Player, slot int) bool {
	weapon := a.items[slot].Weapon
	return weapon != nil && (weapon.EndlessAmmo || weapon.Melee || ammunition(p, slot) > 0)
}

// reachM returns the distance within which the gun is of use.
func (a *inventory) reachM() float32 {
	if gun := a.items[a.gun]; gun.launches == nil && gun.builds == nil {
		return float32(0.8 * gun.RangeM)
	}
	return rocketRangeM
}

// chooseGun selects the gun that suits the range, of those with ammunition. One that was picked up goes before the
// loadout's. It seldom switches, as drawing a weapon takes time.
func (b *Bot) chooseGun(view *client.View, target *client.Other) {
	a := &b.inventory
	if b.tick < a.chooseAt && a.canFire(&view.Local, a.gun) {
		return
	}
	a.chooseAt = b.tickAfter(1.5, 3)
	enemy := b.perception.nearestEnemy
	if target != nil {
		enemy = target.Feet
	}
	rangeM := enemy.Sub(view.Local.Feet).Length()
	if !b.perception.knowsEnemy {
		rangeM = 2 * longRangeM
	}
	best := float32(-1)
	for slot, it := range a.items[:a.count] {
		if !a.canFire(&view.Local, slot) {
			continue
		}
		if score := it.score(rangeM, a.given[slot] != 0); score > best {
			a.gun = slot
			best = score
		}
	}
}

// score says how good an item is to fight with at a range. It is negative for one that is only equipment.
func (it *item) score(rangeM float32, wasPickedUp bool) float32 {
	const pickedUpScore = 1e6
	switch {
	case it.Melee && rangeM <= closeQuartersM:
		return math.MaxFloat32
	case it.Melee:
		return 0
	case !it.isGun() || it.launches != nil && (!wasPickedUp || rangeM < 2*it.launches.BlastM):
		return -1
	case wasPickedUp && (it.launches != nil || rangeM < it.RangeM):
		return pickedUpScore
	case rangeM > longRangeM:
		return it.FalloffStartM
	}
	return it.RoundsPerMinute
}

// reload reloads if the magazine is under half full. Call it between fights.
func (b *Bot) reload(view *client.View) sim.Buttons {
	if gun := b.inventory.gun; 2*int(view.Local.Rounds[gun]) < b.inventory.items[gun].Magazine {
		return sim.Reload
	}
	return 0
}
