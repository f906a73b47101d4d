package snapshot

import (
	"cmp"
	"math"
	"slices"
)

// A candidate is a player or an entity that competes for room in a snapshot.
type candidate struct {
	priority float32
	// index is into the cache's players. Past their end it continues into its updates.
	index int32
}

// Candidates are first bucket-sorted, with four buckets for each doubling of priority.
const (
	buckets         = 64
	topPriority     = 512
	bucketFloatBits = 21
)

func (c candidate) bucket() int {
	return min(int(math.Float32bits(topPriority)-math.Float32bits(min(c.priority, topPriority)))>>bucketFloatBits, buckets-1)
}

// prioritize spends the bandwidth budget in order of priority, and defers what does not fit.
//
// Half of the room is reserved for players and occupied vehicles, if they need it. Other entities keep their
// priority until acknowledged, so a burst of them would otherwise outrank players until it was all sent.
//
// The candidate with the highest priority may take up to firstBits, or one that is larger than the room would starve.
func (e *Encoder) prioritize(d *DeltaCache, base, next *sentSnapshot, relevant []Relevant, roomBits, firstBits int) {
	players, all := d.players[:len(relevant)], d.candidates[0][:0]
	// For each bucket: where it ends in sorted, and an upper bound on the size of its deltas.
	var ends, mostBits [buckets]int
	add := func(c candidate, bits int) {
		all = append(all, c)
		ends[c.bucket()]++
		mostBits[c.bucket()] += bits
	}
	playerBits := 0
	for i, encoded := range players {
		if encoded != unchanged && encoded != deferred {
			add(candidate{d.priorities[i], int32(i)}, encoded.bits())
			playerBits += encoded.bits()
		}
	}
	for i := range d.updates {
		update := &d.updates[i]
		if !update.due {
			continue
		}
		bits := cmp.Or(update.delta.bits(), int(update.maxBits)) + entityListingBits
		add(candidate{update.priority, int32(len(players) + i)}, bits)
		if update.occupied {
			playerBits += bits
		}
	}
	otherBits := roomBits - min(playerBits, roomBits/2)
	otherSent := false
	sorted, start := grown(d.candidates[1], len(all)), 0
	d.candidates = [...][]candidate{all, sorted}
	for bucket, count := range &ends {
		ends[bucket] = start
		start += count
	}
	for _, c := range all {
		sorted[ends[c.bucket()]] = c
		ends[c.bucket()]++
	}

	// Exact order matters only in the bucket where the room runs out. After that, only players and occupied
	// vehicles may use what is left.
	full, start := false, 0
	for bucket, end := range &ends {
		candidates := sorted[start:end]
		start = end
		if !full && mostBits[bucket] > min(roomBits, otherBits) {
			slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.priority, a.priority), int(a.index-b.index)) })
		}
		for _, c := range candidates {
			limitBits := max(roomBits, firstBits)
			firstBits = 0
			if int(c.index) < len(players) {
				if cost := players[c.index].bits(); cost <= limitBits {
					roomBits -= cost
				} else {
					slot := relevant[c.index].Slot
					players[c.index] = deferred
					next.baselines[slot] = base.olderAt(next.tick)[base.baselines[slot]].olderBy(1)
					e.playerPriorities[slot] = c.priority
					full = true
				}
				continue
			}
			update := &d.updates[int(c.index)-len(players)]
			occupied := update.occupied
			update.deferred = full && !occupied
			if update.deferred {
				continue
			}
			update.delta = d.entityDelta(int(update.slot), int(update.age), update.to)
			switch cost := update.delta.bits() + entityListingBits; {
			case cost > limitBits || !occupied && cost > otherBits && otherSent: // the first entity may exceed the entities' half, or a large one might never be sent
				update.deferred = true
				full = true
			case occupied:
				roomBits -= cost
			default:
				roomBits -= cost
				otherBits -= cost
				otherSent = true
			}
		}
	}
}
