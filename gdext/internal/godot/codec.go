package godot

// #include "bridge.h"
import "C"

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// A codec copies values between one Go type and the engine's memory for one of its types.
type codec struct {
	kind C.gd_type
	// store constructs the engine's value in uninitialized memory.
	store func(at unsafe.Pointer, from reflect.Value)
	// load is nil for a type that only travels towards the engine.
	load func(at unsafe.Pointer, into reflect.Value)
}

// codecFor panics on a type that cannot cross: that is a mistake in a class's declaration.
func codecFor(t reflect.Type) codec {
	switch t {
	case reflect.TypeFor[Vector2]():
		return plain[Vector2](C.GD_VARIANT_TYPE_VECTOR2)
	case reflect.TypeFor[Vector3]():
		return plain[Vector3](C.GD_VARIANT_TYPE_VECTOR3)
	case reflect.TypeFor[Array]():
		return codec{kind: C.GD_VARIANT_TYPE_ARRAY, store: storeArray}
	case reflect.TypeFor[Dictionary]():
		return codec{kind: C.GD_VARIANT_TYPE_DICTIONARY, store: storeDictionary}
	case reflect.TypeFor[Entries]():
		return codec{kind: C.GD_VARIANT_TYPE_DICTIONARY, store: storeEntries}
	case reflect.TypeFor[[]byte]():
		return packedBothWays[byte](C.GD_VARIANT_TYPE_PACKED_BYTE_ARRAY, func(array unsafe.Pointer) unsafe.Pointer {
			return unsafe.Pointer(C.gd_packed_byte_array_operator_index(array, 0))
		})
	case reflect.TypeFor[[]int32]():
		return packed[int32](C.GD_VARIANT_TYPE_PACKED_INT32_ARRAY, func(array unsafe.Pointer) unsafe.Pointer {
			return unsafe.Pointer(C.gd_packed_int32_array_operator_index(array, 0))
		})
	case reflect.TypeFor[[]int64]():
		return packed[int64](C.GD_VARIANT_TYPE_PACKED_INT64_ARRAY, func(array unsafe.Pointer) unsafe.Pointer {
			return unsafe.Pointer(C.gd_packed_int64_array_operator_index(array, 0))
		})
	case reflect.TypeFor[[]float32]():
		return packed[float32](C.GD_VARIANT_TYPE_PACKED_FLOAT32_ARRAY, func(array unsafe.Pointer) unsafe.Pointer {
			return unsafe.Pointer(C.gd_packed_float32_array_operator_index(array, 0))
		})
	case reflect.TypeFor[[]string]():
		return codec{kind: C.GD_VARIANT_TYPE_PACKED_STRING_ARRAY, store: storeStrings}
	case reflect.TypeFor[[]Vector2]():
		return packedBothWays[Vector2](C.GD_VARIANT_TYPE_PACKED_VECTOR2_ARRAY, func(array unsafe.Pointer) unsafe.Pointer {
			return C.gd_packed_vector2_array_operator_index(array, 0)
		})
	case reflect.TypeFor[[]Vector3]():
		return packed[Vector3](C.GD_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, func(array unsafe.Pointer) unsafe.Pointer {
			return C.gd_packed_vector3_array_operator_index(array, 0)
		})
	case reflect.TypeFor[[]Color]():
		return packed[Color](C.GD_VARIANT_TYPE_PACKED_COLOR_ARRAY, func(array unsafe.Pointer) unsafe.Pointer {
			return C.gd_packed_color_array_operator_index(array, 0)
		})
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return plain[bool](C.GD_VARIANT_TYPE_BOOL)
	case zero.CanInt(), zero.CanUint():
		return plain[int64](C.GD_VARIANT_TYPE_INT)
	case zero.CanFloat():
		return plain[float64](C.GD_VARIANT_TYPE_FLOAT)
	case t.Kind() == reflect.String:
		return codec{
			kind:  C.GD_VARIANT_TYPE_STRING,
			store: func(at unsafe.Pointer, from reflect.Value) { storeString(at, from.String()) },
			load:  func(at unsafe.Pointer, into reflect.Value) { into.SetString(loadString(at)) },
		}
	}
	panic(fmt.Sprintf("Godot has no type for %v", t))
}

// plain is the codec of a type that the engine holds as the bytes of a T.
func plain[T any](kind C.gd_type) codec {
	return codec{
		kind: kind,
		store: func(at unsafe.Pointer, from reflect.Value) {
			*(*T)(at), _ = reflect.TypeAssert[T](from.Convert(reflect.TypeFor[T]()))
		},
		load: func(at unsafe.Pointer, into reflect.Value) {
			into.Set(reflect.ValueOf(*(*T)(at)).Convert(into.Type()))
		},
	}
}

// packed is the codec of a []T, which is one copy however long it is.
func packed[T any](kind C.gd_type, first func(array unsafe.Pointer) unsafe.Pointer) codec {
	return codec{kind: kind, store: func(at unsafe.Pointer, from reflect.Value) {
		items, _ := reflect.TypeAssert[[]T](from)
		constructArray(kind, at, len(items))
		if len(items) > 0 {
			copy(unsafe.Slice((*T)(first(at)), len(items)), items)
		}
	}}
}

// packedBothWays is packed for a type that can also be an argument.
func packedBothWays[T any](kind C.gd_type, first func(array unsafe.Pointer) unsafe.Pointer) codec {
	c := packed[T](kind, first)
	c.load = func(at unsafe.Pointer, into reflect.Value) {
		var s scope
		defer s.close()
		array, size := s.variant(nil), 0
		C.gd_to_variant(kind, array, at)
		loadVariant(s.call(array, "size", nil), reflect.ValueOf(&size).Elem())
		if size > 0 {
			into.Set(reflect.ValueOf(slices.Clone(unsafe.Slice((*T)(first(at)), size))))
		}
	}
	return c
}

func constructArray(kind C.gd_type, at unsafe.Pointer, length int) {
	if C.gd_construct_array(kind, at, C.int64_t(length)) == 0 {
		panic(fmt.Sprintf("no memory for an array of %d elements", length))
	}
}

func storeArray(at unsafe.Pointer, from reflect.Value) {
	items, _ := reflect.TypeAssert[Array](from)
	constructArray(C.GD_VARIANT_TYPE_ARRAY, at, len(items))
	for i, item := range items {
		storeVariant(C.gd_array_operator_index(at, C.int64_t(i)), reflect.ValueOf(item))
	}
}

// storeStrings constructs each string in place over an empty String, which owns no memory and so does not leak.
func storeStrings(at unsafe.Pointer, from reflect.Value) {
	items, _ := reflect.TypeAssert[[]string](from)
	constructArray(C.GD_VARIANT_TYPE_PACKED_STRING_ARRAY, at, len(items))
	for i, item := range items {
		storeString(C.gd_packed_string_array_operator_index(at, C.int64_t(i)), item)
	}
}

func storeDictionary(at unsafe.Pointer, from reflect.Value) {
	dictionary, _ := reflect.TypeAssert[Dictionary](from)
	var entries Entries
	for _, key := range slices.Sorted(maps.Keys(dictionary)) {
		entries = append(entries, Entry{key, dictionary[key]})
	}
	storeEntries(at, reflect.ValueOf(entries))
}

func storeEntries(at unsafe.Pointer, from reflect.Value) {
	var s scope
	defer s.close()
	entries, _ := reflect.TypeAssert[Entries](from)
	C.gd_construct_empty(C.GD_VARIANT_TYPE_DICTIONARY, at)
	for _, entry := range entries {
		storeVariant(C.gd_dictionary_operator_index(at, s.variant(entry.Key)), reflect.ValueOf(entry.Value))
	}
}

func storeString(at unsafe.Pointer, text string) {
	// The engine logs an error for each bad byte, and text may come from the network.
	text = strings.ToValidUTF8(text, "\uFFFD")
	C.gd_string_new_with_utf8_chars_and_len2(at, chars(text), C.int64_t(len(text)))
}

func loadString(at unsafe.Pointer) string {
	size := C.gd_string_to_utf8_chars(at, nil, 0)
	text := make([]byte, size)
	C.gd_string_to_utf8_chars(at, (*C.char)(unsafe.Pointer(unsafe.SliceData(text))), size)
	return string(text)
}

// chars lends the engine a copy of text that ends in a zero byte, and so is never null.
func chars(text string) *C.char {
	return (*C.char)(unsafe.Pointer(&append([]byte(text), 0)[0]))
}

// storeVariant constructs a Variant over uninitialized memory or a null Variant.
func storeVariant(at unsafe.Pointer, from reflect.Value) {
	if !from.IsValid() {
		C.gd_variant_new_nil(at)
		return
	}
	c, value := codecFor(from.Type()), newValue()
	c.store(value, from)
	C.gd_to_variant(c.kind, at, value)
	C.gd_destroy(c.kind, value)
}

// loadVariant converts as a typed GDScript parameter does, and reports whether it could.
func loadVariant(variant unsafe.Pointer, into reflect.Value) bool {
	c, value := codecFor(into.Type()), newValue()
	if C.gd_variant_can_convert_strict(C.gd_variant_get_type(variant), c.kind) == 0 {
		return false
	}
	C.gd_from_variant(c.kind, value, variant)
	c.load(value, into)
	C.gd_destroy(c.kind, value)
	return true
}
