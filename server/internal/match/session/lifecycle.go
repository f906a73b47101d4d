package session

import (
	"log/slog"
	"slices"
	"time"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A lifecycle takes each client through connect, seat, enter, leave and disconnect, and tells the parts of each
// step in the right order. Admission decides when a client may take the next.
type lifecycle struct {
	parts
	history  *sim.History
	log      *slog.Logger
	evidence evidence.Sink
	// tickAt is when the last tick was due.
	tickAt     time.Duration
	departures []departure
	dismissals [schema.ReasonGameMismatch + 1]uint64
}

// A departure is a player who left in a fight. Their body keeps its slot for one more tick, in which it is killed.
type departure struct {
	client *roster.Client
	why    string
}

// tick disconnects the clients that have timed out, seats those who wait for a seat, lets in the loaded ones that
// admission allows, and adds or removes one bot.
func (l *lifecycle) tick(due time.Duration) {
	l.tickAt = due
	l.dismissEach(l.admission.Tick(due))
	l.seatWaiting()
	l.enterQueued()
	switch shortfall := l.bots.Shortfall(); {
	case shortfall < 0:
		l.removeBot()
	case shortfall > 0 && l.roster.Players() > 0 && len(l.departures) == 0:
		bot := l.bots.NewBot(l.history.Newest().Tick)
		l.admission.NameBot(bot)
		l.enter(bot)
	}
}

func (l *lifecycle) connect(at time.Duration, event transport.Event) {
	var handshakeHash [32]byte
	if event.Handshake != nil {
		handshakeHash = event.Handshake.Hash
	}
	c := l.roster.Connect(event.Peer, event.Addr)
	l.messaging.Connect(c)
	l.carryOut(at, c, l.admission.Connect(at, c, handshakeHash))
}

// carryOut does what admission has decided after one of a client's steps.
func (l *lifecycle) carryOut(at time.Duration, c *roster.Client, v admission.Verdict) {
	l.dismissEach(v.Dismissals)
	if v.Accepted != nil {
		l.admission.Seat(at, c, v.Accepted, l.referee.ScoreOf(v.Accepted.Account()))
		if c.Team != sim.NoTeam { // a ticket or an earlier visit may have been for a match with other teams
			l.roster.AssignTeam(c)
		}
		l.moderation.Seat(c)
		l.replication.SendRoster(c)
		l.downloads.SendOffers(c)
	}
	if v.Queued {
		l.downloads.Cancel(c)
		l.enterQueued()
	}
}

// enterQueued lets in as many as admission allows. Bots always make room for them.
func (l *lifecycle) enterQueued() {
	if len(l.departures) > 0 { // departing players may still hold the last free slots
		return
	}
	for c := l.admission.NextToEnter(); c != nil; c = l.admission.NextToEnter() {
		if l.roster.FreeSlot() < 0 {
			l.removeBot()
		}
		c.Budget.Fill()
		l.downloads.Cancel(c)
		l.messaging.Enter(c)
		isNew := c.ID == 0
		l.enter(c)
		l.moderation.Enter(l.tickAt, c)
		if isNew {
			l.evidence.Report(evidence.Event{Kind: evidence.Join, Player: c.Person()})
		}
		l.log.Info("player joined", "name", c.Name, "slot", c.ID.Slot(), "team", c.Team, "address", c.Addr, "players", l.roster.Players(), c.AccountAttr())
	}
}

// enter gives a client or a bot a slot.
func (l *lifecycle) enter(c *roster.Client) {
	l.roster.Enter(c)
	l.inputs.Enter(c, l.history.Newest().Tick)
	l.referee.Enter(c)
	l.passOn(l.referee.TakeNews())
}

// leave frees the slot of a client or a bot.
func (l *lifecycle) leave(c *roster.Client, why string) {
	l.referee.Leave(c)
	l.roster.Leave(c)
	l.replication.AnnounceLeft(c)
	if !c.Bot {
		l.logLeaving(c, why)
	}
}

func (l *lifecycle) logLeaving(c *roster.Client, why string) {
	l.evidence.Report(evidence.Event{Kind: evidence.Leave, Player: c.Person(), Text: why})
	l.log.Info("player left", "name", c.Name, "slot", c.ID.Slot(), "reason", why, "players", l.roster.Players())
}

func (l *lifecycle) removeBot() { l.leave(l.bots.NextToLeave(), "made room") }

// dismiss ends a connection from the server's side.
func (l *lifecycle) dismiss(c *roster.Client, reason schema.Reason, detail string) {
	c.SendGoodbye(reason, detail)
	l.dismissals[reason]++
	if reason == schema.ReasonKicked {
		l.admission.Remove(c)
	}
	if c.IsConnected() { // an admin may kick a player who has already disconnected
		l.disconnect(c, detail, false)
	}
}

func (l *lifecycle) dismissEach(all []admission.Dismissal) {
	for _, d := range all {
		l.dismiss(d.Client, d.Reason, d.Detail)
	}
}

func (l *lifecycle) dismissEveryone(reason schema.Reason, detail string) {
	for _, c := range slices.Backward(slices.Clone(l.roster.Connected())) {
		l.dismiss(c, reason, detail)
	}
	l.finishDepartures(len(l.departures))
}

// disconnect follows the end of a connection. dropped means that it was lost, not closed.
func (l *lifecycle) disconnect(c *roster.Client, why string, dropped bool) {
	l.roster.Disconnect(c)
	killed := l.referee.Penalize(l.tickAt, c)
	l.admission.Disconnect(c, dropped)
	switch {
	case killed:
		l.departures = append(l.departures, departure{c, why})
	case c.Stage == roster.Playing:
		l.leave(c, why)
	case c.ID != 0: // between two matches
		l.logLeaving(c, why)
	default:
		l.log.Debug("join abandoned", "name", c.Name, "reason", why)
	}
}

// finishDepartures frees the slots of the first count departures.
func (l *lifecycle) finishDepartures(count int) {
	for _, d := range l.departures[:count] {
		l.leave(d.client, d.why)
	}
	l.departures = slices.Delete(l.departures, 0, count)
}

// abandonDepartures is for a change of map, at which everyone leaves the match together.
func (l *lifecycle) abandonDepartures() {
	for _, d := range l.departures {
		l.logLeaving(d.client, d.why)
	}
	l.departures = nil
}
