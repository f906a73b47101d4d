package client

import (
	"crypto/sha256"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

// A yard is a small map with one of each fixture, and the store of a client that has it.
type yard struct {
	level   *level.Level
	world   *sim.World
	stream  []byte
	welcome wire.Welcome
}

var theYard = sync.OnceValue(func() *yard {
	var s scene.Scene
	s.Floor(60, 30)
	s.Box(geom.V(4, 0, -1), geom.V(6, 3, 1))
	fixtures := level.Fixtures{
		Ladders:       []level.Ladder{{Foot: geom.V(4, 0, 0), Yaw: 3 * geom.QuarterTurn, HeightM: 3, WidthM: 1}},
		Triggers:      []level.Trigger{{Name: "gate", Block: s.Block(geom.V(-1, 0, -3), geom.V(1, 2, -1))}},
		Movers:        []level.Mover{{Block: s.Block(geom.V(-4, 0, -1), geom.V(-2, 0.2, 1)), Travel: geom.V(0, 3, 0), Seconds: 1, PauseS: 0.5, Usable: true}},
		Destructibles: []level.Destructible{{Block: s.Block(geom.V(-1, 0, -6), geom.V(1, 2, -5)), Health: 50}},
		Vehicles:      []level.VehicleSpawn{{Vehicle: rules.Default().Vehicles[0].Name, Ground: geom.V(0, 0, 3)}},
	}
	l := must(level.Bake(level.Source{Name: "yard", Faces: s.Faces, Fixtures: fixtures}))
	hash, stream, _ := wire.PackMap(l.Encode())
	return &yard{l, must(game.NewWorld(l, rules.Default(), 1)), stream, wire.Welcome{
		Rules: rules.Default(), MapName: "yard", MapHash: hash, MapStreamBytes: len(stream), MapFileBytes: len(l.Encode()),
	}}
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (y *yard) Load(hash [32]byte) *level.Level {
	if hash != y.welcome.MapHash {
		return nil
	}
	return y.level
}

func (*yard) Store([32]byte, []byte, *level.Level) {}

// A fakeServer is a server that sends whatever a test likes to one session.
type fakeServer struct {
	*Session
	tb        testing.TB
	now       time.Duration
	reader    wire.Decoder
	writer    wire.Encoder
	frame     sim.Frame
	baselines *snapshot.Baselines
	deltas    *snapshot.DeltaCache
	encoder   snapshot.Encoder
}

// greeted returns a session that has sent its Hello.
func greeted(tb testing.TB, maps MapStore) *fakeServer {
	return greetedWith(tb, Config{Name: "test", Maps: maps, KillCam: true})
}

func greetedWith(tb testing.TB, config Config) *fakeServer {
	f := &fakeServer{tb: tb, reader: wire.FromClient(), frame: *theYard().world.NewFrame(0)}
	f.Session = must(NewSession(config, f))
	f.baselines = snapshot.NewBaselines(theYard().world)
	f.deltas = snapshot.NewDeltaCache(f.baselines)
	f.Handle(0, transport.Event{Kind: transport.Connected, Peer: transport.ServerPeer})
	for i, team := range []sim.Team{sim.TeamA, sim.TeamB, sim.TeamA} {
		f.frame.Players = append(f.frame.Players, sim.Player{Feet: geom.V(0, 0, -2*float32(i)), Generation: 1, Team: team, Life: 1, Health: 100, HeightCm: 180, Grounded: true})
		f.frame.Players[i].Rounds = [...]uint8{9, 9, 9, 9, 9, 9, 0}
	}
	return f
}

// inTheYard returns a session that is playing. It is handed the rules and the world, which are slow to check.
func inTheYard(tb testing.TB, maps MapStore) *fakeServer {
	f := greeted(tb, maps)
	f.now = 80 * time.Millisecond
	f.rtt.addSample(f.login.finish(f.now))
	f.welcome = &theYard().welcome
	f.world = theYard().world
	f.state = Joining
	f.say(f.nextSnapshot())
	if f.State() != Playing {
		tb.Fatalf("state %v: %v", f.State(), f.Ending())
	}
	return f
}

// Send checks that the client follows the protocol, whatever the server has sent it.
func (f *fakeServer) Send(_ transport.Peer, channel transport.Channel, data []byte) {
	if _, err := f.reader.Decode(channel, data); err != nil || len(data) > transport.MaxUnreliable {
		f.tb.Fatalf("the client sent %d bytes: %v", len(data), err)
	}
}

func (*fakeServer) Disconnect(transport.Peer) {}

func (f *fakeServer) say(m wire.Message) { f.sayRaw(f.writer.Encode(m)) }

func (f *fakeServer) sayRaw(channel transport.Channel, data []byte) {
	f.Handle(f.now, transport.Event{Kind: transport.Received, Channel: channel, Data: data})
}

// nextSnapshot encodes the current frame as the next interval's snapshot, and treats it as acknowledged.
func (f *fakeServer) nextSnapshot() *wire.Snapshot {
	for range snapshot.Interval {
		f.frame.Tick++
		f.baselines.Add(&f.frame)
	}
	interest := snapshot.Interest{Entities: &snapshot.EntitySet{}, Markers: []int{2}}
	for slot := 1; slot < len(f.frame.Players); slot++ {
		interest.Players = append(interest.Players, snapshot.Relevant{Slot: uint16(slot), Weight: 1})
	}
	for _, e := range f.frame.Entities {
		interest.Entities.Add(e.ID.Slot())
	}
	m := &wire.Snapshot{Tick: f.frame.Tick}
	m.BaselineAge, m.Entities = f.encoder.Encode(f.deltas, 0, &interest, wire.MaxEntityBytes)
	f.encoder.Ack(m.Tick)
	return m
}

func (f *fakeServer) wait(d time.Duration) {
	f.now += d
	f.Update(f.now)
}

func offerOf(name string, file []byte) (wire.Offer, []byte) {
	_, stream, _ := wire.Pack(file)
	return wire.Offer{Name: name, Hash: sha256.Sum256(file), StreamBytes: len(stream), FileBytes: len(file)}, stream
}
