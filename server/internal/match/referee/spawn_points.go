package referee

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

const (
	// spawnChoices is how many points a spawn picks from. Always taking the safest of all would
	// pile a team into one corner.
	spawnChoices = 4
	// crowdedM is the distance within which another player makes a spawn point the last choice.
	crowdedM = 1
	// safeM is the distance from an enemy beyond which all spawn points count as equally safe.
	safeM = 60
	// overrunM is the distance within which an enemy disables a built spawn point.
	overrunM = 15
)

// spawnPoints goes through each team's points of the map in a shuffled order, so that players who spawn together
// get different ones.
type spawnPoints struct {
	byTeam [sim.TeamB + 1][]level.Spawn
	next   [sim.TeamB + 1]int
}

func newSpawnPoints(all []level.Spawn, seed uint64) (spawnPoints, error) {
	var s spawnPoints
	random := geom.Random(seed)
	for _, team := range []sim.Team{sim.TeamA, sim.TeamB} {
		var points []level.Spawn
		for _, point := range all {
			if point.Team == 0 || sim.Team(point.Team) == team {
				points = append(points, point)
				last, other := len(points)-1, random.Below(len(points))
				points[last], points[other] = points[other], points[last]
			}
		}
		if len(points) == 0 {
			return s, fmt.Errorf("the map has no spawn point for team %d", team)
		}
		s.byTeam[team] = points
	}
	return s, nil
}

// pick returns the safest of a team's next few points.
func (s *spawnPoints) pick(f *sim.Frame, team sim.Team) level.Spawn {
	points := s.byTeam[team]
	best, bestSafetyM := 0, float32(-1)
	for i := range spawnChoices {
		at := (s.next[team] + i) % len(points)
		safetyM, roomM := nearest(f, team, points[at].Feet)
		if roomM < crowdedM {
			safetyM = 0
		}
		if safetyM > bestSafetyM {
			best, bestSafetyM = at, safetyM
		}
	}
	s.next[team] = best + 1
	return points[best]
}

// nearest returns the distances from a point to the nearest living enemy and to anyone, up to safeM.
func nearest(f *sim.Frame, team sim.Team, point geom.Vec3) (enemyM, anyoneM float32) {
	enemyM, anyoneM = safeM, safeM
	for i := range f.Players {
		if p := &f.Players[i]; p.Alive() {
			distance := p.Feet.Sub(point).Length()
			anyoneM = min(anyoneM, distance)
			if p.Team != team {
				enemyM = min(enemyM, distance)
			}
		}
	}
	return enemyM, anyoneM
}

// pickBuiltSpawn picks one of the spawn points that a team has built, unless enemies stand near them all.
func pickBuiltSpawn(world *sim.World, f *sim.Frame, team sim.Team, random geom.Random) (spawn level.Spawn, ok bool) {
	var chosen *sim.Entity
	count := 0
	for i := range f.Entities {
		e := &f.Entities[i]
		if e.Kind != sim.Buildable || e.Team != team || !world.Rules().Buildables[e.Variant].Spawns {
			continue
		}
		if enemyM, _ := nearest(f, team, e.Position); enemyM >= overrunM {
			count++
			if random.Below(count) == 0 {
				chosen = e
			}
		}
	}
	if chosen == nil {
		return spawn, false
	}
	pose := chosen.Pose()
	spawn.Yaw, _ = geom.Aim(pose.Z.Neg())
	spawn.Feet, ok = world.SpawnBeside(chosen, random.Angle())
	return spawn, ok
}
