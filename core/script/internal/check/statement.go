package check

import (
	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/library"
	"github.com/salient-net/salient/core/script/internal/syntax"
	"github.com/salient-net/salient/core/script/internal/vm"
)

func (f *function) block(body []syntax.Stmt) *ir.Node {
	n := block()
	f.scoped(func() {
		for _, s := range body {
			f.try(func() { n.Args = append(n.Args, f.statement(s)) })
		}
	})
	return n
}

// condition returns nil after an error, so that the block under it is still checked.
func (f *function) condition(e syntax.Expr) (n *ir.Node) {
	f.try(func() {
		n = f.value(e)
		f.checkTest(e, n)
	})
	return n
}

// checkTest refuses to test a result of the host that is never null, as one would the result of a query in Godot.
func (f *function) checkTest(at syntax.Node, tested *ir.Node) {
	if tested.Type.Kind != vm.Struct {
		return
	}
	if instead := f.API.Find(tested.Type.Name).NeverNull; instead != "" {
		f.fail(at.Pos(), "a query never returns null for a %s, so this test says nothing; %s", tested.Type, instead)
	}
}

func (f *function) statement(s syntax.Stmt) *ir.Node {
	switch s := s.(type) {
	case *syntax.Variable:
		return f.declaration(s)
	case *syntax.Assign:
		return f.assign(s)
	case *syntax.If:
		n := &ir.Node{Op: ir.If, Args: []*ir.Node{f.condition(s.Condition), f.block(s.Then)}}
		if s.Else != nil {
			n.Args = append(n.Args, f.block(s.Else))
		}
		return n
	case *syntax.While:
		return &ir.Node{Op: ir.While, At: s.Pos(), Args: []*ir.Node{f.condition(s.Condition), f.loopBody(s.Body)}}
	case *syntax.For:
		return f.forLoop(s)
	case *syntax.Match:
		return f.match(s)
	case *syntax.Return:
		return f.returnStatement(s)
	case *syntax.Keyword:
		return f.keyword(s)
	case *syntax.Function:
		f.fail(s.Pos(), "a lambda cannot stand alone; keep it in a variable, or move the function out of this one")
	case *syntax.Call:
		if isName(s.Callee, "assert") {
			return f.assert(s)
		}
		f.dropped = s.Callee
	}
	return f.expression(s)
}

func (f *function) keyword(s *syntax.Keyword) *ir.Node {
	switch {
	case s.Word == "pass":
		return block()
	case f.loops == 0:
		f.fail(s.Pos(), "%s can only be used inside a loop", s.Word)
	case s.Word == "break":
		return &ir.Node{Op: ir.Break}
	}
	return &ir.Node{Op: ir.Continue}
}

func (f *function) declaration(s *syntax.Variable) *ir.Node {
	// The name is declared even after an error, so that its uses are not reported too.
	l := &local{}
	defer f.bind(s, l)
	if s.Constant {
		l.symbol = f.constantSymbol(s)
		if l.value == nil || l.value.Type.Kind >= vm.String {
			return block()
		}
		// It is among the function's constants from here on, for mergeZeros.
		declared := *l.value
		return &declared
	}
	var value *ir.Node
	switch {
	case s.Type != nil:
		t := f.typeOf(s.Type)
		f.checkMechanicType(s, s.Name, t)
		l.variable = &ir.Local{Type: t}
		if s.Value == nil {
			value = implicit(f.apply(s, library.Zero(t)))
		} else {
			value = f.valueAs(s.Value, t)
		}
	case s.Value == nil:
		f.fail(s.Pos(), `%s has no type; write one, as in "var %s: int"`, s.Name, s.Name)
	case s.Infer:
		value = f.value(s.Value)
		f.checkMechanicType(s, s.Name, f.inferred(s, value))
		l.variable = &ir.Local{Type: value.Type}
	default:
		value = f.value(s.Value)
		*l = *f.untypedLocal(s, value.Type)
	}
	return &ir.Node{Op: ir.Declare, Local: l.variable, Args: []*ir.Node{value}}
}

// untypedLocal gives a variable with no type that of its first value, unless it is known to take another.
func (f *function) untypedLocal(tree *syntax.Variable, first *vm.Type) *local {
	t := withoutEnum(first)
	if t == nullType || f.widenAll || f.widened[tree] {
		t = variantType
	}
	f.checkMechanicType(tree, tree.Name, t)
	return &local{variable: &ir.Local{Type: t}, untyped: tree, firstType: first}
}

func (f *function) returnStatement(s *syntax.Return) *ir.Node {
	result := f.target.Result
	n := &ir.Node{Op: ir.Return, At: s.Pos(), Args: []*ir.Node{f.constant(s, vm.Value{})}}
	switch {
	case s.Value == nil && result != voidType && result != variantType:
		f.fail(s.Pos(), "this function must return %s; give the value", result)
	case s.Value == nil:
	case result == voidType || f.tree.Result == nil && f.property == nil:
		n.Args[0] = f.expression(s.Value)
		if n.Args[0].Type == voidType && f.tree.Result == nil && f.property == nil {
			f.fail(n.Args[0].At, `this call returns nothing, so it has no value to return; call it, and then write "return"`)
		}
		if n.Args[0].Type == voidType {
			return block(n.Args[0], &ir.Node{Op: ir.Return, Args: []*ir.Node{f.constant(s, vm.Value{})}})
		}
		if result == voidType {
			f.fail(s.Pos(), "this function returns nothing; remove the value, or change its result type")
		}
	default:
		n.Args[0] = f.valueAs(s.Value, result)
	}
	return n
}

func (f *function) assert(s *syntax.Call) *ir.Node {
	f.checkCount(s, "assert", len(s.Args), 1, 2)
	failed := f.logical(s, ir.Not, f.value(s.Args[0]))
	message := f.constant(s, vm.TextOf(vm.String, ""))
	if len(s.Args) == 2 {
		message = f.valueAs(s.Args[1], message.Type)
	}
	// Godot evaluates the message whether or not it is needed.
	var before pins
	failed = before.pin(failed)
	message = before.pin(message)
	return block(append(before, &ir.Node{Op: ir.If, Args: []*ir.Node{failed, f.apply(s, library.FailAssertion, message)}})...)
}

func (f *function) loopBody(body []syntax.Stmt) *ir.Node {
	f.loops++
	defer func() { f.loops-- }()
	return f.block(body)
}

func (f *function) forLoop(s *syntax.For) (n *ir.Node) {
	l := &local{}
	var first []*ir.Node
	ok := f.try(func() {
		var declared *vm.Type
		if s.Variable.Type != nil {
			declared = f.typeOf(s.Variable.Type)
		}
		var element *ir.Node
		n, element = f.loopOver(s, declared)
		switch {
		case declared == nil && (element.Weak || element.Type == variantType):
			l = f.untypedLocal(s.Variable, element.Type)
		case declared == nil:
			l = &local{variable: &ir.Local{Type: element.Type}}
		default:
			l = &local{variable: &ir.Local{Type: declared}}
		}
		f.checkMechanicType(s.Variable, s.Variable.Name, l.variable.Type)
		if converted := f.convert(element, l.variable.Type); converted.Op == ir.Variable {
			n.Local = l.variable
		} else {
			first = append(first, &ir.Node{Op: ir.Declare, Local: l.variable, Args: []*ir.Node{converted}})
		}
	})
	var body *ir.Node
	f.scoped(func() {
		f.bind(s.Variable, l)
		body = f.loopBody(s.Body)
	})
	if !ok {
		panic(abandon{})
	}
	n.Args = append(n.Args, block(append(first, body)...))
	return n
}

// loopOver returns a loop that lacks its body, and the variable that holds each element.
func (f *function) loopOver(s *syntax.For, declared *vm.Type) (loop, element *ir.Node) {
	loop = &ir.Node{Op: ir.Range, At: s.Pos(), Local: &ir.Local{Type: intType}}
	loop.Args = []*ir.Node{f.constant(s, vm.IntOf(0)), nil, f.constant(s, vm.IntOf(1))}
	if call, ok := s.Over.(*syntax.Call); ok && isName(call.Callee, "range") {
		f.checkCount(call, "range", len(call.Args), 1, 3)
		for i, arg := range call.Args {
			if len(call.Args) == 1 {
				i = 1
			}
			loop.Args[i] = f.valueAs(arg, intType)
		}
		return loop, localNode(s.Over, loop.Local)
	}
	var wanted *vm.Type
	if declared != nil && declared.Elem == nil {
		wanted = vm.ArrayOf(declared)
		if _, isDictionary := s.Over.(*syntax.Dictionary); isDictionary {
			wanted = vm.DictionaryOf(declared, variantType)
		}
	}
	over := f.unchanging(s.Over, wanted)
	switch t := over.Type; {
	case t.Kind == vm.Int:
		loop.Args[1] = over
		return loop, weakened(localNode(s.Over, loop.Local), over)
	case over.Elem != nil:
		loop.Local.Type = over.Elem
	case t.Kind.IsList():
		loop.Local.Type = t.Elem
	case t.Kind == vm.Dictionary:
		loop.Local.Type = t.Key
	case t.Kind == vm.String || t.Kind == vm.Float || t.Kind == vm.Variant:
		loop.Local.Type = t
	default:
		f.fail(over.At, "a for loop cannot go over %s; use range(), an array, a dictionary or a string", t)
	}
	loop.Op, loop.Args = ir.Each, []*ir.Node{over}
	element = weakened(localNode(s.Over, loop.Local), over)
	element.Weak = element.Weak || over.Elem != nil
	return loop, element
}
