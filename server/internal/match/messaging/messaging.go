// Package messaging owns chat, the game's own messages and those between players: each client's queues and rate limits,
// and what has been published for those who join later. On the wire each is a wire.Note. It knows no frame, mode or
// snapshot.
package messaging

import (
	"log/slog"
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A real client sends one heartbeat a second. Echoing all that a cheat sends would overdraw its budget.
const echoesPerSecond, burstEchoes = 2, 8

// A Post sends to players. What it accepts arrives once and in order, unless the player's
// connection ends first.
type Post interface {
	// Send sends a message of the game's own: a printable name of 1 to 32 bytes, and up to 1,024
	// bytes of data. The error is a *BacklogError if it went to only some of the audience.
	Send(to roster.Audience, name string, data []byte) error
	// Say is Send for a line to show: printable UTF-8 of up to 256 bytes.
	Say(to roster.Audience, text string) error
	// Roster returns everyone in the match, in the order of their slots.
	Roster() []roster.Member
}

// A Config is what a Hub needs.
type Config struct {
	Roster  *roster.Roster
	Journal *journal.Journal
	Log     *slog.Logger
	// Screen, if set, is the first to see each message, and may change it. One that it does not pass goes no further.
	Screen func(from *roster.Client, m *Message) (pass bool)
	// ReportChat, if set, is the last to see each line that Screen has passed. written is its text before any change.
	ReportChat func(from *roster.Client, written string, line *Message)
	// Mail, if set, sees the messages of each tick before any is passed on, and may change or withhold chat.
	Mail func(post Post, received []Message)
	// FilterChat, if set, comes after Mail. It gets each line that was not withheld, and may change or withhold it.
	FilterChat func(line *Message)
	// FilterPlayerMessage, if set, comes after Mail too. It gets each message to players, with those whom it is for,
	// and returns those who are to get it. It may change or withhold the message, or pass one that would be withheld.
	FilterPlayerMessage func(m *Message, recipients []sim.ID) []sim.ID
}

// A Hub passes messages between the players and the game's code. It is a Post.
type Hub struct {
	config    Config
	mailboxes roster.PerClient[mailbox]
	inbox     inbox

	// published has the latest note of each name. publishedNames counts those that are the mode's.
	published      []*wire.Note
	publishedNames int
	squads         squadTable
	// These are reused for each outgoing batch, and for each message to players.
	batch      wire.Notes
	recipients []sim.ID
}

// A mailbox is one client's messages, both ways.
type mailbox struct {
	// The lanes are nil until the client first enters a match.
	chat, game, toPlayers *lane
	outbox                outbox
	echoes                ratelimit.Limiter
}

// New returns a hub for a roster's clients.
func New(config Config) *Hub {
	return &Hub{config: config, mailboxes: roster.NewPerClient[mailbox](config.Roster)}
}

// Begin starts a match, in which nothing has been published.
func (h *Hub) Begin() {
	h.published = nil
	h.publishedNames = 0
	h.squads = squadTable{}
}

// Connect must come before any other call for a client.
func (h *Hub) Connect(c *roster.Client) {
	h.mailboxes.Of(c).echoes = ratelimit.New(echoesPerSecond, burstEchoes)
}

// Enter lets a client that enters the match send messages, and queues every published message for it.
func (h *Hub) Enter(c *roster.Client) {
	box := h.mailboxes.Of(c)
	if box.chat == nil {
		box.chat = newLane(c, wire.ChatQuota())
		box.game = newLane(c, wire.GameQuota())
		box.toPlayers = newLane(c, wire.ToPlayersQuota())
	}
	for _, note := range h.published {
		box.outbox.add(note)
	}
}

// Echo answers a heartbeat, unless the client sends too many.
func (h *Hub) Echo(at time.Duration, c *roster.Client, m *wire.Heartbeat) {
	if h.mailboxes.Of(c).echoes.Allow(at) {
		c.Send(m)
	}
}

// Roster implements Post.
func (h *Hub) Roster() []roster.Member { return h.config.Roster.Members() }
