package vm

import (
	"unicode/utf8"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
)

// A window has the registers of the running function first.
type window [MaxRegisters]Value

// at needs no test of bounds, since MaxRegisters is a power of two.
func (w *window) at(register uint16) *Value { return &w[register%MaxRegisters] }

// next returns the place after an instruction. After the last, which is OpReturn, that is the spare room of Code.
func (in *Instruction) next() *Instruction {
	return (*Instruction)(unsafe.Add(unsafe.Pointer(in), unsafe.Sizeof(*in)))
}

// loop charges a round of a loop, and returns where it starts.
func (m *Machine) loop(in *Instruction) int {
	m.steps -= int64(in.K)
	if m.steps < 0 {
		m.site = in.Site
		panic(stepsFailure{})
	}
	return int(in.T)
}

// charged returns an instruction's builtin, and charges its steps. The next loop or call fails if none are left.
func (m *Machine) charged(f *Function, in *Instruction) *Builtin {
	b := f.Builtins[in.K]
	m.steps -= b.Steps
	return b
}

// areSmall reports whether a division can be done in 32 bits, which is faster.
func areSmall(a, b uint64) bool { return (a|b)>>32 == 0 && b != 0 }

// Padded returns a Vector3, or a Vector2 with 0 for Z.
func (v *Value) Padded() geom.Vec3 {
	a := v.vec3()
	if v.kind == Vector2 {
		a.Z = 0
	}
	return a
}

// NullProblem is what a script is told when it uses a member of null.
const NullProblem = `this value is null, so it has no members; test it with "!= null" first`

func (m *Machine) record(v *Value, in *Instruction) *Record {
	if v.kind != Object {
		m.site = in.Site
		panic(nullFailure{})
	}
	return v.ref.(*Record)
}

// These panics stand for errors. Unlike calls of Fail, they leave the functions that raise them small enough to inline.
type (
	nullFailure  struct{}
	stepsFailure struct{}
)

// Divisor returns an integer that is not 0, or fails.
func (m *Machine) Divisor(n int64) int64 {
	if n == 0 {
		m.Fail("division by zero")
	}
	return n
}

// ShiftCount returns a count from 0 to 63, or fails.
func (m *Machine) ShiftCount(n int64) uint {
	if uint64(n) > 63 {
		m.Fail("a shift must be by 0 to 63 bits")
	}
	return uint(n)
}

// Least is Godot's MIN, which gives b if either is NaN.
func Least[T int64 | int32 | float64 | float32](a, b T) T {
	if a < b {
		return a
	}
	return b
}

// Greatest is Godot's MAX, which gives b if either is NaN.
func Greatest[T int64 | int32 | float64 | float32](a, b T) T {
	if a > b {
		return a
	}
	return b
}

// Clamp is Godot's CLAMP, which keeps NaN.
func Clamp[T int64 | int32 | float64 | float32](x, low, high T) T {
	switch {
	case x < low:
		return low
	case x > high:
		return high
	}
	return x
}

// takes reports whether a value can be stored in the list as it is. It may say no when it could.
func (l *List) takes(v *Value) bool {
	elem := l.Type.Elem.Kind
	return (elem == v.kind && elem <= StringName || elem == Variant) && !l.ReadOnly && l.Type.Narrow == nil
}

func (v *Value) vec3() geom.Vec3 {
	x, y, z := v.xyz()
	return geom.Vec3{X: x, Y: y, Z: z}
}

func (v *Value) setVec3(kind Kind, a geom.Vec3) { v.setVector(kind, a.X, a.Y, a.Z) }

// next advances a loop over anything but a list. The state is the subject, a position, and a dictionary's version.
func (m *Machine) next(state []Value, into *Value) bool {
	subject, position := state[0], &state[1].bits
	switch subject.kind {
	case Int, Float:
		*into = m.Convert(state[1], Plain(subject.kind))
		*position++
		return subject.kind == Int && into.Int() < subject.Int() || subject.kind == Float && into.float() < subject.float()
	case String:
		r, size := utf8.DecodeRuneInString(subject.Text()[*position:])
		*position += uint64(size)
		*into = m.NewText(String, string(r))
		return size > 0
	case Dictionary:
		t := subject.Table()
		if t.version != state[2].bits {
			m.Fail("a key was erased from this dictionary during the loop; loop over its keys() instead")
		}
		for ; *position < uint64(len(t.entries)); m.Spend(1) {
			*into = t.entries[*position].key
			*position++
			if into.kind != Void {
				return true
			}
		}
		return false
	default:
		m.Fail("a for loop cannot go over %s", subject.Type())
		return false
	}
}
