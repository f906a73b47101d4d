package check

import (
	"slices"

	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/library"
	"github.com/salient-net/salient/core/script/internal/syntax"
)

// This file refuses what depends on when Godot makes or frees an object, which the machine does not follow.

// borrow notes that a Callable or a Signal is used at once, and not kept. That holds through bind().
func (f *function) borrow(e syntax.Expr) {
	f.borrowed[e] = true
	if call, ok := e.(*syntax.Call); ok {
		if callee, ok := call.Callee.(*syntax.Attribute); ok && callee.Name == "bind" {
			f.borrow(callee.Base)
		}
	}
}

// owner returns the object of a method or a signal that is taken as a value. In Godot such a value does not keep its
// object alive, so only those of the main script, which outlives them all, may be kept.
func (f *function) owner(at syntax.Node, m *member, object *ir.Node) *ir.Node {
	switch {
	case f.borrowed[at] || f.Program.Mechanic || m.function != nil && m.function.static:
		return object
	case f.Program.Main != nil && !f.Program.Main.Inherits(m.owner.runtime):
		f.fail(at.Pos(), library.KeptProblem, m.name)
	}
	return f.apply(at, library.MainOnly(m.name), object)
}

// usesSelf reports whether code calls a method of self, or hands self to anything but a variable's own accessor.
func usesSelf(n *ir.Node, self *ir.Local) bool {
	switch {
	case n.Op == ir.Field, n.Op == ir.Virtual && n.Function.Name[0] == '@':
		return false
	case n.Op == ir.Call && n.Function.Slot < 0, n.Op == ir.Builtin && n.Type.Name == "Callable" && len(n.Args) > 0:
		// A static function ignores its receiver, and a Callable is not called by being made.
		return slices.ContainsFunc(n.Args[1:], func(arg *ir.Node) bool { return usesSelf(arg, self) })
	}
	return n.Local == self || slices.ContainsFunc(n.Args, func(arg *ir.Node) bool { return usesSelf(arg, self) })
}

// checkOverrides refuses the overrides that Godot would call at a time, or in a place, where the machine would not.
func (c *checker) checkOverrides(k *class) {
	for _, m := range k.members {
		inherited := k.base.find(m.name)
		if m.function == nil || inherited == nil || inherited.function == nil || m.function.isConstructor() {
			continue
		}
		for ; inherited != nil && inherited.function != nil; inherited = inherited.owner.base.find(m.name) {
			if inherited.function.calledOnSelf {
				c.report(m.tree.Pos(), "a method calls the static %s() of %s by its bare name, and Godot would take this "+
					"one instead; rename one, or make neither static", m.name, inherited.owner.runtime.Type)
			}
		}
		for base := k.base; base != nil && !m.function.static; base = base.base {
			if base.usesSelfEarly && len(k.runtime.Fields) > len(base.runtime.Fields) {
				c.report(m.tree.Pos(), "the first value of a variable of %s may call %s() while this class's variables "+
					"are still null; set that variable in _init()", base.runtime.Type, m.name)
			}
		}
	}
}
