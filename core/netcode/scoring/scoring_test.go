package scoring

import "testing"

func TestOnlyAnEnemysDeathIsAKillAndAnyOtherCostsAPoint(t *testing.T) {
	var a, b Score
	CountKill(&a, &b, true)
	CountKill(&a, &b, true)
	CountKill(&a, &b, false)
	CountKill(&b, &b, false)
	CountKill(nil, &a, true)
	if a != (Score{Kills: 2, Deaths: 1, Points: 1}) || b != (Score{Deaths: 4, Points: -1}) {
		t.Errorf("%+v and %+v", a, b)
	}
}
