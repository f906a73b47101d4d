//go:build cgo

package voice_test

import (
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	chat "github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/server/internal/voice"
	"github.com/salient-net/salient/server/internal/voice/exchange"
	"github.com/salient-net/salient/server/internal/voice/relay"
	"github.com/salient-net/salient/server/internal/voice/voicetest"
)

const (
	ms         = time.Millisecond
	credential = "a-credential-of-32-bytes-or-so!!"
)

var quiet = slog.New(slog.DiscardHandler)

// A rig is a relay, its matches and their players, in virtual time on the real transport.
type rig struct {
	t       testing.TB
	now     time.Duration
	random  *rand.ChaCha8
	network *netsim.Network
	socket  *relaySocket
	relay   *running
	matches []*match
	taps    []*voicetest.Tap
	// listen makes the socket of a player.
	listen func() *netsim.Socket
}

// A relaySocket outlasts the relays that use it, as a port does.
type relaySocket struct {
	*netsim.Socket
	// panics makes the next Receive panic.
	panics bool
}

func (s *relaySocket) Receive(now time.Duration, buf []byte) (int, netip.AddrPort, bool) {
	if s.panics {
		s.panics = false
		panic("a bug")
	}
	return s.Socket.Receive(now, buf)
}

func (*relaySocket) Close() error { return nil }

// running steps a service only as often as it asks.
type running struct {
	*voice.Service
	dueAt time.Duration
}

func (r *running) step(now time.Duration) {
	if r != nil && now >= r.dueAt {
		r.dueAt = now + r.Step(now)
	}
}

func (r *rig) keep(service *voice.Service) *running {
	r.t.Cleanup(service.Close)
	return &running{Service: service}
}

func newRig(t testing.TB) *rig {
	r := &rig{t: t, random: rand.NewChaCha8([32]byte{1}), network: netsim.NewNetwork()}
	r.listen = r.network.Listen
	r.socket = &relaySocket{Socket: r.network.Listen()}
	return r
}

func (r *rig) startRelay(config voice.RelayConfig) {
	config.Listen = func() (transport.Socket, error) { return r.socket, nil }
	config.Random = r.random
	config.Log = quiet
	r.relay = r.keep(voice.NewRelay(config))
}

func (r *rig) startSeparateRelay(servers, clients int) {
	r.startRelay(voice.RelayConfig{Credential: credential, MaxServers: servers, MaxClients: clients})
}

// builtIn returns a match of some players whose server has a relay of its own. All are connected.
func builtIn(t testing.TB, players int) (*rig, *match) {
	r := newRig(t)
	return r, r.addBuiltIn(players)
}

func (r *rig) addBuiltIn(players int) *match {
	m := r.addMatch(players)
	r.startRelay(voice.RelayConfig{MaxClients: players, Exchange: m.exchange, Public: wire.VoiceRelay{Port: r.socket.Addr().Port()}})
	r.until("all are connected", 5*time.Second, m.allConnected)
	return m
}

// addRemote adds a match that uses the separate relay, over a link.
func (r *rig) addRemote(players int, credential string, link netsim.Conditions) *match {
	m := r.addMatch(players)
	dial := func() (voice.Destination, error) {
		socket := netsim.Impair(r.network.Listen(), link, r.random.Uint64())
		return voice.Destination{Socket: socket, Addr: r.socket.Addr(), Public: wire.VoiceRelay{Port: r.socket.Addr().Port()}}, nil
	}
	m.uplink = r.keep(voice.NewUplink(voice.UplinkConfig{Dial: dial, Credential: credential, Exchange: m.exchange, Random: r.random, Log: quiet}))
	return m
}

// A match stands in for a game server. At first all its players may talk to each other on every channel.
type match struct {
	*rig
	exchange  *exchange.Exchange
	uplink    *running
	routes    voicewire.Routes
	players   []*player
	publishAt time.Duration
	stalled   bool
}

func (r *rig) addMatch(players int) *match {
	m := &match{rig: r, exchange: exchange.New(players)}
	m.routes.Channels = [voicewire.MaxChannels]voicewire.Channel{{RangeM: 25, Priority: 20}, {Priority: 30}, {Priority: 40}, {Priority: 10}}
	for seat := range players {
		member := voicewire.Member{Seat: uint16(seat), Earshot: voicewire.Earshot{1<<64 - 1, 1<<64 - 1}}
		member.Rights = voicewire.Rights{Player: sim.NewID(seat, 1), Groups: [voicewire.MaxChannels]uint16{1, 1, 1, 1}, Talk: 0b1111}
		_, _ = r.random.Read(member.Token[:])
		m.routes.Members = append(m.routes.Members, member)
		p := &player{id: member.Player, channel: -1, phase: time.Duration(seat*7%20) * ms, packet: voicetest.Packet("")}
		p.Client = chat.NewClient(chat.Options{
			Open: func(netip.AddrPort) (transport.Socket, error) { return r.listen(), nil }, Random: r.random, LinkSeed: r.random.Uint64(),
		})
		r.t.Cleanup(p.Close)
		m.players = append(m.players, p)
	}
	r.matches = append(r.matches, m)
	return m
}

func (m *match) grant(seat int) chat.Grant {
	relay := m.exchange.Relay()
	if relay.Port == 0 {
		return chat.Grant{}
	}
	return chat.Grant{Relay: m.socket.Addr(), Key: relay.Key, Room: relay.Room, Seat: uint16(seat), Token: m.routes.Members[seat].Token}
}

func (m *match) publish() {
	m.routes.Version++
	draft := m.exchange.Draft()
	*draft = voicewire.Routes{Version: m.routes.Version, Channels: m.routes.Channels, Members: append(draft.Members[:0], m.routes.Members...)}
	m.exchange.Publish()
}

func (m *match) allConnected() bool {
	return !slices.ContainsFunc(m.players, func(p *player) bool { return p.State() != chat.Connected })
}

// tap takes over a player's seat.
func (m *match) tap(seat int) *voicetest.Tap {
	m.players[seat].away = true
	return m.watch(voicetest.Join(m.t, m.listen(), m.grant(seat), m.random))
}

// watch steps a tap from now on, and gives it time to connect.
func (r *rig) watch(tap *voicetest.Tap) *voicetest.Tap {
	r.taps = append(r.taps, tap)
	r.run(300 * ms)
	return tap
}

// A player talks on a channel unless that is -1, and numbers each frame by the time at which it is sent.
type player struct {
	*chat.Client
	id      sim.ID
	channel int
	phase   time.Duration
	packet  []byte
	heard   []chat.Frame
	// away is set for one whose client is not stepped, and careless for one who keeps nothing in heard.
	away, careless bool
}

func (p *player) step(now time.Duration) {
	for _, f := range p.Step(now) {
		if !p.careless {
			f.Opus = slices.Clone(f.Opus)
			p.heard = append(p.heard, f)
		}
	}
	if p.channel >= 0 && now%chat.FrameInterval == p.phase {
		_ = p.Send(now, chat.Frame{Channel: uint8(p.channel), Seq: uint16(now / chat.FrameInterval), Opus: p.packet})
	}
}

// speakers returns the seats that a player has heard, in order.
func (p *player) speakers() (seats []int) {
	for _, f := range p.heard {
		seats = append(seats, f.Speaker.Slot())
	}
	slices.Sort(seats)
	return slices.Compact(seats)
}

func (r *rig) step() {
	r.now += ms
	for _, m := range r.matches {
		if r.now >= m.publishAt && !m.stalled {
			m.publishAt = r.now + exchange.RefreshInterval
			m.publish()
		}
		m.uplink.step(r.now)
		for seat, p := range m.players {
			if !p.away {
				p.SetGrant(m.grant(seat))
				p.step(r.now)
			}
		}
	}
	for _, tap := range r.taps {
		tap.Step(r.now)
	}
	r.relay.step(r.now)
}

func (r *rig) run(d time.Duration) {
	for end := r.now + d; r.now < end; {
		r.step()
	}
}

// listenFor lets the frames that are on their way arrive, forgets all that was heard, and runs for a time.
func (r *rig) listenFor(d time.Duration) {
	r.run(50 * ms)
	r.forget()
	r.run(d)
}

func (r *rig) forget() {
	for _, m := range r.matches {
		for _, p := range m.players {
			p.heard = nil
		}
	}
}

// until returns how long it took.
func (r *rig) until(what string, limit time.Duration, done func() bool) time.Duration {
	r.t.Helper()
	began := r.now
	for ; !done(); r.step() {
		if r.now-began > limit {
			r.t.Fatalf("after %v, still waiting until %s", limit, what)
		}
	}
	return r.now - began
}

func (r *rig) counters() relay.Counters { return r.relay.Stats().Relay }

func wantSpeakers(t *testing.T, p *player, want ...int) {
	t.Helper()
	if got := p.speakers(); !slices.Equal(got, want) {
		t.Errorf("seat %d heard the seats %v, and should hear %v", p.id.Slot(), got, want)
	}
}
