package query

import (
	"maps"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/transport"
)

// The rate limits on replies. One address's burst is enough for the longest roster.
const (
	addressPerSecond, addressBurst = 10, 32
	totalPerSecond, totalBurst     = 200, 64
	// The burst sizes suit a server with this many slots, and scale up for a larger one.
	burstSlots = 128
	// maxAddresses is the size at which the table of addresses drops its idle entries. The total rate
	// keeps the others below it.
	maxAddresses = 1024
)

// A Responder is a transport.BatchSocket that answers status queries and passes on all other datagrams. No
// reply is larger than its query, so it cannot amplify an attack. Any goroutine may call Publish and Counters.
type Responder struct {
	transport.BatchSocket
	status atomic.Pointer[Status]

	// burstScale is the factor on the bursts with which the limiters were made, or zero before that.
	burstScale int
	total      ratelimit.Limiter
	byAddress  map[netip.Addr]ratelimit.Limiter

	answered, dropped atomic.Uint64
}

// Respond wraps a socket. Queries go unanswered until the first Publish.
func Respond(socket transport.Socket) *Responder {
	return &Responder{BatchSocket: transport.Batched(socket), byAddress: map[netip.Addr]ratelimit.Limiter{}}
}

// Publish sets the answer to queries. The caller must not change the roster afterwards.
func (r *Responder) Publish(status Status) { r.status.Store(&status) }

// Counters returns how many queries got a reply, and how many were too short or over the rate.
func (r *Responder) Counters() (answered, dropped uint64) { return r.answered.Load(), r.dropped.Load() }

// Receive implements transport.Socket. An unanswered query is passed on like any junk datagram, so that the
// caller counts it and a flood of them hits the caller's limit on reads.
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
	r.SendBatch(now, []transport.Datagram{{From: r.LocalIP(), To: from, Data: page}})
	return true
}

// allows charges a reply to both the total limit and the address's, or to neither.
func (r *Responder) allows(now time.Duration, from netip.Addr, slots int) bool {
	scale := max((slots+burstSlots-1)/burstSlots, 1)
	if scale != r.burstScale {
		r.burstScale = scale
		r.total = ratelimit.New(totalPerSecond, scale*totalBurst)
		clear(r.byAddress)
	}
	return r.total.Has(now, 1) && r.limiterOf(now, from).Allow(now) && r.total.Allow(now)
}

func (r *Responder) limiterOf(now time.Duration, address netip.Addr) ratelimit.Limiter {
	if limiter, known := r.byAddress[address]; known {
		return limiter
	}
	if len(r.byAddress) >= maxAddresses {
		maps.DeleteFunc(r.byAddress, func(_ netip.Addr, l ratelimit.Limiter) bool { return l.IsFull(now) })
	}
	r.byAddress[address] = ratelimit.New(addressPerSecond, r.burstScale*addressBurst)
	return r.byAddress[address]
}
