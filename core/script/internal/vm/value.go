// Package vm owns the values of scripts and the register machine that runs them within bounds on steps, depth and
// memory. It knows no syntax, and runs only what the compiler has made from checked source.
package vm

import (
	"math"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
)

// A Kind is the sort of a value.
type Kind uint8

// The kinds before String hold no reference. Variant and Void are kinds of types only.
const (
	Nil Kind = iota
	Bool
	Int
	Float
	Vector2
	Vector3
	Vector2i
	Vector3i
	String
	StringName
	Array
	Packed
	Dictionary
	Object
	Callable
	Signal
	Handle
	Struct
	Variant
	Void
)

// IsText reports whether it is String or StringName.
func (k Kind) IsText() bool { return k == String || k == StringName }

// IsNumber reports whether it is Int or Float.
func (k Kind) IsNumber() bool { return k == Int || k == Float }

// IsList reports whether it is Array or Packed.
func (k Kind) IsList() bool { return k == Array || k == Packed }

// IsNullable reports whether a variable of this kind can hold null.
func (k Kind) IsNullable() bool { return k == Object || k == Handle || k == Struct }

// Parts returns how many parts a vector has, and 0 for other kinds.
func (k Kind) Parts() int {
	if k < Vector2 || k > Vector3i {
		return 0
	}
	return 2 + int(k-Vector2)%2
}

// A Value is what a register, a variable or an element holds. The zero Value is null.
type Value struct {
	// bits holds a number, a handle's id, or the first two parts of a vector, which only words and parts may reach.
	// For a text, see Text.
	bits uint64
	// z is the third part of a vector or the length of a text, and means nothing in any other value.
	z    uint32
	kind Kind
	// ref is always a pointer, so nothing is boxed. Typed instructions leave an old one in their register; see Clean.
	ref any
}

// BoolOf returns a bool.
func BoolOf(b bool) Value {
	if b {
		return Value{kind: Bool, bits: 1}
	}
	return Value{kind: Bool}
}

// IntOf returns an int.
func IntOf(n int64) Value { return Value{kind: Int, bits: uint64(n)} }

// FloatOf returns a float.
func FloatOf(x float64) Value { return Value{kind: Float, bits: math.Float64bits(x)} }

// VectorOf returns a Vector2 or a Vector3.
func VectorOf(kind Kind, x, y, z float32) (v Value) {
	v.setVector(kind, x, y, z)
	return v
}

// IntVectorOf returns a Vector2i or a Vector3i.
func IntVectorOf(kind Kind, x, y, z int32) Value {
	v := Value{kind: kind}
	*v.words() = [3]uint32{uint32(x), uint32(y), uint32(z)}
	return v
}

// HandleOf returns a handle, or null for the id 0. It gets its class from Machine.Adopt.
func HandleOf(id uint32) Value {
	if id == 0 {
		return Value{}
	}
	return Value{kind: Handle, bits: uint64(id)}
}

// Kind returns the sort of value that it is.
func (v Value) Kind() Kind { return v.kind }

// Bool returns a bool.
func (v Value) Bool() bool { return v.bits != 0 }

// Int returns an int, or an enum's value.
func (v Value) Int() int64 { return int64(v.bits) }

// Float returns a float. Every NaN has the same bits.
func (v Value) Float() float64 {
	if x := math.Float64frombits(v.bits); !math.IsNaN(x) {
		return x
	}
	return math.NaN()
}

// Vec3 returns a Vector3, or a Vector2 with 0 for Z. Every NaN has the same bits.
func (v Value) Vec3() geom.Vec3 {
	if v.kind == Vector2 {
		v.z = 0
	}
	x, y, z := v.XYZ()
	return geom.V(canonical(x), canonical(y), canonical(z))
}

func canonical(x float32) float32 {
	if bits := math.Float32bits(x); bits<<1 > 0xff000000 {
		return math.Float32frombits(0x7fc00000)
	}
	return x
}

// XYZ returns the parts of a Vector2 or a Vector3 as they are.
func (v Value) XYZ() (x, y, z float32) { return v.xyz() }

// Ints returns the parts of a Vector2i or a Vector3i.
func (v Value) Ints() (x, y, z int32) {
	words := v.words()
	return int32(words[0]), int32(words[1]), int32(words[2])
}

// Part returns one part of any vector.
func (v Value) Part(i int) Value {
	if v.kind >= Vector2i {
		return IntOf(int64(int32(v.words()[i])))
	}
	return FloatOf(float64(v.parts()[i]))
}

// WithPart returns a vector with one part replaced by a float, or for an integer vector by an int.
func (v Value) WithPart(i int, part Value) Value {
	if v.kind >= Vector2i {
		v.words()[i] = uint32(part.bits)
	} else {
		v.parts()[i] = float32(part.float())
	}
	return v.Clean()
}

// Handle returns a handle's id, or 0 for null.
func (v Value) Handle() uint32 { return uint32(v.bits) }

// Items returns the elements of an array or the fields of a struct, without copying them.
func (v Value) Items() []Value { return v.List().Items }

// List returns an array, a packed array or a struct.
func (v Value) List() *List { return v.ref.(*List) }

// Table returns a Dictionary.
func (v Value) Table() *Table { return v.ref.(*Table) }

// Record returns an object, or the owner of a signal.
func (v Value) Record() *Record { return v.ref.(*Record) }

// Closure returns a Callable.
func (v Value) Closure() *Closure { return v.ref.(*Closure) }

// Same reports whether two values of one kind are the same object, handle, signal or collection.
func (v Value) Same(other Value) bool { return v.bits == other.bits && v.ref == other.ref }

// Clean returns the value without a reference that its register held before. Whatever is stored on the heap must be
// clean, or it would keep memory alive that the quota does not count.
func (v Value) Clean() Value {
	if v.kind < String {
		v.ref = nil
	}
	return v
}

// Type returns the type that the value has at run time.
func (v Value) Type() *Type {
	switch ref := v.Clean().ref.(type) {
	case *List:
		return ref.Type
	case *Table:
		return ref.Type
	case *Class:
		return ref.Type
	case *Record:
		if v.kind == Object {
			return ref.Class.Type
		}
	}
	return Plain(v.kind)
}

// Truth returns what the value means as a condition.
func (v Value) Truth() bool {
	switch v.kind {
	case Nil, Bool, Int:
		return v.bits != 0
	case Float:
		return v.float() != 0
	case Vector2, Vector3:
		return v.Vec3() != geom.Vec3{}
	case Vector2i, Vector3i:
		return v.bits != 0 || v.kind == Vector3i && v.z != 0
	case String, StringName:
		return v.Length() > 0
	case Array, Packed:
		return len(v.Items()) > 0
	case Dictionary:
		return v.Table().Len() > 0
	case Callable:
		return v.Closure().Function != nil
	default:
		return true
	}
}

// float and setFloat reach bits as a float, which saves a trip through an integer register.
func (v *Value) float() float64 { return *(*float64)(unsafe.Pointer(&v.bits)) }

// words and parts lay an array over bits and z. The processor can then load and store a part by itself, where shifting
// it into and out of bits would double the delay of each operation on a vector.
func (v *Value) words() *[3]uint32 { return (*[3]uint32)(unsafe.Pointer(v)) }

func (v *Value) parts() *[3]float32 { return (*[3]float32)(unsafe.Pointer(v)) }

func (v *Value) xyz() (x, y, z float32) {
	parts := v.parts()
	return parts[0], parts[1], parts[2]
}

// Copy returns the value, and is faster than * if it was just stored.
func (v *Value) Copy() Value { return Value{bits: v.bits, z: v.z, kind: v.kind, ref: v.ref} }

// set copies a field at a time. A wider load of fields that were just stored one by one stalls the processor.
func (v *Value) set(from *Value) {
	v.setScalar(from)
	if from.kind >= String {
		v.ref = from.ref
	} else if v.ref != nil {
		v.ref = nil
	}
}

func (v *Value) setScalar(from *Value) {
	v.bits = from.bits
	v.kind = from.kind
	v.z = from.z
}

func (v *Value) setInt(n uint64) { v.bits, v.kind = n, Int }

func (v *Value) setFloat(x float64) { *(*float64)(unsafe.Pointer(&v.bits)), v.kind = x, Float }

func (v *Value) setVector(kind Kind, x, y, z float32) {
	parts := v.parts()
	parts[0], parts[1] = x, y
	parts[2] = z
	v.kind = kind
}
