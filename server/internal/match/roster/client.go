package roster

import (
	"log/slog"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/budget"
)

// A Stage is a client's progress from connecting to playing.
type Stage uint8

// The stages, in order. A change of map takes a client from Playing back to Loading.
const (
	// Greeting is a client that has connected, and has yet to be accepted or waits in the queue for a seat.
	Greeting Stage = iota
	// Loading is a client with a seat, which reserves room in the match while it fetches the map and proves its
	// resources.
	Loading
	// Playing is a client with a slot in the match.
	Playing
)

// A Client is a connection, or one of the server's own bots. Its fields are what several parts must read.
type Client struct {
	// Bot is set for the server's own bots, which have no connection.
	Bot bool
	// ID is zero until the client first enters. Between two matches it is the last that it had.
	ID sim.ID

	// Package admission sets these fields.
	Stage Stage
	Addr  netip.AddrPort
	Identity
	RejoinKey wire.RejoinKey

	// Package admission sets these fields from a ticket or an earlier visit, and the referee updates them from then on.
	Team    sim.Team
	Loadout Loadout
	Standing

	// Muted is set by package moderation while no one may read or hear the player.
	Muted bool

	// Budget is charged for all that the client is sent.
	Budget budget.Budget

	peer      transport.Peer
	sender    *sender
	connected bool
	// loadingID is what an admin knows the client by while it loads. It is zero until it is first listed.
	loadingID sim.ID
	// states has one entry for each PerClient.
	states []any
}

type sender struct {
	out     transport.Sender
	encoder wire.Encoder
}

// HasSeat reports whether the client has been accepted.
func (c *Client) HasSeat() bool { return c.Stage != Greeting }

// IsConnected is false for a bot, and once the connection has ended.
func (c *Client) IsConnected() bool { return c.connected }

// Send sends a message, and charges the budget for it.
func (c *Client) Send(m wire.Message) { c.SendEncoded(c.sender.encoder.Encode(m)) }

// SendEncoded is Send for a message that is encoded already.
func (c *Client) SendEncoded(channel transport.Channel, message []byte) {
	c.sender.out.Send(c.peer, channel, message)
	c.Budget.Charge(len(message))
}

// SendGoodbye tells the client why its connection ends, and has the transport end it.
func (c *Client) SendGoodbye(reason schema.Reason, detail string) {
	c.Send(&wire.Goodbye{Reason: reason, Detail: detail})
	c.sender.out.Disconnect(c.peer)
}

// An Identity is who a player is. Only a ticket gives an account or a party.
type Identity struct {
	// ChosenName is the player's own, normalized. Name is what they are called in the match, which has a number
	// after it if it would look like another's. NameKey is that of Name.
	ChosenName, Name string
	NameKey          names.Key
	Cosmetics        string
	Account, Party   string
	// LastingID names the player from one visit to the next: "account:" or "key:", then an id. A bot has none.
	LastingID string
}

// AccountAttr returns the account for a log line, which leaves it out if there is none.
func (who *Identity) AccountAttr() slog.Attr {
	if who.Account == "" {
		return slog.Attr{}
	}
	return slog.String("account", who.Account)
}

// A Standing is what follows a player from one connection to the next, within a match.
type Standing struct {
	Score   scoring.Score
	Penalty Penalty
}

// A Penalty is what is applied to a player who left and comes back, so that leaving is no better than dying.
type Penalty struct {
	// RespawnAt is when they may spawn again. It is zero if there is no penalty.
	RespawnAt time.Duration
	// Untouched is set if they left with full health and ammunition, so that a new life would gain them nothing.
	Untouched bool
	// Death is set if a death is to be counted when they return. A player who quits for good is not charged one.
	Death bool
	// FormerID is their previous id, which owns what they built. That still counts towards their limits.
	FormerID sim.ID
}

// A Loadout says which of the rules' loadouts a player asks to spawn with. One that a ticket has
// assigned holds for their first life.
type Loadout struct {
	chosen, assigned uint8
	isAssigned       bool
}

// Index returns the loadout for the next spawn.
func (l *Loadout) Index() int {
	if l.isAssigned {
		return int(l.assigned)
	}
	return int(l.chosen)
}

// Choose takes the player's own choice.
func (l *Loadout) Choose(index uint8) { l.chosen = index }

// Assign overrides the player's choices until Release.
func (l *Loadout) Assign(index uint8) { *l = Loadout{chosen: index, assigned: index, isAssigned: true} }

// Release leaves the loadout to the player from now on.
func (l *Loadout) Release() { l.isAssigned = false }
