package session

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

const (
	// spawnChoices is how many points a spawn picks from. Always taking the safest of all would
	// pile a team into one corner.
	spawnChoices = 4
	// crowdedM is how near another player makes a point the last choice.
	crowdedM = 1
	// safeM is far enough from an enemy that further is no better.
	safeM = 60
	// overrunM is how near an enemy shuts a built spawn point.
	overrunM = 15
	// spawnNoticeTicks is how long before a spawn its place is chosen, for interest to prepare.
	spawnNoticeTicks = 24
)

// A spawner deals each team's points out in a shuffled order, so that players who spawn together
// get different ones.
type spawner struct {
	points [sim.TeamB + 1][]level.Spawn
	next   [sim.TeamB + 1]int
}

func newSpawner(all []level.Spawn, seed uint64) (spawner, error) {
	var s spawner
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
		s.points[team] = points
	}
	return s, nil
}

func (s *spawner) pick(f *sim.Frame, team sim.Team) level.Spawn {
	points := s.points[team]
	best, bestSafety := 0, float32(-1)
	for i := range spawnChoices {
		at := (s.next[team] + i) % len(points)
		safety, room := nearest(f, team, points[at].Feet)
		if room < crowdedM {
			safety = 0
		}
		if safety > bestSafety {
			best, bestSafety = at, safety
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

// respawn orders a spawn for each newcomer, each dead player who has waited long enough, and anyone whom
// the mode has recalled.
func (s *Session) respawn() {
	frame := s.history.Newest()
	for slot, c := range s.bySlot {
		if c == nil {
			continue
		}
		p, wait := frame.Player(c.id), 0
		if p != nil && p.Alive() { // it may have been the mode that spawned them
			c.fresh = false
			c.kept = false
			c.endIssue()
		}
		if !c.fresh && !c.recalled {
			wait = s.world.RespawnTicks(p)
			if p.Alive() || wait > spawnNoticeTicks {
				c.spawnChosen = false
				continue
			}
		}
		if c.fresh && !c.recalled && s.tickAt < c.standing.penalty.respawnAt {
			continue
		}
		if !c.spawnChosen {
			if !s.chooseSpawn(frame, c) {
				continue
			}
			// One who was kept waiting still needs the notice.
			c.spawnAt = frame.Tick.Add(wait)
			if c.kept && !c.recalled {
				c.spawnAt = frame.Tick.Add(spawnNoticeTicks)
			}
		}
		if frame.Tick.Since(c.spawnAt) < 0 {
			continue
		}
		s.commands = append(s.commands, sim.Command{Kind: sim.Spawn, Player: c.id, Feet: c.spawn.Feet, Yaw: c.spawn.Yaw, Variant: c.role})
		if c.fresh {
			s.inputs[slot] = sim.Input{Yaw: c.spawn.Yaw}
		} else if !p.Alive() {
			c.spawnLife = p.Life + 1
		}
		c.fresh = false
		c.recalled = false
		c.kept = false
		c.spawnChosen = false
	}
}

// chooseSpawn reports whether the mode lets a player come back yet.
func (s *Session) chooseSpawn(frame *sim.Frame, c *client) bool {
	r, answer := &s.referee, mode.Spawn{Loadout: int(c.loadout)}
	if !c.fresh {
		s.balance(c)
	}
	if spawner, ok := r.mode.(mode.Spawner); ok && r.phase != match.Results {
		p := c.player()
		r.match.Frame = frame
		r.match.Events = nil
		r.match.Messages = r.match.Messages[:0]
		if s.consult(func() { answer = spawner.Spawn(&r.match, &p) }) {
			s.obey()
		}
	}
	if answer.Wait {
		c.kept = true
		return false
	}
	c.spawnChosen = true
	c.role = uint8(min(max(answer.Loadout, 0), len(s.welcome.Rules.Loadouts)-1))
	if built, ok := s.builtSpawn(frame, c); ok && !c.recalled {
		c.spawn = built
	} else if answer.At != nil && answer.At.Feet.Within(level.MaxCoordinateM) {
		c.spawn = *answer.At
	} else {
		c.spawn = s.spawner.pick(frame, c.team)
	}
	s.scene.Expect(c.id.Slot(), c.spawn.Feet)
	return true
}

// builtSpawn picks one of the spawn points that the team has built, unless enemies stand over them all.
func (s *Session) builtSpawn(f *sim.Frame, c *client) (spawn level.Spawn, ok bool) {
	world := s.world
	random := geom.Random(sim.Seed(s.seeds.builtSpawns, c.id, f.Tick))
	var chosen *sim.Entity
	count := 0
	for i := range f.Entities {
		e := &f.Entities[i]
		if e.Kind != sim.Buildable || e.Team != c.team || !world.Rules().Buildables[e.Variant].Spawns {
			continue
		}
		if enemy, _ := nearest(f, c.team, e.Position); enemy >= overrunM {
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
