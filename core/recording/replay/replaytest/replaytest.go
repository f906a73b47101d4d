// Package replaytest plays matches of bots straight against the simulation, for tests of what
// records and plays them.
//
// Its API is not stable: only other parts of Salient should import it.
package replaytest

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// Seed is the random seed of every match.
const Seed = 7

// A Match has bots that spawn within range of an enemy, so that they fight all the time. Each second
// its mode sends the message "clock" with the number of seconds, and gives the first bot 10 points.
type Match struct {
	World *sim.World
	Frame *sim.Frame
	// Info goes into the header. It may be changed before the first step.
	Info replay.Match
	// Order, unless it is nil, adds commands to each step before it is played.
	Order func(s *replay.Step)

	spare  *sim.Frame
	random geom.Random
	bots   []*bot.Bot
	view   client.View
}

// New returns a match of two teams on a built-in map. Its ticks start just before they wrap.
func New(t testing.TB, mapName string, bots int) *Match {
	t.Helper()
	return NewOf(t, nil, mapName, bots)
}

// NewOf is New for any game. Its bots press each of the game's buttons in turn, and move its axes.
func NewOf(t testing.TB, g *game.Game, mapName string, bots int) *Match {
	t.Helper()
	l, err := maps.Open(mapName, rules.Default())
	if err != nil {
		t.Fatal(err)
	}
	world, err := g.NewWorld(l, rules.Default(), 1)
	if err != nil {
		t.Fatal(err)
	}
	m := &Match{World: world, Frame: world.NewFrame(1<<32 - 100), spare: &sim.Frame{}, random: Seed}
	m.Info = replay.Match{Mode: "skirmish", Seed: Seed, Teams: 2, Scoring: match.DefaultScoring()}
	for range bots {
		m.bots = append(m.bots, bot.New(m.random.Uint64()))
	}
	return m
}

// Step plays a tick. The step's frame and events are valid until the next.
func (m *Match) Step() replay.Step {
	s := replay.Step{Inputs: make([]sim.Input, len(m.bots))}
	for slot := range m.bots {
		id, team := sim.NewID(slot, 1), sim.Solo
		if teams := m.Info.Teams.Count(); teams > 0 {
			team = sim.TeamA + sim.Team(slot%teams)
		}
		switch p := m.Frame.Player(id); {
		case p == nil:
			s.Commands = append(s.Commands, sim.Command{Kind: sim.Join, Player: id, Team: team}, m.spawn(id, team))
			s.Annotations = append(s.Annotations, replay.Annotation{Kind: replay.Joined, Player: id, Team: team, Name: fmt.Sprint("Bot ", slot+1), Data: []byte("khaki")})
		case !p.Alive() && m.World.RespawnTicks(p) == 0:
			s.Commands = append(s.Commands, m.spawn(id, team))
		default:
			s.Inputs[slot] = m.think(slot)
		}
	}
	if age := m.Frame.Age + 1; age%sim.TickRate == 0 {
		s.Annotations = append(s.Annotations, replay.Annotation{Kind: replay.Message, Name: "clock", Data: fmt.Append(nil, age/sim.TickRate)},
			replay.Annotation{Kind: replay.Score, Player: sim.NewID(0, 1), Amount: 10})
	}
	if m.Order != nil {
		m.Order(&s)
	}
	s.Events = m.World.Advance(m.spare, m.Frame, s.Inputs, s.Commands)
	s.Commands = append(s.Commands, sim.Internal.Verdicts(m.World)...)
	m.Frame, m.spare = m.spare, m.Frame
	s.Frame = m.Frame
	return s
}

// think gives the bot's input a ViewTime like a real client's.
func (m *Match) think(slot int) sim.Input {
	m.view.Fill(m.World, m.Frame, slot)
	in := m.bots[slot].Think(m.World, &m.view).Input()
	turn := slot + int(m.Frame.Age)/(sim.TickRate/2)
	if buttons := len(m.World.Declaration().Buttons); buttons > 0 {
		in.Buttons |= 1 << (decl.FirstButtonBit + turn%buttons)
	}
	for axis := range m.World.Declaration().Axes {
		in.Axes[axis] = int8(37 * turn)
	}
	phase := uint8(m.Frame.Age % 3)
	in.ViewTime, in.Seed = sim.ViewTime{Age: uint8(slot%5) + 3 + phase}, sim.Seed(Seed, m.Frame.ID(slot), m.Frame.Tick.Add(1))
	if in.Buttons&sim.Fire != 0 {
		in.ViewTime.Span = 3
		in.ViewTime.Known = 3
		in.ViewTime.Blend = uint16(phase)*85 + uint16(m.random.Below(16))
	}
	return in
}

func (m *Match) spawn(id sim.ID, team sim.Team) sim.Command {
	l := m.World.Level()
	point := l.Spawns()[m.random.Below(len(l.Spawns()))]
	c := sim.Command{Kind: sim.Spawn, Player: id, Feet: point.Feet, Yaw: point.Yaw, Variant: uint8(m.random.Below(len(m.World.Rules().Loadouts)))}
	if len(m.Frame.Players) == 0 {
		return c
	}
	if enemy := &m.Frame.Players[m.random.Below(len(m.Frame.Players))]; enemy.Alive() && !enemy.Team.Allied(team) {
		above := enemy.Feet.AddScaled(geom.Direction(c.Yaw, 0), -m.random.Between(15, 50)).Raised(10)
		if hit, ok := l.Raycast(above, geom.V(0, -1, 0), 20); ok {
			c.Feet = above.Raised(-hit.DistanceM)
		}
	}
	return c
}

// Record plays some ticks and returns their whole replay. edit, unless nil, may change each step
// after it was played and before it is written.
func (m *Match) Record(t testing.TB, ticks int, edit func(tick int, s *replay.Step)) []byte {
	t.Helper()
	file, _ := m.record(t, ticks, edit, false)
	return file
}

// RecordAndSpectate is Record, and also returns what a spectator of the whole match gets.
func (m *Match) RecordAndSpectate(t testing.TB, ticks int, edit func(tick int, s *replay.Step)) (file, stream []byte) {
	t.Helper()
	return m.record(t, ticks, edit, true)
}

func (m *Match) record(t testing.TB, ticks int, edit func(tick int, s *replay.Step), spectate bool) (whole, stream []byte) {
	t.Helper()
	file := bytes.NewBuffer(replay.Signature())
	for _, record := range replay.Opening(m.World, replay.PackMap(m.World.Level()), m.Info, time.Unix(1_800_000_000, 0)) {
		file.Write(record)
	}
	stream = bytes.Clone(file.Bytes())
	w := replay.NewWriter(m.World, m.Frame, m.Info, func(record replay.Record) { file.Write(record) })
	if spectate {
		w.Spectate(func(record replay.Record) { stream = append(stream, record...) })
	}
	for tick := 1; tick <= ticks; tick++ {
		s := m.Step()
		if tick%replay.SnapshotTicks != 0 {
			s.Frame = nil
		}
		if edit != nil {
			edit(tick, &s)
		}
		if err := w.Add(&s); err != nil {
			t.Fatal(err)
		}
	}
	w.Flush()
	file.Write(replay.End())
	return file.Bytes(), append(stream, replay.End()...)
}
