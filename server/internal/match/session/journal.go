package session

import (
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// A Recorder is told all that decides a match. It must not block, nor keep its arguments.
type Recorder interface {
	Begin(world *sim.World, first *sim.Frame, mode string, seed uint64)
	Tick(after *sim.Frame, inputs []sim.Input, commands []sim.Command, events []sim.Event, notes []Note)
	End()
}

// A NoteKind says what a Note records.
type NoteKind uint8

// The kinds of note.
const (
	// NoteJoined is also for a change of Team. Data is the cosmetics.
	NoteJoined NoteKind = iota + 1
	NoteLeft
	// NoteChat and NoteMessage are what everyone was sent.
	NoteChat
	NoteMessage
	NoteScore
	// NoteBegan is the end of the warm-up, which clears all scores.
	NoteBegan
	NoteEnded
)

// A Note is something that happened outside the simulation.
type Note struct {
	Kind   NoteKind
	Player sim.ID
	Team   sim.Team
	Name   string
	Data   []byte
	Amount int
}

// A journal gathers a tick's notes, if there is a recorder.
type journal struct {
	recorder Recorder
	notes    []Note
}

func (j *journal) begin(s *Session) {
	j.notes = j.notes[:0]
	if j.recorder != nil {
		j.recorder.Begin(s.world, s.history.Newest(), s.State().Mode, s.seeds.inputs)
	}
}

func (j *journal) end() {
	if j.recorder != nil {
		j.recorder.End()
	}
}

func (j *journal) note(n Note) {
	if j.recorder != nil {
		j.notes = append(j.notes, n)
	}
}

func (j *journal) sent(to Audience, note *wire.Note) {
	kind := NoteChat
	if note.Kind == schema.NoteKindGame {
		kind = NoteMessage
	}
	if to.everyone {
		j.note(Note{Kind: kind, Player: note.From, Name: note.Name, Data: note.Data})
	}
}

func (j *journal) tick(after *sim.Frame, inputs []sim.Input, commands []sim.Command, events []sim.Event) {
	if j.recorder != nil {
		j.recorder.Tick(after, inputs, commands, events, j.notes)
		clear(j.notes)
		j.notes = j.notes[:0]
	}
}
