package session

import (
	"crypto/ed25519"
	"slices"
	"time"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/ticket"
)

const (
	// ticketLeeway allows for lobbies whose clocks differ, and for the time that one's answer took.
	ticketLeeway = 5 * time.Second
	// maxSpentTickets is how many that have yet to expire are remembered.
	maxSpentTickets = 4096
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
	// Cutoff is a promise that no ticket which expires up to then will be taken. It is zero before Trust.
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
			spent.counted, census.Redeemed = true, append(census.Redeemed, spent.id)
		}
	}
	t.expire(now)
	census.Cutoff = t.cutoff
	return census
}

type tickets struct {
	trust Trust
	spent []spentTicket
	// cutoff is the latest expiry that is past. It never goes back, and covers every ticket that is dropped
	// from spent. So none is good twice, even if the memory runs out or the lobby's clock is set back.
	cutoff time.Time
}

type spentTicket struct {
	id      string
	expires time.Time
	counted bool
}

func (t *tickets) check(now time.Duration, text string) (ticket.Claims, refusal) {
	t.expire(now)
	claims, err := ticket.Verify(t.trust.Keys, text)
	switch {
	case len(t.trust.Keys) == 0:
		return claims, refusal{schema.ReasonTicketWrongServer, "the ticket is not for this server, which has yet to reach its lobby"}
	case err != nil:
		return claims, refusal{schema.ReasonTicketInvalid, err.Error()}
	case claims.Server != t.trust.Server:
		return claims, refusal{schema.ReasonTicketWrongServer, "the ticket is for another server, or for this one before it restarted"}
	case !claims.Expires.After(t.cutoff):
		return claims, refusal{schema.ReasonTicketExpired, "the ticket has expired: ask the lobby for another"}
	case slices.ContainsFunc(t.spent, func(spent spentTicket) bool { return spent.id == claims.ID }):
		return claims, refusal{schema.ReasonTicketUsed, "the ticket has been used already: ask the lobby for another"}
	}
	return claims, refusal{}
}

func (t *tickets) spend(claims *ticket.Claims) {
	if len(t.spent) == maxSpentTickets {
		t.cutOff(t.spent[0].expires)
	}
	t.spent = append(t.spent, spentTicket{id: claims.ID, expires: claims.Expires})
}

func (t *tickets) expire(now time.Duration) {
	if !t.trust.Origin.IsZero() {
		t.cutOff(t.trust.Origin.Add(now - ticketLeeway))
	}
}

func (t *tickets) cutOff(at time.Time) {
	if at.After(t.cutoff) {
		t.cutoff = at
	}
	t.spent = slices.DeleteFunc(t.spent, func(spent spentTicket) bool { return !spent.expires.After(t.cutoff) })
}
