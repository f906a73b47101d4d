package library

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// defineMotion adds the methods of a type of vector that the machine has instructions for, and that return that type.
func defineMotion(t *vm.Type) {
	motion := func(op vm.Op, f func(v geom.Vec3, a []value) geom.Vec3, params ...*vm.Type) *builtin {
		return fast(op, raw(func(_ *machine, a []value) value {
			v := f(a[0].Padded(), a[1:])
			return vm.VectorOf(t.Kind, v.X, v.Y, v.Z)
		}, t, params...))
	}
	operator("unary -", motion(vm.OpNegVector, func(v geom.Vec3, _ []value) geom.Vec3 { return v.Neg() }, t))
	method("normalized", motion(vm.OpNormalized, func(v geom.Vec3, _ []value) geom.Vec3 {
		return vm.Normalized(t.Kind, v)
	}, t))
	method("direction_to", motion(vm.OpDirectionTo, func(v geom.Vec3, a []value) geom.Vec3 {
		return vm.Normalized(t.Kind, a[0].Padded().Sub(v))
	}, t, t))
	method("limit_length", motion(vm.OpLimitLength, func(v geom.Vec3, a []value) geom.Vec3 {
		return vm.LimitLength(v, float32(a[0].Float()))
	}, t, floatType), vm.FloatOf(1))
	method("lerp", motion(vm.OpLerpVector, func(v geom.Vec3, a []value) geom.Vec3 {
		return v.Lerp(a[0].Padded(), float32(a[1].Float()))
	}, t, t, floatType))
	method("move_toward", motion(vm.OpMoveToward, func(v geom.Vec3, a []value) geom.Vec3 {
		return vm.MoveToward(v, a[0].Padded(), float32(a[1].Float()))
	}, t, t, floatType))
}
