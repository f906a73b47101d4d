package session

import (
	"cmp"
	"crypto/hmac"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/wire"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/ticket"
)

// An identity is who a player is. Only a ticket gives an account or a party.
type identity struct {
	name, cosmetics string
	account, party  string
}

// accountAttr is left out of a log line if there is no account.
func (who *identity) accountAttr() slog.Attr {
	if who.account == "" {
		return slog.Attr{}
	}
	return slog.String("account", who.account)
}

// An arrival is who a Hello has turned out to be.
type arrival struct {
	identity
	// claims are those of a good ticket, which is not yet spent.
	claims *ticket.Claims
	// previous is the same player's older connection. returning means that they have a team already.
	previous  *client
	returning bool
}

// identify goes by a good ticket, or else by an account's rejoin key, or else by the client's own word.
// So a client that reconnects may send its spent ticket again.
func (s *Session) identify(at time.Duration, m *wire.Hello) (arrival, refusal) {
	s.returns.lapse(at)
	var refused refusal
	switch {
	case s.config.Tickets == IgnoreTickets:
	case m.Ticket != "":
		var claims ticket.Claims
		if claims, refused = s.tickets.check(at, m.Ticket); refused.reason == schema.ReasonNone {
			who := s.find(func(other identity, _ wire.RejoinKey) bool { return other.account == claims.Player })
			who.identity, who.claims = identity{claims.Name, claims.Cosmetics, claims.Player, claims.Party}, &claims
			return who, refusal{}
		}
	case s.config.Tickets == RequireTickets:
		refused = refusal{schema.ReasonTicketMissing, "this server is joined through its lobby, which gives a ticket for it"}
	}
	who := s.find(func(_ identity, key wire.RejoinKey) bool { return hmac.Equal(key[:], m.RejoinKey[:]) })
	if who.account != "" {
		return who, refusal{}
	}
	who.identity = identity{name: m.Name, cosmetics: m.Cosmetics}
	return who, refused
}

func (s *Session) checkName(who arrival) error {
	if who.account == "" && slices.ContainsFunc(s.clients, func(c *client) bool { return c.account != "" && strings.EqualFold(c.name, who.name) }) {
		return errors.New("a player who is signed in has that name: choose another")
	}
	return wire.CheckName(who.name)
}

// redeem spends a ticket, and gives a client what it says. The account's earlier rejoin key is void.
func (s *Session) redeem(c *client, claims *ticket.Claims) {
	s.tickets.spend(claims)
	c.team, c.standing = claims.Team, standing{rejoinKey: s.newSecret(), score: s.referee.ledger.scoreOf(c.account)}
	r := &s.returns
	if i := slices.IndexFunc(r.absences, func(a absence) bool { return a.account == c.account }); i >= 0 {
		c.team, c.standing.deadUntil = cmp.Or(c.team, r.absences[i].team), r.absences[i].deadUntil
		r.absences = slices.Delete(r.absences, i, i+1)
	}
	if c.team = cmp.Or(s.partyTeam(c), c.team); c.team == sim.NoTeam {
		c.team = s.smallerTeam()
	}
	if i := rules.Index(s.welcome.Rules.Loadouts, claims.Loadout); i >= 0 {
		c.loadout, c.asked, c.issued, s.welcome.Loadout = uint8(i), uint8(i), true, claims.Loadout
	}
}

// partyTeam returns where the rest of a client's party is, if any of them has come.
func (s *Session) partyTeam(c *client) sim.Team {
	if c.party == "" {
		return sim.NoTeam
	}
	for _, other := range s.clients {
		if other != c && other.party == c.party {
			return other.team
		}
	}
	for _, a := range s.returns.absences {
		if a.party == c.party {
			return a.team
		}
	}
	return sim.NoTeam
}

// askFor takes a client's choice of loadout.
func (c *client) askFor(loadout uint8) {
	if c.asked = loadout; !c.issued {
		c.loadout = loadout
	}
}

// endIssue leaves the loadout to the client, now that it has had the ticket's.
func (c *client) endIssue() {
	if c.issued {
		c.loadout, c.issued = c.asked, false
	}
}
