package parity

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/sim/decl"
)

// gameLayouts are the layouts of a frame and an event in one game. They have its fields by name, and leave out the
// words that it does not use.
type gameLayouts struct{ frame, event *layout }

// A wordLayout is the fields that a game has in the words of a struct.
type wordLayout struct {
	*decl.Layout
	// The entities and events of a kind have its name before that of each field. Players and the match have neither.
	kind uint8
	name string
}

func layoutsOf(d *decl.Game) *gameLayouts {
	var kinds, events []wordLayout
	for kind := range d.Kinds {
		kinds = append(kinds, wordLayout{&d.Kinds[kind].State, uint8(kind), d.Kinds[kind].Name})
	}
	for i := range d.Events {
		events = append(events, wordLayout{&d.Events[i].Arguments, uint8(decl.FirstEvent + i), d.Events[i].Path()})
	}
	frame := frameLayout().declare(wordLayout{Layout: &d.Match})
	for i, list := range frame.Lists {
		switch list.Name {
		case "Players":
			frame.rows[i] = frame.rows[i].declare(wordLayout{Layout: &d.Player})
		case "Entities":
			frame.rows[i] = frame.rows[i].declare(kinds...)
		}
	}
	return &gameLayouts{frame, eventLayout().declare(events...)}
}

// declare returns the layout of a struct whose Words hold one of the states.
func (l *layout) declare(states ...wordLayout) *layout {
	offsetOf := func(name string) int {
		if at := slices.IndexFunc(l.Fields, func(f structlayout.Field) bool { return f.Name == name }); at >= 0 {
			return l.Fields[at].Offset
		}
		return 0
	}
	declared := &layout{Layout: l.Layout, kindOffset: offsetOf("Kind"), rows: slices.Clone(l.rows)}
	firstWord := offsetOf("Words[0]")
	usedEnd := firstWord
	for _, s := range states {
		usedEnd = max(usedEnd, firstWord+4*s.Words())
	}
	for _, f := range l.fields {
		isWord := strings.HasPrefix(f.Name, "Words[")
		if !isWord {
			declared.fields = append(declared.fields, f)
		}
		if !isWord || f.Offset < usedEnd {
			declared.cover(&f.Field)
		}
	}
	for _, s := range states {
		for i := range s.Fields {
			declared.fields = s.appendParts(declared.fields, &s.Fields[i], firstWord)
		}
	}
	return declared
}

// appendParts appends a Field for each number of a declared one, with a name such as "rope.knots[2].X".
func (s *wordLayout) appendParts(fields []Field, f *decl.Field, firstWord int) []Field {
	size, parts := f.Type.PartBytes(), f.Type.Parts()
	for part := range f.Parts() {
		name := structlayout.Join(s.name, f.Path())
		if f.Length > 0 {
			name += fmt.Sprintf("[%d]", part/parts)
		}
		if parts > 1 {
			name += "." + string("XYZ"[part%parts])
		}
		number := structlayout.Field{Name: name, Type: partType(f.Type), Offset: firstWord + f.Offset + part*size, Size: size}
		fields = append(fields, Field{number, true, s.kind})
	}
	return fields
}

// partType returns a Go type that prints as the numbers of a declared one should. A Field has its own size.
func partType(t decl.Type) reflect.Type {
	switch {
	case t == decl.Bool:
		return reflect.TypeFor[bool]()
	case t == decl.Float64:
		return reflect.TypeFor[float64]()
	case t.IsFloat():
		return reflect.TypeFor[float32]()
	case t.IsSigned():
		return reflect.TypeFor[int64]()
	}
	return reflect.TypeFor[uint64]()
}
