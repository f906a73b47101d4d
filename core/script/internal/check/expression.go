package check

import (
	"slices"

	"github.com/salient-net/salient/core/script/internal/diag"
	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/library"
	"github.com/salient-net/salient/core/script/internal/syntax"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// longLiteral is the size from which a literal of constants is copied from one, and not built in registers.
const longLiteral = 64

// expression checks an expression, which may be a call with no result.
func (f *function) expression(e syntax.Expr) *ir.Node {
	f.spend(e.Pos(), 1)
	switch e := e.(type) {
	case *syntax.Literal:
		return f.literal(e)
	case *syntax.Unary:
		return f.unary(e)
	case *syntax.Binary:
		return f.binary(e)
	case *syntax.Ternary:
		return f.ternary(e)
	case *syntax.TypeTest:
		return f.typeTest(e)
	case *syntax.Call:
		return f.call(e)
	case *syntax.Function:
		return f.lambda(e)
	case *syntax.Array:
		return f.array(e, vm.Plain(vm.Array))
	case *syntax.Dictionary:
		return f.dictionary(e, vm.Plain(vm.Dictionary))
	}
	return f.place(e, nil).read
}

// value checks an expression that must have a value.
func (f *function) value(e syntax.Expr) *ir.Node {
	n := f.expression(e)
	if n.Type == voidType {
		f.fail(n.At, "this call returns nothing, so it has no value to use")
	}
	return n
}

// expecting is value where a type is wanted, or nil, which a literal collection then takes.
func (f *function) expecting(e syntax.Expr, t *vm.Type) *ir.Node {
	switch e := e.(type) {
	case *syntax.Array:
		if t != nil && t.Kind == vm.Array {
			return f.array(e, t)
		}
	case *syntax.Dictionary:
		if t != nil && t.Kind == vm.Dictionary {
			return f.dictionary(e, t)
		}
	}
	return f.value(e)
}

// valueAs checks an expression and converts it to a type, unless that is nil.
func (f *function) valueAs(e syntax.Expr, t *vm.Type) *ir.Node {
	n := f.expecting(e, t)
	if t == nil {
		return n
	}
	return f.convert(n, t)
}

func (f *function) literal(e *syntax.Literal) *ir.Node {
	var v vm.Value
	switch x := e.Value.(type) {
	case bool:
		v = vm.BoolOf(x)
	case int64:
		v = vm.IntOf(x)
	case float64:
		v = vm.FloatOf(x)
	case string:
		v = vm.TextOf(vm.String, x)
	case syntax.StringName:
		v = vm.TextOf(vm.StringName, string(x))
	}
	return f.constant(e, v)
}

func (f *function) constant(at syntax.Node, v vm.Value) *ir.Node {
	f.spend(at.Pos(), 1)
	n := &ir.Node{Op: ir.Constant, At: at.Pos(), Type: v.Type(), Value: v}
	if v.Kind().IsText() && f.Program.Mechanic && len(v.Text()) > maxMechanicText {
		f.fail(n.At, "a mechanic's strings can have %d bytes at most; shorten this one", maxMechanicText)
	}
	if v.Kind() == vm.StringName && f.Program.Mechanic {
		f.Program.AddName(v.Text())
	}
	if n.Type == vm.Plain(vm.Array) {
		n.Elem = commonType(len(v.Items()), func(i int) *vm.Type { return v.Items()[i].Type() })
	}
	return n
}

// commonType returns the one type that some values have, or nil.
func commonType(count int, typeOf func(i int) *vm.Type) *vm.Type {
	if count == 0 || count > 256 || typeOf(0).Kind == vm.Nil || typeOf(0).Kind == vm.Variant {
		return nil
	}
	for i := range count {
		if !typeOf(0).Identical(typeOf(i)) {
			return nil
		}
	}
	return withoutEnum(typeOf(0))
}

func isCollection(t *vm.Type) bool { return t.Kind.IsList() || t.Kind == vm.Dictionary }

// isVariable reports whether Godot leaves a node to run time, as it does a literal collection.
func isVariable(n *ir.Node) bool { return n.Op != ir.Constant || n.Literal != nil }

// apply calls a builtin with arguments of the right types, or evaluates it now if Godot would.
func (f *function) apply(at syntax.Node, b *vm.Builtin, args ...*ir.Node) *ir.Node {
	f.spend(at.Pos(), 1)
	n := &ir.Node{Op: ir.Builtin, At: at.Pos(), Type: b.Result, Builtin: b, Args: args, Weak: b.Weak}
	// A new collection must be made each time that the code runs. Godot makes the sum of two constant arrays only once,
	// so a change to it would last; here it is read-only.
	if b.Pure && (!isCollection(b.Result) || b.Name == "+") && !slices.ContainsFunc(args, isVariable) {
		v, _ := f.evaluate(n)
		return f.frozen(n, v)
	}
	if b.Heap && f.Program.Mechanic && !f.inConstant {
		f.fail(n.At, "%s", heapProblem(b))
	}
	return n
}

func heapProblem(b *vm.Builtin) string {
	switch {
	case b.Result.Kind == vm.String:
		return `a mechanic cannot make a String, which allocates; give print() the parts, as in print("speed ", speed)`
	case b.Changes && b.Params[0].Kind.IsList():
		return "a mechanic's arrays keep their size, so it cannot call " + b.Name + "(); set elements by index, and keep a count"
	}
	return "a mechanic cannot do this, since it allocates; use variables and arrays of fixed size, or do it in the mode"
}

// evaluate returns the value of a node, if it is made of constants and pure builtins.
func (f *function) evaluate(n *ir.Node) (vm.Value, bool) {
	if n.Op == ir.Choose && n.Args[0].Op == ir.Constant {
		if n.Args[0].Value.Truth() {
			return f.evaluate(n.Args[1])
		}
		return f.evaluate(n.Args[2])
	}
	if n.Op != ir.Builtin || !n.Builtin.Pure {
		return n.Value, n.Op == ir.Constant
	}
	args := make([]vm.Value, len(n.Args))
	for i, arg := range n.Args {
		v, ok := f.evaluate(arg)
		if !ok {
			return v, false
		}
		args[i] = v
	}
	return f.fold(n.At, n.Builtin, args), true
}

func (f *function) fold(at diag.Position, b *vm.Builtin, args []vm.Value) vm.Value {
	v, problem := f.folder.Fold(b, args)
	if problem != "" {
		f.fail(at, "%s", problem)
	}
	return v
}

// weakened marks a result whose operands Godot has no types for.
func weakened(n *ir.Node, operands ...*ir.Node) *ir.Node {
	for _, operand := range operands {
		if n.Op != ir.Constant && (operand.Weak || operand.Type == variantType) {
			n.Weak = true
		}
	}
	return n
}

func (f *function) array(e *syntax.Array, t *vm.Type) *ir.Node {
	items := make([]*ir.Node, len(e.Items))
	for i, item := range e.Items {
		items[i] = f.convert(f.value(item), t.Elem)
	}
	n := f.collection(e, library.ArrayLiteral(t), items)
	if t.Elem == variantType {
		n.Elem = commonType(len(items), func(i int) *vm.Type { return items[i].Type })
	}
	return n
}

func (f *function) dictionary(e *syntax.Dictionary, t *vm.Type) *ir.Node {
	var pairs []*ir.Node
	seen := map[any]bool{}
	for i := range e.Keys {
		key := f.convert(f.value(e.Keys[i]), t.Key)
		var identity any = key.Value
		if key.Value.Kind().IsText() {
			f.spend(key.At, key.Value.Length()/1024)
			identity = key.Value.Text()
		} else if unsigned, _ := zeroKey(key.Value); unsigned.Kind() != vm.Nil {
			identity = unsigned
		}
		if key.Op == ir.Constant && seen[identity] {
			f.fail(key.At, "this key is already in the dictionary; remove one")
		}
		seen[identity] = key.Op == ir.Constant
		pairs = append(pairs, key, f.convert(f.value(e.Values[i]), t.Elem))
	}
	return f.collection(e, library.DictionaryLiteral(t), pairs)
}

func (f *function) collection(at syntax.Node, literal *vm.Builtin, args []*ir.Node) *ir.Node {
	n := f.apply(at, literal, args...)
	if len(args) < longLiteral || f.inConstant || slices.ContainsFunc(args, isVariable) {
		return n
	}
	v, _ := f.evaluate(n)
	duplicate := library.Method(n.Type.Kind, "duplicate")
	original := f.frozen(n, v)
	original.Literal = n
	return retyped(f.apply(at, duplicate, original, f.constant(at, vm.BoolOf(false))), n.Type)
}

// unchanging is value for a collection that is only read, so that a literal of constants need not be made each time.
func (f *function) unchanging(e syntax.Expr, t *vm.Type) *ir.Node {
	n := f.expecting(e, t)
	if _, isLiteral := e.(*syntax.Array); isLiteral && !slices.ContainsFunc(n.Args, isVariable) {
		if v, ok := f.evaluate(n); ok {
			constant := f.frozen(n, v)
			constant.Literal = n
			return constant
		}
	}
	return n
}

// logical returns Not, And, Or or IsNull of operands, or a constant.
func (f *function) logical(at syntax.Node, op ir.Op, args ...*ir.Node) *ir.Node {
	for _, arg := range args {
		f.checkTest(at, arg)
	}
	if slices.ContainsFunc(args, isVariable) {
		return &ir.Node{Op: op, At: at.Pos(), Type: boolType, Args: args}
	}
	first, last := args[0].Value, args[len(args)-1].Value
	answer := op == ir.Not && !first.Truth() || op == ir.IsNull && first.Kind() == vm.Nil ||
		op == ir.And && first.Truth() && last.Truth() || op == ir.Or && (first.Truth() || last.Truth())
	return f.constant(at, vm.BoolOf(answer))
}

func (f *function) unary(e *syntax.Unary) *ir.Node {
	n := f.value(e.Operand)
	if e.Operator == "not" {
		return weakened(f.logical(e, ir.Not, n), n)
	}
	b := library.Unary(e.Operator, n.Type.Kind)
	if b == nil {
		f.fail(e.Pos(), "%q cannot be applied to %s", e.Operator, n.Type)
	}
	result := weakened(f.apply(e, b, n), n)
	result.Weak = result.Weak || n.Weak
	return result
}

func (f *function) binary(e *syntax.Binary) *ir.Node {
	left := f.value(e.Left)
	switch e.Operator {
	case "and":
		return f.connective(e, ir.And, left, f.value(e.Right))
	case "or":
		return f.connective(e, ir.Or, left, f.value(e.Right))
	case "in":
		return f.operate(e, "in", left, f.unchanging(e.Right, nil))
	}
	return f.operate(e, e.Operator, left, f.value(e.Right))
}

// connective returns "and" or "or".
func (f *function) connective(e *syntax.Binary, op ir.Op, left, right *ir.Node) *ir.Node {
	n := f.logical(e, op, left, right)
	if n.Op == ir.Constant && max(left.Type.Kind, right.Type.Kind) > vm.Float {
		f.fail(e.Pos(), "Godot cannot apply %q to constants of %s and %s; compare them first", e.Operator, left.Type, right.Type)
	}
	n.Weak = n.Op != ir.Constant && (left.Type == variantType || right.Type == variantType)
	return n
}

// operate applies a binary operator.
func (f *function) operate(at syntax.Node, operator string, left, right *ir.Node) *ir.Node {
	l, r := left.Type, right.Type
	if (operator == "==" || operator == "!=") && (l == nullType || r == nullType) {
		if left.Op == ir.Constant && l == nullType {
			left = right
		}
		if n := f.logical(at, ir.IsNull, left); operator == "==" {
			return n
		}
		return f.logical(at, ir.Not, f.logical(at, ir.IsNull, left))
	}
	b := library.Operator(operator, l.Kind, r.Kind)
	switch {
	case operator == "%" && l.Kind.IsText() && right.Op == ir.Builtin && right.Builtin.Name == "[]" &&
		!slices.ContainsFunc(right.Args, func(n *ir.Node) bool { return n.Late }):
		// The array need not be made.
		return f.apply(at, library.Format, append([]*ir.Node{left}, right.Args...)...)
	case operator == "%" && l.Kind.IsText():
		return f.apply(at, library.Operator("%", vm.String, vm.Nil), left, right)
	case b == nil && operator == "%" && l.Kind.IsNumber() && r.Kind.IsNumber():
		f.fail(at.Pos(), `"%%" takes ints; write fmod(a, b) for floats`)
	case b == nil && operator == "+" && l.Kind.IsText() != r.Kind.IsText():
		f.fail(at.Pos(), `"+" cannot be applied to %s and %s; convert with str()`, l, r)
	case b == nil:
		f.fail(at.Pos(), "%q cannot be applied to %s and %s", operator, l, r)
	case (operator == "<<" || operator == ">>") && !isVariable(left) && !isVariable(right) && left.Value.Int() < 0:
		f.fail(at.Pos(), "Godot does not shift a negative constant; multiply or divide by a power of two")
	case l.Kind == vm.Handle && l == r:
		b = library.Operator(operator, vm.Int, vm.Int)
	}
	args := []*ir.Node{left, right}
	for i, param := range b.Params {
		if param.Kind == vm.Float && args[i].Type.Kind == vm.Int && b.Result.Kind.Parts() > 0 {
			late := args[i].Late
			args[i] = implicit(f.apply(at, library.AsPart(vm.Vector3), args[i]))
			args[i].Late = late
		} else if param.Kind == vm.Float {
			args[i] = f.convertLater(args[i], param)
		}
	}
	n := weakened(f.apply(at, b, args...), left, right)
	if n.Type == library.Elements {
		n.Type = l
		if !l.Identical(r) && l.Kind == vm.Array {
			n.Type = vm.Plain(vm.Array)
		}
	}
	return n
}

func (f *function) ternary(e *syntax.Ternary) *ir.Node {
	for _, arm := range []syntax.Expr{e.Then, e.Else} {
		if t := f.namedType(arm); t != nil && t.Enum != nil {
			f.fail(arm.Pos(), "%s is an enum, and not one of its values; write one, as in %s.NAME", t, t)
		}
	}
	yes, condition := f.value(e.Then), f.value(e.Condition)
	f.checkTest(e.Condition, condition)
	no := f.value(e.Else)
	n := &ir.Node{Op: ir.Choose, At: e.Pos(), Type: variantType, Args: []*ir.Node{condition, yes, no}}
	switch {
	case yes.Type.Kind == vm.Int && no.Type.Kind == vm.Int && yes.Type != no.Type:
		n.Type = intType
		n.Weak = yes.Type.Enum != nil && no.Type.Enum != nil
	case yes.Type.Includes(no.Type) && yes.Type != nullType:
		n.Type = yes.Type
	case no.Type.Includes(yes.Type) && no.Type != nullType:
		n.Type = no.Type
	}
	n = weakened(n, yes, no)
	if slices.ContainsFunc(n.Args, isVariable) {
		return n
	}
	v, _ := f.evaluate(n)
	n.Weak = n.Weak || n.Type == variantType
	return f.frozen(n, v)
}
