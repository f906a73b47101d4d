package scoring

import (
	"testing"

	"github.com/salient-net/salient/core/match"
)

func TestOnlyAnEnemysDeathIsAKillAndEachDeathHasItsPoints(t *testing.T) {
	rule := match.Scoring{Kill: 100, TeamKill: -10, Suicide: -1}
	var a, b Score
	CountKill(rule, &a, &b, false)
	CountKill(rule, &a, &b, false)
	CountKill(rule, &a, &b, true)
	CountKill(rule, &b, &b, true)
	CountKill(rule, &b, &b, false) // in a free-for-all, a player is not their own ally
	CountKill(rule, nil, &a, false)
	if a != (Score{Kills: 2, Deaths: 1, Points: 190}) || b != (Score{Deaths: 5, Points: -2}) {
		t.Errorf("%+v and %+v", a, b)
	}
}
