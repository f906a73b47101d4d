package query

import (
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/transport"
)

// The rates of replies. One address's burst is enough for the longest roster.
const (
	addressPerSecond, addressBurst = 10, 32
	totalPerSecond, totalBurst     = 200, 64
	// The bursts are for this many slots, and grow with a larger server.
	burstSlots = 128
	// maxAddresses is more than can be in debt at once at the total rate.
	maxAddresses = 1024
)

// A Responder is a transport.BatchSocket that answers the queries among its datagrams and passes on
// the rest. No reply is larger than its query, so a forged sender gains nothing by it. Publish and
// Counters are for any goroutine.
type Responder struct {
	transport.BatchSocket
	status atomic.Pointer[Status]

	// These hold when past replies will have been paid for at the allowed rates.
	totalPaid   time.Duration
	addressPaid map[netip.Addr]time.Duration

	answered, dropped atomic.Uint64
}

// Respond takes over a socket. Queries go unanswered until the first Publish.
func Respond(socket transport.Socket) *Responder {
	return &Responder{BatchSocket: transport.Batched(socket), addressPaid: map[netip.Addr]time.Duration{}}
}

// Publish sets the answer, and keeps the roster.
func (r *Responder) Publish(status Status) { r.status.Store(&status) }

// Counters returns how many queries got a reply, and how many were too short or over the rate.
func (r *Responder) Counters() (answered, dropped uint64) { return r.answered.Load(), r.dropped.Load() }

// Receive implements transport.Socket. A query that gets no reply is passed on, so that a flood of
// them meets the caller's bound on its reading, and is counted as any other junk is.
func (r *Responder) Receive(now time.Duration, buf []byte) (n int, from netip.AddrPort, ok bool) {
	for {
		if n, from, ok = r.BatchSocket.Receive(now, buf); !ok || !r.answer(now, from, buf[:n]) {
			return n, from, ok
		}
	}
}

func (r *Responder) answer(now time.Duration, from netip.AddrPort, datagram []byte) bool {
	query, ok := decodeHeader(datagram)
	if !ok || query.kind != kindQuery {
		return false
	}
	var page []byte
	if status := r.status.Load(); status != nil && r.allows(now, from.Addr(), status.Slots) {
		page = reply(query, *status, len(datagram))
	}
	if page == nil {
		r.dropped.Add(1)
		return false
	}
	r.answered.Add(1)
	r.SendBatch(now, []transport.Datagram{{From: r.Dialled(), To: from, Data: page}})
	return true
}

func (r *Responder) allows(now time.Duration, from netip.Addr, slots int) bool {
	const addressCost, totalCost = time.Second / addressPerSecond, time.Second / totalPerSecond
	own := max(r.addressPaid[from], now) + addressCost
	total := max(r.totalPaid, now) + totalCost
	scale := time.Duration(max((slots+burstSlots-1)/burstSlots, 1))
	if own-now > scale*addressBurst*addressCost || total-now > scale*totalBurst*totalCost {
		return false
	}
	if len(r.addressPaid) >= maxAddresses {
		for address, paid := range r.addressPaid {
			if paid <= now {
				delete(r.addressPaid, address)
			}
		}
	}
	r.addressPaid[from] = own
	r.totalPaid = total
	return true
}
