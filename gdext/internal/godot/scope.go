package godot

// #include "bridge.h"
import "C"

import (
	"reflect"
	"runtime"
	"unsafe"
)

// newValue returns zeroed room for one engine value. It is made of integers so that the garbage
// collector does not follow the engine's pointers in it.
func newValue() unsafe.Pointer {
	return unsafe.Pointer(new([C.GD_VALUE_BYTES / 8]uint64))
}

// A scope owns the temporary engine values of one call. It pins them, so that the call's structs and argument lists may
// point at them.
type scope struct {
	pins     runtime.Pinner
	values   []ownedValue
	variants []unsafe.Pointer
}

type ownedValue struct {
	kind C.gd_type
	at   unsafe.Pointer
}

func (s *scope) close() {
	for _, v := range s.values {
		C.gd_destroy(v.kind, v.at)
	}
	for _, v := range s.variants {
		C.gd_variant_destroy(v)
	}
	s.pins.Unpin()
}

func (s *scope) value(kind C.gd_type) unsafe.Pointer {
	at := newValue()
	s.pins.Pin(at)
	s.values = append(s.values, ownedValue{kind, at})
	return at
}

// name returns a StringName.
func (s *scope) name(text string) unsafe.Pointer {
	at := s.value(C.GD_VARIANT_TYPE_STRING_NAME)
	C.gd_string_name_new_with_utf8_chars_and_len(at, chars(text), C.int64_t(len(text)))
	return at
}

// text returns a String.
func (s *scope) text(text string) unsafe.Pointer {
	at := s.value(C.GD_VARIANT_TYPE_STRING)
	storeString(at, text)
	return at
}

// variant returns a Variant that holds value.
func (s *scope) variant(value any) unsafe.Pointer {
	at := newValue()
	storeVariant(at, reflect.ValueOf(value))
	s.pins.Pin(at)
	s.variants = append(s.variants, at)
	return at
}

// lend pins items, and returns the first as C expects an array. It is nil when there are none.
func lend[T any](s *scope, items []T) *T {
	if len(items) == 0 {
		return nil
	}
	s.pins.Pin(&items[0])
	return &items[0]
}
