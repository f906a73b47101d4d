package match_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

func TestAStateComesBackFromItsJSON(t *testing.T) {
	for _, want := range []match.State{
		{Teams: 2, Scores: [sim.MaxTeams]int{1, 2}, Winner: sim.TeamB, Holds: []match.Hold{{Owner: sim.TeamA}}},
		{Teams: sim.MaxTeams, Scores: [sim.MaxTeams]int{15: 9}, Winner: sim.MaxTeams},
		{Teams: match.FreeForAll, WinnerID: sim.NewID(3, 1), WinnerName: "Zoë"},
	} {
		got, err := match.ParseState(want.JSON())
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

func TestAStateThatNoMatchCanHaveIsRefused(t *testing.T) {
	for _, data := range []string{
		`{"teams":1}`, `{"teams":17}`, `{"teams":-1}`, `{"winner":3}`, `{"teams":0,"winner":17}`, `{"holds":[{"owner":3}]}`, `{"winner_id":4294967295}`,
	} {
		if state, err := match.ParseState([]byte(data)); err == nil {
			t.Errorf("%s gave %+v", data, state)
		}
	}
}

func TestOnlyASingleTeamOfTheMatchLeads(t *testing.T) {
	scores := [sim.MaxTeams]int{-2, -1, -1, 5}
	for teams, want := range map[match.Teams]sim.Team{2: sim.TeamB, 3: sim.NoTeam, 4: 4, match.FreeForAll: sim.NoTeam} {
		if got := (&match.State{Teams: teams, Scores: scores}).Leader(); got != want {
			t.Errorf("with %v, team %d leads", teams, got)
		}
	}
}

func TestTheLongestListOfOffersFitsItsMessages(t *testing.T) {
	choice := match.SpawnChoice{Name: strings.Repeat("&", match.MaxSpawnNameBytes), Near: 1<<32 - 1}
	longest := slices.Repeat([]match.SpawnOffer{{SpawnChoice: choice, At: geom.V(-1000.123, 1e-5, 0.1), Blocked: true}}, match.MaxSpawnOffers)
	var got []match.SpawnOffer
	for _, want := range [][]match.SpawnOffer{longest, longest[:1], nil} {
		for _, data := range match.OffersJSON(want, wire.MaxGameBytes) {
			var err error
			got, err = match.ParseOffers(got, data)
			if err != nil || len(data) > wire.MaxGameBytes {
				t.Fatalf("%d bytes: %v", len(data), err)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d offers became %d", len(want), len(got))
		}
	}
}

func TestGoalsArePickedByTheirWeights(t *testing.T) {
	goals, err := match.ParseGoals(match.GoalsJSON([]match.Goal{{RadiusM: 1}, {RadiusM: 2, Weight: 2}}))
	counts := map[float32]int{}
	for lot := range uint64(30) {
		counts[match.PickGoal(goals, lot).RadiusM]++
	}
	if err != nil || counts[1] != 10 || counts[2] != 20 {
		t.Errorf("%v: %v", counts, err)
	}
}
