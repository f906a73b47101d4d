package scriptmode_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/scriptmode"
	"github.com/salient-net/salient/server/mode"
)

// The players of a rig: Ann is on team 1, and Bob on team 2.
var (
	ann = sim.NewID(0, 1)
	bob = sim.NewID(1, 1)
)

// The mechanics of a rig's game.
const (
	crate = `extends SalientEntityMechanic
signal broke(loot: int, at: Vector3)
const MOTION := Motion.KINEMATIC
const HEALTH := 50
var loot: int = 0
func _on_died(entity: SalientEntity, _attacker: SalientPlayer) -> void:
	broke.emit(loot, entity.position)
`
	perk = "extends SalientMechanic\nvar level: int = 1\n"
	wind = "extends SalientMatchMechanic\nvar strength: float = 0.0\n"
)

type everyHook interface {
	mode.Mode
	mode.Scorer
	mode.Spawner
	mode.SpawnOfferer
	mode.Equipper
	mode.TeamApprover
	mode.DamageJudge
	mode.ChatFilter
}

// A rig plays the server's part for one scripted mode, on a hand-made mode.Match and a real simulation.
type rig struct {
	t    *testing.T
	kind mode.Kind
	mode everyHook
	mode.Match
	spare *sim.Frame
	// printed and failures are what the script has reported, and orders what it has ordered beside the simulation's.
	printed, failures []string
	orders            []mode.Command
	// steps are those of the last tick.
	steps int64
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func compile(source string) (*scripted.Game, error) {
	return scripted.Compile(nil, []script.File{
		{Path: "trial.gd", Source: []byte("extends SalientMode\n" + strings.TrimPrefix(source, "\n"))},
		{Path: "crate.gd", Source: []byte(crate)}, {Path: "perk.gd", Source: []byte(perk)}, {Path: "wind.gd", Source: []byte(wind)},
	})
}

func field(t testing.TB) *level.Level {
	a, b := geom.V(-90, 0, -90), geom.V(-90, 0, 90)
	c, d := geom.V(90, 0, 90), geom.V(90, 0, -90)
	block := func(x float32) level.Block { return level.Block{Center: geom.V(x, 1, 0), Half: geom.V(2, 2, 2)} }
	l, err := level.Bake(level.Source{
		Name:   "field",
		Faces:  []level.Face{{Triangle: geom.Triangle{A: a, B: b, C: c}}, {Triangle: geom.Triangle{A: a, B: c, C: d}}},
		Spawns: []level.Spawn{{Team: 1, Name: "camp"}, {Team: 2, Feet: geom.V(0, 0, -20)}},
		Fixtures: level.Fixtures{
			Triggers: []level.Trigger{{Name: "well", Block: block(20)}},
			Sectors:  []level.Sector{{Name: "hill", Order: 3, Block: block(40)}},
			Movers:   []level.Mover{{Name: "gate", Block: block(60), Travel: geom.V(0, 3, 0), Seconds: 1}},
		},
	})
	check(t, err)
	return l
}

// newRig starts a match in play, with Ann and Bob alive at their spawn points. The source follows the line "extends".
func newRig(t *testing.T, source string, changes ...func(*rig, *mode.Settings)) *rig {
	t.Helper()
	g, err := compile(source)
	check(t, err)
	return newRigOf(t, g, changes...)
}

// newRigOf is newRig for a game's first mode.
func newRigOf(t *testing.T, g *scripted.Game, changes ...func(*rig, *mode.Settings)) *rig {
	t.Helper()
	r := &rig{t: t, spare: new(sim.Frame)}
	kinds, err := scriptmode.Kinds(g, scriptmode.Options{Report: r.report, Spent: func(steps int64, _ time.Duration) { r.steps = steps }})
	check(t, err)
	r.kind = kinds[0]
	r.World, err = g.Game.NewWorld(field(t), rules.Default(), 1)
	check(t, err)
	r.Frame = r.World.NewFrame(0)
	r.State = match.State{Teams: 2, Phase: match.Playing, LeftS: 90}
	settings := mode.DefaultSettings()
	for _, change := range changes {
		change(r, &settings)
	}
	settings, err = r.kind.Prepare(settings, r.World.Rules())
	check(t, err)
	made, err := r.kind.New(r.World, settings)
	check(t, err)
	r.mode, _ = made.(everyHook)
	sim.Internal.JudgeDamage(r.World, func(f *sim.Frame, d *sim.PendingDamage) {
		r.Frame = f
		r.mode.JudgeDamage(&r.Match, d)
	})
	r.join(mode.Player{ID: ann, Team: 1, Name: "Ann", Account: "a1", Party: "p1", Kills: 2, Deaths: 3, Score: 4, Loadout: 1})
	r.join(mode.Player{ID: bob, Team: 2, Name: "Bob", Bot: true})
	r.tick(1)
	return r
}

func (r *rig) report(report scripted.Report) {
	if report.Failure {
		r.failures = append(r.failures, report.String())
	} else {
		r.printed = append(r.printed, report.Text)
	}
}

// join asks the mode about a newcomer as the server does, before they are in the frame.
func (r *rig) join(p mode.Player) {
	r.Order(sim.Command{Kind: sim.Join, Player: p.ID, Team: p.Team})
	answer, at := r.mode.Spawn(&r.Match, &p), r.World.Level().Spawns()[p.Team-1]
	if answer.At != nil {
		at = *answer.At
	}
	if !answer.Wait {
		r.Spawn(p.ID, at, answer.Loadout)
		equipped := p
		equipped.Loadout = answer.Loadout
		r.mode.Equip(&r.Match, &equipped, at)
	}
	r.Players = append(r.Players, p)
}

func (r *rig) leave(id sim.ID) {
	r.Order(sim.Command{Kind: sim.Leave, Player: id})
	r.Players = slices.DeleteFunc(r.Players, func(p mode.Player) bool { return p.ID == id })
}

// tick runs some ticks. The mode is also shown the given events in the first.
func (r *rig) tick(count int, events ...sim.Event) {
	for range count {
		var commands []sim.Command
		var placed []*mode.Placed
		for _, c := range r.Commands {
			if c.Kind == mode.Simulate {
				commands = append(commands, c.Sim)
			}
			if c.Placed != nil {
				placed = append(placed, c.Placed)
			}
		}
		r.Commands = nil
		next, current := r.spare, r.Frame
		r.Events = append(r.World.Advance(next, current, nil, commands), events...)
		r.Frame, r.spare = next, current
		for number, p := range placed {
			*p = mode.Placed{Done: true, ID: sim.Internal.Placed(r.World, number)}
		}
		r.mode.Tick(&r.Match)
		for _, c := range r.Commands {
			if c.Kind != mode.Simulate {
				r.orders = append(r.orders, c)
			}
		}
		events = nil
		r.Began = false
		r.Messages = nil
	}
}

// do has the script's _on_message run, from Ann.
func (r *rig) do(name string) {
	r.Messages = []mode.Message{{From: ann, Name: name}}
	r.tick(1)
}

// expect checks what has been printed since the last call, and that nothing has failed.
func (r *rig) expect(lines ...string) {
	r.t.Helper()
	if !slices.Equal(r.printed, lines) || r.failures != nil {
		r.t.Errorf("printed\n%q\nand not\n%q\nwith the failures %q", r.printed, lines, r.failures)
	}
	r.printed = nil
}

// expectFailures checks that each failure since the last call starts as given.
func (r *rig) expectFailures(starts ...string) {
	r.t.Helper()
	if !slices.EqualFunc(r.failures, starts, strings.HasPrefix) {
		r.t.Errorf("the failures are\n%q\nand not\n%q", r.failures, starts)
	}
	r.failures = nil
}

// expectOrders checks the orders of the ticks since the last call, each as its kind, audience and content.
func (r *rig) expectOrders(want ...string) {
	r.t.Helper()
	kinds := map[mode.CommandKind]string{
		mode.Respawn: "respawn", mode.Score: "score", mode.Send: "send", mode.Publish: "publish", mode.Say: "say",
		mode.End: "end", mode.SetTeam: "team", mode.SetGoals: "goals",
	}
	var got []string
	for _, c := range r.orders {
		words := []string{kinds[c.Kind], map[sim.ID]string{ann: "Ann", bob: "Bob"}[c.Player], c.Name, string(c.Data)}
		if c.Team != 0 || c.Points != 0 {
			words = append(words, fmt.Sprint(int(c.Team)+c.Points))
		}
		if c.Goals != nil {
			words = append(words, fmt.Sprint(c.Goals))
		}
		got = append(got, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	if !slices.Equal(got, want) || r.failures != nil {
		r.t.Errorf("ordered\n%s\nand not\n%s\nwith the failures %q", strings.Join(got, "\n"), strings.Join(want, "\n"), r.failures)
	}
	r.orders = nil
}

func (r *rig) entities(kind string) (found []sim.Entity) {
	for _, e := range r.Frame.Entities {
		if r.World.Kind(e.Kind).Name == kind {
			found = append(found, e)
		}
	}
	return found
}
