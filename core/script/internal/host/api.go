package host

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/script/internal/vm"
)

// An API is a host's classes, checked and ready for the compiler. Nothing changes it once it is made.
type API struct{ classes []*Bound }

// A Bound is a declared class with its types resolved.
type Bound struct {
	Class
	Base *Bound
	Type *vm.Type
	// Members include the inherited ones.
	Members []*Member
}

// A Member is one name of a class. One of Constant, Enum, Read, Call and Hook is set.
type Member struct {
	Name          string
	Only, SetOnly Role
	Constant      *vm.Value
	Enum          *vm.Type
	Read, Write   *vm.Builtin
	Call          *vm.Builtin
	// Lookups has the table of each of Call's parameters, or "".
	Lookups []string
	// Hook has the signature of a hook, and Header the same as a line of GDScript.
	Hook   *vm.Builtin
	Header string
}

// Find returns a class, or nil. A nil API has none.
func (a *API) Find(name string) *Bound {
	for _, class := range a.Classes() {
		if class.Name == name {
			return class
		}
	}
	return nil
}

// Classes returns every class.
func (a *API) Classes() []*Bound {
	if a == nil {
		return nil
	}
	return a.classes
}

// IsBase reports whether scripts extend it.
func (b *Bound) IsBase() bool { return b.Role == Mechanic || b.Role == Mode }

// Find returns a member, or nil. A nil class has none.
func (b *Bound) Find(name string) *Member {
	if b == nil {
		return nil
	}
	if i := slices.IndexFunc(b.Members, func(m *Member) bool { return m.Name == name }); i >= 0 {
		return b.Members[i]
	}
	return nil
}

// Hint returns what the class or one of its bases says to write in place of a name, after a semicolon, or "".
func (b *Bound) Hint(name string) string {
	for ; b != nil; b = b.Base {
		if hint, found := b.Hints[name]; found {
			return "; " + hint
		}
	}
	return ""
}

// Names returns those of its members.
func (b *Bound) Names() (names []string) {
	if b == nil {
		return nil
	}
	for _, member := range b.Members {
		names = append(names, member.Name)
	}
	return names
}

// A binder resolves the members of one class, and keeps the first problem.
type binder struct {
	api   *API
	class *Bound
	err   error
}

// New checks a host's classes.
func New(classes ...Class) (*API, error) {
	b := binder{api: &API{}}
	for _, class := range classes {
		b.declare(class)
	}
	for _, b.class = range b.api.classes {
		if b.class.Base != nil {
			b.inherit()
		}
		b.bindMembers()
	}
	if b.err != nil {
		return nil, b.err
	}
	return b.api, nil
}

func (b *binder) require(ok bool, format string, values ...any) {
	if !ok && b.err == nil {
		b.err = fmt.Errorf("script class %s: %s", b.class.Name, fmt.Sprintf(format, values...))
	}
}

func (b *binder) declare(class Class) {
	b.class = &Bound{Class: class, Base: b.api.Find(class.Extends)}
	b.require(class.Role >= Mechanic && class.Role <= StructClass, "it needs a Role")
	b.require(b.api.Find(class.Name) == nil && vm.Named(class.Name) == nil, "its name is taken")
	b.require(b.class.Base == nil || b.class.IsBase() && b.class.Base.Role == class.Role,
		"only a base class can extend another, of its own role")
	b.class.Type = &vm.Type{Kind: vm.Handle, Name: class.Name}
	if class.Role == StructClass {
		b.class.Type.Kind = vm.Struct
	}
	b.class.Type.Class = &vm.Class{Type: b.class.Type, Members: map[string]*vm.Member{}}
	for _, enum := range class.Enums {
		t := &vm.Type{Kind: vm.Int, Name: class.Name + "." + enum.Name, Enum: []vm.EnumValue{}}
		for i, name := range enum.Values {
			t.Enum = append(t.Enum, vm.EnumValue{Name: name, Value: int64(i)})
		}
		b.add(&Member{Name: enum.Name, Enum: t}, nil)
	}
	b.api.classes = append(b.api.classes, b.class)
}

func (b *binder) inherit() {
	for _, member := range b.class.Base.Members {
		b.add(member, nil)
	}
}

// add gives the class a member, and what code with no static type finds under its name.
func (b *binder) add(member *Member, dynamic *vm.Member) {
	b.require(b.class.Find(member.Name) == nil, "%s is declared twice", member.Name)
	b.class.Members = append(b.class.Members, member)
	if dynamic != nil {
		b.class.Type.Class.Members[member.Name] = dynamic
	}
}

func (b *binder) typeNamed(name string) *vm.Type {
	if name == "" {
		return vm.Plain(vm.Void)
	}
	if elem, ok := strings.CutPrefix(name, "Array["); ok {
		return vm.ArrayOf(b.typeNamed(strings.TrimSuffix(elem, "]")))
	}
	if t := vm.Named(name); t != nil {
		return t
	}
	if class := b.api.Find(name); class != nil && !class.IsBase() {
		return class.Type
	}
	owner, enum := b.class, name
	if class, rest, ok := strings.Cut(name, "."); ok {
		owner, enum = b.api.Find(class), rest
	}
	if member := owner.Find(enum); member != nil && member.Enum != nil {
		return member.Enum
	}
	b.require(false, "the type %q is unknown", name)
	return vm.Plain(vm.Variant)
}

// constant converts a Go value to a type, or if that is Variant keeps its own.
func (b *binder) constant(name string, x any, t *vm.Type) vm.Value {
	v, err := ValueOf(x)
	b.require(err == nil, "%s: %v", name, err)
	adopt := &vm.Builtin{Run: func(m *vm.Machine, a []vm.Value) vm.Value { return m.Adopt(a[0], t) }}
	v, problem := vm.NewFolder(vm.Limits{Steps: 1 << 20, MemoryBytes: 1 << 20}).Fold(adopt, []vm.Value{v})
	b.require(problem == "", "%s: %s", name, problem)
	vm.Freeze(v)
	return v
}

func (b *binder) bindMembers() {
	for _, constant := range b.class.Constants {
		v := b.constant(constant.Name, constant.Value, vm.Plain(vm.Variant))
		b.add(&Member{Name: constant.Name, Constant: &v}, &vm.Member{Constant: &v})
	}
	for _, property := range b.class.Properties {
		b.bindProperty(property)
	}
	for _, method := range b.class.Methods {
		b.require(method.Func != nil && b.class.Role != StructClass, "%s needs a Func, and cannot be a struct's", method.Name)
		member := &Member{Name: method.Name, Only: method.Only}
		member.Call, member.Lookups = b.builtin(method)
		if strings.Join(member.Lookups, "") != "" {
			b.add(member, nil)
		} else {
			b.add(member, &vm.Member{Native: member.Call})
		}
	}
	for _, hook := range b.class.Hooks {
		b.require(b.class.IsBase(), "only a base class can have the hook %s", hook.Name)
		method := Method{Name: hook.Name, Params: hook.Params, Result: hook.Result}
		signature, _ := b.builtin(method)
		b.add(&Member{Name: hook.Name, Hook: signature, Header: header(method)}, nil)
	}
}

func (b *binder) bindProperty(p Property) {
	member := &Member{Name: p.Name, Only: p.Only, SetOnly: p.SetOnly}
	t := b.typeNamed(p.Type)
	if class := b.class.Type.Class; b.class.Role == StructClass {
		b.require(p.Get == nil && p.Set == nil && t.Elem == nil, "%s is a field, which has no Get or Set and is no array", p.Name)
		member.Read = field(b.class.Type, len(class.Fields), t)
		class.Fields = append(class.Fields, t)
	} else {
		b.require(p.Get != nil, "%s needs a Get", p.Name)
		member.Read, _ = b.builtin(Method{Name: p.Name, Result: p.Type, Only: p.Only, Func: p.Get})
	}
	if t.Kind.IsList() {
		// The array is a copy, so a change to it would be lost.
		get := member.Read.Run
		member.Read.Run = func(m *vm.Machine, args []vm.Value) vm.Value {
			list := get(m, args)
			vm.Freeze(list)
			return list
		}
	}
	if p.Set != nil {
		setter := Method{Name: p.Name, Params: []Param{{Type: p.Type}}, Only: max(p.Only, p.SetOnly), Func: p.Set}
		member.Write, _ = b.builtin(setter)
	}
	b.add(member, &vm.Member{Type: t, Read: member.Read, Write: member.Write})
}

func field(owner *vm.Type, index int, t *vm.Type) *vm.Builtin {
	return &vm.Builtin{Params: []*vm.Type{owner}, Result: t, Run: func(m *vm.Machine, a []vm.Value) vm.Value {
		if a[0].Kind() == vm.Nil {
			m.Fail(vm.NullProblem)
		}
		return a[0].Items()[index]
	}}
}

func (b *binder) builtin(method Method) (builtin *vm.Builtin, lookups []string) {
	builtin = &vm.Builtin{Name: method.Name, Result: b.typeNamed(method.Result), Variadic: method.Variadic}
	if b.class.Role == HandleClass {
		builtin.Params, lookups = []*vm.Type{b.class.Type}, []string{""}
	}
	for _, param := range method.Params {
		t := b.typeNamed(param.Type)
		b.require(t.Kind != vm.Void, "a parameter of %s has no type", method.Name)
		b.require(param.Lookup == "" || t.Kind == vm.StringName, "%s: only a StringName can be looked up", method.Name)
		b.require(param.Default != nil || builtin.Defaults == nil, "%s: %s needs a default", method.Name, param.Name)
		builtin.Params = append(builtin.Params, t)
		lookups = append(lookups, param.Lookup)
		if param.Default != nil {
			builtin.Defaults = append(builtin.Defaults, b.constant(method.Name, param.Default, t))
		}
	}
	builtin.Run = native(b.class, method.Name, method, builtin.Result)
	return builtin, lookups
}
