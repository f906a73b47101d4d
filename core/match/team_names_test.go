package match_test

import (
	"strings"
	"testing"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

func TestTheLongestTeamNamesFitOneMessageAndComeBack(t *testing.T) {
	for _, letter := range []string{"a", `"`, "<", "谷"} {
		var names match.TeamNames
		for i := range names {
			names[i] = strings.Repeat(letter, match.MaxTeamNameBytes/len(letter))
		}
		data := names.JSON(sim.MaxTeams)
		parsed, err := match.ParseTeamNames(data)
		if err != nil || parsed != names || len(data) > wire.MaxGameBytes {
			t.Errorf("%d bytes gave %q: %v", len(data), parsed, err)
		}
	}
	if _, err := match.ParseTeamNames([]byte(`["a\u001b[2J"]`)); err == nil {
		t.Error("a control character is taken")
	}
}
