package session

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
	"github.com/salient-net/salient/core/wire"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/interest"
)

const (
	// downKbps is what one client is sent at most. The rest of the 190 kbps limit is left for the
	// transport's own resends, acks and pings.
	downKbps = 180
	// bytesPerSnapshot is that rate over one interval.
	bytesPerSnapshot = downKbps * 1000 / 8 * snapshot.Interval / sim.TickRate
	// maxCreditBytes is how much unused allowance carries over, and how far events may overdraw.
	maxCreditBytes = 2 * bytesPerSnapshot
	// datagramOverheadBytes is the most that IP, UDP, ENet and encryption add to a message.
	datagramOverheadBytes = 58
)

func (s *Session) send(c *client, m wire.Message) {
	c.creditBytes = max(c.creditBytes-datagramOverheadBytes-s.encoder.Send(s.out, c.peer, m), -maxCreditBytes)
}

// announce queues what the tick's events mean to each client.
func (s *Session) announce(frame *sim.Frame, events []sim.Event) {
	for _, e := range events {
		event := wire.Event{Tick: frame.Tick, Actor: e.Actor, Target: e.Target, Amount: e.Damage, Zone: e.Zone}
		switch e.Kind {
		case sim.Hit:
			event.Kind = schema.EventKindHit
			for _, id := range [...]sim.ID{e.Actor, e.Target} {
				if frame.Player(id) != nil {
					s.bySlot[id.Slot()].events = append(s.bySlot[id.Slot()].events, event)
				}
				if e.Actor == e.Target {
					break
				}
			}
		case sim.Exploded:
			event.Kind, event.Amount = schema.EventKindExploded, uint16(geom.Centimetres.Index(e.DistanceM))
			s.tellNear(frame, e.From, event)
		case sim.Destroyed:
			event.Kind = schema.EventKindDestroyed
			s.tellNear(frame, e.From, event)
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

// maxPendingEvents is where a client stops being told of explosions, until the next interval. It is
// more than anyone could take in, and keeps a barrage from crowding out the snapshots.
const maxPendingEvents = 16

func (s *Session) tellNear(frame *sim.Frame, place geom.Vec3, event wire.Event) {
	event.Place = place
	for slot, c := range s.bySlot {
		if c != nil && len(c.events) < maxPendingEvents && frame.Players[slot].Feet.Sub(place).Flat().Length() <= interest.LeaveM {
			c.events = append(c.events, event)
		}
	}
}

func (s *Session) broadcast(event wire.Event) {
	for _, c := range s.clients {
		if c.stage != greeting {
			c.events = append(c.events, event)
		}
	}
}

// replicate serves a third of the players each tick, which spreads the work and the traffic.
func (s *Session) replicate(frame *sim.Frame) {
	s.archive.Add(frame)
	s.grid.Fill(frame)
	for _, c := range s.clients {
		if (int(frame.Age%snapshot.Interval)+c.id.Slot())%snapshot.Interval != 0 {
			continue
		}
		c.creditBytes = min(c.creditBytes+bytesPerSnapshot, maxCreditBytes)
		s.sendEvents(c)
		s.sendScores(c)
		s.sendNotes(c)
		if c.stage == playing {
			s.sendSnapshot(c, frame.Tick)
		}
	}
}

func (s *Session) sendEvents(c *client) {
	for batch := range slices.Chunk(c.events, wire.MaxEvents) {
		s.events.Events = batch
		s.send(c, &s.events)
	}
	c.events = c.events[:0]
}

func (s *Session) sendSnapshot(c *client, tick sim.Tick) {
	room := c.creditBytes - datagramOverheadBytes - wire.SnapshotOverheadBytes
	c.observer.Update(&s.interest, &s.grid, c.id.Slot())
	age, entities := c.snapshots.Encode(&s.archive, c.id.Slot(), s.interest, min(max(room, snapshot.MinBudgetBytes), wire.MaxEntityBytes))
	s.snapshot = wire.Snapshot{Tick: tick, BaselineAge: age, Tightest: c.inputs.tightest, InputsHeld: c.inputs.held, Entities: entities}
	c.inputs.tightest = wire.Arrival{}
	s.send(c, &s.snapshot)
}
