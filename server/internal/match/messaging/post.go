package messaging

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// maxPublished is how many names a mode may publish in a match.
const maxPublished = 32

// A BacklogError names the players who did not get something, because 64 KiB were already waiting
// for each. The rest of the audience got it.
type BacklogError struct{ Players []sim.ID }

func (e *BacklogError) Error() string {
	return fmt.Sprintf("not sent to %d of the players: %d bytes are already waiting for each", len(e.Players), maxWaitingGameBytes)
}

// Send implements Post.
func (h *Hub) Send(to roster.Audience, name string, data []byte) error {
	return h.post(to, &wire.Note{Kind: schema.NoteKindGame, Name: name, Data: bytes.Clone(data)})
}

// SendNote is Send for a note that is made already, and may be sent again. It must never change.
func (h *Hub) SendNote(to roster.Audience, note *wire.Note) error { return h.post(to, note) }

// Say implements Post.
func (h *Hub) Say(to roster.Audience, text string) error {
	return h.post(to, &wire.Note{Kind: schema.NoteKindServerText, Data: []byte(text)})
}

// Publish is Send to everyone, and also to whoever enters the match later, until the name is published again. It keeps data.
func (h *Hub) Publish(name string, data []byte) error {
	note := &wire.Note{Kind: schema.NoteKindGame, Name: name, Data: data}
	if err := note.Check(); err != nil {
		return err
	}
	switch i := slices.IndexFunc(h.published, func(other *wire.Note) bool { return other.Name == name }); {
	case i >= 0:
		h.published[i] = note
	case name == match.StateMessage || name == match.TeamsMessage: // the server's own do not count towards the limit
		h.published = append(h.published, note)
	case h.publishedNames == maxPublished:
		return fmt.Errorf("%q is not published: the limit is %d names", name, maxPublished)
	default:
		h.published = append(h.published, note)
		h.publishedNames++
	}
	h.squads.stale = h.squads.stale || strings.HasPrefix(name, match.SquadsMessage)
	return h.post(roster.Everyone(), note)
}

// post queues a note from the server.
func (h *Hub) post(to roster.Audience, note *wire.Note) error {
	if err := note.Check(); err != nil {
		return err
	}
	if err := h.config.Roster.CheckAudience(to); err != nil {
		return err
	}
	h.record(to, note)
	var behind []sim.ID
	for _, c := range h.config.Roster.Connected() {
		if isRecipient(c, to, note) && !h.mailboxes.Of(c).outbox.add(note) {
			behind = append(behind, c.ID)
		}
	}
	if behind != nil {
		return &BacklogError{behind}
	}
	return nil
}

// forwardChat queues a player's line for the others. A client with no room for it is told how many lines it missed.
func (h *Hub) forwardChat(m *Message) {
	to := roster.Everyone()
	note := &wire.Note{Kind: schema.NoteKindChat, From: m.From, Name: m.Name, Data: []byte(m.Text)}
	if m.Kind == TeamChat {
		to = roster.TeamAndPlayer(m.Team, m.From) // in a free-for-all that is the writer alone
		note.Kind = schema.NoteKindTeamChat
	}
	if err := errors.Join(note.Check(), wire.CheckName(m.Name)); err != nil { // the game's code may have made the line invalid
		h.config.Log.Warn("chat was not passed on", "error", err)
		return
	}
	if m.Kind == SquadChat {
		note.Kind = schema.NoteKindSquadChat
		if h.config.Roster.Player(m.From) != nil { // the squad of one who has left is not known
			h.queueForEach(h.recipientsOf(m, match.ToSquad), note)
		}
		return
	}
	h.record(to, note)
	for _, c := range h.config.Roster.Connected() {
		if out := &h.mailboxes.Of(c).outbox; isRecipient(c, to, note) && !out.add(note) {
			out.missed++
		}
	}
}

// isRecipient reports whether a client gets a note. A client that is between two matches gets text, or a match's last
// lines would reach no one. It gets no game messages, which belong to their match.
func isRecipient(c *roster.Client, to roster.Audience, note *wire.Note) bool {
	return c.IsIn(to) && (c.Stage == roster.Playing || note.Kind != schema.NoteKindGame)
}

// record puts a note in the journal if it is for everyone.
func (h *Hub) record(to roster.Audience, note *wire.Note) {
	if to != roster.Everyone() {
		return
	}
	kind := journal.Chat
	if note.Kind == schema.NoteKindGame {
		kind = journal.Message
	}
	h.config.Journal.Add(journal.Entry{Kind: kind, Player: note.From, Name: note.Name, Data: note.Data})
}
