package dash

import (
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

func TestADashCoversTwoMetresAndThenRecharges(t *testing.T) {
	g := game.New("test")
	Declare(g)
	match := gametest.New(t, g)
	player := match.Add(sim.TeamA, geom.V(0, 0, 0))
	dashes := func() int { return len(match.Named(match.Press(player, match.Button("dash")), "dashed")) }

	if dashes() != 1 {
		t.Fatal("the first press did not dash")
	}
	match.Run(sim.TickRate)
	if forwardM := -match.Player(player).Feet.Z; forwardM < 2 || forwardM > 3 {
		t.Errorf("the dash covered %v m", forwardM)
	}
	if dashes() != 0 {
		t.Error("it dashed again after one second")
	}
	match.Run(sim.TickRate)
	if dashes() != 1 {
		t.Error("it had not recharged after two seconds")
	}
}
