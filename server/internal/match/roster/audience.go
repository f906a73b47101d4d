package roster

import (
	"errors"

	"github.com/salient-net/salient/core/sim"
)

// An Audience is some of the players in the match. The zero value is no one, and an error to send to.
type Audience struct {
	everyone bool
	team     sim.Team
	player   sim.ID
}

// Everyone is all the players.
func Everyone() Audience { return Audience{everyone: true} }

// Team is the players of one team.
func Team(team sim.Team) Audience { return Audience{team: team} }

// Player is one player.
func Player(id sim.ID) Audience { return Audience{player: id} }

// TeamAndPlayer is one team plus one player. Either may be zero.
func TeamAndPlayer(team sim.Team, id sim.ID) Audience { return Audience{team: team, player: id} }

// CheckAudience returns an error unless an audience is everyone, a team, or a player in the match.
func (r *Roster) CheckAudience(a Audience) error {
	isTeam := a.team != sim.Solo && r.teams.Has(a.team)
	if !a.everyone && !isTeam && r.Player(a.player) == nil {
		return errors.New("the audience is neither a team nor a player in the match")
	}
	return nil
}

// IsIn reports whether a client is in an audience. One that has never been in a match is in none.
func (c *Client) IsIn(a Audience) bool {
	return c.ID != 0 && (a.everyone || c.Team.Allied(a.team) || c.ID == a.player)
}
