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

// sendIntervals has how many snapshots apart a teammate is sent: by step of distance, and then out of view or in it.
// Near ones are sent often even out of view, as a quick turn could show them at once.
var sendIntervals = [...][2]uint32{{2, 1}, {4, 2}, {4, 3}, {4, 4}}

// A visibilityCache is what an observer remembers about the players of one block.
type visibilityCache struct {
	known, visible uint64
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
		relevant := heard | candidates&cache.visible
		cache.known = relevant
		for i := range cache.recent {
			cache.recent[i] &= stayed
			if i == int(o.snapshots%uint32(len(cache.recent))) {
				cache.recent[i] = relevant
			}
			cache.known |= cache.recent[i]
		}
		unmarked += bits.OnesCount64(teammates &^ cache.known)
		// A player who can be shot is in every snapshot, as lag compensation interpolates between two. So is a rider,
		// who must stay in step with their vehicle.
		interest.Players = c.appendRelevant(interest.Players, blockSlots*index, cache.known, ^hostile&^block.inVehicle, (c.inView|c.touching)&relevant, uint32(s.now/snapshot.Interval))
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

// appendRelevant appends the known players. Those in throttled are left idle in some snapshots. All observers skip a
// player in the same snapshots, which lets them share the encoded deltas.
func (c *rangeScan) appendRelevant(to []snapshot.Relevant, firstSlot int, known, throttled, inView uint64, snapshotNumber uint32) []snapshot.Relevant {
	at := len(to)
	to = slices.Grow(to, blockSlots)[:at+bits.OnesCount64(known)]
	for rest := known; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest) % blockSlots
		to[at] = snapshot.Relevant{Slot: uint16(firstSlot + i), Weight: c.weights[i]}
		at++
	}
	for rest := known & throttled; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest) % blockSlots
		step := min(int((c.distancesM[i]+(rateStepM-fullRateM))*(1.0/rateStepM)), len(sendIntervals)-1)
		r := &to[at-bits.OnesCount64(known>>i)]
		r.Idle = (snapshotNumber+uint32(r.Slot/2))%sendIntervals[step][inView>>i&1] != 0
		r.Coarse = step > 0
	}
	return to
}
