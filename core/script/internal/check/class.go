package check

import (
	"cmp"
	"path"
	"slices"

	"github.com/salient-net/salient/core/script/internal/diag"
	"github.com/salient-net/salient/core/script/internal/host"
	"github.com/salient-net/salient/core/script/internal/syntax"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// A class is a file or an inner class.
type class struct {
	tree    *syntax.Class
	runtime *vm.Class
	outer   *class
	members []*member
	byName  map[string]*member
	// unnamedEnum is the type of the values of its enums that have no name.
	unnamedEnum *vm.Type

	// The rest is known once the class is laid out, which needs only names.
	layout progress
	base   *class
	// host is the host's base class, and engine the class of Godot at the root.
	host   *host.Bound
	engine string
	// depth counts its base classes, and size its members with theirs.
	depth, size int
	// methods has the function in each slot.
	methods []*function

	// setStatics gives its static variables their first values.
	setStatics   *vm.Function
	staticsAdded bool
	// usesSelfEarly is set if the first value of a variable may run a method of the object.
	usesSelfEarly bool
}

// A memberKind is the sort of a member.
type memberKind uint8

const (
	variableMember memberKind = iota
	constantMember
	// A typeMember is an inner class, an enum, or a constant that names a type.
	typeMember
	functionMember
	signalMember
)

// A member is one name of a class.
type member struct {
	name  string
	kind  memberKind
	tree  syntax.Node
	owner *class
	state progress

	// symbol is that of a constant or a type.
	symbol
	function *function
	signal   *vm.SignalType
	variable *variable
	// enum is the enum that a constant is a value of, and index its place there.
	enum  *enum
	index int
}

func (c *checker) declareClass(at diag.Position, tree *syntax.Class, outer *class) *class {
	if len(c.classes) == maxClasses {
		c.fail(at, "a script and its helpers can have %d classes at most; merge some", maxClasses)
	}
	t := &vm.Type{Kind: vm.Object, Name: cmp.Or(tree.Name, path.Base(tree.File))}
	t.Class = &vm.Class{Type: t, Members: map[string]*vm.Member{}}
	t.Class.Path = tree.File
	if outer != nil {
		t.Class.Path = outer.runtime.Path + "::" + tree.Name
	}
	k := &class{tree: tree, runtime: t.Class, outer: outer, byName: map[string]*member{}}
	k.unnamedEnum = vm.NewEnum("an unnamed enum")
	c.classes = append(c.classes, k)
	c.byType[k.runtime] = k
	if tree.Name != "" && c.isTypeName(tree.Name) {
		c.report(tree.Pos(), "%s is the name of a built-in type; choose another", tree.Name)
	}
	for _, node := range tree.Members {
		c.declareMember(k, node)
	}
	return k
}

func (c *checker) isTypeName(name string) bool {
	return vm.Named(name) != nil || c.API.Find(name) != nil || isEngineClass(name) || slices.Contains(missingTypes, name)
}

func (c *checker) declareMember(k *class, node syntax.Node) {
	switch tree := node.(type) {
	case *syntax.Variable:
		if tree.Constant {
			c.add(k, &member{name: tree.Name, kind: constantMember, tree: tree})
			return
		}
		m := c.add(k, &member{name: tree.Name, kind: variableMember, tree: tree, variable: &variable{tree: tree}})
		for _, accessor := range []syntax.Node{tree.Getter, tree.Setter} {
			if f, ok := accessor.(*syntax.Function); ok {
				c.declareFunction(k, f, tree.Static).property = m
			}
		}
	case *syntax.Function:
		c.declareFunction(k, tree, tree.Static)
	case *syntax.Signal:
		c.add(k, &member{name: tree.Name, kind: signalMember, tree: tree, signal: &vm.SignalType{Name: tree.Name}})
	case *syntax.Class:
		inner := c.declareClass(tree.Pos(), tree, k)
		c.add(k, &member{name: tree.Name, kind: typeMember, tree: tree, state: resolved, symbol: symbol{names: inner.runtime.Type}})
	case *syntax.Enum:
		e := &enum{tree: tree, owner: k}
		if tree.Name != "" {
			e.typ = vm.NewEnum(tree.Name)
			c.add(k, &member{name: tree.Name, kind: typeMember, tree: tree, enum: e})
			return
		}
		for i, v := range tree.Values {
			c.add(k, &member{name: v.Name, kind: constantMember, tree: v, enum: e, index: i})
		}
	}
}

func (c *checker) declareFunction(k *class, tree *syntax.Function, static bool) *function {
	f := c.newFunction(k, tree, static)
	f.member = c.add(k, &member{name: tree.Name, kind: functionMember, tree: tree, function: f})
	return f
}

func (c *checker) add(k *class, m *member) *member {
	m.owner = k
	if first := k.byName[m.name]; first != nil {
		c.report(m.tree.Pos(), "%s is already declared on line %d; rename one", m.name, first.tree.Pos().Line)
		return m
	}
	if m.kind != functionMember && c.isTypeName(m.name) {
		c.report(m.tree.Pos(), "%s is the name of a built-in type; choose another", m.name)
	}
	k.byName[m.name] = m
	k.members = append(k.members, m)
	return m
}

// find returns a member, which may be inherited, or nil.
func (k *class) find(name string) *member {
	for ; k != nil; k = k.base {
		if m := k.byName[name]; m != nil {
			return m
		}
	}
	return nil
}

// names returns those of its members, and of those that it inherits.
func (k *class) names() []string {
	names := k.host.Names()
	for ; k != nil; k = k.base {
		for _, m := range k.members {
			names = append(names, m.name)
		}
	}
	return names
}

// laidOut returns a class with its base, and the places of its variables, methods and signals.
func (c *checker) laidOut(k *class) *class {
	c.once(&k.layout, k.tree.Pos(), "the class "+k.runtime.Type.Name, func() {
		c.resolveBase(k)
		k.size += len(k.members)
		if k.size > maxMembers || k.depth > maxChain {
			c.fail(k.tree.Pos(), "a class can have %d members and %d base classes at most; split it", maxMembers, maxChain)
		}
		for _, m := range k.members {
			c.try(func() { c.checkRedefinition(m) })
			c.place(k, m)
		}
	})
	return k
}

func (c *checker) resolveBase(k *class) {
	name := k.tree.Extends
	k.engine = "RefCounted"
	if name == nil {
		return
	}
	if k.tree.ExtendsPath == "" && len(name.Path) == 1 {
		if slices.Contains(engineBases, name.Path[0]) {
			k.engine = name.Path[0]
			return
		}
		if bound := c.API.Find(name.Path[0]); bound != nil && bound.IsBase() {
			k.host, k.engine = bound, "Node"
			for ; bound != nil; bound = bound.Base {
				if slices.Contains(engineBases, bound.Extends) {
					k.engine = bound.Extends
				}
			}
			return
		}
	}
	t := c.baseType(k, name)
	if c.byType[t.Class] == nil {
		c.fail(name.Pos(), "%s cannot be extended", t)
	}
	base := c.laidOut(c.byType[t.Class])
	k.base, k.runtime.Base = base, base.runtime
	k.host, k.engine = base.host, base.engine
	k.depth, k.size = base.depth+1, base.size
	k.methods = slices.Clone(base.methods)
	k.runtime.Fields = slices.Clone(base.runtime.Fields)
	k.runtime.Signals = slices.Clone(base.runtime.Signals)
}

func (c *checker) baseType(k *class, name *syntax.TypeName) *vm.Type {
	if k.tree.ExtendsPath != "" {
		return c.nestedType(name.Pos(), c.preload(name.Pos(), k.tree.ExtendsPath).runtime.Type, name.Path)
	}
	// A file may extend one of its own inner classes.
	if m := k.byName[name.Path[0]]; m != nil && m.kind == typeMember {
		return c.nestedType(name.Pos(), c.resolve(m).names, name.Path[1:])
	}
	return c.newFunction(k.outer, nil, true).typeOf(name)
}

func (c *checker) checkRedefinition(m *member) {
	k, at := m.owner, m.tree.Pos()
	inherited, declared := k.base.find(m.name), k.host.Find(m.name)
	isFunction := m.kind == functionMember
	switch {
	case inherited != nil && (!isFunction || inherited.kind != functionMember):
		c.fail(at, "%s is already a member of %s; rename it", m.name, inherited.owner.runtime.Type)
	case inherited != nil && inherited.function.static != m.function.static:
		c.fail(at, "%s must be static in both this class and %s, or in neither", m.name, inherited.owner.runtime.Type)
	case declared != nil && (!isFunction || declared.Hook == nil || m.function.static):
		c.fail(at, "%s is already a member of %s; rename it", m.name, k.host.Name)
	case declared != nil:
	case isFunction && m.name == "_static_init" && !m.function.static:
		c.fail(at, `_static_init must be declared "static func _static_init() -> void"`)
	case isEngineMember(k.engine, m.name, isFunction):
		c.fail(at, "%s is already a member of Godot's %s; rename it", m.name, k.engine)
	case isFunction && slices.Contains(objectCallbacks, m.name):
		c.fail(at, "%s would never be called, since Godot does not run this script; use an ordinary function", m.name)
	case isFunction && k.host != nil && slices.Contains(nodeCallbacks, m.name):
		c.fail(at, "%s would never be called, since Godot does not run this script; use one of %s", m.name, hookList(k.host))
	}
}

func (c *checker) place(k *class, m *member) {
	runtime := &vm.Member{}
	switch m.kind {
	case variableMember:
		runtime = &m.variable.Member
		runtime.Static = m.variable.tree.Static
		types := &k.runtime.Fields
		if runtime.Static {
			types = &c.Program.Statics
		}
		runtime.Field = len(*types)
		*types = append(*types, variantType)
	case signalMember:
		m.signal.Index = len(k.runtime.Signals)
		k.runtime.Signals = append(k.runtime.Signals, m.signal)
		runtime.Signal = m.signal
	case functionMember:
		f := m.function
		runtime.Method = f.target
		if inherited := k.base.find(m.name); !f.static && inherited != nil && inherited.function != nil {
			f.overrides = inherited.function
			f.target.Slot = inherited.function.target.Slot
		}
		if f.target.Slot >= 0 {
			k.methods[f.target.Slot] = f
		} else if !f.static {
			f.target.Slot = len(k.methods)
			k.methods = append(k.methods, f)
		}
	case constantMember, typeMember:
		return
	}
	k.runtime.Members[m.name] = runtime
}

// checkClass resolves every member of a class, and queues its functions.
func (c *checker) checkClass(k *class) {
	c.laidOut(k)
	for _, m := range k.members {
		c.try(func() {
			c.resolve(m)
			if m.kind == functionMember {
				m.function.use()
			}
		})
	}
	for _, f := range k.methods {
		if f.tree.Abstract && !k.tree.Abstract {
			c.report(k.tree.Pos(), "%s must implement %s(), or be marked @abstract", k.runtime.Type, f.tree.Name)
		}
	}
	if !c.Program.Mechanic {
		k.runtime.SetFields = c.initializer(k, false)
		k.setStatics = c.initializer(k, true)
	}
}
