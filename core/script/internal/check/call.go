package check

import (
	"cmp"
	"math"
	"slices"

	"github.com/salient-net/salient/core/script/internal/host"
	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/library"
	"github.com/salient-net/salient/core/script/internal/syntax"
	"github.com/salient-net/salient/core/script/internal/vm"
)

func (f *function) call(e *syntax.Call) *ir.Node {
	switch callee := e.Callee.(type) {
	case *syntax.Identifier:
		return f.callName(e, callee)
	case *syntax.Attribute:
		if isName(callee.Base, "super") {
			return f.callSuper(e, callee.Name)
		}
		if isName(callee.Base, "self") && !f.static {
			if n := f.callOwn(callee, callee.Name, e.Args); n != nil {
				return n
			}
		}
		if t := f.namedType(callee.Base); t != nil && t.Enum == nil {
			return f.callOnType(callee, t, e.Args)
		}
		return f.callMethod(callee, e.Args)
	}
	f.fail(e.Pos(), "only a function can be called like this; for a Callable, write .call()")
	return nil
}

// callName calls a bare name. Godot's global functions come before a script's own.
func (f *function) callName(e *syntax.Call, callee *syntax.Identifier) *ir.Node {
	switch name := callee.Name; {
	case name == "super" && f.member != nil:
		return f.callSuper(e, f.tree.Name)
	case name == "assert":
		f.fail(e.Pos(), "assert() is a statement, and has no value")
	case name == "preload":
		f.namedType(e)
		f.fail(e.Pos(), `a script is not a value; write "const Name = preload(...)", and use its members`)
	case library.Function(name) != nil:
		return f.callOverloaded(e, name, e.Args)
	case name == "new" && f.class != nil && f.class.find(name) == nil:
		return f.construct(e, f.laidOut(f.class), e.Args)
	case slices.Contains(missingFunctions, name):
	default:
		if n := f.callOwn(e, name, e.Args); n != nil {
			return n
		}
		if f.findLocal(name) != nil || f.findMember(name) != nil {
			f.fail(e.Pos(), "%s is not a function; for a Callable write %s.call(), and for a class %s.new()", name, name, name)
		}
	}
	f.failUndeclared(callee)
	return nil
}

// callOwn calls a function of this class or of the host's base class, or returns nil if there is none.
func (f *function) callOwn(at syntax.Node, name string, args []syntax.Expr) *ir.Node {
	if f.class == nil {
		return nil
	}
	if m := f.laidOut(f.class).find(name); m != nil && m.function != nil {
		if m.function.static {
			m.function.calledOnSelf = m.function.calledOnSelf || !f.static
			return f.callFunction(at, m.function, f.self(at), args)
		}
		return f.callFunction(at, m.function, f.instance(at, name+"()"), args)
	}
	if m := f.class.host.Find(name); m != nil && m.Call != nil {
		f.instance(at, name+"()")
		return f.callNative(at, m, nil, args)
	}
	return nil
}

func (f *function) callSuper(e *syntax.Call, name string) *ir.Node {
	var m *member
	if f.class != nil {
		m = f.class.base.find(name)
	}
	if m == nil || m.function == nil || m.function.tree.Abstract {
		f.fail(e.Pos(), "no script that this one extends implements %s(), so there is nothing to call; remove this", name)
	}
	if !m.function.static {
		f.instance(e, name+"()")
	}
	n := f.callFunction(e, m.function, f.self(e), e.Args)
	n.Op = ir.Call
	return n
}

func (f *function) checkCount(at syntax.Node, name string, given, least, most int) {
	if given < least || given > most {
		f.fail(at.Pos(), "%s", vm.CountProblem(name, given, least, most))
	}
}

// arguments checks those of a script's function.
func (f *function) arguments(at syntax.Node, target *vm.Function, args []syntax.Expr) (nodes []*ir.Node) {
	f.checkCount(at, target.Name, len(args), target.Required, len(target.Params))
	for i, arg := range args {
		nodes = append(nodes, f.valueAs(arg, target.Params[i]))
	}
	return nodes
}

func (f *function) callFunction(at syntax.Node, callee *function, receiver *ir.Node, args []syntax.Expr) *ir.Node {
	target := callee.use()
	n := &ir.Node{Op: ir.Virtual, At: at.Pos(), Type: target.Result, Function: target, Method: true}
	if callee.static || target.Name == "_init" {
		n.Op = ir.Call
	}
	n.Args = append([]*ir.Node{receiver}, f.arguments(at, target, args)...)
	return n
}

func (f *function) callOnType(e *syntax.Attribute, t *vm.Type, args []syntax.Expr) *ir.Node {
	k := f.byType[t.Class]
	if k == nil {
		if library.Function(t.Name+"."+e.Name) == nil {
			f.failNoMember(e, t)
		}
		return f.callOverloaded(e, t.Name+"."+e.Name, args)
	}
	if e.Name == "new" {
		return f.construct(e, f.laidOut(k), args)
	}
	m := f.laidOut(k).find(e.Name)
	if m == nil {
		f.failNoMember(e, t)
	}
	if m.function == nil || !m.function.static {
		f.fail(e.Pos(), "%s is not a static function; call it on an object made with %s.new()", e.Name, t)
	}
	return f.callFunction(e, m.function, f.constant(e, vm.Value{}), args)
}

func (f *function) construct(at syntax.Node, k *class, args []syntax.Expr) *ir.Node {
	switch {
	case f.Program.Mechanic:
		f.fail(at.Pos(), "a mechanic cannot make objects, which allocates; use variables, and static functions")
	case k.host != nil:
		f.fail(at.Pos(), "only the server makes a %s; move what you need to a class that extends RefCounted", k.host.Name)
	case k.tree.Abstract:
		f.fail(at.Pos(), "%s is abstract; make an object of a class that extends it", k.runtime.Type)
	}
	init := &vm.Function{}
	if m := k.find("_init"); m != nil && m.function != nil {
		*init = *m.function.use()
	}
	init.Name = "new"
	return f.apply(at, library.Constructor(k.runtime), f.arguments(at, init, args)...)
}

func (f *function) values(args []syntax.Expr) []*ir.Node {
	nodes := make([]*ir.Node, len(args))
	for i, arg := range args {
		nodes[i] = f.value(arg)
	}
	return nodes
}

func (f *function) callOverloaded(at syntax.Node, name string, args []syntax.Expr) *ir.Node {
	all := library.Function(name)
	overloads := slices.DeleteFunc(slices.Clone(all), func(b *vm.Builtin) bool { return !library.Takes(b, len(args)) })
	if len(overloads) == 1 || len(all) == 1 {
		return chosen(name, f.callBuiltin(at, append(overloads, all[0])[0], nil, args))
	}
	nodes := f.values(args)
	typeOf := func(i int) *vm.Type { return nodes[i].Type }
	b := library.Choose(overloads, len(nodes), typeOf)
	if b == nil && len(overloads) > 0 && slices.ContainsFunc(nodes, func(n *ir.Node) bool { return n.Type == variantType }) {
		return f.apply(at, library.Dispatch(name, overloads), nodes...)
	}
	if b == nil {
		f.fail(at.Pos(), "%s() cannot take %s", name, library.Describe(len(nodes), typeOf))
	}
	for i := range min(len(nodes), len(b.Params)) {
		if b.Weak {
			nodes[i] = f.convertLater(nodes[i], b.Params[i])
		} else {
			nodes[i] = f.convert(nodes[i], b.Params[i])
		}
	}
	if name == "lerp" && b.Result == variantType && nodes[0].Type.Kind.IsNumber() && nodes[1].Type.Kind.IsNumber() &&
		nodes[0].Type.Kind != nodes[1].Type.Kind {
		f.fail(at.Pos(), "lerp() cannot mix an int and a float; write lerpf()")
	}
	return chosen(name, f.apply(at, b, nodes...))
}

// chosen gives a call of a function that returns one of its arguments the type that they all have, if they have one.
func chosen(name string, call *ir.Node) *ir.Node {
	if call.Type == variantType && (name == "min" || name == "max" || name == "clamp") {
		call.Type = cmp.Or(commonType(len(call.Args), func(i int) *vm.Type { return call.Args[i].Type }), variantType)
	}
	return call
}

// builtinArguments checks those of a builtin, after its receiver if it has one, and adds the defaults.
func (f *function) builtinArguments(at syntax.Node, b *vm.Builtin, receiver *ir.Node, args []syntax.Expr) (nodes []*ir.Node) {
	if receiver != nil {
		nodes = append(nodes, receiver)
	}
	params := b.Params[len(nodes):]
	most := len(params)
	if b.Variadic {
		most = math.MaxInt32
	}
	f.checkCount(at, b.Name, len(args), len(params)-len(b.Defaults), most)
	for i, arg := range args {
		switch {
		case i >= len(params):
			nodes = append(nodes, f.value(arg))
		case params[i] == library.Element:
			nodes = append(nodes, f.elementArgument(arg, receiver.Type))
		case params[i] == library.Key:
			nodes = append(nodes, f.convertLater(f.value(arg), receiver.Type.Key))
		case params[i].Kind == vm.Callable && receiver != nil:
			f.borrow(arg)
			nodes = append(nodes, f.valueAs(arg, params[i]))
		case params[i].Kind == vm.Float && receiver != nil && receiver.Type.Kind.Parts() > 0:
			nodes = append(nodes, f.narrow(f.value(arg), library.AsPart(vm.Vector3)))
		case params[i] == intType && receiver != nil && receiver.Type.Class == nil:
			nodes = append(nodes, f.narrow(f.value(arg), library.IntArgument))
		default:
			nodes = append(nodes, f.valueAs(arg, params[i]))
		}
	}
	for _, v := range b.Defaults[len(b.Defaults)-max(len(params)-len(args), 0):] {
		nodes = append(nodes, f.constant(at, v))
	}
	return nodes
}

// elementArgument checks an argument of a collection's method that is one of its elements.
func (f *function) elementArgument(arg syntax.Expr, collection *vm.Type) *ir.Node {
	if collection.Kind == vm.Packed {
		return f.convert(f.value(arg), collection.Elem)
	}
	return f.convertLater(f.value(arg), collection.Elem)
}

func (f *function) callBuiltin(at syntax.Node, b *vm.Builtin, receiver *ir.Node, args []syntax.Expr) *ir.Node {
	n := f.apply(at, b, f.builtinArguments(at, b, receiver, args)...)
	if receiver == nil {
		return n
	}
	n.Method = true
	var elem *vm.Type
	switch t := receiver.Type; {
	case n.Type == library.Element:
		// The array has an element, or the call fails.
		n.Type, n.Weak = t.Elem, true
	case n.Type == library.Elements && t.Kind == vm.Packed:
		n.Type = t
	case n.Type == library.Elements:
		n.Type, elem = vm.Plain(vm.Array), t.Elem
	case n.Type == library.Keys:
		n.Type, elem = vm.Plain(vm.Array), t.Key
	}
	if elem != variantType {
		n.Elem = elem
	}
	return n
}

func (f *function) callNative(at syntax.Node, m *host.Member, receiver *ir.Node, args []syntax.Expr) *ir.Node {
	f.checkDialect(at, "call", m.Name+"()", m.Only)
	nodes := f.builtinArguments(at, m.Call, receiver, args)
	for i, table := range m.Lookups {
		if table == "" {
			continue
		}
		if nodes[i].Op != ir.Constant {
			f.fail(nodes[i].At, `the name of the %s must be a constant, as in &"name", so that it can be checked`, table)
		}
		name := nodes[i].Value.Text()
		nodes[i] = &ir.Node{Op: ir.Constant, At: nodes[i].At, Type: intType}
		f.Lookups = append(f.Lookups, Lookup{table, name, nodes[i]})
	}
	n := f.apply(at, m.Call, nodes...)
	n.Method = receiver != nil
	return n
}

func (f *function) callMethod(e *syntax.Attribute, args []syntax.Expr) *ir.Node {
	if e.Name != "bind" {
		f.borrow(e.Base)
	}
	base := f.place(e.Base, nil)
	receiver, t := base.read, base.read.Type
	if signal := f.signalNamed(e.Base); signal != nil && e.Name == "emit" {
		return f.emitSignal(e, signal, receiver, args)
	}
	if b := library.Method(t.Kind, e.Name); b != nil {
		if b.Changes && base.frozen {
			f.fail(e.Pos(), "%s() cannot change this, since %s", e.Name, base.why)
		}
		return weakened(f.callBuiltin(e, b, receiver, args), receiver)
	}
	byName := t == variantType || f.mayHave(t, e.Name)
	if k := f.byType[t.Class]; k != nil {
		switch m := f.laidOut(k).find(e.Name); {
		case m != nil && m.function == nil:
			f.fail(e.Pos(), "%s is not a function; for a Callable, write %s.call()", e.Name, e.Name)
		case m != nil && !m.function.static && e.Name != "_init":
			return weakened(f.callFunction(e, m.function, receiver, args), receiver)
		case m != nil:
			// The object's own class may have another function of this name.
			target := m.function.use()
			n := f.applyMethod(e, library.CallByName(e.Name, f.dropped != e), receiver, f.arguments(e, target, args))
			if target.Result == voidType {
				return retyped(n, voidType)
			}
			return weakened(f.convert(n, target.Result), receiver)
		}
	} else if m := f.API.Find(t.Name).Find(e.Name); m != nil && m.Call != nil {
		return weakened(f.callNative(e, m, receiver, args), receiver)
	} else if m != nil {
		f.fail(e.Pos(), "%s is not a function; leave out the brackets", e.Name)
	}
	if !byName {
		f.failNoMember(e, t)
	}
	if f.Program.Mechanic {
		f.fail(e.Pos(), "the type of this value is not known; put it in a variable with a type before calling %s()", e.Name)
	}
	return f.applyMethod(e, library.CallByName(e.Name, f.dropped != e), receiver, f.values(args))
}

func (f *function) applyMethod(at syntax.Node, b *vm.Builtin, receiver *ir.Node, args []*ir.Node) *ir.Node {
	n := f.apply(at, b, append([]*ir.Node{receiver}, args...)...)
	n.Method = true
	return n
}

// signalNamed returns the signal of this class that an expression names, or nil.
func (f *function) signalNamed(e syntax.Expr) *vm.SignalType {
	if name, ok := e.(*syntax.Identifier); ok && f.findLocal(name.Name) == nil {
		if m := f.findMember(name.Name); m != nil {
			return m.signal
		}
	}
	return nil
}

// emitSignal checks the arguments, but passes them as they are, as Godot does.
func (f *function) emitSignal(at syntax.Node, signal *vm.SignalType, receiver *ir.Node, args []syntax.Expr) *ir.Node {
	f.checkCount(at, signal.Name+".emit", len(args), len(signal.Params), len(signal.Params))
	nodes := f.values(args)
	for i, n := range nodes {
		f.convert(n, signal.Params[i])
	}
	return f.applyMethod(at, library.Method(vm.Signal, "emit"), receiver, nodes)
}
