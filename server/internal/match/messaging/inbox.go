package messaging

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// chatBytesPerTick limits all players' chat together to 3,000 bytes a second. That is less than the share of a
	// client's budget that messages get, so a flood of chat queues up at its senders and not at its readers.
	chatBytesPerTick = 3000 / sim.TickRate
	chatBurstBytes   = 6000
	// teamBytesPerTick does the same for each team's messages to players, at 2,000 bytes a second. So one team cannot
	// delay another's.
	teamBytesPerTick = 2000 / sim.TickRate
	teamBurstBytes   = 4000
	// maxLanes limits the number of queues, including those left behind by players who have gone.
	maxLanes = 6 * sim.MaxPlayers
)

// A MessageKind says what a Message is.
type MessageKind uint8

// The kinds of message.
const (
	AllChat MessageKind = iota + 1
	TeamChat
	GameMessage
	SquadChat
	PlayerMessage
)

// IsChat reports whether a message of this kind is a line of chat.
func (k MessageKind) IsChat() bool { return k == AllChat || k == TeamChat || k == SquadChat }

// A Message is something that a player sent. They may have left since.
type Message struct {
	Kind MessageKind
	From sim.ID
	Team sim.Team
	// Name and Data are those of a GameMessage or a PlayerMessage, and are whatever the client chose to send. For
	// chat, Name is the player's and Text is what they wrote.
	Name, Text string
	Data       []byte
	// Audience is who a PlayerMessage is for. With match.ToPlayer, that is To.
	Audience match.Audience
	To       sim.ID
	// Withhold may be set on chat or a PlayerMessage, and then no player gets it. It starts set for a PlayerMessage
	// that is for all players, or for an enemy.
	Withhold bool
}

// ErrUnexpected is for a note that only the server sends, or one from a client that has not been in a match yet.
var ErrUnexpected = errors.New("the note is out of place")

// A FloodError is for a client that ignores its quota, and should be dismissed.
type FloodError struct{ window int }

func (e *FloodError) Error() string {
	return fmt.Sprintf("sent more than %d messages without waiting for the server", e.window)
}

// A lane queues one player's messages of one sort until the rate limit lets each through. It outlives the
// player, so that their last messages still arrive.
type lane struct {
	from    *roster.Client
	limiter ratelimit.Limiter
	// window is how many unacknowledged messages the client may have.
	window  int
	waiting []Message
	// taken counts the messages delivered since the last acknowledgement.
	taken int
}

func newLane(from *roster.Client, quota wire.Quota) *lane {
	return &lane{from: from, limiter: ratelimit.New(quota.PerSecond, quota.Burst), window: quota.Window}
}

// An inbox serves all players' lanes round-robin.
type inbox struct {
	// lanes holds those with something waiting, the one served longest ago first.
	lanes []*lane
	// chatBucketBytes is the level of a leaky bucket: each line fills it, and each tick drains chatBytesPerTick.
	chatBucketBytes int
	// teamBucketBytes is the same for each team's messages to players.
	teamBucketBytes [sim.Solo + 1]int

	// These are reused on each tick.
	served   []*lane
	received []Message
	// origins has one for each of received.
	origins []origin
}

// An origin is who sent a Message, and its Text as they wrote it.
type origin struct {
	from    *roster.Client
	written string
}

// Receive queues a client's note for Deliver. The error is ErrUnexpected or a *FloodError.
func (h *Hub) Receive(c *roster.Client, m *wire.Note) error {
	box := h.mailboxes.Of(c)
	if box.chat == nil {
		return ErrUnexpected
	}
	l := box.chat
	message := Message{From: c.ID, Team: c.Team, Name: c.Name}
	switch m.Kind {
	case schema.NoteKindChat:
		message.Kind = AllChat
		message.Text = string(m.Data)
	case schema.NoteKindTeamChat:
		message.Kind = TeamChat
		message.Text = string(m.Data)
	case schema.NoteKindSquadChat:
		message.Kind = SquadChat
		message.Text = string(m.Data)
	case schema.NoteKindToTeam, schema.NoteKindToSquad, schema.NoteKindToPlayer, schema.NoteKindToAll:
		l = box.toPlayers
		message = Message{Kind: PlayerMessage, From: c.ID, Team: c.Team, Name: m.Name, Data: m.Data, Audience: m.Audience()}
		if message.Audience == match.ToPlayer {
			message.To = m.To
		}
	case schema.NoteKindGame:
		l = box.game
		message.Kind = GameMessage
		message.Name = m.Name
		message.Data = m.Data
	default:
		return ErrUnexpected
	}
	if len(l.waiting)+l.taken >= l.window {
		return &FloodError{l.window}
	}
	if len(l.waiting) == 0 {
		h.addLane(l)
	}
	l.waiting = append(l.waiting, message)
	return nil
}

func (h *Hub) addLane(l *lane) {
	in := &h.inbox
	if len(in.lanes) == maxLanes {
		// Each current player has three lanes, so at the limit at least one belongs to a player who has left.
		i := slices.IndexFunc(in.lanes, func(l *lane) bool { return h.config.Roster.Player(l.waiting[0].From) == nil })
		h.config.Log.Debug("dropped the messages of a player who left", "count", len(in.lanes[i].waiting))
		in.lanes = slices.Delete(in.lanes, i, i+1)
	}
	in.lanes = append(in.lanes, l)
}

// HasWaiting reports whether any message has yet to be delivered.
func (h *Hub) HasWaiting() bool { return len(h.inbox.lanes) > 0 }

// Deliver runs once a tick. It takes the messages that the rate limits allow, shows those that Config.Screen
// passes to Config.Mail, and passes on those that are for players. It returns what Mail saw, in a slice that is valid
// until the next call.
func (h *Hub) Deliver(now time.Duration) []Message {
	h.inbox.collect(now)
	received, origins := h.screen()
	for i := range received {
		m := &received[i]
		m.Withhold = m.Kind == PlayerMessage && !h.staysInTeam(m)
	}
	if h.config.Mail != nil {
		h.config.Mail(h, received)
	}
	for i := range received {
		m := &received[i]
		if m.Kind.IsChat() && !m.Withhold && h.config.FilterChat != nil {
			h.config.FilterChat(m)
		}
		switch {
		case m.Kind == PlayerMessage:
			h.forwardToPlayers(m)
		case m.Kind.IsChat() && !m.Withhold:
			h.forwardChat(m)
		}
		if m.Kind.IsChat() && h.config.ReportChat != nil {
			h.config.ReportChat(origins[i].from, origins[i].written, m)
		}
	}
	return received
}

// screen returns the collected messages that Config.Screen passes.
func (h *Hub) screen() ([]Message, []origin) {
	in := &h.inbox
	passed := 0
	for i := range in.received {
		if h.config.Screen == nil || h.config.Screen(in.origins[i].from, &in.received[i]) {
			in.received[passed] = in.received[i]
			in.origins[passed] = in.origins[i]
			passed++
		}
	}
	return in.received[:passed], in.origins[:passed]
}

func (in *inbox) collect(now time.Duration) {
	in.chatBucketBytes = max(in.chatBucketBytes-chatBytesPerTick, 0)
	for team, bytes := range in.teamBucketBytes {
		in.teamBucketBytes[team] = max(bytes-teamBytesPerTick, 0)
	}
	clear(in.received)
	in.received = in.received[:0]
	clear(in.origins)
	in.origins = in.origins[:0]
	in.served = in.served[:0]
	// A lane that is served goes to the back, or out if it is empty.
	in.lanes = slices.DeleteFunc(in.lanes, func(l *lane) bool {
		before := len(l.waiting)
		for more := true; more && len(l.waiting) > 0; {
			more = in.take(l, now)
		}
		if 0 < len(l.waiting) && len(l.waiting) < before {
			in.served = append(in.served, l)
		}
		return len(l.waiting) < before
	})
	in.lanes = append(in.lanes, in.served...)
}

// take moves a lane's first message to received if the rates allow, and reports whether to try its next.
func (in *inbox) take(l *lane, now time.Duration) (more bool) {
	m := l.waiting[0]
	bucketBytes, burstBytes := &in.chatBucketBytes, chatBurstBytes
	if m.Kind == PlayerMessage {
		bucketBytes, burstBytes = &in.teamBucketBytes[m.Team], teamBurstBytes
	}
	shared := m.Kind != GameMessage
	if shared && *bucketBytes >= burstBytes || !l.limiter.Allow(now) {
		return false
	}
	in.received = append(in.received, m)
	in.origins = append(in.origins, origin{l.from, m.Text})
	l.waiting = slices.Delete(l.waiting, 0, 1)
	l.taken++
	if shared {
		*bucketBytes += wire.NoteOverheadBytes + len(m.Name) + len(m.Text) + len(m.Data)
	}
	return !shared // one per turn, so that no player can use up a shared rate
}
