package client

import (
	"errors"
	"fmt"
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// Limits of what a player sends, in bytes.
const (
	MaxChatBytes          = wire.MaxChatBytes
	MaxMessageBytes       = wire.MaxGameBytes
	MaxPlayerMessageBytes = wire.MaxToPlayersBytes
)

// maxWaitingMessages bounds the messages that are kept for a game that has stopped reading them.
const maxWaitingMessages = 4096

// Why a valid message was not sent.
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
	// Missed: Count lines of chat or messages of players were skipped because the link was too slow for them, or Count
	// messages because 4,096 were waiting for Session.Messages.
	Missed
	// SquadChat is TeamChat for the writer's squad alone.
	SquadChat
	// PlayerMessage: the player From sent Name with Data to an Audience. One's own come back, but for those to one
	// player.
	PlayerMessage
)

// A Message is chat, or something from the game's code on the server or on another client.
type Message struct {
	Kind MessageKind
	From sim.ID
	// Name, Text and Data may be another user's: show them as plain text, and check what they say.
	Name, Text string
	Data       []byte
	Count      int
	Audience   match.Audience
}

// A messenger sends chat and game messages within the server's quotas, and keeps those that come for the game to read.
type messenger struct {
	outbox *outbox
	// now is the time of the last update. The game passes no time when it sends.
	now                   time.Duration
	chat, game, toPlayers sendLimit
	waiting               []Message
	missed                int
}

// A sendLimit holds one kind of message to its quota.
type sendLimit struct {
	quota wire.Quota
	rate  ratelimit.Limiter
	// inFlight counts the messages that the server has not yet acknowledged.
	inFlight int
}

func newSendLimit(quota wire.Quota) sendLimit {
	return sendLimit{quota: quota, rate: ratelimit.New(quota.PerSecond, quota.Burst)}
}

func newMessenger(out *outbox) messenger {
	return messenger{outbox: out, chat: newSendLimit(wire.ChatQuota()), game: newSendLimit(wire.GameQuota()), toPlayers: newSendLimit(wire.ToPlayersQuota())}
}

func (m *messenger) send(note *wire.Note, state State) error {
	limit := &m.chat
	if note.Kind == schema.NoteKindGame {
		limit = &m.game
	} else if note.Audience() != 0 {
		limit = &m.toPlayers
	}
	switch err := note.Check(); {
	case err != nil:
		return err
	case state != Playing:
		return ErrNotPlaying
	case limit.inFlight >= limit.quota.Window:
		return fmt.Errorf("%w: the server has not yet taken the last %d", ErrTooFast, limit.inFlight)
	case !limit.rate.Allow(m.now):
		return fmt.Errorf("%w: the limit is %d a second, in bursts of %d", ErrTooFast, limit.quota.PerSecond, limit.quota.Burst)
	}
	limit.inFlight++
	m.outbox.send(note)
	return nil
}

func (m *messenger) receive(notes *wire.Notes) {
	m.chat.inFlight = max(m.chat.inFlight-int(notes.ChatsTaken), 0)
	m.game.inFlight = max(m.game.inFlight-int(notes.GamesTaken), 0)
	m.toPlayers.inFlight = max(m.toPlayers.inFlight-int(notes.ToPlayersTaken), 0)
	m.missed += int(notes.Missed)
	for _, note := range notes.Notes {
		if len(m.waiting) == maxWaitingMessages {
			m.missed++
			continue
		}
		m.waiting = append(m.waiting, messageOf(note))
	}
}

// take returns the messages received since the last call.
func (m *messenger) take() []Message {
	messages := m.waiting
	if m.missed > 0 {
		messages = append(messages, Message{Kind: Missed, Count: m.missed})
	}
	m.waiting = nil
	m.missed = 0
	return messages
}

func messageOf(note wire.Note) Message {
	switch note.Kind {
	case schema.NoteKindChat:
		return Message{Kind: AllChat, From: note.From, Name: note.Name, Text: string(note.Data)}
	case schema.NoteKindTeamChat:
		return Message{Kind: TeamChat, From: note.From, Name: note.Name, Text: string(note.Data)}
	case schema.NoteKindSquadChat:
		return Message{Kind: SquadChat, From: note.From, Name: note.Name, Text: string(note.Data)}
	case schema.NoteKindToTeam, schema.NoteKindToSquad, schema.NoteKindToPlayer, schema.NoteKindToAll:
		return Message{Kind: PlayerMessage, From: note.From, Name: note.Name, Data: note.Data, Audience: note.Audience()}
	case schema.NoteKindServerText:
		return Message{Kind: ServerText, Text: string(note.Data)}
	default:
		return Message{Kind: GameMessage, Name: note.Name, Data: note.Data}
	}
}
