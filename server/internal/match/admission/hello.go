package admission

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
)

var draining = refusal{reason: schema.ReasonDraining, detail: "the server is about to stop, and takes no new players"}

func (ac *Controller) receiveHello(at time.Duration, c *roster.Client, m *wire.Hello) Verdict {
	switch {
	case ac.hasSaidHello(c):
		return Verdict{Malformed: true}
	case m.Protocol != wire.Protocol:
		return ac.refuse(at, c, &c.Identity, refusal{reason: schema.ReasonProtocolMismatch, detail: versionMismatch("protocol", uint32(wire.Protocol), uint32(m.Protocol))})
	case m.Simulation != sim.Version:
		return ac.refuse(at, c, &c.Identity, refusal{reason: schema.ReasonSimulationMismatch, detail: versionMismatch("simulation", sim.Version, m.Simulation)})
	case m.Game.Hash != ac.game.Hash:
		return ac.refuse(at, c, &c.Identity, refusal{reason: schema.ReasonGameMismatch, detail: gameMismatch(ac.game, m.Game)})
	case ac.password.IsSet():
		return ac.challenge(at, c, m)
	}
	return ac.decide(at, c, m)
}

func versionMismatch(what string, server, client uint32) string {
	return fmt.Sprintf("the server has %s version %d and this client has %d: use the same release on both", what, server, client)
}

func gameMismatch(server, client wire.GameID) string {
	advice := "build both from the same source, as what they declare differs"
	switch {
	case server.Name != client.Name:
		advice = "join a server of this client's game"
	case server.Version > client.Version:
		advice = "update this client"
	case server.Version < client.Version:
		advice = "update the server, or join a newer one"
	}
	return fmt.Sprintf("the server runs the game %s and this client has %s: %s", describeGame(server), describeGame(client), advice)
}

// describeGame shortens a long name, so that the advice still fits in a Goodbye.
func describeGame(g wire.GameID) string {
	return fmt.Sprintf("%.32q (version %d, hash %016x)", g.Name, g.Version, g.Hash)
}

// decide accepts, queues or refuses a client that has sent all its credentials. A refusal does not spend its ticket.
// Queueing does, so that the ticket may expire while its holder waits.
func (ac *Controller) decide(at time.Duration, c *roster.Client, m *wire.Hello) Verdict {
	who, refused := ac.identities.identify(at, c, m, &ac.waitlist)
	if !refused.isSet() {
		who.setTurn(ac.waitlist.turnOf(at, who.identity.LastingID))
		refused = ac.screen(at, c, &who)
	}
	if refused.isSet() {
		return ac.refuse(at, c, &who.identity, refused)
	}

	var v Verdict
	vip := ac.isVIP(&who)
	if ac.hasOwnSeat(&who) || ac.hasFreeSeat(at, vip) && !ac.waitlist.isAnyoneAhead(vip) {
		v.Accepted = &who
	} else {
		displaced, refused := ac.findPlace(c, &who, vip)
		if refused.isSet() {
			return ac.refuse(at, c, &who.identity, refused)
		}
		if displaced != nil {
			v = ac.refuse(at, displaced.client, &displaced.who.identity, tooManyWaiting)
		}
		if who.Account() != "" {
			who.turn.clientKey = m.Key.Identity(ac.joins.Of(c).handshakeHash)
		}
		ac.enqueue(at, c, &who, vip)
	}

	ac.waitlist.forgetTurn(who.identity.LastingID)
	if who.claims != nil && !who.resumed {
		ac.identities.tickets.spend(who.claims)
	}
	if older := who.olderConnection(); older != nil {
		v.Dismissals = append(v.Dismissals, Dismissal{older, schema.ReasonReplaced, "the player came back on another connection"})
	}
	return v
}

// screen returns why a client whose identity is known may neither play nor wait, if there is a reason.
func (ac *Controller) screen(at time.Duration, c *roster.Client, who *Applicant) refusal {
	if refused := ac.identities.checkName(who); refused.isSet() {
		return refused
	}
	if refused := ac.checkPassword(at, c, who); refused.isSet() {
		return refused
	}
	if refused := ac.askHost(c, &who.identity); refused.isSet() {
		return refused
	}
	if ac.draining && !who.returning {
		return draining
	}
	return refusal{}
}

// Seat gives an accepted client its identity, its seat and the Welcome. The Verdict's dismissals come first, so that
// a player takes over from their own older connection. accountScore is what the applicant's account has scored in
// this match, for one who is no longer remembered here.
func (ac *Controller) Seat(at time.Duration, c *roster.Client, who *Applicant, accountScore scoring.Score) {
	c.Identity = who.identity
	c.Standing = roster.Standing{Score: accountScore}
	ac.identities.restore(at, c, who.rejoinKey)
	assignedLoadout := ""
	if who.claims != nil {
		ac.identities.assignTeam(c, who.claims.Team)
		if i := rules.Index(ac.welcome.Rules.Loadouts, who.claims.Loadout); i >= 0 {
			c.Loadout.Assign(uint8(i))
			assignedLoadout = who.claims.Loadout
		}
	}
	ac.identities.assignName(ac.tickAt, c, who.formerName)
	ac.sendWelcome(at, c, assignedLoadout)
	if ac.auditor.hasResources() {
		ac.joins.Of(c).audit = audit{nonce: ac.identities.secrets.next(), deadline: at + auditLimit}
	}
}

// sendWelcome tells a client of the match, and has it load the map.
func (ac *Controller) sendWelcome(at time.Duration, c *roster.Client, assignedLoadout string) {
	c.Stage = roster.Loading
	ac.RenewDeadline(at, c)
	ac.welcome.RejoinKey = c.RejoinKey
	ac.welcome.Identity = c.LastingID
	ac.welcome.Loadout = assignedLoadout
	c.Send(&ac.welcome)
}
