package melee

import (
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

func TestABlowHurtsAnEnemyWhoIsWithinReach(t *testing.T) {
	g := game.New("test")
	Declare(g)
	for distanceM, wantHurt := range map[float32]bool{1.5: true, 3: false} {
		match := gametest.New(t, g)
		attacker := match.Add(sim.TeamA, geom.V(0, 0, 0))
		enemy := match.Add(sim.TeamB, geom.V(0, 0, -distanceM))
		health := match.Player(enemy).Health

		match.Press(attacker, match.Button("melee"))
		blows := len(match.Named(match.Run(sim.TickRate), "melee_struck"))
		if hurt := match.Player(enemy).Health < health; hurt != wantHurt || (blows == 1) != wantHurt {
			t.Errorf("at %v m, %d blows landed, and the enemy is hurt: %v", distanceM, blows, hurt)
		}
	}
}
