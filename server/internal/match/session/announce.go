package session

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/interest"
)

// maxPendingEvents is where a client stops being told of others' explosions, until the next interval.
// It is more than anyone could take in, and keeps a barrage from crowding out the snapshots.
const maxPendingEvents = 16

// announce queues what the tick's events mean to each client. None tells of a place that the client
// may not know of.
func (s *Session) announce(frame *sim.Frame, events []sim.Event) {
	for _, e := range events {
		event := wire.Event{Tick: frame.Tick, Actor: e.Actor, Target: e.Target, Amount: e.Damage, Zone: e.Zone, Position: e.From}
		switch e.Kind {
		case sim.Hit:
			event.Kind = schema.EventKindHit
			s.tell(e.Actor, event)
			if e.Target != e.Actor {
				s.tell(e.Target, event)
			}
		case sim.Launched:
			event.Kind = schema.EventKindLaunched
			s.tell(e.Actor, event)
		case sim.Built:
			event.Kind = schema.EventKindBuilt
			s.tell(e.Actor, event)
		case sim.Exploded:
			event.Kind, event.Amount = schema.EventKindExploded, uint16(geom.Centimetres.Index(e.DistanceM))
			s.tellWitnesses(event, s.scene.Blast(e.From, e.DistanceM))
		case sim.Destroyed:
			event.Kind = schema.EventKindDestroyed
			s.tellWitnesses(event, s.scene.Blast(e.From, 0))
		case sim.Killed:
			event.Kind = schema.EventKindKilled
			s.broadcast(event)
			if killer := frame.Player(e.Actor); killer != nil && killer.Team != frame.Player(e.Target).Team {
				s.counters.Kills[killer.Team-sim.TeamA]++
			}
		default: // clients see the rest in snapshots, or work it out
		}
	}
}

func (s *Session) tell(id sim.ID, event wire.Event) {
	if c := s.player(id); c != nil && c.bot == nil {
		c.events = append(c.events, event)
	}
}

// A sighting is an event whose witnesses the workers are finding.
type sighting struct {
	event wire.Event
	blast interest.Blast
	job   func(worker, slot int)
}

// tellWitnesses tells whoever caused an event, and those who witness it. These learn who that was
// only if they know of them already.
func (s *Session) tellWitnesses(event wire.Event, blast interest.Blast) {
	s.tell(event.Actor, event)
	s.sighting.event = event
	s.sighting.blast = blast
	s.pool.Each(len(s.history.Newest().Players), clientsPerWorker, s.sighting.job)
}

func (s *Session) tellWitness(_, slot int) {
	c, seen := s.bySlot[slot], s.sighting.event
	if c == nil || c.bot != nil || c.id == seen.Actor || len(c.events) >= maxPendingEvents {
		return
	}
	if seen.Kind == schema.EventKindDestroyed && c.observer.Knows(seen.Target) || s.scene.Notices(slot, &s.sighting.blast) {
		if !c.observer.Knows(seen.Actor) {
			seen.Actor = 0
		}
		c.events = append(c.events, seen)
	}
}

func (s *Session) broadcast(event wire.Event) {
	for _, c := range s.clients {
		if c.stage != greeting {
			c.events = append(c.events, event)
		}
	}
}
