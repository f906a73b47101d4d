package library

import (
	"math"

	"github.com/salient-net/salient/core/script/internal/fmath"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// In some places Godot converts a number straight to 32 bits, which differs from going through 64.

var (
	asFloatPart = pure(direct(func(m *machine, v, _, _ *value) value {
		if v.Kind() == vm.Int {
			return vm.FloatOf(float64(float32(v.Int())))
		}
		return m.Convert(*v, floatType)
	}, floatType, variantType))

	asIntPart = direct(func(m *machine, v, _, _ *value) value {
		if v.Kind() == vm.Float {
			return vm.IntOf(int64(fmath.ToInt32(v.Float())))
		}
		return m.Convert(*v, intType)
	}, intType, variantType)
)

// AsPart returns the builtin that converts a number to a part of a kind of vector, or to a factor that scales one.
func AsPart(kind vm.Kind) *vm.Builtin {
	if PartType(kind) == intType {
		return asIntPart
	}
	return asFloatPart
}

// IntArgument converts the argument of a method. What Godot makes of a large float differs from method to method.
var IntArgument = direct(func(m *machine, v, _, _ *value) value {
	if v.Kind() == vm.Float && !(math.Abs(v.Float()) < math.MaxInt32) {
		m.Fail("this float is too large to stand for an int here; convert it with int()")
	}
	return m.Convert(*v, intType)
}, intType, variantType)
