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
	r, code := m.registers[base:m.top], f.Code
	for pc := 0; ; {
		in := &code[pc]
		pc++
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
			r[in.A].set(&result)
		case OpFloat1:
			r[in.A].setFloat(m.charged(f, in).Float1(r[in.B].float()))
		case OpFloat2:
			r[in.A].setFloat(m.charged(f, in).Float2(r[in.B].float(), r[in.C].float()))
		case OpFloat3:
			r[in.A].setFloat(m.charged(f, in).Float3(r[in.B].float(), r[in.C].float(), r[in.T].float()))
		case OpVectors:
			a := m.charged(f, in).Vectors(r[in.B].Padded(), r[in.C].Padded(), float32(r[in.T].float()))
			r[in.A].setVec3(r[in.B].kind, a)
		case OpDirect:
			m.site = in.Site
			result := m.charged(f, in).Direct(m, &r[in.B], &r[in.C], &r[in.T])
			r[in.A].set(&result)
		case OpMove:
			r[in.A].set(&r[in.B])
		case OpMoveScalar:
			r[in.A].setScalar(&r[in.B])
		case OpScalar:
			r[in.A].setScalar(&Value{bits: in.K, z: uint32(in.T), kind: Kind(in.B)})
		case OpConstant:
			r[in.A] = f.Constants[in.K]
		case OpConvert:
			if t := f.Types[in.K]; r[in.B].kind == t.Kind && t.Kind <= StringName {
				r[in.A].set(&r[in.B])
			} else {
				m.site = in.Site
				r[in.A] = m.Convert(r[in.B], t)
			}

		case OpAddInt:
			r[in.A].setInt(r[in.B].bits + r[in.C].bits)
		case OpSubInt:
			r[in.A].setInt(r[in.B].bits - r[in.C].bits)
		case OpMulInt:
			r[in.A].setInt(r[in.B].bits * r[in.C].bits)
		case OpDivInt:
			if a, b := r[in.B].bits, r[in.C].bits; areSmall(a, b) {
				r[in.A].setInt(uint64(uint32(a) / uint32(b)))
			} else {
				m.site = in.Site
				r[in.A].setInt(uint64(int64(a) / m.Divisor(int64(b))))
			}
		case OpModInt:
			if a, b := r[in.B].bits, r[in.C].bits; areSmall(a, b) {
				r[in.A].setInt(uint64(uint32(a) % uint32(b)))
			} else {
				m.site = in.Site
				r[in.A].setInt(uint64(int64(a) % m.Divisor(int64(b))))
			}
		case OpAnd:
			r[in.A].setInt(r[in.B].bits & r[in.C].bits)
		case OpOr:
			r[in.A].setInt(r[in.B].bits | r[in.C].bits)
		case OpXor:
			r[in.A].setInt(r[in.B].bits ^ r[in.C].bits)
		case OpShiftLeft:
			m.site = in.Site
			r[in.A].setInt(r[in.B].bits << m.ShiftCount(int64(r[in.C].bits)))
		case OpShiftRight:
			m.site = in.Site
			r[in.A].setInt(uint64(int64(r[in.B].bits) >> m.ShiftCount(int64(r[in.C].bits))))
		case OpNegInt:
			r[in.A].setInt(-r[in.B].bits)
		case OpAbsInt:
			n := int64(r[in.B].bits)
			r[in.A].setInt(uint64(max(n, -n)))
		case OpMinInt:
			r[in.A].setInt(uint64(min(int64(r[in.B].bits), int64(r[in.C].bits))))
		case OpMaxInt:
			r[in.A].setInt(uint64(max(int64(r[in.B].bits), int64(r[in.C].bits))))
		case OpClampInt:
			r[in.A].setInt(uint64(Clamp(int64(r[in.B].bits), int64(r[in.C].bits), int64(r[in.T].bits))))
		case OpIntToFloat:
			r[in.A].setFloat(float64(int64(r[in.B].bits)))
		case OpFloatToInt:
			r[in.A].setInt(uint64(fmath.ToInt(r[in.B].float())))

		case OpAddFloat:
			r[in.A].setFloat(r[in.B].float() + r[in.C].float())
		case OpSubFloat:
			r[in.A].setFloat(r[in.B].float() - r[in.C].float())
		case OpMulFloat:
			r[in.A].setFloat(r[in.B].float() * r[in.C].float())
		case OpDivFloat:
			r[in.A].setFloat(r[in.B].float() / r[in.C].float())
		case OpNegFloat:
			r[in.A].setFloat(-r[in.B].float())
		case OpAbsFloat:
			r[in.A].setFloat(math.Abs(r[in.B].float()))
		case OpMinFloat:
			r[in.A].setFloat(Least(r[in.B].float(), r[in.C].float()))
		case OpMaxFloat:
			r[in.A].setFloat(Greatest(r[in.B].float(), r[in.C].float()))
		case OpClampFloat:
			r[in.A].setFloat(Clamp(r[in.B].float(), r[in.C].float(), r[in.T].float()))
		case OpFloor:
			r[in.A].setFloat(math.Floor(r[in.B].float()))
		case OpSqrt:
			r[in.A].setFloat(math.Sqrt(r[in.B].float()))

		case OpAddVector:
			r[in.A].setVec3(r[in.B].kind, r[in.B].vec3().Add(r[in.C].vec3()))
		case OpSubVector:
			r[in.A].setVec3(r[in.B].kind, r[in.B].vec3().Sub(r[in.C].vec3()))
		case OpMulVector:
			a, b := r[in.B].vec3(), r[in.C].vec3()
			r[in.A].setVector(r[in.B].kind, a.X*b.X, a.Y*b.Y, a.Z*b.Z)
		case OpScaleVector:
			r[in.A].setVec3(r[in.B].kind, r[in.B].vec3().Scale(float32(r[in.C].float())))
		case OpShrinkVector:
			a, divisor := r[in.B].vec3(), float32(r[in.C].float())
			r[in.A].setVector(r[in.B].kind, a.X/divisor, a.Y/divisor, a.Z/divisor)
		case OpVector2:
			r[in.A].setVector(Vector2, float32(r[in.B].float()), float32(r[in.C].float()), 0)
		case OpVector3:
			r[in.A].setVector(Vector3, float32(r[in.B].float()), float32(r[in.C].float()), float32(r[in.T].float()))
		case OpX:
			r[in.A].setFloat(float64(r[in.B].vec3().X))
		case OpY:
			r[in.A].setFloat(float64(r[in.B].vec3().Y))
		case OpZ:
			r[in.A].setFloat(float64(r[in.B].vec3().Z))
		case OpIntPart:
			r[in.A].setInt(uint64(int32(r[in.B].words()[in.K])))
		case OpWithPart:
			x, y, z := r[in.B].xyz()
			switch part := float32(r[in.C].float()); in.K {
			case 0:
				x = part
			case 1:
				y = part
			default:
				z = part
			}
			r[in.A].setVector(r[in.B].kind, x, y, z)
		case OpDot:
			a, b := r[in.B].vec3(), r[in.C].vec3()
			dot := float32(a.X*b.X) + float32(a.Y*b.Y)
			if r[in.B].kind == Vector3 {
				dot += float32(a.Z * b.Z)
			}
			r[in.A].setFloat(float64(dot))
		case OpCross:
			r[in.A].setVec3(Vector3, r[in.B].vec3().Cross(r[in.C].vec3()))
		case OpLength:
			r[in.A].setFloat(float64(r[in.B].Padded().Length()))
		case OpLengthSquared:
			a := r[in.B].Padded()
			r[in.A].setFloat(float64(a.Dot(a)))
		case OpDistance:
			r[in.A].setFloat(float64(r[in.C].Padded().Sub(r[in.B].Padded()).Length()))
		case OpAddIntVector:
			a, b := r[in.B].words(), r[in.C].words()
			*r[in.A].words() = [3]uint32{a[0] + b[0], a[1] + b[1], a[2] + b[2]}
			r[in.A].kind = r[in.B].kind

		case OpItem:
			items, i := r[in.B].ref.(*List).Items, r[in.C].bits
			if i >= uint64(len(items)) {
				m.site = in.Site
				i = uint64(m.Place(int64(i), len(items)))
			}
			r[in.A].set(&items[i])
		case OpSetItem:
			if l, i := r[in.B].ref.(*List), r[in.C].bits; i < uint64(len(l.Items)) && l.takes(&r[in.T]) {
				l.Items[i].set(&r[in.T])
			} else {
				m.site = in.Site
				m.SetItem(r[in.B], int64(i), r[in.T])
			}
		case OpSize:
			r[in.A].setInt(uint64(len(r[in.B].ref.(*List).Items)))
		case OpAppend:
			if l := r[in.B].ref.(*List); len(l.Items) < cap(l.Items) && l.takes(&r[in.C]) {
				l.Items = l.Items[:len(l.Items)+1]
				l.Items[len(l.Items)-1].set(&r[in.C])
			} else {
				m.site = in.Site
				m.Append(m.Writable(r[in.B]), r[in.C])
			}
			r[in.A].setScalar(&Value{})
		case OpField:
			r[in.A].set(&m.record(&r[in.B], in).Fields[in.K])
		case OpSetField:
			m.record(&r[in.B], in).Fields[in.K].set(&r[in.A])
		case OpStatic:
			r[in.A].set(&m.instance.statics[in.K])
		case OpSetStatic:
			m.instance.statics[in.K].set(&r[in.A])
		case OpState:
			if slot := f.Slots[in.K]; slot.Type.Elem == nil {
				r[in.A] = m.instance.Program.Decode(slot.Type, m.state[slot.Offset:])
			} else {
				m.site = in.Site
				r[in.A] = m.openArray(slot).Value()
			}
		case OpSetState:
			m.site = in.Site
			m.store(r[in.A], m.state[f.Slots[in.K].Offset:])

		case OpJump:
			pc = int(in.T)
		case OpLoop:
			pc = m.loop(in)
		case OpIfBool:
			if r[in.B].bits == uint64(in.A) {
				pc = int(in.T)
			}
		case OpIfTruth:
			if r[in.B].Truth() == (in.A == 1) {
				pc = int(in.T)
			}
		case OpIfNull:
			if (r[in.B].kind == Nil) == (in.A == 1) {
				pc = int(in.T)
			}
		case OpIfEqualInt:
			if (r[in.B].bits == r[in.C].bits) == (in.A == 1) {
				pc = int(in.T)
			}
		case OpIfLessInt:
			if (int64(r[in.B].bits) < int64(r[in.C].bits)) == (in.A == 1) {
				pc = int(in.T)
			}
		case OpIfEqualFloat:
			if (r[in.B].float() == r[in.C].float()) == (in.A == 1) {
				pc = int(in.T)
			}
		case OpIfLessFloat:
			if (r[in.B].float() < r[in.C].float()) == (in.A == 1) {
				pc = int(in.T)
			}
		case OpIfAtMostFloat:
			if (r[in.B].float() <= r[in.C].float()) == (in.A == 1) {
				pc = int(in.T)
			}
		case OpIfGiven:
			if uint64(given) > in.K {
				pc = int(in.T)
			}
		case OpRangeStart:
			if r[in.B+2].bits == 0 {
				m.site = in.Site
				m.Fail("the step of range() cannot be 0")
			}
			r[in.B].bits -= r[in.B+2].bits
			pc = int(in.T)
		case OpRangeNext:
			state := r[in.B:][:3]
			end, step := int64(state[1].bits), int64(state[2].bits)
			if next := int64(state[0].bits) + step; step > 0 && next < end || step < 0 && next > end {
				state[0].bits = uint64(next)
				r[in.A].setInt(uint64(next))
				pc = m.loop(in)
			}
		case OpEachStart:
			r[in.B+1].setInt(0)
			if r[in.B].kind == Dictionary {
				r[in.B+2].setInt(r[in.B].Table().version)
			}
			pc = int(in.T)
		case OpEachNext:
			if state := r[in.B:][:3]; !state[0].kind.IsList() {
				m.site = in.Site
				if m.next(state, &r[in.A]) {
					pc = m.loop(in)
				}
			} else if items, i := state[0].ref.(*List).Items, state[1].bits; i < uint64(len(items)) {
				state[1].bits++
				r[in.A].set(&items[i])
				pc = m.loop(in)
			}

		case OpCall:
			m.site = in.Site
			r[in.A].set(m.run(f.Callees[in.K], base+int(in.B), int(in.C)))
			m.top = base + len(r)
		case OpCallVirtual:
			m.site = in.Site
			r[in.A].set(m.run(m.record(&r[in.B], in).Class.Methods[in.K], base+int(in.B), int(in.C)))
			m.top = base + len(r)
		case OpReturn:
			m.depth--
			return &r[in.A]
		}
	}
}
