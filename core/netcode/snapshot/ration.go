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

// ration defers what does not fit, by priority. Players, and the vehicles that place some of them, get half of the
// room if they need it. Anything else keeps its priority until it is acknowledged, so a crowd of it would
// outrank them for as long as it takes to send.
func (e *Encoder) ration(d *DeltaCache, next *record, relevant []Relevant, roomBits int) {
	players, all := d.players[:len(relevant)], d.claims[0][:0]
	// ends and mostBits are of each tier.
	var ends, mostBits [tiers]int
	add := func(c claim, bits int) {
		all = append(all, c)
		ends[c.tier()]++
		mostBits[c.tier()] += bits
	}
	playerBits := 0
	for i, run := range players {
		if run != unchanged && run != deferred {
			add(claim{d.untold[i].priority, int32(i)}, run.bits())
			playerBits += run.bits()
		}
	}
	for i := range d.items {
		it := &d.items[i]
		if !it.owed {
			continue
		}
		bits := cmp.Or(it.delta.bits(), largestEntityBits) + entityListingBits
		add(claim{it.priority, int32(len(players) + i)}, bits)
		if d.archive.headline(int(it.slot)).crewed {
			playerBits += bits
		}
	}
	restBits := roomBits - min(playerBits, roomBits/2)
	restSent := false
	sorted, start := grown(d.claims[1], len(all)), 0
	d.claims = [...][]claim{all, sorted}
	for tier, count := range &ends {
		ends[tier] = start
		start += count
	}
	for _, c := range all {
		sorted[ends[c.tier()]] = c
		ends[c.tier()]++
	}

	// Order matters only in the tier where the room runs out. Then players and their vehicles may still use what is left.
	full, start := false, 0
	for tier, end := range &ends {
		claims := sorted[start:end]
		start = end
		if !full && mostBits[tier] > min(roomBits, restBits) {
			slices.SortFunc(claims, func(a, b claim) int { return cmp.Or(cmp.Compare(b.priority, a.priority), int(a.index-b.index)) })
		}
		for _, c := range claims {
			if int(c.index) < len(players) {
				if cost := players[c.index].bits(); cost <= roomBits {
					roomBits -= cost
				} else {
					slot, left := relevant[c.index].Slot, d.untold[c.index]
					players[c.index] = deferred
					next.baselines[slot] = left.baseline
					e.priority[slot] = left.priority
					full = true
				}
				continue
			}
			it := &d.items[int(c.index)-len(players)]
			crewed := d.archive.headline(int(it.slot)).crewed
			it.deferred = full && !crewed
			if it.deferred {
				continue
			}
			it.delta = d.entityDelta(int(it.slot), int(it.age))
			switch cost := it.delta.bits() + entityListingBits; {
			case cost > roomBits || !crewed && cost > restBits && restSent: // a half may be too small for even one
				it.deferred = true
				full = true
			case crewed:
				roomBits -= cost
			default:
				roomBits -= cost
				restBits -= cost
				restSent = true
			}
		}
	}
}
