package replay

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// A field is one number or bool of a struct, exported or not, named by its path.
type field struct {
	name          string
	value         schema.ReplayValue
	offset, width int
}

// A layout says where a struct keeps its fields, and its lists of other structs.
type layout struct {
	size   int
	fields []field
	lists  []list
}

type list struct {
	name   string
	offset int
	slice  reflect.Type
	row    *layout
}

var layouts sync.Map

func layoutFor(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{size: int(t.Size())}
	l.walk(t, "", 0)
	layouts.Store(t, l)
	return l
}

var frameLayout = sync.OnceValue(func() *layout { return layoutFor(reflect.TypeFor[sim.Frame]()) })

func (l *layout) walk(t reflect.Type, path string, offset int) {
	leaf := field{name: strings.TrimPrefix(path, "."), offset: offset, width: int(t.Size())}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Struct:
		for member := range t.Fields() {
			inner := path + "." + member.Name
			if member.Anonymous {
				inner = path
			}
			if member.Name != "_" {
				l.walk(member.Type, inner, offset+int(member.Offset))
			}
		}
		return
	case t.Kind() == reflect.Array:
		for i := range t.Len() {
			l.walk(t.Elem(), fmt.Sprintf("%s[%d]", path, i), offset+i*int(t.Elem().Size()))
		}
		return
	case t.Kind() == reflect.Slice:
		l.lists = append(l.lists, list{leaf.name, offset, t, layoutFor(t.Elem())})
		return
	case t.Kind() == reflect.Bool:
		leaf.value = schema.ReplayValueBool
	case zero.CanFloat():
		leaf.value = schema.ReplayValueFloat
	case zero.CanInt():
		leaf.value = schema.ReplayValueSigned
	case !zero.CanUint():
		panic(fmt.Sprintf("replay: %s is a %v, and only plain values can be recorded", leaf.name, t))
	}
	l.fields = append(l.fields, leaf)
}

// get returns the field's bits from the memory of a row. Every target is little-endian.
func (f *field) get(row []byte) uint64 {
	switch f.width {
	case 1:
		return uint64(row[f.offset])
	case 2:
		return uint64(binary.LittleEndian.Uint16(row[f.offset:]))
	case 4:
		return uint64(binary.LittleEndian.Uint32(row[f.offset:]))
	}
	return binary.LittleEndian.Uint64(row[f.offset:])
}

func (f *field) set(row []byte, bits uint64) {
	for at := f.offset; at < f.offset+f.width; at++ {
		row[at] = byte(bits)
		bits >>= 8
	}
}

func memoryOf[T any](rows []T) []byte {
	var row T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*int(unsafe.Sizeof(row)))
}

// memory returns the rows of one of a frame's lists. Any slice's header counts its elements.
func (l *list) memory(f *sim.Frame) []byte {
	header := *(*[]byte)(unsafe.Add(unsafe.Pointer(f), l.offset))
	return unsafe.Slice(unsafe.SliceData(header), len(header)*l.row.size)
}

// resize gives one of a frame's lists a number of zero rows, and returns them.
func (l *list) resize(f *sim.Frame, rows int) []byte {
	slice := reflect.NewAt(l.slice, unsafe.Add(unsafe.Pointer(f), l.offset)).Elem()
	slice.SetLen(0)
	slice.Grow(rows)
	slice.SetLen(rows)
	slice.Clear()
	return l.memory(f)
}

// ownMemory returns the frame itself, of which only the layout's fields may be touched.
func ownMemory(f *sim.Frame) []byte { return memoryOf(unsafe.Slice(f, 1)) }
