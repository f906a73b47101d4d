package mode_test

import (
	"testing"

	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func TestNeitherTheDownedNorATanksCrewTakeOrHoldASector(t *testing.T) {
	files, err := library.With(nil, "downed")
	must(t, err)
	compiled, err := scripted.Compile(nil, files)
	must(t, err)
	world, err := compiled.Game.NewWorld(threeSectors(t), rules.Default(), 1)
	must(t, err)
	attacker := sim.Player{Generation: 1, Team: sim.TeamA, Health: 100}
	defender := sim.Player{Generation: 1, Team: sim.TeamB, Health: 100}
	crew, downed := defender, defender
	crew.Enclosed = true
	world.Declaration().Player.Field("downed.is_downed").SetBits(downed.Words[:], 0, 1)
	for name, c := range map[string]struct {
		bodies []sim.Player
		owner  sim.Team
	}{
		"one against one":         {[]sim.Player{attacker, defender}, sim.NoTeam},
		"one against the downed":  {[]sim.Player{attacker, downed, downed}, sim.TeamA},
		"one against a crew":      {[]sim.Player{attacker, crew, crew}, sim.TeamA},
		"a crew and a downed one": {[]sim.Player{crew, downed}, sim.NoTeam},
	} {
		if _, m := contestMiddle(t, world, nil, c.bodies...); m.State.Holds[1].Owner != c.owner {
			t.Errorf("%s: the sector is team %d's, want %d", name, m.State.Holds[1].Owner, c.owner)
		}
	}
}
