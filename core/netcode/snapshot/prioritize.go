package snapshot

import (
	"math"
	"slices"
)

// A candidate is a player or an entity that competes for room in a snapshot. It is one number, so that sorting is fast:
// the inverted bits of its priority, which is never negative, and then its index.
type candidate uint64

func newCandidate(priority float32, index int) candidate {
	return candidate(^math.Float32bits(priority))<<32 | candidate(index)
}

func (c candidate) priorityBits() uint32 { return ^uint32(c >> 32) }

// index is into the cache's players. Past their end it continues into its updates.
func (c candidate) index() int { return int(uint32(c)) }

// Candidates are first bucket-sorted, with four buckets for each doubling of priority.
const (
	buckets         = 64
	topPriority     = 512
	bucketFloatBits = 21
)

func (c candidate) bucket() int {
	top := math.Float32bits(topPriority)
	return min(int(top-min(c.priorityBits(), top))>>bucketFloatBits, buckets-1)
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
		bucket := c.bucket()
		ends[bucket]++
		mostBits[bucket] += bits
	}
	playerBits, older := 0, base.olderAt(next.tick)
	for i, encoded := range players {
		if encoded != unchanged && encoded != deferred {
			r := &relevant[i]
			priority := e.playerPriorities[r.Slot] + r.Weight + overdueWeights[older[d.known[r.Slot]]]
			add(newCandidate(priority, i), encoded.bits())
			playerBits += encoded.bits()
		}
	}
	for i := range d.updates {
		update := &d.updates[i]
		if !update.due {
			continue
		}
		bits := int(update.maxBits) + entityListingBits
		if update.delta != 0 {
			bits = update.delta.bits() + entityListingBits
		}
		add(newCandidate(update.priority, len(players)+i), bits)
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
		end := &ends[c.bucket()]
		sorted[*end] = c
		*end++
	}

	// Exact order matters only in the bucket where the room runs out. After that, only players and occupied
	// vehicles may use what is left.
	full, start := false, 0
	for bucket, end := range &ends {
		candidates := sorted[start:end]
		start = end
		if !full && mostBits[bucket] > min(roomBits, otherBits) {
			slices.Sort(candidates)
		}
		for _, c := range candidates {
			limitBits := max(roomBits, firstBits)
			firstBits = 0
			if c.index() < len(players) {
				if cost := players[c.index()].bits(); cost <= limitBits {
					roomBits -= cost
				} else {
					slot := relevant[c.index()].Slot
					players[c.index()] = deferred
					next.baselines[slot] = older[d.known[slot]].olderBy(1)
					next.deferred[slot/64] |= 1 << (slot % 64)
					e.playerPriorities[slot] = math.Float32frombits(c.priorityBits())
					full = true
				}
				continue
			}
			update := &d.updates[c.index()-len(players)]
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
