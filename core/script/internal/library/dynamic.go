package library

import (
	"math"
	"strings"

	"github.com/salient-net/salient/core/script/internal/vm"
)

// apply calls a builtin with arguments that nobody has checked.
func apply(m *machine, b *builtin, args []value) value {
	most := len(b.Params)
	if b.Variadic {
		most = math.MaxInt32
	}
	m.CheckCount(b.Name, len(args), len(b.Params)-len(b.Defaults), most)
	frame := m.Push(max(len(args), len(b.Params)))
	copy(frame, args)
	isMethod := len(args) > 0 && methods[args[0].Kind()][b.Name] == b
	for i, param := range b.Params {
		switch {
		case i >= len(args):
			frame[i] = b.Defaults[i-len(b.Params)+len(b.Defaults)]
		case param == intType && isMethod:
			frame[i] = IntArgument.Run(m, args[i:])
		case param == floatType && isMethod && args[0].Kind().Parts() > 0:
			frame[i] = asFloatPart.Run(m, args[i:])
		default:
			frame[i] = m.Convert(args[i], param)
		}
	}
	result := b.Run(m, frame)
	m.Pop(frame)
	return result
}

// Dispatch returns a builtin that chooses among overloads at run time.
func Dispatch(name string, overloads []*vm.Builtin) *vm.Builtin {
	b := variadic(raw(func(m *machine, a []value) value {
		m.Spend(int64(4 * len(overloads)))
		chosen := Choose(overloads, len(a), func(i int) *vm.Type { return a[i].Type() })
		if chosen == nil {
			m.Fail("%s() cannot take %s", name, Describe(len(a), func(i int) *vm.Type { return a[i].Type() }))
		}
		return apply(m, chosen, a)
	}, overloads[0].Result))
	for _, other := range overloads {
		if other.Result != b.Result || other.Weak {
			b.Result = variantType
		}
	}
	b.Name, b.Pure = name, overloads[0].Pure
	return b
}

// Describe lists the types of some arguments.
func Describe(count int, typeOf func(i int) *vm.Type) string {
	names := make([]string, count)
	for i := range names {
		names[i] = typeOf(i).Name
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// member returns a member of an object, a handle or a struct, or fails.
func member(m *machine, v value, name string) *vm.Member {
	if v.Kind() == vm.Nil {
		m.Fail(vm.NullProblem)
	}
	m.Spend(lookupSteps)
	found := v.Type().Class.Find(name)
	if found == nil {
		m.Fail("%s has no member %.60q", v.Type(), name)
	}
	return found
}

// CallByName returns the builtin that calls a method of a value whose type is not known. used is set if the
// script uses the result.
func CallByName(name string, used bool) *vm.Builtin {
	var byKind [vm.Variant]*builtin
	for kind := range vm.Variant {
		byKind[kind] = methods[kind][name]
	}
	return variadic(raw(func(m *machine, a []value) value {
		if b := byKind[a[0].Kind()]; b != nil {
			if used && b.Result == voidType {
				m.Fail("%s() returns nothing, so it has no value to use", name)
			}
			return apply(m, b, a)
		}
		switch found := member(m, a[0], name); {
		case found.Native != nil:
			return apply(m, found.Native, a)
		case found.Method != nil:
			return m.Invoke(found.Method, a[0], a[1:]...)
		}
		m.Fail("%q of %s is not a method", name, a[0].Type())
		return value{}
	}, variantType, variantType))
}

func index(m *machine, key value) int64 {
	if !key.Kind().IsNumber() {
		m.Fail("an index must be a number, but this is %s", key.Type())
	}
	return m.Convert(key, intType).Int()
}

func partIndex(m *machine, v, key value) int {
	if !key.Kind().IsText() {
		i := index(m, key)
		if i < 0 {
			m.Fail("the index of a vector's part cannot be negative")
		}
		return m.Place(i, v.Kind().Parts())
	}
	i := PartIndex(v.Kind(), key.Text())
	if i < 0 {
		m.Fail("%s has no member %.60q", v.Type(), key.Text())
	}
	return i
}

// get is base[key], and with a StringName also base.key.
func get(m *machine, a []value) value {
	base, key := a[0], a[1]
	switch kind := base.Kind(); {
	case kind == vm.Dictionary:
		return getItem(m, &a[0], &a[1], nil)
	case kind.Parts() > 0:
		return base.Part(partIndex(m, base, key))
	case key.Kind().IsText():
		return getMember(m, a, member(m, base, key.Text()))
	case kind.IsList():
		return base.Items()[m.Place(index(m, key), len(base.Items()))]
	case kind != vm.String:
		m.Fail("%s cannot be indexed by %s", base.Type(), key.Type())
	}
	return m.NewText(vm.String, string(characterAt(m, base, m.Place(index(m, key), base.Length()))))
}

func getMember(m *machine, a []value, found *vm.Member) value {
	switch {
	case found.Read != nil:
		return found.Read.Run(m, a[:1])
	case found.Constant != nil:
		return *found.Constant
	case found.Signal != nil:
		return a[0].Record().Signal(found.Signal.Index)
	case found.Method != nil:
		checkMain(m, a[0], found.Method.Name)
		return m.NewClosure(vm.Closure{Function: found.Method, Self: a[0]})
	case found.Native != nil:
		m.Fail("%s() can only be called; wrap it in a lambda", found.Native.Name)
	}
	return m.Read(a[0].Record(), found)
}

// set is base[key] = item. It returns the base, since a vector is replaced and not changed.
func set(m *machine, a []value) value {
	base, key := a[0], a[1]
	switch kind := base.Kind(); {
	case kind == vm.Dictionary:
		m.Put(base.Table(), key, a[2])
	case kind.Parts() > 0 && a[2].Kind().IsNumber():
		return base.WithPart(partIndex(m, base, key), AsPart(kind).Run(m, a[2:]))
	case kind.IsList():
		m.SetItem(base, index(m, key), a[2])
	case key.Kind().IsText():
		setMember(m, base, key.Text(), a[2])
	case kind == vm.String && a[2].Kind() == vm.String && a[2].Length() == 1:
		text := readText(m, base)
		at := m.Place(index(m, key), base.Length())
		return m.NewText(vm.String, text[:offset(text, at)]+a[2].Text()+text[offset(text, at+1):])
	default:
		m.Fail("a part of %s cannot be set to this %s", base.Type(), a[2].Type())
	}
	return base
}

func setMember(m *machine, base value, name string, item value) {
	switch found := member(m, base, name); {
	case found.Write != nil:
		apply(m, found.Write, []value{base, item})
	case found.Type != nil && base.Kind() == vm.Object:
		m.Write(base.Record(), found, item)
	default:
		m.Fail("%q of %s cannot be set", name, base.Type())
	}
}

// Subscript returns the builtins that read and write base[key]. The second returns the base, unless that is a
// collection.
func Subscript(base *vm.Type) (read, write *vm.Builtin) {
	key, item := variantType, variantType
	switch {
	case base.Kind.IsList():
		key, item = intType, base.Elem
	case base.Kind == vm.Dictionary:
		read = fast(vm.OpEntry, direct(getItem, base.Elem, base, base.Key))
		write = fast(vm.OpSetEntry, direct(putItem, voidType, base, base.Key, base.Elem))
		return pure(read), changing(write)
	case base.Kind == vm.String:
		key, item = intType, stringType
	case base.Kind.Parts() > 0:
		item = PartType(base.Kind)
	}
	read = pure(raw(get, item, base, key))
	read.Heap = base.Kind == vm.String
	write = changing(raw(set, base, base, key, item))
	write.Heap = read.Heap
	if base.Kind.IsList() {
		read.Op = vm.OpItem
		write.Op, write.Result = vm.OpSetItem, voidType
	}
	return read, write
}

// IsShared tests whether a value is one that all variables that hold it see change, so that a chain such as a.b.c = 1
// need not store it back.
var IsShared = of1(func(v value) bool { return Shares(v.Kind()) })

// Shares is IsShared for a known kind. A packed array is shared too, but Godot stores it back, and so calls its setter.
func Shares(kind vm.Kind) bool { return kind == vm.Array || kind == vm.Dictionary || kind.IsNullable() }
