package maps

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
)

// sight says who sees whom in a level.
type sight struct {
	level *level.Level
	rules *rules.Rules
}

// sees reports whether two players who stand at some feet see each other's eyes.
func (s sight) sees(a, b geom.Vec3) bool {
	eyeM := s.rules.Stand.EyeHeightM
	return !s.level.Blocked(a.Raised(eyeM), b.Raised(eyeM))
}

func (s sight) seesAny(feet geom.Vec3, others []geom.Vec3) bool {
	return slices.ContainsFunc(others, func(other geom.Vec3) bool { return s.sees(feet, other) })
}

// hiddenPoints returns as many points of one team's ground as of the other's, of which no two enemies see each other.
func (s sight) hiddenPoints(grounds [2][]geom.Vec3, gapM float32) [2][]geom.Vec3 {
	const candidates = 5 * spawnsPerTeam
	var spread, teams [2][]geom.Vec3
	for team := range teams {
		spread[team] = farthestPoints(grounds[team], gapM, candidates)
		teams[team] = spread[team][:min(len(spread[team]), spawnsPerTeam)]
	}
	teams = s.withoutExposed(teams)
	// The smaller team then takes its next point that no enemy sees, until it has none left.
	for len(teams[0]) > 0 && len(teams[1]) > 0 && min(len(teams[0]), len(teams[1])) < spawnsPerTeam {
		team := 0
		if len(teams[1]) < len(teams[0]) {
			team = 1
		}
		at := slices.IndexFunc(spread[team], func(p geom.Vec3) bool { return !slices.Contains(teams[team], p) && !s.seesAny(p, teams[1-team]) })
		if at < 0 {
			break
		}
		teams[team] = append(teams[team], spread[team][at])
		spread[team] = spread[team][at+1:]
	}
	return levelled(teams)
}

// withoutExposed drops the point that sees the largest share of the enemy's, until none sees any.
func (s sight) withoutExposed(teams [2][]geom.Vec3) (kept [2][]geom.Vec3) {
	// seen has, for each point, the enemy's that it sees. counts has how many of those are left, or -1 once it is dropped.
	var seen [2][][]int
	var counts [2][]int
	var left [2]int
	for team, points := range teams {
		seen[team] = make([][]int, len(points))
		counts[team] = make([]int, len(points))
		left[team] = len(points)
	}
	for i, a := range teams[0] {
		for j, b := range teams[1] {
			if s.sees(a, b) {
				seen[0][i], seen[1][j] = append(seen[0][i], j), append(seen[1][j], i)
				counts[0][i]++
				counts[1][j]++
			}
		}
	}
	for {
		most := [2]int{slices.Max(counts[0]), slices.Max(counts[1])}
		if most[0] <= 0 {
			break
		}
		team := 0
		if most[1]*left[1] > most[0]*left[0] {
			team = 1
		}
		dropped := slices.Index(counts[team], most[team])
		counts[team][dropped] = -1
		left[team]--
		for _, enemy := range seen[team][dropped] {
			if counts[1-team][enemy] > 0 {
				counts[1-team][enemy]--
			}
		}
	}
	for team, points := range teams {
		for i, p := range points {
			if counts[team][i] == 0 {
				kept[team] = append(kept[team], p)
			}
		}
	}
	return kept
}
