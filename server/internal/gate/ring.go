package gate

import (
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/transport"
)

// ringSlots holds several ticks of a full server's traffic.
const ringSlots = 2048

// A ring is a bounded lock-free queue from one goroutine to one other. Each slot keeps its
// buffer, so steady traffic allocates nothing.
type ring struct {
	slots [ringSlots]parcel
	// The padding keeps the two sides' counters on separate cache lines.
	written atomic.Uint64
	_       [56]byte
	read    atomic.Uint64
}

type parcel struct {
	transport.Event
	at time.Duration
}

// push copies an event in, and reports false if there is no room.
func (r *ring) push(at time.Duration, event transport.Event) bool {
	written := r.written.Load()
	if written-r.read.Load() == ringSlots {
		return false
	}
	slot := &r.slots[written%ringSlots]
	event.Data = append(slot.Data[:0], event.Data...)
	*slot = parcel{event, at}
	r.written.Store(written + 1)
	return true
}

// drain takes what was there when it began, so a busy producer cannot hold it. An event's data is
// valid during the call that gets it.
func (r *ring) drain(take func(at time.Duration, event transport.Event)) {
	for read, end := r.read.Load(), r.written.Load(); read < end; read++ {
		slot := &r.slots[read%ringSlots]
		take(slot.at, slot.Event)
		r.read.Store(read + 1)
	}
}
