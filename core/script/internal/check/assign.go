package check

import (
	"slices"

	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/library"
	"github.com/salient-net/salient/core/script/internal/syntax"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// part returns one part of a vector. Assigning it assigns the whole vector.
func (f *function) part(at syntax.Node, base place, index int) place {
	get, with := library.Part(base.read.Type, index)
	p := place{read: f.apply(at, get, base.read), why: base.why, narrowing: library.AsPart(base.read.Type.Kind)}
	if base.write != nil {
		p.write = func(value *ir.Node) *ir.Node { return base.write(f.apply(at, with, base.read, value)) }
	}
	return p
}

// element returns base[key].
func (f *function) element(at syntax.Node, base place, key *ir.Node, before *pins) place {
	t := base.read.Type
	if !canBeIndexed(t) {
		f.fail(at.Pos(), "%s cannot be indexed", t)
	}
	read, write := library.Subscript(t)
	if kind := key.Type.Kind; kind == vm.Bool && read.Params[1] == intType && t.Kind != vm.Dictionary ||
		t.Kind.Parts() > 0 && !kind.IsNumber() && !kind.IsText() && kind != vm.Variant {
		f.fail(key.At, "an index must be a number; convert this with int()")
	}
	if t.Kind == vm.Dictionary && t != vm.Plain(vm.Dictionary) && !key.Weak && !indexes(key.Type, t.Key) {
		f.fail(key.At, "Godot does not let %s be indexed by %s; convert the key, or use get() and set()", t, key.Type)
	}
	key = before.pin(f.convertLater(key, read.Params[1]))
	p := place{read: f.apply(at, read, base.read, key), why: base.why, frozen: base.frozen}
	if p.read.Op != ir.Constant {
		p.read.Weak = base.read.Weak
		if base.read.Elem != nil && before == nil {
			p.read.Type, p.read.Weak = base.read.Elem, true
		}
	}
	if t.Kind.Parts() > 0 {
		p.narrowing = library.AsPart(t.Kind)
	}
	replaced := t.Kind == vm.String || t.Kind.Parts() > 0
	if base.frozen || replaced && base.write == nil {
		return p
	}
	p.write = func(value *ir.Node) *ir.Node {
		changed := f.apply(at, write, base.read, key, value)
		switch {
		case replaced:
			return base.write(changed)
		case t.Kind == vm.Packed && base.hasSetter:
			return block(changed, base.write(base.read))
		case t == variantType && base.write != nil:
			var kept pins
			result := kept.pin(changed)
			copied := f.logical(at, ir.Not, f.apply(at, library.IsShared, result))
			return block(kept[0], &ir.Node{Op: ir.If, Args: []*ir.Node{copied, base.write(result)}})
		}
		return changed
	}
	return p
}

func canBeIndexed(t *vm.Type) bool {
	return t.Kind >= vm.Vector2 && t.Kind != vm.StringName && t.Kind != vm.Callable && t.Kind != vm.Signal
}

// indexes reports whether Godot's checker takes a type between the brackets of a typed dictionary. It is stricter there
// than in the dictionary's methods.
func indexes(given, key *vm.Type) bool {
	switch {
	case given.Kind == vm.Variant || given.Enum != nil || given.Kind == key.Kind:
		return true
	case given.Kind.IsText():
		return key.Kind.IsText()
	case given.Kind.IsNullable():
		return key.Kind == vm.Variant || key.Kind.IsNullable()
	}
	return given.Kind == vm.Int && key.Kind == vm.Float || given.Kind == vm.Nil && key.Kind.IsNullable()
}

func (f *function) assign(s *syntax.Assign) *ir.Node {
	var before pins
	target := f.place(s.Target, &before)
	if target.write == nil {
		f.fail(s.Pos(), "this cannot be assigned, since %s", target.why)
	}
	t := target.read.Type
	var value *ir.Node
	if target.untyped != nil || target.read.Weak {
		value = f.value(s.Value)
	} else {
		value = f.expecting(s.Value, t)
	}
	if target.read.Op != ir.Variable && !target.read.Late {
		// Godot evaluates the value after the target's base, but before its last index and before it reads the target.
		var own pins
		value = own.pin(value)
		at := len(before)
		if at > 0 && pinsKey(target, before[at-1]) {
			at--
		}
		before = slices.Insert(before, at, own...)
	}
	if s.Operator != "" {
		value = f.operate(s, s.Operator, target.read, value)
	}
	if target.untyped != nil && !t.Includes(value.Type) {
		f.widen(s, target, value.Type)
	}
	if target.narrowing != nil {
		value = f.narrow(value, target.narrowing)
	}
	return block(append(before, target.write(f.convert(value, t)))...)
}

// pinsKey reports whether a pin is that of an element's key.
func pinsKey(element place, pin *ir.Node) bool {
	return element.read.Op == ir.Builtin && len(element.read.Args) == 2 && element.read.Args[1].Local == pin.Local
}

// widen deals with a value of another type in an untyped variable, which Godot would not convert.
func (f *function) widen(at syntax.Node, target place, other *vm.Type) {
	if f.Program.Mechanic || target.fixed {
		name, t := target.untyped.Name, target.read.Type
		if other.Kind == vm.Float && t.Kind == vm.Int {
			t = other
		}
		f.fail(at.Pos(), `%s has no type, so Godot would change it from %s to %s here; declare it as "%s: %s"`,
			name, target.read.Type, other, name, t)
	}
	f.widened[target.untyped] = true
	f.again = true
	panic(abandon{})
}
