// Package roster owns the list of who is connected and who has which slot in the match. It is what the parts of
// a session have in common. It decides nothing, and cannot see the state that each part keeps in a PerClient.
package roster

import (
	"net/netip"
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

// A Roster lists the clients. Its lists have a fixed order, so that no map's order reaches a result.
type Roster struct {
	sender sender
	// newStates has the constructor of each PerClient.
	newStates []func() any

	connected []*Client
	byPeer    map[transport.Peer]*Client
	// loadingIDs counts the ids given to clients that were loading.
	loadingIDs uint32

	teams         match.Teams
	slots         []*Client
	generations   [sim.MaxPlayers]uint16
	players, bots int
	capacity      int
}

// New returns an empty roster with a number of slots. Its clients send through out.
func New(slots int, out transport.Sender) *Roster {
	return &Roster{sender: sender{out: out}, byPeer: map[transport.Peer]*Client{}, slots: make([]*Client, slots), capacity: slots}
}

func (r *Roster) newClient() *Client {
	c := &Client{sender: &r.sender, states: make([]any, len(r.newStates))}
	for i, newState := range r.newStates {
		c.states[i] = newState()
	}
	return c
}

// Connect lists a new connection.
func (r *Roster) Connect(peer transport.Peer, addr netip.AddrPort) *Client {
	c := r.newClient()
	c.peer = peer
	c.Addr = addr
	c.connected = true
	r.connected = append(r.connected, c)
	r.byPeer[peer] = c
	return c
}

// NewBot returns one of the server's own bots, which is in no list until it enters.
func (r *Roster) NewBot(name string) *Client {
	c := r.newClient()
	c.Bot = true
	c.ChosenName = name
	return c
}

// Disconnect takes a client off the list of connections. A player keeps their slot until Leave.
func (r *Roster) Disconnect(c *Client) {
	c.connected = false
	delete(r.byPeer, c.peer)
	r.connected = slices.DeleteFunc(r.connected, func(other *Client) bool { return other == c })
}

// Connected returns the connections in order of arrival. The caller must not change the slice.
func (r *Roster) Connected() []*Client { return r.connected }

// ByPeer returns the client of a connection, or nil if the connection has ended.
func (r *Roster) ByPeer(peer transport.Peer) *Client { return r.byPeer[peer] }

// Seated counts the connections that have a seat: those that are loading or playing.
func (r *Roster) Seated() (count int) {
	for _, c := range r.connected {
		if c.HasSeat() {
			count++
		}
	}
	return count
}

// Slots returns who has each slot, or nil for a free one. The caller must not change the slice.
func (r *Roster) Slots() []*Client { return r.slots }

// Capacity returns how many may play now, which is at most the number of slots. More may be playing, if it was lowered.
func (r *Roster) Capacity() int { return r.capacity }

// SetCapacity changes Capacity.
func (r *Roster) SetCapacity(players int) { r.capacity = min(players, len(r.slots)) }

// FreeSlot returns the slot that the next to enter gets, or -1 if all are taken.
func (r *Roster) FreeSlot() int { return slices.Index(r.slots, nil) }

// Player returns the client that has an id now, or nil.
func (r *Roster) Player(id sim.ID) *Client {
	if slot := id.Slot(); slot < len(r.slots) && r.slots[slot] != nil && r.slots[slot].ID == id {
		return r.slots[slot]
	}
	return nil
}

// Players counts the slots that are taken by clients.
func (r *Roster) Players() int { return r.players }

// Bots counts the slots that are taken by the server's own bots.
func (r *Roster) Bots() int { return r.bots }

// Enter gives a client the free slot, a new id, and a team if it has none of this match.
func (r *Roster) Enter(c *Client) {
	slot := r.FreeSlot()
	r.generations[slot] = max(r.generations[slot]+1, 1)
	r.AssignTeam(c)
	c.Stage = Playing
	c.ID = sim.NewID(slot, r.generations[slot])
	r.slots[slot] = c
	*r.countOf(c)++
}

// Leave frees a player's slot.
func (r *Roster) Leave(c *Client) {
	r.slots[c.ID.Slot()] = nil
	*r.countOf(c)--
}

func (r *Roster) countOf(c *Client) *int {
	if c.Bot {
		return &r.bots
	}
	return &r.players
}

// ClearSlots frees every slot, for the next match.
func (r *Roster) ClearSlots() {
	clear(r.slots)
	r.players = 0
	r.bots = 0
}
