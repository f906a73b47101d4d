package vm

import (
	"fmt"
	"math"
)

// A plainKey is a key of a dictionary that holds no reference, in a form in which equal keys have equal bits.
type plainKey struct {
	bits uint64
	z    uint32
}

// mix hashes a number. The top bits of the result depend on all of its bits.
func mix(n uint64) uint32 {
	const golden = 0x9e3779b97f4a7c15
	return uint32(n * golden >> 32)
}

func (v *Value) plainKey() plainKey {
	switch v.kind {
	case Float:
		if v.float() == 0 {
			return plainKey{}
		}
		return plainKey{bits: math.Float64bits(v.Float())}
	case Vector2, Vector3:
		parts := v.Vec3()
		return plainKey{uint64(keyBits(parts.X)) | uint64(keyBits(parts.Y))<<32, keyBits(parts.Z)}
	case Vector2i:
		return plainKey{bits: uint64(v.words()[0]) | uint64(v.words()[1])<<32}
	case Vector3i:
		return plainKey{uint64(v.words()[0]) | uint64(v.words()[1])<<32, v.z}
	default:
		return plainKey{bits: v.bits}
	}
}

func keyBits(x float32) uint32 {
	if x == 0 {
		return 0
	}
	return math.Float32bits(x)
}

// hashKey returns the hash of a key, or fails if the value cannot be one.
func (m *Machine) hashKey(v *Value) uint32 {
	switch {
	case v.kind == Int || v.kind == Handle:
		return mix(v.bits)
	case v.kind.IsText():
		m.SpendOnBytes(len(v.Text()))
		return v.hashed()
	case v.kind == Object:
		r := v.Record()
		if r.serial == 0 {
			m.instance.serials++
			r.serial = m.instance.serials
		}
		return mix(r.serial)
	case v.kind > Vector3i:
		m.Fail("%s cannot be the key of a dictionary; use a number, a string, a vector or an object", v.Type())
	}
	key := v.plainKey()
	return mix(uint64(mix(key.bits))<<32 ^ key.bits>>32 + uint64(mix(uint64(key.z))))
}

func (m *Machine) sameKey(a, b *Value) bool {
	switch {
	case a.kind.IsText() && b.kind.IsText():
		if a.Same(*b) {
			return true
		}
		m.SpendOnBytes(len(a.Text()))
		return a.Text() == b.Text()
	case a.kind != b.kind:
		return false
	case a.kind > Vector3i:
		return a.Same(*b)
	}
	return a.plainKey() == b.plainKey()
}

func describeKey(v Value) string {
	switch {
	case v.kind.IsText():
		return fmt.Sprintf("%.60q", v.Text())
	case v.kind == Int:
		return fmt.Sprint(v.Int())
	case v.kind == Float:
		return fmt.Sprint(v.Float())
	case v.kind.Parts() == 2:
		return "(" + describeKey(v.Part(0)) + ", " + describeKey(v.Part(1)) + ")"
	case v.kind.Parts() == 3:
		return "(" + describeKey(v.Part(0)) + ", " + describeKey(v.Part(1)) + ", " + describeKey(v.Part(2)) + ")"
	}
	return "for this " + v.Type().Name
}
