// Package exchange is all that a match and its voice relay share: the routes go one way, and the relay's address and
// its clients' bandwidth come back. Neither side ever waits for the other, or wakes it.
package exchange

import (
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/netcode/wire"
)

// RefreshInterval is how often a match publishes its routes when no one's rights have changed.
const RefreshInterval = 200 * time.Millisecond

// unread is added to the index of the middle buffer from a Publish until the next Take.
const unread = 4

// An Exchange is for two goroutines: the match's, which calls Draft and Publish, and the relay's, which calls Take. Any
// goroutine may call the other methods.
type Exchange struct {
	// The routes are triple-buffered. Each side owns one buffer, and swaps it with the middle one.
	buffers        [3]voicewire.Routes
	drafted, taken uint32
	middle         atomic.Uint32

	relay      atomic.Pointer[wire.VoiceRelay]
	publicPort atomic.Uint32
	kbps       [voicewire.MaxSeats]atomic.Uint32
}

// New returns an exchange with room for a number of seats, and no relay yet.
func New(seats int) *Exchange {
	e := &Exchange{drafted: 1, taken: 2}
	for i := range e.buffers {
		e.buffers[i].Members = make([]voicewire.Member, 0, seats)
	}
	e.relay.Store(&wire.VoiceRelay{})
	return e
}

// Draft returns the routes for the match to fill. They hold what some earlier draft did.
func (e *Exchange) Draft() *voicewire.Routes { return &e.buffers[e.drafted] }

// Publish hands over the draft, in place of any that the relay has not taken. Its Members must list every seat that has
// ever been used, in order.
func (e *Exchange) Publish() { e.drafted = e.middle.Swap(e.drafted|unread) &^ unread }

// Take returns the newest routes, which are valid until it next returns some. It returns nil if there are no new ones.
func (e *Exchange) Take() *voicewire.Routes {
	if e.middle.Load()&unread == 0 {
		return nil
	}
	e.taken = e.middle.Swap(e.taken) &^ unread
	return &e.buffers[e.taken]
}

// SetRelay says where players are to connect, or with zero that there is no relay now.
func (e *Exchange) SetRelay(relay wire.VoiceRelay) {
	e.relay.Store(&relay)
	e.SetKbps(nil)
}

// SetPublicPort has players use another port than the relay's own. Zero undoes that.
func (e *Exchange) SetPublicPort(port uint16) { e.publicPort.Store(uint32(port)) }

// Relay returns where players are to connect.
func (e *Exchange) Relay() wire.VoiceRelay {
	relay := *e.relay.Load()
	if port := e.publicPort.Load(); port != 0 && relay.Port != 0 {
		relay.Port = uint16(port)
	}
	return relay
}

// SetKbps says how much is set aside for the voice of the first seats. The rest are sent none.
func (e *Exchange) SetKbps(bySeat []uint8) {
	for seat := range e.kbps {
		var kbps uint32
		if seat < len(bySeat) {
			kbps = uint32(min(bySeat[seat], voicewire.MaxKbps))
		}
		e.kbps[seat].Store(kbps)
	}
}

// Kbps returns how much is set aside for a seat's voice, which is at most voicewire.MaxKbps.
func (e *Exchange) Kbps(seat int) int { return int(e.kbps[seat].Load()) }
