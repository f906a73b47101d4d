package bot_test

import (
	"testing"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/sim"
)

func TestABotTapsAndHoldsAGamesButtonsAndMovesItsAxes(t *testing.T) {
	g := game.New("controls")
	tap, hold := g.Button("tap", game.OneShot), g.Button("hold", game.Held)
	g.Axis("lean", "", "")
	var s scene.Scene
	s.Floor(500, 500)
	var last client.Controls
	var taps, holds, heldTicks int
	leans := map[float32]bool{}
	playGame(t, g, [2]sim.Team{sim.TeamA, sim.TeamB}, &s, 1, geom.V(0, 0, -10), 60, func(c client.Controls, _ *client.View) {
		if c.Buttons&last.Buttons&tap != 0 || c.Buttons&^(sim.AllButtons|tap|hold) != 0 || c.Axes[1] != 0 {
			t.Fatalf("%+v after %+v", c, last)
		}
		if c.Buttons&tap != 0 {
			taps++
		}
		if c.Buttons&hold != 0 {
			heldTicks++
		}
		if c.Buttons&^last.Buttons&hold != 0 {
			holds++
		}
		leans[c.Axes[0]] = true
		last = c
	})
	if taps < 12 || holds < 10 || heldTicks < 12*holds || !leans[-1] || !leans[0] || !leans[1] || len(leans) < 5 {
		t.Errorf("in a minute: %d taps, %d holds for %d ticks, and the axis at %v", taps, holds, heldTicks, leans)
	}
}

func TestABotFiresAtWhoeverIsNotItsAlly(t *testing.T) {
	var s scene.Scene
	s.Floor(500, 500)
	for teams, want := range map[[2]sim.Team]bool{{sim.Solo, sim.Solo}: true, {1, 3}: true, {16, 2}: true, {3, 3}: false} {
		fired := false
		playGame(t, nil, teams, &s, 1, geom.V(0, 0, -20), 3, func(c client.Controls, _ *client.View) {
			fired = fired || c.Buttons&sim.Fire != 0 && c.Slot == 0
		})
		if fired != want {
			t.Errorf("with the teams %v the bot fired: %v", teams, fired)
		}
	}
}
