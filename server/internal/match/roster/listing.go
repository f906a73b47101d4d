package roster

import (
	"math"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/sim"
)

// A Member is someone in the match.
type Member struct {
	ID   sim.ID
	Team sim.Team
	// Name and Cosmetics are a user's text.
	Name, Cosmetics string
	// Kills counts the enemies killed. Score has what the mode gives for kills, and its other points.
	Kills, Deaths, Score int
}

// A Presence is a Member, and their connection.
type Presence struct {
	Member
	// Account is the id that the lobby knows them by, and empty for one who came with no ticket.
	Account string
	// LastingID is the identity by which bans and mutes know them.
	LastingID string
	// Bot is set for the server's own bots, whose other fields here are zero.
	Bot  bool
	Addr netip.AddrPort
	// RoundTrip is the RTT, with the client's wait for its next tick. Loss is the share of snapshots not acked.
	RoundTrip time.Duration
	Loss      float64
	// Muted is set while no one may read or hear them.
	Muted bool
}

// Members returns everyone in the match, in the order of their slots.
func (r *Roster) Members() []Member {
	var all []Member
	for _, c := range r.slots {
		if c != nil {
			all = append(all, c.member())
		}
	}
	return all
}

// Presences is Members with their connections.
func (r *Roster) Presences() []Presence {
	var all []Presence
	for _, c := range r.slots {
		if c != nil {
			all = append(all, c.Presence())
		}
	}
	return all
}

func (c *Client) member() Member {
	return Member{c.ID, c.Team, c.Name, c.Cosmetics, c.Score.Kills, c.Score.Deaths, c.Score.Points}
}

// Presence describes a client that is in the match, or has been.
func (c *Client) Presence() Presence {
	return Presence{c.member(), c.Account, c.LastingID, c.Bot, c.Addr, c.Budget.RTT(), float64(c.Budget.Loss()), c.Muted}
}

// Loading returns those who have a seat and are not yet in the match, in order of arrival. Each has an id
// that only Find knows, and may have no team.
func (r *Roster) Loading() []Presence {
	var all []Presence
	for _, c := range r.connected {
		if c.Stage != Loading {
			continue
		}
		if c.loadingID == 0 {
			c.loadingID = r.newLoadingID()
		}
		member := Member{ID: c.loadingID, Team: c.Team, Name: c.Name, Cosmetics: c.Cosmetics, Score: c.Score.Points}
		all = append(all, Presence{Member: member, Account: c.Account, LastingID: c.LastingID, Addr: c.Addr, Muted: c.Muted})
	}
	return all
}

// newLoadingID returns an id in the slots that neither players nor entities use. Ids repeat after 33 million.
func (r *Roster) newLoadingID() sim.ID {
	const slots = sim.FirstEntitySlot - sim.MaxPlayers
	n := r.loadingIDs
	r.loadingIDs++
	return sim.NewID(sim.MaxPlayers+int(n%slots), uint16(1+n/slots%math.MaxUint16))
}

// Find returns the player with an id, or the client that Loading listed with it, or nil.
func (r *Roster) Find(id sim.ID) *Client {
	for _, c := range r.connected {
		if id != 0 && c.loadingID == id {
			return c
		}
	}
	return r.Player(id)
}
