package tickbench

import (
	"fmt"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/game/scripted/scriptedtest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/moderation"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

const (
	// rttTicks is a round trip of 80 ms, and lossOneIn a packet loss of 2%.
	rttTicks  = 5
	lossOneIn = 50
	// repeatedInputs is how many inputs each message holds, as on such a link.
	repeatedInputs = 4
	// headerBytes is what IP, UDP, ENet and encryption add to a message.
	headerBytes = 58
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var levels sync.Map

func open(t testing.TB, f fight) *level.Level {
	key := fight{Map: f.Map, Pads: f.Pads}
	if l, ok := levels.Load(key); ok {
		return l.(*level.Level)
	}
	var l *level.Level
	var err error
	if ground, ok := trainingGrounds[f.Map]; ok {
		l, err = level.Bake(ground.source(f.Map))
	} else {
		l, err = maps.Open(f.Map, rules.Default())
	}
	check(t, err)
	if f.Pads {
		l = padded(t, l)
	}
	levels.Store(key, l)
	return l
}

// A fight is a deathmatch with no end. Entities is how many are strewn over it, beyond the map's own.
type fight struct {
	Map               string
	Players, Entities int
	// Pads gives the map triggers for the mechanics of package scriptedtest, and Scripts plays with those mechanics.
	Pads, Scripts bool
}

func (f fight) String() string {
	name := fmt.Sprintf("map=%s/players=%d/entities=%d", f.Map, f.Players, f.Entities)
	if f.Pads {
		name += fmt.Sprintf("/pads/scripts=%t", f.Scripts)
	}
	return name
}

// A harness is a session, and stand-ins for its clients that only send inputs and acks.
type harness struct {
	fight
	world   *sim.World
	session *session.Session
	peers   []peer
	random  geom.Random
	ticks   int
	// sentBytes is the total for all clients.
	sentBytes int

	// onSnapshot and onEvents, if set, are called with each such message.
	onSnapshot func(slot int, message []byte)
	onEvents   func(message []byte)

	encoder wire.Encoder
	welcome wire.Welcome
	// inbox is the messages of the coming tick, end to end.
	inbox []byte
}

// A peer stands in for one client.
type peer struct {
	recent []sim.Input
	// inboxEnd is where the peer's message ends.
	inboxEnd int
	// snapshotAt records, for each tick, whether a snapshot was sent then and will arrive.
	snapshotAt [32]bool
	// rttTicks is how long after a snapshot its ack arrives.
	rttTicks int
	ack      sim.Tick
	acked    bool
	// loss is the peer's own random stream, so that the order in which clients are served does not matter.
	loss geom.Random
}

func newHarness(t testing.TB, f fight, workers int) *harness {
	return newGameHarness(t, nil, f, workers)
}

func newGameHarness(t testing.TB, g *game.Game, f fight, workers int) *harness {
	var files []script.File
	if f.Scripts {
		files = scriptedtest.Files()
	}
	scripts, err := scripted.Compile(g, files)
	check(t, err)
	world, err := scripts.Game.NewWorld(open(t, f), rules.Default(), workers)
	check(t, err)
	t.Cleanup(world.Close)
	settings := mode.DefaultSettings()
	settings.WarmupS = 0
	settings.LengthS = 0
	settings.ScoreLimit = 0
	arena, err := session.NewArena(world, 1, mode.Builtin()[0], settings)
	check(t, err)
	check(t, arena.SetScripts(scripts))
	b := &harness{fight: f, world: world, peers: make([]peer, f.Players), random: 2}
	b.session, err = session.New(session.Config{Game: g, Arena: arena, MaxPlayers: f.Players, Workers: workers, EnterAtOnce: true, Log: slog.New(slog.DiscardHandler)}, b)
	check(t, err)
	b.session.SetModeration(moderation.DefaultSettings(), nil)
	t.Cleanup(b.session.Close)
	for slot := range b.peers {
		b.peers[slot].loss = geom.Random(slot)
		b.peers[slot].rttTicks = rttTicks
		b.session.Handle(0, transport.Event{Kind: transport.Connected, Peer: peerOf(slot)})
		b.say(slot, &wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(g), Name: fmt.Sprint("bot ", slot)})
		b.say(slot, &wire.Loadout{Index: uint8(b.random.Below(len(world.Rules().Loadouts)))})
		b.say(slot, &wire.Ready{MapHash: b.welcome.MapHash, Match: b.welcome.Match})
	}
	if joined := b.session.Counters().Players; joined != f.Players {
		t.Fatalf("%d of %d joined", joined, f.Players)
	}
	return b
}

func peerOf(slot int) transport.Peer { return transport.Peer(slot + 1) }

func (b *harness) say(slot int, m wire.Message) {
	channel, data := b.encoder.Encode(m)
	b.session.Handle(0, transport.Event{Kind: transport.Received, Peer: peerOf(slot), Channel: channel, Data: data})
}

func (b *harness) frame() *sim.Frame { return b.session.History().Newest() }

func (b *harness) Disconnect(transport.Peer) {}

func (b *harness) Send(to transport.Peer, channel transport.Channel, data []byte) {
	b.sentBytes += headerBytes + len(data)
	switch s, kind := &b.peers[to-1], schema.Kind(data[0]); {
	case kind == schema.KindSnapshot:
		s.snapshotAt[int(b.frame().Tick)%len(s.snapshotAt)] = s.loss.Below(lossOneIn) != 0
		if b.onSnapshot != nil {
			b.onSnapshot(int(to-1), data)
		}
	case kind == schema.KindEvents && b.onEvents != nil:
		b.onEvents(data)
	case kind == schema.KindWelcome && b.welcome.MapName == "":
		if m, err := wire.FromServer().Decode(channel, data); err == nil {
			b.welcome = *m.(*wire.Welcome)
		}
	}
}

// prepare does the clients' part of a tick.
func (b *harness) prepare(inputs []sim.Input) {
	var m wire.Inputs
	tick := b.frame().Tick
	b.inbox = b.inbox[:0]
	for slot := range b.peers {
		s, sent := &b.peers[slot], tick.Add(-b.peers[slot].rttTicks)
		if arrives := &s.snapshotAt[uint32(sent)%uint32(len(s.snapshotAt))]; *arrives {
			s.ack = sent
			s.acked = true
			*arrives = false
		}
		if len(s.recent) == repeatedInputs {
			s.recent = s.recent[:copy(s.recent, s.recent[1:])]
		}
		s.recent = append(s.recent, inputs[slot])
		m.Tick = tick + 1
		m.Inputs = s.recent
		m.Ack = s.ack
		m.HasAck = s.acked
		_, data := b.encoder.Encode(&m)
		b.inbox = append(b.inbox, data...)
		s.inboxEnd = len(b.inbox)
	}
	b.strew()
}

// tick does the server's part of a tick.
func (b *harness) tick() {
	b.ticks++
	due, start := sim.Duration(int64(b.ticks)), 0
	for slot := range b.peers {
		end := b.peers[slot].inboxEnd
		b.session.Handle(due-5*time.Millisecond, transport.Event{Kind: transport.Received, Peer: peerOf(slot), Channel: transport.Unreliable, Data: b.inbox[start:end]})
		start = end
	}
	b.session.Tick(due)
}

// strew maintains the number of entities over the 600 m in the middle of the map: 1% vehicles, 2% live grenades, and
// the rest structures of the two teams.
func (b *harness) strew() {
	if b.Entities == 0 {
		return
	}
	var have [sim.Mover + 1]int
	for i := range b.frame().Entities {
		have[b.frame().Entities[i].Kind]++
	}
	wanted := [sim.Mover + 1]int{sim.Vehicle: b.Entities / 100, sim.Projectile: b.Entities / 50, sim.Buildable: b.Entities - 3*b.Entities/100}
	for kind, count := range wanted {
		if kind == int(sim.Projectile) {
			count = min(count, have[kind]+1) // add one at a time, or they would all explode together
		}
		for range count - have[kind] {
			above := geom.V(b.random.Between(-300, 300), b.world.Level().Bounds().Max.Y, b.random.Between(-300, 300))
			if ground, ok := b.world.Level().Raycast(above, geom.V(0, -1, 0), 1000); ok {
				c := sim.Command{Kind: sim.Place, What: sim.EntityKind(kind), Feet: above.Raised(-ground.DistanceM), Yaw: b.random.Angle()}
				c.Team = sim.TeamA + sim.Team(b.random.Below(2))
				if c.What == sim.Projectile {
					c.Feet = c.Feet.Raised(1.5)
					c.Velocity = geom.Direction(c.Yaw, geom.Degrees(30)).Scale(15)
				}
				b.session.Order(c)
			}
		}
	}
}
