package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
)

// hurtPercent is the share of its health under which a bot wants more.
const hurtPercent = 70

// A pickupRun is a bot's way to one of the library's pickups.
type pickupRun struct {
	// The bot is going to place, if isGoing, and gives up at until. It looks at the pickups again at searchAt.
	place           geom.Vec3
	isGoing         bool
	until, searchAt int
	// abandoned is the last one that it gave up on.
	abandoned geom.Vec3
}

// fetchPickup returns the intent of a bot that goes for health, ammunition or a weapon.
func (b *Bot) fetchPickup(view *client.View, target *client.Other) (s intent, busy bool) {
	r := &b.pickupRun
	if r.isGoing && b.tick >= r.until {
		r.abandoned = r.place
		r.searchAt = 0
	}
	if b.tick >= r.searchAt {
		b.choosePickup(view)
	}
	if !r.isGoing {
		return s, false
	}
	s = b.goTo(view, target, r.place)
	if s.status == nav.Arrived || s.status == nav.NoRoute {
		r.until = min(r.until, b.tick+sim.TickRate)
	}
	return s, true
}

// choosePickup sets the run to the nearest pickup that is of use, if there is one.
func (b *Bot) choosePickup(view *client.View) {
	r := &b.pickupRun
	before := *r
	r.isGoing = false
	r.searchAt = b.tick + sim.TickRate/2
	if len(b.world.Level().Fixtures().Triggers) == 0 || b.mustTouchGoal() {
		return
	}
	b.pickups = library.AppendPickups(b.pickups[:0], b.world, view.Entities)
	nearestM := float32(taskRangeM)
	for _, pickup := range b.pickups {
		distanceM := pickup.At.Sub(view.Local.Feet).Length()
		if distanceM < nearestM && pickup.At != r.abandoned && b.needs(&view.Local, pickup) && b.canReturnFrom(view, pickup.At) {
			r.place = pickup.At
			r.isGoing = true
			nearestM = distanceM
		}
	}
	if r.isGoing && (!before.isGoing || before.place != r.place) {
		r.until = b.tickAfter(15, 20)
	}
}

// needs reports whether a pickup is worth going to: health when hurt, ammunition on the last magazine of a gun, and a
// weapon until the bot has picked one up.
func (b *Bot) needs(p *sim.Player, pickup library.Pickup) bool {
	if pickup.Kind == library.HealthPickup {
		return 100*int(p.Health) < hurtPercent*b.world.Rules().Body.Health
	}
	isLow, hasPickedUp := false, false
	for slot, it := range b.inventory.items[:b.inventory.count] {
		if it.Weapon == nil {
			continue
		}
		isLast := it.isGun() && !it.EndlessAmmo && it.SpareRounds > 0 && p.Spare[slot] == 0
		if pickup.Kind == library.WeaponPickup && it.Name == pickup.Weapon {
			return isLast
		}
		isLow = isLow || isLast
		hasPickedUp = hasPickedUp || p.Given[slot] != 0 && b.inventory.canFire(p, slot)
	}
	if pickup.Kind == library.AmmoPickup {
		return isLow
	}
	return !hasPickedUp
}
