// Package interest decides what each client may know of: by range, view, hearing and line of
// sight. It knows frames, and nothing of connections or encoding.
//
// A tick is Fill, then Update for some observers, which may run at once, then Share for each of those.
// An observer writes only to itself until Share, so the result is the same on any number of goroutines.
package interest

import (
	"github.com/salient-net/salient/core/common/workers"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// noiseTicks is how long a shot gives a player away.
const noiseTicks = sim.TickRate

// A Scene is the work that every Observer shares.
type Scene struct {
	world *sim.World
	pool  *workers.Pool
	rules *rules.Interest
	frame *sim.Frame
	// now counts the frames, from far enough above zero that a zero time has always passed.
	now int64

	// These are by slot.
	subjects  []subject
	outlines  []outline
	observers []*Observer
	files     []file
	riders    []rider
	// redrawn is the slots whose outline is due.
	redrawn []int
	drawJob func(worker, index int)

	stock
}

// A subject is a player, as one who sees and is seen.
type subject struct {
	// appearedAt is when the player was last put in a new place.
	appearedAt, noisyUntil int64
	lagTicks               int
	generation             uint16
	life, shots            uint8

	expected bool
	spawn    geom.Vec3
}

const fileSlots = 64

// A file is all that an observer reads of most players, for as many as a word has bits.
type file struct {
	// appeared is set for one snapshot after a player was put in a new place.
	noisy, embarked, appeared uint64
	teams                     [sim.TeamB + 1]uint64
	// feet is where each is, but for one who is about to spawn: then where they will.
	feet places
}

// places has a row for each axis.
type places [3][fileSlots]float32

func (p *places) set(i int, to geom.Vec3) {
	p[0][i] = to.X
	p[1][i] = to.Y
	p[2][i] = to.Z
}

func (p *places) at(i int) geom.Vec3 { return geom.V(p[0][i], p[1][i], p[2][i]) }

func (s *Scene) feet(slot int) geom.Vec3 { return s.files[slot/fileSlots].feet.at(slot % fileSlots) }

func (s *Scene) team(slot int) sim.Team { return s.frame.Players[slot].Team }

func bit(set bool, at int) uint64 {
	if set {
		return 1 << (at % fileSlots)
	}
	return 0
}

type rider struct {
	slot    int
	vehicle sim.ID
}

// NewScene returns the scene of a world. Fill spreads its work over the pool.
func NewScene(world *sim.World, pool *workers.Pool) *Scene {
	s := &Scene{world: world, pool: pool, rules: &world.Rules().Interest, now: outlineTicks << 20}
	s.drawJob = func(_, index int) { s.draw(s.redrawn[index]) }
	return s
}

// grown pads a slice with zeros to at least a length.
func grown[T any](s []T, length int) []T { return append(s, make([]T, max(length-len(s), 0))...) }

// Expect has a dead player see and be seen from where they will spawn in a moment. Clients draw
// others from the past, so they would otherwise spawn among people who are not there yet.
func (s *Scene) Expect(slot int, feet geom.Vec3) {
	s.subjects = grown(s.subjects, slot+1)
	p := &s.subjects[slot]
	p.expected = true
	p.spawn = feet
	p.appearedAt = s.now + 1
}

// Fill takes the next frame, which must stay unchanged until the one after.
func (s *Scene) Fill(f *sim.Frame) {
	s.frame = f
	s.riders = s.riders[:0]
	s.redrawn = s.redrawn[:0]
	s.now++
	count := len(f.Players)
	s.subjects = grown(s.subjects, count)
	s.outlines = grown(s.outlines, count)
	s.observers = grown(s.observers, count)
	s.files = grown(s.files[:0], (count+fileSlots-1)/fileSlots)
	for slot := range f.Players {
		p, is := &s.subjects[slot], &f.Players[slot]
		switch {
		case is.Generation != p.generation || is.Life != p.life:
			p.appearedAt = s.now
			p.noisyUntil = 0
			p.expected = false
		case is.Shots != p.shots || is.Vehicle != 0 && !is.Velocity.Within(1):
			p.noisyUntil = s.now + noiseTicks
		}
		p.generation = is.Generation
		p.life = is.Life
		p.shots = is.Shots
		in := &s.files[slot/fileSlots]
		in.teams[is.Team] |= bit(true, slot)
		in.noisy |= bit(s.now < p.noisyUntil, slot)
		in.appeared |= bit(s.now-p.appearedAt < snapshot.Interval, slot)
		in.feet.set(slot%fileSlots, is.Feet)
		if p.expected {
			in.feet.set(slot%fileSlots, p.spawn)
		}
		if is.Vehicle != 0 {
			in.embarked |= bit(true, slot)
			s.riders = append(s.riders, rider{slot, is.Vehicle})
		}
		// An outline is drawn on a tick of its player's own snapshots.
		if is.Present() && s.rules.LineOfSight && (p.appearedAt == s.now || (s.now+int64(slot))%outlineTicks == 0) {
			s.redrawn = append(s.redrawn, slot)
		}
	}
	const outlinesPerWorker = 8
	s.pool.Each(len(s.redrawn), outlinesPerWorker, s.drawJob)
	s.takeStock()
}

// eye returns where a player looks from.
func (s *Scene) eye(slot int) geom.Vec3 {
	p := &s.frame.Players[slot]
	if s.subjects[slot].expected {
		return s.feet(slot).Add(s.world.Eye(p).Sub(p.Feet))
	}
	return s.world.Eye(p)
}

// Share lets the others learn from what an observer found out in its last Update. It returns how many
// lines of sight to other players that took.
func (s *Scene) Share(o *Observer) (lines int) {
	s.observers[o.slot] = o
	for _, found := range o.looked {
		if other := s.observers[found.slot]; other != nil && o.slot/fileSlots < len(other.bands) {
			other.learn(o.slot, found)
		}
	}
	for _, slot := range o.spotted {
		s.spot(slot, s.team(o.slot))
	}
	return o.lines
}
