package admission

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// passwordLimit is how long a client may take to hash the password: fifty times what a desktop needs.
	passwordLimit = 10 * time.Second
	// spareChallenges is how many password challenges may be pending beyond the number of free seats, as a client that
	// replaces its own connection needs no free seat. Added to maxSilent, it stays below the server's spare
	// connections.
	spareChallenges = 16
)

func (ac *Controller) receiveHello(at time.Duration, c *roster.Client, m *wire.Hello) Verdict {
	switch {
	case c.HasSeat() || ac.joins.Of(c).hello != nil:
		return Verdict{Malformed: true}
	case m.Protocol != wire.Protocol:
		return dismiss(c, refusal{schema.ReasonProtocolMismatch, versionMismatch("protocol", uint32(wire.Protocol), uint32(m.Protocol))})
	case m.Simulation != sim.Version:
		return dismiss(c, refusal{schema.ReasonSimulationMismatch, versionMismatch("simulation", sim.Version, m.Simulation)})
	case m.Game.Hash != ac.game.Hash:
		return dismiss(c, refusal{schema.ReasonGameMismatch, gameMismatch(ac.game, m.Game)})
	case ac.password != nil:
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

// challenge asks a client for the password, and keeps its Hello until it answers.
func (ac *Controller) challenge(at time.Duration, c *roster.Client, m *wire.Hello) Verdict {
	j := ac.joins.Of(c)
	j.hello = new(*m)
	j.deadline = at + passwordLimit
	c.Send(&wire.Challenge{})

	isChallenged := func(c *roster.Client) bool { return ac.joins.Of(c).hello != nil }
	limit := len(ac.roster.Slots()) - ac.roster.Seated() + spareChallenges
	return ac.dismissSurplus(isChallenged, limit, refusal{schema.ReasonServerFull, "server full: more are joining than there are free slots"})
}

func (ac *Controller) receiveResponse(at time.Duration, c *roster.Client, m *wire.Response) Verdict {
	j := ac.joins.Of(c)
	hello := j.hello
	if hello == nil {
		return Verdict{Malformed: true}
	}
	j.hello = nil
	j.password = m.Password
	return ac.decide(at, c, hello)
}

// decide accepts or refuses a client that has sent all its credentials. A refusal does not redeem its ticket.
func (ac *Controller) decide(at time.Duration, c *roster.Client, m *wire.Hello) Verdict {
	who, refused := ac.identities.identify(at, c, m)
	if !refused.isSet() {
		refused = ac.screen(c, &who)
	}
	if refused.isSet() {
		return dismiss(c, refused)
	}
	v := Verdict{Accepted: &who}
	if who.previous != nil {
		v.Dismissals = []Dismissal{{who.previous, schema.ReasonReplaced, "the player came back on another connection"}}
	}
	return v
}

// screen returns why a client whose identity is known may not join, if there is a reason.
func (ac *Controller) screen(c *roster.Client, who *Applicant) refusal {
	if refused := ac.identities.checkName(who); refused.isSet() {
		return refused
	}
	if refused := ac.checkPassword(ac.joins.Of(c)); refused.isSet() {
		return refused
	}
	if refused := ac.askHost(c, &who.identity); refused.isSet() {
		return refused
	}
	taken, slots := ac.roster.Seated(), len(ac.roster.Slots())
	if who.previous != nil {
		taken--
	}
	switch {
	case taken >= slots:
		return refusal{schema.ReasonServerFull, fmt.Sprintf("server full: all %d slots are taken", slots)}
	case ac.draining && !who.returning:
		return refusal{schema.ReasonDraining, "the server is about to stop, and takes no new players"}
	}
	return refusal{}
}

func (ac *Controller) checkPassword(j *join) refusal {
	switch {
	case ac.password == nil:
		return refusal{}
	case j.password == credential.PasswordProof{}:
		return refusal{schema.ReasonBadPassword, "the server needs a password"}
	case !ac.password.Verify(j.password, j.handshakeHash):
		return refusal{schema.ReasonBadPassword, "the password is wrong"}
	}
	return refusal{}
}

// Seat gives an accepted client its identity, its seat and the Welcome. The Verdict's dismissals come first, so that
// a player takes over from their own older connection. accountScore is what the applicant's account has scored in
// this match, for one who has been away too long to be remembered here.
func (ac *Controller) Seat(at time.Duration, c *roster.Client, who *Applicant, accountScore scoring.Score) {
	c.Identity = who.identity
	assignedLoadout := ""
	if who.claims == nil {
		ac.identities.rejoin(c, who.rejoinKey)
	} else {
		ac.identities.redeem(c, who.claims, accountScore)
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
