package admission

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// The rate limit on one address's connections. The burst is the number of slots plus spareConnections, as a whole
	// match may sit behind one router, and the rate is connectionsPerSecond. That also limits password guessing.
	spareConnections     = 128
	connectionsPerSecond = 2
	// maxSilent limits the connections that have not sent a Hello, to half of the server's spare connections. A real
	// client sends its Hello with its handshake, so only an attacker stays silent for long.
	maxSilent = 32
)

var tooManyConnections = refusal{schema.ReasonFlooding, "too many connections have come from this address: wait a moment, and try again"}

// connectionLimits is the rate limit on each address's new connections.
type connectionLimits struct {
	burst int
	// byAddr has each address's limiter. Those that had refilled completely were dropped at sweptAt.
	byAddr  map[netip.Addr]ratelimit.Limiter
	sweptAt time.Duration
}

func (l *connectionLimits) allow(at time.Duration, from netip.Addr) bool {
	if at-l.sweptAt >= time.Second {
		maps.DeleteFunc(l.byAddr, func(_ netip.Addr, limiter ratelimit.Limiter) bool { return limiter.IsFull(at) })
		l.sweptAt = at
	}
	limiter, known := l.byAddr[from]
	if !known {
		limiter = ratelimit.New(connectionsPerSecond, l.burst)
		l.byAddr[from] = limiter
	}
	return limiter.Allow(at)
}

// Connect takes a new connection, and the hash of its handshake, to which its proofs are bound.
func (ac *Controller) Connect(at time.Duration, c *roster.Client, handshakeHash [32]byte) Verdict {
	*ac.joins.Of(c) = join{deadline: at + greetingLimit, handshakeHash: handshakeHash}
	if !ac.connections.allow(at, c.Addr.Addr()) {
		return dismiss(c, tooManyConnections)
	}
	if len(ac.roster.Connected())-ac.roster.Seated() <= maxSilent {
		return Verdict{}
	}
	isSilent := func(c *roster.Client) bool { return !c.HasSeat() && ac.joins.Of(c).hello == nil }
	return ac.dismissSurplus(isSilent, maxSilent, refusal{schema.ReasonJoinTimedOut, fmt.Sprintf("more than %d connections have yet to say hello", maxSilent)})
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
	case !ac.connections.allow(at, to.Addr()):
		return dismiss(c, tooManyConnections)
	case !c.HasSeat(): // it is checked when its Hello arrives
		return Verdict{}
	}
	if refused := ac.askHost(c, &c.Identity); refused.isSet() {
		return dismiss(c, refused)
	}
	return Verdict{}
}

// askHost calls the host's hooks, and returns the first refusal, if any.
func (ac *Controller) askHost(c *roster.Client, who *roster.Identity) refusal {
	if refused := ask(ac.config.Banned, c, who); refused.isSet() {
		return refused
	}
	return ask(ac.config.Admit, c, who)
}

func ask(hook func(roster.Candidate) error, c *roster.Client, who *roster.Identity) refusal {
	if hook == nil {
		return refusal{}
	}
	err := hook(roster.Candidate{Addr: c.Addr.Addr(), Name: who.ChosenName, LastingID: who.LastingID})
	if err == nil {
		return refusal{}
	}
	detail := err.Error()
	return refusal{schema.ReasonRefused, detail[:min(len(detail), wire.MaxDetailBytes)]}
}
