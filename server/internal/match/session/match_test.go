//go:build cgo

package session_test

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

const (
	ms       = time.Millisecond
	stepSize = 2 * ms
)

var (
	delayed = netsim.Conditions{Latency: 80 * ms}
	typical = netsim.Conditions{Latency: 80 * ms, Jitter: 10 * ms, Loss: 0.02}
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// field is a flat map on which the teams spawn a distance apart along Z, facing each other.
func field(t testing.TB, apartM float32) *level.Level { return furnished(t, apartM, level.Fixtures{}) }

func furnished(t testing.TB, apartM float32, fixtures level.Fixtures) *level.Level {
	t.Helper()
	a := geom.V(-900, 0, -900)
	b := geom.V(-900, 0, 900)
	c := geom.V(900, 0, 900)
	d := geom.V(900, 0, -900)
	l, err := level.Bake(level.Source{
		Name: "field", Fixtures: fixtures,
		Faces:  []level.Face{{Triangle: geom.Triangle{A: a, B: b, C: c}}, {Triangle: geom.Triangle{A: a, B: c, C: d}}},
		Spawns: []level.Spawn{{Team: 1}, {Team: 2, Feet: geom.V(0, 0, -apartM), Yaw: geom.HalfTurn}},
	})
	check(t, err)
	return l
}

func courtyard(t testing.TB) *level.Level {
	t.Helper()
	l, err := maps.Open("courtyard", rules.Default())
	check(t, err)
	return l
}

// stillYard is the courtyard with nothing in it that moves but the players.
func stillYard(t testing.TB) *level.Level {
	t.Helper()
	yard := courtyard(t)
	source := level.Source{Name: "still yard", Spawns: yard.Spawns()}
	for i := range yard.TriangleCount() {
		source.Faces = append(source.Faces, level.Face{Triangle: yard.Triangle(i)})
	}
	l, err := level.Bake(source)
	check(t, err)
	return l
}

// A match is a server and its clients in virtual time, on the real ENet and the real encryption.
type match struct {
	t       testing.TB
	now     time.Duration
	random  *rand.ChaCha8
	network *netsim.Network
	socket  *netsim.Socket
	host    transport.Host
	game    *game.Game
	world   *sim.World
	server  *session.Session
	maps    *dial.MapCache
	players []*player
	peers   []transport.Peer // in order of connecting

	// Ticks are due at origin + sim.Duration(ticks).
	origin time.Duration
	ticks  int64
	frozen bool
	// inbound and outbound see each message next to the session, and say whether it passes.
	inbound  func(event transport.Event, m wire.Message) bool
	outbound func(to transport.Peer, m wire.Message) bool
	onTick   func(frame *sim.Frame)

	fromClient, fromServer wire.Decoder
}

type setup struct {
	game       *game.Game
	level      *level.Level
	rules      func(r *rules.Rules)
	seed       uint64
	firstTick  sim.Tick
	maxPlayers int
	workers    int
	mode       mode.Kind
	settings   mode.Settings
	configure  func(c *session.Config)
}

func newMatch(t testing.TB, s setup) *match {
	t.Helper()
	m := &match{
		t: t, random: rand.NewChaCha8([32]byte{byte(s.seed)}), network: netsim.NewNetwork(), maps: dial.NewMapCache(""),
		fromClient: wire.FromClient(), fromServer: wire.FromServer(),
	}
	m.socket = m.network.Listen()
	plain, err := enet.Listen(m.socket, max(s.maxPlayers, sim.DefaultPlayers)+64, 1)
	check(t, err)
	key, err := secure.GenerateKey(m.random)
	check(t, err)
	m.host = secure.Server(plain, key, m.random)
	t.Cleanup(func() { m.host.Close() })

	r := rules.Default()
	if s.rules != nil {
		s.rules(&r)
	}
	m.game = s.game
	m.world, err = s.game.NewWorld(s.level, r, max(s.workers, 1))
	check(t, err)
	t.Cleanup(m.world.Close)
	if s.maxPlayers == 0 {
		s.maxPlayers = sim.DefaultPlayers
	}
	arena, err := session.NewArena(m.world, s.seed, s.mode, s.settings)
	check(t, err)
	config := session.Config{
		Arena: arena, MaxPlayers: s.maxPlayers, Workers: s.workers, FirstTick: s.firstTick, Log: slog.New(slog.DiscardHandler),
		Game: s.game, ServerKey: key.Public(),
	}
	if s.configure != nil {
		s.configure(&config)
	}
	m.server, err = session.New(config, m)
	check(t, err)
	t.Cleanup(m.server.Close)
	return m
}

func (m *match) Send(to transport.Peer, channel transport.Channel, data []byte) {
	if m.outbound != nil {
		message, err := m.fromServer.Decode(channel, data)
		check(m.t, err)
		if !m.outbound(to, message) {
			return
		}
	}
	m.host.Send(to, channel, data)
}

func (m *match) Disconnect(peer transport.Peer) { m.host.Disconnect(peer) }

func (m *match) frame() *sim.Frame { return m.server.History().Newest() }

func (m *match) step() {
	m.now += stepSize
	for _, p := range m.players {
		p.step(m.now)
	}
	if m.frozen {
		m.origin += stepSize
		return
	}
	for _, event := range m.host.Poll(m.now) {
		if event.Kind == transport.Connected {
			m.peers = append(m.peers, event.Peer)
		}
		if m.inbound != nil && event.Kind == transport.Received {
			if message, err := m.fromClient.Decode(event.Channel, event.Data); err == nil && !m.inbound(event, message) {
				continue
			}
		}
		m.server.Handle(m.now, event)
	}
	if due := m.origin + sim.Duration(m.ticks); due <= m.now {
		m.ticks++
		m.server.Tick(due)
		if m.onTick != nil {
			m.onTick(m.frame())
		}
	}
	m.host.Flush(m.now)
}

func (m *match) run(d time.Duration) {
	for end := m.now + d; m.now < end; {
		m.step()
	}
}

func (m *match) until(what string, limit time.Duration, done func() bool) {
	m.t.Helper()
	for end := m.now + limit; !done(); m.step() {
		if m.now > end {
			m.t.Fatalf("after %v, still waiting until %s", limit, what)
		}
	}
}

// A player is one client.
type player struct {
	*client.Session
	conn *dial.Conn
	link *netsim.Impaired
	// drive runs before each tick.
	drive  func(now time.Duration)
	events []client.Event
	// onEvent, unless nil, also sees the shots of others, which events leaves out.
	onEvent func(client.Event)
	frozen  bool
	// skew is how much faster the player's clock runs.
	skew float64
	// slept is how long its clock has stood still.
	slept time.Duration
}

func (m *match) connect(link netsim.Conditions, changes ...func(o *dial.Options)) *player {
	m.t.Helper()
	return m.connectFrom(m.network.Listen(), link, changes...)
}

func (m *match) connectFrom(socket *netsim.Socket, link netsim.Conditions, changes ...func(o *dial.Options)) *player {
	m.t.Helper()
	p := &player{link: netsim.Impair(socket, link, m.random.Uint64())}
	var err error
	options := dial.Options{Game: m.game, Name: fmt.Sprint("player ", len(m.players)), Maps: m.maps}
	for _, change := range changes {
		change(&options)
	}
	p.conn, err = dial.Over(p.link, m.socket.Addr(), options, m.random)
	check(m.t, err)
	m.t.Cleanup(func() { p.conn.Close() })
	p.Session = p.conn.Session()
	m.players = append(m.players, p)
	return p
}

func (m *match) join(link netsim.Conditions, changes ...func(o *dial.Options)) *player {
	m.t.Helper()
	p := m.connect(link, changes...)
	m.until("the player is in", 20*time.Second, func() bool { return p.State() >= client.Playing })
	if p.State() != client.Playing {
		m.t.Fatal(p.Ending())
	}
	return p
}

// joinBots fills the match with bots, and returns when all are in.
func (m *match) joinBots(count int, link netsim.Conditions) {
	m.t.Helper()
	m.join(link).playAsBot(m.random.Uint64())
	for range count - 1 {
		m.connect(link).playAsBot(m.random.Uint64())
		m.step()
	}
	m.until("all bots are in", 20*time.Second, func() bool {
		return !slices.ContainsFunc(m.players, func(p *player) bool { return p.State() != client.Playing })
	})
}

func (p *player) step(now time.Duration) {
	if p.frozen {
		return
	}
	now += time.Duration(float64(now)*p.skew) - p.slept
	if p.drive != nil && p.TickDue(now) {
		p.drive(now)
	}
	p.conn.Step(now)
	for _, event := range p.Events() {
		if p.onEvent != nil {
			p.onEvent(event)
		}
		if event.Kind != client.Shot && event.Kind != client.Tracer && event.Kind != client.Impact || event.Actor == p.ID() {
			p.events = append(p.events, event)
		}
	}
}

func (p *player) playAsBot(seed uint64) {
	b := bot.New(seed)
	p.drive = func(now time.Duration) { b.Play(now, p.Session) }
}

func (p *player) hold(controls client.Controls) {
	p.drive = func(now time.Duration) {
		p.View(now)
		p.SetControls(now, controls)
	}
}

func (p *player) count(kind client.EventKind) (n int) {
	for _, event := range p.events {
		if event.Kind == kind {
			n++
		}
	}
	return n
}

// settle has a player stand still, and checks that they end where the server has them.
func (m *match) settle(p *player) {
	m.t.Helper()
	p.hold(client.Controls{})
	m.run(2 * time.Second)
	predicted, _ := p.Predicted()
	truth := m.frame().Player(p.ID())
	if p.State() != client.Playing || truth == nil || predicted.Feet != truth.Feet || p.View(m.now).Local.Feet != truth.Feet {
		m.t.Fatalf("the client has %+v (ending: %v) and the server %+v", predicted, p.Ending(), truth)
	}
}

// A rawClient speaks the protocol by hand, to say what a real client never would.
type rawClient struct {
	m       *match
	host    transport.Host
	encoder wire.Encoder
	goodbye *wire.Goodbye
	welcome *wire.Welcome
	closed  bool
}

func (m *match) connectRaw() *rawClient {
	m.t.Helper()
	plain, err := enet.Dial(m.network.Listen(), m.socket.Addr(), uint32(m.random.Uint64()))
	check(m.t, err)
	r := &rawClient{m: m, host: secure.Client(plain, nil, m.random)}
	m.t.Cleanup(func() { r.host.Close() })
	r.run(50 * ms)
	return r
}

func (m *match) joinRaw() *rawClient {
	r := m.connectRaw()
	r.say(&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: "raw"})
	r.say(&wire.Ready{MapHash: r.welcome.MapHash})
	return r
}

func (r *rawClient) say(message wire.Message) {
	r.encoder.Send(r.host, transport.ServerPeer, message)
	r.run(50 * ms)
}

func (r *rawClient) run(d time.Duration) {
	for end := r.m.now + d; r.m.now < end; r.m.step() {
		for _, event := range r.host.Poll(r.m.now) {
			r.closed = r.closed || event.Kind == transport.Disconnected
			switch message, _ := r.m.fromServer.Decode(event.Channel, event.Data); message := message.(type) {
			case *wire.Goodbye:
				r.goodbye = new(*message)
			case *wire.Welcome:
				r.welcome = new(*message)
			}
		}
		r.host.Flush(r.m.now)
	}
}
