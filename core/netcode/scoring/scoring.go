// Package scoring is the rule by which kills become scores. The server, its clients and a replay all
// apply it to the same Killed events, so scores seldom need to be sent. It knows no message or player.
package scoring

// A Score is one player's score.
type Score struct{ Kills, Deaths, Points int }

// CountKill adds one kill to the scores. Either is nil for someone who is not in the match.
func CountKill(killer, victim *Score, enemies bool) {
	if victim == nil {
		return
	}
	victim.Deaths++
	switch {
	case killer == nil:
	case enemies:
		killer.Kills++
		killer.Points++
	default:
		killer.Points--
	}
}
