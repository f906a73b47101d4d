package moderation

import (
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A deed is something that cannot be repeated at once.
type deed uint8

const (
	calling deed = iota
	reporting
	// beingVotedOn is the target's, and votingOnMaps is no one's in particular.
	beingVotedOn
	votingOnMaps
)

// A cooldown is a deed of an identity, of a network, or with neither of the whole server.
type cooldown struct {
	deed     deed
	identity string
	network  netip.Prefix
}

// networkOf returns what a client shares with those who may be the same person under another key. It is zero on
// loopback, where the players are the host's own, or come through the host's proxy.
func networkOf(c *roster.Client) netip.Prefix {
	if c.Addr.Addr().Unmap().IsLoopback() {
		return netip.Prefix{}
	}
	return transport.Network(c.Addr.Addr())
}

// startCooldown has both a client's identity and its network wait, as a new key costs nothing.
func (m *Moderator) startCooldown(d deed, c *roster.Client, length time.Duration) {
	m.cooldowns[cooldown{deed: d, identity: c.LastingID}] = m.now + length
	if network := networkOf(c); network.IsValid() && m.settings.VotesPerAddress > 0 {
		m.cooldowns[cooldown{deed: d, network: network}] = m.now + length
	}
}

// cooldownOf returns how long a client has yet to wait, which is not positive if it need not.
func (m *Moderator) cooldownOf(d deed, c *roster.Client) time.Duration {
	return max(m.waitFor(cooldown{deed: d, identity: c.LastingID}), m.waitFor(cooldown{deed: d, network: networkOf(c)}))
}

func (m *Moderator) waitFor(c cooldown) time.Duration { return m.cooldowns[c] - m.now }
