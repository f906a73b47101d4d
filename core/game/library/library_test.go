package library_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

func namesOf(scripts []scripted.Script) string {
	var names []string
	for _, s := range scripts {
		names = append(names, s.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestEachWorksAloneAndBringsOnlyWhatItNeeds(t *testing.T) {
	others := map[string]string{"jump_pad": "jump_pad jump_pad_flight", "capture_the_flag": "flag"}
	for _, name := range library.Names() {
		want, differs := others[name]
		if !differs {
			want = name
		}
		equal(t, "the mechanics of "+name, namesOf(compile(t, nil, name).Mechanics), want)
	}
	equal(t, "the scripts with nothing on", len(compile(t, nil).Files), 0)
}

func TestAllTogetherLeaveRoomForTheDesigner(t *testing.T) {
	g := compile(t, nil, library.Names()...)
	d := g.Game.Declaration()
	equal(t, "the scripts that are used", len(g.Files), len(library.Files()))
	within(t, "the bytes that are left of a player's variables", 4*(decl.PlayerWords-d.Player.Words()), 80, 256)
	within(t, "the buttons", len(d.Buttons), 1, 4)
	within(t, "the mechanics", len(g.Mechanics), 1, scripted.MaxMechanics/2)
}

func TestAClientCompilesTheSameGameFromWhatItIsSent(t *testing.T) {
	g := compile(t, gd("moves/dash.gd", `extends "res://addons/salient/library/dash.gd"`), library.Names()...)
	sent, err := scripted.Compile(nil, g.ClientFiles)
	must(t, err)
	equal(t, "the hash", sent.Game.Hash(), g.Game.Hash())
	if slices.ContainsFunc(g.ClientFiles, func(f script.File) bool { return strings.Contains(f.Path, "capture") }) {
		t.Error("clients are sent the mode")
	}
}

func TestTheGamesOwnScriptTakesThePlaceOfTheLibrarys(t *testing.T) {
	g := compile(t, gd("jump_pad.gd", "extends SalientTriggerMechanic"), "jump_pad")
	equal(t, "the mechanics", namesOf(g.Mechanics), "jump_pad")
	equal(t, "the files", len(g.Files), 1)

	upward := gd("dash.gd", `extends "res://addons/salient/library/dash.gd"
func start(player: SalientPlayer) -> void:
	super(player)
	player.velocity.y = 10.0
`)
	m := scene{own: upward}.play(t)
	id := m.Add(sim.TeamA, geom.Vec3{})
	equal(t, "dashes", m.count(m.hold(id, m.Button("dash"), 10), "dash.dashed"), 1)
	within(t, "the height", m.Player(id).Feet.Y, 1.5, 2)
}

func TestAMistakeIsNamed(t *testing.T) {
	_, err := library.With(nil, "dsah")
	if err == nil || !strings.Contains(err.Error(), `did you mean "dash"?`) {
		t.Errorf("a misspelt name gives %v", err)
	}
	_, err = library.With(gd("big_dash.gd", `extends "res://addons/salient/library/dash.gd"`))
	if err == nil || !strings.Contains(err.Error(), "big_dash.gd:1") || !strings.Contains(err.Error(), "must be named dash.gd") {
		t.Errorf("an heir of another name gives %v", err)
	}
	l := withTriggers(placed("jump_pad", geom.Vec3{}, number("speed", 900))).level(t)
	_, err = compile(t, nil, "jump_pad").Game.NewWorld(l, rulesOf(t, ""), 1)
	if err == nil || !strings.Contains(err.Error(), `trigger "Node"`) || !strings.Contains(err.Error(), "speed: 900 is out of its range") {
		t.Errorf("a value out of range gives %v", err)
	}
}

// Every player does all that they can, at a wall that is too high to climb, which is what costs the most.
func TestAllTogetherStayWithinTheirStepsAndAllocateNothing(t *testing.T) {
	s := withTriggers(placed("pickup", geom.V(0, 0, -1)), placed("damage_zone", geom.V(3, 0, -1), number("damage_per_second", 1)))
	s.boxes = []geom.Box{wall(2, 1, 9)}
	m := s.play(t, library.Names()...)
	ids := []sim.ID{m.Add(sim.TeamA, geom.V(0, 0, -1)), m.Add(sim.TeamA, geom.V(3, 0, -1))}
	load := m.World.Declaration().Player.Field("script.load")
	tick := func() {
		for _, id := range ids {
			*m.Input(id) = sim.Input{Forward: sim.MaxAxis, Buttons: m.World.Buttons() &^ (sim.StanceButtons | sim.Fire)}
			if m.Frame.Tick%50 == 0 {
				m.Input(id).Buttons = 0
			}
		}
		m.Tick()
	}
	for range 5 * second {
		tick()
		if carried := load.Int(m.Player(ids[0]).Words[:], 0); carried > 5000 {
			t.Fatalf("%d steps are carried over from tick %d", carried, m.Frame.Tick)
		}
	}
	equal(t, "allocations in a tick", testing.AllocsPerRun(100, tick), 0)
}
