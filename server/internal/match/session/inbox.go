package session

import (
	"fmt"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

const (
	// chatBytesPerTick is what all chat together may take: 3,000 bytes a second. That is less than
	// the share that notes get of a client's allowance, so a flood waits with those who write it.
	chatBytesPerTick = 3000 / sim.TickRate
	chatBurstBytes   = 6000
	// maxLanes bounds what players who have gone can leave waiting.
	maxLanes = 4 * sim.MaxPlayers
)

// A MessageKind says what a Message is.
type MessageKind uint8

// The kinds of message.
const (
	AllChat MessageKind = iota + 1
	TeamChat
	GameMessage
)

// A Message is something that a player sent. They may have left since.
type Message struct {
	Kind MessageKind
	From sim.ID
	Team sim.Team
	// Name and Data are those of a GameMessage, and are whatever the client chose to send. For
	// chat, Name is the player's and Text is what they wrote.
	Name, Text string
	Data       []byte
	// Withhold may be set on chat, and then no player gets it.
	Withhold bool
}

// A lane holds one player's notes of one quota until their turn. It outlives the player, so that
// their last words arrive.
type lane struct {
	quota     wire.Quota
	waiting   []Message
	paidUntil time.Duration
	// taken is how many have left without the client being told.
	taken int
}

type mailroom struct {
	// lanes holds those with something waiting, the one served longest ago first.
	lanes, served []*lane
	// chatDebtBytes is how far chat is ahead of its rate.
	chatDebtBytes int
	received      []Message
	batch         wire.Notes
}

func (s *Session) receiveNote(c *client, m *wire.Note) bool {
	if c.mailbox.chat == nil { // it has not been in a match yet
		return false
	}
	l := c.mailbox.chat
	message := Message{From: c.id, Team: c.team, Name: c.name}
	switch m.Kind {
	case schema.NoteKindChat:
		message.Kind = AllChat
		message.Text = string(m.Data)
	case schema.NoteKindTeamChat:
		message.Kind = TeamChat
		message.Text = string(m.Data)
	case schema.NoteKindGame:
		l = c.mailbox.game
		message.Kind = GameMessage
		message.Name = m.Name
		message.Data = m.Data
	default:
		return false
	}
	if len(l.waiting)+l.taken >= l.quota.Window {
		s.dismiss(c, schema.ReasonFlooding, fmt.Sprintf("sent more than %d messages without waiting for the server", l.quota.Window))
		return false
	}
	if len(l.waiting) == 0 {
		s.addLane(l)
	}
	l.waiting = append(l.waiting, message)
	return true
}

func (s *Session) addLane(l *lane) {
	room := &s.mail
	if len(room.lanes) == maxLanes {
		// Players have two lanes each, so there is one whose player has gone.
		i := slices.IndexFunc(room.lanes, func(l *lane) bool { return s.player(l.waiting[0].From) == nil })
		s.config.Log.Debug("dropped the messages of a player who left", "count", len(room.lanes[i].waiting))
		room.lanes = slices.Delete(room.lanes, i, i+1)
	}
	room.lanes = append(room.lanes, l)
}

// sortMail shows the game what is due, and passes the chat on. What it returns is valid for this tick.
func (s *Session) sortMail(now time.Duration) []Message {
	clear(s.mail.received)
	received := s.mail.collect(now)
	if s.config.Mail != nil {
		s.config.Mail(s, received)
	}
	for _, m := range received {
		if m.Kind != GameMessage && !m.Withhold {
			s.relay(m)
		}
	}
	return received
}

func (r *mailroom) collect(now time.Duration) []Message {
	r.chatDebtBytes = max(r.chatDebtBytes-chatBytesPerTick, 0)
	r.received = r.received[:0]
	r.served = r.served[:0]
	r.lanes = slices.DeleteFunc(r.lanes, func(l *lane) bool {
		before := len(l.waiting)
		for more := true; more && len(l.waiting) > 0; {
			more = r.take(l, now)
		}
		if 0 < len(l.waiting) && len(l.waiting) < before {
			r.served = append(r.served, l)
		}
		return len(l.waiting) < before
	})
	r.lanes = append(r.lanes, r.served...)
	return r.received
}

// take moves a lane's first message on if the rates allow, and reports whether to try its next.
func (r *mailroom) take(l *lane, now time.Duration) (more bool) {
	m := l.waiting[0]
	chat := m.Kind != GameMessage
	if chat && r.chatDebtBytes >= chatBurstBytes || !l.quota.Spend(&l.paidUntil, now) {
		return false
	}
	r.received = append(r.received, m)
	l.waiting = slices.Delete(l.waiting, 0, 1)
	l.taken++
	if chat {
		r.chatDebtBytes += wire.NoteOverheadBytes + len(m.Name) + len(m.Text)
	}
	return !chat // one line a turn, so that no one holds the floor
}
