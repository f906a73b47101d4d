package admission

import (
	"cmp"
	"time"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// identities identifies each client: by a ticket, by a rejoin key, or else by its own key.
type identities struct {
	roster  *roster.Roster
	joins   roster.PerClient[join]
	policy  TicketPolicy
	tickets tickets
	secrets secrets
	// absences are the players who have left and may return, oldest first.
	absences []absence
	// standings has what players had in this match when their absence lapsed, by their identity.
	standings map[string]roster.Standing
}

// An Applicant is the identity of a client that has sent a Hello and has no seat yet.
type Applicant struct {
	identity roster.Identity
	// claims are those of a valid ticket.
	claims *ticket.Claims
	// resumed is set if that ticket was spent when they joined the queue, to which they are coming back.
	resumed bool
	// previous is the same player's older connection. returning is set for a player who is rejoining, and so has a team
	// already.
	previous  *roster.Client
	returning bool
	// dropped is set for a returning player who lost their connection, and did not close it.
	dropped bool
	// turn is their claim to a place in the queue, from an earlier connection. waiter is set if that still waits.
	turn   turn
	waiter *waiter
	// passwordVersion is that of the password with which they were let in, if they are reconnecting. It is zero otherwise.
	passwordVersion uint64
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

// setTurn takes what the queue remembers of an applicant.
func (a *Applicant) setTurn(t turn, w *waiter) {
	a.turn = t
	a.waiter = w
	a.passwordVersion = cmp.Or(a.passwordVersion, t.passwordVersion)
}

// olderConnection returns the same player's connection that has a seat or waits for one, or nil.
func (a *Applicant) olderConnection() *roster.Client {
	if a.waiter != nil {
		return a.waiter.client
	}
	return a.previous
}

// identify uses a valid ticket, or else a rejoin key, or else the client's own key. So a client that reconnects may
// send its redeemed ticket again.
func (ids *identities) identify(at time.Duration, c *roster.Client, m *wire.Hello, queue *waitlist) (Applicant, refusal) {
	ids.forgetLapsed(at)
	var refused refusal
	switch {
	case ids.policy == IgnoreTickets:
	case m.Ticket != "":
		var claims ticket.Claims
		claims, refused = ids.tickets.check(at, m.Ticket)
		lastingID := credential.AccountIdentity(claims.Player)
		// One who waits has no rejoin key yet, and the lobby gives no new ticket for a queue that is full. So their old
		// ticket still holds, with the key of the client that showed it.
		stale := refused.reason == schema.ReasonTicketUsed || refused.reason == schema.ReasonTicketExpired
		resumed := stale && ids.ownsTurn(at, c, m, queue, lastingID)
		if !refused.isSet() || resumed {
			who := ids.findByLastingID(lastingID)
			who.setIdentity(roster.Identity{
				ChosenName: names.Repair(claims.Name), Cosmetics: claims.Cosmetics, Account: claims.Player, Party: claims.Party, LastingID: lastingID,
			})
			who.claims = &claims
			who.resumed = resumed
			return who, refusal{}
		}
	case ids.policy == RequireTickets:
		refused = refusal{reason: schema.ReasonTicketMissing, detail: "this server is joined through its lobby, which gives a ticket for it"}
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
		return who, refusal{reason: schema.ReasonBadName, detail: err.Error()}
	}
	lastingID := who.identity.LastingID
	if lastingID == "" {
		lastingID = ids.identityOfKey(c, m.Key)
		who = ids.findByLastingID(lastingID)
	}
	who.setIdentity(roster.Identity{ChosenName: name, Cosmetics: m.Cosmetics, LastingID: lastingID})
	return who, refusal{}
}

// ownsTurn reports whether a client proves the key with which an identity got its place in the queue.
func (ids *identities) ownsTurn(at time.Duration, c *roster.Client, m *wire.Hello, queue *waitlist, lastingID string) bool {
	t, _ := queue.turnOf(at, lastingID)
	return t.clientKey != "" && t.clientKey == m.Key.Identity(ids.joins.Of(c).handshakeHash)
}

// identityOfKey returns the identity that a client proves. One that proves none gets a new identity, which lasts as
// long as its rejoin key. That gives it nothing that it could not have by making a new key.
func (ids *identities) identityOfKey(c *roster.Client, proof credential.KeyProof) string {
	if proven := proof.Identity(ids.joins.Of(c).handshakeHash); proven != "" {
		return proven
	}
	return credential.KeyIdentity(ids.secrets.next())
}

func (ids *identities) findByLastingID(lastingID string) Applicant {
	return ids.find(func(who *roster.Identity, _ wire.RejoinKey) bool { return who.LastingID == lastingID })
}

// find returns the connection, or else the absence, that matches. With neither it returns the zero Applicant.
func (ids *identities) find(matches func(who *roster.Identity, key wire.RejoinKey) bool) Applicant {
	for _, c := range ids.roster.Connected() {
		if c.HasSeat() && matches(&c.Identity, c.RejoinKey) {
			return Applicant{identity: c.Identity, previous: c, returning: c.Team != sim.NoTeam, passwordVersion: ids.joins.Of(c).passwordVersion}
		}
	}
	for i := range ids.absences {
		if a := &ids.absences[i]; matches(&a.Identity, a.rejoinKey) {
			return Applicant{identity: a.Identity, returning: true, dropped: a.dropped, passwordVersion: a.passwordVersion}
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

// assignTeam puts a ticket's holder in their party's team, or else the ticket's, or else the one that they had.
func (ids *identities) assignTeam(c *roster.Client, ticketTeam sim.Team) {
	c.Team = cmp.Or(ids.partyTeam(c), ticketTeam, c.Team)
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
