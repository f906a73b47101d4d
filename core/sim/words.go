package sim

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/sim/decl"
)

// A game's own state is plain words in the frame, which its declaration divides into fields. So copying, hashing,
// history, traces and key frames need to know nothing of it.

// PlayerWords returns the words that hold the game's state of the player.
func (p *Player) PlayerWords() *[decl.PlayerWords]uint32 { return &p.Words }

// EntityWords returns the entity's kind, and the words that hold the game's state of it. A nil entity has neither.
func (e *Entity) EntityWords() (EntityKind, *[decl.EntityWords]uint32) {
	if e == nil {
		return 0, nil
	}
	return e.Kind, &e.Words
}

// MatchWords returns the words that hold the game's state of the match.
func (f *Frame) MatchWords() *[decl.MatchWords]uint32 { return &f.Words }

// A wordLayout is a decl.Layout prepared for the tick.
type wordLayout struct {
	initial []uint32
	// These have the bits of all fields, of those that a client may know, and of those that outlast a life.
	declared, predicted, kept []uint32
	floats                    []*decl.Field
}

func newWordLayout(l *decl.Layout) wordLayout {
	prepared := wordLayout{
		initial:   slices.Clone(l.Initial),
		declared:  l.KnownTo(decl.Server),
		predicted: l.KnownTo(decl.Owner),
		kept:      l.Mask(func(f *decl.Field) bool { return f.Kept }),
	}
	for i := range l.Fields {
		if l.Fields[i].Type.IsFloat() {
			prepared.floats = append(prepared.floats, &l.Fields[i])
		}
	}
	prepared.normalize(prepared.initial, false)
	return prepared
}

// renew gives words their initial values, but for the kept fields, which it takes from the previous life.
func (l *wordLayout) renew(words, previous []uint32) {
	for i, kept := range l.kept {
		words[i] = l.initial[i]&^kept | previous[i]&kept
	}
}

// normalize clears the bits that belong to no field, and makes all NaNs the same. In a prediction it also clears the
// fields that only the server knows, so that they never differ from a snapshot.
func (l *wordLayout) normalize(words []uint32, partial bool) {
	mask := l.declared
	if partial {
		mask = l.predicted
	}
	for i, bits := range mask {
		words[i] &= bits
	}
	clear(words[len(mask):])
	for _, f := range l.floats {
		for part := range f.Parts() {
			if value := f.Float(words, part); math.IsNaN(value) {
				f.SetFloat(words, part, value)
			}
		}
	}
}

// finishTick records the buttons that are down, and normalizes all of the game's state.
func (w *World) finishTick() {
	f := w.frame
	for slot := range f.Players {
		p := &f.Players[slot]
		if p.Alive() {
			var in Input
			w.readInput(&in, slot)
			if !in.Guessed {
				p.Down = in.Buttons
			}
		}
		w.playerLayout.normalize(p.Words[:], f.partial)
	}
	w.matchLayout.normalize(f.Words[:], f.partial)
	for _, i := range w.declaredIndices {
		e := &f.Entities[i]
		w.kinds[e.Kind].layout.normalize(e.Words[:], f.partial)
	}
}

// set carries out a Set command.
func (w *World) set(c *Command) {
	f := w.frame
	var words []uint32
	var layout *wordLayout
	e := f.Entity(c.Entity)
	if c.Entity == LastPlaced && w.lastPlaced >= 0 {
		e = &w.pendingSpawns[w.lastPlaced]
	}
	switch p := f.Player(c.Entity); {
	case c.Entity == 0:
		words, layout = f.Words[:], &w.matchLayout
	case p != nil:
		words, layout = p.Words[:], &w.playerLayout
	case e != nil:
		words, layout = e.Words[:], &w.kinds[e.Kind].layout
	default:
		return
	}
	if int(c.Slot) < len(layout.declared) {
		mask := c.Mask & layout.declared[c.Slot]
		words[c.Slot] = words[c.Slot]&^mask | c.Value&mask
	}
}

// AppendSet appends the Set commands that give one field of a target the value that it has in words.
func AppendSet(commands []Command, target ID, field *decl.Field, words []uint32) []Command {
	var mask [decl.PlayerWords]uint32
	for part := range field.Parts() {
		field.SetBits(mask[:], part, math.MaxUint64)
	}
	for i := field.Offset / 4; 4*i < field.Offset+field.Bytes(); i++ {
		commands = append(commands, Command{Kind: Set, Entity: target, Slot: uint8(i), Mask: mask[i], Value: words[i] & mask[i]})
	}
	return commands
}
