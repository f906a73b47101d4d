package wire

import (
	"errors"
	"fmt"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// Limits of notes, which are chat lines, game messages and messages between players.
const (
	MaxChatBytes = 256
	MaxGameBytes = 1024
	MaxNotes     = 64
	// MaxToPlayersBytes is low, as a whole team may get each such message.
	MaxToPlayersBytes = 256
	// NoteOverheadBytes is the most that a note adds to Notes beyond its name and data, and
	// NotesOverheadBytes the most that Notes takes with none.
	NoteOverheadBytes  = 52
	NotesOverheadBytes = 48
)

// A Quota limits how fast one client may send chat, or game messages.
type Quota struct {
	PerSecond, Burst int
	// Window is how many may be in flight or queued at the server.
	Window int
}

// ChatQuota is the limit on chat, counting lines to everyone, to the team and to the squad together.
func ChatQuota() Quota { return Quota{PerSecond: 1, Burst: 4, Window: 4} }

// GameQuota covers the game's own messages.
func GameQuota() Quota { return Quota{PerSecond: 20, Burst: 20, Window: 40} }

// ToPlayersQuota covers a player's messages to other players.
func ToPlayersQuota() Quota { return Quota{PerSecond: 4, Burst: 8, Window: 16} }

// A Note is a line of chat, a custom message of the game, or a message between players. The caller may keep a decoded
// note's Data.
type Note struct {
	Kind schema.NoteKind
	From sim.ID
	Name string
	Data []byte
	// To is set only in a client's note of the kind ToPlayer.
	To sim.ID
}

// NoteKindOf returns the kind of a message to an audience of players, or NoteKindNone if there is no such audience.
func NoteKindOf(audience match.Audience) schema.NoteKind {
	if audience < match.ToTeam || audience > match.ToAll {
		return schema.NoteKindNone
	}
	return schema.NoteKindToTeam + schema.NoteKind(audience-match.ToTeam)
}

// Audience returns who a message between players is for, or zero for any other note.
func (m *Note) Audience() match.Audience {
	if m.Kind < schema.NoteKindToTeam || m.Kind > schema.NoteKindToAll {
		return 0
	}
	return match.ToTeam + match.Audience(m.Kind-schema.NoteKindToTeam)
}

// Check says why a note cannot be sent, if so.
func (m *Note) Check() error {
	switch m.Kind {
	case schema.NoteKindChat, schema.NoteKindTeamChat, schema.NoteKindSquadChat, schema.NoteKindServerText:
		if names.IsBlank(string(m.Data)) {
			return errors.New("the text is empty")
		}
		return checkText("the text", string(m.Data), MaxChatBytes)
	case schema.NoteKindGame:
		return m.checkMessage(MaxGameBytes)
	case schema.NoteKindToTeam, schema.NoteKindToSquad, schema.NoteKindToPlayer, schema.NoteKindToAll:
		return m.checkMessage(MaxToPlayersBytes)
	default:
		return errors.New("a note of no known kind")
	}
}

func (m *Note) checkMessage(limitBytes int) error {
	if len(m.Data) > limitBytes {
		return fmt.Errorf("the message %.32q has %d bytes; the limit is %d", m.Name, len(m.Data), limitBytes)
	}
	return checkText("the message's name", m.Name, MaxLabelBytes)
}

// Bytes is the most that the note adds to Notes.
func (m *Note) Bytes() int { return NoteOverheadBytes + len(m.Name) + len(m.Data) }

func (*Note) header() (schema.Kind, transport.Channel) { return schema.KindNote, transport.Reliable }

func (m *Note) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	name := b.CreateString(m.Name)
	data := b.CreateByteVector(m.Data)
	schema.NoteStart(b)
	schema.NoteAddFrom(b, uint32(m.From))
	schema.NoteAddName(b, name)
	schema.NoteAddData(b, data)
	schema.NoteAddTo(b, uint32(m.To))
	schema.NoteAddKind(b, m.Kind)
	return schema.NoteEnd(b)
}

func (m *Note) read(body []byte) error {
	var t schema.Note
	t.Init(schema.Root(body))
	return m.copyFrom(&t)
}

func (m *Note) copyFrom(t *schema.Note) error {
	*m = Note{t.Kind(), sim.ID(t.From()), string(t.Name()), append([]byte(nil), t.DataBytes()...), sim.ID(t.To())}
	if m.Kind != schema.NoteKindGame && m.Audience() == 0 {
		m.Name = displayable(t.Name(), names.MaxBytes)
	}
	return m.Check()
}

// Notes is a batch of notes for a client. It also acknowledges the notes that the client sent.
type Notes struct {
	Notes                  []Note
	ChatsTaken, GamesTaken uint8
	Missed                 uint32
	ToPlayersTaken         uint8
}

func (*Notes) header() (schema.Kind, transport.Channel) { return schema.KindNotes, transport.Reliable }

func (m *Notes) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	e.offsets = e.offsets[:0]
	for i := range m.Notes {
		e.offsets = append(e.offsets, m.Notes[i].build(e))
	}
	notes := b.CreateVectorOfTables(e.offsets)
	schema.NotesStart(b)
	schema.NotesAddNotes(b, notes)
	schema.NotesAddMissed(b, m.Missed)
	schema.NotesAddChatsTaken(b, m.ChatsTaken)
	schema.NotesAddGamesTaken(b, m.GamesTaken)
	schema.NotesAddToPlayersTaken(b, m.ToPlayersTaken)
	return schema.NotesEnd(b)
}

func (m *Notes) read(body []byte) error {
	var t schema.Notes
	t.Init(schema.Root(body))
	if err := checkLimit("notes", t.NotesLength(), MaxNotes); err != nil {
		return err
	}
	*m = Notes{make([]Note, t.NotesLength()), t.ChatsTaken(), t.GamesTaken(), t.Missed(), t.ToPlayersTaken()}
	var note schema.Note
	for i := range m.Notes {
		t.Notes(&note, i)
		if err := m.Notes[i].copyFrom(&note); err != nil {
			return err
		}
	}
	return nil
}
