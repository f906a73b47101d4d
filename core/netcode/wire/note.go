package wire

import (
	"errors"
	"fmt"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/netcode/names"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// Limits of notes, which are chat lines and game messages.
const (
	MaxChatBytes = 256
	MaxGameBytes = 1024
	MaxNotes     = 64
	// NoteOverheadBytes is the most that a note adds to Notes beyond its name and data, and
	// NotesOverheadBytes the most that Notes takes with none.
	NoteOverheadBytes  = 52
	NotesOverheadBytes = 44
)

// A Quota limits how fast one client may send chat, or game messages.
type Quota struct {
	PerSecond, Burst int
	// Window is how many may be in flight or queued at the server.
	Window int
}

// ChatQuota is the limit on chat, counting lines to everyone and to the team together.
func ChatQuota() Quota { return Quota{PerSecond: 1, Burst: 4, Window: 4} }

// GameQuota covers the game's own messages.
func GameQuota() Quota { return Quota{PerSecond: 20, Burst: 20, Window: 40} }

// A Note is a line of chat or a custom message of the game. The caller may keep a decoded note's Data.
type Note struct {
	Kind schema.NoteKind
	From sim.ID
	Name string
	Data []byte
}

// Check says why a note cannot be sent, if so.
func (m *Note) Check() error {
	switch m.Kind {
	case schema.NoteKindChat, schema.NoteKindTeamChat, schema.NoteKindServerText:
		if names.IsBlank(string(m.Data)) {
			return errors.New("the text is empty")
		}
		return checkText("the text", string(m.Data), MaxChatBytes)
	case schema.NoteKindGame:
		if len(m.Data) > MaxGameBytes {
			return fmt.Errorf("the message %.32q has %d bytes; the limit is %d", m.Name, len(m.Data), MaxGameBytes)
		}
		return checkText("the message's name", m.Name, MaxLabelBytes)
	default:
		return errors.New("a note of no known kind")
	}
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
	schema.NoteAddKind(b, m.Kind)
	return schema.NoteEnd(b)
}

func (m *Note) read(body []byte) error {
	var t schema.Note
	t.Init(schema.Root(body))
	return m.copyFrom(&t)
}

func (m *Note) copyFrom(t *schema.Note) error {
	*m = Note{t.Kind(), sim.ID(t.From()), string(t.Name()), append([]byte(nil), t.DataBytes()...)}
	if m.Kind != schema.NoteKindGame {
		m.Name = displayable(t.Name(), names.MaxBytes)
	}
	return m.Check()
}

// Notes is a batch of notes for a client. It also acknowledges the notes that the client sent.
type Notes struct {
	Notes                  []Note
	ChatsTaken, GamesTaken uint8
	Missed                 uint32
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
	return schema.NotesEnd(b)
}

func (m *Notes) read(body []byte) error {
	var t schema.Notes
	t.Init(schema.Root(body))
	if err := checkLimit("notes", t.NotesLength(), MaxNotes); err != nil {
		return err
	}
	*m = Notes{make([]Note, t.NotesLength()), t.ChatsTaken(), t.GamesTaken(), t.Missed()}
	var note schema.Note
	for i := range m.Notes {
		t.Notes(&note, i)
		if err := m.Notes[i].copyFrom(&note); err != nil {
			return err
		}
	}
	return nil
}
