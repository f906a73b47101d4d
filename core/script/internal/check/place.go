package check

import (
	"slices"
	"strings"

	"github.com/salient-net/salient/core/script/internal/host"
	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/library"
	"github.com/salient-net/salient/core/script/internal/syntax"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// A place is a name, an attribute or an element, which can be read and perhaps assigned.
type place struct {
	read *ir.Node
	// write returns the statement that assigns a value of read's type. If it is nil, why says why.
	write func(value *ir.Node) *ir.Node
	why   string
	// frozen is set if the elements cannot be assigned either, and hasSetter if assigning runs code.
	frozen, hasSetter bool
	// untyped is the declaration of a variable whose type was inferred, and fixed is set if it cannot be widened.
	untyped *syntax.Variable
	fixed   bool
	// firstType is that of the first value of a variable that has no type.
	firstType *vm.Type
	// narrowing converts what is assigned to a part of a vector.
	narrowing *vm.Builtin
}

// pins are the statements that put parts of an assignment's target in variables, so that each is evaluated once. They
// are nil where a place is only read.
type pins []*ir.Node

func (p *pins) pin(n *ir.Node) *ir.Node {
	if p == nil || n.Op == ir.Constant || n.Op == ir.Variable || n.Late {
		return n
	}
	l := &ir.Local{Type: n.Type}
	*p = append(*p, &ir.Node{Op: ir.Declare, Local: l, Args: []*ir.Node{n}})
	return &ir.Node{Op: ir.Variable, At: n.At, Type: n.Type, Local: l, Weak: n.Weak}
}

func storeIn(target *ir.Node) func(*ir.Node) *ir.Node {
	return func(value *ir.Node) *ir.Node { return &ir.Node{Op: ir.Store, Args: []*ir.Node{target, value}} }
}

func (f *function) place(e syntax.Expr, p *pins) place {
	switch e := e.(type) {
	case *syntax.Identifier:
		return f.identifier(e)
	case *syntax.Attribute:
		return f.attribute(e, p)
	case *syntax.Index:
		base := f.base(e.Base, p)
		if t := base.firstType; t != nil && t != nullType && !canBeIndexed(t) {
			f.fail(e.Pos(), `this variable starts as %s, which Godot does not let be indexed; declare it with ": Variant"`, t)
		}
		return f.element(e, base, f.value(e.Key), p)
	}
	return place{read: f.value(e), why: "this is not a variable"}
}

// base is place for what an attribute or an element is taken from.
func (f *function) base(e syntax.Expr, p *pins) place {
	base := f.place(e, p)
	_, throughSelf := e.(*syntax.Attribute)
	if p != nil && base.read.Late && (throughSelf || base.hasSetter && !library.Shares(base.read.Type.Kind)) {
		// Godot copies such a member before it evaluates the value that goes into it.
		early := *base.read
		early.Late = false
		base.read = &early
	}
	base.read = p.pin(base.read)
	return base
}

func (f *function) symbolPlace(at syntax.Node, name string, s symbol) place {
	if s.value == nil && s.names == nil {
		panic(abandon{})
	}
	if s.value == nil {
		f.fail(at.Pos(), "%s is a type, and not a value; use one of its members, as in %s.new()", name, name)
	}
	n := *s.value
	n.At = at.Pos()
	return place{read: &n, why: name + " is a constant; make it a var", frozen: true}
}

// hostMember returns a member of the host's base class. An inner class sees its constants and enums.
func (f *function) hostMember(name string) *host.Member {
	for k := f.class; k != nil; k = k.outer {
		if m := k.host.Find(name); m != nil && (k == f.class || m.Constant != nil || m.Enum != nil) {
			return m
		}
	}
	return nil
}

func (f *function) identifier(e *syntax.Identifier) place {
	if l := f.findLocal(e.Name); l != nil && l.variable != nil {
		n := localNode(e, l.variable)
		n.Weak = l.untyped != nil
		return place{read: n, write: storeIn(n), untyped: l.untyped, fixed: l.fixed, firstType: l.firstType}
	} else if l != nil {
		return f.symbolPlace(e, e.Name, l.symbol)
	}
	if m := f.findMember(e.Name); m != nil {
		return f.memberPlace(e, m, nil)
	}
	if m := f.hostMember(e.Name); m != nil {
		return f.hostPlace(e, m, nil)
	}
	if v, ok := library.Constant(e.Name); ok {
		return f.symbolPlace(e, e.Name, symbol{value: retyped(f.constant(e, v), library.ConstantType(e.Name))})
	}
	switch t := f.namedType(e); {
	case t != nil:
		return f.symbolPlace(e, e.Name, symbol{names: t})
	case e.Name == "self" && f.Program.Mechanic:
		f.fail(e.Pos(), "a mechanic is not an object that can be passed around; pass the values that are needed")
	case e.Name == "self":
		return place{read: f.instance(e, "self"), why: "self is not a variable"}
	case library.Function(e.Name) != nil:
		f.fail(e.Pos(), `%s() can only be called; to pass it, write a lambda that calls it`, e.Name)
	}
	f.failUndeclared(e)
	return place{}
}

func (f *function) failUndeclared(e *syntax.Identifier) {
	if f.class != nil && f.class.host.Hint(e.Name) != "" {
		f.fail(e.Pos(), "%s cannot be used here%s", e.Name, f.class.host.Hint(e.Name))
	}
	if why := unavailable(e.Name); why != "" {
		f.fail(e.Pos(), "%s", why)
	}
	if f.class != nil && isEngineMember(f.class.engine, e.Name, false) {
		f.fail(e.Pos(), "%s is a member of Godot's %s, which the server lacks; keep a variable of your own", e.Name, f.class.engine)
	}
	f.failUnknown(e.Pos(), e.Name+" is not declared", e.Name, f.visibleNames)
}

// instance returns self for the use of a member, which a static function and a constant cannot have.
func (f *function) instance(at syntax.Node, name string) *ir.Node {
	if f.static {
		f.fail(at.Pos(), "%s belongs to an instance, so a static function or a constant cannot use it", name)
	}
	return f.self(at)
}

// memberPlace returns a member of an object, or of self if that is nil.
func (f *function) memberPlace(at syntax.Node, m *member, object *ir.Node) place {
	if m.kind == constantMember || m.kind == typeMember {
		return f.symbolPlace(at, m.name, f.resolve(m).symbol)
	}
	own := object == nil
	if !own && m.variable != nil && m.variable.tree.Static {
		f.fail(at.Pos(), "%s is static; write %s.%s", m.name, m.owner.runtime.Type, m.name)
	}
	switch static := m.function != nil && m.function.static || m.variable != nil && m.variable.tree.Static; {
	case static:
		object = f.constant(at, vm.Value{})
	case own:
		object = f.instance(at, m.name)
	}
	switch m.kind {
	case functionMember:
		return place{read: f.apply(at, library.Closure(m.function.use()), f.owner(at, m, object)), why: m.name + " is a function"}
	case signalMember:
		return place{read: f.apply(at, library.SignalOf(f.resolve(m).signal), f.owner(at, m, object)), why: m.name + " is a signal"}
	default:
		return f.variablePlace(at, f.resolve(m).variable, object, own)
	}
}

// storage returns where a variable is kept.
func (f *function) storage(at syntax.Node, v *variable, object *ir.Node) *ir.Node {
	n := &ir.Node{Op: ir.Field, At: at.Pos(), Type: v.Type, Index: v.Field, Args: []*ir.Node{object}, Weak: v.weak}
	switch {
	case v.slot != nil:
		n.Op, n.Slot = ir.State, v.slot
	case v.Static:
		n.Op = ir.Static
	}
	return n
}

func (f *function) variablePlace(at syntax.Node, v *variable, object *ir.Node, own bool) place {
	stored := f.storage(at, v, object)
	stored.Late = own && !v.Static
	p := place{read: stored, write: storeIn(stored), firstType: v.firstType}
	if v.weak && v.Type != variantType {
		p.untyped, p.fixed = v.tree, true
	}
	// Inside its own accessor, a variable's bare name is the variable itself.
	accessor := func(target *vm.Function, args ...*ir.Node) *ir.Node {
		n := &ir.Node{Op: ir.Virtual, At: at.Pos(), Type: v.Type, Function: target, Args: args, Weak: v.weak}
		if v.Static {
			n.Op = ir.Call
		}
		return n
	}
	inside := func(target *vm.Function) bool { return own && f.member != nil && f.tree.Name == target.Name }
	if v.Getter != nil && !inside(v.Getter) {
		p.read = accessor(v.Getter, object)
	}
	if v.Setter != nil && !inside(v.Setter) {
		p.hasSetter = true
		p.write = func(value *ir.Node) *ir.Node { return accessor(v.Setter, object, value) }
	}
	switch name := v.tree.Name; {
	case f.Program.Mechanic && v.exported():
		p.write, p.frozen = nil, true
		p.why = name + " is an export, which all players share; copy it to a variable and change that"
	case v.slot != nil && v.Type.Kind.IsList():
		p.write, p.why = nil, "a mechanic's array cannot be replaced; set the elements of "+name+", or call fill()"
	}
	return p
}

func (f *function) checkDialect(at syntax.Node, verb, name string, only host.Role) {
	if only != 0 && f.Program.Mechanic != (only == host.Mechanic) {
		f.fail(at.Pos(), "only a %s can %s %s", only, verb, name)
	}
}

// hostPlace returns a member of a handle or a struct, or of the base class if the receiver is nil.
func (f *function) hostPlace(at syntax.Node, m *host.Member, receiver *ir.Node) place {
	var args []*ir.Node
	switch {
	case m.Constant != nil:
		return f.symbolPlace(at, m.Name, symbol{value: f.constant(at, *m.Constant)})
	case m.Enum != nil:
		return f.symbolPlace(at, m.Name, f.enumSymbol(at, m.Enum))
	case m.Read == nil:
		f.fail(at.Pos(), "%s is a function; call it, as in %s()", m.Name, m.Name)
	case receiver == nil:
		f.instance(at, m.Name)
	default:
		args = append(args, receiver)
	}
	f.checkDialect(at, "use", m.Name, m.Only)
	p := place{read: f.apply(at, m.Read, args...), why: m.Name + " is read-only", frozen: m.Read.Result.Kind.IsList()}
	if receiver != nil {
		p.why += f.API.Find(receiver.Type.Name).Hint(m.Name)
	}
	if m.Write != nil {
		p.write = func(value *ir.Node) *ir.Node {
			f.checkDialect(at, "set", m.Name, m.SetOnly)
			return f.apply(at, m.Write, append(args, value)...)
		}
	}
	return p
}

func (f *function) attribute(e *syntax.Attribute, p *pins) place {
	if t := f.namedType(e.Base); t != nil {
		return f.typeAttribute(e, t)
	}
	if isName(e.Base, "self") && !f.static {
		if m := f.class.find(e.Name); m != nil {
			if v := m.variable; v != nil && f.member != nil && f.isAccessorOf(f.resolve(m).variable) {
				f.fail(e.Pos(), "self.%s would call this accessor again; write %s alone", e.Name, v.tree.Name)
			}
			return f.memberPlace(e, m, nil)
		}
		if m := f.class.host.Find(e.Name); m != nil {
			return f.hostPlace(e, m, nil)
		}
	}
	base := f.base(e.Base, p)
	t := base.read.Type
	found, ok := f.knownAttribute(e, base)
	if !ok {
		if t.Kind != vm.Variant && t.Kind != vm.Dictionary && !f.mayHave(t, e.Name) {
			f.failNoMember(e, t)
		}
		found = f.element(e, base, f.constant(e, vm.TextOf(vm.StringName, e.Name)), p)
	}
	if found.read.Op != ir.Constant && base.read.Weak {
		found.read.Weak = true
	}
	return found
}

func (f *function) isAccessorOf(v *variable) bool {
	return v.Getter == f.target || v.Setter == f.target
}

func (f *function) knownAttribute(e *syntax.Attribute, base place) (place, bool) {
	t := base.read.Type
	if i := library.PartIndex(t.Kind, e.Name); i >= 0 {
		return f.part(e, base, i), true
	}
	if k := f.byType[t.Class]; k != nil {
		if m := f.laidOut(k).find(e.Name); m != nil {
			return f.memberPlace(e, m, base.read), true
		}
	} else if m := f.API.Find(t.Name).Find(e.Name); m != nil {
		return f.hostPlace(e, m, base.read), true
	}
	return place{}, false
}

// mayHave reports whether an object of a type may be of a class that has a member, which Godot finds at run time.
func (f *function) mayHave(t *vm.Type, name string) bool {
	return t.Kind == vm.Object && !f.Program.Mechanic && (t.Class == nil && unavailable(name) == "" ||
		slices.ContainsFunc(f.classes, func(k *class) bool {
			return k.byName[name] != nil && f.laidOut(k).runtime.Inherits(t.Class)
		}))
}

func (f *function) failNoMember(e *syntax.Attribute, t *vm.Type) {
	if hint := f.API.Find(t.Name).Hint(e.Name); hint != "" {
		f.fail(e.Pos(), "%s has no member %s%s", t.Name, e.Name, hint)
	}
	if why := unavailable(e.Name); why != "" && t.Kind.IsNullable() {
		f.fail(e.Pos(), "%s", why)
	}
	if library.Method(t.Kind, e.Name) != nil {
		f.fail(e.Pos(), "%s is a method; call it, as in %s()", e.Name, e.Name)
	}
	problem := t.Name + " has no member " + e.Name
	if t.Class == nil {
		problem += " that scripts can use"
	}
	f.failUnknown(e.Pos(), problem, e.Name, func() []string {
		names := append(library.MethodNames(t.Kind), f.API.Find(t.Name).Names()...)
		if k := f.byType[t.Class]; k != nil {
			names = k.names()
		}
		for _, v := range t.Enum {
			names = append(names, v.Name)
		}
		for _, name := range slices.Concat(library.ConstantNames(), library.FunctionNames()) {
			if own, ok := strings.CutPrefix(name, t.Name+"."); ok {
				names = append(names, own)
			}
		}
		return names
	})
}

// typeAttribute returns a constant or a static member of a type.
func (f *function) typeAttribute(e *syntax.Attribute, t *vm.Type) place {
	for _, v := range t.Enum {
		if v.Name == e.Name {
			return f.symbolPlace(e, e.Name, symbol{value: retyped(f.constant(e, vm.IntOf(v.Value)), t)})
		}
	}
	if v, ok := library.Constant(t.Name + "." + e.Name); ok && t.Class == nil {
		return f.symbolPlace(e, e.Name, symbol{value: retyped(f.constant(e, v), library.ConstantType(t.Name+"."+e.Name))})
	}
	bound := f.API.Find(t.Name)
	if k := f.byType[t.Class]; k != nil {
		bound = k.host
		if m := k.find(e.Name); m != nil {
			// With no instance, only what a static function could name is left.
			static := *f
			static.static = true
			return static.memberPlace(e, m, nil)
		}
	}
	if m := bound.Find(e.Name); m != nil && (m.Constant != nil || m.Enum != nil) {
		return f.hostPlace(e, m, nil)
	}
	f.failNoMember(e, t)
	return place{}
}
