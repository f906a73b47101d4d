package session

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

const (
	maxPublished = 32
	// The state is sent at once when its phase or an owner changes; after stateTicks when only its
	// numbers have; and after clockTicks anyway, to set the clock of whoever has joined since.
	stateTicks = 3 * sim.TickRate
	clockTicks = 10 * sim.TickRate
)

// A board holds what has been published in a match, for those who join later.
type board struct {
	notes []*wire.Note
	// published counts the mode's.
	published int
	// shown is the state as it was last sent, at the frame of age shownAt.
	shown      match.State
	shownAt    uint32
	quietUntil uint32
}

func (s *Session) publish(name string, data []byte) error {
	b := &s.referee.board
	note := &wire.Note{Kind: schema.NoteKindGame, Name: name, Data: data}
	if err := note.Check(); err != nil {
		return err
	}
	switch i := slices.IndexFunc(b.notes, func(other *wire.Note) bool { return other.Name == name }); {
	case i >= 0:
		b.notes[i] = note
	case name == match.StateMessage:
		b.notes = append(b.notes, note)
	case b.published == maxPublished:
		return fmt.Errorf("%q is not published: the limit is %d names", name, maxPublished)
	default:
		b.notes = append(b.notes, note)
		b.published++
	}
	return s.post(Everyone(), note)
}

func (s *Session) showState() {
	b := &s.referee.board
	state := &s.referee.match.State
	age := s.history.Newest().Age
	urgent := state.Phase != b.shown.Phase || (state.LeftS == 0) != (b.shown.LeftS == 0) ||
		!slices.EqualFunc(state.Holds, b.shown.Holds, func(a, b match.Hold) bool { return a.Owner == b.Owner && a.Open == b.Open })
	changed := state.Scores != b.shown.Scores || !slices.Equal(state.Holds, b.shown.Holds)
	if waited := age - b.shownAt; !urgent && (waited < stateTicks || !changed && waited < clockTicks) {
		return
	}
	b.shown = *state
	b.shownAt = age
	b.shown.Holds = slices.Clone(state.Holds)
	data, _ := json.Marshal(state) // numbers and strings cannot fail
	s.warn(s.publish(match.StateMessage, data))
}
