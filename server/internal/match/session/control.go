package session

import (
	"errors"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// ErrNoPlayer is the error for an id that is no one's now.
var ErrNoPlayer = errors.New("no such player in the match")

// A Presence is a Member, and their connection.
type Presence struct {
	Member
	// Account is the id that the lobby knows them by, and empty for one who came with no ticket.
	Account string
	// A Bot is the server's own, and has none of the rest.
	Bot  bool
	Addr netip.AddrPort
	// RoundTrip includes the client's wait for its next tick. Loss is the share of snapshots not acked.
	RoundTrip time.Duration
	Loss      float64
}

// Players returns everyone in the match, in the order of their slots.
func (s *Session) Players() []Presence {
	var all []Presence
	for _, member := range s.Roster() {
		c := s.player(member.ID)
		all = append(all, Presence{member, c.account, c.bot != nil, c.addr, c.allowance.roundTrip, float64(c.allowance.loss)})
	}
	return all
}

// Loading returns those who have a seat and are not yet in the match, in order of arrival. Each has an id
// that only Kick takes, and may have no team.
func (s *Session) Loading() []Presence {
	var all []Presence
	for _, c := range s.clients {
		if c.stage != loading {
			continue
		}
		if c.loadingID == 0 {
			c.loadingID = s.newLoadingID()
		}
		member := Member{ID: c.loadingID, Team: c.team, Name: c.name, Cosmetics: c.cosmetics, Score: c.standing.score.Points}
		all = append(all, Presence{Member: member, Account: c.account, Addr: c.addr})
	}
	return all
}

// newLoadingID returns an id in the slots that neither players nor entities use. It comes round again after 33 million.
func (s *Session) newLoadingID() sim.ID {
	const slots = sim.FirstEntitySlot - sim.MaxPlayers
	n := s.loadingIDs
	s.loadingIDs++
	return sim.NewID(sim.MaxPlayers+int(n%slots), uint16(1+n/slots%math.MaxUint16))
}

// seatedAs returns the player with an id, or the client that had it while loading, or nil.
func (s *Session) seatedAs(id sim.ID) *client {
	for _, c := range s.clients {
		if id != 0 && c.loadingID == id {
			return c
		}
	}
	return s.player(id)
}

// DownKbps returns what a player may be sent now, which congestion takes below the setting. It is zero for no one.
func (s *Session) DownKbps(id sim.ID) int {
	if c := s.player(id); c != nil {
		return min(c.allowance.bytes()*MaxDownKbps/bytesPerSnapshot, s.config.DownKbps)
	}
	return 0
}

// Kick ends the connection of one of Players or Loading, and tells them why. A bot that is kicked is soon replaced.
func (s *Session) Kick(id sim.ID, reason string) error {
	c := s.seatedAs(id)
	switch {
	case c == nil:
		return ErrNoPlayer
	case len(reason) > wire.MaxDetailBytes:
		return fmt.Errorf("the reason is %d bytes long; the limit is %d", len(reason), wire.MaxDetailBytes)
	case c.bot != nil:
		s.leave(c, reason)
	default:
		if c.account != "" { // the way back is through the lobby
			c.standing.rejoinKey = s.newSecret()
		}
		s.dismiss(c, schema.ReasonKicked, reason)
	}
	return nil
}

// Teleport moves a living player on the next tick.
func (s *Session) Teleport(id sim.ID, feet geom.Vec3) error {
	p := s.history.Newest().Player(id)
	room := s.world.Level().Bounds().Grown(100)
	switch {
	case p == nil:
		return ErrNoPlayer
	case !p.Alive():
		return errors.New("the player is dead")
	case room.Nearest(feet) != feet:
		return fmt.Errorf("%v is outside the map, which reaches from %v to %v", feet, room.Min, room.Max)
	}
	s.Order(sim.Command{Kind: sim.Teleport, Player: id, Feet: feet, Yaw: p.Yaw})
	return nil
}

// Drain refuses newcomers from now on, and ends a warm-up that waits for some. Those who have dropped
// may still return.
func (s *Session) Drain() { s.draining = true }

// Idle reports whether no one is connected or has yet to be seen off, so that Tick need not run.
func (s *Session) Idle() bool {
	// Other commands can wait, as a mode may give one on every tick.
	leaving := func(c sim.Command) bool { return c.Kind == sim.Leave }
	return len(s.clients)+len(s.departures)+s.counters.Bots == 0 && !slices.ContainsFunc(s.commands, leaving) && len(s.mail.lanes) == 0
}
