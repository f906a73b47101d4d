package gate

import (
	"encoding/binary"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salient-net/salient/core/transport"
)

// A scriptedHost gives out events that a test queued, and records the rest.
type scriptedHost struct {
	transport.Host
	waiting      []transport.Event
	sent         []uint32
	disconnected []transport.Peer
	closed       bool
	polls        atomic.Int64
	mu           sync.Mutex
}

func (h *scriptedHost) Poll(time.Duration) (events []transport.Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.polls.Add(1)
	events, h.waiting = h.waiting, nil
	return events
}

func (h *scriptedHost) Send(_ transport.Peer, _ transport.Channel, data []byte) {
	h.sent = append(h.sent, binary.LittleEndian.Uint32(data))
}

func (h *scriptedHost) Disconnect(peer transport.Peer) { h.disconnected = append(h.disconnected, peer) }
func (h *scriptedHost) Flush(time.Duration)            {}
func (h *scriptedHost) Counters() transport.Counters   { return transport.Counters{} }
func (h *scriptedHost) Close() error                   { h.closed = true; return nil }

func message(peer transport.Peer, channel transport.Channel, number int) transport.Event {
	return transport.Event{Kind: transport.Received, Peer: peer, Channel: channel, Data: binary.LittleEndian.AppendUint32(nil, uint32(number))}
}

func TestANoisyClientIsLimitedAndOthersAreNot(t *testing.T) {
	host, now := &scriptedHost{}, time.Duration(0)
	g := newGate(host, func() time.Duration { return now })
	got := map[transport.Peer]int{}
	for ; now < 10*time.Second; now += 10 * time.Millisecond {
		host.waiting = append(slices.Repeat([]transport.Event{message(1, transport.Unreliable, 0)}, 500), message(2, transport.Unreliable, 0))
		g.turn()
		g.Receive(func(_ time.Duration, e transport.Event) { got[e.Peer]++ })
	}
	if got[2] != 1000 || got[1] > 10*messagesPerSecond+burstMessages || int(g.Counters().Limited) != 500_000-got[1] || len(host.disconnected) != 0 {
		t.Errorf("passed %v; %+v", got, g.Counters())
	}
	host.waiting = []transport.Event{
		{Kind: transport.Received, Peer: 3, Channel: transport.Reliable, Data: make([]byte, maxMessageBytes+1)},
		{Kind: transport.Disconnected, Peer: 1}, {Kind: transport.Disconnected, Peer: 2},
	}
	if g.turn(); !slices.Equal(host.disconnected, []transport.Peer{3}) || len(g.limiter.paidUntil) != 0 {
		t.Errorf("disconnected %v; still remembers %v", host.disconnected, g.limiter.paidUntil)
	}
}

func TestInputsThatPiledUpLeaveReliableMessagesTheirAllowance(t *testing.T) {
	host := &scriptedHost{}
	g := newGate(host, func() time.Duration { return 0 })
	host.waiting = append(slices.Repeat([]transport.Event{message(1, transport.Unreliable, 0)}, 2*burstMessages), message(1, transport.Reliable, 0))
	if g.turn(); len(host.disconnected) != 0 || g.Counters().Limited != burstMessages {
		t.Errorf("disconnected %v; %+v", host.disconnected, g.Counters())
	}
}

func TestNothingIsLostOrReorderedWhenTheTickLoopIsBehind(t *testing.T) {
	host := &scriptedHost{}
	g := newGate(host, func() time.Duration { return 0 })
	sent, next := 0, 0
	for round := 0; next < 4*ringSlots; round++ {
		for ; sent < 4*ringSlots && len(host.waiting) < 1500; sent++ {
			host.waiting = append(host.waiting, message(transport.Peer(sent), transport.Reliable, sent))
		}
		if g.turn(); round%5 != 4 {
			continue
		}
		g.Receive(func(_ time.Duration, e transport.Event) {
			if got := int(binary.LittleEndian.Uint32(e.Data)); got != next {
				t.Fatalf("got %d, want %d", got, next)
			}
			next++
		})
	}
}

func TestAllThatIsSentReachesTheHostInOrderBeforeItCloses(t *testing.T) {
	host := &scriptedHost{}
	g := Open(host, func() time.Duration { return 0 })
	var want []uint32
	for i := range 20 * ringSlots {
		g.Send(1, transport.Reliable, message(1, 0, i).Data)
		if want = append(want, uint32(i)); i%3000 == 0 {
			runtime.Gosched()
		}
	}
	if err := g.Close(); err != nil || !host.closed || !slices.Equal(host.sent, want) {
		t.Errorf("%d of %d arrived (%v)", len(host.sent), len(want), err)
	}
}

func TestTheGateSlowsDownOnlyWhileNoOneIsThere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, began := &scriptedHost{}, time.Now()
		g := Open(host, func() time.Duration { return time.Since(began) })
		defer g.Close()
		pollsASecondAfter := func(events ...transport.Event) int64 {
			host.mu.Lock()
			host.waiting = events
			host.mu.Unlock()
			time.Sleep(2*time.Second + 1)
			host.polls.Store(0)
			time.Sleep(time.Second)
			return host.polls.Load()
		}
		got := []int64{
			pollsASecondAfter(), pollsASecondAfter(transport.Event{Kind: transport.Connected, Peer: 1}),
			pollsASecondAfter(transport.Event{Kind: transport.Disconnected, Peer: 1, Cause: transport.TimedOut}),
		}
		if !slices.Equal(got, []int64{20, 250, 20}) || g.Counters().Ended[transport.TimedOut] != 1 {
			t.Errorf("polled %v; %+v", got, g.Counters())
		}
	})
}
