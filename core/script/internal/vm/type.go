package vm

import "github.com/salient-net/salient/core/script/internal/fmath"

// A Type is what a variable may hold. Collections and objects keep theirs at run time, as in Godot.
type Type struct {
	Kind Kind
	Name string
	// Elem is the type of an array's elements or a dictionary's values, and Key that of its keys.
	Elem, Key *Type
	// Class is that of an object, a handle or a struct. It is nil for Object, which takes any of them.
	Class *Class
	// Enum lists the values of an enum, which is an int with a name.
	Enum []EnumValue
	// Narrow rounds an element as a packed array stores it.
	Narrow func(Value) Value
}

// An EnumValue is one name of an enum.
type EnumValue struct {
	Name  string
	Value int64
}

var plain = func() (types [Void + 1]*Type) {
	for kind, name := range [...]string{
		"null", "bool", "int", "float", "Vector2", "Vector3", "Vector2i", "Vector3i", "String", "StringName", "Array",
		"packed array", "Dictionary", "Object", "Callable", "Signal", "handle", "struct", "Variant", "void",
	} {
		types[kind] = &Type{Kind: Kind(kind), Name: name}
	}
	types[Array].Elem, types[Packed].Elem = types[Variant], types[Variant]
	types[Dictionary].Key, types[Dictionary].Elem = types[Variant], types[Variant]
	return types
}()

// PackedTypes are the packed arrays.
var PackedTypes = []*Type{
	packed("Byte", Int, func(v Value) Value { return IntOf(v.Int() & 0xff) }),
	packed("Int32", Int, func(v Value) Value { return IntOf(int64(int32(v.Int()))) }),
	packed("Int64", Int, nil),
	packed("Float32", Float, func(v Value) Value { return FloatOf(float64(float32(v.Float()))) }),
	packed("Float64", Float, nil),
	packed("String", String, nil),
	packed("Vector2", Vector2, nil),
	packed("Vector3", Vector3, nil),
}

func packed(name string, elem Kind, narrow func(Value) Value) *Type {
	return &Type{Kind: Packed, Name: "Packed" + name + "Array", Elem: plain[elem], Narrow: narrow}
}

// Plain returns the type of a kind, with no class and no element type.
func Plain(kind Kind) *Type { return plain[kind] }

// Named returns the built-in type that has a name, or nil.
func Named(name string) *Type {
	for _, list := range [][]*Type{plain[Bool:Packed], plain[Dictionary:Handle], plain[Variant:Void], PackedTypes} {
		for _, t := range list {
			if t.Name == name {
				return t
			}
		}
	}
	return nil
}

// NewEnum returns an enum that has no values yet.
func NewEnum(name string) *Type { return &Type{Kind: Int, Name: name, Enum: []EnumValue{}} }

// ArrayOf returns Array[elem].
func ArrayOf(elem *Type) *Type {
	if elem.Kind == Variant {
		return plain[Array]
	}
	return &Type{Kind: Array, Name: "Array[" + elem.Name + "]", Elem: elem}
}

// DictionaryOf returns Dictionary[key, elem].
func DictionaryOf(key, elem *Type) *Type {
	if key.Kind == Variant && elem.Kind == Variant {
		return plain[Dictionary]
	}
	return &Type{Kind: Dictionary, Name: "Dictionary[" + key.Name + ", " + elem.Name + "]", Key: key, Elem: elem}
}

func (t *Type) String() string { return t.Name }

// Identical reports whether two types are the same at run time, where an enum is an int.
func (t *Type) Identical(other *Type) bool {
	switch {
	case t == other:
		return true
	case t.Kind != other.Kind || t.Kind == Packed:
		return false
	case t.Kind == Dictionary && !t.Key.Identical(other.Key):
		return false
	case t.Elem != nil:
		return t.Elem.Identical(other.Elem)
	}
	return t.Class == other.Class && (t.Class != nil || t.Kind != Object)
}

// Includes reports whether every value of another type is also one of t, with no conversion.
func (t *Type) Includes(other *Type) bool {
	switch {
	case t.Kind == Variant:
		return other.Kind != Void
	case t.Kind.IsNullable() && (other.Kind == Nil || t.Class == nil && other.Kind.IsNullable()):
		return true
	case t.Kind == Object && other.Kind == Object:
		return other.Class.Inherits(t.Class)
	case t == plain[Array] || t == plain[Dictionary] || t == plain[Packed]:
		return t.Kind == other.Kind
	}
	return t.Identical(other)
}

// Converts reports whether Godot converts values of another type to t without being asked.
func (t *Type) Converts(from *Type) bool {
	switch t.Kind {
	case Bool, Int, Float:
		return from.Kind == Bool || from.Kind.IsNumber()
	case Vector2, Vector3, Vector2i, Vector3i:
		return from.Kind.Parts() == t.Kind.Parts()
	case String, StringName:
		return from.Kind.IsText()
	case Array:
		return from.Kind == Packed && t == plain[Array]
	case Packed:
		return from.Kind == Array
	default:
		return false
	}
}

var emptyClosure = &Closure{}

// Zero returns what a variable of a type holds before it is set.
func (m *Machine) Zero(t *Type) Value {
	switch {
	case t.Kind < String:
		return Value{kind: t.Kind}
	case t.Kind.IsText():
		return Value{kind: t.Kind, ref: emptyText}
	case t.Kind.IsList():
		return m.NewList(t, 0).Value()
	case t.Kind == Dictionary:
		return m.NewTable(t).Value()
	case t.Kind == Callable:
		return emptyClosure.Value()
	}
	return Value{}
}

// Convert returns a value as a variable of a type would hold it, or fails.
func (m *Machine) Convert(v Value, to *Type) Value {
	if v.kind == to.Kind && v.kind <= StringName || to.Kind == Variant {
		return v.Clean()
	}
	from := v.Type()
	switch {
	case to.Includes(from):
		return v.Clean()
	case from.Kind == Array && to.Kind == Array:
		m.Fail("expected %s, but this is %s; copy its elements with assign()", to, from)
	case !to.Converts(from):
		m.Fail("expected %s, but this is %s", to, from)
	}
	switch to.Kind {
	case Bool:
		return BoolOf(v.Truth())
	case Int:
		if v.kind == Float {
			return IntOf(fmath.ToInt(v.float()))
		}
		return IntOf(v.Int())
	case Float:
		return FloatOf(float64(v.Int()))
	case Vector2, Vector3:
		x, y, z := v.Ints()
		return VectorOf(to.Kind, float32(x), float32(y), float32(z))
	case Vector2i, Vector3i:
		x, y, z := v.XYZ()
		return IntVectorOf(to.Kind, fmath.ToInt32(float64(x)), fmath.ToInt32(float64(y)), fmath.ToInt32(float64(z)))
	case String, StringName:
		v.kind = to.Kind
		return v
	default:
		return m.ListFrom(to, v.Items()).Value()
	}
}

// Adopt checks a value that the host made against its declared type. It gives a handle its class, and copies an array.
func (m *Machine) Adopt(v Value, t *Type) Value {
	switch {
	case v.kind == Handle && t.Kind == Handle:
		v.ref = t.Class
		return v
	case v.kind.IsList() && t.Kind.IsList():
		list := m.NewList(t, len(v.Items()))
		for i, item := range v.Items() {
			list.Items[i] = m.Element(list, m.Adopt(item, t.Elem))
		}
		return list.Value()
	}
	return m.Convert(v, t)
}
