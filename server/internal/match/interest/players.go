package interest

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/netcode/snapshot"
)

// Every observer tests every player, and a branch on each result would often be mispredicted. So the results are bit
// sets, which are combined without branches.

const (
	// Beyond fullRateM a teammate is sent at coarse precision, and less often with each further rateStepM.
	fullRateM = 52
	rateStepM = 40
	// Within touchM a player counts as in view whichever way the observer faces, as the two may soon collide.
	touchM = 5
)

// rateLimitsM has where each step of distance ends, but for the last.
var rateLimitsM = [...]float32{fullRateM, fullRateM + rateStepM, fullRateM + 2*rateStepM}

// sendIntervals has how many snapshots apart a teammate is sent: by step of distance, and then out of view or in it.
// Near ones are sent often even out of view, as a quick turn could show them at once.
var sendIntervals = [...][2]uint32{{2, 1}, {4, 2}, {4, 3}, {4, 4}}

// A visibilityCache is what an observer remembers about the players of one block.
type visibilityCache struct {
	// clear has the enemies who were in sight in the last snapshot, with no smoke to hide them.
	known, visible, clear uint64
	// earshot has the known teammates, and the enemies whose footsteps can be heard.
	earshot uint64
	// recent has who was heard or in sight in each snapshot of the last HoldTicks.
	recent [HoldTicks / snapshot.Interval]uint64
	// validFor is for how many more snapshots each player's bit in visible is trusted without a new test.
	validFor [blockSlots]uint8
}

// choosePlayers lists the players whom the observer can hear or could see soon, and counts the teammates who are not
// listed.
func (o *Observer) choosePlayers(interest *snapshot.Interest, s *Scene, f *viewVolume, c *rangeScan) (unmarked int) {
	own := s.team(o.slot)
	moved := s.playerBlocks[o.slot/blockSlots].appeared&bit(true, o.slot) != 0
	interest.Players = interest.Players[:0]
	for index := range s.playerBlocks {
		block, cache := &s.playerBlocks[index], &o.visibility[index]
		present := block.present &^ bit(index == o.slot/blockSlots, o.slot)
		var teammates uint64
		if own.Allied(own) {
			teammates = present & block.teams[own]
		}
		hostile := present &^ teammates
		if s.world.Hostile(own, own) {
			hostile = present
		}
		// A player who has respawned is not kept relevant for HoldTicks, as that would reveal where they spawned.
		stayed := present &^ block.appeared
		c.measure(f, &block.feet)
		heard := (c.footsteps | c.noise&block.noisy) & present
		inRange := c.inRange | c.inKeepRange&cache.known&stayed | c.inScope
		candidates := inRange & present &^ heard & (c.inView | block.noisy | c.allRound)
		for stale := cache.expire(block.appeared, moved) & candidates; stale != 0; stale &= stale - 1 {
			i := bits.TrailingZeros64(stale) % blockSlots
			o.testLineOfSight(s, blockSlots*index+i, c.distancesM[i], hostile>>i&1 != 0)
		}
		inSight := candidates & cache.visible
		if moved {
			cache.clear = 0
		}
		cache.clear = o.outOfSmoke(s, index, inSight&^teammates, cache.clear&stayed)
		relevant := heard | inSight&teammates | cache.clear
		cache.known = relevant
		for i := range cache.recent {
			cache.recent[i] &= stayed
			if i == int(o.snapshots%uint32(len(cache.recent))) {
				cache.recent[i] = relevant
			}
			cache.known |= cache.recent[i]
		}
		cache.earshot = cache.known&teammates | c.footsteps&present
		unmarked += bits.OnesCount64(teammates &^ cache.known)
		// A player who can be shot is in every snapshot, as lag compensation interpolates between two. So is a rider,
		// who must stay in step with their vehicle.
		idle, coarse := c.throttle(cache.known&^hostile&^block.inVehicle, (c.inView|c.touching)&relevant, &block.idle)
		interest.Players = c.appendRelevant(interest.Players, uint16(blockSlots*index), cache.known, idle, coarse)
	}
	return unmarked
}

// expire counts every cached result down by a snapshot, and returns those that have expired. All of them expire when
// the observer has spawned or teleported.
func (b *visibilityCache) expire(appeared uint64, moved bool) (stale uint64) {
	if moved {
		clear(b.validFor[:])
	}
	for ; appeared != 0; appeared &= appeared - 1 {
		b.validFor[bits.TrailingZeros64(appeared)%blockSlots] = 0
	}
	// Eight counts at a time: each is under 128, so adding 127 sets its top bit unless it is zero.
	const ones, gather = 0x0101010101010101, 0x0102040810204080
	for at := 0; at < blockSlots; at += 8 {
		counts := binary.LittleEndian.Uint64(b.validFor[at:])
		counts -= (counts + 127*ones) >> 7 & ones
		binary.LittleEndian.PutUint64(b.validFor[at:], counts)
		stale |= (^(counts + 127*ones) >> 7 & ones * gather) >> 56 << at
	}
	return stale
}

// throttle returns which of some players are left out of this snapshot, and which are sent coarse. All observers leave
// a player out of the same snapshots, which lets them share the encoded deltas.
func (c *rangeScan) throttle(players, inView uint64, sets *idleSets) (idle, coarse uint64) {
	coarse = players &^ c.withinStep[0]
	for step, within := range [...]uint64{c.withinStep[0], c.withinStep[1], c.withinStep[2], players} {
		idle |= players & within & (sets[step][0]&^inView | sets[step][1]&inView)
		players &^= within
	}
	return idle, coarse
}

// appendRelevant appends the known players of a block.
func (c *rangeScan) appendRelevant(to []snapshot.Relevant, firstSlot uint16, known, idle, coarse uint64) []snapshot.Relevant {
	at := len(to)
	to = slices.Grow(to, blockSlots)[:at+bits.OnesCount64(known)]
	c.fillRelevant(to[at:], firstSlot, known, idle, coarse)
	return to
}

// fillRelevant is a function of its own so that its loop has all the registers.
//
//go:noinline
func (c *rangeScan) fillRelevant(list []snapshot.Relevant, firstSlot uint16, known, idle, coarse uint64) {
	for at := range list {
		i, lowest := uint(bits.TrailingZeros64(known))%blockSlots, known&-known
		list[at] = snapshot.Relevant{Slot: firstSlot + uint16(i), Idle: idle&lowest != 0, Coarse: coarse&lowest != 0, Weight: c.weights[i]}
		known &= known - 1
	}
}

// idleSets has, for each of the sendIntervals, the players of a block whom it leaves out of this snapshot.
type idleSets [len(sendIntervals)][2]uint64

// idleSetsAt returns those of the block that starts at a slot. Slots take their turns in pairs.
func idleSetsAt(snapshotNumber uint32, firstSlot int) (idle idleSets) {
	for step, intervals := range &sendIntervals {
		for view, interval := range intervals {
			first := (interval - (snapshotNumber+uint32(firstSlot/2))%interval) % interval
			idle[step][view] = ^(everyNthPair[interval] << (2 * first))
		}
	}
	return idle
}

// everyNthPair has, for each n, a bit set of the first pair of slots and of every nth after it.
var everyNthPair = [...]uint64{1: 1<<64 - 1, 2: 0x3333333333333333, 3: 0x30c30c30c30c30c3, 4: 0x0303030303030303}
