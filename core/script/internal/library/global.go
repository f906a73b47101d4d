package library

import (
	"math"
	"strings"

	"github.com/salient-net/salient/core/script/internal/fmath"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// typeNumbers are Godot's numbers for the types that scripts have.
var typeNumbers = []struct {
	name, constant string
	number         int64
}{
	{"null", "NIL", 0}, {"bool", "BOOL", 1}, {"int", "INT", 2}, {"float", "FLOAT", 3}, {"String", "STRING", 4},
	{"Vector2", "VECTOR2", 5}, {"Vector2i", "VECTOR2I", 6}, {"Vector3", "VECTOR3", 9}, {"Vector3i", "VECTOR3I", 10},
	{"StringName", "STRING_NAME", 21}, {"Object", "OBJECT", 24}, {"Callable", "CALLABLE", 25}, {"Signal", "SIGNAL", 26},
	{"Dictionary", "DICTIONARY", 27}, {"Array", "ARRAY", 28}, {"PackedByteArray", "PACKED_BYTE_ARRAY", 29},
	{"PackedInt32Array", "PACKED_INT32_ARRAY", 30}, {"PackedInt64Array", "PACKED_INT64_ARRAY", 31},
	{"PackedFloat32Array", "PACKED_FLOAT32_ARRAY", 32}, {"PackedFloat64Array", "PACKED_FLOAT64_ARRAY", 33},
	{"PackedStringArray", "PACKED_STRING_ARRAY", 34}, {"PackedVector2Array", "PACKED_VECTOR2_ARRAY", 35},
	{"PackedVector3Array", "PACKED_VECTOR3_ARRAY", 36},
}

func typeNumber(m *machine, v value) int64 {
	t := vm.Plain(v.Kind())
	switch {
	case v.Kind() == vm.Packed:
		t = v.Type()
	case v.Kind().IsNullable():
		t = vm.Plain(vm.Object)
	}
	m.Spend(int64(len(typeNumbers)))
	for _, row := range typeNumbers {
		if row.name == t.Name {
			return row.number
		}
	}
	return 0
}

func lengthOf(m *machine, a []value) value {
	switch kind := a[0].Kind(); {
	case kind.IsText():
		return vm.IntOf(int64(a[0].Length()))
	case kind.IsList():
		return vm.IntOf(int64(len(a[0].Items())))
	case kind != vm.Dictionary:
		m.Fail("%s has no length", a[0].Type())
	}
	return vm.IntOf(int64(a[0].Table().Len()))
}

func rangeArray(m *machine, from, to, step int64) value {
	switch {
	case step == 0:
		m.Fail("the step of range() cannot be 0")
	case min(from, to, step) < math.MinInt32 || max(from, to, step) > math.MaxInt32:
		m.Fail("outside a for loop, range() takes numbers of 32 bits")
	}
	list := m.NewList(arrayType, m.CheckSize(max((to-from+step-sign(step))/step, 0)))
	for i := range list.Items {
		list.Items[i] = vm.IntOf(from + int64(i)*step)
	}
	return list.Value()
}

func defineGlobals() {
	constants["OK"], constants["FAILED"] = vm.IntOf(0), vm.IntOf(1)
	for _, row := range typeNumbers {
		constants["TYPE_"+row.constant] = vm.IntOf(row.number)
	}
	function("print", printing(vm.LevelPrint, ""))
	function("prints", printing(vm.LevelPrint, " "))
	function("printt", printing(vm.LevelPrint, "\t"))
	function("printerr", printing(vm.LevelError, ""))
	function("push_error", printing(vm.LevelError, ""))
	function("push_warning", printing(vm.LevelWarning, ""))
	function("str", variadic(raw(func(m *machine, a []value) value {
		return joinedText(m, a, "")
	}, stringType, variantType)))
	constantFunction("len", raw(lengthOf, intType, variantType))
	constantFunction("ord", raw(func(m *machine, a []value) value {
		if a[0].Length() != 1 {
			m.Fail("ord() takes a string of one character")
		}
		return vm.IntOf(int64(characterAt(m, a[0], 0)))
	}, intType, stringType))
	function("typeof", raw(func(m *machine, a []value) value { return vm.IntOf(typeNumber(m, a[0])) }, intType, variantType))
	function("type_string", raw(func(m *machine, a []value) value {
		for _, row := range typeNumbers {
			if row.number == a[0].Int() {
				return m.NewText(vm.String, strings.Replace(row.name, "null", "Nil", 1))
			}
		}
		m.Fail("%d is not the number of a type that scripts have", a[0].Int())
		return value{}
	}, stringType, intType))
	function("is_instance_valid", of1(func(v value) bool { return v.Kind().IsNullable() }))
	function("range", raw(func(m *machine, a []value) value { return rangeArray(m, 0, a[0].Int(), 1) }, arrayType, intType))
	function("range", raw(func(m *machine, a []value) value {
		return rangeArray(m, a[0].Int(), a[1].Int(), a[2].Int())
	}, arrayType, intType, intType, intType)).Defaults = []value{vm.IntOf(1)}
}

func defineConstructors() {
	sources := append([]*vm.Type{}, vm.PackedTypes...)
	for kind := vm.Bool; kind <= vm.Callable; kind++ {
		if kind != vm.Packed && kind != vm.Object {
			sources = append(sources, vm.Plain(kind))
		}
	}
	for _, to := range sources {
		function(to.Name, Zero(to))
		for _, from := range sources {
			if to != from && !to.Converts(from) {
				continue
			}
			b := *Conversion(from, to)
			if to.Kind == vm.Packed && to == from {
				b.Op, b.Run = vm.OpBuiltin, func(m *machine, a []value) value { return Copy(m, a[0]) }
			}
			function(to.Name, &b)
		}
	}
	constantFunction("int", allocating(raw(toInteger, intType, stringType)))
	constantFunction("float", allocating(of1(fmath.ParseDecimal)))
}

// Zero returns the builtin that gives what a variable of a type holds before it is set.
func Zero(t *vm.Type) *vm.Builtin {
	b := pure(raw(func(m *machine, _ []value) value { return m.Zero(t) }, t))
	b.Heap = t.Kind == vm.Dictionary
	return b
}

// Conversion returns the builtin that converts a value, or checks its type at run time.
func Conversion(from, to *vm.Type) *vm.Builtin {
	b := pure(raw(func(m *machine, a []value) value { return m.Convert(a[0], to) }, to, from))
	b.Op, b.Heap = vm.OpConvert, false
	switch {
	case from.Kind == vm.Int && to.Kind == vm.Float:
		b.Op = vm.OpIntToFloat
	case from.Kind == vm.Float && to.Kind == vm.Int:
		b.Op = vm.OpFloatToInt
	}
	return b
}

func is(v value, t *vm.Type) bool {
	return t.Kind == vm.Variant || v.Kind() != vm.Nil && t.Includes(v.Type())
}

// Is returns the builtin of "is".
func Is(t *vm.Type) *vm.Builtin { return pure(of1(func(v value) bool { return is(v, t) })) }

// As returns the builtin of "as" for a class, which gives null for an object of another.
func As(t *vm.Type) *vm.Builtin {
	return raw(func(m *machine, a []value) value {
		if a[0].Kind().IsNullable() && !is(a[0], t) {
			return value{}
		}
		return m.Convert(a[0], t)
	}, t, variantType)
}

// NumberCast returns the builtin of "as int" or "as float".
func NumberCast(t *vm.Type) *vm.Builtin {
	parse := Choose(functions[t.Name], 1, func(int) *vm.Type { return stringType })
	return raw(func(m *machine, a []value) value {
		if a[0].Kind() == vm.String && !m.InMechanic() {
			return parse.Run(m, a)
		}
		return m.Convert(a[0], t)
	}, t, variantType)
}

// ArrayLiteral returns the builtin that makes an array of its arguments.
func ArrayLiteral(t *vm.Type) *vm.Builtin {
	b := pure(variadic(raw(func(m *machine, a []value) value { return m.ListFrom(t, a).Value() }, t)))
	b.Name, b.Heap = "[]", false
	b.Fresh = true
	return b
}

// DictionaryLiteral returns the builtin that makes a dictionary of its arguments, which are keys and values in turn.
func DictionaryLiteral(t *vm.Type) *vm.Builtin {
	return allocating(pure(variadic(raw(func(m *machine, a []value) value {
		table := m.NewTable(t)
		for i := 0; i < len(a); i += 2 {
			m.Put(table, a[i], a[i+1])
		}
		return table.Value()
	}, t))))
}

// Constructor returns the builtin of a class's new().
func Constructor(class *vm.Class) *vm.Builtin {
	return allocating(variadic(raw(func(m *machine, a []value) value { return m.New(class, a) }, class.Type)))
}

// FailAssertion stops the script with its argument as the message. Godot's release build would go on.
var FailAssertion = procedure(func(m *machine, a []value) {
	if message := Join(m, a, ""); message != "" {
		m.Fail("assertion failed: %.500s", message)
	}
	m.Fail("assertion failed")
}, value{}, stringType)

// Shape returns the builtin that tests for a collection of a kind and a size, or if open of at least that size.
func Shape(kind vm.Kind, size int, open bool) *vm.Builtin {
	return raw(func(m *machine, a []value) value {
		if a[0].Kind() != kind {
			return vm.BoolOf(false)
		}
		actual := int(lengthOf(m, a).Int())
		return vm.BoolOf(actual == size || open && actual > size)
	}, boolType, variantType)
}
