package referee

import (
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// An outcome is who has won. The zero value is a draw.
type outcome struct {
	team sim.Team
	// The rest is set if one player has won.
	id   sim.ID
	name string
	key  string
}

func winOf(c *roster.Client) outcome { return outcome{c.Team, c.ID, c.Name, c.LastingID} }

// leader returns the team with the highest score or, in a free-for-all, the player. A tie is a draw.
func (r *Referee) leader() outcome {
	if r.teams != match.FreeForAll {
		return outcome{team: r.match.State.Leader()}
	}
	best, tied := r.bestPlayer()
	if best == nil || tied {
		return outcome{}
	}
	return winOf(best)
}

// bestPlayer returns the first of those in the match who have the most points, or nil.
func (r *Referee) bestPlayer() (best *roster.Client, tied bool) {
	for _, c := range r.roster.Slots() {
		switch {
		case c == nil:
		case best == nil || c.Score.Points > best.Score.Points:
			best, tied = c, false
		case c.Score.Points == best.Score.Points:
			tied = true
		}
	}
	return best, tied
}

func (r *Referee) reachedScoreLimit() bool {
	limit := r.settings.ScoreLimit
	if r.clock.phase != match.Playing || limit == 0 {
		return false
	}
	if r.teams != match.FreeForAll {
		return slices.Max(r.match.State.TeamScores()) >= limit
	}
	best, _ := r.bestPlayer()
	return best != nil && best.Score.Points >= limit
}
