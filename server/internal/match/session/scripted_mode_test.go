//go:build cgo

package session_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	gdscript "github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/game/scripted/scriptedtest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	state "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/scriptmode"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

// A memoryReplay records a match as a replay in memory, with its game messages.
type memoryReplay struct {
	t      *testing.T
	game   *game.Game
	file   bytes.Buffer
	writer *replay.Writer
}

func (r *memoryReplay) Begin(world *sim.World, first *sim.Frame, m journal.Match) {
	info := replay.Match{Mode: m.Mode, Seed: m.Seed, Teams: m.Teams, Scoring: m.Scoring}
	write := func(record replay.Record) { r.file.Write(record) }
	write(replay.Signature())
	for _, record := range replay.Opening(world, replay.PackMap(world.Level()), info, time.Unix(0, 0)) {
		write(record)
	}
	r.writer = replay.NewWriter(world, first, info, write)
}

func (r *memoryReplay) Tick(after *sim.Frame, inputs []sim.Input, commands []sim.Command, events []sim.Event, entries []journal.Entry) {
	step := replay.Step{Frame: after, Inputs: inputs, Commands: commands, Events: events}
	for _, e := range entries {
		if e.Kind == journal.Message {
			step.Annotations = append(step.Annotations, replay.Annotation{Kind: replay.Message, Name: e.Name, Data: e.Data})
		}
	}
	check(r.t, r.writer.Add(&step))
}

func (*memoryReplay) End() {}

// verify plays the match again with no mode, and returns its last game message of each name.
func (r *memoryReplay) verify() map[string]string {
	r.writer.Flush()
	r.file.Write(replay.End())
	reader, err := replay.Open(bytes.NewReader(r.file.Bytes()), int64(r.file.Len()))
	check(r.t, err)
	_, err = reader.Verify(recording.BuildOf(r.game), 0)
	check(r.t, err)
	cursor, err := reader.Seek(reader.Last())
	check(r.t, err)
	messages := map[string]string{}
	for _, message := range cursor.State().Messages {
		messages[message.Name] = string(message.Data)
	}
	return messages
}

// newMatchOfScriptedMode starts one of the modes of scriptedtest. Anything that its script reports fails the test.
func newMatchOfScriptedMode(t *testing.T, name string, on *level.Level, fillBots int) (*match, *memoryReplay) {
	g, err := gdscript.Compile(nil, scriptedtest.Modes())
	check(t, err)
	kinds, err := scriptmode.Kinds(g, scriptmode.Options{Report: func(r gdscript.Report) { t.Error(r) }})
	check(t, err)
	kind := kinds[slices.IndexFunc(kinds, func(k mode.Kind) bool { return k.Name == name })]
	recorder := &memoryReplay{t: t, game: g.Game}
	m := newMatch(t, setup{game: g.Game, level: on, mode: kind, settings: brief(), configure: func(c *session.Config) {
		c.Recorder = recorder
		c.FillBots = fillBots
		c.Game = nil
		check(t, c.Arena.SetScripts(g))
	}})
	m.game = nil // the clients get the mechanics from the server
	return m, recorder
}

func TestTheScriptedGunGameIsPlayedToAWin(t *testing.T) {
	m, recorder := newMatchOfScriptedMode(t, "gun_game", courtyard(t), 8)
	ladder := []string{"submachine_gun", "rifle", "sniper_rifle"}
	m.onTick = func(f *sim.Frame) {
		for slot := range f.Players {
			if p := &f.Players[slot]; p.Alive() && m.server.State().Phase != state.Results {
				if !slices.Contains(ladder, m.world.Weapon(p).Name) || m.world.WeaponIn(p, 1) != nil || p.Team != sim.Solo {
					t.Fatalf("in tick %d a player of team %d holds %s, or has a second weapon", f.Tick, p.Team, m.world.Weapon(p).Name)
				}
			}
		}
	}
	m.joinBots(2, typical)
	first := m.players[0]
	m.until("the results", 3*time.Minute, func() bool { return first.Match().Phase == state.Results })
	m.run(500 * ms)
	winner, _ := first.Member(first.Match().WinnerID)
	if winner.Kills != len(ladder) {
		t.Errorf("the winner is %+v, and should have one kill with each weapon since the warm-up", winner)
	}
	if !slices.ContainsFunc(first.Messages(), func(line client.Message) bool { return line.Text == winner.Name+" wins" }) {
		t.Errorf("no line says that %s wins", winner.Name)
	}
	recorder.verify()
}

func TestScriptedCaptureTheFlagIsWonByBots(t *testing.T) {
	base := func(name string, z float32) level.Trigger {
		return level.Trigger{Name: name, Block: level.Block{Center: geom.V(10, 1, z), Half: geom.V(2, 2, 2)}}
	}
	for name, on := range map[string]*level.Level{
		"at the spawns": field(t, 15),
		"at triggers":   furnished(t, 15, level.Fixtures{Triggers: []level.Trigger{base("flag_1", 0), base("flag_2", -15)}}),
	} {
		t.Run(name, func(t *testing.T) { playCaptureTheFlag(t, on) })
	}
}

func playCaptureTheFlag(t *testing.T, on *level.Level) {
	m, recorder := newMatchOfScriptedMode(t, "capture_the_flag", on, 0)
	flags := func() (found []sim.Entity) {
		for _, e := range m.frame().Entities {
			if m.world.Kind(e.Kind).Name == "flag" {
				found = append(found, e)
			}
		}
		return found
	}
	carrier := func() sim.ID {
		for _, flag := range flags() {
			if flag.Owner != 0 {
				return flag.Owner
			}
		}
		return 0
	}
	m.joinBots(2, typical)
	first := m.players[0]
	m.until("the warm-up is over", 5*time.Second, func() bool { return first.Match().Phase == state.Playing })
	m.until("a flag is taken", 2*time.Minute, func() bool { return carrier() != 0 })
	taker := carrier()
	late := m.join(typical)
	m.run(300 * ms)
	if !slices.ContainsFunc(late.Messages(), func(message client.Message) bool {
		return message.Name == state.ShownMessage(0) && strings.Contains(string(message.Data), fmt.Sprintf(`"i:%d"`, taker))
	}) {
		t.Error("one who joins late is not told of the carrier")
	}
	// The bots fight, so that carrier may have died by now.
	m.until("a flag is carried", 2*time.Minute, func() bool { return carrier() != 0 })
	taker = carrier()
	feet := m.frame().Player(taker).Feet
	if !slices.ContainsFunc(flags(), func(e sim.Entity) bool { return e.Owner == taker && e.Position.Sub(feet).Flat().Length() < 0.5 }) {
		t.Errorf("the carrier is at %v, and the flags are %+v", feet, flags())
	}
	m.server.Order(sim.Command{Kind: sim.Damage, Entity: taker, Amount: 1000})
	m.run(100 * ms)
	if !slices.ContainsFunc(flags(), func(e sim.Entity) bool { return e.Owner == 0 && e.Position.Sub(feet).Length() < 2 }) || len(flags()) != 2 {
		t.Errorf("the carrier died at %v, and the flags are %+v", feet, flags())
	}

	m.until("the results", 10*time.Minute, func() bool { return first.Match().Phase == state.Results })
	m.run(500 * ms)
	result := first.Match()
	captures := 0
	for _, message := range first.Messages() {
		if message.Name == state.SignalMessage && strings.Contains(string(message.Data), "capture_the_flag.flag_captured") {
			captures++
		}
	}
	if result.Winner == sim.NoTeam || result.Scores[result.Winner-1] != 3 || captures != result.Scores[0]+result.Scores[1] {
		t.Errorf("the result is %+v, after %d signals of a capture", result, captures)
	}
	if shown := recorder.verify()[state.ShownMessage(0)]; !strings.Contains(shown, "capture_the_flag.carriers") {
		t.Errorf("the replay shows %q", shown)
	}
}
