package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// longRangeM is the distance beyond which a gun's range matters more than its rate of fire.
const longRangeM = 30

// An item is one slot of a loadout. It is a gun unless it launches a projectile or builds something.
type item struct {
	*rules.Weapon
	launches *rules.Projectile
	builds   *rules.Buildable
}

type inventory struct {
	items   [rules.MaxSlots]item
	count   int
	loadout uint8
	// gun is the slot to hold when no equipment is in use.
	gun      int
	chooseAt int
}

// load looks a loadout up in the rules, unless it is already loaded.
func (a *inventory) load(r *rules.Rules, loadout uint8) {
	if a.count > 0 && a.loadout == loadout {
		return
	}
	names := r.Loadouts[loadout].Weapons
	*a = inventory{count: len(names), loadout: loadout}
	for slot, name := range names {
		it := &a.items[slot]
		it.Weapon = &r.Weapons[rules.Index(r.Weapons, name)]
		if i := rules.Index(r.Buildables, it.Builds); i >= 0 {
			it.builds = &r.Buildables[i]
		} else if i := rules.Index(r.Projectiles, it.Launches); i >= 0 {
			it.launches = &r.Projectiles[i]
		}
	}
}

func ammunition(p *sim.Player, slot int) int { return int(p.Rounds[slot]) + int(p.Spare[slot]) }

// chooseGun selects the gun that suits the range, of those with ammunition. It seldom switches, as drawing a weapon
// takes time.
func (b *Bot) chooseGun(view *client.View, target *client.Other) {
	a := &b.inventory
	if b.tick < a.chooseAt && ammunition(&view.Local, a.gun) > 0 {
		return
	}
	a.chooseAt = b.tickAfter(1.5, 3)
	enemy := b.perception.nearestEnemy
	if target != nil {
		enemy = target.Feet
	}
	far := !b.perception.knowsEnemy || enemy.Sub(view.Eye).Length() > longRangeM
	best := float32(-1)
	for slot, it := range a.items[:a.count] {
		score := it.RoundsPerMinute
		if far {
			score = it.FalloffStartM
		}
		if it.launches == nil && it.builds == nil && ammunition(&view.Local, slot) > 0 && score > best {
			a.gun = slot
			best = score
		}
	}
}

// reload reloads if the magazine is under half full. Call it between fights.
func (b *Bot) reload(view *client.View) sim.Buttons {
	if gun := b.inventory.gun; 2*int(view.Local.Rounds[gun]) < b.inventory.items[gun].Magazine {
		return sim.Reload
	}
	return 0
}
