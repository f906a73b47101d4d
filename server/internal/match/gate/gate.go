// Package gate runs the server's transport on a goroutine of its own, so that I/O and encryption
// never take the tick loop's time. The two meet through bounded lock-free queues. It knows
// nothing of what the messages hold.
package gate

import (
	"math"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/transport"
)

const (
	// grace is how long a tick that is due waits for the gate, twice over at most.
	grace = 2 * time.Millisecond
	// The queues hold all that a client may send in a tick, and two of its largest snapshots.
	inboundBytesPerPeer, outboundBytesPerPeer = 2 << 10, 2 << 10

	never = time.Duration(math.MaxInt64)
)

// A Config says what a gate has to cope with.
type Config struct {
	// Clock is read from both goroutines.
	Clock func() time.Duration
	// Players sizes the queues.
	Players int
	// Backlog is how many datagrams can wait in the host's socket.
	Backlog int
}

// A Gate is a transport.Sender for one goroutine, the tick loop. Counters and Peers are for any.
type Gate struct {
	host  transport.Host
	clock func() time.Duration

	inbound, outbound *ring
	wake, polled      chan struct{}
	done              chan error
	// The tick loop waits for a poll that began at wanted or later, and served is when the last did.
	wanted, served atomic.Int64
	patience       *time.Timer

	pace    pace
	limiter limiter
	// held is what the last Poll gave that has found no room yet.
	held   []transport.Event
	heldAt time.Duration

	peers atomic.Int64

	sent, received, datagramsSent, datagramsReceived, rejected, limited atomic.Uint64
	ended                                                               [transport.Causes]atomic.Uint64
}

// Open takes over a host.
func Open(host transport.Host, config Config) *Gate {
	g := newGate(host, config)
	go g.run()
	return g
}

func newGate(host transport.Host, config Config) *Gate {
	g := &Gate{
		host: host, clock: config.Clock,
		inbound: newRing(config.Players * inboundBytesPerPeer), outbound: newRing(config.Players * outboundBytesPerPeer),
		wake: make(chan struct{}, 1), polled: make(chan struct{}, 1), done: make(chan error), patience: time.NewTimer(never),
		pace: pace{backlog: config.Backlog}, limiter: limiter{map[transport.Peer]*accounts{}},
	}
	g.wanted.Store(-1)
	g.served.Store(-1)
	return g
}

func (g *Gate) run() {
	alarm := newAlarm(g.clock)
	defer alarm.timer.Stop()
	var lastDue, nextDue time.Duration
	for open := true; open; {
		flush := false
		select {
		case _, open = <-g.wake:
			flush = true
		case <-alarm.timer.C:
			alarm.at = never
		}
		now, due := g.clock(), g.tickDue()
		if now >= min(due, g.pace.next(g.Peers())) {
			g.poll(now)
			// Before a tick, acknowledgements wait for what it sends.
			flush = flush || now < due
			if now >= due {
				lastDue, nextDue = due, due+(due-lastDue)+alarmSlack/2
				g.served.Store(int64(now))
				signal(g.polled)
			}
		}
		if flush {
			g.flush(g.clock())
		}
		// While a tick runs, guess when the next is due. Bringing a timer forward would wake a thread.
		due = g.tickDue()
		if due == never && nextDue > now {
			due = nextDue
		}
		alarm.set(min(due, g.pace.next(g.Peers())))
	}
	g.done <- g.host.Close()
}

// tickDue returns when the tick loop wants its next poll.
func (g *Gate) tickDue() time.Duration {
	if wanted := g.wanted.Load(); wanted > g.served.Load() {
		return time.Duration(wanted)
	}
	return never
}

func (g *Gate) poll(now time.Duration) {
	before := g.datagramsReceived.Load()
	// When the tick loop is behind, the socket's buffer takes the strain: nothing is lost here.
	g.passHeld()
	if len(g.held) == 0 {
		g.held = g.admit(now, g.host.Poll(now))
		g.heldAt = now
		g.passHeld()
	}
	g.publish()
	g.pace.polled(now, g.datagramsReceived.Load()-before)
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

// admit filters events in place.
func (g *Gate) admit(now time.Duration, events []transport.Event) []transport.Event {
	admitted := events[:0]
	for i := range events {
		event := &events[i]
		g.count(event)
		if event.Kind == transport.Connected {
			g.pace.hurry(now) // a poll answers only a few handshakes, and a crowd may be behind this one
		}
		verdict := g.limiter.judge(now, event)
		if verdict == pass {
			// The system's stamps follow the date, which may have been set since the last poll.
			event.Waited = min(event.Waited, now-g.heldAt)
			admitted = append(admitted, *event)
			continue
		}
		g.limited.Add(1)
		if verdict == expel {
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

func (g *Gate) passHeld() {
	for len(g.held) > 0 && g.inbound.push(g.heldAt-g.held[0].Waited, &g.held[0]) {
		g.held = g.held[1:]
	}
}

func (g *Gate) transmit(_ time.Duration, event transport.Event) {
	if event.Kind == transport.Disconnected {
		g.host.Disconnect(event.Peer)
		return
	}
	if event.Channel == transport.Bulk {
		g.pace.hurry(g.pace.polledAt)
	}
	g.host.Send(event.Peer, event.Channel, event.Data)
}

// Await flushes, and then sleeps until a tick is due and all that arrived before then is ready for
// Receive. If the gate is too busy for that, as in a flood, the tick goes ahead with what there is.
func (g *Gate) Await(due time.Duration) {
	now := g.clock()
	due = max(due, now)
	g.wanted.Store(int64(due))
	g.Flush()
	// When the whole process was held up, the first wait ends before the gate has had its chance.
	for _, wait := range [...]time.Duration{due - now + grace, grace} {
		g.patience.Reset(wait)
		for expired := false; !expired; {
			if g.served.Load() >= int64(due) {
				return
			}
			select {
			case <-g.polled:
			case <-g.patience.C:
				expired = true
			}
		}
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
	for !g.outbound.push(0, &event) {
		g.Flush()
		runtime.Gosched()
	}
}

// Flush has what was sent go out now, not at the next poll.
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
