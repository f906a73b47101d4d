package netsim

import (
	"cmp"
	"math"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/transport"
)

// A reordered datagram is held long enough for the next input, and often the next snapshot, to pass.
const (
	minReorderHold = 20 * time.Millisecond
	maxReorderHold = 60 * time.Millisecond
)

const defaultQueue = 500 * time.Millisecond

// Impaired is a socket behind a simulated bad link. It has no timer: delayed datagrams are released during
// later calls to Send, Receive and Move, so delays are only as precise as the polling.
type Impaired struct {
	inner      transport.Socket
	conditions Conditions
	in, out    direction
	now        time.Duration
	// drained is set when inner was already read to its end at now. It saves a real socket one empty read for
	// each datagram delivered.
	drained bool
	scratch [transport.MaxDatagram]byte
}

// Each direction has its own random stream, so that traffic one way does not change the fate of
// traffic the other way.
type direction struct {
	queue
	random *rand.Rand
	// busyUntil is when the bandwidth limit will have let through all that is queued.
	busyUntil time.Duration
}

// Impair applies c to what inner sends and receives, and takes over closing it. It panics if c
// fails Validate.
func Impair(inner transport.Socket, c Conditions, seed uint64) *Impaired {
	s := &Impaired{inner: inner}
	s.in.random = rand.New(rand.NewPCG(seed, 1))
	s.out.random = rand.New(rand.NewPCG(seed, 2))
	s.SetConditions(c)
	return s
}

// SetConditions changes the link for datagrams not yet on it. It panics if c fails Validate.
func (s *Impaired) SetConditions(c Conditions) {
	if err := c.Validate(); err != nil {
		panic("netsim: " + err.Error())
	}
	s.conditions = c
}

// Send implements transport.Socket.
func (s *Impaired) Send(now time.Duration, to netip.AddrPort, data []byte) {
	s.now = now
	s.drained = false
	if carried, ok := s.out.carry(s.conditions.UpKbps, s.conditions.Queue, now, len(data)+transport.HeaderBytes(to.Addr())); ok {
		s.out.admit(s.conditions, carried, to, data)
	}
	s.release(now)
}

// Receive implements transport.Socket.
func (s *Impaired) Receive(now time.Duration, buf []byte) (n int, from netip.AddrPort, ok bool) {
	if !s.drained || now != s.now {
		s.Move(now)
	}
	n, from, ok = s.in.receive(now, buf)
	s.drained = ok
	return n, from, ok
}

// Move advances the link to now, and reports whether a datagram is ready for Receive.
func (s *Impaired) Move(now time.Duration) (waiting bool) {
	s.now = now
	s.release(now)
	for range maxQueued {
		size, sender, ok := s.inner.Receive(now, s.scratch[:])
		if !ok {
			break
		}
		if carried, ok := s.in.carry(s.conditions.DownKbps, s.conditions.Queue, now, size+transport.HeaderBytes(sender.Addr())); ok {
			s.in.admit(s.conditions, carried, sender, s.scratch[:size])
		}
	}
	return s.in.due(now)
}

// carry returns when a datagram gets through the bandwidth limit. ok is false if the queue is full and drops it.
func (d *direction) carry(kbps int, maxWait, now time.Duration, bytesWithHeaders int) (_ time.Duration, ok bool) {
	if kbps == 0 {
		return now, true
	}
	if d.busyUntil-now > cmp.Or(maxWait, defaultQueue) {
		return 0, false
	}
	d.busyUntil = max(d.busyUntil, now) + time.Duration(8*bytesWithHeaders)*time.Millisecond/time.Duration(kbps)
	return d.busyUntil, true
}

// Close sends the delayed datagrams at once, so that a disconnect gets out, and closes the inner socket.
func (s *Impaired) Close() error {
	s.release(math.MaxInt64)
	s.in.queue = queue{}
	return s.inner.Close()
}

func (s *Impaired) release(dueBy time.Duration) {
	for d := s.out.pop(dueBy); d != nil; d = s.out.pop(dueBy) {
		s.inner.Send(s.now, d.addr, d.data)
	}
}

func (d *direction) admit(c Conditions, now time.Duration, addr netip.AddrPort, data []byte) {
	if d.happens(c.Loss) {
		return
	}
	d.push(now+d.delay(c), addr, data)
	if d.happens(c.Duplicate) {
		d.push(now+d.delay(c), addr, data)
	}
}

func (d *direction) delay(c Conditions) time.Duration {
	delay := max(0, c.Latency/2+d.between(-c.Jitter/2, c.Jitter/2))
	if d.happens(c.Reorder) {
		delay += d.between(minReorderHold, maxReorderHold)
	}
	return delay
}

func (d *direction) happens(chance float64) bool { return d.random.Float64() < chance }

func (d *direction) between(low, high time.Duration) time.Duration {
	return low + time.Duration(d.random.Int64N(int64(high-low)+1))
}
