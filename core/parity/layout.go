package parity

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// A Field is one number or bool within a struct, exported or not.
type Field struct {
	// Name is the path to it, such as "Feet.X" or "Rounds[1]".
	Name string
	Type reflect.Type

	offset, size int
}

// Unindexed returns the name without its array indices, which the elements of an array share.
func (f *Field) Unindexed() string {
	var name strings.Builder
	for rest := f.Name; rest != ""; {
		before, after, _ := strings.Cut(rest, "[")
		name.WriteString(before)
		_, rest, _ = strings.Cut(after, "]")
	}
	return strings.TrimPrefix(name.String(), ".")
}

// load returns the field's bits from the memory of its struct. Every target is little-endian.
func (f *Field) load(row []byte) uint64 {
	switch at := row[f.offset:]; f.size {
	case 1:
		return uint64(at[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(at))
	case 4:
		return uint64(binary.LittleEndian.Uint32(at))
	default:
		return binary.LittleEndian.Uint64(at)
	}
}

func (f *Field) store(row []byte, bits uint64) {
	for i := range f.size {
		row[f.offset+i] = byte(bits >> (8 * i))
	}
}

// format shows a float's bits too, as two that differ can print alike.
func (f *Field) format(bits uint64) string {
	switch kind := f.Type.Kind(); {
	case kind == reflect.Bool:
		return strconv.FormatBool(bits != 0)
	case kind == reflect.Float32:
		return fmt.Sprintf("%v (%#08x)", math.Float32frombits(uint32(bits)), bits)
	case kind == reflect.Float64:
		return fmt.Sprintf("%v (%#016x)", math.Float64frombits(bits), bits)
	case signed(kind):
		return strconv.FormatInt(signExtend(bits, f.size), 10)
	}
	return strconv.FormatUint(bits, 10)
}

func signed(kind reflect.Kind) bool { return kind >= reflect.Int && kind <= reflect.Int64 }

func signExtend(bits uint64, size int) int64 {
	unused := 64 - 8*size
	return int64(bits<<unused) >> unused
}

// A layout says where the values of a type lie in its memory.
type layout struct {
	size   int
	fields []Field
	// spans cover the fields and skip the padding, whose bytes can be anything.
	spans []span
	// slices are the slices within the type. Their elements have none.
	slices []sliceField
}

type span struct{ from, to int }

type sliceField struct {
	name    string
	offset  int
	element *layout
}

// layoutOf panics on a pointer, map or the like, which no frame, input, command or event may hold.
func layoutOf(t reflect.Type, maySlice bool) *layout {
	l := &layout{size: int(t.Size())}
	l.add(t, "", 0, maySlice)
	return l
}

func (l *layout) add(t reflect.Type, name string, offset int, maySlice bool) {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for field := range t.Fields() {
			if field.Name != "_" {
				l.add(field.Type, join(name, field.Name), offset+int(field.Offset), maySlice)
			}
		}
	case kind == reflect.Array:
		for i := range t.Len() {
			l.add(t.Elem(), fmt.Sprintf("%s[%d]", name, i), offset+i*int(t.Elem().Size()), maySlice)
		}
	case kind == reflect.Slice && maySlice:
		l.slices = append(l.slices, sliceField{name, offset, layoutOf(t.Elem(), false)})
	case kind >= reflect.Bool && kind <= reflect.Float64 && kind != reflect.Uintptr:
		size := int(t.Size())
		l.fields = append(l.fields, Field{Name: name, Type: t, offset: offset, size: size})
		if last := len(l.spans) - 1; last >= 0 && l.spans[last].to == offset {
			l.spans[last].to += size
		} else {
			l.spans = append(l.spans, span{offset, offset + size})
		}
	default:
		panic(fmt.Sprintf("parity: the field %s is a %v; the simulation's state must be plain values", name, t))
	}
}

// join makes a path of two parts, either of which may be empty or an index.
func join(outer, inner string) string {
	if outer == "" || inner == "" || inner[0] == '[' {
		return outer + inner
	}
	return outer + "." + inner
}
