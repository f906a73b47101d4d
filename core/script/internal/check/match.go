package check

import (
	"slices"

	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/library"
	"github.com/salient-net/salient/core/script/internal/syntax"
	"github.com/salient-net/salient/core/script/internal/vm"
)

func (f *function) match(s *syntax.Match) *ir.Node {
	value := f.value(s.Subject)
	kept := &ir.Local{Type: value.Type}
	subject := weakened(localNode(s, kept), value)
	n := &ir.Node{Op: ir.Cases, Args: []*ir.Node{{Op: ir.Declare, Local: kept, Args: []*ir.Node{value}}}}
	for _, branch := range s.Branches {
		f.try(func() { f.scoped(func() { n.Args = append(n.Args, f.branch(branch, subject)) }) })
	}
	return n
}

// A matcher gathers the variables that the patterns of one branch declare.
type matcher struct {
	*function
	bindings []*ir.Node
}

func (f *function) branch(b *syntax.Branch, subject *ir.Node) *ir.Node {
	m := matcher{function: f}
	var tests []*ir.Node
	for _, pattern := range b.Patterns {
		tests = append(tests, m.test(pattern, subject))
	}
	if len(m.bindings) > 0 && len(b.Patterns) > 1 {
		f.fail(b.Pos(), "a branch with several patterns cannot declare a variable; split it")
	}
	var guard *ir.Node
	if b.Guard != nil {
		guard = f.condition(b.Guard)
	}
	body := block(f.block(b.Body), &ir.Node{Op: ir.Leave})
	if guard != nil {
		body = &ir.Node{Op: ir.If, Args: []*ir.Node{guard, body}}
	}
	return &ir.Node{Op: ir.If, Args: []*ir.Node{f.join(b, ir.Or, tests), block(append(m.bindings, body)...)}}
}

// join returns the And or the Or of some tests, as a balanced tree.
func (f *function) join(at syntax.Node, op ir.Op, tests []*ir.Node) *ir.Node {
	if len(tests) == 1 {
		return tests[0]
	}
	half := len(tests) / 2
	return f.logical(at, op, f.join(at, op, tests[:half]), f.join(at, op, tests[half:]))
}

func isWildcard(pattern syntax.Node) bool {
	_, binds := pattern.(*syntax.Variable)
	return binds || isName(pattern, "_")
}

func isRest(pattern syntax.Node) bool {
	_, ok := pattern.(*syntax.Rest)
	return ok
}

func matchesAll(b *syntax.Branch) bool {
	return b.Guard == nil && slices.ContainsFunc(b.Patterns, isWildcard)
}

// test returns the condition that a value matches a pattern.
func (m *matcher) test(pattern syntax.Node, subject *ir.Node) *ir.Node {
	switch p := pattern.(type) {
	case *syntax.Variable:
		l := &local{variable: &ir.Local{Type: subject.Type}}
		if subject.Weak || subject.Op != ir.Variable {
			l = m.untypedLocal(p, subject.Type)
		}
		m.bind(p, l)
		m.bindings = append(m.bindings, &ir.Node{Op: ir.Declare, Local: l.variable, Args: []*ir.Node{subject}})
	case *syntax.Rest:
		m.fail(p.Pos(), `".." can only end an array or a dictionary pattern`)
	case *syntax.Array:
		return m.testCollection(p, vm.Array, subject, p.Items, func(i int) *ir.Node {
			return m.test(p.Items[i], m.item(p, subject, m.constant(p, vm.IntOf(int64(i)))))
		})
	case *syntax.Dictionary:
		return m.testCollection(p, vm.Dictionary, subject, p.Keys, func(i int) *ir.Node {
			key := m.constantOf(p.Keys[i], nil)
			has := m.operate(p, "in", key, subject)
			if p.Values[i] == nil {
				return has
			}
			return m.logical(p, ir.And, has, m.test(p.Values[i], m.item(p, subject, key)))
		})
	default:
		if !isWildcard(p) {
			return m.testValue(p, subject)
		}
	}
	return m.constant(pattern, vm.BoolOf(true))
}

func (m *matcher) item(at syntax.Node, collection, key *ir.Node) *ir.Node {
	// The code reads the whole path to an item each time, and a pattern is at most 16 deep.
	m.spend(at.Pos(), 16)
	return m.element(at, place{read: collection}, key, nil).read
}

func (m *matcher) testCollection(at syntax.Node, kind vm.Kind, subject *ir.Node, parts []syntax.Node, test func(int) *ir.Node) *ir.Node {
	const maxDepth = 16
	depth := 0
	for n := subject; len(n.Args) > 0; n = n.Args[0] {
		depth++
	}
	if depth > maxDepth {
		m.fail(at.Pos(), "a pattern can be nested %d deep at most", maxDepth)
	}
	if t := subject.Type; t.Kind != kind && t.Kind != vm.Variant {
		m.fail(at.Pos(), "this pattern can never match %s; remove it", t)
	}
	open := len(parts) > 0 && isRest(parts[len(parts)-1])
	if open {
		parts = parts[:len(parts)-1]
	}
	tests := []*ir.Node{m.apply(at, library.Shape(kind, len(parts), open), subject)}
	for i, part := range parts {
		if isRest(part) {
			m.fail(part.Pos(), `".." can only end an array or a dictionary pattern`)
		}
		tests = append(tests, test(i))
	}
	return m.join(at, ir.And, tests)
}

// testValue compares with a constant or a variable. Values of different types never match, not even 1 and 1.0.
func (m *matcher) testValue(e syntax.Expr, subject *ir.Node) *ir.Node {
	value := m.value(e)
	root := e
	for attribute, ok := root.(*syntax.Attribute); ok; attribute, ok = root.(*syntax.Attribute) {
		root = attribute.Base
	}
	if _, isVariable := root.(*syntax.Identifier); value.Op != ir.Constant && !isVariable {
		m.fail(value.At, `a pattern must be a constant or a variable; for other tests write "_ when condition"`)
	}
	if kind := subject.Type.Kind; kind == value.Type.Kind && kind <= vm.StringName {
		return m.operate(e, "==", subject, value)
	}
	return m.apply(e, library.Matches, subject, value)
}
