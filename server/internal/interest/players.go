package interest

import (
	"math"
	"math/bits"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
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
	// believedUntil is the round in which each is looked for again.
	believedUntil [fileSlots]uint32
}

// A scan is where the players of a file are to an observer.
type scan struct {
	distancesM, alongM [fileSlots]float32
}

// below returns a bit for each distance that is at most a limit.
func (c *scan) below(limitM float32, among uint64) (set uint64) {
	for ; among != 0; among &= among - 1 {
		i := bits.TrailingZeros64(among) % fileSlots
		set |= notNegative(limitM-c.distancesM[i]) << i
	}
	return set
}

func notNegative(x float32) uint64 { return uint64(^math.Float32bits(x) >> 31) }

// sense returns who in a file is heard, who is in view, and who would be relevant if in sight.
func (c *scan) sense(s *Scene, f *field, in *file, present, known uint64) (heard, inView, sought uint64) {
	var near, ranged uint64
	r := s.rules
	nearM, keptM := max(r.FootstepsM, r.NoiseM, r.AllRoundM), f.rangeM+SlackM
	for i := bits.Len64(present) - 1; i >= 0; i-- {
		distance, along := f.locate(in.feet[i%fileSlots])
		c.distancesM[i%fileSlots], c.alongM[i%fileSlots] = distance, along
		inView = inView<<1 | notNegative(along-f.viewCos*distance)
		near = near<<1 | notNegative(nearM-distance)
		ranged = ranged<<1 | notNegative(keptM-distance)
	}
	near, ranged = near&present, ranged&present
	ranged = ranged&known | c.below(f.rangeM, ranged&^known)
	for far := c.below(f.scopeRangeM, present&^ranged&inView); far != 0; far &= far - 1 {
		i := bits.TrailingZeros64(far) % fileSlots
		ranged |= notNegative(c.alongM[i]-f.scopeCos*c.distancesM[i]) << i
	}
	heard = c.below(r.FootstepsM, near&^in.noisy) | c.below(max(r.NoiseM, r.FootstepsM), near&in.noisy)
	sought = ranged &^ heard & (inView | in.noisy | c.below(r.AllRoundM, near&^inView))
	return heard, inView | c.below(touchM, heard&^inView), sought
}

// choosePlayers lists those whom the observer can hear or could see soon, and counts the teammates who are left.
func (o *Observer) choosePlayers(interest *snapshot.Interest, s *Scene, f *field) (unmarked int) {
	var c scan
	own, moved := s.team(o.slot), s.files[o.slot/fileSlots].appeared&bit(true, o.slot) != 0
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
		heard, inView, sought := c.sense(s, f, in, present, b.known&stayed)
		for stale := b.stale(o.round, in.appeared, moved) & sought; stale != 0; stale &= stale - 1 {
			i := bits.TrailingZeros64(stale) % fileSlots
			o.look(s, fileSlots*index+i, c.distancesM[i], hostile>>i&1 != 0)
		}
		earned := heard | sought&b.visible
		b.known = earned
		for i := range b.earned {
			if b.earned[i] &= stayed; i == int(o.round%uint32(len(b.earned))) {
				b.earned[i] = earned
			}
			b.known |= b.earned[i]
		}
		unmarked += bits.OnesCount64(present & in.teams[own] &^ b.known)
		// Whoever can be shot is in every snapshot, as a shot is rebuilt from two; and whoever rides
		// must keep step with the vehicle.
		interest.Players = c.list(interest.Players, fileSlots*index, b.known, ^hostile&^in.embarked, inView&earned, o.round)
	}
	return unmarked
}

// stale returns those of whom nothing is believed any more, which goes for all once the observer has moved.
func (b *band) stale(round uint32, appeared uint64, moved bool) (stale uint64) {
	if moved {
		appeared = math.MaxUint64
	}
	for ; appeared != 0; appeared &= appeared - 1 {
		b.believedUntil[bits.TrailingZeros64(appeared)%fileSlots] = 0
	}
	for i := fileSlots - 1; i >= 0; i-- {
		stale = stale<<1 | (uint64(b.believedUntil[i])-uint64(round)-1)>>63
	}
	return stale
}

// list appends the known players, of whom the paced may sit out.
func (c *scan) list(to []snapshot.Relevant, firstSlot int, known, paced, inView uint64, round uint32) []snapshot.Relevant {
	at := len(to)
	to = grown(to, at+bits.OnesCount64(known))
	for rest := known; rest != 0; rest &= rest - 1 {
		to[at].Slot, to[at].Weight = uint16(firstSlot+bits.TrailingZeros64(rest)), snapshot.Weight(c.distancesM[bits.TrailingZeros64(rest)%fileSlots])
		at++
	}
	for rest := known & paced; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest) % fileSlots
		step := min(int((c.distancesM[i]+(paceStepM-fullPaceM))*(1.0/paceStepM)), len(paces)-1)
		r := &to[at-bits.OnesCount64(known>>i)]
		r.Idle, r.Coarse = (round+uint32(r.Slot/2))%paces[step][inView>>i&1] != 0, step > 0
	}
	return to
}
