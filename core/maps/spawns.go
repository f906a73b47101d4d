package maps

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps/internal/survey"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

const (
	// spawnsPerTeam is one and a half times a full team, so that a free spawn point is always at hand.
	spawnsPerTeam = 96
	// teamAreaPercent of the ground, at each end, goes to one team. The rest lies between them.
	teamAreaPercent = 35
	// Between the teams lies at least wantedApartM, or wantedApartShare of the ground's length.
	wantedApartM, wantedApartShare = 12, 0.55
	// fewestSpawns is how many points a team keeps, if it has them, however near or exposed that leaves them.
	fewestSpawns = 8
	// leastHidden is the fewest points of a team that are worth having for being out of sight, in place of many in sight.
	leastHidden = 24
	// openM is the longest view that counts in choosing which way a spawn point faces.
	openM = 15
)

// FindSpawns chooses spawn points for two teams, at opposite ends of ground that players can get all over, and out of
// each other's sight if the level allows. On a large map it uses a square 250 m across. Either winding will do, and the
// result is the same on every platform.
func FindSpawns(l *level.Level, r rules.Rules) ([]level.Spawn, error) {
	r.Game = rules.GameRules{}
	world, err := game.NewWorld(l.WithoutVehicles(), r, 1)
	if err != nil {
		return nil, err
	}
	mesh, err := nav.Bake(context.Background(), world, nav.Options{Within: new(survey.Square(l))})
	if errors.Is(err, nav.ErrNoGround) {
		mesh, err = nav.Bake(context.Background(), world, nav.Options{})
	}
	if err != nil {
		return nil, err
	}
	return spawnsOn(l, world, mesh)
}

// spawnsOn is FindSpawns with a mesh of the world's level, which is l less its vehicles.
func spawnsOn(l *level.Level, world *sim.World, mesh *nav.Mesh) ([]level.Spawn, error) {
	r := world.Rules()
	points := mostOpenPoints(survey.PlayArea(l, world, mesh))
	if len(points) < 2 {
		return nil, nav.NoGroundError(world)
	}
	teams := placeTeams(points, sight{l, r})
	var spawns []level.Spawn
	for team, chosen := range teams {
		enemy := mean(teams[1-team]).Narrow()
		for _, feet := range chosen {
			spawns = append(spawns, level.Spawn{Feet: feet, Yaw: spawnYaw(l, feet, enemy, r.Stand.EyeHeightM), Team: uint8(team + 1)})
		}
	}
	return spawns, nil
}

// mostOpenPoints returns the points in the open, and adds worse ones if there are too few.
func mostOpenPoints(area []survey.Spot) (points []geom.Vec3) {
	for rank, wanted := range [...]int{8 * spawnsPerTeam, 8 * spawnsPerTeam, 2} {
		if len(points) >= wanted {
			break
		}
		for _, spot := range area {
			if spot.Rank == survey.Open-rank {
				points = append(points, spot.Feet)
			}
		}
	}
	return points
}

// placeTeams returns as many points for one team as for the other. It tries the ends of the points' long axis, and then
// those of other axes, until one has enough that are hidden from each other.
func placeTeams(points []geom.Vec3, s sight) [2][]geom.Vec3 {
	const axes, leastLengthShare = 6, 0.7
	gapM := float32(4 * s.rules.Body.RadiusM)
	long := longAxis(points)
	ends := endsAlong(points, long)
	lengthM := mean(ends[0]).Sub(mean(ends[1])).Length()
	open := levelled([2][]geom.Vec3{farthestPoints(ends[0], gapM, spawnsPerTeam), farthestPoints(ends[1], gapM, spawnsPerTeam)})
	var best [2][]geom.Vec3
	for i := 0; i < axes && len(best[0]) < min(len(open[0]), sim.DefaultPlayers/2); i++ {
		turn := geom.Angle((i + 1) / 2 * (1 - i%2*2) << 15 / axes)
		ends = endsAlong(points, long+turn)
		if mean(ends[0]).Sub(mean(ends[1])).Length() < float64(leastLengthShare*lengthM) {
			continue
		}
		if hidden := s.hiddenPoints(ends, gapM); len(hidden[0]) > len(best[0]) {
			best = hidden
		}
	}
	if len(best[0]) < min(leastHidden, max(len(open[0])/3, fewestSpawns), len(open[0])) {
		return open
	}
	return best
}

// endsAlong returns the points at each end of an axis, the outermost first.
func endsAlong(points []geom.Vec3, axis geom.Angle) [2][]geom.Vec3 {
	sin, cos := axis.SinCos()
	direction := geom.V(cos, 0, sin)
	points = slices.Clone(points)
	slices.SortStableFunc(points, func(a, b geom.Vec3) int { return cmp.Compare(a.Dot(direction), b.Dot(direction)) })
	count := max(len(points)*teamAreaPercent/100, 1)
	ends := [2][]geom.Vec3{points[:count], points[len(points)-count:]}
	slices.Reverse(ends[1])
	// On a small level the ends are cut shorter, or the teams would share a room or a platform.
	gap := func(i int) float32 { return ends[1][i].Sub(ends[0][i]).Dot(direction) }
	for count > fewestSpawns && gap(count-1) < min(wantedApartM, float32(gap(0)*wantedApartShare)) {
		count--
	}
	return [2][]geom.Vec3{ends[0][:count], ends[1][:count]}
}

// levelled cuts two teams' points to the same number.
func levelled(teams [2][]geom.Vec3) [2][]geom.Vec3 {
	count := min(len(teams[0]), len(teams[1]), spawnsPerTeam)
	return [2][]geom.Vec3{teams[0][:count], teams[1][:count]}
}

func mean(points []geom.Vec3) (sum geom.Vec3d) {
	for _, p := range points {
		sum = sum.Add(p.Wide())
	}
	return sum.Scale(1 / float64(len(points)))
}

// longAxis returns the angle, from X towards Z, along which the points are most spread.
func longAxis(points []geom.Vec3) geom.Angle {
	centre := mean(points)
	var xx, zz, xz float64
	for _, p := range points {
		d := p.Wide().Sub(centre)
		xx += float64(d.X * d.X)
		zz += float64(d.Z * d.Z)
		xz += float64(d.X * d.Z)
	}
	return geom.Atan2(float32(xz+xz), float32(xx-zz)) / 2
}

// farthestPoints takes the first point, and then always the one farthest from all that it has taken.
func farthestPoints(points []geom.Vec3, gapM float32, most int) (chosen []geom.Vec3) {
	clearM := slices.Repeat([]float32{math.MaxFloat32}, len(points))
	for next := 0; len(chosen) < most && clearM[next] >= gapM; {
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
