package check

import (
	"slices"

	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/library"
	"github.com/salient-net/salient/core/script/internal/syntax"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// A symbol is a constant, or the name of a type. An enum is both, since its name is also a dictionary.
type symbol struct {
	value *ir.Node
	names *vm.Type
}

// A variable is a member variable.
type variable struct {
	vm.Member
	tree *syntax.Variable
	// weak is set if the script gives it no type, and firstType is then that of its first value.
	weak      bool
	firstType *vm.Type
	// first is its first value, if that is a constant, and args are the arguments of its annotation.
	first *vm.Value
	args  []vm.Value
	// initializer is what first was evaluated from.
	initializer *ir.Node
	// slot is its place in a mechanic's state.
	slot *vm.Slot
}

func (v *variable) exported() bool { return len(v.tree.Annotations) > 0 }

// An enum works out its values in order, as far as they are needed.
type enum struct {
	tree  *syntax.Enum
	owner *class
	// typ is nil if it has no name.
	typ    *vm.Type
	values []vm.EnumValue
	busy   bool
}

// resolve returns a member with its type, and with its value if it is a constant.
func (c *checker) resolve(m *member) *member {
	c.once(&m.state, m.tree.Pos(), m.name, func() {
		scope := c.newFunction(m.owner, nil, true)
		switch {
		case m.enum != nil && m.kind == typeMember:
			c.enumUpTo(m.enum, len(m.enum.tree.Values))
			m.symbol = scope.enumSymbol(m.tree, m.enum.typ)
		case m.enum != nil:
			c.enumUpTo(m.enum, m.index+1)
			m.value = retyped(scope.constant(m.tree, vm.IntOf(m.enum.values[m.index].Value)), m.owner.unnamedEnum)
		case m.kind == constantMember:
			m.symbol = scope.constantSymbol(m.tree.(*syntax.Variable))
		case m.kind == functionMember:
			m.function.resolveSignature()
		case m.kind == signalMember:
			scope.resolveSignal(m)
		default:
			c.resolveVariable(m)
		}
		if m.value != nil {
			m.owner.runtime.Members[m.name] = &vm.Member{Constant: &m.value.Value}
		}
	})
	return m
}

func (c *checker) enumUpTo(e *enum, count int) {
	if len(e.values) >= count {
		return
	}
	if e.busy {
		c.fail(e.tree.Pos(), "a value of this enum depends on a later one; reorder them")
	}
	e.busy = true
	scope := c.newFunction(e.owner, nil, true)
	for i, tree := range e.tree.Values[:count] {
		if i == len(e.values) {
			e.values = append(e.values, vm.EnumValue{Name: tree.Name, Value: scope.enumValue(tree, e.values)})
		}
		if e.typ != nil {
			scope.bind(tree, &local{symbol: symbol{value: scope.constant(tree, vm.IntOf(e.values[i].Value))}})
			e.typ.Enum = e.values
		}
	}
	e.busy = false
}

func (f *function) enumValue(tree *syntax.Variable, before []vm.EnumValue) int64 {
	switch {
	case len(before) == maxMembers:
		f.fail(tree.Pos(), "an enum can have %d values at most", maxMembers)
	case tree.Value != nil:
		v := f.constantOf(tree.Value, nil)
		if v.Type.Kind != vm.Int {
			f.fail(v.At, "the value of an enum must be an int, but this is %s", v.Type)
		}
		return v.Value.Int()
	case len(before) > 0:
		return before[len(before)-1].Value + 1
	}
	return 0
}

func (f *function) enumSymbol(at syntax.Node, t *vm.Type) symbol {
	f.spend(at.Pos(), len(t.Enum))
	var pairs []vm.Value
	for _, v := range t.Enum {
		pairs = append(pairs, vm.TextOf(vm.String, v.Name), vm.IntOf(v.Value))
	}
	table := f.fold(at.Pos(), library.DictionaryLiteral(vm.Plain(vm.Dictionary)), pairs)
	vm.Freeze(table)
	return symbol{value: f.constant(at, table), names: t}
}

// constantSymbol evaluates a const.
func (f *function) constantSymbol(tree *syntax.Variable) symbol {
	if t := f.namedType(tree.Value); t != nil && t.Enum != nil {
		return f.enumSymbol(tree, t)
	} else if t != nil && t.Class != nil {
		return symbol{names: t}
	}
	var t *vm.Type
	if tree.Type != nil {
		t = f.typeOf(tree.Type)
	}
	value := f.constantOf(tree.Value, t)
	value.Weak = value.Weak && (t == nil || t == variantType)
	if tree.Infer && value.Weak {
		f.inferred(tree, value)
	}
	return symbol{value: value}
}

// constantOf evaluates a constant expression, as a type if one is given. Its collections are read-only.
func (f *function) constantOf(e syntax.Expr, t *vm.Type) *ir.Node {
	outer := f.inConstant
	f.inConstant = true
	defer func() { f.inConstant = outer }()
	n := f.valueAs(e, t)
	v, ok := f.evaluate(n)
	if !ok || !reducible(e) {
		f.fail(n.At, "this must be a constant; use literals, constants, operators and maths functions, or make it a var")
	}
	return f.frozen(n, v)
}

// frozen returns a constant with the value that a node has been found to have.
func (f *function) frozen(n *ir.Node, v vm.Value) *ir.Node {
	vm.Freeze(v)
	constant := f.constant(syntax.At(n.At), v)
	if n.Type.Enum != nil {
		constant.Type = n.Type
	}
	constant.Weak = n.Weak
	return constant
}

func (f *function) resolveSignal(m *member) {
	for _, param := range m.tree.(*syntax.Signal).Params {
		t := variantType
		if param.Type != nil {
			t = f.typeOf(param.Type)
		}
		if f.Program.Mechanic && t.Kind.Words() == 0 {
			f.fail(param.Pos(), "a mechanic's signal cannot carry %s; give %s one of the types %s", t, param.Name, stateTypes)
		}
		m.signal.Params = append(m.signal.Params, t)
	}
}

const stateTypes = "bool, int, float, an enum, StringName, Vector2, Vector3, a player or an entity"

func (c *checker) resolveVariable(m *member) {
	v, tree := m.variable, m.variable.tree
	c.laidOut(m.owner)
	f := c.newFunction(m.owner, nil, tree.Static)
	f.inConstant = true
	var first *ir.Node
	if tree.Type != nil {
		v.Type = f.typeOf(tree.Type)
	}
	if _, isLambda := tree.Value.(*syntax.Function); tree.Value != nil && (!isLambda || tree.Type == nil) {
		// This finds a variable that depends on itself. The initializer of a mode's class checks it again, as code.
		first = f.valueAs(tree.Value, v.Type)
	}
	switch {
	case v.Type != nil:
	case tree.Infer:
		v.Type = f.inferred(tree, first)
	case tree.Value == nil:
		c.fail(tree.Pos(), `%s has no type; write one, as in "var %s: int"`, tree.Name, tree.Name)
	case c.Program.Mechanic:
		v.Type, v.weak = withoutEnum(first.Type), true
	default:
		v.Type, v.weak = variantType, true
		v.firstType = first.Type
	}
	if tree.Value == nil {
		first = implicit(f.apply(tree, library.Zero(v.Type)))
	}
	if first != nil && (v.exported() || c.Program.Mechanic) {
		if value, ok := f.evaluate(first); ok {
			vm.Freeze(value)
			v.first, v.initializer = &value, first
		}
	}
	for _, annotation := range tree.Annotations {
		v.args = f.annotationArguments(annotation, v)
	}
	if c.Program.Mechanic {
		c.placeInMechanic(v)
	}
	v.Getter, v.Setter = c.accessor(m, tree.Getter), c.accessor(m, tree.Setter)
}

func (f *function) annotationArguments(a *syntax.Annotation, v *variable) (args []vm.Value) {
	if a.Name == "export_custom" {
		return nil // its arguments are constants of Godot's inspector
	}
	for _, arg := range a.Args {
		args = append(args, f.constantOf(arg, nil).Value)
	}
	t := v.Type
	if t.Kind.IsList() {
		t = t.Elem
	}
	switch k := f.byType[t.Class]; {
	case k != nil && f.laidOut(k).engine == "RefCounted":
		f.fail(a.Pos(), "Godot cannot export an object of %s; export its values, or make it extend Resource", t)
	case a.Name == "export" && len(args) > 0:
		f.fail(a.Pos(), "@export takes no arguments; for a range, write @export_range")
	case a.Name == "export_range" && (len(args) < 2 || !args[0].Kind().IsNumber() || !args[1].Kind().IsNumber()):
		f.fail(a.Pos(), "@export_range needs the least and the greatest value, as in @export_range(0, 10)")
	case a.Name == "export_range" && !t.Kind.IsNumber() && t.Kind != vm.Variant:
		f.fail(a.Pos(), "@export_range needs an int or a float, but %s is %s", v.tree.Name, v.Type)
	case a.Name == "export_enum" && slices.ContainsFunc(args, func(v vm.Value) bool { return !v.Kind().IsText() }):
		f.fail(a.Pos(), "the arguments of @export_enum must be strings")
	}
	return args
}

func (c *checker) placeInMechanic(v *variable) {
	name, at := v.tree.Name, v.tree.Pos()
	elem := v.Type
	if elem.Kind.IsList() {
		elem = elem.Elem
	}
	switch {
	case v.Static:
		c.fail(at, "a mechanic cannot use a static variable, which would not be rolled back; make %s a var or a const", name)
	case v.Type == vm.Plain(vm.Array):
		c.fail(at, `a mechanic's array needs a type for its elements, as in "var %s: Array[int] = [0, 0, 0]"`, name)
	case elem.Kind.Words() == 0:
		c.fail(at, "a mechanic cannot keep %s; give %s one of the types %s, or an array of one", v.Type, name, stateTypes)
	case v.first == nil:
		c.fail(at, "the first value of a mechanic's variable must be a constant; set %s in a hook", name)
	case v.exported() && (v.tree.Getter != nil || v.tree.Setter != nil):
		c.fail(at, "a mechanic's export cannot have a getter or a setter; limit %s with @export_range", name)
	case v.exported():
	case elem == v.Type:
		v.slot = &vm.Slot{Type: v.Type, Count: 1}
	case len(v.first.Items()) == 0:
		c.fail(at, "a mechanic's array keeps the size that it starts with; give %s its elements, as in [0, 0, 0]", name)
	default:
		v.slot = &vm.Slot{Type: v.Type, Count: len(v.first.Items())}
	}
}

// accessor returns the function of a getter or a setter, or nil. The function's signature is checked with its body.
func (c *checker) accessor(m *member, tree syntax.Node) *vm.Function {
	var name string
	switch tree := tree.(type) {
	case *syntax.Function:
		name = tree.Name
	case *syntax.Identifier:
		name = tree.Name
	default:
		return nil
	}
	found := m.owner.find(name)
	if found == nil || found.kind != functionMember || found.function.static != m.variable.Static {
		c.fail(tree.Pos(), "%s is not a function of this class that is static just if %s is", name, m.name)
	}
	c.accessors = append(c.accessors, func() { c.checkAccessor(m, tree, c.resolve(found).function.target) })
	return found.function.target
}

func (c *checker) checkAccessor(m *member, tree syntax.Node, f *vm.Function) {
	t := m.variable.Type
	if tree == m.variable.tree.Getter && (len(f.Params) != 0 || !t.Includes(f.Result)) {
		c.fail(tree.Pos(), `the getter of %s must be declared "func %s() -> %s"`, m.name, f.Name, t)
	}
	if tree == m.variable.tree.Setter && (len(f.Params) != 1 || !f.Params[0].Includes(t)) {
		c.fail(tree.Pos(), `the setter of %s must be declared "func %s(value: %s)"`, m.name, f.Name, t)
	}
}

// initializer returns the function that gives a class's variables their first values, or nil if it needs none.
func (c *checker) initializer(k *class, static bool) *vm.Function {
	f := c.newFunction(k, &syntax.Function{At: k.tree.At, Name: "@initializer"}, static)
	var body []*ir.Node
	for _, m := range k.members {
		if v := m.variable; v != nil && v.Static == static && v.tree.Value != nil && m.state == resolved {
			c.try(func() {
				value := f.valueAs(v.tree.Value, v.Type)
				k.usesSelfEarly = k.usesSelfEarly || !static && !c.again && len(c.errors) == 0 && usesSelf(value, f.inputs[0])
				body = append(body, &ir.Node{Op: ir.Store, Args: []*ir.Node{f.storage(v.tree, v, f.self(v.tree)), value}})
			})
		}
	}
	if m := k.byName["_static_init"]; static && m != nil && m.function != nil && m.function.static {
		body = append(body, f.callFunction(m.tree, m.function, f.self(m.tree), nil))
	}
	if len(body) == 0 {
		return nil
	}
	f.emit(block(body...))
	return f.target
}
