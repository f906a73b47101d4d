package admission

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// The rate limit on one network's connections. The burst is the number of slots plus spareConnections, as a whole
	// match may sit behind one router, and the rate is connectionsPerSecond.
	spareConnections     = 128
	connectionsPerSecond = 2
	// maxSilent limits the connections that have not sent a Hello, to half of the server's spare connections. A real
	// client sends its Hello with its handshake, so only an attacker stays silent for long.
	maxSilent = 32
)

var tooManyConnections = refusal{reason: schema.ReasonFlooding, detail: "too many connections have come from this address: wait a moment, and try again"}

// Connect takes a new connection, and the hash of its handshake, to which its proofs are bound.
func (ac *Controller) Connect(at time.Duration, c *roster.Client, handshakeHash [32]byte) Verdict {
	*ac.joins.Of(c) = join{deadline: at + greetingLimit, handshakeHash: handshakeHash}
	if !ac.connections.of(c.Addr.Addr()).Allow(at) {
		return ac.refuse(at, c, &c.Identity, tooManyConnections)
	}
	if len(ac.roster.Connected())-ac.roster.Seated() <= maxSilent {
		return Verdict{}
	}
	isSilent := func(c *roster.Client) bool { return !ac.hasSaidHello(c) }
	return ac.dismissSurplus(isSilent, maxSilent, refusal{reason: schema.ReasonJoinTimedOut, detail: fmt.Sprintf("more than %d connections have yet to say hello", maxSilent)})
}

// dismissSurplus disconnects clients of one kind until at most limit remain, starting with the addresses that have the
// most.
func (ac *Controller) dismissSurplus(isOfKind func(*roster.Client) bool, limit int, why refusal) (v Verdict) {
	all := slices.DeleteFunc(slices.Clone(ac.roster.Connected()), func(c *roster.Client) bool { return !isOfKind(c) })
	for _, c := range transport.ChooseEvictions(all, limit, func(c *roster.Client) netip.Addr { return c.Addr.Addr() }) {
		v.Dismissals = append(v.Dismissals, why.of(c))
	}
	return v
}

// Migrate follows a client to a new address. A new IP address must pass the checks that a newcomer's does, or
// a player could join from an allowed address and go on from a banned one.
func (ac *Controller) Migrate(at time.Duration, c *roster.Client, to netip.AddrPort) Verdict {
	from := c.Addr
	c.Addr = to
	ac.config.Log.Info("player changed address", "name", c.Name, "from", from, "address", to)
	switch {
	case to.Addr() == from.Addr():
		return Verdict{}
	case !ac.connections.of(to.Addr()).Allow(at):
		return ac.refuse(at, c, &c.Identity, tooManyConnections)
	case !c.HasSeat(): // it is checked when its Hello arrives, or in the queue
		return Verdict{}
	}
	if refused := ac.askHost(c, &c.Identity); refused.isSet() {
		return ac.refuse(at, c, &c.Identity, refused)
	}
	return Verdict{}
}

func (ac *Controller) hasSaidHello(c *roster.Client) bool {
	j := ac.joins.Of(c)
	return c.HasSeat() || j.hello != nil || j.waiter != nil
}

// askHost asks the bans and then the game, and returns the first refusal, if any.
func (ac *Controller) askHost(c *roster.Client, who *roster.Identity) refusal {
	if refused := ac.checkBans(c, who); refused.isSet() {
		return refused
	}
	return ac.askGame(c, who)
}

func (ac *Controller) checkBans(c *roster.Client, who *roster.Identity) refusal {
	return ask(ac.config.Banned, "banned", c, who)
}

func (ac *Controller) askGame(c *roster.Client, who *roster.Identity) refusal {
	return ask(ac.config.Admit, "game", c, who)
}

// ask calls a hook, which may be nil. action is what the evidence calls its refusal.
func ask(hook func(roster.Candidate) error, action string, c *roster.Client, who *roster.Identity) refusal {
	if hook == nil {
		return refusal{}
	}
	err := hook(roster.Candidate{Addr: c.Addr.Addr(), Name: who.ChosenName, LastingID: who.LastingID})
	if err == nil {
		return refusal{}
	}
	detail := err.Error()
	return refusal{schema.ReasonRefused, detail[:min(len(detail), wire.MaxDetailBytes)], action}
}
