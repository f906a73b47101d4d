package allocations

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

var sink string

// measure has one player press the game's button in every tenth of 100 ticks.
func measure(t *testing.T, hook func(p *game.Player, pressed bool)) (Report, error) {
	t.Helper()
	g := game.New("test")
	button := g.Button("shout", game.OneShot)
	shouted := g.Event("shouted")
	g.OnPlayer(game.AfterMove, func(p *game.Player) {
		if p.JustPressed(button) {
			shouted.Emit(p)
		}
	})
	g.OnPlayer(game.AfterMove, func(p *game.Player) { hook(p, p.JustPressed(button)) })
	match := gametest.New(t, g)
	match.Add(sim.TeamA, geom.V(0, 0, 0))
	ticks := make([]Tick, 100)
	for i := range ticks {
		ticks[i].Inputs = make([]sim.Input, 1)
		if i%10 == 0 {
			ticks[i].Inputs[0].Buttons = button
		}
	}
	return Measure(match.World, match.Frame, ticks)
}

func TestAHookThatOnlyQueriesAndEmitsPasses(t *testing.T) {
	report, err := measure(t, func(p *game.Player, _ bool) { p.Near(p.Feet, 10, sim.Enemies) })
	if err != nil || len(report.Findings) > 0 || report.Events["shouted"] != 10 {
		t.Errorf("%+v: %v", report, err)
	}
}

func TestAHookThatAllocatesOnlyOnAPressIsNamed(t *testing.T) {
	report, err := measure(t, func(p *game.Player, pressed bool) {
		if pressed {
			sink = fmt.Sprintf("a shout from the player at %v", p.Feet)
		}
	})
	if err != nil || len(report.Findings) != 1 {
		t.Fatalf("%+v: %v", report, err)
	}
	if f := report.Findings[0]; f.Count < 10 || !strings.HasSuffix(f.File, "allocations_test.go") || !strings.HasPrefix(f.Function, "allocations.measure.func") {
		t.Error(f)
	}
}

func TestAHooksPanicIsAnError(t *testing.T) {
	_, err := measure(t, func(_ *game.Player, pressed bool) {
		if pressed {
			panic("too loud")
		}
	})
	if err == nil || !strings.Contains(err.Error(), "too loud") {
		t.Errorf("got %v", err)
	}
}
