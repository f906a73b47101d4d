package allocations

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/examples"
	trace "github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/tools/internal/check/parity"
)

var sink string

func check(t *testing.T, g *game.Game, players, ticks int) ([]Finding, error) {
	t.Helper()
	match := trace.Match{Game: g, Map: "courtyard", Rules: rules.Default(), Seed: 1, Slots: players}
	return Check(t.Context(), parity.Recording{Match: match, Teams: 2, Ticks: ticks})
}

func TestASteadyTickWithTheThreeExamplesAllocatesNothing(t *testing.T) {
	g := examples.Game.Extend("counted")
	// The bots must use the game's buttons, or most of its code would not run.
	var pressed sim.Buttons
	g.OnPlayer(game.AfterWeapons, func(p *game.Player) { pressed |= p.Input.Buttons })
	if findings, err := check(t, g, 64, 1200); err != nil || len(findings) > 0 {
		t.Errorf("%v: %v", findings, err)
	}
	if all := sim.Buttons(g.Declaration().ButtonBits()); pressed != all {
		t.Errorf("the bots pressed %b of %b", pressed, all)
	}
}

func TestASteadyTickWithEveryFeatureAndTheWholeLibraryAllocatesNothing(t *testing.T) {
	drills, err := parity.Drills()
	if err != nil {
		t.Fatal(err)
	}
	// Bots add what no drill has, such as one feature in the midst of another.
	bots := parity.Recording{Match: drills.Match, Teams: 2, Ticks: 600}
	bots.Level = nil
	bots.Map = "courtyard"
	bots.Slots = 32
	for name, match := range map[string]parity.Recording{"drills": drills, "bots": bots} {
		if findings, err := Check(t.Context(), match); err != nil || len(findings) > 0 {
			t.Errorf("%s: %v: %v", name, findings, err)
		}
	}
}

func TestAHookThatAllocatesOnlyOnAPressIsNamed(t *testing.T) {
	g := game.New("test")
	button := g.Button("shout", game.OneShot)
	g.OnPlayer(game.AfterMove, func(p *game.Player) { p.Near(p.Feet, 10, sim.Enemies) })
	g.OnPlayer(game.AfterWeapons, func(p *game.Player) {
		if p.JustPressed(button) {
			sink = fmt.Sprintf("a shout from the player at %v", p.Feet)
		}
	})
	findings, err := check(t, g, 16, 600)
	if err != nil || len(findings) != 1 {
		t.Fatalf("%v: %v", findings, err)
	}
	if f := findings[0]; !strings.HasSuffix(f.File, "allocations_test.go") || f.Function != "allocations."+t.Name()+".func2" {
		t.Error(f)
	}
}

func TestAHooksPanicIsAnError(t *testing.T) {
	g := game.New("test")
	g.OnMatch(game.BeforeMove, func(*game.Step) { panic("too loud") })
	if _, err := check(t, g, 1, 1); err == nil || !strings.Contains(err.Error(), "too loud") {
		t.Errorf("got %v", err)
	}
}
