package gdext

import (
	"testing"

	"github.com/salient-net/salient/server"
)

func TestNetEffectsSoundsAndMarksAMatch(t *testing.T) {
	finish(t, emptyProject(t), "effects.gd", serve(t, server.Config{Map: duelMap(t)}))
}

func TestTheDemoShowsAWoundARevivalAndTheDeployMap(t *testing.T) {
	s := serve(t, server.Config{Map: duelMap(t), Library: []string{"bleeding", "downed", "suppression", "ping"}})
	run := play(t, addAddon(t, cloneDemo(t)), "medics.gd", s.Addr(), "--server", s.Addr().String())
	run.Await("done")
	run.Finish()
}
