package admission

import (
	"cmp"
	"time"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// identities identifies each client: by a ticket, by a rejoin key, or else by the unverified name in its Hello.
type identities struct {
	roster  *roster.Roster
	joins   roster.PerClient[join]
	policy  TicketPolicy
	tickets tickets
	secrets secrets
	// absences are the players who have left and may return, oldest first.
	absences []absence
}

// An Applicant is the identity of a client that has sent a Hello and has no seat yet.
type Applicant struct {
	identity roster.Identity
	// claims are those of a valid ticket that has not been redeemed yet.
	claims *ticket.Claims
	// previous is the same player's older connection. returning is set for a player who is rejoining, and so has a team
	// already.
	previous  *roster.Client
	returning bool
	// rejoinKey is the one that the Hello proves, or zero.
	rejoinKey wire.RejoinKey
	// formerName is what a player who returns was called, unless they have chosen another name since.
	formerName string
}

// Account is empty for a player who has never presented a ticket.
func (a *Applicant) Account() string { return a.identity.Account }

// setIdentity replaces the identity from an applicant's last visit with their current one.
func (a *Applicant) setIdentity(who roster.Identity) {
	if a.identity.ChosenName == who.ChosenName {
		a.formerName = a.identity.Name
	}
	a.identity = who
}

// identify uses a valid ticket, or else an account's rejoin key, or else the unverified Hello. So a client that
// reconnects may send its redeemed ticket again.
func (ids *identities) identify(at time.Duration, c *roster.Client, m *wire.Hello) (Applicant, refusal) {
	ids.forgetLapsed(at)
	var refused refusal
	switch {
	case ids.policy == IgnoreTickets:
	case m.Ticket != "":
		var claims ticket.Claims
		claims, refused = ids.tickets.check(at, m.Ticket)
		if !refused.isSet() {
			who := ids.find(func(other *roster.Identity, _ wire.RejoinKey) bool { return other.Account == claims.Player })
			who.setIdentity(roster.Identity{ChosenName: names.Repair(claims.Name), Cosmetics: claims.Cosmetics, Account: claims.Player, Party: claims.Party,
				LastingID: credential.AccountIdentity(claims.Player)})
			who.claims = &claims
			return who, refusal{}
		}
	case ids.policy == RequireTickets:
		refused = refusal{schema.ReasonTicketMissing, "this server is joined through its lobby, which gives a ticket for it"}
	}
	who := ids.findByProof(m.Rejoin, ids.joins.Of(c).handshakeHash)
	if who.Account() != "" {
		who.formerName = who.identity.Name
		return who, refusal{}
	}
	if refused.isSet() {
		return who, refused
	}
	name, err := names.Normalize(m.Name)
	if err != nil {
		return who, refusal{schema.ReasonBadName, err.Error()}
	}
	lastingID := who.identity.LastingID
	if lastingID == "" {
		lastingID = m.Key.Identity(ids.joins.Of(c).handshakeHash)
	}
	if lastingID == "" {
		lastingID = credential.KeyIdentity(ids.secrets.next())
	}
	who.setIdentity(roster.Identity{ChosenName: name, Cosmetics: m.Cosmetics, LastingID: lastingID})
	return who, refusal{}
}

// find returns the connection, or else the absence, that matches. With neither it returns the zero Applicant.
func (ids *identities) find(matches func(who *roster.Identity, key wire.RejoinKey) bool) Applicant {
	for _, c := range ids.roster.Connected() {
		if c.HasSeat() && matches(&c.Identity, c.RejoinKey) {
			return Applicant{identity: c.Identity, previous: c, returning: c.Team != sim.NoTeam}
		}
	}
	for i := range ids.absences {
		if a := &ids.absences[i]; matches(&a.Identity, a.rejoinKey) {
			return Applicant{identity: a.Identity, returning: true}
		}
	}
	return Applicant{}
}

// findByProof is find for the player whose rejoin key a proof was made with.
func (ids *identities) findByProof(proof credential.RejoinProof, handshakeHash [32]byte) Applicant {
	var proven wire.RejoinKey
	who := ids.find(func(_ *roster.Identity, key wire.RejoinKey) bool {
		matches := credential.VerifyRejoin(proof, key, handshakeHash)
		if matches {
			proven = key
		}
		return matches
	})
	who.rejoinKey = proven
	return who
}

// redeem uses up a ticket, and gives a client its team and score. It invalidates the account's earlier rejoin key.
func (ids *identities) redeem(c *roster.Client, claims *ticket.Claims, accountScore scoring.Score) {
	ids.tickets.spend(claims)
	c.Team = claims.Team
	c.RejoinKey = ids.secrets.next()
	c.Standing = roster.Standing{Score: accountScore}
	if a, found := ids.takeAbsence(func(a absence) bool { return a.Account == c.Account }); found {
		c.Team = cmp.Or(c.Team, a.team)
		c.Standing = a.standingOnReturn()
	}
	c.Team = cmp.Or(ids.partyTeam(c), c.Team)
	if c.Team == sim.NoTeam {
		c.Team = ids.roster.SmallestTeam()
	}
}

// partyTeam returns the team of a client's party, if another member has joined.
func (ids *identities) partyTeam(c *roster.Client) sim.Team {
	if c.Party == "" {
		return sim.NoTeam
	}
	for _, other := range ids.roster.Connected() {
		if other != c && other.Party == c.Party {
			return other.Team
		}
	}
	for _, a := range ids.absences {
		if a.Party == c.Party {
			return a.team
		}
	}
	return sim.NoTeam
}
