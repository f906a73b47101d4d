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
	// spawnsPerTeam is one and a half times a full team, so that a free spawn point is always at hand.
	spawnsPerTeam = 96
	// teamAreaPercent of the ground, at each end, goes to one team. The rest lies between them.
	teamAreaPercent = 35
	// openM is the longest view that counts in choosing which way a spawn point faces.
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
	points := mostOpenPoints(area)
	if len(points) < 2 {
		size := l.Bounds().Max.Sub(l.Bounds().Min)
		return nil, fmt.Errorf("no walkable ground for a player %g m tall in a level of %.4g x %.4g x %.4g m; check that Y is up, and bake with a --scale that gives metres",
			r.Stand.HeightM, size.X, size.Y, size.Z)
	}
	axis := longAxis(points)
	slices.SortStableFunc(points, func(a, b geom.Vec3) int { return cmp.Compare(a.Dot(axis), b.Dot(axis)) })
	count := max(len(points)*teamAreaPercent/100, 1)
	ends := [2][]geom.Vec3{points[:count], points[len(points)-count:]}
	slices.Reverse(ends[1])

	gapM := float32(4 * r.Body.RadiusM)
	teams := [2][]geom.Vec3{farthestPoints(ends[0], gapM), farthestPoints(ends[1], gapM)}
	var spawns []level.Spawn
	for team, chosen := range teams {
		enemy := mean(ends[1-team]).Narrow()
		for _, feet := range chosen[:min(len(teams[0]), len(teams[1]))] {
			spawns = append(spawns, level.Spawn{Feet: feet, Yaw: spawnYaw(l, feet, enemy, r.Stand.EyeHeightM), Team: uint8(team + 1)})
		}
	}
	return spawns, nil
}

// mostOpenPoints returns the points furthest from walls and edges, and adds more cramped ones until there are enough.
func mostOpenPoints(area []survey.Spot) (points []geom.Vec3) {
	for neighbours := survey.MaxNeighbours; neighbours >= 0 && len(points) < 8*spawnsPerTeam; neighbours-- {
		// A spot with under half of its neighbours is a ledge or a nook, and only a last resort.
		if neighbours < survey.MaxNeighbours/2 && len(points) >= 2 {
			break
		}
		for _, spot := range area {
			if spot.Neighbours == neighbours {
				points = append(points, spot.Feet)
			}
		}
	}
	return points
}

func mean(points []geom.Vec3) (sum geom.Vec3d) {
	for _, p := range points {
		sum = sum.Add(p.Wide())
	}
	return sum.Scale(1 / float64(len(points)))
}

// longAxis returns the horizontal direction along which the points are most spread.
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

// farthestPoints takes the first point, and then always the one farthest from all that it has taken.
func farthestPoints(points []geom.Vec3, gapM float32) (chosen []geom.Vec3) {
	clearM := slices.Repeat([]float32{math.MaxFloat32}, len(points))
	for next := 0; len(chosen) < spawnsPerTeam && clearM[next] >= gapM; {
		taken := points[next]
		chosen = append(chosen, taken)
		next = 0
		for i, p := range points {
			clearM[i] = min(clearM[i], p.Sub(taken).Length())
			if clearM[i] > clearM[next] {
				next = i
			}
		}
	}
	return chosen
}

// spawnYaw returns the yaw with the longest view, and of equal views the one most towards the enemy.
func spawnYaw(l *level.Level, feet, enemy geom.Vec3, eyeM float32) (best geom.Angle) {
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
