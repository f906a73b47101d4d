// Package gate runs the server's transport on its own goroutine, so that I/O and encryption take no time from
// the tick loop. The two exchange events through bounded lock-free queues. It rate-limits what each client
// sends, and knows nothing of what the messages hold.
package gate

import (
	"math"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/transport"
)

const (
	// grace is how long a due tick waits for the gate's poll. It waits at most twice.
	grace = 2 * time.Millisecond
	// Each queue has room for all that a client may send in a tick, or two of its largest snapshots.
	inboundBytesPerPeer, outboundBytesPerPeer = 2 << 10, 2 << 10

	never = time.Duration(math.MaxInt64)
)

// A Config gives a gate its clock and its sizes.
type Config struct {
	// Clock is read from both goroutines.
	Clock func() time.Duration
	// Players sizes the queues.
	Players int
	// Backlog is how many datagrams can wait in the host's socket.
	Backlog int
}

// A Gate is the tick loop's transport.Sender. Only Counters and Peers may be called from other goroutines.
type Gate struct {
	host  transport.Host
	clock func() time.Duration

	inbound, outbound *ring
	wake, polled      chan struct{}
	done              chan error
	// The tick loop waits for a poll that starts at or after pollWantedAt. lastPollAt is when the last
	// completed poll started.
	pollWantedAt, lastPollAt atomic.Int64
	awaitTimer               *time.Timer

	schedule pollSchedule
	limiter  limiter
	// pending has the last Poll's events that did not fit the inbound queue.
	pending   []transport.Event
	pendingAt time.Duration

	peers atomic.Int64

	sent, received, datagramsSent, datagramsReceived, rejected, limited atomic.Uint64
	ended                                                               [transport.Causes]atomic.Uint64
}

// Open starts the goroutine that runs a host. The gate owns the host from then on.
func Open(host transport.Host, config Config) *Gate {
	g := newGate(host, config)
	go g.run()
	return g
}

func newGate(host transport.Host, config Config) *Gate {
	g := &Gate{
		host: host, clock: config.Clock,
		inbound: newRing(config.Players * inboundBytesPerPeer), outbound: newRing(config.Players * outboundBytesPerPeer),
		wake: make(chan struct{}, 1), polled: make(chan struct{}, 1), done: make(chan error), awaitTimer: time.NewTimer(never),
		schedule: pollSchedule{backlog: config.Backlog}, limiter: limiter{map[transport.Peer]*peerLimits{}},
	}
	g.pollWantedAt.Store(-1)
	g.lastPollAt.Store(-1)
	return g
}

func (g *Gate) run() {
	wakeUp := newLazyTimer(g.clock)
	defer wakeUp.timer.Stop()
	var lastDue, nextDue time.Duration
	for open := true; open; {
		flush := false
		select {
		case _, open = <-g.wake:
			flush = true
		case <-wakeUp.timer.C:
			wakeUp.at = never
		}
		now, due := g.clock(), g.tickDue()
		if now >= min(due, g.schedule.next(g.Peers())) {
			g.poll(now)
			// Just before a tick there is no flush, so that acknowledgements share the datagrams that the tick sends.
			flush = flush || now < due
			if now >= due {
				lastDue, nextDue = due, due+(due-lastDue)+timerSlack/2
				g.lastPollAt.Store(int64(now))
				signal(g.polled)
			}
		}
		if flush {
			g.flush(g.clock())
		}
		// While a tick runs, set the timer for the likely start of the next. Moving a timer earlier later on
		// would wake a thread.
		due = g.tickDue()
		if due == never && nextDue > now {
			due = nextDue
		}
		wakeUp.set(min(due, g.schedule.next(g.Peers())))
	}
	g.done <- g.host.Close()
}

// tickDue returns when the tick loop wants its next poll.
func (g *Gate) tickDue() time.Duration {
	if wanted := g.pollWantedAt.Load(); wanted > g.lastPollAt.Load() {
		return time.Duration(wanted)
	}
	return never
}

func (g *Gate) poll(now time.Duration) {
	before := g.datagramsReceived.Load()
	// While the tick loop is behind, the socket is not read, so datagrams wait there and none is dropped here.
	g.pushPending()
	if len(g.pending) == 0 {
		g.pending = g.admit(now, g.host.Poll(now))
		g.pendingAt = now
		g.pushPending()
	}
	g.publish()
	g.schedule.polled(now, g.datagramsReceived.Load()-before)
}

func (g *Gate) flush(now time.Duration) {
	g.outbound.drain(g.transmit)
	g.host.Flush(now)
	g.publish()
}

func (g *Gate) publish() {
	counters := g.host.Counters()
	g.sent.Store(counters.BytesSent)
	g.received.Store(counters.BytesReceived)
	g.datagramsSent.Store(counters.DatagramsSent)
	g.datagramsReceived.Store(counters.DatagramsReceived)
	g.rejected.Store(counters.Rejected)
}

// admit applies the rate limits, and filters events in place.
func (g *Gate) admit(now time.Duration, events []transport.Event) []transport.Event {
	admitted := events[:0]
	for i := range events {
		event := &events[i]
		g.count(event)
		if event.Kind == transport.Connected {
			g.schedule.speedUp(now) // a poll answers only a few handshakes, and more may be waiting
		}
		verdict := g.limiter.check(now, event)
		if verdict == pass {
			// The kernel's timestamps use the wall clock, which may have been changed since the last poll.
			event.Waited = min(event.Waited, now-g.pendingAt)
			admitted = append(admitted, *event)
			continue
		}
		g.limited.Add(1)
		if verdict == disconnect {
			g.host.Abort(event.Peer, transport.Flooded)
		}
	}
	return admitted
}

func (g *Gate) count(event *transport.Event) {
	switch event.Kind {
	case transport.Connected:
		g.peers.Add(1)
	case transport.Disconnected:
		g.peers.Add(-1)
		g.ended[event.Cause].Add(1)
	default:
	}
}

func (g *Gate) pushPending() {
	for len(g.pending) > 0 && g.inbound.push(g.pendingAt-g.pending[0].Waited, &g.pending[0]) {
		g.pending = g.pending[1:]
	}
}

func (g *Gate) transmit(_ time.Duration, event transport.Event) {
	if event.Kind == transport.Disconnected {
		g.host.Disconnect(event.Peer)
		return
	}
	if event.Channel == transport.Bulk {
		g.schedule.speedUp(g.schedule.polledAt)
	}
	g.host.Send(event.Peer, event.Channel, event.Data)
}

// Await flushes, and then sleeps until a tick is due and everything that arrived before it is ready for
// Receive. If the gate is too busy for that, as in a flood, the tick starts with what is ready.
func (g *Gate) Await(due time.Duration) {
	now := g.clock()
	due = max(due, now)
	g.pollWantedAt.Store(int64(due))
	g.Flush()
	// If the whole process was paused, the first wait ends before the gate could run, so there is a second.
	for _, wait := range [...]time.Duration{due - now + grace, grace} {
		g.awaitTimer.Reset(wait)
		for expired := false; !expired; {
			if g.lastPollAt.Load() >= int64(due) {
				return
			}
			select {
			case <-g.polled:
			case <-g.awaitTimer.C:
				expired = true
			}
		}
	}
}

// Receive calls take for each queued event, with its time of arrival.
func (g *Gate) Receive(take func(at time.Duration, event transport.Event)) { g.inbound.drain(take) }

// Send implements transport.Sender.
func (g *Gate) Send(peer transport.Peer, channel transport.Channel, data []byte) {
	g.post(transport.Event{Kind: transport.Received, Peer: peer, Channel: channel, Data: data})
}

// Disconnect implements transport.Sender.
func (g *Gate) Disconnect(peer transport.Peer) {
	g.post(transport.Event{Kind: transport.Disconnected, Peer: peer})
}

// post queues an outgoing event. If the queue is full it waits for the gate, which no client can block.
func (g *Gate) post(event transport.Event) {
	for !g.outbound.push(0, &event) {
		g.Flush()
		runtime.Gosched()
	}
}

// Flush asks the gate to send the queued messages now, rather than at its next poll.
func (g *Gate) Flush() { signal(g.wake) }

func signal(waiter chan<- struct{}) {
	select {
	case waiter <- struct{}{}:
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
	Ended [transport.Causes]uint64
	// Rejected counts what the transport dropped as malformed, forged or replayed. Limited counts the
	// messages over a client's rate limit.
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
