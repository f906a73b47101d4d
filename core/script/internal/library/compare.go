package library

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/script/internal/vm"
)

// maxNesting limits how deep collections are compared, copied and printed, which also stops at one that holds itself.
const maxNesting = 100

func descend(m *machine, depth int) int {
	if depth >= maxNesting {
		m.Fail("these collections are nested more than %d deep, or one holds itself", maxNesting)
	}
	return depth + 1
}

func sameText(m *machine, a, b value) bool {
	x, y := a.Text(), b.Text()
	m.SpendOnBytes(min(len(x), len(y)))
	return x == y
}

func sameFloat(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

// equal is how == compares the elements of collections: values of different kinds differ, even 1 and 1.0.
func equal(m *machine, a, b value, depth int) bool {
	m.Spend(4)
	if a.Kind() != b.Kind() {
		return false
	}
	switch a.Kind() {
	case vm.Nil, vm.Bool, vm.Int:
		return a.Int() == b.Int()
	case vm.Float:
		return a.Float() == b.Float()
	case vm.Vector2, vm.Vector3, vm.Vector2i, vm.Vector3i:
		for i := range a.Kind().Parts() {
			if !alike(m, a.Part(i), b.Part(i)) {
				return false
			}
		}
		return true
	case vm.String, vm.StringName:
		return sameText(m, a, b)
	case vm.Array:
		return a.Same(b) ||
			slices.EqualFunc(a.Items(), b.Items(), func(x, y value) bool { return equal(m, x, y, descend(m, depth)) })
	case vm.Packed:
		return a.Type() == b.Type() && slices.EqualFunc(a.Items(), b.Items(), func(x, y value) bool { return alike(m, x, y) })
	case vm.Dictionary:
		return a.Same(b) || equalTables(m, a.Table(), b.Table(), descend(m, depth))
	case vm.Callable:
		x, y := a.Closure(), b.Closure()
		return x == y || x.Function == y.Function && x.Self.Same(y.Self) && len(x.Bound) == len(y.Bound) &&
			(x.Function == nil || !x.Function.IsLambda)
	default:
		return a.Same(b)
	}
}

func equalTables(m *machine, a, b *vm.Table, depth int) bool {
	if a.Len() != b.Len() {
		return false
	}
	for key, x := range a.All {
		if y, found := m.Lookup(b, key); !found || !equal(m, x, y, depth) {
			return false
		}
	}
	return true
}

// samePacked is == for two elements of packed arrays of one type. NaN is not itself there, even in a vector.
func samePacked(m *machine, a, b value) bool {
	if a.Kind().Parts() > 0 {
		m.Spend(4)
		return a.Vec3() == b.Vec3()
	}
	return equal(m, a, b, 0)
}

// alike is how find and has compare: as equal, but NaN is itself and a StringName is its String.
func alike(m *machine, a, b value) bool {
	m.Spend(2)
	switch {
	case a.Kind() == vm.Int && b.Kind() == vm.Int:
		return a.Int() == b.Int()
	case a.Kind().IsText() && b.Kind().IsText():
		return sameText(m, a, b)
	case a.Kind() == vm.Float && b.Kind() == vm.Float:
		return sameFloat(a.Float(), b.Float())
	}
	return equal(m, a, b, 0)
}

// Matches tests a value against a constant pattern of a match.
var Matches = raw(func(m *machine, a []value) value {
	x, y := a[0], a[1]
	if x.Kind() == y.Kind() && x.Kind() <= vm.Vector3i {
		return operators["=="].apply(m, "==", a)
	}
	return vm.BoolOf(alike(m, x, y))
}, boolType, variantType, variantType)

// less is the operator <, as sort, min and max use it.
func less(m *machine, a, b value, depth int) bool {
	m.Spend(4)
	switch {
	case a.Kind() == vm.Int && b.Kind() == vm.Int:
		return a.Int() < b.Int()
	case a.Kind() == vm.String && b.Kind() == vm.String:
		m.SpendOnBytes(min(len(a.Text()), len(b.Text())))
		return a.Text() < b.Text()
	case a.Kind().IsText() && b.Kind().IsText():
		m.Fail("Godot orders StringNames by their addresses; convert them with String() first")
	case a.Kind() == vm.Array && b.Kind() == vm.Array:
		return listLess(m, a.Items(), b.Items(), descend(m, depth))
	}
	pair := m.Push(2)
	pair[0], pair[1] = a, b
	result := operators["<"].apply(m, "<", pair).Bool()
	m.Pop(pair)
	return result
}

func listLess(m *machine, a, b []value, depth int) bool {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i].Kind() != b[i].Kind():
			return typeNumber(m, a[i]) < typeNumber(m, b[i])
		case less(m, a[i], b[i], depth):
			return true
		case less(m, b[i], a[i], depth):
			return false
		}
	}
	return len(a) < len(b)
}
