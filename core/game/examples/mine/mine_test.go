package mine

import (
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

func TestAMineSparesItsOwnerAndHurtsAnEnemyWhoWalksOntoIt(t *testing.T) {
	g := game.New("test")
	Declare(g)
	match := gametest.New(t, g)
	owner := match.Add(sim.TeamA, geom.V(0, 0, 0))
	enemy := match.Add(sim.TeamB, geom.V(0, 0, 10))
	health := match.Player(owner).Health

	if laid := match.Named(match.Press(owner, match.Button("lay_mine")), "mine_laid"); len(laid) != 1 {
		t.Fatalf("%d mines were laid", len(laid))
	}
	match.Run(5 * sim.TickRate)
	match.Input(owner).Forward = sim.MaxAxis
	match.Input(enemy).Forward = sim.MaxAxis
	match.Run(3 * sim.TickRate)
	if match.Player(owner).Health != health || match.Player(enemy).Health == health {
		t.Errorf("the owner's health is %d, and the enemy's %d", match.Player(owner).Health, match.Player(enemy).Health)
	}
}
