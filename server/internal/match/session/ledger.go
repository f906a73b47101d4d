package session

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

const (
	// MaxTallies is how many players one match's result has room for. Those with no account get half at most.
	MaxTallies = 2048
	// savingLimitTicks is how long the end of a match is kept from the players while its result is stored.
	savingLimitTicks = 2 * sim.TickRate
)

// A Result is a match that got past its warm-up.
type Result struct {
	Map, Mode string
	// Unfinished is set for one that was cut short. It has no winner, and is no draw either.
	Unfinished bool
	Winner     sim.Team
	Scores     [2]int
	// Length leaves out the warm-up.
	Length time.Duration
	// Tallies has each client that played after the warm-up, once, by account and then by name.
	Tallies []Tally
}

// A Tally is all that one player did in a match, however often they came and went.
type Tally struct {
	// Account is empty for one who came with no ticket.
	Account, Name string
	// Team is the last that they played for.
	Team sim.Team
	scoring.Score
	Played time.Duration
}

// A ledger keeps one match's tallies. That of a player who is in is up to date only as of their last leaving.
type ledger struct {
	tallies map[tallyKey]Tally
	// beganAt is the age of the frame at which the warm-up ended.
	beganAt uint32
	// savingTicks is how much longer the end may wait for saved.
	savingTicks int
	saved       <-chan struct{}
	reported    bool
}

// A tallyKey is an account, or else a rejoin key.
type tallyKey struct {
	account   string
	rejoinKey wire.RejoinKey
}

func (l *ledger) scoreOf(account string) scoring.Score {
	return l.tallies[tallyKey{account: account}].Score
}

// tally brings the ledger up to date for a player who is in the match.
func (s *Session) tally(c *client) {
	if c.bot != nil || s.config.Tickets == IgnoreTickets {
		return
	}
	key, room := tallyKey{account: c.account}, MaxTallies
	if c.account == "" {
		key.rejoinKey = c.standing.rejoinKey
		room = MaxTallies / 2
	}
	l, now := &s.referee.ledger, s.history.Newest().Age
	before, known := l.tallies[key]
	if !known && len(l.tallies) >= room {
		s.config.Log.Warn("too many have played in this match for its result to count another", "name", c.name, "limit", room, c.accountAttr())
		return
	}
	if l.tallies == nil {
		l.tallies = map[tallyKey]Tally{}
	}
	l.tallies[key] = Tally{c.account, c.name, c.team, c.standing.score, before.Played + sim.Duration(int64(now-max(c.enteredAt, l.beganAt)))}
}

// report hands over a match that was played to its end.
func (s *Session) report(winner sim.Team) { s.handOver(Result{Winner: winner}) }

// reportUnfinished hands over a match that is cut short, if it is in play.
func (s *Session) reportUnfinished() {
	if s.referee.phase == match.Playing {
		s.handOver(Result{Unfinished: true})
	}
}

// handOver fills in all of a result but its outcome, and gives it to Config.Finished once for each match.
func (s *Session) handOver(result Result) {
	r, l := &s.referee, &s.referee.ledger
	if s.config.Finished == nil || l.reported {
		return
	}
	l.reported = true
	for _, c := range s.bySlot {
		if c != nil {
			s.tally(c)
		}
	}
	if result.Unfinished && len(l.tallies) == 0 { // it has neither an outcome nor statistics
		return
	}
	result.Map = s.welcome.MapName
	result.Mode = r.name
	result.Scores = r.match.State.Scores
	result.Length = sim.Duration(int64(s.history.Newest().Age - l.beganAt))
	result.Tallies = slices.SortedFunc(maps.Values(l.tallies), func(a, b Tally) int {
		return cmp.Or(strings.Compare(a.Account, b.Account), strings.Compare(a.Name, b.Name), cmp.Compare(a.Played, b.Played))
	})
	l.savingTicks, l.saved = savingLimitTicks, s.config.Finished(result)
}

// saving counts one tick, and reports whether the end is still to be kept from the players.
func (l *ledger) saving() bool {
	select {
	case <-l.saved:
		l.savingTicks = 0
	default:
		l.savingTicks = max(l.savingTicks-1, 0)
	}
	return l.savingTicks > 0
}
