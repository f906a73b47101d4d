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
	// maxRedeemedTickets is how many redeemed tickets are remembered by their ids.
	maxRedeemedTickets = 4096
	// Older redeemed tickets are remembered only as ranges of expiry times: at most maxPeriods, at least periodGap
	// apart.
	maxPeriods, periodGap = 1024, time.Minute
)

// A TicketPolicy says who may join.
type TicketPolicy uint8

// The policies.
const (
	// IgnoreTickets is for a server with no lobby.
	IgnoreTickets TicketPolicy = iota
	// RequireTickets admits only players who have a ticket.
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

// Trust replaces what tickets are checked against. Until the first call, no ticket is valid.
func (ac *Controller) Trust(trust Trust) { ac.identities.tickets.trust = trust }

// tickets validates the lobby's tickets. It refuses a redeemed one whatever the lobby's clock says, as that may jump
// either way.
type tickets struct {
	trust Trust
	// redeemed has the most recently redeemed tickets, oldest first.
	redeemed []redeemedTicket
	// forgotten covers the expiry of every ticket that was dropped from redeemed, in order of time. A single cutoff would
	// not do: a lobby whose clock was once far ahead would leave it in the future, and no ticket would be good.
	forgotten []period
}

// A period includes both of its ends.
type period struct{ from, to time.Time }

type redeemedTicket struct {
	id      string
	expires time.Time
	// reported is set once a Census has included the ticket.
	reported bool
}

func (t *tickets) check(now time.Duration, text string) (ticket.Claims, refusal) {
	claims, err := ticket.Verify(t.trust.Keys, text)
	switch {
	case len(t.trust.Keys) == 0:
		return claims, refusal{reason: schema.ReasonTicketWrongServer, detail: "the ticket is not for this server, which has yet to reach its lobby"}
	case err != nil:
		return claims, refusal{reason: schema.ReasonTicketInvalid, detail: err.Error()}
	case claims.Server != t.trust.Server:
		return claims, refusal{reason: schema.ReasonTicketWrongServer, detail: "the ticket is for another server, or for this one before it restarted"}
	case !claims.Expires.After(t.cutoff(now)) || t.isForgotten(claims.Expires):
		return claims, refusal{reason: schema.ReasonTicketExpired, detail: "the ticket has expired: ask the lobby for another"}
	case slices.ContainsFunc(t.redeemed, func(redeemed redeemedTicket) bool { return redeemed.id == claims.ID }):
		return claims, refusal{reason: schema.ReasonTicketUsed, detail: "the ticket has been used already: ask the lobby for another"}
	}
	return claims, refusal{}
}

func (t *tickets) spend(claims *ticket.Claims) {
	if len(t.redeemed) == maxRedeemedTickets {
		t.forget(t.redeemed[0].expires)
		t.redeemed = slices.Delete(t.redeemed, 0, 1)
	}
	t.redeemed = append(t.redeemed, redeemedTicket{id: claims.ID, expires: claims.Expires})
}

// takeUnreported returns the ids of the tickets redeemed since the last call.
func (t *tickets) takeUnreported() (ids []string) {
	for i := range t.redeemed {
		if redeemed := &t.redeemed[i]; !redeemed.reported {
			redeemed.reported = true
			ids = append(ids, redeemed.id)
		}
	}
	return ids
}

// cutoff returns the latest expiry time that has passed, by the lobby's clock as last reported.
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
