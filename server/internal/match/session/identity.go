package session

import (
	"cmp"
	"log/slog"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/names"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
)

// An identity is who a player is. Only a ticket gives an account or a party.
type identity struct {
	// chosenName is the player's own, normalized. name is what they are called in the match, which has a number
	// after it if it would look like another's. nameKey is that of name.
	chosenName, name string
	nameKey          names.Key
	cosmetics        string
	account, party   string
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
	// rejoinKey is the one that the Hello proves, or zero.
	rejoinKey wire.RejoinKey
	// formerName is what a player who returns was called, unless they have chosen another name since.
	formerName string
}

// become replaces who an arrival was with who they say that they are.
func (a *arrival) become(who identity) {
	if a.chosenName == who.chosenName {
		a.formerName = a.name
	}
	a.identity = who
}

// identify goes by a good ticket, or else by an account's rejoin key, or else by the client's own word.
// So a client that reconnects may send its spent ticket again.
func (s *Session) identify(at time.Duration, c *client, m *wire.Hello) (arrival, refusal) {
	s.returns.lapse(at)
	var refused refusal
	switch {
	case s.config.Tickets == IgnoreTickets:
	case m.Ticket != "":
		var claims ticket.Claims
		claims, refused = s.tickets.check(at, m.Ticket)
		if refused.reason == schema.ReasonNone {
			who := s.find(func(other identity, _ wire.RejoinKey) bool { return other.account == claims.Player })
			who.become(identity{chosenName: names.Repair(claims.Name), cosmetics: claims.Cosmetics, account: claims.Player, party: claims.Party})
			who.claims = &claims
			return who, refusal{}
		}
	case s.config.Tickets == RequireTickets:
		refused = refusal{schema.ReasonTicketMissing, "this server is joined through its lobby, which gives a ticket for it"}
	}
	who := s.findByProof(m.Rejoin, c.login.handshakeHash)
	if who.account != "" {
		who.formerName = who.name
		return who, refusal{}
	}
	if refused.reason != schema.ReasonNone {
		return who, refused
	}
	name, err := names.Normalize(m.Name)
	if err != nil {
		return who, refusal{schema.ReasonBadName, err.Error()}
	}
	who.become(identity{chosenName: name, cosmetics: m.Cosmetics})
	return who, refusal{}
}

// findByProof is find for the player whose rejoin key a proof was made with.
func (s *Session) findByProof(proof credential.RejoinProof, handshakeHash [32]byte) arrival {
	var proven wire.RejoinKey
	who := s.find(func(_ identity, key wire.RejoinKey) bool {
		matches := credential.VerifyRejoin(proof, key, handshakeHash)
		if matches {
			proven = key
		}
		return matches
	})
	who.rejoinKey = proven
	return who
}

// redeem spends a ticket, and gives a client what it says. The account's earlier rejoin key is void.
func (s *Session) redeem(c *client, claims *ticket.Claims) {
	s.tickets.spend(claims)
	c.team, c.standing = claims.Team, standing{rejoinKey: s.newSecret(), score: s.referee.ledger.scoreOf(c.account)}
	r := &s.returns
	if i := slices.IndexFunc(r.absences, func(a absence) bool { return a.account == c.account }); i >= 0 {
		c.team = cmp.Or(c.team, r.absences[i].team)
		c.standing.score = r.absences[i].score
		c.resume(r.absences[i].penalty)
		r.absences = slices.Delete(r.absences, i, i+1)
	}
	c.team = cmp.Or(s.partyTeam(c), c.team)
	if c.team == sim.NoTeam {
		c.team = s.smallerTeam()
	}
	if i := rules.Index(s.welcome.Rules.Loadouts, claims.Loadout); i >= 0 {
		c.loadout = uint8(i)
		c.asked = uint8(i)
		c.issued = true
		s.welcome.Loadout = claims.Loadout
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
	c.asked = loadout
	if !c.issued {
		c.loadout = loadout
	}
}

// endIssue leaves the loadout to the client, now that it has had the ticket's.
func (c *client) endIssue() {
	if c.issued {
		c.loadout = c.asked
		c.issued = false
	}
}
