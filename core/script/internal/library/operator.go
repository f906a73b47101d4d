package library

import (
	"math"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/script/internal/fmath"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// An operatorTable has an operator's builtin for each pair of kinds. A unary operator's right kind is Nil.
type operatorTable [vm.Variant][vm.Variant]*builtin

// operators has the unary ones as "unary -" and so on.
var operators = map[string]*operatorTable{}

// Operator returns the builtin of a binary operator for operands of two kinds, or nil. If either is Variant, the
// builtin chooses at run time.
func Operator(name string, left, right vm.Kind) *vm.Builtin {
	table := operators[name]
	switch {
	case left == vm.Void || right == vm.Void:
		return nil
	case left != vm.Variant && right != vm.Variant:
		return table[left][right]
	}
	isSum := name == "+"
	b := direct(func(m *machine, x, y, _ *value) value {
		if isSum && x.Kind() == vm.Int && y.Kind() == vm.Int {
			return vm.IntOf(x.Int() + y.Int()) // as in counts.get(key, 0) + 1
		}
		pair := m.Push(2)
		pair[0], pair[1] = x.Clean(), y.Clean()
		result := table.apply(m, name, pair)
		m.Pop(pair)
		return result
	}, variantType, variantType, variantType)
	if slices.Contains([]string{"==", "!=", "<", "<=", ">", ">=", "in"}, name) {
		b.Result = boolType
	}
	b.Name, b.Weak = name, true
	return pure(b)
}

// Unary returns the builtin of -, + or ~ for a kind, or nil.
func Unary(name string, kind vm.Kind) *vm.Builtin {
	table := operators["unary "+name]
	if kind < vm.Variant {
		return table[kind][vm.Nil]
	}
	return pure(raw(func(m *machine, a []value) value {
		b := table[a[0].Kind()][vm.Nil]
		if b == nil {
			m.Fail("%q cannot be applied to %s", name, a[0].Type())
		}
		return b.Run(m, a)
	}, variantType, variantType))
}

func (table *operatorTable) apply(m *machine, name string, a []value) value {
	b := table[a[0].Kind()][a[1].Kind()]
	if b == nil {
		m.Fail("%q cannot be applied to %s and %s", name, a[0].Type(), a[1].Type())
	}
	for i, param := range b.Params {
		switch {
		case param.Kind != vm.Float || a[i].Kind() != vm.Int:
		case b.Result.Kind.Parts() > 0:
			a[i] = asFloatPart.Run(m, a[i:])
		default:
			a[i] = vm.FloatOf(float64(a[i].Int()))
		}
	}
	return b.Run(m, a)
}

// operator adds a builtin for the kinds of its parameters. An int may stand for a float and a StringName for a String,
// unless they already have a builtin of their own.
func operator(name string, b *builtin) {
	b.Name, b.Pure = name, true
	if operators[name] == nil {
		operators[name] = &operatorTable{}
	}
	rights := []vm.Kind{vm.Nil}
	if len(b.Params) == 2 {
		rights = kindsFor(b.Params[1])
	}
	for _, left := range kindsFor(b.Params[0]) {
		for _, right := range rights {
			if operators[name][left][right] == nil {
				operators[name][left][right] = b
			}
		}
	}
}

func kindsFor(t *vm.Type) (kinds []vm.Kind) {
	for kind := range vm.Variant {
		if t.Kind == kind || t.Kind == vm.Variant || t.Kind == vm.Float && kind == vm.Int ||
			t.Kind == vm.String && kind == vm.StringName || t.Kind == vm.Object && kind == vm.Handle {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func negated(b *builtin) *builtin {
	opposite := *b
	opposite.Negate = !b.Negate
	opposite.Run = func(m *machine, a []value) value { return vm.BoolOf(!b.Run(m, a).Bool()) }
	if b.Op == vm.OpDirect {
		opposite.Direct = func(m *machine, x, y, z *value) value { return vm.BoolOf(!b.Direct(m, x, y, z).Bool()) }
	}
	return &opposite
}

func swapped(b *builtin) *builtin {
	mirror := *b
	mirror.Swap = !b.Swap
	mirror.Params = []*vm.Type{b.Params[1], b.Params[0]}
	mirror.Run = func(m *machine, a []value) value {
		a[0], a[1] = a[1], a[0]
		return b.Run(m, a)
	}
	return &mirror
}

func equality(equal *builtin) {
	operator("==", equal)
	operator("!=", negated(equal))
}

// order adds the four comparisons. With no atMost, the order is total.
func order(less, atMost *builtin) {
	if atMost == nil {
		atMost = negated(swapped(less))
	}
	operator("<", less)
	operator(">", swapped(less))
	operator("<=", atMost)
	operator(">=", swapped(atMost))
}

func defineOperators() {
	defineIntOperators()
	operator("+", fast(vm.OpAddFloat, of2(func(a, b float64) float64 { return a + b })))
	operator("-", fast(vm.OpSubFloat, of2(func(a, b float64) float64 { return a - b })))
	operator("*", fast(vm.OpMulFloat, of2(func(a, b float64) float64 { return a * b })))
	operator("/", fast(vm.OpDivFloat, of2(func(a, b float64) float64 { return a / b })))
	operator("**", slow(of2(fmath.Pow)))
	operator("unary -", fast(vm.OpNegFloat, of1(func(a float64) float64 { return -a })))
	operator("unary +", of1(func(a float64) float64 { return a }))
	equality(fast(vm.OpIfEqualFloat, of2(func(a, b float64) bool { return a == b })))
	order(fast(vm.OpIfLessFloat, of2(func(a, b float64) bool { return a < b })),
		fast(vm.OpIfAtMostFloat, of2(func(a, b float64) bool { return a <= b })))

	equality(fast(vm.OpIfEqualInt, of2(func(a, b bool) bool { return a == b })))
	boolLess := of2(func(a, b bool) bool { return !a && b })
	operator("<", boolLess)
	operator(">", swapped(boolLess))

	operator("+", direct(concatenate, stringType, stringType, stringType))
	operator("%", raw(formatOperator, stringType, stringType, variantType))
	operator("in", of2(func(part, whole string) bool { return part != "" && strings.Contains(whole, part) }))
	order(raw(textLess, boolType, stringType, stringType), nil)

	equality(direct(func(m *machine, a, b, _ *value) value { return vm.BoolOf(sameText(m, *a, *b)) }, boolType, stringType, stringType))
	for _, kind := range []vm.Kind{vm.Array, vm.Packed, vm.Dictionary, vm.Object, vm.Callable, vm.Signal} {
		equality(raw(equalOperator, boolType, vm.Plain(kind), vm.Plain(kind)))
	}
	bothNull := func(_ *machine, a []value) value { return vm.BoolOf(a[0].Kind() == a[1].Kind()) }
	equality(raw(bothNull, boolType, vm.Plain(vm.Nil), variantType))
	equality(raw(bothNull, boolType, variantType, vm.Plain(vm.Nil)))
}

func defineIntOperators() {
	operator("+", fast(vm.OpAddInt, of2(func(a, b int64) int64 { return a + b })))
	operator("-", fast(vm.OpSubInt, of2(func(a, b int64) int64 { return a - b })))
	operator("*", fast(vm.OpMulInt, of2(func(a, b int64) int64 { return a * b })))
	operator("/", fast(vm.OpDivInt, failing2(func(m *machine, a, b int64) int64 { return a / m.Divisor(b) })))
	operator("%", fast(vm.OpModInt, failing2(func(m *machine, a, b int64) int64 { return a % m.Divisor(b) })))
	operator("**", slow(of2(func(a, b int64) int64 { return fmath.ToInt(fmath.Pow(float64(a), float64(b))) })))
	operator("&", fast(vm.OpAnd, of2(func(a, b int64) int64 { return a & b })))
	operator("|", fast(vm.OpOr, of2(func(a, b int64) int64 { return a | b })))
	operator("^", fast(vm.OpXor, of2(func(a, b int64) int64 { return a ^ b })))
	operator("<<", fast(vm.OpShiftLeft, failing2(func(m *machine, a, b int64) int64 { return a << m.ShiftCount(b) })))
	operator(">>", fast(vm.OpShiftRight, failing2(func(m *machine, a, b int64) int64 { return a >> m.ShiftCount(b) })))
	operator("unary -", fast(vm.OpNegInt, of1(func(a int64) int64 { return -a })))
	operator("unary +", of1(func(a int64) int64 { return a }))
	operator("unary ~", of1(func(a int64) int64 { return ^a }))
	equality(fast(vm.OpIfEqualInt, of2(func(a, b int64) bool { return a == b })))
	order(fast(vm.OpIfLessInt, of2(func(a, b int64) bool { return a < b })), nil)
}

func concatenate(m *machine, a, b, _ *value) value { return m.Concatenate(a, b) }

func textLess(m *machine, a []value) value { return vm.BoolOf(less(m, a[0], a[1], 0)) }

func equalOperator(m *machine, a []value) value {
	if a[0].Kind() != vm.Packed {
		return vm.BoolOf(equal(m, a[0], a[1], 0))
	}
	if a[0].Type() != a[1].Type() {
		m.Fail("%s cannot be compared with %s", a[0].Type(), a[1].Type())
	}
	return vm.BoolOf(slices.EqualFunc(a[0].Items(), a[1].Items(), func(x, y value) bool {
		if x.Kind() != vm.Float {
			return samePacked(m, x, y)
		}
		// Godot compares the bits of the floats.
		m.Spend(4)
		if math.IsNaN(x.Float()) && math.IsNaN(y.Float()) {
			m.Fail("whether packed arrays with NaN are equal in Godot depends on the processor; compare their elements")
		}
		return math.Float64bits(x.Float()) == math.Float64bits(y.Float())
	}))
}
