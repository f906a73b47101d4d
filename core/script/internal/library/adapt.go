package library

import "github.com/salient-net/salient/core/script/internal/vm"

// The Go types of vectors.
type (
	vector2  = [2]float32
	vector3  = [3]float32
	vector2i = [2]int32
	vector3i = [3]int32
)

// A codec carries one Go type to and from values.
type codec[T any] struct {
	typ *vm.Type
	get func(*machine, *value) T
	put func(*machine, T) value
}

// codecs has the Go types that the functions below can adapt. A parameter of float32 or int32 is narrowed, as Godot's
// real_t and int are.
var codecs = []any{
	codec[value]{variantType,
		func(_ *machine, v *value) value { return *v },
		func(_ *machine, v value) value { return v }},
	codec[bool]{boolType,
		func(_ *machine, v *value) bool { return v.Bool() },
		func(_ *machine, b bool) value { return vm.BoolOf(b) }},
	codec[int64]{intType,
		func(_ *machine, v *value) int64 { return v.Int() },
		func(_ *machine, n int64) value { return vm.IntOf(n) }},
	codec[int32]{intType,
		func(_ *machine, v *value) int32 { return int32(v.Int()) },
		func(_ *machine, n int32) value { return vm.IntOf(int64(n)) }},
	codec[int]{intType,
		func(_ *machine, v *value) int { return intArgument(*v) },
		func(_ *machine, n int) value { return vm.IntOf(int64(n)) }},
	codec[float64]{floatType,
		func(_ *machine, v *value) float64 { return v.Float() },
		func(_ *machine, x float64) value { return vm.FloatOf(x) }},
	codec[float32]{floatType,
		func(_ *machine, v *value) float32 { return float32(v.Float()) },
		func(_ *machine, x float32) value { return vm.FloatOf(float64(x)) }},
	codec[string]{stringType,
		func(m *machine, v *value) string { return readText(m, *v) },
		func(m *machine, s string) value { return m.NewText(vm.String, s) }},
	codec[vector2]{vm.Plain(vm.Vector2),
		func(_ *machine, v *value) vector2 {
			x, y, _ := v.XYZ()
			return vector2{x, y}
		},
		func(_ *machine, v vector2) value { return vm.VectorOf(vm.Vector2, v[0], v[1], 0) }},
	codec[vector3]{vm.Plain(vm.Vector3),
		func(_ *machine, v *value) vector3 {
			x, y, z := v.XYZ()
			return vector3{x, y, z}
		},
		func(_ *machine, v vector3) value { return vm.VectorOf(vm.Vector3, v[0], v[1], v[2]) }},
	codec[vector2i]{vm.Plain(vm.Vector2i),
		func(_ *machine, v *value) vector2i {
			x, y, _ := v.Ints()
			return vector2i{x, y}
		},
		func(_ *machine, v vector2i) value { return vm.IntVectorOf(vm.Vector2i, v[0], v[1], 0) }},
	codec[vector3i]{vm.Plain(vm.Vector3i),
		func(_ *machine, v *value) vector3i {
			x, y, z := v.Ints()
			return vector3i{x, y, z}
		},
		func(_ *machine, v vector3i) value { return vm.IntVectorOf(vm.Vector3i, v[0], v[1], v[2]) }},
}

// intArgument returns an argument that Godot takes as an int of 32 bits.
func intArgument(v value) int { return int(int32(v.Int())) }

// readText returns a text, and charges for going through it once.
func readText(m *machine, v value) string {
	m.Spend(int64(len(v.Text()) / 2))
	return v.Text()
}

func codecOf[T any]() codec[T] {
	for _, c := range codecs {
		if c, ok := c.(codec[T]); ok {
			return c
		}
	}
	panic("library: a function has a parameter or a result of a type that scripts lack")
}

// raw returns a builtin that works on values.
func raw(run func(m *machine, a []value) value, result *vm.Type, params ...*vm.Type) *builtin {
	return &builtin{Params: params, Result: result, Run: run, Heap: result.Kind == vm.String || result.Kind == vm.Packed}
}

// of1 and its relatives return a builtin with the signature of a Go function.
func of1[A, R any](f func(A) R) *builtin {
	a, r := codecOf[A](), codecOf[R]()
	return withFloatForm(f, raw(func(m *machine, v []value) value { return r.put(m, f(a.get(m, &v[0]))) }, r.typ, a.typ))
}

func of2[A, B, R any](f func(A, B) R) *builtin {
	a, b := codecOf[A](), codecOf[B]()
	r := codecOf[R]()
	run := func(m *machine, v []value) value { return r.put(m, f(a.get(m, &v[0]), b.get(m, &v[1]))) }
	return withFloatForm(f, raw(run, r.typ, a.typ, b.typ))
}

func of3[A, B, C, R any](f func(A, B, C) R) *builtin {
	a, b := codecOf[A](), codecOf[B]()
	c, r := codecOf[C](), codecOf[R]()
	run := func(m *machine, v []value) value {
		return r.put(m, f(a.get(m, &v[0]), b.get(m, &v[1]), c.get(m, &v[2])))
	}
	return withFloatForm(f, raw(run, r.typ, a.typ, b.typ, c.typ))
}

// withFloatForm lets the machine call a Go function itself, if it has nothing but floats.
func withFloatForm(f any, b *builtin) *builtin {
	b.Steps = 2
	switch f := f.(type) {
	case func(float64) float64:
		b.Op, b.Float1 = vm.OpFloat1, f
	case func(float64, float64) float64:
		b.Op, b.Float2 = vm.OpFloat2, f
	case func(float64, float64, float64) float64:
		b.Op, b.Float3 = vm.OpFloat3, f
	}
	return b
}

// direct returns a builtin of up to three parameters that reads them where they are. It must not change them.
func direct(f func(m *machine, a, b, c *value) value, result *vm.Type, params ...*vm.Type) *builtin {
	last := len(params) - 1
	b := raw(func(m *machine, a []value) value { return f(m, &a[0], &a[min(1, last)], &a[last]) }, result, params...)
	b.Op, b.Direct = vm.OpDirect, f
	b.Steps = 8
	return b
}

// failing2 and failing3 are for Go functions that need the machine, to fail or to charge steps.
func failing2[A, B, R any](f func(*machine, A, B) R) *builtin {
	a, b := codecOf[A](), codecOf[B]()
	r := codecOf[R]()
	run := func(m *machine, v []value) value { return r.put(m, f(m, a.get(m, &v[0]), b.get(m, &v[1]))) }
	return raw(run, r.typ, a.typ, b.typ)
}

func failing3[A, B, C, R any](f func(*machine, A, B, C) R) *builtin {
	a, b := codecOf[A](), codecOf[B]()
	c, r := codecOf[C](), codecOf[R]()
	run := func(m *machine, v []value) value {
		return r.put(m, f(m, a.get(m, &v[0]), b.get(m, &v[1]), c.get(m, &v[2])))
	}
	return raw(run, r.typ, a.typ, b.typ, c.typ)
}

// fast gives a builtin the instruction that does the same.
func fast(op vm.Op, b *builtin) *builtin {
	b.Op = op
	return b
}

// slow makes a builtin cost what a transcendental function does.
func slow(b *builtin) *builtin {
	run := b.Run
	b.Steps = vm.SlowSteps
	b.Run = func(m *machine, a []value) value {
		m.Spend(vm.SlowSteps)
		return run(m, a)
	}
	return b
}

func allocating(b *builtin) *builtin {
	b.Heap = true
	return b
}

func fresh(b *builtin) *builtin {
	b.Fresh = true
	return b
}

func changing(b *builtin) *builtin {
	b.Changes = true
	return b
}

func variadic(b *builtin) *builtin {
	b.Variadic = true
	return b
}

func pure(b *builtin) *builtin {
	b.Pure = true
	return b
}
