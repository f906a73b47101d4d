package session

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

const (
	// What may wait for one client: from the game's code, and from other players.
	maxWaitingGameBytes = 64 << 10
	maxWaitingChatBytes = 32 << 10

	// noteShare is the part of a client's credit that notes may take ahead of the snapshot: one in
	// this many. minShareBytes keeps them moving when there is no credit at all.
	noteShare     = 4
	minShareBytes = 32
	// batchOverheadBytes is the cost of a batch with no note in it.
	batchOverheadBytes = datagramOverheadBytes + wire.NotesOverheadBytes
	// maxShareBytes is how much of the share carries over, which is enough for the largest note.
	maxShareBytes = batchOverheadBytes + wire.NoteOverheadBytes + wire.MaxLabelBytes + wire.MaxGameBytes
	// receiptGames is how many of a client's messages are worth a receipt of their own.
	receiptGames = 8
)

// A Post sends to players. What it accepts arrives once and in order, unless the player's
// connection ends first.
type Post interface {
	// Send sends a message of the game's own: a printable name of 1 to 32 bytes, and up to 1,024
	// bytes of data. The error is a *BacklogError if it went to only some of the audience.
	Send(to Audience, name string, data []byte) error
	// Say is Send for a line to show: printable UTF-8 of up to 256 bytes.
	Say(to Audience, text string) error
	// Roster returns everyone in the match, in the order of their slots.
	Roster() []Member
}

// An Audience is some of the players in the match. The zero value is no one, and an error to send to.
type Audience struct {
	everyone bool
	team     sim.Team
	player   sim.ID
}

// Everyone is all the players.
func Everyone() Audience { return Audience{everyone: true} }

// Team is the players of one team.
func Team(team sim.Team) Audience { return Audience{team: team} }

// Player is one player.
func Player(id sim.ID) Audience { return Audience{player: id} }

// gets reports whether a note is for a client. Text waits for one who is between two matches, or the last
// words of a match would reach no one. A game's message belongs to its match.
func (a Audience) gets(note *wire.Note, c *client) bool {
	between := c.id != 0 && note.Kind != schema.NoteKindGame
	return (c.stage == playing || between) && (a.everyone || c.team == a.team || c.id == a.player)
}

// A BacklogError names the players who did not get something, because 64 KiB were already waiting
// for each. The rest of the audience got it.
type BacklogError struct{ Players []sim.ID }

func (e *BacklogError) Error() string {
	return fmt.Sprintf("not sent to %d of the players: %d bytes are already waiting for each", len(e.Players), maxWaitingGameBytes)
}

// A mailbox is one client's notes, both ways.
type mailbox struct {
	chat, game *lane

	// waiting shares each note with the other clients that are to get it.
	waiting              []*wire.Note
	chatBytes, gameBytes int
	missed               uint32
	shareBytes           int
}

func newMailbox() mailbox {
	return mailbox{chat: &lane{quota: wire.ChatQuota()}, game: &lane{quota: wire.GameQuota()}}
}

// account returns the count that a note belongs to, and its limit.
func (b *mailbox) account(note *wire.Note) (waitingBytes *int, limit int) {
	if note.From != 0 {
		return &b.chatBytes, maxWaitingChatBytes
	}
	return &b.gameBytes, maxWaitingGameBytes
}

func (b *mailbox) add(note *wire.Note) bool {
	waitingBytes, limit := b.account(note)
	if *waitingBytes+note.Bytes() > limit {
		return false
	}
	*waitingBytes += note.Bytes()
	b.waiting = append(b.waiting, note)
	return true
}

// Send implements Post.
func (s *Session) Send(to Audience, name string, data []byte) error {
	return s.post(to, &wire.Note{Kind: schema.NoteKindGame, Name: name, Data: bytes.Clone(data)})
}

// Say implements Post.
func (s *Session) Say(to Audience, text string) error {
	return s.post(to, &wire.Note{Kind: schema.NoteKindServerText, Data: []byte(text)})
}

func (s *Session) post(to Audience, note *wire.Note) error {
	if err := note.Check(); err != nil {
		return err
	}
	if !to.everyone && to.team != sim.TeamA && to.team != sim.TeamB && s.player(to.player) == nil {
		return errors.New("the audience is neither a team nor a player in the match")
	}
	var behind []sim.ID
	s.journal.sent(to, note)
	for _, c := range s.clients {
		if to.gets(note, c) && !c.mailbox.add(note) {
			behind = append(behind, c.id)
		}
	}
	if behind != nil {
		return &BacklogError{behind}
	}
	return nil
}

func (s *Session) relay(m Message) {
	to := Everyone()
	note := &wire.Note{Kind: schema.NoteKindChat, From: m.From, Name: m.Name, Data: []byte(m.Text)}
	if m.Kind == TeamChat {
		to = Team(m.Team)
		note.Kind = schema.NoteKindTeamChat
	}
	if err := errors.Join(note.Check(), wire.CheckName(m.Name)); err != nil { // the game's code has changed it
		s.config.Log.Warn("chat was not passed on", "error", err)
		return
	}
	s.journal.sent(to, note)
	for _, c := range s.clients {
		if to.gets(note, c) && !c.mailbox.add(note) {
			c.mailbox.missed++
		}
	}
}

// sendNotes runs once an interval, ahead of the snapshot, which would otherwise leave nothing.
func (s *Session) sendNotes(c *client) {
	if c.stage == playing {
		b := &c.mailbox
		b.shareBytes = min(b.shareBytes+max(c.creditBytes/noteShare, minShareBytes), maxShareBytes)
		s.sendBatch(c)
	}
}

func (s *Session) sendBatch(c *client) {
	b, batch := &c.mailbox, &s.mail.batch
	*batch = wire.Notes{Notes: batch.Notes[:0], ChatsTaken: uint8(b.chat.taken), GamesTaken: uint8(b.game.taken), Missed: b.missed}
	left := b.shareBytes - batchOverheadBytes
	for _, note := range b.waiting {
		if note.Bytes() > left {
			break
		}
		waitingBytes, _ := b.account(note)
		*waitingBytes -= note.Bytes()
		batch.Notes, left = append(batch.Notes, *note), left-note.Bytes()
	}
	// A receipt waits for a note that is saving up its share, which it could otherwise starve.
	receiptDue := len(b.waiting) == 0 && left >= 0 && (b.chat.taken > 0 || b.game.taken >= receiptGames)
	if len(batch.Notes) == 0 && !receiptDue {
		return
	}
	b.waiting = slices.Delete(b.waiting, 0, len(batch.Notes))
	b.chat.taken = 0
	b.game.taken = 0
	b.missed = 0
	b.shareBytes = left
	s.send(c, batch)
}

// flushNotes sends all that waits, for when there will be no more snapshots to make room for.
func (s *Session) flushNotes() {
	for _, c := range s.clients {
		for len(c.mailbox.waiting) > 0 {
			c.mailbox.shareBytes = maxShareBytes
			s.sendBatch(c)
		}
	}
}
