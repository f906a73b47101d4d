package session

import (
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/schema"
)

// migrate follows a client to a new address. A new IP address must pass the checks that a newcomer's does, or
// a player could join from an allowed address and go on from a banned one.
func (s *Session) migrate(at time.Duration, c *client, to netip.AddrPort) {
	from := c.addr
	c.addr = to
	s.config.Log.Info("player changed address", "name", c.name, "from", from, "address", to)
	if to.Addr() == from.Addr() {
		return
	}
	if !s.door.answers(at, to.Addr(), s.config.MaxPlayers) {
		s.dismiss(c, schema.ReasonFlooding, "too many connections have come from this address: wait a moment, and try again")
		return
	}
	// One who has yet to be let in is checked then.
	if c.stage == greeting || s.config.Admit == nil {
		return
	}
	if err := s.config.Admit(to.Addr(), c.chosenName); err != nil {
		detail := err.Error()
		s.dismiss(c, schema.ReasonRefused, detail[:min(len(detail), wire.MaxDetailBytes)])
	}
}
