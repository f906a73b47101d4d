package parity

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/salient-net/salient/core/internal/structlayout"
)

// A Field is one number or bool within a struct, exported or not.
type Field struct {
	structlayout.Field
	// Declared is set for a game's own field, whose name is as in "dash.cooldown_ticks".
	Declared bool
	// kind, unless it is zero, is the only kind of entity or event that has the field.
	kind uint8
}

// unindexed returns a name without its array indices, which the elements of an array share.
func unindexed(path string) string {
	var name strings.Builder
	for rest := path; rest != ""; {
		before, after, _ := strings.Cut(rest, "[")
		name.WriteString(before)
		_, rest, _ = strings.Cut(after, "]")
	}
	return strings.TrimPrefix(name.String(), ".")
}

// format shows a float's bits too, as two that differ can print alike.
func format(f *Field, bits uint64) string {
	switch kind := f.Type.Kind(); {
	case f.Bool():
		return strconv.FormatBool(bits != 0)
	case kind == reflect.Float32:
		return fmt.Sprintf("%v (%#08x)", math.Float32frombits(uint32(bits)), bits)
	case kind == reflect.Float64:
		return fmt.Sprintf("%v (%#016x)", math.Float64frombits(bits), bits)
	case f.Signed():
		return strconv.FormatInt(structlayout.SignExtend(bits, f.Size), 10)
	}
	return strconv.FormatUint(bits, 10)
}

// A layout is a structlayout.Layout with the byte ranges to hash.
type layout struct {
	*structlayout.Layout
	// fields are those of the Layout, with a game's own in place of the words that hold them.
	fields []Field
	// kindOffset is where an entity or an event has its kind.
	kindOffset int
	// spans cover the fields and skip the padding, whose bytes can be anything.
	spans []span
	// rows has the layout of each of the lists.
	rows []*layout
}

type span struct{ from, to int }

// cover adds a field to the spans. The fields must come in the order of their offsets.
func (l *layout) cover(f *structlayout.Field) {
	if last := len(l.spans) - 1; last >= 0 && l.spans[last].to == f.Offset {
		l.spans[last].to += f.Size
	} else {
		l.spans = append(l.spans, span{f.Offset, f.Offset + f.Size})
	}
}

func layoutOf(p *structlayout.Layout) *layout {
	l := &layout{Layout: p}
	for _, f := range p.Fields {
		l.fields = append(l.fields, Field{Field: f})
		l.cover(&f)
	}
	for _, list := range p.Lists {
		l.rows = append(l.rows, layoutOf(list.Row))
	}
	return l
}
