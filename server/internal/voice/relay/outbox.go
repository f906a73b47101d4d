package relay

import (
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/netcode/voicewire"
)

// This file bundles a listener's frames. A datagram costs more bandwidth than a frame, and most of the relay's time. So
// each frame of the leading speaker goes out at once, and takes along those of the others that have come since the
// last.

// maxHold is how long a frame waits for one of the leading speaker's, which may have been lost.
const maxHold = voicewire.FrameInterval + talkInterval

// An outbox holds the frames that wait for one listener.
type outbox struct {
	count int
	// dueAt is when the queued frames are to be sent.
	dueAt  time.Duration
	budget ratelimit.Limiter
	// budgetKbps is the reservation that budget's rate is from. neededKbps is the most needed since the last upkeep.
	budgetKbps, neededKbps uint8
	queue                  [voicewire.MaxBundleFrames]queuedFrame
}

// A queuedFrame's Opus is a part of its data.
type queuedFrame struct {
	from *seat
	voicewire.Frame
	data [voicewire.MaxFrameBytes]byte
}

func (r *Relay) enqueue(now time.Duration, to, from *connection, f *voicewire.Frame, leading bool) {
	switch {
	case to.count == 0:
		to.dueAt = now + maxHold
		r.waiting = append(r.waiting, to)
	case to.count == len(to.queue) && !r.sendBundle(now, to):
		r.counters.Dropped[OverBudget]++
		return
	}
	if leading {
		to.dueAt = now
	}
	queued := &to.queue[to.count]
	to.count++
	queued.from = from.seat
	queued.Frame = *f
	queued.Opus = append(queued.data[:0], f.Opus...)
}

// sendBundles sends each listener their frames, if those are due. A bundle that is over the budget waits and grows,
// which saves headers.
func (r *Relay) sendBundles(now time.Duration) {
	still := r.waiting[:0]
	for _, c := range r.waiting {
		if now < c.dueAt || !r.sendBundle(now, c) {
			still = append(still, c)
		}
	}
	clear(r.waiting[len(still):])
	r.waiting = still
}

// sendBundle empties a listener's queue, unless their budget is spent. It leaves out the frames that they have lost the
// right to hear while those waited.
func (r *Relay) sendBundle(now time.Duration, to *connection) bool {
	r.bundle.Frames = r.bundle.Frames[:0]
	size := bundleOverheadBytes
	for i := range to.count {
		queued := &to.queue[i]
		if _, ok := to.room.mayHear(to.seat, queued.from, queued.Channel); ok && queued.from.Player == queued.Speaker {
			r.bundle.Frames = append(r.bundle.Frames, queued.Frame)
			size += voicewire.FrameHeaderBytes + len(queued.Opus)
		}
	}
	if len(r.bundle.Frames) > 0 {
		to.room.reserve(now, to)
		if !to.budget.AllowN(now, size) {
			return false
		}
		r.encoder.Send(r.host, to.peer, &r.bundle)
		r.counters.FramesSent += uint64(len(r.bundle.Frames))
	}
	to.count = 0
	return true
}
