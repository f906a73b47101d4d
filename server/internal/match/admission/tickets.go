package admission

import (
	"crypto/ed25519"
	"slices"
	"time"

	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
)

const (
	// ticketLeeway allows for lobbies whose clocks differ, and for the time that a lobby's answer took.
	ticketLeeway = 5 * time.Second
	// maxSpentTickets is how many are remembered by their ids.
	maxSpentTickets = 4096
	// Older ones are remembered as periods of expiry, maxPeriods at most, with at least periodGap between two.
	maxPeriods, periodGap = 1024, time.Minute
)

// A TicketPolicy says who may join.
type TicketPolicy uint8

// The policies.
const (
	// IgnoreTickets is for a server with no lobby.
	IgnoreTickets TicketPolicy = iota
	// RequireTickets lets in no one else.
	RequireTickets
	// AllowTickets also lets in players who have none.
	AllowTickets
)

// A Trust is what tickets are checked against.
type Trust struct {
	// Server is the id that the lobby knows this server by.
	Server string
	Keys   []ed25519.PublicKey
	// Origin is what the lobby's clock showed when the session's time was zero.
	Origin time.Time
}

// Trust replaces what tickets are checked against. Until the first call none is good.
func (ac *Controller) Trust(trust Trust) { ac.identities.tickets.trust = trust }

// tickets checks the lobby's tickets. It refuses a spent one whatever the lobby's clock says, as that may jump either way.
type tickets struct {
	trust Trust
	// spent has the latest, oldest first.
	spent []spentTicket
	// forgotten covers the expiry of every ticket that was dropped from spent, in order of time. A single cutoff would
	// not do: a lobby whose clock was once far ahead would leave it in the future, and no ticket would be good.
	forgotten []period
}

// A period includes both of its ends.
type period struct{ from, to time.Time }

type spentTicket struct {
	id      string
	expires time.Time
	// reported is set once a Census has had it.
	reported bool
}

func (t *tickets) check(now time.Duration, text string) (ticket.Claims, refusal) {
	claims, err := ticket.Verify(t.trust.Keys, text)
	switch {
	case len(t.trust.Keys) == 0:
		return claims, refusal{schema.ReasonTicketWrongServer, "the ticket is not for this server, which has yet to reach its lobby"}
	case err != nil:
		return claims, refusal{schema.ReasonTicketInvalid, err.Error()}
	case claims.Server != t.trust.Server:
		return claims, refusal{schema.ReasonTicketWrongServer, "the ticket is for another server, or for this one before it restarted"}
	case !claims.Expires.After(t.cutoff(now)) || t.isForgotten(claims.Expires):
		return claims, refusal{schema.ReasonTicketExpired, "the ticket has expired: ask the lobby for another"}
	case slices.ContainsFunc(t.spent, func(spent spentTicket) bool { return spent.id == claims.ID }):
		return claims, refusal{schema.ReasonTicketUsed, "the ticket has been used already: ask the lobby for another"}
	}
	return claims, refusal{}
}

func (t *tickets) spend(claims *ticket.Claims) {
	if len(t.spent) == maxSpentTickets {
		t.forget(t.spent[0].expires)
		t.spent = slices.Delete(t.spent, 0, 1)
	}
	t.spent = append(t.spent, spentTicket{id: claims.ID, expires: claims.Expires})
}

// takeUnreported returns the ids of the tickets spent since the last call.
func (t *tickets) takeUnreported() (ids []string) {
	for i := range t.spent {
		if spent := &t.spent[i]; !spent.reported {
			spent.reported = true
			ids = append(ids, spent.id)
		}
	}
	return ids
}

// cutoff returns the latest expiry that is past, by the lobby's clock as it was last heard.
func (t *tickets) cutoff(now time.Duration) time.Time {
	if t.trust.Origin.IsZero() {
		return time.Time{}
	}
	return t.trust.Origin.Add(now - ticketLeeway)
}

func (t *tickets) isForgotten(expires time.Time) bool {
	return slices.ContainsFunc(t.forgotten, func(p period) bool { return !expires.Before(p.from) && !expires.After(p.to) })
}

// forget adds an expiry to the periods. It merges those that are close, and the earliest two if there are too many.
func (t *tickets) forget(expires time.Time) {
	at, _ := slices.BinarySearchFunc(t.forgotten, expires, func(p period, expires time.Time) int { return p.from.Compare(expires) })
	all := slices.Insert(t.forgotten, at, period{expires, expires})
	t.forgotten = all[:1]
	for i, next := range all[1:] {
		last := &t.forgotten[len(t.forgotten)-1]
		tooMany := i == 0 && len(all) > maxPeriods
		if next.from.Sub(last.to) >= periodGap && !tooMany {
			t.forgotten = append(t.forgotten, next)
		} else if next.to.After(last.to) {
			last.to = next.to
		}
	}
}
