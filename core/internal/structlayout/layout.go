// Package structlayout finds the numbers and bools in the memory of a struct, exported or not, so that replays and
// parity traces take in a new field of the simulation by themselves. It knows no format, and no type of ours.
package structlayout

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"sync"
	"unsafe"
)

// A Field is one number or bool within a struct.
type Field struct {
	// Name is the path to it, such as "Feet.X" or "Rounds[1]". An embedded struct adds nothing to it.
	// Files store columns by this name, so a field that is renamed keeps its old one in a tag: `column:"Old"`.
	// The tag `column:"-"` leaves a field out.
	Name         string
	Type         reflect.Type
	Offset, Size int
}

// Signed reports whether the field is an integer with a sign.
func (f *Field) Signed() bool { return f.Type.Kind() >= reflect.Int && f.Type.Kind() <= reflect.Int64 }

// Float reports whether the field is a float.
func (f *Field) Float() bool { return f.Type.Kind() >= reflect.Float32 }

// Bool reports whether the field is a bool.
func (f *Field) Bool() bool { return f.Type.Kind() == reflect.Bool }

// Load returns the field's bits from the memory of its struct. Every target is little-endian.
func (f *Field) Load(row []byte) uint64 {
	switch f.Size {
	case 1:
		return uint64(row[f.Offset])
	case 2:
		return uint64(binary.LittleEndian.Uint16(row[f.Offset:]))
	case 4:
		return uint64(binary.LittleEndian.Uint32(row[f.Offset:]))
	}
	return binary.LittleEndian.Uint64(row[f.Offset:])
}

// Store undoes Load.
func (f *Field) Store(row []byte, bits uint64) {
	for at := f.Offset; at < f.Offset+f.Size; at++ {
		row[at] = byte(bits)
		bits >>= 8
	}
}

// SignExtend takes the low bytes of a number as signed.
func SignExtend(bits uint64, size int) int64 { return int64(bits<<(64-8*size)) >> (64 - 8*size) }

// A Layout says where a type keeps its fields, and its slices of other structs.
type Layout struct {
	Size   int
	Fields []Field
	Lists  []List
}

// A List is a slice within a struct. Its elements cannot have slices of their own.
type List struct {
	Name string
	Row  *Layout

	offset int
	slice  reflect.Type
}

var layouts sync.Map

// Of returns a type's layout. It panics on a pointer, a string, a map or the like, which no frame, input, command
// or event may hold.
func Of[T any]() *Layout {
	t := reflect.TypeFor[T]()
	known, ok := layouts.Load(t)
	if !ok {
		known, _ = layouts.LoadOrStore(t, layoutOf(t, true))
	}
	return known.(*Layout)
}

func layoutOf(t reflect.Type, maySlice bool) *Layout {
	l := &Layout{Size: int(t.Size())}
	l.add(t, "", 0, maySlice)
	return l
}

func (l *Layout) add(t reflect.Type, name string, offset int, maySlice bool) {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for field := range t.Fields() {
			inner := Join(name, cmp.Or(field.Tag.Get("column"), field.Name))
			if field.Anonymous {
				inner = name
			}
			if field.Name != "_" && field.Tag.Get("column") != "-" {
				l.add(field.Type, inner, offset+int(field.Offset), maySlice)
			}
		}
	case kind == reflect.Array:
		for i := range t.Len() {
			l.add(t.Elem(), fmt.Sprintf("%s[%d]", name, i), offset+i*int(t.Elem().Size()), maySlice)
		}
	case kind == reflect.Slice && maySlice:
		l.Lists = append(l.Lists, List{name, layoutOf(t.Elem(), false), offset, t})
	case kind >= reflect.Bool && kind <= reflect.Float64 && kind != reflect.Uintptr:
		l.Fields = append(l.Fields, Field{name, t, offset, int(t.Size())})
	default:
		panic(fmt.Sprintf("the field %s is a %v; the simulation's state must be plain values", name, t))
	}
}

// Join makes a path of two parts, either of which may be empty or an index.
func Join(outer, inner string) string {
	if outer == "" || inner == "" || inner[0] == '[' {
		return outer + inner
	}
	return outer + "." + inner
}

// Memory returns the bytes of some rows, padding and all.
func Memory[T any](rows []T) []byte {
	var row T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*int(unsafe.Sizeof(row)))
}

// Own returns the memory of one struct. Only the fields of its layout may be accessed through it.
func Own[T any](value *T) []byte { return Memory(unsafe.Slice(value, 1)) }

// Rows returns the memory of one of the lists of T's layout.
func Rows[T any](owner *T, l *List) []byte {
	// The header of any slice has the same form, and its length counts elements.
	header := *(*[]byte)(unsafe.Add(unsafe.Pointer(owner), l.offset))
	return unsafe.Slice(unsafe.SliceData(header), len(header)*l.Row.Size)
}

// Resize gives such a list a number of zero rows, and returns their memory.
func Resize[T any](owner *T, l *List, rows int) []byte {
	slice := reflect.NewAt(l.slice, unsafe.Add(unsafe.Pointer(owner), l.offset)).Elem()
	slice.SetLen(0)
	slice.Grow(rows)
	slice.SetLen(rows)
	slice.Clear()
	return Rows(owner, l)
}
