package session

import (
	"slices"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/interest"
)

const (
	// maxCreditBytes is how much unused allowance carries over, and how far events may overdraw.
	maxCreditBytes = 2 * bytesPerSnapshot
	// datagramOverheadBytes is the most that IP, UDP, ENet and encryption add to a message.
	datagramOverheadBytes = 58
	// clientsPerWorker is how many clients are worth waking a worker for.
	clientsPerWorker = 8
)

// A clerk is what one worker needs to make snapshots. They wait in its tray until all are made, so that they
// leave in the same order on any number of workers.
type clerk struct {
	desk     *snapshot.DeltaCache
	interest snapshot.Interest
	snapshot wire.Snapshot
	encoder  wire.Encoder
	tray     []byte
}

// A round is the snapshots of one tick.
type round struct {
	clerks []*clerk
	due    []parcel
	// job is bound once, as binding a method allocates.
	job func(worker, index int)
}

// A parcel is a client's snapshot, and where it is in a clerk's tray.
type parcel struct {
	to         *client
	clerk      *clerk
	start, end int
}

func (s *Session) newRound() round {
	r := round{job: func(worker, index int) { s.makeSnapshot(s.round.clerks[worker], &s.round.due[index]) }}
	for range s.pool.Count() {
		r.clerks = append(r.clerks, &clerk{desk: snapshot.NewDeltaCache(&s.archive)})
	}
	return r
}

func (s *Session) send(c *client, m wire.Message) { c.charge(s.encoder.Send(s.out, c.peer, m)) }

func (c *client) charge(messageBytes int) {
	size := datagramOverheadBytes + messageBytes
	c.creditBytes = max(c.creditBytes-size, -maxCreditBytes)
	c.allowance.usedBytes += size
}

// replicate serves a third of the players each tick, which spreads the work and the traffic.
func (s *Session) replicate(frame *sim.Frame) {
	s.archive.Add(frame)
	r := &s.round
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
			r.due = append(r.due, parcel{to: c})
		}
	}
	s.pool.Each(len(r.due), clientsPerWorker, r.job)
	for _, p := range r.due {
		s.counters.SightLines += uint64(s.scene.Share(&p.to.observer))
		s.out.Send(p.to.peer, transport.Unreliable, p.clerk.tray[p.start:p.end])
		p.to.charge(p.end - p.start)
		s.sendRelay(p.to, frame, 1)
	}
	for _, k := range r.clerks {
		k.tray, s.counters.Deltas = k.tray[:0], s.counters.Deltas+uint64(k.desk.Deltas())
	}
	clear(r.due)
	r.due = r.due[:0]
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

// makeSnapshot runs on any worker, and changes only the clerk and the parcel's client.
func (s *Session) makeSnapshot(k *clerk, p *parcel) {
	c, frame := p.to, s.history.Newest()
	slot := c.id.Slot()
	// After a teleport little of the baseline is of use. A spawn is foreseen, and needs no full frame.
	if life := frame.Players[slot].Life; life != c.life {
		c.life = life
		if c.life != c.spawnLife {
			c.snapshots.Forget()
		}
	}
	room := c.creditBytes - datagramOverheadBytes - wire.SnapshotOverheadBytes
	c.observer.Update(&k.interest, s.scene, interest.Viewpoint{Slot: slot, Input: c.inputs.newest(s.inputs[slot]), LagTicks: int(s.inputs[slot].ViewTime.Age)})
	age, entities := c.snapshots.Encode(k.desk, slot, &k.interest, min(room, wire.MaxEntityBytes))
	k.snapshot = wire.Snapshot{
		Tick: frame.Tick, BaselineAge: age, Tightest: c.inputs.tightest, InputsHeld: c.inputs.held, EventsSent: c.eventsSent + uint16(len(c.events)),
		Entities: entities,
	}
	c.inputs.tightest = wire.Arrival{}
	c.relay.restart(frame, k.interest.Players)
	_, message := k.encoder.Encode(&k.snapshot)
	p.clerk = k
	p.start = len(k.tray)
	k.tray = append(k.tray, message...)
	p.end = len(k.tray)
}
