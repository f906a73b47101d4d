package session

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// Counters are a session's totals.
type Counters struct {
	// Players counts the clients in the match, and Bots the server's own.
	Players, Bots int
	// Kills is by the killer's team.
	Kills referee.Kills
	// Malformed counts messages that were dropped as unreadable or unexpected.
	Malformed uint64
	// UntimelyInputs counts messages whose inputs were all too late, or too early to hold.
	// MissingInputs counts the ticks that a player went without one.
	UntimelyInputs, MissingInputs uint64
	// ImpossibleInputs counts those that no real client sends, which are clamped: an axis or a pitch
	// out of range, or a view time that is in the future or far older than the client's own acks.
	ImpossibleInputs uint64
	// SightLines counts the line-of-sight rays between players, and Deltas the deltas encoded. They are the two main
	// costs of a tick.
	SightLines, Deltas uint64
	// DroppedEvents counts the events that a client was not sent because there were too many.
	DroppedEvents uint64
	// Dismissals counts the goodbyes, by their reason.
	Dismissals [schema.ReasonGameMismatch + 1]uint64
}

// Counters returns the totals so far.
func (s *Session) Counters() Counters {
	in, out := s.inputs.Counters(), s.replication.Counters()
	return Counters{
		Players: s.roster.Players(), Bots: s.roster.Bots(), Kills: s.referee.Kills(), Malformed: s.malformed,
		UntimelyInputs: in.Untimely, MissingInputs: in.Missing, ImpossibleInputs: in.Impossible,
		SightLines: out.SightLines, Deltas: out.Deltas, DroppedEvents: out.DroppedEvents, Dismissals: s.lifecycle.dismissals,
	}
}

// History returns the recent frames, which the caller must not change.
func (s *Session) History() *sim.History { return &s.history }

// State returns the state of the match. With no mode it is zero.
func (s *Session) State() match.State { return s.referee.State().Clone() }

// Over reports whether the results have been shown for long enough.
func (s *Session) Over() bool { return s.referee.Over() }

// Idle reports whether no one is connected and nothing is left to do for those who were, so that Tick need not run.
func (s *Session) Idle() bool {
	// Other commands can wait, as a mode may give one on every tick.
	isLeave := func(c sim.Command) bool { return c.Kind == sim.Leave }
	empty := len(s.roster.Connected())+len(s.lifecycle.departures)+s.roster.Bots() == 0
	return empty && !slices.ContainsFunc(s.referee.Commands(), isLeave) && !s.messaging.HasWaiting()
}

// Roster returns everyone in the match, in the order of their slots.
func (s *Session) Roster() []roster.Member { return s.roster.Members() }

// Players is Roster with each one's connection.
func (s *Session) Players() []roster.Presence { return s.roster.Presences() }

// Loading returns those who have a seat and are not yet in the match, in order of arrival. Each has an id
// that only Kick takes, and may have no team.
func (s *Session) Loading() []roster.Presence { return s.roster.Loading() }

// DownKbps returns a player's current bandwidth budget, which congestion can lower below the setting. It is zero for an
// unknown id.
func (s *Session) DownKbps(id sim.ID) int {
	if c := s.roster.Player(id); c != nil {
		return min(c.Budget.Kbps(), s.downKbps)
	}
	return 0
}

// Seats returns the number of occupied seats, as TakeCensus counts them.
func (s *Session) Seats(now time.Duration) roster.TeamSizes { return s.admission.Seats(now) }

// TakeCensus returns who holds a seat, for the lobby. It reports each redeemed ticket once.
func (s *Session) TakeCensus(now time.Duration) admission.Census { return s.admission.TakeCensus(now) }
