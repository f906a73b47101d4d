// Package interest decides what each client may know of: by range, view, hearing and line of
// sight. It knows frames, and nothing of connections or encoding.
package interest

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// noiseTicks is how long a shot gives a player away.
const noiseTicks = sim.TickRate

// A Scene is the work that every Observer shares.
type Scene struct {
	world *sim.World
	rules *rules.Interest
	frame *sim.Frame
	// now counts the frames, from far enough above zero that a zero time has always passed.
	now  int64
	grid grid

	subjects [sim.MaxPlayers]subject
	pairs    []pair
	// spotted is, by team and slot, the generation of the enemy structure that the team has found.
	spotted [sim.TeamB + 1][sim.EntitySlots]uint16
	random  geom.Random
}

// A subject is a player, as one who sees and is seen.
type subject struct {
	// body is the player, but for one who is about to spawn: then it stands where they will.
	body sim.Player
	// appearedAt is when the body was last put in a new place.
	appearedAt int64
	noisyUntil int64
	lagTicks   int
	outline    outline

	expected bool
	spawn    geom.Vec3
}

// NewScene returns the scene of a world.
func NewScene(world *sim.World) *Scene {
	return &Scene{world: world, rules: &world.Rules().Interest, now: 1 << 20}
}

// Expect has a dead player see and be seen from where they will spawn in a moment. Clients draw
// others from the past, so they would otherwise spawn among people who are not there yet.
func (s *Scene) Expect(slot int, feet geom.Vec3) {
	p := &s.subjects[slot]
	p.expected, p.spawn, p.appearedAt = true, feet, s.now+1
}

// Fill takes the next frame, which must stay unchanged until the one after.
func (s *Scene) Fill(f *sim.Frame) {
	s.frame = f
	s.now++
	s.grid.fill(f)
	for len(s.pairs) < len(f.Players)*(len(f.Players)-1)/2 {
		s.pairs = append(s.pairs, pair{})
	}
	for slot := range f.Players {
		p, is := &s.subjects[slot], &f.Players[slot]
		switch {
		case is.Generation != p.body.Generation || is.Life != p.body.Life:
			p.appearedAt, p.noisyUntil, p.expected = s.now, 0, false
		case is.Shots != p.body.Shots || is.Vehicle != 0 && !is.Velocity.Within(1):
			p.noisyUntil = s.now + noiseTicks
		}
		if p.body = *is; p.expected {
			p.body.Feet = p.spawn
		}
	}
}
