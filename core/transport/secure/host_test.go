package secure_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/internal/transporttest"
	"github.com/salient-net/salient/core/transport/secure"
)

const peer = transport.ServerPeer

func seeded(seed uint32) io.Reader { return rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}) }

func newKey(tb testing.TB, seed uint32) secure.Key {
	key, err := secure.GenerateKey(seeded(seed))
	if err != nil {
		tb.Fatal(err)
	}
	return key
}

// A wire is a fake inner host: it records what is sent, and returns the events that the test gives it.
type wire struct {
	sent, inbox  []transport.Event
	disconnected []transport.Peer
}

func (w *wire) Send(peer transport.Peer, channel transport.Channel, data []byte) {
	w.sent = append(w.sent, transport.Event{Kind: transport.Received, Peer: peer, Channel: channel, Data: bytes.Clone(data)})
}
func (w *wire) Disconnect(peer transport.Peer)                       { w.disconnected = append(w.disconnected, peer) }
func (w *wire) Abort(peer transport.Peer, _ transport.Cause)         { w.Disconnect(peer) }
func (w *wire) Authenticate(transport.Peer, transport.Authenticator) {}
func (w *wire) Poll(time.Duration) []transport.Event                 { return take(&w.inbox) }
func (w *wire) RequireAddressValidation()                            {}
func (w *wire) MarkAddressValidated(transport.Peer)                  {}
func (w *wire) Flush(time.Duration)                                  {}
func (w *wire) Counters() transport.Counters                         { return transport.Counters{} }
func (w *wire) Close() error                                         { return nil }

func take(events *[]transport.Event) []transport.Event {
	taken := *events
	*events = nil
	return taken
}

type side struct {
	*transporttest.Node
	wire          *wire
	transporttest *transporttest.Harness
}

func (s side) give(events ...transport.Event) {
	s.wire.inbox = events
	s.transporttest.Run(transporttest.Step)
}

func (s side) sent() []transport.Event { return take(&s.wire.sent) }

func (s side) seal(channel transport.Channel, message []byte) transport.Event {
	s.Send(peer, channel, message)
	return s.sent()[0]
}

// begin returns two sides whose inner hosts have just connected.
func begin(t *testing.T, pinned *secure.PublicKey) (server, client side) {
	r := transporttest.New(t)
	server = side{wire: &wire{}, transporttest: r}
	client = side{wire: &wire{}, transporttest: r}
	server.Node = r.Add(secure.Server(server.wire, newKey(t, 1), seeded(2)))
	client.Node = r.Add(secure.Client(client.wire, pinned, seeded(3)))
	server.give(transport.Event{Kind: transport.Connected, Peer: peer})
	client.give(transport.Event{Kind: transport.Connected, Peer: peer})
	return server, client
}

func connect(t *testing.T, pinned *secure.PublicKey) (server, client side) {
	server, client = begin(t, pinned)
	server.give(client.sent()...)
	client.give(server.sent()...)
	server.give(client.sent()...)
	return server, client
}

// damage returns the message cut at every length, and with each byte changed.
func damage(message transport.Event) (damaged []transport.Event) {
	for i := range message.Data {
		cut, flipped := message, message
		cut.Data, flipped.Data = message.Data[:i], slices.Clone(message.Data)
		flipped.Data[i] ^= 0x10
		damaged = append(damaged, cut, flipped)
	}
	return damaged
}

func TestOnlyThePinnedKeyConnects(t *testing.T) {
	for _, pinned := range []*secure.PublicKey{nil, new(newKey(t, 1).Public())} {
		if server, client := connect(t, pinned); len(server.Events) != 1 || len(client.Peers()) != 1 {
			t.Errorf("pinned %v: the server saw %+v and the client %+v", pinned, server.Events, client.Events)
		}
	}
	server, client := connect(t, new(newKey(t, 9).Public()))
	if len(client.Events) != 1 || client.Cause() != transport.WrongKey || len(client.wire.disconnected) != 1 || len(server.Events) != 0 {
		t.Errorf("the server saw %+v and the client %+v", server.Events, client.Events)
	}
}

func TestNothingPassesBeforeTheHandshakeAndNoneOfItCountsAsAnAttack(t *testing.T) {
	server, client := begin(t, nil)
	hello := client.sent()
	for _, s := range []side{server, client} {
		s.Send(peer, transport.Reliable, []byte("early"))
		s.give(transport.Event{Kind: transport.Received, Peer: peer, Data: []byte("plain")})
		if len(s.sent()) != 0 || len(s.Events) != 0 || s.Counters().Rejected != 0 {
			t.Fatalf("saw %+v, and rejected %d", s.Events, s.Counters().Rejected)
		}
	}
	server.give(hello...)
	client.give(server.sent()...)
	confirm := client.sent()
	server.give(client.seal(transport.Unreliable, []byte("overtaker")))
	server.give(confirm...)
	if len(server.Events) != 2 || string(server.Events[1].Data) != "overtaker" || server.Counters().Rejected != 0 {
		t.Errorf("the server saw %+v", server.Events)
	}
}

func TestADamagedReplyFailsTheHandshake(t *testing.T) {
	server, client := begin(t, nil)
	server.give(client.sent()...)
	for _, reply := range damage(server.sent()[0]) {
		_, client := begin(t, nil)
		client.give(reply)
		if len(client.Events) != 1 || client.Cause() != transport.BadHandshake {
			t.Fatalf("%x gave %+v", reply.Data, client.Events)
		}
	}
}

func TestABadHelloIsRefusedUnseen(t *testing.T) {
	// The second is a point of low order, which would make the shared secret zero.
	for _, hello := range [][]byte{[]byte("hello"), make([]byte, 512)} {
		server, _ := begin(t, nil)
		server.give(transport.Event{Kind: transport.Received, Peer: peer, Channel: transport.Reliable, Data: hello})
		if len(server.Events) != 0 || len(server.wire.disconnected) != 1 || server.Counters().Rejected != 1 {
			t.Errorf("%x gave %+v and %+v", hello, server.Events, server.Counters())
		}
	}
}

func TestAnUnansweredHandshakeTimesOut(t *testing.T) {
	server, client := begin(t, nil)
	took := client.transporttest.Until(9*time.Second, "the time-out", client.Ended)
	if took < 7*time.Second || client.Cause() != transport.TimedOut || len(server.wire.disconnected) != 1 || len(server.Events) != 0 {
		t.Errorf("after %v the client got %q and the server saw %+v", took, client.Cause(), server.Events)
	}
}

func TestACrowdOfHellosIsAnsweredAFewAtATime(t *testing.T) {
	server, client := begin(t, nil)
	hello := client.sent()[0]
	var crowd []transport.Event
	for hello.Peer = 2; hello.Peer < 22; hello.Peer++ {
		crowd = append(crowd, transport.Event{Kind: transport.Connected, Peer: hello.Peer}, hello)
	}
	for range 5 {
		server.give(take(&crowd)...)
		if replies := len(server.sent()); replies != 4 {
			t.Fatalf("%d replies in one poll", replies)
		}
	}
}

func TestForgedAlteredAndReplayedMessagesAreCountedAndPlayGoesOn(t *testing.T) {
	for channel := range transport.Channel(transport.Channels) {
		server, client := connect(t, nil)
		first := client.seal(channel, []byte("first"))
		second := client.seal(channel, []byte("second"))
		moved := first
		moved.Channel = (channel + 1) % transport.Channels
		reflected := server.seal(channel, []byte("reflected"))
		bad := append(damage(first), moved, reflected)
		server.give(bad...)
		server.give(first, first, second, first)
		if got := fmt.Sprintf("%s", server.Messages(channel)); got != "[first second]" || len(server.Events) != 3 {
			t.Errorf("channel %d gave %s in %d events", channel, got, len(server.Events))
		}
		if got := int(server.Counters().Rejected); got != len(bad)+2 {
			t.Errorf("channel %d rejected %d, want %d", channel, got, len(bad)+2)
		}
	}
}

func TestADestroyedReliableMessageLeavesNoSilentGap(t *testing.T) {
	server, client := connect(t, nil)
	first := client.seal(transport.Reliable, []byte("first"))
	second := client.seal(transport.Reliable, []byte("second"))
	server.give(damage(first)[1], second)
	if len(server.Events) != 2 || server.Cause() != transport.Tampered || len(server.wire.disconnected) != 1 {
		t.Errorf("the server saw %+v", server.Events)
	}
}

func TestUnreliableMessagesSurviveWrapLongLossAndReordering(t *testing.T) {
	server, client := connect(t, nil)
	var all []transport.Event
	for i := range 140000 {
		all = append(all, client.seal(transport.Unreliable, transporttest.Message(i, 4)))
	}
	var want, got []int
	rejected := uint64(0)
	for _, step := range []struct {
		number int
		fresh  bool
	}{
		{1, true}, {0, true}, {1, false}, {64513, true}, {65537, true}, {65535, true}, {65536, true},
		{65535, false}, {0, false}, {64514, true}, {64513, false}, {130000, true}, {131072, true}, {65536, false},
	} {
		server.give(all[step.number])
		if step.fresh {
			want = append(want, step.number)
		} else {
			rejected++
		}
	}
	for _, message := range server.Messages(transport.Unreliable) {
		got = append(got, transporttest.Number(message))
	}
	if !slices.Equal(got, want) || server.Counters().Rejected != rejected {
		t.Errorf("got %v with %d rejected, want %v with %d", got, server.Counters().Rejected, want, rejected)
	}
}

func TestAnOversizedMessagePanics(t *testing.T) {
	_, client := connect(t, nil)
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	client.Send(peer, transport.Unreliable, make([]byte, transport.MaxUnreliable+1))
}

func TestKeysSurviveTextAndPrintNoSecret(t *testing.T) {
	key := newKey(t, 1)
	parsed, err := secure.ParseKey(key.Secret() + "\n")
	if err != nil || parsed.Public() != key.Public() {
		t.Errorf("the private key came back as %v, %v", parsed, err)
	}
	if public, err := secure.ParsePublicKey(key.Public().String()); err != nil || public != key.Public() {
		t.Errorf("the public key came back as %v, %v", public, err)
	}
	if printed := fmt.Sprintf("%v|%+v|%#v", key, key, key); printed != strings.Repeat("|private key of "+key.Public().String(), 3)[1:] {
		t.Errorf("printed %s", printed)
	}
	for _, text := range []string{"", "abcd", strings.Repeat("z", 64)} {
		if _, err := secure.ParsePublicKey(text); err == nil {
			t.Errorf("%q parsed", text)
		}
	}
	if _, err := secure.GenerateKey(iotest.ErrReader(io.ErrClosedPipe)); err == nil {
		t.Error("made a key without randomness")
	}
}
