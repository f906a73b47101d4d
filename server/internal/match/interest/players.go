package interest

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

// Every observer weighs every player, and which way each question falls is anyone's guess. So the answers
// are bits in words, which are combined with no branches.

const (
	// Beyond fullPaceM a teammate is coarse, and their pace slows with each paceStepM.
	fullPaceM = 52
	paceStepM = 40
	// touchM is where someone counts as in view whichever way a player faces, as they may soon push.
	touchM = 5
)

// paces says in one of how many snapshots a teammate must be: by step of distance, out of view and in it.
// A turn of the head could show a near one at once.
var paces = [...][2]uint32{{2, 1}, {4, 2}, {4, 3}, {4, 4}}

// A band is what an observer remembers of the players of one file.
type band struct {
	known, visible uint64
	// earned has who was heard or in sight in each of the snapshots that relevance outlasts.
	earned [HoldTicks / snapshot.Interval]uint64
	// believed is how many more snapshots pass before each is looked for again.
	believed [fileSlots]uint8
}

// choosePlayers lists those whom the observer can hear or could see soon, and counts the teammates who are left.
func (o *Observer) choosePlayers(interest *snapshot.Interest, s *Scene, f *field, c *scan) (unmarked int) {
	own := s.team(o.slot)
	moved := s.files[o.slot/fileSlots].appeared&bit(true, o.slot) != 0
	interest.Players = interest.Players[:0]
	for index := range s.files {
		in, b := &s.files[index], &o.bands[index]
		present := (in.teams[sim.TeamA] | in.teams[sim.TeamB]) &^ bit(index == o.slot/fileSlots, o.slot)
		hostile := present &^ in.teams[own]
		if s.world.Hostile(own, own) {
			hostile = present
		}
		// The hold must not follow anyone to where they spawn.
		stayed := present &^ in.appeared
		c.take(f, &in.feet)
		heard := (c.footsteps | c.noise&in.noisy) & present
		ranged := c.ranged | c.kept&b.known&stayed | c.scoped
		sought := ranged & present &^ heard & (c.inView | in.noisy | c.allRound)
		for stale := b.age(in.appeared, moved) & sought; stale != 0; stale &= stale - 1 {
			i := bits.TrailingZeros64(stale) % fileSlots
			o.look(s, fileSlots*index+i, c.distancesM[i], hostile>>i&1 != 0)
		}
		earned := heard | sought&b.visible
		b.known = earned
		for i := range b.earned {
			b.earned[i] &= stayed
			if i == int(o.round%uint32(len(b.earned))) {
				b.earned[i] = earned
			}
			b.known |= b.earned[i]
		}
		unmarked += bits.OnesCount64(present & in.teams[own] &^ b.known)
		// Whoever can be shot is in every snapshot, as a shot is rebuilt from two; and whoever rides
		// must keep step with the vehicle.
		interest.Players = c.list(interest.Players, fileSlots*index, b.known, ^hostile&^in.embarked, (c.inView|c.touching)&earned, uint32(s.now/snapshot.Interval))
	}
	return unmarked
}

// age takes a round off every belief, and returns those that have ended. All have once the observer has moved.
func (b *band) age(appeared uint64, moved bool) (stale uint64) {
	if moved {
		clear(b.believed[:])
	}
	for ; appeared != 0; appeared &= appeared - 1 {
		b.believed[bits.TrailingZeros64(appeared)%fileSlots] = 0
	}
	// Eight counts at a time: each is under 128, so adding 127 sets its top bit unless it is zero.
	const ones, gather = 0x0101010101010101, 0x0102040810204080
	for at := 0; at < fileSlots; at += 8 {
		counts := binary.LittleEndian.Uint64(b.believed[at:])
		counts -= (counts + 127*ones) >> 7 & ones
		binary.LittleEndian.PutUint64(b.believed[at:], counts)
		stale |= (^(counts + 127*ones) >> 7 & ones * gather) >> 56 << at
	}
	return stale
}

// list appends the known players, of whom the paced may sit out. All observers have one do so in the same
// rounds, which lets them share the deltas.
func (c *scan) list(to []snapshot.Relevant, firstSlot int, known, paced, inView uint64, round uint32) []snapshot.Relevant {
	at := len(to)
	to = slices.Grow(to, fileSlots)[:at+bits.OnesCount64(known)]
	for rest := known; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest) % fileSlots
		to[at] = snapshot.Relevant{Slot: uint16(firstSlot + i), Weight: c.weights[i]}
		at++
	}
	for rest := known & paced; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest) % fileSlots
		step := min(int((c.distancesM[i]+(paceStepM-fullPaceM))*(1.0/paceStepM)), len(paces)-1)
		r := &to[at-bits.OnesCount64(known>>i)]
		r.Idle = (round+uint32(r.Slot/2))%paces[step][inView>>i&1] != 0
		r.Coarse = step > 0
	}
	return to
}
