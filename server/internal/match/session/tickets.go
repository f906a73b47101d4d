package session

import (
	"crypto/ed25519"
	"slices"
	"time"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
)

const (
	// ticketLeeway allows for lobbies whose clocks differ, and for the time that one's answer took.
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
func (s *Session) Trust(trust Trust) { s.tickets.trust = trust }

// A Census is who holds a seat at one instant, for the lobby to count the free ones.
type Census struct {
	// Teams counts those who are connected, and those who lost their connection and may still return.
	// Joining counts those who have no team yet. The server's own bots are in neither.
	Teams   [2]int
	Joining int
	// Redeemed has the ids of the tickets spent since the last census, as far as they are remembered.
	Redeemed []string
	// Cutoff is a promise that no ticket which expires up to then will be taken, unless the lobby's clock
	// goes back. It is zero before Trust.
	Cutoff time.Time
}

// Seats counts those whom a Census would.
func (s *Session) Seats(now time.Duration) (byTeam [sim.TeamB + 1]int) {
	for _, c := range s.clients {
		if c.stage != greeting {
			byTeam[c.team]++
		}
	}
	s.returns.lapse(now)
	for _, a := range s.returns.absences {
		if a.dropped {
			byTeam[a.team]++
		}
	}
	return byTeam
}

// TakeCensus reports each spent ticket once.
func (s *Session) TakeCensus(now time.Duration) Census {
	t, seats := &s.tickets, s.Seats(now)
	census := Census{Teams: [2]int(seats[sim.TeamA:]), Joining: seats[sim.NoTeam]}
	for i := range t.spent {
		if spent := &t.spent[i]; !spent.counted {
			spent.counted = true
			census.Redeemed = append(census.Redeemed, spent.id)
		}
	}
	census.Cutoff = t.cutoff(now)
	return census
}

// tickets refuses a spent ticket without regard to the lobby's clock, which may jump either way.
type tickets struct {
	trust Trust
	// spent has the latest, oldest first.
	spent []spentTicket
	// forgotten covers the expiry of every ticket that was dropped from spent, in order of time. One cutoff
	// would do, but for a clock that was once far ahead: that would leave it in the future.
	forgotten []period
}

// A period includes both of its ends.
type period struct{ from, to time.Time }

type spentTicket struct {
	id      string
	expires time.Time
	counted bool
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

// forget adds an expiry to the periods. It joins those that are close, and the earliest if there are too many.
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
