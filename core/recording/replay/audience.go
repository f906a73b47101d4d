package replay

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A file's segments have the state that any player is told, and every event. Its inputs and key frames reveal the rest
// anyway. A live spectator may be a player's friend, so theirs have only what the game shows to an enemy who looks on.

// An audience says how much of a game's own state and events a track of segments has.
type audience struct {
	// These have the bits of each word in use that are known.
	player, match []uint32
	kinds         [math.MaxUint8 + 1]kindAudience
	// hiddenEvents is indexed by the number of an event.
	hiddenEvents [math.MaxUint8 + 1]bool
	declaration  *decl.Game
	// lacksAnything is set if the audience is told less than a file has, and hidesKinds if that includes whole
	// entities.
	lacksAnything, hidesKinds bool
}

type kindAudience struct {
	hidden bool
	state  []uint32
}

// newAudience takes decl.Owner for a file, and decl.Shown for spectators.
func newAudience(d *decl.Game, least decl.Audience) *audience {
	a := &audience{declaration: d}
	mask := func(l *decl.Layout) []uint32 {
		known := l.KnownTo(least)
		a.lacksAnything = a.lacksAnything || !slices.Equal(known, l.KnownTo(decl.Owner))
		return known
	}
	a.player = mask(&d.Player)
	a.match = mask(&d.Match)
	for i := range d.Kinds {
		visibility := d.Kinds[i].Visibility
		hidden := visibility == decl.ServerOnly || least > decl.Owner && visibility >= decl.TeamOnly
		a.kinds[i] = kindAudience{hidden, mask(&d.Kinds[i].State)}
		a.hidesKinds = a.hidesKinds || hidden
	}
	for i := range d.Events {
		a.hiddenEvents[decl.FirstEvent+i] = least > decl.Owner && d.Events[i].Audience < least
	}
	a.lacksAnything = a.lacksAnything || a.hidesKinds || slices.Contains(a.hiddenEvents[:], true)
	return a
}

// keepBits clears the bits that a mask lacks, in the words that it covers. The words beyond it are not in use, and so
// zero.
func keepBits(words, mask []uint32) {
	for i, bits := range mask {
		words[i] &= bits
	}
}

// spectators makes the spectators' copy of each scene.
type spectators struct {
	emit  func(Record)
	known *audience
	scene *scene
	// shown has the entities of that scene.
	shown map[sim.ID]bool
}

// filter returns what spectators may know of a file's scene. It is valid until the next call.
func (s *spectators) filter(whole *scene) *scene {
	s.scene.clear()
	clear(s.shown)
	for _, row := range whole.snapshots.all() {
		keepBits(row.Words[:], s.known.match)
		s.scene.snapshots.add(row)
	}
	for _, row := range whole.players.all() {
		keepBits(row.State.Words[:], s.known.player)
		s.scene.players.add(row)
	}
	for _, row := range whole.entities.all() {
		if kind := &s.known.kinds[row.Kind]; !kind.hidden {
			keepBits(row.Words[:], kind.state)
			s.scene.entities.add(row)
			if s.known.hidesKinds {
				s.shown[row.ID] = true
			}
		}
	}
	// The events are numbered again, as a gap would show that one was left out.
	var last eventRow
	for _, row := range whole.events.all() {
		if !s.filterEvent(&row.Event) {
			continue
		}
		row.Index = 0
		if row.Tick == last.Tick {
			row.Index = last.Index + 1
		}
		last = *row
		s.scene.events.add(row)
	}
	return s.scene
}

// filterEvent takes out of an event what would reveal a hidden entity, and reports whether spectators get the rest.
func (s *spectators) filterEvent(e *Event) bool {
	declared := s.known.declaration.Event(uint8(e.Kind))
	switch {
	case s.known.hiddenEvents[e.Kind]:
		return false
	case declared != nil && declared.Audience == decl.Everyone && s.hides(e.Actor):
		*e = Event{Kind: e.Kind, Words: e.Words}
	case (e.Kind == sim.Shot || e.Kind == sim.Pellet) && s.hides(e.Target):
		e.Target = 0
	}
	return !s.hides(e.Actor) && !s.hides(e.Target)
}

// hides also counts an entity that is in no snapshot of the scene, as an event does not say what kind it is about.
func (s *spectators) hides(id sim.ID) bool {
	return s.known.hidesKinds && !id.IsPlayer() && !s.shown[id]
}
