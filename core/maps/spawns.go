package maps

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps/internal/survey"
	"github.com/salient-net/salient/core/rules"
)

const (
	// spawnsPerTeam is half as many again as a full team, so that a free one is always at hand.
	spawnsPerTeam = 96
	// teamSharePercent of the ground, at each end, is a team's. The rest lies between them.
	teamSharePercent = 35
	// openM is the view beyond which a direction is no more open.
	openM = 15
)

// FindSpawns chooses spawn points for two teams, at opposite ends of ground that players can walk
// all over without jumping. On a large map it uses a square 250 m across. Either winding will do,
// and the result is the same on every platform.
func FindSpawns(l *level.Level, r rules.Rules) ([]level.Spawn, error) {
	if err := r.Validate(); err != nil {
		return nil, fmt.Errorf("rules: %w", err)
	}
	area, err := survey.PlayArea(l, r)
	if err != nil {
		return nil, err
	}
	places := roomiest(area)
	if len(places) < 2 {
		size := l.Bounds().Max.Sub(l.Bounds().Min)
		return nil, fmt.Errorf("no walkable ground for a player %g m tall in a level of %.4g x %.4g x %.4g m; check that Y is up, and bake with a --scale that gives metres",
			r.Stand.HeightM, size.X, size.Y, size.Z)
	}
	axis := longAxis(places)
	slices.SortStableFunc(places, func(a, b geom.Vec3) int { return cmp.Compare(a.Dot(axis), b.Dot(axis)) })
	share := max(len(places)*teamSharePercent/100, 1)
	ends := [2][]geom.Vec3{places[:share], places[len(places)-share:]}
	slices.Reverse(ends[1])

	gapM := float32(4 * r.Body.RadiusM)
	teams := [2][]geom.Vec3{spread(ends[0], gapM), spread(ends[1], gapM)}
	var spawns []level.Spawn
	for team, chosen := range teams {
		enemy := mean(ends[1-team]).Narrow()
		for _, feet := range chosen[:min(len(teams[0]), len(teams[1]))] {
			spawns = append(spawns, level.Spawn{Feet: feet, Yaw: facing(l, feet, enemy, r.Stand.EyeHeightM), Team: uint8(team + 1)})
		}
	}
	return spawns, nil
}

// roomiest keeps away from walls and edges, as far as that leaves places enough.
func roomiest(area []survey.Place) (places []geom.Vec3) {
	for neighbours := survey.MaxNeighbours; neighbours >= 0 && len(places) < 8*spawnsPerTeam; neighbours-- {
		// A place with under half its neighbours is a ledge or a nook: the last resort.
		if neighbours < survey.MaxNeighbours/2 && len(places) >= 2 {
			break
		}
		for _, place := range area {
			if place.Neighbours == neighbours {
				places = append(places, place.Feet)
			}
		}
	}
	return places
}

func mean(points []geom.Vec3) (sum geom.Vec3d) {
	for _, p := range points {
		sum = sum.Add(p.Wide())
	}
	return sum.Scale(1 / float64(len(points)))
}

// longAxis returns the level direction along which the points are most spread.
func longAxis(points []geom.Vec3) geom.Vec3 {
	centre := mean(points)
	var xx, zz, xz float64
	for _, p := range points {
		d := p.Wide().Sub(centre)
		xx += float64(d.X * d.X)
		zz += float64(d.Z * d.Z)
		xz += float64(d.X * d.Z)
	}
	sin, cos := (geom.Atan2(float32(xz+xz), float32(xx-zz)) / 2).SinCos()
	return geom.V(cos, 0, sin)
}

// spread takes the first place, and then always the one farthest from all that it has taken.
func spread(places []geom.Vec3, gapM float32) (chosen []geom.Vec3) {
	clearM := slices.Repeat([]float32{math.MaxFloat32}, len(places))
	for next := 0; len(chosen) < spawnsPerTeam && clearM[next] >= gapM; {
		taken := places[next]
		chosen = append(chosen, taken)
		next = 0
		for i, p := range places {
			clearM[i] = min(clearM[i], p.Sub(taken).Length())
			if clearM[i] > clearM[next] {
				next = i
			}
		}
	}
	return chosen
}

// facing prefers a long view, and of equal views the one most towards the enemy.
func facing(l *level.Level, feet, enemy geom.Vec3, eyeM float32) (best geom.Angle) {
	const directions = 16
	towards, _ := geom.Aim(enemy.Sub(feet))
	bestScore := float32(0)
	for i := range directions {
		turn := geom.Angle(i << 16 / directions)
		viewM := float32(openM)
		if hit, ok := l.Raycast(feet.Raised(eyeM), geom.Direction(towards+turn, 0), openM); ok {
			viewM = hit.DistanceM
		}
		_, cos := turn.SinCos()
		if score := float32(viewM * (3 + cos)); score > bestScore {
			best, bestScore = towards+turn, score
		}
	}
	return best
}
