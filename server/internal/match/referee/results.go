package referee

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// MaxResultPlayers is how many players one match's result has room for. Those with no account get half at most.
	MaxResultPlayers = 2048
	// savingLimitTicks is the longest that the announcement of a match's end waits for its result to be stored.
	savingLimitTicks = 2 * sim.TickRate
)

// A Result is a match that got past its warm-up.
type Result struct {
	Map, Mode string
	// Unfinished is set for one that was cut short. It has no winner, and is no draw either.
	Unfinished bool
	Teams      match.Teams
	// Winner is the winning team. It is sim.NoTeam after a draw, and in a free-for-all.
	Winner sim.Team
	// WinnerName is set if one player has won. Unless that is one of the server's bots, they are marked in Players.
	WinnerName string
	// Scores has one for each team, so none in a free-for-all.
	Scores []int
	// Length leaves out the warm-up.
	Length time.Duration
	// Players has each client that played after the warm-up, once, by account and then by name.
	Players []PlayerResult
}

// A PlayerResult is all that one player did in a match, however often they came and went.
type PlayerResult struct {
	// Account is empty for one who came with no ticket.
	Account, Name string
	// Team is the last that they played for.
	Team sim.Team
	scoring.Score
	Played time.Duration
	// Winner is set for the one player who has won, and not for the members of a winning team.
	Winner bool
}

// results collects one match's Result.
type results struct {
	// players has each player's totals as of when they last left.
	players map[string]PlayerResult
	// beganAt is the age of the frame at which the warm-up ended.
	beganAt  uint32
	reported bool
	// savingTicks is how much longer the end may wait for saved.
	savingTicks int
	saved       <-chan struct{}
}

// waitForSave counts one tick, and reports whether the announcement of the end must still wait.
func (res *results) waitForSave() bool {
	select {
	case <-res.saved:
		res.savingTicks = 0
	default:
		res.savingTicks = max(res.savingTicks-1, 0)
	}
	return res.savingTicks > 0
}

// ScoreOf returns the score that an account had when it last left this match.
func (r *Referee) ScoreOf(account string) scoring.Score {
	return r.results.players[credential.AccountIdentity(account)].Score
}

// recordPlayer brings the results up to date for a player who is in the match.
func (r *Referee) recordPlayer(c *roster.Client) {
	if c.Bot || !r.config.PlayerResults {
		return
	}
	key, limit := c.LastingID, MaxResultPlayers
	if c.Account == "" {
		limit = MaxResultPlayers / 2
	}
	res := &r.results
	before, known := res.players[key]
	if !known && len(res.players) >= limit {
		r.config.Log.Warn("too many have played in this match for its result to count another", "name", c.Name, "limit", limit, c.AccountAttr())
		return
	}
	if res.players == nil {
		res.players = map[string]PlayerResult{}
	}
	playedTicks := r.history.Newest().Age - max(r.players.Of(c).enteredAt, res.beganAt)
	res.players[key] = PlayerResult{
		Account: c.Account, Name: c.Name, Team: c.Team, Score: c.Score, Played: before.Played + sim.Duration(int64(playedTicks)),
	}
}

// ReportUnfinished gives Config.Finished a match that is cut short, if it is in play.
func (r *Referee) ReportUnfinished() {
	if r.clock.phase == match.Playing {
		r.report(Result{Unfinished: true}, outcome{})
	}
}

// report fills in all of a result but its outcome, and gives it to Config.Finished once for each match.
func (r *Referee) report(result Result, won outcome) {
	res := &r.results
	if r.config.Finished == nil || res.reported {
		return
	}
	res.reported = true
	for _, c := range r.roster.Slots() {
		if c != nil {
			r.recordPlayer(c)
		}
	}
	if result.Unfinished && len(res.players) == 0 { // it has no outcome and no statistics, so there is nothing to report
		return
	}
	if winner, listed := res.players[won.key]; listed && won.id != 0 {
		winner.Winner = true
		res.players[won.key] = winner
	}
	result.Map = r.world.Level().Name()
	result.Mode = r.modeName
	result.Teams = r.teams
	result.Scores = slices.Clone(r.match.State.Scores[:r.teams.Count()])
	result.Length = sim.Duration(int64(r.history.Newest().Age - res.beganAt))
	result.Players = slices.SortedFunc(maps.Values(res.players), func(a, b PlayerResult) int {
		return cmp.Or(strings.Compare(a.Account, b.Account), strings.Compare(a.Name, b.Name), cmp.Compare(a.Played, b.Played))
	})
	res.savingTicks = savingLimitTicks
	res.saved = r.config.Finished(result)
}
