//go:build cgo

package secure_test

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/internal/transporttest"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/core/transport/udp"
)

const ms = time.Millisecond

var (
	typical = netsim.Conditions{Latency: 80 * ms}
	awful   = netsim.Conditions{Latency: 250 * ms, Jitter: 40 * ms, Loss: 0.1, Duplicate: 0.1, Reorder: 0.1}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A stack is an encrypted ENet server on a simulated network.
type stack struct {
	*transporttest.Harness
	server   *transporttest.Node
	listener *netsim.Socket
	addr     netip.AddrPort
	seed     uint32
}

func newStack(tb testing.TB, maxPeers int, seed uint32) *stack {
	s := &stack{Harness: transporttest.New(tb), seed: seed}
	socket := s.Network.Listen()
	s.listener, s.addr = socket, socket.Addr()
	s.server = s.Add(secure.Server(must(enet.Listen(socket, maxPeers, seed)), newKey(tb, 1), seeded(seed)))
	return s
}

func (s *stack) dialPlain(c netsim.Conditions) *enet.Host {
	s.seed++
	return must(enet.Dial(netsim.Impair(s.Network.Listen(), c, uint64(s.seed)), s.addr, s.seed))
}

func (s *stack) dial(c netsim.Conditions) *transporttest.Node {
	inner := s.dialPlain(c)
	return s.Add(secure.Client(inner, nil, seeded(s.seed)))
}

// join connects count clients at once.
func (s *stack) join(count int, c netsim.Conditions) (clients []*transporttest.Node) {
	s.TB.Helper()
	want := len(s.server.Peers()) + count
	for range count {
		clients = append(clients, s.dial(c))
	}
	s.Until(10*time.Second, "the handshakes", func() bool { return len(s.server.Peers()) == want })
	return clients
}

func TestTheLargestSnapshotStaysOneUnreliableDatagram(t *testing.T) {
	s := newStack(t, 1, 1)
	client := s.join(1, typical)[0]
	largest, large := 0, 0
	s.Network.Filter = func(_, _ netip.AddrPort, data []byte) bool {
		largest = max(largest, len(data))
		if len(data) > transport.MaxUnreliable {
			large++
			return large != 1
		}
		return true
	}
	for i := range 10 {
		// These leave acknowledgements waiting to share the datagram.
		for range 20 {
			client.Send(peer, transport.Reliable, nil)
		}
		s.server.Send(peer, transport.Unreliable, transporttest.Message(i, transport.MaxUnreliable))
		s.Run(50 * ms)
	}
	s.Run(2 * time.Second)
	if got := len(client.Messages(transport.Unreliable)); got != 9 || large != 10 {
		t.Errorf("%d came in %d datagrams, want 9 in 10: the lost one is not resent", got, large)
	}
	s.server.Send(peer, transport.Reliable, make([]byte, transport.MaxReliable))
	s.Run(time.Second)
	if largest > transport.MaxDatagram || len(client.Messages(transport.Reliable)) != 1 {
		t.Errorf("the largest datagram has %d bytes", largest)
	}
}

func TestAbandonedHandshakesKeepNoPlayerOut(t *testing.T) {
	for _, saysHello := range []bool{false, true} {
		s := newStack(t, 32, 1)
		for range 200 {
			// These clients keep answering pings, so ENet alone would never time them out.
			idler := s.Add(s.dialPlain(netsim.Conditions{}))
			s.Run(transporttest.Step * 2)
			if saysHello {
				idler.Send(peer, transport.Reliable, transporttest.Message(1, 512))
			}
			idler.Frozen = len(idler.Events) == 0
		}
		s.join(4, typical)
		if len(s.server.Events) != 4 {
			t.Errorf("the server saw %+v", s.server.Events)
		}
	}
}

func TestThePlayerAfterTheLastIsToldWhy(t *testing.T) {
	s := newStack(t, 160, 1)
	s.join(128, awful)
	late := s.join(1, typical)[0]
	s.server.Send(s.server.Peers()[128], transport.Reliable, []byte("server full"))
	s.server.Disconnect(s.server.Peers()[128])
	s.Until(time.Second, "the refusal", late.Ended)
	if got := fmt.Sprintf("%s, %v", late.Messages(transport.Reliable), late.Cause()); got != "[server full], connection closed" {
		t.Errorf("got %s", got)
	}
}

func TestAnUnansweredDialIsReportedThroughTheEncryption(t *testing.T) {
	s := newStack(t, 1, 1)
	s.server.Close()
	client := s.dial(typical)
	s.Run(20 * time.Second)
	if len(client.Events) != 1 || client.Cause() != transport.NoAnswer {
		t.Errorf("saw %+v", client.Events)
	}
}

// play runs a short match on an awful link, and returns every byte that crossed it.
func play(t *testing.T, seed uint32, text []byte) []byte {
	s := newStack(t, 8, seed)
	var wire []byte
	s.Network.Filter = func(from, to netip.AddrPort, data []byte) bool {
		wire = append(fmt.Append(wire, s.Now, from, to), data...)
		return true
	}
	clients := s.join(4, awful)
	const rounds = 30
	for range rounds {
		for i, to := range s.server.Peers() {
			for channel := range transport.Channel(transport.Channels) {
				s.server.Send(to, channel, text)
				clients[i].Send(peer, channel, text)
			}
		}
		s.Run(50 * ms)
	}
	s.Run(5 * time.Second)
	for _, n := range append(clients, s.server) {
		got := n.Messages(transport.Bulk)
		if len(got) != rounds*len(n.Peers()) || !bytes.Equal(got[0], text) || n.Counters().Rejected != 0 {
			t.Fatalf("%d messages came, and %d were rejected", len(got), n.Counters().Rejected)
		}
	}
	return wire
}

func TestPlainTextIsNeverOnTheWire(t *testing.T) {
	if text := []byte("flank left"); bytes.Contains(play(t, 1, text), text) {
		t.Error("found it")
	}
}

func TestARunRepeatsByteForByteFromItsSeed(t *testing.T) {
	run := func(seed uint32) [sha256.Size]byte { return sha256.Sum256(play(t, seed, []byte("text"))) }
	if first := run(1); first != run(1) || first == run(2) {
		t.Error("want the same bytes from the same seed, and others from another")
	}
}

// exchange returns one round of traffic: an input from each client, and a snapshot back.
func exchange(s *stack, clients []*transporttest.Node, channels transport.Channel, serverTime *time.Duration) func() {
	peers := s.server.Peers()
	input := make([]byte, 60)
	snapshot := make([]byte, 1000)
	return func() {
		s.Now += transporttest.Step
		for _, c := range clients {
			c.Poll(s.Now)
			c.Send(peer, transport.Unreliable, input)
			c.Flush(s.Now)
		}
		start := time.Now()
		s.server.Poll(s.Now)
		for _, to := range peers {
			for channel := range channels {
				s.server.Send(to, channel, snapshot)
			}
		}
		s.server.Flush(s.Now)
		*serverTime += time.Since(start)
	}
}

func TestSteadyTrafficAllocatesNothing(t *testing.T) {
	s := newStack(t, 4, 1)
	round := exchange(s, s.join(4, typical), transport.Channels, new(time.Duration))
	for range 600 {
		round()
	}
	if allocs := testing.AllocsPerRun(200, round); allocs != 0 {
		t.Errorf("%v allocations a round", allocs)
	}
}

// BenchmarkServer times a full server taking an input from each client and sending a snapshot
// back, without system calls.
func BenchmarkServer(b *testing.B) {
	const players = 128
	s := newStack(b, 2*players, 1)
	var serverTime time.Duration
	round := exchange(s, s.join(players, netsim.Conditions{}), 1, &serverTime)
	for b.Loop() {
		round()
	}
	b.ReportMetric(float64(serverTime)/float64(b.N*players), "server-ns/client")
}

func BenchmarkIdleClient(b *testing.B) {
	s := newStack(b, 1, 1)
	client := s.join(1, netsim.Conditions{})[0]
	for b.Loop() {
		client.Poll(s.Now)
		client.Flush(s.Now)
	}
}

func TestTheWholeStackRunsOverRealSockets(t *testing.T) {
	key := must(secure.GenerateKey(rand.Reader))
	listener := must(udp.Listen("127.0.0.1:0"))
	socket, addr, err := udp.Dial(t.Context(), listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	r := transporttest.New(t)
	server := r.Add(secure.Server(must(enet.Listen(listener, 4, 1)), key, rand.Reader))
	client := r.Add(secure.Client(must(enet.Dial(socket, addr, 2)), new(key.Public()), rand.Reader))
	await := func(what string, done func() bool) {
		r.Until(time.Minute, what, func() bool {
			time.Sleep(ms)
			return done()
		})
	}
	await("the handshake", func() bool { return len(server.Peers()) == 1 })
	message := transporttest.Message(1, transport.MaxReliable)
	server.Send(server.Peers()[0], transport.Bulk, message)
	server.Disconnect(server.Peers()[0])
	await("the goodbye", client.Ended)
	if got := client.Messages(transport.Bulk); len(got) != 1 || !bytes.Equal(got[0], message) || client.Cause() != transport.Closed {
		t.Errorf("%d messages, then %q", len(got), client.Cause())
	}
}

func TestConnectedSaysWhereThePeerIs(t *testing.T) {
	s := newStack(t, 2, 1)
	socket := s.Network.Listen()
	client := s.Add(secure.Client(must(enet.Dial(socket, s.addr, 2)), nil, seeded(2)))
	s.Until(time.Second, "the handshake", func() bool { return len(s.server.Peers()) == 1 })
	if atServer, atClient := s.server.Events[0].Addr, client.Events[0].Addr; atServer != socket.Addr() || atClient != s.addr {
		t.Errorf("the server saw %v for %v, and the client %v for %v", atServer, socket.Addr(), atClient, s.addr)
	}
}

func TestASlowHandshakeOutlastsAnotherAddressesAbandonedOnes(t *testing.T) {
	s := newStack(t, 128, 1)
	machine, player := s.Network.Listen(), s.dial(typical)
	s.Until(time.Second, "the hello", func() bool { return s.server.Counters().BytesReceived > 512 })
	player.Frozen = true
	for range 40 {
		s.seed++
		s.Add(must(enet.Dial(machine.Sibling(), s.addr, s.seed)))
		s.Run(100 * ms)
	}
	player.Frozen = false
	s.Run(time.Second)
	if len(s.server.Peers()) != 1 {
		t.Errorf("the server saw %+v, and the player %+v", s.server.Events, player.Events)
	}
}

func TestAMessageCarriesTheRoundTrip(t *testing.T) {
	s := newStack(t, 1, 1)
	client := s.join(1, typical)[0]
	s.Run(5 * time.Second)
	client.Send(peer, transport.Unreliable, []byte("input"))
	s.Run(100 * ms)
	if got := s.server.Events[1].RoundTrip; got < typical.Latency || got > typical.Latency+3*transporttest.Step {
		t.Errorf("got %v on a link of %v", got, typical.Latency)
	}
}
