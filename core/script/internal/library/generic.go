package library

import (
	"math"

	"github.com/salient-net/salient/core/script/internal/vm"
)

// generic adds a function that Godot declares on Variants, whose result has a type that depends on its arguments. It
// has typed overloads, and a last one that takes all that they do not take as they are.
func generic(name string, rest *builtin, overloads ...*builtin) {
	for _, b := range append(overloads, rest) {
		weak := *b
		weak.Weak = true
		constantFunction(name, &weak)
	}
}

// dispatching adds a generic function that has nothing but its typed overloads.
func dispatching(name string, overloads ...*builtin) {
	rest := Dispatch(name, overloads)
	for range overloads[0].Params {
		rest.Params = append(rest.Params, variantType)
	}
	rest.Variadic = false
	run := rest.Run
	rest.Run = func(m *machine, a []value) value {
		switch kind := a[0].Kind(); {
		case kind == vm.Bool:
			m.Fail("%s() cannot take a bool", name)
		case len(a) > 1 && a[1].Kind() != kind && (name == "lerp" || !kind.IsNumber() || !a[1].Kind().IsNumber()):
			m.Fail("%s() needs two values of one type, but is given %s and %s", name, a[0].Type(), a[1].Type())
		}
		return run(m, a)
	}
	generic(name, rest, overloads...)
}

func vectorMethods(name string) (overloads []*builtin) {
	for kind := vm.Vector2; kind <= vm.Vector3i; kind++ {
		if b := methods[kind][name]; b != nil {
			overloads = append(overloads, b)
		}
	}
	return overloads
}

func defineGenericMath() {
	named := func(name string) *builtin { return functions[name][0] }
	withVectors := func(name string, numbers ...*builtin) { dispatching(name, append(numbers, vectorMethods(name)...)...) }
	whole := of1(func(n int64) int64 { return n })
	withVectors("abs", named("absi"), named("absf"))
	withVectors("sign", named("signi"), named("signf"))
	whole2, whole3 := of1(func(v vector2i) vector2i { return v }), of1(func(v vector3i) vector3i { return v })
	withVectors("floor", whole, named("floorf"), whole2, whole3)
	withVectors("ceil", whole, named("ceilf"), whole2, whole3)
	withVectors("round", whole, of1(math.Round), whole2, whole3)
	withVectors("lerp", named("lerpf"))
	withVectors("snapped", named("snappedf"), named("snappedi"),
		of2(func(x int64, step float64) float64 { return snapped(float64(x), step) }),
		of2(func(x, step int64) int64 { return snappedInt(float64(x), step) }))
	dispatching("wrap", named("wrapf"), of3(func(x, low, high int32) int64 {
		return wrapi(int64(x), int64(low), int64(high))
	}))

	// With floats these keep the first argument if either is NaN, where minf and maxf keep the second.
	generic("min", extreme("min", func(m *machine, best, other value) bool { return less(m, other, best, 0) }),
		named("mini"), swapped(named("minf")))
	generic("max", extreme("max", func(m *machine, best, other value) bool { return less(m, best, other, 0) }),
		named("maxi"), swapped(named("maxf")))
	generic("clamp", raw(clampAny, variantType, variantType, variantType, variantType),
		of3(clampInTurn[int64]), of3(clampInTurn[float64]))
}

func extreme(name string, replaces func(m *machine, best, other value) bool) *builtin {
	return variadic(raw(func(m *machine, a []value) value {
		best := a[0]
		for _, other := range a {
			if !other.Kind().IsNumber() {
				m.Fail("%s() takes numbers, but is given %s", name, other.Type())
			}
			if replaces(m, best, other) {
				best = other
			}
		}
		return best
	}, variantType, variantType, variantType))
}

// clampInTurn differs from clamp if low is above high.
func clampInTurn[T int64 | float64](x, low, high T) T { return vm.Least(high, vm.Greatest(low, x)) }

func clampAny(m *machine, a []value) value {
	x := a[0]
	if less(m, x, a[1], 0) {
		x = a[1]
	}
	if less(m, a[2], x, 0) {
		x = a[2]
	}
	return x
}
