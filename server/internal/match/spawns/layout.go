package spawns

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

// ampleTeamPoints is how many of a map's points for any team each team must get, for no more to be made.
const ampleTeamPoints = 8

// A layout says which points each team has.
type layout struct {
	byTeam [sim.Solo + 1][]level.Spawn
	// spare is what a free-for-all falls back on.
	spare []level.Spawn
}

// layOut follows the map where it provides for the match's teams. Where it does not, the ground around its points is
// divided between the teams, or in a free-for-all is open to everyone.
func layOut(world *sim.World, teams match.Teams, random geom.Random) (plan layout, err error) {
	all := world.Level().Spawns()
	shared := pointsOf(all, sim.NoTeam)
	switch {
	case teams.Count() == 2 || providesFor(all, teams):
		for team := sim.TeamA; teams.Has(team); team++ {
			plan.byTeam[team] = pointsOf(all, team)
			if len(plan.byTeam[team]) == 0 {
				return plan, fmt.Errorf("the map has no spawn point for team %d", team)
			}
		}
	case len(all) == 0:
		return plan, errors.New("the map has no spawn point")
	case teams == match.FreeForAll:
		plan.byTeam[sim.Solo] = shared
		plan.spare = withOpenGround(world, all, random)
	case len(shared) >= ampleTeamPoints*teams.Count():
		copy(plan.byTeam[sim.TeamA:], divide(shared, teams.Count()))
	default:
		copy(plan.byTeam[sim.TeamA:], divide(withOpenGround(world, all, random), teams.Count()))
	}
	return plan, nil
}

// pointsOf returns the points that are for a team, or for any.
func pointsOf(all []level.Spawn, team sim.Team) []level.Spawn {
	return slices.DeleteFunc(slices.Clone(all), func(point level.Spawn) bool { return point.Team != 0 && sim.Team(point.Team) != team })
}

// providesFor reports whether each team has points of its own.
func providesFor(all []level.Spawn, teams match.Teams) bool {
	for team := range teams.Count() {
		if !slices.ContainsFunc(all, func(point level.Spawn) bool { return int(point.Team) == team+1 }) {
			return false
		}
	}
	return teams != match.FreeForAll
}

func centreOf(points []level.Spawn) (centre geom.Vec3) {
	for _, point := range points {
		centre = centre.AddScaled(point.Feet, 1/float32(len(points)))
	}
	return centre
}

// divide makes some groups of points that lie far from each other. They take a third of the points, and the rest are
// the gaps between them. With fewer points than groups, some groups share one.
func divide(points []level.Spawn, count int) [][]level.Spawn {
	size := min(max(len(points)/(3*count), ampleTeamPoints/2), max(len(points)/count, 1))
	anchors := spreadAnchors(points, count)
	groups := make([][]level.Spawn, count)
	free := slices.Clone(points)
	for range size {
		for i, anchor := range anchors {
			if len(free) == 0 {
				free = slices.Clone(points)
			}
			at := slices.Index(free, nearestTo(free, anchor))
			groups[i] = append(groups[i], free[at])
			free = slices.Delete(free, at, at+1)
		}
	}
	return groups
}

func nearestTo(points []level.Spawn, to geom.Vec3) level.Spawn {
	return slices.MinFunc(points, func(a, b level.Spawn) int { return cmp.Compare(a.Feet.Sub(to).Length(), b.Feet.Sub(to).Length()) })
}

// spreadAnchors returns some of the points, as far from each other as it finds. It adds one at a time where it is
// farthest from the others, and then moves each in the same way a few times.
func spreadAnchors(points []level.Spawn, count int) []geom.Vec3 {
	const rounds = 8
	anchors := []geom.Vec3{farthestFrom(points, []geom.Vec3{centreOf(points)})}
	for len(anchors) < count {
		anchors = append(anchors, farthestFrom(points, anchors))
	}
	for range rounds * count {
		anchors = append(anchors[1:], farthestFrom(points, anchors[1:]))
	}
	return anchors
}

// farthestFrom returns the point whose nearest anchor is farthest away.
func farthestFrom(points []level.Spawn, anchors []geom.Vec3) (best geom.Vec3) {
	bestM := float32(-1)
	for _, point := range points {
		nearestM := point.Feet.Sub(anchors[0]).Length()
		for _, anchor := range anchors[1:] {
			nearestM = min(nearestM, point.Feet.Sub(anchor).Length())
		}
		if nearestM > bestM {
			best, bestM = point.Feet, nearestM
		}
	}
	return best
}
