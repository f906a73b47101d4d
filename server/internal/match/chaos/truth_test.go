//go:build cgo

package chaos

import (
	"reflect"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A groundTruth is what the server really did. It is written from the frames and the roster, and never
// from what the clients were sent.
type groundTruth struct {
	matches []*truth
	roster  []roster.Member
	// skipBirths is how far to advance the count of spawned entities on the next tick, to simulate a long match.
	skipBirths uint32
}

func (c *groundTruth) truth() *truth { return c.matches[len(c.matches)-1] }

// A truth is the record of one match. Its times are the ages of frames.
type truth struct {
	world *sim.World
	first sim.Tick
	// players has the players of each frame.
	players [][]sim.Player
	// bodies has every player and entity that there has been, and present those that are there now.
	bodies  map[sim.ID]*body
	present []*body
	// shots has when each player fired.
	shots map[sim.ID][]int
	used  map[int]bool
}

func (t *truth) age(tick sim.Tick) int { return tick.Since(t.first) }

func (t *truth) now() int { return len(t.players) - 1 }

// player returns nil for one who was not there at an age.
func (t *truth) player(id sim.ID, age int) *sim.Player {
	if age < 0 || age > t.now() {
		return nil
	}
	return (&sim.Frame{Players: t.players[age]}).Player(id)
}

// A body is a player or an entity, as it was last.
type body struct {
	id sim.ID
	identity
	condition
	place geom.Vec3
	// seenAt is the last frame that had it, and changedAt and movedAt the last in which its condition or its place was new.
	seenAt, changedAt, movedAt int
}

// An identity is what never changes of an entity, as far as clients are told.
type identity struct {
	kind    sim.EntityKind
	variant uint8
	fixture uint16
}

// A condition is what only the server decides, so a client that shows it differently cannot blame prediction.
type condition struct {
	team   sim.Team
	health uint16
}

func playerCondition(team sim.Team, alive bool) condition {
	if alive {
		return condition{team, 1}
	}
	return condition{team, 0}
}

func describe(e *sim.Entity) (identity, condition) {
	if e.Kind == sim.Vehicle { // a vehicle's team is that of its riders, which is predicted
		return identity{e.Kind, e.Variant, 0}, condition{health: e.Health}
	}
	return identity{e.Kind, e.Variant, e.Fixture}, condition{e.Team, e.Health}
}

// Begin implements journal.Recorder.
func (s *server) Begin(world *sim.World, first *sim.Frame, _ journal.Match) {
	t := &truth{world: world, first: first.Tick, bodies: map[sim.ID]*body{}, shots: map[sim.ID][]int{}, used: map[int]bool{}}
	s.matches = append(s.matches, t)
	s.recordFrame(first)
}

// End implements journal.Recorder.
func (*server) End() {}

// Tick implements journal.Recorder. It is called before any client is told of the frame.
func (s *server) Tick(after *sim.Frame, _ []sim.Input, commands []sim.Command, events []sim.Event, _ []journal.Entry) {
	s.age(after, commands)
	s.remember(after.Hash())
	s.recordFrame(after)
	s.recordRoster()
	s.recordEvents(after, events)
	for _, v := range s.visits {
		if v.seated {
			v.recordDue(after)
		}
	}
}

// age advances counters to near their wraps, where only a long match would bring them.
func (s *server) age(f *sim.Frame, commands []sim.Command) {
	// Only Advance may change this counter, so the frame does not export it.
	spawnCount := (*uint32)(reflect.ValueOf(f).Elem().FieldByName("spawnCount").Addr().UnsafePointer())
	*spawnCount += s.skipBirths
	s.skipBirths = 0
	for _, c := range commands {
		if p := f.Player(c.Player); s.veterans && c.Kind == sim.Join && p != nil {
			p.Life = 254
			p.Shots = 245
		}
	}
}

func (s *server) recordFrame(f *sim.Frame) {
	t := s.truth()
	t.players = append(t.players, slices.Clone(f.Players))
	t.present = t.present[:0]
	if f.Tick == 0 && f.Age > 0 {
		s.counts["wrap: ticks"]++
	}
	for slot := range f.Players {
		if p := &f.Players[slot]; p.Present() {
			s.recordBody(f.ID(slot), identity{}, playerCondition(p.Team, p.Alive()), p.Feet)
			if was := t.player(f.ID(slot), t.now()-1); was != nil {
				s.countIf(p.Life < was.Life, "wrap: a player's lives")
				s.countIf(p.Shots < was.Shots, "wrap: a player's shots")
				s.countIf(p.Vehicle != 0 && was.Vehicle == 0, "boardings")
			}
		}
	}
	for i := range f.Entities {
		e := &f.Entities[i]
		is, state := describe(e)
		s.recordBody(e.ID, is, state, e.Position)
	}
}

func (s *server) recordBody(id sim.ID, is identity, state condition, place geom.Vec3) {
	t := s.truth()
	b, now := t.bodies[id], t.now()
	if b == nil {
		b = &body{id, is, state, place, now, now, now}
		s.countIf(t.used[id.Slot()] && id.IsPlayer(), "player slots reused")
		s.countIf(t.used[id.Slot()] && !id.IsPlayer(), "entity slots reused")
		t.bodies[id] = b
		t.used[id.Slot()] = true
	}
	if b.condition != state {
		b.condition = state
		b.changedAt = now
	}
	if b.place != place {
		b.place = place
		b.movedAt = now
	}
	b.seenAt, t.present = now, append(t.present, b)
}

func (r *run) countIf(happened bool, name string) {
	if happened {
		r.counts[name]++
	}
}

func near(a, b geom.Vec3, distanceM float32) bool { return a.Sub(b).Length() <= distanceM }
