package roster

import (
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

// TeamSizes has a count for each value of sim.Team.
type TeamSizes [sim.Solo + 1]int

// Teams returns those of the match.
func (r *Roster) Teams() match.Teams { return r.teams }

// SetTeams starts a match, after ClearSlots. If it has as many teams as the last, everyone keeps theirs. If not, they
// are dealt out again, the largest parties first.
func (r *Roster) SetTeams(teams match.Teams) {
	same := teams.Count() == r.teams.Count()
	r.teams = teams
	if same {
		return
	}
	var waiting []*Client
	partySizes := map[string]int{}
	for _, c := range r.connected {
		if c.Team != sim.NoTeam {
			c.Team = sim.NoTeam
			waiting = append(waiting, c)
			partySizes[c.Party]++
		}
	}
	delete(partySizes, "")
	slices.SortStableFunc(waiting, func(a, b *Client) int { return partySizes[b.Party] - partySizes[a.Party] })
	for _, c := range waiting {
		r.AssignTeam(c)
	}
}

// AssignTeam leaves a client their team if the match has it. If not, as with a ticket that was made for the last match,
// they get their party's or else the smallest.
func (r *Roster) AssignTeam(c *Client) {
	if r.teams.Has(c.Team) {
		return
	}
	c.Team = r.SmallestTeam()
	for _, other := range r.connected {
		if other != c && c.Party != "" && other.Party == c.Party && r.teams.Has(other.Team) {
			c.Team = other.Team
		}
	}
}

// TeamSizes counts the bots and the connections by team, with those who are loading and have a team already.
func (r *Roster) TeamSizes() (sizes TeamSizes) {
	for _, c := range r.connected {
		sizes[c.Team]++
	}
	for _, c := range r.slots {
		if c != nil && c.Bot {
			sizes[c.Team]++
		}
	}
	return sizes
}

// SmallestTeam returns the first of the teams with the fewest players, or sim.Solo in a free-for-all.
func (r *Roster) SmallestTeam() sim.Team {
	if r.teams == match.FreeForAll {
		return sim.Solo
	}
	all := r.TeamSizes()
	sizes := all[sim.TeamA : 1+r.teams.Count()]
	return sim.TeamA + sim.Team(slices.Index(sizes, slices.Min(sizes)))
}
