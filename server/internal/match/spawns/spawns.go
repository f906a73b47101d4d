// Package spawns owns where the players of one match can start a life: which points of the map each team has, more
// points where the map has too few for the match's teams, and those that players have built. It picks among them. It
// knows nothing of when anyone spawns, nor of modes or clients.
package spawns

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

const (
	// teamChoices is how many points a spawn picks from. Always taking the safest of all would
	// pile a team into one corner. While each of them is near an enemy or in the sight of one, it looks at up to
	// threatenedChoices.
	teamChoices, threatenedChoices = 4, 24
	// soloChoices is the same for a free-for-all, where everyone is an enemy and most points are near one.
	soloChoices = 48
	// crowdedM is the distance within which another player makes a spawn point the last choice.
	crowdedM = 1
	// soloRoomM is how far from everyone a point that the map has for a free-for-all must be, for no other to be tried.
	soloRoomM = 8
	// safeM is the distance from an enemy beyond which all spawn points count as equally safe.
	safeM = 60
	// nearM is the distance within which an enemy is a threat even behind a wall. Any other point that no enemy sees is
	// safer than all that one does.
	nearM = 8
	// reservedTicks is for how long a point that was picked counts as occupied. It covers the time until the spawn.
	reservedTicks = 30
	// maxNames is how many names of the map's points are on offer to one team.
	maxNames = match.MaxSpawnOffers / 2
)

// Points are the spawn points of one match.
type Points struct {
	world  *sim.World
	byTeam [sim.Solo + 1]teamPoints
	// spare is for a free-for-all in which the map's own points are crowded.
	spare cycle
	// reserved has the recent picks, oldest first.
	reserved []reservation
	built    builtPoints
}

type teamPoints struct {
	all   cycle
	named []namedPoints
}

type namedPoints struct {
	cycle
	offer match.SpawnOffer
}

// A cycle goes through some points in a shuffled order, so that players who spawn together get different ones.
type cycle struct {
	points []level.Spawn
	next   int
}

type reservation struct {
	feet geom.Vec3
	team sim.Team
	age  uint32
}

func shuffled(points []level.Spawn, random *geom.Random) cycle {
	points = slices.Clone(points)
	for last := range points {
		other := random.Below(last + 1)
		points[last], points[other] = points[other], points[last]
	}
	return cycle{points: points}
}

// New lays out the spawn points of a match. It may take some milliseconds, and must not run beside the world's Advance.
func New(world *sim.World, teams match.Teams, seed uint64) (*Points, error) {
	random := geom.Random(seed)
	plan, err := layOut(world, teams, geom.Random(^seed))
	if err != nil {
		return nil, err
	}
	s := &Points{world: world}
	for team, points := range plan.byTeam {
		s.byTeam[team].all = shuffled(points, &random)
	}
	s.spare = shuffled(plan.spare, &random)
	for team := range s.byTeam {
		s.byTeam[team].named = groupByName(s.byTeam[team].all.points)
	}
	if teams == match.FreeForAll {
		s.byTeam[sim.Solo].named = groupByName(world.Level().Spawns())
	}
	return s, nil
}

// groupByName returns the points that have names, in the order of those.
func groupByName(points []level.Spawn) (groups []namedPoints) {
	var names []string
	for _, point := range points {
		if point.Name != "" {
			names = append(names, point.Name)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range names[:min(len(names), maxNames)] {
		own := slices.DeleteFunc(slices.Clone(points), func(point level.Spawn) bool { return point.Name != name })
		offer := match.SpawnOffer{SpawnChoice: match.SpawnChoice{Name: name}, At: centreOf(own)}
		groups = append(groups, namedPoints{cycle{points: own}, offer})
	}
	return groups
}

// Pick returns a point for a player of a team, away from their enemies and out of their sight.
func (s *Points) Pick(f *sim.Frame, team sim.Team) level.Spawn {
	s.forgetReservations(f)
	point, safetyM := s.safest(&s.byTeam[team].all, f, team)
	if team == sim.Solo && safetyM < soloRoomM {
		if other, otherM := s.safest(&s.spare, f, team); otherM > safetyM {
			point = other
		}
	}
	s.reserved = append(s.reserved, reservation{point.Feet, team, f.Age})
	return point
}

// PickNamed is Pick among the team's points that have a name. It reports false if it has none.
func (s *Points) PickNamed(f *sim.Frame, team sim.Team, name string) (_ level.Spawn, ok bool) {
	named := s.byTeam[team].named
	at := slices.IndexFunc(named, func(group namedPoints) bool { return group.offer.Name == name })
	if at < 0 {
		return level.Spawn{}, false
	}
	s.forgetReservations(f)
	point, _ := s.safest(&named[at].cycle, f, team)
	s.reserved = append(s.reserved, reservation{point.Feet, team, f.Age})
	return point, true
}

func (s *Points) forgetReservations(f *sim.Frame) {
	s.reserved = slices.DeleteFunc(s.reserved, func(r reservation) bool { return f.Age-r.age > reservedTicks })
}

// safest returns the safest of a cycle's next few points, and its safety: the distance to an enemy, and safeM more if
// it is hidden from them all and near none. With no points, that is negative.
func (s *Points) safest(c *cycle, f *sim.Frame, team sim.Team) (_ level.Spawn, bestM float32) {
	if len(c.points) == 0 {
		return level.Spawn{}, -1
	}
	choices := teamChoices
	if team == sim.Solo {
		choices = soloChoices
	}
	best := 0
	bestM = -1
	for i := 0; i < len(c.points) && (i < choices && bestM < 2*safeM || i < threatenedChoices && bestM <= safeM); i++ {
		at := (c.next + i) % len(c.points)
		safetyM := s.safety(f, team, c.points[at].Feet)
		if safetyM >= nearM && safetyM+safeM > bestM && !s.isSeen(f, team, c.points[at].Feet) {
			safetyM += safeM
		}
		if safetyM > bestM {
			best, bestM = at, safetyM
		}
	}
	c.next = best + 1
	return c.points[best], bestM
}

// isSeen reports whether a living enemy has a line of sight to the head of a player who stands at a point.
func (s *Points) isSeen(f *sim.Frame, team sim.Team, point geom.Vec3) bool {
	r := s.world.Rules()
	head := point.Raised(r.Stand.EyeHeightM)
	for slot := range f.Players {
		p := &f.Players[slot]
		if p.Alive() && !p.Team.Allied(team) && p.Feet.Sub(point).Length() < r.Interest.RangeM && !s.world.Level().Blocked(s.world.Eye(p), head) {
			return true
		}
	}
	return false
}

// safety returns how far a point is from the nearest enemy, up to safeM, or zero if someone is on it. Those who are
// about to spawn count too.
func (s *Points) safety(f *sim.Frame, team sim.Team, point geom.Vec3) float32 {
	enemyM, anyoneM := nearest(f, 0, team, point)
	for _, r := range s.reserved {
		distanceM := r.feet.Sub(point).Length()
		anyoneM = min(anyoneM, distanceM)
		if !r.team.Allied(team) {
			enemyM = min(enemyM, distanceM)
		}
	}
	if anyoneM < crowdedM {
		return 0
	}
	return enemyM
}

// nearest returns the distances from a point to the nearest living enemy and to anyone, up to safeM. It leaves out one
// player.
func nearest(f *sim.Frame, except sim.ID, team sim.Team, point geom.Vec3) (enemyM, anyoneM float32) {
	enemyM, anyoneM = safeM, safeM
	for slot := range f.Players {
		if p := &f.Players[slot]; p.Alive() && f.ID(slot) != except {
			distanceM := p.Feet.Sub(point).Length()
			anyoneM = min(anyoneM, distanceM)
			if !p.Team.Allied(team) {
				enemyM = min(enemyM, distanceM)
			}
		}
	}
	return enemyM, anyoneM
}

// AppendOffers appends the spawns that a player may ask for: the named points of their team, and then the built ones.
func (s *Points) AppendOffers(offers []match.SpawnOffer, f *sim.Frame, player sim.ID, team sim.Team) []match.SpawnOffer {
	for i := range s.byTeam[team].named {
		offers = append(offers, s.byTeam[team].named[i].offer)
	}
	return s.appendBuiltOffers(offers, f, player, team)
}
