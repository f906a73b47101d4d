package gdext

import (
	"strconv"
	"testing"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/mode"
)

func TestPlayersVoteWithTheKeysThatTheHUDAndTheDemoShow(t *testing.T) {
	moderation := server.DefaultModerationSettings()
	moderation.VoteKickMin = 2
	s := serve(t, server.Config{Rotation: []string{duelMap(t), "courtyard"}, Mode: mode.Kind{Name: "free_for_all"}, Moderation: &moderation})
	run := play(t, addAddon(t, cloneDemo(t)), "votes.gd", s.Addr(), "--server", s.Addr().String(), "--name", "Ann")
	id, err := strconv.ParseUint(run.Await("warn"), 10, 32)
	must(t, err)
	must(t, s.Warn(sim.ID(id), "be nice", "sam"))
	run.Await("done")
	run.Finish()
}
