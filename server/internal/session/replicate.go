package session

import (
	"slices"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
	"github.com/salient-net/salient/core/wire"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/interest"
)

const (
	// maxCreditBytes is how much unused allowance carries over, and how far events may overdraw.
	maxCreditBytes = 2 * bytesPerSnapshot
	// datagramOverheadBytes is the most that IP, UDP, ENet and encryption add to a message.
	datagramOverheadBytes = 58
)

func (s *Session) send(c *client, m wire.Message) {
	size := datagramOverheadBytes + s.encoder.Send(s.out, c.peer, m)
	c.creditBytes, c.allowance.usedBytes = max(c.creditBytes-size, -maxCreditBytes), c.allowance.usedBytes+size
}

// replicate serves a third of the players each tick, which spreads the work and the traffic.
func (s *Session) replicate(frame *sim.Frame) {
	s.archive.Add(frame)
	for _, c := range s.clients {
		if phase := (int(frame.Age%snapshot.Interval) + c.id.Slot()) % snapshot.Interval; phase != 0 {
			s.sendRelay(c, frame, snapshot.Interval-phase)
			continue
		}
		refill := min(c.allowance.refill(), bytesPerSnapshot*s.config.DownKbps/MaxDownKbps)
		c.creditBytes = min(c.creditBytes+refill, 2*refill)
		if c.eventsDue(frame) {
			s.sendEvents(c)
		}
		s.sendScores(c)
		s.sendNotes(c)
		if c.stage == playing {
			s.sendSnapshot(c, frame)
			c.relay.restart(frame, s.interest.Players)
			s.sendRelay(c, frame, 1)
		}
	}
}

// eventsDue reports whether anything waits but recent kills among others, which are cheaper in batches.
func (c *client) eventsDue(frame *sim.Frame) bool {
	const batchTicks = sim.TickRate / 2
	return slices.ContainsFunc(c.events, func(e wire.Event) bool {
		return e.Kind != schema.EventKindKilled || e.Actor == c.id || e.Target == c.id || frame.Tick.Since(e.Tick) >= batchTicks
	})
}

func (s *Session) sendEvents(c *client) {
	for batch := range slices.Chunk(c.events, wire.MaxEvents) {
		s.events.Events = batch
		s.send(c, &s.events)
	}
	c.events, c.eventsSent = c.events[:0], c.eventsSent+uint16(len(c.events))
}

func (s *Session) sendSnapshot(c *client, frame *sim.Frame) {
	slot := c.id.Slot()
	// After a teleport little of the baseline is of use. A spawn is foreseen, and needs no full frame.
	if p := &frame.Players[slot]; p.Life != c.life {
		if c.life = p.Life; c.life != c.spawnLife {
			c.snapshots.Forget()
		}
	}
	room := c.creditBytes - datagramOverheadBytes - wire.SnapshotOverheadBytes
	c.observer.Update(&s.interest, s.scene, interest.Gaze{Slot: slot, Input: c.inputs.newest(s.inputs[slot]), LagTicks: int(s.inputs[slot].Sight.Age)})
	age, entities := c.snapshots.Encode(&s.archive, slot, s.interest, min(room, wire.MaxEntityBytes))
	s.snapshot = wire.Snapshot{
		Tick: frame.Tick, BaselineAge: age, Tightest: c.inputs.tightest, InputsHeld: c.inputs.held, EventsSent: c.eventsSent + uint16(len(c.events)),
		Entities: entities,
	}
	c.inputs.tightest = wire.Arrival{}
	s.send(c, &s.snapshot)
}
