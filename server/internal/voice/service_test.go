//go:build cgo

package voice_test

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/udp"
	chat "github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/schema/voiceschema"
	"github.com/salient-net/salient/server/internal/voice"
	"github.com/salient-net/salient/server/internal/voice/voicetest"
)

func wantRefusal(t *testing.T, tap *voicetest.Tap, reason voiceschema.Reason) {
	t.Helper()
	if tap.Refusal == nil || tap.Refusal.Reason != reason || tap.Ended == 0 {
		t.Errorf("the refusal is %v, and should be for %v; the connection ended with %v", tap.Refusal, reason, tap.Ended)
	}
}

func TestOnlyTheHolderOfATokenGetsItsSeat(t *testing.T) {
	r, m := builtIn(t, 2)
	for _, forge := range []func(*chat.Grant){
		func(g *chat.Grant) { g.Token[15]++ }, func(g *chat.Grant) { g.Seat = 0 }, func(g *chat.Grant) { g.Seat = 60000 }, func(g *chat.Grant) { g.Room++ },
	} {
		grant := m.grant(1)
		forge(&grant)
		wantRefusal(t, r.watch(voicetest.Join(t, r.listen(), grant, r.random)), voiceschema.ReasonToken)
	}
	later := voicetest.Dial(t, r.listen(), r.socket.Addr(), r.random)
	later.First = &voicewire.Join{Version: voicewire.Version + 1}
	wantRefusal(t, r.watch(later), voiceschema.ReasonVersion)

	// A built-in relay has no credential, and the empty one opens no room.
	server := r.watch(voicetest.Dial(t, r.listen(), r.socket.Addr(), r.random))
	server.Post(&voicewire.Register{Version: voicewire.Version, Proof: voicewire.ServerProof("", server.Handshake.Hash)})
	silent := r.watch(voicetest.Dial(t, r.listen(), r.socket.Addr(), r.random))
	r.run(3500 * ms)
	wantRefusal(t, server, voiceschema.ReasonCredential)
	wantRefusal(t, silent, voiceschema.ReasonTimeout)
	if m.players[1].Stats().Connections != 1 {
		t.Error("the holder lost the seat")
	}

	former := m.tap(1)
	m.routes.Members[1].Token[0]++
	m.players[0].channel = team
	m.players[0].packet = voicetest.Packet("for the next")
	m.publish()
	r.run(200 * ms)
	if former.Ended == 0 || former.Count("for the next") > 0 {
		t.Error("the seat's former holder is still listening")
	}
}

func TestARelaySendsAStrangerLittleMoreThanTheySent(t *testing.T) {
	r, _ := builtIn(t, 1)
	socket := r.listen()
	tap := voicetest.Dial(t, socket, r.socket.Addr(), r.random)
	var sent, answered int
	r.network.Filter = func(from, to netip.AddrPort, data []byte) bool {
		size := len(data) + transport.HeaderBytes(from.Addr())
		if from == socket.Addr() {
			sent += size
		} else if to == socket.Addr() {
			answered += size
		}
		return to != socket.Addr() // as if the address were spoofed
	}
	tap.Step(r.now)
	r.run(6 * time.Second)
	if answered == 0 || answered > 2*sent {
		t.Errorf("%d bytes were answered with %d", sent, answered)
	}
}

func TestServersOfOneRelayKeepToTheirOwnRooms(t *testing.T) {
	r := newRig(t)
	r.startSeparateRelay(3, 4)
	first, second := r.addRemote(2, credential, netsim.Conditions{}), r.addRemote(2, credential, netsim.Conditions{})
	impostor := r.addRemote(1, "another-credential-of-32-bytes!!", netsim.Conditions{})
	r.until("all are connected", 2*time.Second, func() bool { return first.allConnected() && second.allConnected() })

	// A third has the credential, and tries to empty the seats of the others.
	rogue := r.watch(voicetest.Dial(t, r.listen(), r.socket.Addr(), r.random))
	rogue.Post(&voicewire.Register{Version: voicewire.Version, Proof: voicewire.ServerProof(credential, rogue.Handshake.Hash)})
	r.run(50 * ms)
	rogue.Post(&voicewire.Routes{Version: 1 << 30, Members: []voicewire.Member{{Seat: 0}, {Seat: 1}}})
	first.players[0].channel = team
	first.players[0].packet = voicetest.Packet("first")
	r.listenFor(time.Second)
	wantSpeakers(t, first.players[1], 0)
	wantSpeakers(t, second.players[1])
	if c := r.counters(); c.Rooms != 3 || c.Clients != 4 || rogue.Count("first") > 0 || impostor.uplink.Health() == nil || impostor.grant(0) != (chat.Grant{}) {
		t.Errorf("the relay has %+v", c)
	}

	// A proof is good on one connection only, and there is no room for a fourth server.
	replayer := r.watch(voicetest.Dial(t, r.listen(), r.socket.Addr(), r.random))
	replayer.Post(&voicewire.Register{Version: voicewire.Version, Proof: voicewire.ServerProof(credential, rogue.Handshake.Hash)})
	fourth := r.watch(voicetest.Dial(t, r.listen(), r.socket.Addr(), r.random))
	fourth.Post(&voicewire.Register{Version: voicewire.Version, Proof: voicewire.ServerProof(credential, fourth.Handshake.Hash)})
	r.run(100 * ms)
	wantRefusal(t, replayer, voiceschema.ReasonCredential)
	wantRefusal(t, fourth, voiceschema.ReasonFull)

	second.uplink.Close()
	second.uplink = nil
	r.run(100 * ms)
	if c := r.counters(); c.Rooms != 2 || c.Clients != 2 {
		t.Errorf("after a server has gone, the relay has %+v", c)
	}
}

func TestAFullRelayRefusesTheNextPlayer(t *testing.T) {
	r := newRig(t)
	r.startSeparateRelay(1, 2)
	m := r.addRemote(3, credential, netsim.Conditions{})
	r.run(2 * time.Second)
	if err := m.players[2].Err(); r.counters().Clients != 2 || err == nil || err.Error() != "the relay is full" {
		t.Errorf("%d clients, and the third has %v", r.counters().Clients, err)
	}
}

func TestARightEndsAtASeparateRelayThoughItsLinkLosesAndReorders(t *testing.T) {
	r := newRig(t)
	r.startSeparateRelay(1, 2)
	m := r.addRemote(2, credential, netsim.Conditions{Latency: 10 * ms, Loss: 0.1, Reorder: 0.3})
	r.until("all are connected", 10*time.Second, m.allConnected)
	m.players[0].channel = team
	prompt := 0
	const trials = 10
	for range trials {
		m.routes.Members[0].Talk = 0b1111
		r.until("the speaker is heard", 2*time.Second, func() bool { return len(m.players[1].heard) > 0 })
		m.routes.Members[0].Talk = 0
		m.publish()
		r.listenFor(0)
		r.run(250 * ms)
		if len(m.players[1].heard) == 0 {
			prompt++
		}
		r.listenFor(500 * ms)
		wantSpeakers(t, m.players[1])
	}
	if prompt < trials/2 {
		t.Errorf("the right ended within 50 ms in %d of %d trials", prompt, trials)
	}
}

func TestABuiltInRelayComesBackAfterAPanic(t *testing.T) {
	r, m := builtIn(t, 3)
	m.players[0].channel = team
	m.players[2].SetMuted([]sim.ID{m.players[0].id})
	r.socket.panics = true
	r.run(20 * ms)
	if r.relay.Health() == nil || m.grant(0) != (chat.Grant{}) {
		t.Error("the relay seems to be up")
	}
	r.listenFor(1500 * ms)
	wantSpeakers(t, m.players[1], 0)
	if stats := r.relay.Stats(); !stats.Up || stats.Restarts != 1 || stats.Relay.FramesSent != stats.Relay.FramesReceived {
		t.Errorf("the relay has %+v; it should have restarted once, and been told of the mute again", stats)
	}
}

func TestAClientDialsAgainWhenItHearsNothing(t *testing.T) {
	r, m := builtIn(t, 2)
	m.players[0].channel = team
	var lost netip.AddrPort
	r.network.Filter = func(from, to netip.AddrPort, data []byte) bool {
		if !lost.IsValid() && from == r.socket.Addr() && len(data) > 100 {
			lost = to
		}
		return to != lost
	}
	r.listenFor(0)
	r.until("the listener hears again", 5*time.Second, func() bool { return len(m.players[1].heard) > 0 })
	if got := m.players[1].Stats().Connections; got != 2 {
		t.Errorf("%d connections", got)
	}
}

func TestPlayersAreToldOnlyAddressesThatTheyCanReach(t *testing.T) {
	for address, want := range map[string]string{
		":9000": "invalid IP invalid IP", "127.0.0.1:9000": "invalid IP invalid IP", "[::]:9000": "invalid IP invalid IP",
		"192.0.2.7:9000": "192.0.2.7 invalid IP", "[2001:db8::7]:9000": "invalid IP 2001:db8::7",
	} {
		public, err := voice.ResolvePublic(address)
		if got := public.IPv4.String() + " " + public.IPv6.String(); err != nil || got != want || public.Port != 9000 {
			t.Errorf("%s gives %+v (%v)", address, public, err)
		}
	}
}

// Garbage would make the collector run in the game's process too.
func TestForwardingAllocatesNothing(t *testing.T) {
	r := newRig(t)
	r.startSeparateRelay(1, 8)
	m := r.addRemote(8, credential, netsim.Conditions{})
	r.until("all are connected", 2*time.Second, m.allConnected)
	for seat, p := range m.players {
		p.channel = seat % 4
		p.careless = true
	}
	r.run(2 * time.Second)
	before := r.counters().FramesSent
	if allocations := testing.AllocsPerRun(3, func() { r.run(time.Second) }); allocations > 0 || r.counters().FramesSent == before {
		t.Errorf("%v allocations in a second of the relay, its uplink and its clients", allocations)
	}
}

func TestARelayThatIsClosedAsItStartsFreesItsPort(t *testing.T) {
	address := "127.0.0.1:0"
	for range 20 {
		socket, err := udp.Listen(address)
		if err != nil {
			t.Fatal(err)
		}
		address = socket.Addr().String()
		service := voice.NewRelay(voice.RelayConfig{Listen: voice.Reopen(socket), MaxClients: 1, Random: rand.Reader, Log: slog.New(slog.DiscardHandler)})
		service.Start()
		service.Close()
	}
}

func TestAClientFindsARelayOnItsOtherPortOrSaysWhatTheHostMustDo(t *testing.T) {
	r, m := builtIn(t, 1)
	attempt := func(change func(*chat.Grant)) *chat.Client {
		c := chat.NewClient(chat.Options{Open: func(netip.AddrPort) (transport.Socket, error) { return r.network.Listen(), nil }})
		t.Cleanup(c.Close)
		grant := m.grant(0)
		grant.Relay = netip.AddrPortFrom(grant.Relay.Addr(), 9)
		change(&grant)
		c.SetGrant(grant)
		for end := r.now + 4500*ms; r.now < end && c.State() != chat.Connected; r.step() {
			c.Step(r.now)
		}
		return c
	}
	for want, refused := range map[string]netip.Addr{"open UDP port 9": {}, "the private address 10.0.0.2": netip.MustParseAddr("10.0.0.2")} {
		c := attempt(func(g *chat.Grant) { g.Refused = refused })
		if c.State() != chat.Connecting || !strings.Contains(fmt.Sprint(c.Err()), want) {
			t.Errorf("the client says %q, and should say %q", c.Err(), want)
		}
	}
	if c := attempt(func(g *chat.Grant) { g.OtherPort = m.grant(0).Relay.Port() }); c.State() != chat.Connected {
		t.Errorf("with the right port as the other, the client says %q", c.Err())
	}
}
