// Package gate runs the server's transport on a goroutine of its own, so that I/O and encryption
// never take the tick loop's time. The two meet through bounded lock-free queues. It knows
// nothing of what the messages hold.
package gate

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/transport"
)

// pollInterval is the longest that a datagram waits in the socket. Waking for each one would cost
// more than the whole simulation, and inputs are needed only once a tick.
const pollInterval = 4 * time.Millisecond

// With no peer and no datagram for quietAfter, the gate polls only every quietInterval.
const (
	quietAfter    = time.Second
	quietInterval = 50 * time.Millisecond
)

// A Gate is a transport.Sender for one goroutine, the tick loop. Counters and Peers are for any.
type Gate struct {
	host  transport.Host
	clock func() time.Duration

	inbound, outbound ring
	wake              chan struct{}
	done              chan error

	limiter limiter
	// held is what the last Poll gave that has found no room yet.
	held   []transport.Event
	heldAt time.Duration

	peers   atomic.Int64
	heardAt time.Duration

	sent, received, datagramsSent, datagramsReceived, rejected, limited atomic.Uint64
	ended                                                               [transport.Tampered + 1]atomic.Uint64
}

// Open takes over a host. The clock is read from both goroutines.
func Open(host transport.Host, clock func() time.Duration) *Gate {
	g := newGate(host, clock)
	go g.run()
	return g
}

func newGate(host transport.Host, clock func() time.Duration) *Gate {
	return &Gate{
		host: host, clock: clock,
		wake: make(chan struct{}, 1), done: make(chan error),
		limiter: limiter{map[account]time.Duration{}},
	}
}

func (g *Gate) run() {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for open, interval := true, pollInterval; open; {
		select {
		case _, open = <-g.wake:
		case <-ticker.C:
		}
		if g.turn(); interval != g.interval() {
			interval = g.interval()
			ticker.Reset(interval)
		}
	}
	g.done <- g.host.Close()
}

func (g *Gate) interval() time.Duration {
	if g.Peers() == 0 && g.clock()-g.heardAt >= quietAfter {
		return quietInterval
	}
	return pollInterval
}

func (g *Gate) turn() {
	now := g.clock()
	// When the tick loop is behind, the socket's buffer takes the strain: nothing is lost here.
	if g.passHeld(); len(g.held) == 0 {
		g.heldAt, g.held = now, g.admit(now, g.host.Poll(now))
		g.passHeld()
	}
	g.outbound.drain(g.transmit)
	g.host.Flush(now)
	counters := g.host.Counters()
	g.sent.Store(counters.BytesSent)
	g.received.Store(counters.BytesReceived)
	g.datagramsSent.Store(counters.DatagramsSent)
	if g.datagramsReceived.Swap(counters.DatagramsReceived) != counters.DatagramsReceived {
		g.heardAt = now
	}
	g.rejected.Store(counters.Rejected)
}

// admit filters events in place.
func (g *Gate) admit(now time.Duration, events []transport.Event) []transport.Event {
	admitted := events[:0]
	for _, event := range events {
		g.count(event)
		if g.limiter.allows(now, event) {
			admitted = append(admitted, event)
			continue
		}
		g.limited.Add(1)
		if event.Channel != transport.Unreliable { // the channel cannot go on with a gap
			g.host.Disconnect(event.Peer)
		}
	}
	return admitted
}

func (g *Gate) count(event transport.Event) {
	switch event.Kind {
	case transport.Connected:
		g.peers.Add(1)
	case transport.Disconnected:
		g.peers.Add(-1)
		g.ended[event.Cause].Add(1)
	case transport.Received:
	}
}

func (g *Gate) passHeld() {
	for len(g.held) > 0 && g.inbound.push(g.heldAt, g.held[0]) {
		g.held = g.held[1:]
	}
}

func (g *Gate) transmit(_ time.Duration, event transport.Event) {
	if event.Kind == transport.Disconnected {
		g.host.Disconnect(event.Peer)
	} else {
		g.host.Send(event.Peer, event.Channel, event.Data)
	}
}

// Receive hands over the events that have come, each with the time when it did.
func (g *Gate) Receive(take func(at time.Duration, event transport.Event)) { g.inbound.drain(take) }

// Send implements transport.Sender.
func (g *Gate) Send(peer transport.Peer, channel transport.Channel, data []byte) {
	g.post(transport.Event{Kind: transport.Received, Peer: peer, Channel: channel, Data: data})
}

// Disconnect implements transport.Sender.
func (g *Gate) Disconnect(peer transport.Peer) {
	g.post(transport.Event{Kind: transport.Disconnected, Peer: peer})
}

// post waits only on the gate's own work, which no client can block.
func (g *Gate) post(event transport.Event) {
	for !g.outbound.push(0, event) {
		g.Flush()
		runtime.Gosched()
	}
}

// Flush has what was sent go out now, not at the next poll.
func (g *Gate) Flush() {
	select {
	case g.wake <- struct{}{}:
	default:
	}
}

// Close sends what is queued, and closes the host.
func (g *Gate) Close() error {
	close(g.wake)
	return <-g.done
}

// Peers returns how many connections there are, those that are ending included.
func (g *Gate) Peers() int { return int(g.peers.Load()) }

// Counters are the gate's totals.
type Counters struct {
	// BytesSent and BytesReceived include the IP and UDP headers.
	BytesSent, BytesReceived         uint64
	DatagramsSent, DatagramsReceived uint64
	// Ended counts connections by their transport.Cause.
	Ended [transport.Tampered + 1]uint64
	// Rejected counts what the transport dropped as malformed, forged or replayed, and Limited the
	// messages over a client's allowance.
	Rejected, Limited uint64
}

// Counters returns the totals as of the last poll.
func (g *Gate) Counters() Counters {
	c := Counters{
		BytesSent: g.sent.Load(), BytesReceived: g.received.Load(), Rejected: g.rejected.Load(), Limited: g.limited.Load(),
		DatagramsSent: g.datagramsSent.Load(), DatagramsReceived: g.datagramsReceived.Load(),
	}
	for cause := range g.ended {
		c.Ended[cause] = g.ended[cause].Load()
	}
	return c
}
