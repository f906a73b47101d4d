package check

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/script/internal/host"
	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/library"
	"github.com/salient-net/salient/core/script/internal/syntax"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// maxParameters also limits a lambda's captures.
const maxParameters = 255

// A function is the scope in which expressions are checked. One with no tree is that of a declaration in a class.
type function struct {
	*checker
	class  *class
	tree   *syntax.Function
	target *vm.Function
	static bool
	// member is nil for a lambda, which has an outer function instead.
	member *member
	outer  *function
	// overrides is the function of a base class that it replaces, and property the variable whose accessor it is.
	overrides *function
	property  *member
	queued    bool
	// calledOnSelf is set on a static function that a method calls, which Godot looks up in the object's own class.
	calledOnSelf bool
	// dropped is the call that the current statement is, whose result is not used.
	dropped syntax.Node

	// inputs are self, the parameters and the captures, and captured has the outer function's side of the last.
	inputs   []*ir.Local
	captured []*ir.Local
	defaults []*ir.Node
	locals   map[string]*local
	// declared has the names of locals, in order, so that a block can forget its own.
	declared []string
	loops    int
	// inConstant is set while an expression is checked that will not run, and so may allocate.
	inConstant bool
}

// A local is a name in a function: a variable, or else a symbol. One that is neither has had an error.
type local struct {
	symbol
	variable *ir.Local
	// untyped is its declaration, if its type is one that Godot does not know.
	untyped *syntax.Variable
	// firstType is that of the first value of such a variable.
	firstType *vm.Type
	// fixed is set on a parameter, whose type cannot be widened.
	fixed bool
}

func (c *checker) newFunction(k *class, tree *syntax.Function, static bool) *function {
	f := &function{checker: c, class: k, tree: tree, static: static, locals: map[string]*local{}}
	f.inputs = []*ir.Local{{Type: variantType}}
	if tree != nil {
		f.target = &vm.Function{Name: cmp.Or(tree.Name, "the lambda"), Slot: -1, Result: voidType}
	}
	return f
}

// self returns the receiver, which in a static function may be anything.
func (f *function) self(at syntax.Node) *ir.Node {
	return &ir.Node{Op: ir.Variable, At: at.Pos(), Type: f.class.runtime.Type, Local: f.inputs[0]}
}

// use returns the function with its signature, and sees that its body is checked.
func (f *function) use() *vm.Function {
	f.resolve(f.member)
	if !f.queued {
		f.queued = true
		f.queue = append(f.queue, f)
	}
	return f.target
}

// inherited returns the signature that a function must have, or nil.
func (f *function) inherited() *vm.Builtin {
	switch hook := f.hook(); {
	case f.property != nil:
		t := f.resolve(f.property).variable.Type
		if len(f.tree.Params) == 0 {
			return &vm.Builtin{Result: t}
		}
		return &vm.Builtin{Params: []*vm.Type{t}, Result: voidType}
	case f.member == nil || f.tree.Name == "_init":
		return nil
	case f.overrides != nil:
		base := f.resolve(f.overrides.member).function.target
		return &vm.Builtin{Params: base.Params, Result: base.Result, Defaults: make([]vm.Value, len(base.Params)-base.Required)}
	case hook != nil:
		return hook.Hook
	}
	return nil
}

func (f *function) isConstructor() bool {
	return f.member != nil && (f.tree.Name == "_init" || f.tree.Name == "_static_init")
}

func (f *function) hook() *host.Member {
	if m := f.class.host.Find(f.tree.Name); m != nil && m.Hook != nil && f.member != nil {
		return m
	}
	return nil
}

func (f *function) resolveSignature() {
	f.laidOut(f.class)
	inherited := f.inherited()
	if len(f.tree.Params) > maxParameters {
		f.fail(f.tree.Pos(), "a function can have %d parameters at most", maxParameters)
	}
	for i, param := range f.tree.Params {
		var t *vm.Type
		if inherited != nil && i < len(inherited.Params) {
			t = inherited.Params[i]
		}
		f.declareParameter(i, param, t)
	}
	switch result := f.tree.Result; {
	case result != nil && result.Path[0] != "void":
		if f.isConstructor() {
			f.fail(result.Pos(), `%s returns nothing; write "-> void"`, f.tree.Name)
		}
		f.target.Result = f.typeOf(result)
		f.checkMechanicType(result, "the result", f.target.Result)
	case result != nil || f.isConstructor():
	case inherited != nil && (f.property != nil || inherited.Result == voidType):
		f.target.Result = inherited.Result
	default:
		f.target.Result = variantType
	}
	if inherited != nil {
		f.checkOverride(inherited)
	}
}

// declareParameter takes the type from the inherited signature if the script gives none.
func (f *function) declareParameter(i int, param *syntax.Variable, inherited *vm.Type) {
	l := &local{variable: &ir.Local{}, fixed: true}
	var value *ir.Node
	t := inherited
	switch {
	case param.Type != nil:
		t = f.typeOf(param.Type)
	case param.Infer:
		value = f.value(param.Value)
		t = f.inferred(param, value)
	case f.property != nil:
	case inherited != nil:
		l.untyped = param
	case f.member == nil || param.Value != nil:
		t = variantType
	default:
		f.fail(param.Pos(), `the parameter %s has no type; write one, as in "%s: int"`, param.Name, param.Name)
	}
	f.checkMechanicType(param, param.Name, t)
	l.variable.Type = t
	if param.Value == nil {
		f.target.Required++
	} else {
		if value == nil {
			value = f.valueAs(param.Value, t)
		}
		f.defaults = append(f.defaults, &ir.Node{Op: ir.Default, Index: i, Local: l.variable, Args: []*ir.Node{value}})
	}
	f.target.Params = append(f.target.Params, t)
	f.inputs = slices.Insert(f.inputs, 1+i, l.variable)
	f.bind(param, l)
}

func (f *function) checkOverride(base *vm.Builtin) {
	own := f.target
	fits := len(own.Params) >= len(base.Params) && own.Required <= len(base.Params)-len(base.Defaults) &&
		(base.Result.Includes(own.Result) || own.Result == voidType && base.Result.Kind >= vm.Variant)
	for i := 0; fits && i < len(base.Params); i++ {
		fits = own.Params[i].Includes(base.Params[i])
		// A call converts its arguments for the function that it names, where Godot does for the one that runs.
		if param := f.tree.Params[i]; f.overrides != nil && f.hook() == nil && base.Params[i].Kind < vm.Dictionary &&
			(own.Params[i] == variantType || param.Type == nil && !param.Infer) {
			f.fail(param.Pos(), `%s must have the type that it has in the function that this overrides; write "%s: %s"`,
				param.Name, param.Name, base.Params[i])
		}
	}
	if fits {
		return
	}
	if hook := f.hook(); hook != nil {
		f.fail(f.tree.Pos(), `this hook must be declared "%s"`, hook.Header)
	}
	f.fail(f.tree.Pos(), "%s() must take %s and return %s, with the defaults of the function that it overrides", own.Name,
		library.Describe(len(base.Params), func(i int) *vm.Type { return base.Params[i] }), base.Result)
}

func (f *function) checkBody() {
	body := f.block(f.tree.Body)
	typed := f.tree.Result != nil || f.property != nil
	if typed && f.target.Result != voidType && !f.tree.Abstract && !returns(f.tree.Body) {
		f.report(f.tree.Pos(), "not every path through this function returns a value; end it with a return")
	}
	if f.tree.Abstract {
		body = f.apply(f.tree, library.FailAssertion, f.constant(f.tree, vm.TextOf(vm.String, "this function is abstract")))
	}
	f.emit(block(append(f.defaults, body)...))
}

func (f *function) emit(body *ir.Node) {
	if len(f.errors) == 0 && !f.again {
		f.mergeZeros(body, map[vm.Value]vm.Value{})
	}
	f.Functions = append(f.Functions, &ir.Function{At: f.tree.Pos(), Target: f.target, Inputs: f.inputs, Body: body})
}

// returns reports whether every path through statements returns, by Godot's rule, which does not look into loops.
func returns(body []syntax.Stmt) bool {
	return slices.ContainsFunc(body, func(s syntax.Stmt) bool {
		switch s := s.(type) {
		case *syntax.Return:
			return true
		case *syntax.If:
			return returns(s.Then) && returns(s.Else)
		case *syntax.Match:
			return slices.ContainsFunc(s.Branches, matchesAll) &&
				!slices.ContainsFunc(s.Branches, func(b *syntax.Branch) bool { return !returns(b.Body) })
		}
		return false
	})
}

func (f *function) lambda(tree *syntax.Function) *ir.Node {
	if f.Program.Mechanic {
		f.fail(tree.Pos(), "a mechanic cannot make a lambda, which allocates; write a function and call it")
	}
	inner := f.newFunction(f.class, tree, f.static)
	inner.outer = f
	inner.target.IsLambda = true
	inner.resolveSignature()
	inner.checkBody()
	args := []*ir.Node{f.self(tree)}
	for _, captured := range inner.captured {
		args = append(args, localNode(tree, captured))
	}
	return f.apply(tree, library.Closure(inner.target), args...)
}

func localNode(at syntax.Node, l *ir.Local) *ir.Node {
	return &ir.Node{Op: ir.Variable, At: at.Pos(), Type: l.Type, Local: l}
}

// bind gives a local its name, until the block ends.
func (f *function) bind(tree *syntax.Variable, l *local) {
	for scope := f; scope != nil; scope = scope.outer {
		if scope.locals[tree.Name] != nil && (scope == f || !l.fixed) {
			f.fail(tree.Pos(), "%s is already declared in this function; rename one", tree.Name)
		}
	}
	f.locals[tree.Name] = l
	f.declared = append(f.declared, tree.Name)
}

// scoped forgets the locals that work declares.
func (f *function) scoped(work func()) {
	count := len(f.declared)
	defer func() {
		for _, name := range f.declared[count:] {
			delete(f.locals, name)
		}
		f.declared = f.declared[:count]
	}()
	work()
}

// findLocal returns a local or nil. A lambda gets its own copy of an outer function's variable.
func (f *function) findLocal(name string) *local {
	if l := f.locals[name]; l != nil || f.outer == nil {
		return l
	}
	l := f.outer.findLocal(name)
	if l == nil || l.variable == nil {
		return l
	}
	if len(f.captured) == maxParameters {
		f.fail(f.tree.Pos(), "a lambda can use %d variables of the function around it at most", maxParameters)
	}
	f.spend(f.tree.Pos(), 1)
	own := *l
	own.variable = &ir.Local{Type: l.variable.Type}
	f.inputs = append(f.inputs, own.variable)
	f.captured = append(f.captured, l.variable)
	f.locals[name] = &own
	return &own
}

// inferred returns the type that := gives a variable.
func (f *function) inferred(tree *syntax.Variable, value *ir.Node) *vm.Type {
	if value == nil || value.Weak || value.Type == variantType || value.Type == nullType {
		example := "int"
		if value != nil && value.Weak && value.Type.Kind < vm.Variant {
			example = value.Type.Name
		}
		f.fail(tree.Pos(), `Godot cannot infer the type of %s from this value; write it, as in "%s: %s = ..."`,
			tree.Name, tree.Name, example)
	}
	return value.Type
}

func withoutEnum(t *vm.Type) *vm.Type {
	if t.Enum != nil {
		return intType
	}
	return t
}

// checkMechanicType refuses the types that a mechanic's functions cannot have.
func (f *function) checkMechanicType(at syntax.Node, what string, t *vm.Type) {
	switch {
	case !f.Program.Mechanic || t.Kind.Words() > 0 || t.Kind == vm.Struct || t.Kind.IsList():
	case t.Kind == vm.Variant || t.Kind == vm.Nil:
		f.fail(at.Pos(), `in a mechanic %s needs one type; write it, as in ": float"`, what)
	case t.Kind == vm.String:
		f.fail(at.Pos(), `in a mechanic %s cannot be a String; use a StringName, as in &"name"`, what)
	default:
		f.fail(at.Pos(), "in a mechanic %s cannot be %s, which allocates; use variables or arrays, or do this in the mode", what, t)
	}
}
