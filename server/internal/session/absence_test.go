package session

import (
	"testing"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/wire"
)

func TestOnlyTheLatestToGoAreRemembered(t *testing.T) {
	var s Session
	var rejoinKeys []wire.RejoinKey
	for range maxAbsences + 1 {
		rejoinKeys = append(rejoinKeys, s.newSecret())
		s.remember(&client{stage: playing, team: sim.TeamB, standing: standing{rejoinKey: rejoinKeys[len(rejoinKeys)-1]}})
	}
	for i, want := range []sim.Team{sim.NoTeam, sim.TeamB} {
		var c client
		if s.recognise(&c, rejoinKeys[i]); c.team != want {
			t.Errorf("player %d came back to team %d", i, c.team)
		}
	}
}
