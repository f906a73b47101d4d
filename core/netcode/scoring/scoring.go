// Package scoring is how kills become scores. The server, its clients and a replay all apply the match's rule to the
// same Killed events, so scores seldom need to be sent. It knows no message or player.
package scoring

import "github.com/salient-net/salient/core/match"

// A Score is one player's score.
type Score struct{ Kills, Deaths, Points int }

// CountKill adds one kill to the scores. Either is nil for someone who is not in the match, and the two are the same for
// a suicide. allied is what sim.Team.Allied says of their teams.
func CountKill(rule match.Scoring, killer, victim *Score, allied bool) {
	if victim == nil {
		return
	}
	victim.Deaths++
	switch {
	case killer == nil:
	case killer == victim:
		killer.Points += rule.Suicide
	case allied:
		killer.Points += rule.TeamKill
	default:
		killer.Kills++
		killer.Points += rule.Kill
	}
}
