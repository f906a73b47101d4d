package vm

import (
	"math"

	"github.com/salient-net/salient/core/script/internal/fmath"
)

// run executes a function whose receiver and arguments are in the registers from base. It returns the register that
// holds the result.
//
// Steps are charged ahead: a function's whole length when it starts, and a loop's each time that it goes round. So
// straight code pays nothing for its bound. An instruction that can fail first records its site.
func (m *Machine) run(f *Function, base, given int) *Value {
	m.top = base + f.Registers
	if m.top > m.used {
		m.extend()
	}
	m.depth++
	if m.depth > m.limits.Depth {
		m.failDepth()
	}
	m.Spend(int64(len(f.Code)) + callSteps)
	r := (*window)(m.registers[base:])
	for following := &f.Code[0]; ; {
		// Advancing here lets each case jump straight back to the switch.
		in := following
		following = in.next()
		switch in.Op {
		case OpBuiltin:
			m.site = in.Site
			m.steps -= callSteps
			args := r[in.B:][:in.C]
			for i := range args {
				if args[i].kind < String {
					args[i].ref = nil
				}
			}
			result := f.Builtins[in.K].Run(m, args)
			r.at(in.A).set(&result)
		case OpFloat1:
			r.at(in.A).setFloat(m.charged(f, in).Float1(r.at(in.B).float()))
		case OpFloat2:
			r.at(in.A).setFloat(m.charged(f, in).Float2(r.at(in.B).float(), r.at(in.C).float()))
		case OpFloat3:
			r.at(in.A).setFloat(m.charged(f, in).Float3(r.at(in.B).float(), r.at(in.C).float(), r.at(uint16(in.T)).float()))
		case OpDirect:
			m.site = in.Site
			result := m.charged(f, in).Direct(m, r.at(in.B), r.at(in.C), r.at(uint16(in.T)))
			r.at(in.A).set(&result)
		case OpMove:
			r.at(in.A).set(r.at(in.B))
		case OpMoveScalar:
			r.at(in.A).setScalar(r.at(in.B))
		case OpScalar:
			r.at(in.A).setScalar(&Value{bits: in.K, z: uint32(in.T), kind: Kind(in.B)})
		case OpConstant:
			*r.at(in.A) = f.Constants[in.K]
		case OpConvert:
			if t := f.Types[in.K]; r.at(in.B).kind == t.Kind && t.Kind <= StringName {
				r.at(in.A).set(r.at(in.B))
			} else {
				m.site = in.Site
				*r.at(in.A) = m.Convert(*r.at(in.B), t)
			}

		case OpAddInt:
			r.at(in.A).setInt(r.at(in.B).bits + r.at(in.C).bits)
		case OpSubInt:
			r.at(in.A).setInt(r.at(in.B).bits - r.at(in.C).bits)
		case OpMulInt:
			r.at(in.A).setInt(r.at(in.B).bits * r.at(in.C).bits)
		case OpDivInt:
			if a, b := r.at(in.B).bits, r.at(in.C).bits; areSmall(a, b) {
				r.at(in.A).setInt(uint64(uint32(a) / uint32(b)))
			} else {
				m.site = in.Site
				r.at(in.A).setInt(uint64(int64(a) / m.Divisor(int64(b))))
			}
		case OpModInt:
			if a, b := r.at(in.B).bits, r.at(in.C).bits; areSmall(a, b) {
				r.at(in.A).setInt(uint64(uint32(a) % uint32(b)))
			} else {
				m.site = in.Site
				r.at(in.A).setInt(uint64(int64(a) % m.Divisor(int64(b))))
			}
		case OpAnd:
			r.at(in.A).setInt(r.at(in.B).bits & r.at(in.C).bits)
		case OpOr:
			r.at(in.A).setInt(r.at(in.B).bits | r.at(in.C).bits)
		case OpXor:
			r.at(in.A).setInt(r.at(in.B).bits ^ r.at(in.C).bits)
		case OpShiftLeft:
			m.site = in.Site
			r.at(in.A).setInt(r.at(in.B).bits << m.ShiftCount(int64(r.at(in.C).bits)))
		case OpShiftRight:
			m.site = in.Site
			r.at(in.A).setInt(uint64(int64(r.at(in.B).bits) >> m.ShiftCount(int64(r.at(in.C).bits))))
		case OpNegInt:
			r.at(in.A).setInt(-r.at(in.B).bits)
		case OpAbsInt:
			n := int64(r.at(in.B).bits)
			r.at(in.A).setInt(uint64(max(n, -n)))
		case OpMinInt:
			r.at(in.A).setInt(uint64(min(int64(r.at(in.B).bits), int64(r.at(in.C).bits))))
		case OpMaxInt:
			r.at(in.A).setInt(uint64(max(int64(r.at(in.B).bits), int64(r.at(in.C).bits))))
		case OpClampInt:
			r.at(in.A).setInt(uint64(Clamp(int64(r.at(in.B).bits), int64(r.at(in.C).bits), int64(r.at(uint16(in.T)).bits))))
		case OpIntToFloat:
			r.at(in.A).setFloat(float64(int64(r.at(in.B).bits)))
		case OpFloatToInt:
			r.at(in.A).setInt(uint64(fmath.ToInt(r.at(in.B).float())))

		case OpAddFloat:
			r.at(in.A).setFloat(r.at(in.B).float() + r.at(in.C).float())
		case OpSubFloat:
			r.at(in.A).setFloat(r.at(in.B).float() - r.at(in.C).float())
		case OpMulFloat:
			r.at(in.A).setFloat(r.at(in.B).float() * r.at(in.C).float())
		case OpScaleInt:
			r.at(in.A).setFloat(float64(int64(r.at(in.B).bits)) * r.at(in.C).float())
		case OpDivFloat:
			r.at(in.A).setFloat(r.at(in.B).float() / r.at(in.C).float())
		case OpNegFloat:
			r.at(in.A).setFloat(-r.at(in.B).float())
		case OpAbsFloat:
			r.at(in.A).setFloat(math.Abs(r.at(in.B).float()))
		case OpMinFloat:
			r.at(in.A).setFloat(Least(r.at(in.B).float(), r.at(in.C).float()))
		case OpMaxFloat:
			r.at(in.A).setFloat(Greatest(r.at(in.B).float(), r.at(in.C).float()))
		case OpClampFloat:
			r.at(in.A).setFloat(Clamp(r.at(in.B).float(), r.at(in.C).float(), r.at(uint16(in.T)).float()))
		case OpFloor:
			r.at(in.A).setFloat(math.Floor(r.at(in.B).float()))
		case OpSqrt:
			r.at(in.A).setFloat(math.Sqrt(r.at(in.B).float()))
		case OpSin:
			m.steps -= SlowSteps
			x := fmath.Sin(r.at(in.B).float())
			r.at(in.A).setFloat(x)
		case OpCos:
			m.steps -= SlowSteps
			x := fmath.Cos(r.at(in.B).float())
			r.at(in.A).setFloat(x)

		case OpAddVector:
			r.at(in.A).setVec3(r.at(in.B).kind, r.at(in.B).vec3().Add(r.at(in.C).vec3()))
		case OpSubVector:
			r.at(in.A).setVec3(r.at(in.B).kind, r.at(in.B).vec3().Sub(r.at(in.C).vec3()))
		case OpMulVector:
			a, b := r.at(in.B).vec3(), r.at(in.C).vec3()
			r.at(in.A).setVector(r.at(in.B).kind, a.X*b.X, a.Y*b.Y, a.Z*b.Z)
		case OpScaleVector:
			r.at(in.A).setVec3(r.at(in.B).kind, r.at(in.B).vec3().Scale(float32(r.at(in.C).float())))
		case OpShrinkVector:
			a, divisor := r.at(in.B).vec3(), float32(r.at(in.C).float())
			r.at(in.A).setVector(r.at(in.B).kind, a.X/divisor, a.Y/divisor, a.Z/divisor)
		case OpVector2:
			r.at(in.A).setVector(Vector2, float32(r.at(in.B).float()), float32(r.at(in.C).float()), 0)
		case OpVector3:
			r.at(in.A).setVector(Vector3, float32(r.at(in.B).float()), float32(r.at(in.C).float()), float32(r.at(uint16(in.T)).float()))
		case OpX:
			r.at(in.A).setFloat(float64(r.at(in.B).vec3().X))
		case OpY:
			r.at(in.A).setFloat(float64(r.at(in.B).vec3().Y))
		case OpZ:
			r.at(in.A).setFloat(float64(r.at(in.B).vec3().Z))
		case OpIntPart:
			r.at(in.A).setInt(uint64(int32(r.at(in.B).words()[in.K])))
		case OpWithPart:
			x, y, z := r.at(in.B).xyz()
			switch part := float32(r.at(in.C).float()); in.K {
			case 0:
				x = part
			case 1:
				y = part
			default:
				z = part
			}
			r.at(in.A).setVector(r.at(in.B).kind, x, y, z)
		case OpDot:
			a, b := r.at(in.B).vec3(), r.at(in.C).vec3()
			dot := float32(a.X*b.X) + float32(a.Y*b.Y)
			if r.at(in.B).kind == Vector3 {
				dot += float32(a.Z * b.Z)
			}
			r.at(in.A).setFloat(float64(dot))
		case OpCross:
			r.at(in.A).setVec3(Vector3, r.at(in.B).vec3().Cross(r.at(in.C).vec3()))
		case OpLength:
			r.at(in.A).setFloat(float64(r.at(in.B).Padded().Length()))
		case OpLengthSquared:
			a := r.at(in.B).Padded()
			r.at(in.A).setFloat(float64(a.Dot(a)))
		case OpDistance:
			r.at(in.A).setFloat(float64(r.at(in.C).Padded().Sub(r.at(in.B).Padded()).Length()))
		case OpNegVector:
			v := r.at(in.B)
			r.at(in.A).setVec3(v.kind, v.vec3().Neg())
		case OpNormalized:
			m.steps -= motionSteps
			v := r.at(in.B)
			r.at(in.A).setVec3(v.kind, Normalized(v.kind, v.Padded()))
		case OpDirectionTo:
			m.steps -= motionSteps
			v := r.at(in.B)
			r.at(in.A).setVec3(v.kind, Normalized(v.kind, r.at(in.C).Padded().Sub(v.Padded())))
		case OpLimitLength:
			m.steps -= motionSteps
			v := r.at(in.B)
			r.at(in.A).setVec3(v.kind, LimitLength(v.Padded(), float32(r.at(in.C).float())))
		case OpLerpVector:
			m.steps -= motionSteps
			v := r.at(in.B)
			r.at(in.A).setVec3(v.kind, v.vec3().Lerp(r.at(in.C).vec3(), float32(r.at(uint16(in.T)).float())))
		case OpMoveToward:
			m.steps -= motionSteps
			v := r.at(in.B)
			r.at(in.A).setVec3(v.kind, MoveToward(v.Padded(), r.at(in.C).Padded(), float32(r.at(uint16(in.T)).float())))
		case OpAddIntVector:
			a, b := r.at(in.B).words(), r.at(in.C).words()
			*r.at(in.A).words() = [3]uint32{a[0] + b[0], a[1] + b[1], a[2] + b[2]}
			r.at(in.A).kind = r.at(in.B).kind

		case OpItem:
			items, i := r.at(in.B).ref.(*List).Items, r.at(in.C).bits
			if i >= uint64(len(items)) {
				m.site = in.Site
				i = uint64(m.Place(int64(i), len(items)))
			}
			r.at(in.A).set(&items[i])
		case OpSetItem:
			if l, i := r.at(in.B).ref.(*List), r.at(in.C).bits; i < uint64(len(l.Items)) && l.takes(r.at(uint16(in.T))) {
				l.Items[i].set(r.at(uint16(in.T)))
			} else {
				m.site = in.Site
				m.SetItem(*r.at(in.B), int64(i), *r.at(uint16(in.T)))
			}
		case OpEntry:
			m.site = in.Site
			m.steps -= lookupSteps
			r.at(in.A).set(m.Entry(r.at(in.B).ref.(*Table), r.at(in.C)))
		case OpSetEntry:
			m.site = in.Site
			m.steps -= lookupSteps
			m.Store(r.at(in.B).ref.(*Table), r.at(in.C), r.at(uint16(in.T)))
		case OpSize:
			r.at(in.A).setInt(uint64(len(r.at(in.B).ref.(*List).Items)))
		case OpAppend:
			if l := r.at(in.B).ref.(*List); len(l.Items) < cap(l.Items) && l.takes(r.at(in.C)) {
				l.Items = l.Items[:len(l.Items)+1]
				l.Items[len(l.Items)-1].set(r.at(in.C))
			} else {
				m.site = in.Site
				m.Append(m.Writable(*r.at(in.B)), *r.at(in.C))
			}
			r.at(in.A).setScalar(&Value{})
		case OpRecycle:
			m.recycle(r.at(in.A))
		case OpField:
			r.at(in.A).set(&m.record(r.at(in.B), in).Fields[in.K])
		case OpSetField:
			m.record(r.at(in.B), in).Fields[in.K].set(r.at(in.A))
		case OpStatic:
			r.at(in.A).set(&m.instance.statics[in.K])
		case OpSetStatic:
			m.instance.statics[in.K].set(r.at(in.A))
		case OpState:
			if slot := f.Slots[in.K]; slot.Type.Elem == nil {
				*r.at(in.A) = m.instance.Program.Decode(slot.Type, m.state[slot.Offset:])
			} else {
				m.site = in.Site
				*r.at(in.A) = m.openArray(slot).Value()
			}
		case OpSetState:
			m.site = in.Site
			m.store(*r.at(in.A), m.state[f.Slots[in.K].Offset:])

		case OpJump:
			following = &f.Code[in.T]
		case OpLoop:
			following = &f.Code[m.loop(in)]
		case OpIfBool:
			if r.at(in.B).bits == uint64(in.A) {
				following = &f.Code[in.T]
			}
		case OpIfTruth:
			if r.at(in.B).Truth() == (in.A == 1) {
				following = &f.Code[in.T]
			}
		case OpIfNull:
			if (r.at(in.B).kind == Nil) == (in.A == 1) {
				following = &f.Code[in.T]
			}
		case OpIfEqualInt:
			if (r.at(in.B).bits == r.at(in.C).bits) == (in.A == 1) {
				following = &f.Code[in.T]
			}
		case OpIfLessInt:
			if (int64(r.at(in.B).bits) < int64(r.at(in.C).bits)) == (in.A == 1) {
				following = &f.Code[in.T]
			}
		case OpIfEqualFloat:
			if (r.at(in.B).float() == r.at(in.C).float()) == (in.A == 1) {
				following = &f.Code[in.T]
			}
		case OpIfLessFloat:
			if (r.at(in.B).float() < r.at(in.C).float()) == (in.A == 1) {
				following = &f.Code[in.T]
			}
		case OpIfAtMostFloat:
			if (r.at(in.B).float() <= r.at(in.C).float()) == (in.A == 1) {
				following = &f.Code[in.T]
			}
		case OpIfGiven:
			if uint64(given) > in.K {
				following = &f.Code[in.T]
			}
		case OpRangeStart:
			if r.at(in.B+2).bits == 0 {
				m.site = in.Site
				m.Fail("the step of range() cannot be 0")
			}
			r.at(in.B).bits -= r.at(in.B + 2).bits
			following = &f.Code[in.T]
		case OpRangeNext:
			counter := r.at(in.B)
			end, step := int64(r.at(in.B+1).bits), int64(r.at(in.B+2).bits)
			if next := int64(counter.bits) + step; step > 0 && next < end || step < 0 && next > end {
				counter.bits = uint64(next)
				r.at(in.A).setInt(uint64(next))
				following = &f.Code[m.loop(in)]
			}
		case OpEachStart:
			r.at(in.B + 1).setInt(0)
			if r.at(in.B).kind == Dictionary {
				r.at(in.B + 2).setInt(r.at(in.B).Table().version)
			}
			following = &f.Code[in.T]
		case OpEachNext:
			if state := r[in.B:][:3]; !state[0].kind.IsList() {
				m.site = in.Site
				if m.next(state, r.at(in.A)) {
					following = &f.Code[m.loop(in)]
				}
			} else if items, i := state[0].ref.(*List).Items, state[1].bits; i < uint64(len(items)) {
				state[1].bits++
				r.at(in.A).set(&items[i])
				following = &f.Code[m.loop(in)]
			}

		case OpCall:
			m.site = in.Site
			r.at(in.A).set(m.run(f.Callees[in.K], base+int(in.B), int(in.C)))
			m.top = base + f.Registers
		case OpCallVirtual:
			m.site = in.Site
			r.at(in.A).set(m.run(m.record(r.at(in.B), in).Class.Methods[in.K], base+int(in.B), int(in.C)))
			m.top = base + f.Registers
		case OpReturn:
			m.depth--
			return r.at(in.A)
		}
	}
}
