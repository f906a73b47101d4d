package match

import (
	"fmt"

	"github.com/salient-net/salient/core/sim"
)

// Teams is how many teams a match has, from 2 to sim.MaxTeams, or else FreeForAll. The zero value means two.
type Teams int

// FreeForAll is the Teams of a match in which everyone is on sim.Solo.
const FreeForAll Teams = -1

// TeamsOf undoes Count. A count that no match can have gives a value that fails Check.
func TeamsOf(count int) Teams {
	if count == 0 {
		return FreeForAll
	}
	return Teams(max(count, 1))
}

// Count returns the number of teams, which is 0 in a free-for-all.
func (t Teams) Count() int {
	if t == 0 {
		return 2
	}
	return int(min(max(t, 0), sim.MaxTeams))
}

// Has reports whether a player of the match can be on a team.
func (t Teams) Has(team sim.Team) bool {
	if t == FreeForAll {
		return team == sim.Solo
	}
	return team != sim.NoTeam && int(team) <= t.Count()
}

// Check returns an error unless a match can have these teams.
func (t Teams) Check() error {
	if t < FreeForAll || t == 1 || t > sim.MaxTeams {
		return fmt.Errorf("a match cannot have %d teams: it has from 2 to %d, or is a free-for-all", int(t), sim.MaxTeams)
	}
	return nil
}

// String returns words such as "4 teams".
func (t Teams) String() string {
	if t == FreeForAll {
		return "no teams"
	}
	return fmt.Sprintf("%d teams", t.Count())
}

// MaxKillPoints bounds each part of a Scoring, in both directions.
const MaxKillPoints = 10_000

// A Scoring is what a kill adds to the killer's score. The server, its clients and a replay all count by it. With the
// zero value, kills and deaths are counted and give no points.
type Scoring struct {
	// Kill is for an enemy, TeamKill for a teammate, and Suicide for one's own death, as by one's own grenade.
	Kill, TeamKill, Suicide int
}

// DefaultScoring returns the rule of a mode that has none of its own.
func DefaultScoring() Scoring { return Scoring{Kill: 1, TeamKill: -1, Suicide: -1} }

// Check returns an error if a part is beyond MaxKillPoints.
func (s Scoring) Check() error {
	if max(s.Kill, s.TeamKill, s.Suicide) > MaxKillPoints || min(s.Kill, s.TeamKill, s.Suicide) < -MaxKillPoints {
		return fmt.Errorf("the scoring is %+v, and each part must be from %d to %d", s, -MaxKillPoints, MaxKillPoints)
	}
	return nil
}
