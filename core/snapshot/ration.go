package snapshot

import (
	"cmp"
	"math"
	"slices"
)

// A claim is the wish of a player or an item for room in a snapshot.
type claim struct {
	priority float32
	// index is into the desk's players, and goes on into its items.
	index int32
}

// Claims are sorted roughly first, into four tiers for each doubling of priority.
const (
	tiers         = 64
	topPriority   = 512
	tierFloatBits = 21
)

func (c claim) tier() int {
	return min(int(math.Float32bits(topPriority)-math.Float32bits(min(c.priority, topPriority)))>>tierFloatBits, tiers-1)
}

// ration defers what does not fit, by priority.
func (e *Encoder) ration(d *Desk, next *record, relevant []Relevant, roomBits int) {
	players, all := d.players[:len(relevant)], d.claims[0][:0]
	// ends and mostBits are of each tier.
	var ends, mostBits [tiers]int
	add := func(c claim, bits int) {
		all = append(all, c)
		ends[c.tier()]++
		mostBits[c.tier()] += bits
	}
	for i, run := range players {
		if run != unchanged && run != deferred {
			add(claim{d.untold[i].priority, int32(i)}, run.bits())
		}
	}
	for i := range d.items {
		if it := &d.items[i]; it.owed {
			add(claim{it.priority, int32(len(players) + i)}, cmp.Or(it.delta.bits(), largestEntityBits)+entityListingBits)
		}
	}
	sorted, start := grown(d.claims[1], len(all)), 0
	d.claims = [...][]claim{all, sorted}
	for tier, count := range &ends {
		ends[tier], start = start, start+count
	}
	for _, c := range all {
		sorted[ends[c.tier()]] = c
		ends[c.tier()]++
	}

	// Order matters only in the tier where the room runs out. Then players may still use what is left.
	full, start := false, 0
	for tier, end := range &ends {
		claims := sorted[start:end]
		if start = end; !full && mostBits[tier] > roomBits {
			slices.SortFunc(claims, func(a, b claim) int { return cmp.Or(cmp.Compare(b.priority, a.priority), int(a.index-b.index)) })
		}
		for _, c := range claims {
			if int(c.index) < len(players) {
				if cost := players[c.index].bits(); cost <= roomBits {
					roomBits -= cost
				} else {
					slot, left := relevant[c.index].Slot, d.untold[c.index]
					players[c.index], next.baselines[slot], e.priority[slot], full = deferred, left.baseline, left.priority, true
				}
				continue
			}
			it := &d.items[int(c.index)-len(players)]
			if !full {
				it.delta = d.entityDelta(int(it.slot), int(it.age))
				full = it.delta.bits()+entityListingBits > roomBits
			}
			if it.deferred = full; !full {
				roomBits -= it.delta.bits() + entityListingBits
			}
		}
	}
}
