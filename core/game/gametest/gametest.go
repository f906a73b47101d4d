// Package gametest runs a game's mechanics in a test, with no server and no clock.
package gametest

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A Match is a simulation whose inputs hold until they are changed. A hook's panic fails the test.
type Match struct {
	World *sim.World
	// Frame is the newest.
	Frame *sim.Frame
	// Commands are for the next tick.
	Commands []sim.Command

	t      testing.TB
	spare  *sim.Frame
	inputs []sim.Input
}

// New returns a match of a game with the default rules, on a floor that reaches 100 m from the origin each way.
func New(t testing.TB, g *game.Game) *Match {
	t.Helper()
	const halfM = 100
	corners := [...]geom.Vec3{geom.V(-halfM, 0, -halfM), geom.V(-halfM, 0, halfM), geom.V(halfM, 0, halfM), geom.V(halfM, 0, -halfM)}
	floor, err := level.Bake(level.Source{Name: "floor", Faces: []level.Face{
		{Triangle: geom.Triangle{A: corners[0], B: corners[1], C: corners[2]}},
		{Triangle: geom.Triangle{A: corners[0], B: corners[2], C: corners[3]}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return On(t, g, floor, rules.Default(), 1)
}

// On is New for a map, rules and a number of workers of the test's own.
func On(t testing.TB, g *game.Game, l *level.Level, r rules.Rules, workers int) *Match {
	t.Helper()
	world, err := g.NewWorld(l, r, workers)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(world.Close)
	return &Match{World: world, Frame: world.NewFrame(0), t: t, spare: new(sim.Frame), inputs: make([]sim.Input, 0, sim.MaxPlayers)}
}

// Add spawns a player who faces -Z, and runs the two ticks that put them on the ground.
func (m *Match) Add(team sim.Team, feet geom.Vec3) sim.ID {
	m.t.Helper()
	id := m.Join(team, feet)
	m.Run(2)
	return id
}

// Join is Add that runs no tick, so that many players can spawn in the next.
func (m *Match) Join(team sim.Team, feet geom.Vec3) sim.ID {
	id := sim.NewID(len(m.inputs), 1)
	m.inputs = append(m.inputs, sim.Input{})
	m.Commands = append(m.Commands, sim.Command{Kind: sim.Join, Player: id, Team: team}, sim.Command{Kind: sim.Spawn, Player: id, Feet: feet})
	return id
}

// Player returns a player in the newest frame.
func (m *Match) Player(id sim.ID) *sim.Player { return m.Frame.Player(id) }

// Input returns a player's input, to change.
func (m *Match) Input(id sim.ID) *sim.Input { return &m.inputs[id.Slot()] }

// Button returns the game's button with a name.
func (m *Match) Button(name string) sim.Buttons {
	m.t.Helper()
	at := slices.IndexFunc(m.World.Declaration().Buttons, func(b decl.Button) bool { return b.Name == name })
	if at < 0 {
		m.t.Fatalf("the game has no button %q", name)
	}
	return 1 << (decl.FirstButtonBit + at)
}

// Press holds a player's buttons for one tick, and returns that tick's events.
func (m *Match) Press(id sim.ID, buttons sim.Buttons) []sim.Event {
	m.t.Helper()
	m.Input(id).Buttons |= buttons
	events := m.Run(1)
	m.Input(id).Buttons &^= buttons
	return events
}

// Tick runs one tick, and allocates nothing itself. The events are valid until the next.
func (m *Match) Tick() []sim.Event {
	for slot := range m.inputs {
		m.inputs[slot].Seed = sim.Seed(1, sim.NewID(slot, 1), m.Frame.Tick+1)
	}
	events := m.World.Advance(m.spare, m.Frame, m.inputs, m.Commands)
	m.Frame, m.spare = m.spare, m.Frame
	m.Commands = m.Commands[:0]
	if fault := m.World.Fault(); fault != nil {
		m.t.Fatal(fault)
	}
	return events
}

// Run runs some ticks, and returns their events.
func (m *Match) Run(ticks int) (events []sim.Event) {
	m.t.Helper()
	for range ticks {
		events = append(events, m.Tick()...)
	}
	return events
}

// Named returns those of some events that are the game's event with a name.
func (m *Match) Named(events []sim.Event, name string) []sim.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e sim.Event) bool {
		declared := m.World.Declaration().Event(uint8(e.Kind))
		return declared == nil || declared.Path() != name
	})
}
