package gate

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
)

// A scriptedHost gives out events that a test queued, and records the rest.
type scriptedHost struct {
	transport.Host
	waiting      []transport.Event
	sent         []uint32
	disconnected []transport.Peer
	cause        transport.Cause // of the last Abort
	closed       bool
	// arrive, if set, gives the events instead. Each came in a datagram of its own.
	arrive                    func(now time.Duration) []transport.Event
	polls, flushes, datagrams atomic.Int64
}

func (h *scriptedHost) Poll(now time.Duration) (events []transport.Event) {
	h.polls.Add(1)
	events = h.waiting
	h.waiting = nil
	if h.arrive != nil {
		events = h.arrive(now)
	}
	h.datagrams.Add(int64(len(events)))
	return events
}

func (h *scriptedHost) Send(_ transport.Peer, _ transport.Channel, data []byte) {
	h.sent = append(h.sent, binary.LittleEndian.Uint32(data))
}

func (h *scriptedHost) Disconnect(peer transport.Peer) { h.disconnected = append(h.disconnected, peer) }
func (h *scriptedHost) Abort(peer transport.Peer, cause transport.Cause) {
	h.Disconnect(peer)
	h.cause = cause
}

func (h *scriptedHost) Flush(time.Duration) { h.flushes.Add(1) }
func (h *scriptedHost) Counters() transport.Counters {
	return transport.Counters{DatagramsReceived: uint64(h.datagrams.Load())}
}

func (h *scriptedHost) Close() error {
	h.closed = true
	return nil
}

// ringSlots is how many of these messages the smallest ring holds, at least.
const ringSlots = minRingBytes / (recordHeaderBytes + 4)

var stopped = Config{Clock: func() time.Duration { return 0 }}

func message(peer transport.Peer, channel transport.Channel, number int) transport.Event {
	return transport.Event{Kind: transport.Received, Peer: peer, Channel: channel, Data: binary.LittleEndian.AppendUint32(nil, uint32(number))}
}

func TestANoisyClientIsLimitedAndOthersAreNot(t *testing.T) {
	host, now := &scriptedHost{}, time.Duration(0)
	g := newGate(host, Config{Clock: func() time.Duration { return now }})
	got := map[transport.Peer]int{}
	for ; now < 10*time.Second; now += 10 * time.Millisecond {
		host.waiting = append(slices.Repeat([]transport.Event{message(1, transport.Unreliable, 0)}, 6), message(2, transport.Unreliable, 0))
		g.poll(g.clock())
		g.Receive(func(_ time.Duration, e transport.Event) { got[e.Peer]++ })
	}
	if got[2] != 1000 || got[1] > 10*messagesPerSecond+burstMessages || int(g.Counters().Limited) != 6000-got[1] || len(host.disconnected) != 0 {
		t.Errorf("passed %v; %+v", got, g.Counters())
	}
	host.waiting = []transport.Event{
		{Kind: transport.Received, Peer: 3, Channel: transport.Reliable, Data: make([]byte, maxMessageBytes+1)},
		{Kind: transport.Disconnected, Peer: 1}, {Kind: transport.Disconnected, Peer: 2}, {Kind: transport.Disconnected, Peer: 3},
	}
	g.poll(g.clock())
	if !slices.Equal(host.disconnected, []transport.Peer{3}) || len(g.limiter.peers) != 0 {
		t.Errorf("disconnected %v; still remembers %v", host.disconnected, g.limiter.peers)
	}
}

func TestAFloodThatGoesOnEndsTheConnection(t *testing.T) {
	host := &scriptedHost{waiting: slices.Repeat([]transport.Event{message(1, transport.Unreliable, 0)}, burstMessages+maxDropped)}
	g := newGate(host, stopped)
	g.poll(0)
	if len(host.disconnected) != 0 {
		t.Fatal("disconnected within the limit")
	}
	host.waiting = []transport.Event{message(1, transport.Unreliable, 0)}
	g.poll(0)
	if !slices.Equal(host.disconnected, []transport.Peer{1}) || host.cause != transport.Flooded {
		t.Errorf("disconnected %v, as %q", host.disconnected, host.cause)
	}
}

func TestNothingPassesAfterAReliableMessageThatWasDropped(t *testing.T) {
	tooLarge := transport.Event{Kind: transport.Received, Peer: 1, Channel: transport.Reliable, Data: make([]byte, maxMessageBytes+1)}
	g := newGate(&scriptedHost{waiting: []transport.Event{tooLarge, message(1, transport.Reliable, 0)}}, stopped)
	g.poll(0)
	g.Receive(func(_ time.Duration, e transport.Event) { t.Errorf("passed %+v", e) })
}

func TestAClientThatChangesItsAddressWithoutEndIsAFlood(t *testing.T) {
	moved := transport.Event{Kind: transport.Moved, Peer: 1, Addr: netip.MustParseAddrPort("127.0.0.1:7")}
	host := &scriptedHost{waiting: slices.Repeat([]transport.Event{moved}, 2*burstMessages)}
	passed := 0
	g := newGate(host, stopped)
	g.poll(0)
	g.Receive(func(time.Duration, transport.Event) { passed++ })
	if passed != burstMessages || host.cause != transport.Flooded {
		t.Errorf("%d passed, and then %q", passed, host.cause)
	}
}

func TestAFullServerOfTheLargestMessagesHoldsUpNoInput(t *testing.T) {
	const players, tick = 128, time.Second / 60
	host := &scriptedHost{}
	large := make([]byte, maxMessageBytes)
	g := newGate(host, Config{Players: players})
	for i := range 300 {
		for peer := range transport.Peer(players - 1) {
			for range 4 {
				host.waiting = append(host.waiting, transport.Event{Kind: transport.Received, Peer: 2 + peer, Data: large})
			}
			if (i+int(peer))%2 == 0 {
				host.waiting = append(host.waiting, transport.Event{Kind: transport.Received, Peer: 2 + peer, Channel: transport.Reliable, Data: large})
			}
		}
		host.waiting = append(host.waiting, message(1, transport.Unreliable, i))
		g.poll(time.Duration(i) * tick)
		onTime := false
		g.Receive(func(_ time.Duration, e transport.Event) {
			onTime = onTime || e.Peer == 1 && int(binary.LittleEndian.Uint32(e.Data)) == i
		})
		host.waiting = nil
		if !onTime && i >= 60 { // the first ticks use up their burst limits
			t.Fatalf("the input of tick %d was held up", i)
		}
	}
}

func TestAClientMayProveItsFilesAndDownloadAtFullSpeedTogether(t *testing.T) {
	// A session sends a client up to one Audit and 64 fragments in a tick.
	const tick, bytesPerTick = time.Second / 60, 64 * wire.FragmentBytes
	host := &scriptedHost{}
	g := newGate(host, stopped)
	say := func(m wire.Message) {
		channel, data := new(wire.Encoder).Encode(m)
		host.waiting = append(host.waiting, transport.Event{Kind: transport.Received, Peer: 1, Channel: channel, Data: data})
	}
	for i, reported := 0, 0; i*wire.AuditPaths < manifest.MaxPaths; i++ {
		say(&wire.Proof{Digests: make([]wire.Digest, wire.AuditPaths)})
		for ; reported+wire.StreamStepBytes <= i*bytesPerTick; reported += wire.StreamStepBytes {
			say(&wire.StreamRequest{Match: 1, ReceivedBytes: uint32(reported)})
		}
		g.poll(time.Duration(i) * tick)
		if len(host.disconnected) != 0 {
			t.Fatalf("disconnected after %d files and %d bytes", i*wire.AuditPaths, reported)
		}
		g.Receive(func(time.Duration, transport.Event) {})
	}
}

func TestInputsThatPiledUpDoNotUseTheReliableRateLimit(t *testing.T) {
	host := &scriptedHost{}
	g := newGate(host, stopped)
	host.waiting = append(slices.Repeat([]transport.Event{message(1, transport.Unreliable, 0)}, 2*burstMessages), message(1, transport.Reliable, 0))
	g.poll(g.clock())
	if len(host.disconnected) != 0 || g.Counters().Limited != burstMessages {
		t.Errorf("disconnected %v; %+v", host.disconnected, g.Counters())
	}
}

func TestNothingIsLostOrReorderedWhenTheTickLoopIsBehind(t *testing.T) {
	host := &scriptedHost{}
	g := newGate(host, stopped)
	sent, next := 0, 0
	for round := 0; next < 8*ringSlots; round++ {
		for ; sent < 8*ringSlots && len(host.waiting) < 1500; sent++ {
			host.waiting = append(host.waiting, message(transport.Peer(sent), transport.Reliable, sent))
		}
		g.poll(g.clock())
		if round%5 != 4 {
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
	g := Open(host, stopped)
	var want []uint32
	for i := range 20 * ringSlots {
		g.Send(1, transport.Reliable, message(1, 0, i).Data)
		want = append(want, uint32(i))
		if i%3000 == 0 {
			runtime.Gosched()
		}
	}
	if err := g.Close(); err != nil || !host.closed || !slices.Equal(host.sent, want) {
		t.Errorf("%d of %d arrived (%v)", len(host.sent), len(want), err)
	}
}

func TestTheRingKeepsEveryKindAndSizeAcrossItsEnd(t *testing.T) {
	r := newRing(0)
	for i := range 500 {
		want := []transport.Event{
			{Kind: transport.Connected, Peer: 1 << 40, Addr: netip.MustParseAddrPort("127.0.0.1:7"), Handshake: &transport.Handshake{Hash: [32]byte{1}, ServerKey: [32]byte{31: 2}}},
			{Kind: transport.Received, Peer: 2, Channel: transport.Bulk, Data: bytes.Repeat([]byte{byte(i)}, transport.MaxReliable-i*i%transport.MaxReliable)},
			{Kind: transport.Received, Peer: 2, RoundTrip: 250 * time.Millisecond, Data: []byte{1}},
			{Kind: transport.Moved, Peer: 2, Addr: netip.MustParseAddrPort("127.0.0.2:8")},
			{Kind: transport.Disconnected, Peer: 3, Cause: transport.Tampered, Data: []byte{}},
		}
		for j := range want {
			r.push(time.Duration(i), &want[j])
		}
		r.drain(func(at time.Duration, got transport.Event) {
			if at != time.Duration(i) || !reflect.DeepEqual(got, want[0]) {
				t.Fatalf("round %d: kind %d came changed", i, want[0].Kind)
			}
			want = want[1:]
		})
		if len(want) != 0 {
			t.Fatalf("round %d lost %d", i, len(want))
		}
	}
}
