package client

import (
	"errors"
	"fmt"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// Limits of what a player sends, in bytes.
const (
	MaxChatBytes    = wire.MaxChatBytes
	MaxMessageBytes = wire.MaxGameBytes
)

// maxWaitingMessages bounds what waits for a game that has stopped asking.
const maxWaitingMessages = 4096

// Why something was not sent, beside a fault in the thing itself.
var (
	// ErrTooFast means that the same may be tried again shortly.
	ErrTooFast    = errors.New("sending too fast")
	ErrNotPlaying = errors.New("not in a match")
)

// A MessageKind says what a Message is.
type MessageKind uint8

// The kinds of message.
const (
	// AllChat and TeamChat: the player From, called Name, wrote Text. One's own lines come back.
	AllChat MessageKind = iota + 1
	TeamChat
	// ServerText: the server says Text.
	ServerText
	// GameMessage: the game's code on the server sent Name with Data.
	GameMessage
	// Missed: Count lines of chat were skipped because the link was too slow for them, or Count
	// messages because 4,096 were waiting for Session.Messages.
	Missed
)

// A Message is chat, or something from the game's code on the server.
type Message struct {
	Kind MessageKind
	From sim.ID
	// Name and Text may be another user's: show them as plain text.
	Name, Text string
	Data       []byte
	Count      int
}

type post struct {
	now        time.Duration
	chat, game allowance
	waiting    []Message
	missed     int
}

type allowance struct {
	paidUntil time.Duration
	untaken   int
}

// Chat sends everyone a line: printable UTF-8 of up to MaxChatBytes. A player may send one a second,
// in bursts of four. If it returns nil, the line arrives unless the connection ends first.
func (s *Session) Chat(text string) error {
	return s.sendNote(&s.post.chat, wire.ChatQuota(), &wire.Note{Kind: schema.NoteKindChat, Data: []byte(text)})
}

// ChatToTeam is Chat for the player's team alone, and shares its rate.
func (s *Session) ChatToTeam(text string) error {
	return s.sendNote(&s.post.chat, wire.ChatQuota(), &wire.Note{Kind: schema.NoteKindTeamChat, Data: []byte(text)})
}

// Send gives the game's code on the server a message: a printable name of 1 to 32 bytes, and up to
// MaxMessageBytes of data. A player may send 20 a second, in bursts of 20. If it returns nil, the
// message arrives, once and in order, unless the connection ends first.
func (s *Session) Send(name string, data []byte) error {
	return s.sendNote(&s.post.game, wire.GameQuota(), &wire.Note{Kind: schema.NoteKindGame, Name: name, Data: data})
}

func (s *Session) sendNote(a *allowance, quota wire.Quota, note *wire.Note) error {
	switch err := note.Check(); {
	case err != nil:
		return err
	case s.state != Playing:
		return ErrNotPlaying
	case a.untaken >= quota.Window:
		return fmt.Errorf("%w: the server has not yet taken the last %d", ErrTooFast, a.untaken)
	case !quota.Spend(&a.paidUntil, s.post.now):
		return fmt.Errorf("%w: the limit is %d a second, in bursts of %d", ErrTooFast, quota.PerSecond, quota.Burst)
	}
	a.untaken++
	s.send(note)
	return nil
}

// Messages returns what has come since the last call, in order. The caller may keep it.
func (s *Session) Messages() []Message {
	p := &s.post
	messages := p.waiting
	if p.missed > 0 {
		messages = append(messages, Message{Kind: Missed, Count: p.missed})
	}
	p.waiting = nil
	p.missed = 0
	return messages
}

func (p *post) receive(m *wire.Notes) {
	p.chat.untaken = max(p.chat.untaken-int(m.ChatsTaken), 0)
	p.game.untaken = max(p.game.untaken-int(m.GamesTaken), 0)
	p.missed += int(m.Missed)
	for _, note := range m.Notes {
		if len(p.waiting) == maxWaitingMessages {
			p.missed++
			continue
		}
		p.waiting = append(p.waiting, messageOf(note))
	}
}

func messageOf(note wire.Note) Message {
	switch note.Kind {
	case schema.NoteKindChat:
		return Message{Kind: AllChat, From: note.From, Name: note.Name, Text: string(note.Data)}
	case schema.NoteKindTeamChat:
		return Message{Kind: TeamChat, From: note.From, Name: note.Name, Text: string(note.Data)}
	case schema.NoteKindServerText:
		return Message{Kind: ServerText, Text: string(note.Data)}
	default:
		return Message{Kind: GameMessage, Name: note.Name, Data: note.Data}
	}
}
