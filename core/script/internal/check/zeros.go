package check

import (
	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// Godot keeps one copy of each constant of a function, and takes 0.0 and -0.0 for the same, in a vector too. So the one
// that it compiles first stands for both. That shows in 1.0 / x, in atan2() and in text.

// mergeZeros gives each constant under a node the signs of zero of the first that equals it. It reports whether that
// has changed any.
func (f *function) mergeZeros(n *ir.Node, first map[vm.Value]vm.Value) (changed bool) {
	if n.Literal != nil && f.mergeZeros(n.Literal, first) {
		n.Value, _ = f.evaluate(n.Literal)
		vm.Freeze(n.Value)
		return true
	}
	n.InOrder(func(i int) { changed = f.mergeZeros(n.Args[i], first) || changed })
	key, own := zeroKey(n.Value)
	if n.Op != ir.Constant || n.Implicit || key.Kind() == vm.Nil {
		return changed
	}
	if _, seen := first[key]; !seen {
		first[key] = own
	}
	n.Value = first[key]
	return n.Value != own
}

// mergeFirstZeros does that for the first values of a mechanic's variables, which Godot sets in one function.
func (f *function) mergeFirstZeros() {
	first := map[vm.Value]vm.Value{}
	for _, m := range f.class.members {
		if v := m.variable; v != nil && v.first != nil && f.mergeZeros(v.initializer, first) {
			*v.first, _ = f.evaluate(v.initializer)
			vm.Freeze(*v.first)
		}
	}
}

// zeroKey returns the same key for values that differ only in the signs of zeros, and the value in a form that can be
// compared with ==. Both are null if its type has no such zeros.
func zeroKey(v vm.Value) (key, plain vm.Value) {
	switch kind := v.Kind(); kind {
	case vm.Float:
		return vm.FloatOf(0 - v.Float()), vm.FloatOf(v.Float())
	case vm.Vector2, vm.Vector3:
		parts := v.Vec3()
		return vm.VectorOf(kind, 0-parts.X, 0-parts.Y, 0-parts.Z), vm.VectorOf(kind, parts.X, parts.Y, parts.Z)
	default:
		return vm.Value{}, vm.Value{}
	}
}

// implicit marks a constant that is not among Godot's for the function.
func implicit(n *ir.Node) *ir.Node {
	if n.Op != ir.Constant {
		return n
	}
	marked := *n
	marked.Implicit = true
	return &marked
}

// convertLater is convert where Godot converts at run time, even a constant.
func (f *function) convertLater(n *ir.Node, to *vm.Type) *ir.Node {
	converted := f.convert(n, to)
	if converted.Type.Kind == n.Type.Kind {
		return converted
	}
	return implicit(converted)
}
