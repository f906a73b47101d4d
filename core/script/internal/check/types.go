package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/script/internal/diag"
	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/library"
	"github.com/salient-net/salient/core/script/internal/syntax"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// typeOf resolves the name of a type.
func (f *function) typeOf(name *syntax.TypeName) *vm.Type {
	at, first := name.Pos(), name.Path[0]
	t := f.namedType(&syntax.Identifier{At: name.At, Name: first})
	switch {
	case t == nil && first == "RefCounted":
		t = vm.Plain(vm.Object)
	case t == nil && unavailable(first) != "":
		f.fail(at, "%s", unavailable(first))
	case t == nil:
		f.failUnknown(at, "the type "+first+" is unknown", first, f.visibleNames)
	}
	t = f.nestedType(at, t, name.Path[1:])
	if bound := f.API.Find(t.Name); bound != nil && bound.IsBase() {
		f.fail(at, "%s can only be extended; a script reaches no other script's instance", t)
	}
	switch {
	case len(name.Args) == 0:
		return t
	case t.Kind == vm.Array && len(name.Args) == 1:
		return vm.ArrayOf(f.typeOf(name.Args[0]))
	case t.Kind != vm.Dictionary || len(name.Args) != 2:
		f.fail(at, "only Array[Type] and Dictionary[Key, Value] take types in brackets")
	}
	return vm.DictionaryOf(f.typeOf(name.Args[0]), f.typeOf(name.Args[1]))
}

func (c *checker) nestedType(at diag.Position, t *vm.Type, path []string) *vm.Type {
	for _, name := range path {
		inner := c.innerType(t, name)
		if inner == nil {
			c.fail(at, "%s has no class or enum %s", t, name)
		}
		t = inner
	}
	return t
}

// innerType returns the type that a member of a class names, or nil.
func (c *checker) innerType(t *vm.Type, name string) *vm.Type {
	if k := c.byType[t.Class]; k != nil {
		if k.byName[name] == nil {
			c.laidOut(k)
		}
		if m := k.find(name); m != nil {
			return c.typeNamedBy(m)
		}
		if m := k.host.Find(name); m != nil {
			return m.Enum
		}
	} else if m := c.API.Find(t.Name).Find(name); m != nil {
		return m.Enum
	}
	return nil
}

func (c *checker) typeNamedBy(m *member) *vm.Type {
	switch {
	case m.enum != nil && m.state == resolving:
		return m.enum.typ
	case m.kind == typeMember || m.kind == constantMember:
		t := c.resolve(m).names
		if t != nil && t.Kind == vm.Object && c.byType[t.Class].layout == unresolved {
			c.laidOut(c.byType[t.Class])
		}
		return t
	}
	return nil
}

// findMember returns what a bare name means in a class: a member, or a constant or a type of a class around it.
func (f *function) findMember(name string) *member {
	for k := f.class; k != nil; k = k.outer {
		if k.layout == unresolved {
			f.laidOut(k)
		}
		if m := k.find(name); m != nil && (k == f.class || m.kind == constantMember || m.kind == typeMember) {
			return m
		}
	}
	return nil
}

// namedType returns the type that an expression names, or nil if it is a value.
func (f *function) namedType(e syntax.Expr) *vm.Type {
	switch e := e.(type) {
	case *syntax.Identifier:
		return f.typeCalled(e)
	case *syntax.Attribute:
		if outer := f.namedType(e.Base); outer != nil {
			return f.innerType(outer, e.Name)
		}
	case *syntax.Call:
		if isName(e.Callee, "preload") {
			if len(e.Args) != 1 {
				f.fail(e.Pos(), "preload() takes the path of one script")
			}
			if f.preloads[e] == nil {
				f.preloads[e] = f.laidOut(f.preload(e.Pos(), f.constantOf(e.Args[0], vm.Plain(vm.String)).Value.Text()))
			}
			return f.preloads[e].runtime.Type
		}
	}
	return nil
}

func (f *function) typeCalled(e *syntax.Identifier) *vm.Type {
	if l := f.findLocal(e.Name); l != nil {
		return l.names
	}
	if m := f.findMember(e.Name); m != nil {
		return f.typeNamedBy(m)
	}
	if m := f.hostMember(e.Name); m != nil {
		return m.Enum
	}
	if bound := f.API.Find(e.Name); bound != nil {
		return bound.Type
	}
	if paths := f.Globals[e.Name]; paths != nil {
		k := f.load(e.Pos(), paths[0])
		if k.layout == unresolved {
			f.laidOut(k)
		}
		return k.runtime.Type
	}
	return vm.Named(e.Name)
}

func isName(e syntax.Expr, name string) bool {
	identifier, ok := e.(*syntax.Identifier)
	return ok && identifier.Name == name
}

// visibleNames returns what a misspelt name might have been.
func (f *function) visibleNames() []string {
	names := slices.Concat(library.FunctionNames(), library.ConstantNames(), slices.Sorted(maps.Keys(f.Globals)))
	for _, bound := range f.API.Classes() {
		names = append(names, bound.Name)
	}
	for scope := f; scope != nil; scope = scope.outer {
		names = append(names, scope.declared...)
	}
	for k := f.class; k != nil; k = k.outer {
		names = append(names, k.names()...)
	}
	return slices.DeleteFunc(append(names, "true", "false", "null"), func(name string) bool { return strings.Contains(name, ".") })
}

// convert returns a value as a variable of a type would hold it, or refuses it.
func (f *function) convert(n *ir.Node, to *vm.Type) *ir.Node {
	from := n.Type
	switch {
	case from.Enum != nil && to.Enum != nil && from != to && !n.Weak:
		f.fail(n.At, `expected %s, but this is a value of %s; write "as %s" if that is meant`, to, from, to)
	case from.Elem != nil && from.Identical(to) && !n.Weak && (enumsDiffer(from.Elem, to.Elem) || enumsDiffer(from.Key, to.Key)):
		f.fail(n.At, "expected %s, but this is %s%s", to, from, conversionHint(from, to))
	case to.Enum != nil && from.Kind != vm.Int && from.Kind != vm.Variant:
		f.fail(n.At, "expected %s, but this is %s", to, from)
	case to.Includes(from):
		if to.Enum != nil && from != to {
			return retyped(n, to)
		}
		return n
	case !to.Converts(from) && (!from.Includes(to) || from == nullType):
		f.fail(n.At, "expected %s, but this is %s%s", to, from, conversionHint(from, to))
	}
	converted := f.apply(syntax.At(n.At), library.Conversion(from, to), n)
	converted.Late = n.Late
	return converted
}

// enumsDiffer reports whether two types, which may be nil, are different kinds of int.
func enumsDiffer(a, b *vm.Type) bool { return a != b && a.Kind == vm.Int }

// narrow is convert where Godot goes straight to 32 bits, unless the value is a constant.
func (f *function) narrow(n *ir.Node, conversion *vm.Builtin) *ir.Node {
	converted := f.convert(n, conversion.Result)
	if converted.Op == ir.Constant || n.Type.Kind == conversion.Result.Kind {
		return converted
	}
	converted = f.apply(syntax.At(n.At), conversion, n)
	converted.Late = n.Late
	return converted
}

func retyped(n *ir.Node, t *vm.Type) *ir.Node {
	other := *n
	other.Type = t
	return &other
}

func conversionHint(from, to *vm.Type) string {
	switch {
	case to.Kind.IsText():
		return "; convert it with str()"
	case from.Kind.IsText() && to.Kind.IsNumber():
		return "; convert it with to_" + to.Name + "()"
	case from.Kind == to.Kind && to.Elem != nil:
		return "; copy its elements with assign()"
	}
	return ""
}

func (f *function) typeTest(e *syntax.TypeTest) *ir.Node {
	t := f.typeOf(e.Type)
	if e.Type.Path[0] == "RefCounted" {
		f.fail(e.Pos(), `objects are not counted as in Godot; write "%s Object", or name a class`, e.Operator)
	}
	n := f.expecting(e.Operand, t)
	related := t.Includes(n.Type) || n.Type.Includes(t)
	switch {
	case e.Operator == "is" && !related && (!n.Weak || n.Op == ir.Constant && n.Type != variantType):
		f.fail(e.Pos(), "this is %s, so it cannot be %s", n.Type, t)
	case e.Operator == "is":
		return f.apply(e, library.Is(t), n)
	case t.Kind.IsNullable() && (related || n.Weak):
		return f.apply(e, library.As(t), n)
	case n.Type.Enum != nil && !n.Weak && isVariable(n) && t.Kind != vm.Int && t != variantType:
		f.fail(e.Pos(), "Godot casts an enum only to an int or an enum; write %s(...)", t)
	case t.Kind.IsNumber() && t.Enum == nil && isVariable(n) && (n.Type.Kind == vm.String || n.Type == variantType):
		// Unlike an assignment, a cast reads a number from a String.
		return f.apply(e, library.NumberCast(t), n)
	case t.Elem != nil && t != vm.Plain(t.Kind) && t.Kind != vm.Packed && !t.Includes(n.Type):
		// Godot's cast leaves the collection untyped, and fails only where it is stored.
		f.fail(e.Pos(), `"as" does not give a collection a type; declare a variable of %s, and call assign() on it`, t)
	}
	cast := retyped(f.convert(retyped(n, withoutEnum(n.Type)), t), t)
	cast.Weak = t == variantType
	cast.Late = cast.Late && t == variantType
	if t == variantType && cast.Op == ir.Constant {
		cast.Type = cast.Value.Type()
	}
	return cast
}
