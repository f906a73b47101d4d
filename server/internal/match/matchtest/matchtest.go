// Package matchtest lets each part of a session be tested alone. It has a roster whose clients' messages can be
// read back, and a simulation to step by hand. Only tests may import it.
package matchtest

import (
	"bytes"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// Slots is the number of player slots in a Fixture.
const Slots = 8

// A Fixture is what the parts of a session share. Its map is a flat field, on which the teams spawn 20 m apart.
type Fixture struct {
	Roster  *roster.Roster
	World   *sim.World
	History *sim.History
	Journal *journal.Journal
	Log     *slog.Logger
	// Entries are those that the journal has recorded, up to the last Step.
	Entries []journal.Entry

	t     testing.TB
	peers map[*roster.Client]transport.Peer
	sent  map[transport.Peer][]wire.Message
}

// New returns a fixture with no clients.
func New(t testing.TB) *Fixture {
	t.Helper()
	ground := geom.Triangle{A: geom.V(-900, 0, -900), B: geom.V(0, 0, 900), C: geom.V(900, 0, -900)}
	field, err := level.Bake(level.Source{
		Name: "field", Faces: []level.Face{{Triangle: ground}},
		Spawns: []level.Spawn{{Team: 1}, {Team: 2, Feet: geom.V(0, 0, -20), Yaw: geom.HalfTurn}},
	})
	Check(t, err)
	world, err := game.NewWorld(field, rules.Default(), 1)
	Check(t, err)
	f := &Fixture{
		World: world, History: new(sim.History), Log: slog.New(slog.DiscardHandler),
		t: t, peers: map[*roster.Client]transport.Peer{}, sent: map[transport.Peer][]wire.Message{},
	}
	f.Roster = roster.New(Slots, sender{f})
	f.Journal = journal.New(recorder{f})
	f.History.Reset(world.NewFrame(0))
	return f
}

// Check ends the test if there is an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Addr returns the address of a numbered test machine.
func Addr(machine int) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, 0, byte(machine >> 8), byte(machine)}), 7777)
}

// Connect returns a new client on a machine, which has yet to say hello.
func (f *Fixture) Connect(machine int) *roster.Client {
	peer := transport.Peer(len(f.peers) + 1)
	c := f.Roster.Connect(peer, Addr(machine))
	f.peers[c] = peer
	return c
}

// Player returns a new client that has a slot in the roster, a name and a full budget. It is not in the simulation yet.
func (f *Fixture) Player(team sim.Team) *roster.Client {
	c := f.Connect(len(f.peers))
	c.Name = fmt.Sprint("player ", len(f.peers))
	c.Team = team
	c.Budget.Fill()
	f.Roster.Enter(c)
	return c
}

// Step runs one tick, in which no one presses anything.
func (f *Fixture) Step(commands ...sim.Command) []sim.Event {
	next, current := f.History.Push()
	idle := make([]sim.Input, Slots)
	for slot := range current.Players {
		idle[slot] = sim.Idle(&current.Players[slot])
	}
	happened := f.World.Advance(next, current, idle, commands)
	f.Journal.Tick(next, idle, commands, happened)
	return happened
}

// Take returns the messages of one type that a client has been sent since the last call for that type.
func Take[M wire.Message](f *Fixture, c *roster.Client) (taken []M) {
	peer := f.peers[c]
	f.sent[peer] = slices.DeleteFunc(f.sent[peer], func(message wire.Message) bool {
		m, ok := message.(M)
		if ok {
			taken = append(taken, m)
		}
		return ok
	})
	return taken
}

type sender struct{ *Fixture }

func (s sender) Send(to transport.Peer, channel transport.Channel, data []byte) {
	message, err := wire.FromServer().Decode(channel, bytes.Clone(data)) // a new decoder, as each reuses its messages
	Check(s.t, err)
	s.sent[to] = append(s.sent[to], message)
}

func (sender) Disconnect(transport.Peer) {}

type recorder struct{ *Fixture }

func (recorder) Begin(*sim.World, *sim.Frame, journal.Match) {}

func (r recorder) Tick(_ *sim.Frame, _ []sim.Input, _ []sim.Command, _ []sim.Event, entries []journal.Entry) {
	r.Entries = append(r.Entries, entries...)
}

func (recorder) End() {}
