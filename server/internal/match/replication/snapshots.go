package replication

import (
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/interest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// This does not compile unless the largest snapshot fits a datagram.
const _ = uint(wire.MaxEntityBytes - snapshot.MaxBytes)

// A snapshotWorker is what one worker needs to make snapshots. They wait in its buffer until all are made, so that they
// are sent in the same order on any number of workers.
type snapshotWorker struct {
	deltas   *snapshot.DeltaCache
	interest snapshot.Interest
	sounds   [wire.MaxSounds]wire.Sound
	message  wire.Snapshot
	encoder  wire.Encoder
	buffer   []byte
}

// A packet is one client's snapshot.
type packet struct {
	to          *roster.Client
	downloading bool
	// Once it is made, it is worker.buffer[start:end].
	worker     *snapshotWorker
	start, end int
}

// ticksSinceSnapshot is zero on the ticks of a client's snapshots. They depend on its slot, so that each tick serves a
// third of the players, which spreads the work and the traffic.
func (r *Replicator) ticksSinceSnapshot(c *roster.Client) int {
	return (int(r.history.Newest().Age%snapshot.Interval) + c.ID.Slot()) % snapshot.Interval
}

// IsDue reports whether a client's snapshot interval starts with this tick. One that is not playing has intervals too.
func (r *Replicator) IsDue(c *roster.Client) bool { return r.ticksSinceSnapshot(c) == 0 }

// QueueSnapshot requests a client's snapshot from the next SendSnapshots, if the client is playing. downloading is as
// for SendRelay.
func (r *Replicator) QueueSnapshot(c *roster.Client, downloading bool) {
	if c.Stage == roster.Playing {
		r.packets = append(r.packets, packet{to: c, downloading: downloading})
	}
}

// SendSnapshots must run on every tick. It encodes the queued snapshots on the workers, each within its client's
// remaining bandwidth budget, and sends each with any relayed inputs.
func (r *Replicator) SendSnapshots() {
	r.baselines.Add(r.history.Newest())
	r.pool.Each(len(r.packets), clientsPerWorker, r.snapshotJob)
	for _, p := range r.packets {
		r.counters.SightLines += uint64(r.scene.Share(&r.replicas.Of(p.to).observer))
		p.to.SendEncoded(transport.Unreliable, p.worker.buffer[p.start:p.end])
		r.SendRelay(p.to, p.downloading)
	}
	for _, w := range r.workers {
		w.buffer = w.buffer[:0]
		r.counters.Deltas += uint64(w.deltas.Deltas())
	}
	clear(r.packets)
	r.packets = r.packets[:0]
}

// makeSnapshot runs on any worker. It changes only that worker, the packet, and the state of the packet's client.
func (r *Replicator) makeSnapshot(worker, index int) {
	w, p := r.workers[worker], &r.packets[index]
	frame, slot := r.history.Newest(), p.to.ID.Slot()
	rep, buffer := r.replicas.Of(p.to), r.inputs.Of(p.to)

	// A life changes at a spawn or a teleport. After a teleport little of the baseline is of use.
	if life := frame.Players[slot].Life; life != rep.life {
		rep.life = life
		if life != rep.respawnLife {
			rep.encoder.Forget()
		}
	}

	current := r.inputs.Current()[slot]
	viewpoint := interest.Viewpoint{Slot: slot, Input: current, LagTicks: int(current.ViewTime.Age)}
	if newest, ok := buffer.Newest(); ok {
		viewpoint.Input = newest
	}
	rep.observer.Update(&w.interest, r.scene, viewpoint)
	rep.relay.restart(frame, w.interest.Players)

	sounds := r.sounds.report(w.sounds[:0], &rep.listener, p.to.ID, w.interest.Eye, rep.observer.Knows)
	roomBytes := min(p.to.Budget.CreditBytes()-budget.DatagramOverheadBytes-wire.SnapshotOverheadBytes, wire.MaxEntityBytes)
	baselineAge, entities := rep.encoder.Encode(w.deltas, slot, &w.interest, roomBytes-wire.SoundsBytes(sounds))
	if len(entities)+wire.SoundsBytes(sounds) > roomBytes { // what cannot be deferred has taken their room
		sounds = nil
	}
	w.message = wire.Snapshot{
		Tick: frame.Tick, BaselineAge: baselineAge, Entities: entities, Sounds: sounds,
		Tightest: buffer.TakeTightest(), InputsHeld: buffer.AheadTicks(), EventsSent: rep.events.count(),
	}
	_, encoded := w.encoder.Encode(&w.message)
	p.worker = w
	p.start = len(w.buffer)
	w.buffer = append(w.buffer, encoded...)
	p.end = len(w.buffer)
}
