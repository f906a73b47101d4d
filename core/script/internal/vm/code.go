package vm

import "github.com/salient-net/salient/core/script/internal/diag"

// An Op is an operation of the machine.
type Op uint8

// A, B and C are registers of the running function, unless a comment says otherwise. The plain form is A = B op C.
const (
	// OpBuiltin sets A to Builtins[K] of the C registers from B. It is the zero Op, for builtins with no other.
	OpBuiltin Op = iota
	// The next four call a faster form of Builtins[K] on the registers B, C and T as they are.
	OpFloat1
	OpFloat2
	OpFloat3
	OpDirect
	OpMove
	// OpMoveScalar moves a value that holds no reference.
	OpMoveScalar
	// OpScalar sets A to the value of kind B with the bits K and T.
	OpScalar
	// OpConstant sets A to Constants[K].
	OpConstant
	// OpConvert sets A to B as a Types[K], which is the result type of its builtin.
	OpConvert

	OpAddInt
	OpSubInt
	OpMulInt
	OpDivInt
	OpModInt
	OpAnd
	OpOr
	OpXor
	OpShiftLeft
	OpShiftRight
	OpNegInt
	OpAbsInt
	OpMinInt
	OpMaxInt
	// OpClampInt has a third operand in T, as does OpClampFloat.
	OpClampInt
	OpIntToFloat
	OpFloatToInt

	OpAddFloat
	OpSubFloat
	OpMulFloat
	// OpScaleInt multiplies the int B by the float C.
	OpScaleInt
	OpDivFloat
	OpNegFloat
	OpAbsFloat
	OpMinFloat
	OpMaxFloat
	OpClampFloat
	OpFloor
	OpSqrt
	// OpSin and OpCos charge SlowSteps.
	OpSin
	OpCos

	// The vector operations take Vector2 and Vector3 alike, but for OpCross.
	OpAddVector
	OpSubVector
	OpMulVector
	OpScaleVector
	OpShrinkVector
	OpVector2
	// OpVector3 sets A to Vector3(B, C, T).
	OpVector3
	OpX
	OpY
	OpZ
	// OpIntPart sets A to part K of the integer vector B.
	OpIntPart
	// OpWithPart sets A to B with its part K replaced by C.
	OpWithPart
	OpDot
	OpCross
	OpLength
	OpLengthSquared
	OpDistance
	OpNegVector
	OpNormalized
	OpDirectionTo
	OpLimitLength
	// OpLerpVector and OpMoveToward have their scalar in T.
	OpLerpVector
	OpMoveToward
	OpAddIntVector

	OpItem
	// OpSetItem sets B[C] to T.
	OpSetItem
	// OpEntry and OpSetEntry are the same for a dictionary.
	OpEntry
	OpSetEntry
	OpSize
	OpAppend
	// OpRecycle discards the array in A, to which nothing else refers.
	OpRecycle
	// OpField sets A to field K of B, and OpSetField sets that field to A. The next two pairs are alike.
	OpField
	OpSetField
	OpStatic
	OpSetStatic
	// OpState reads Slots[K] from a mechanic's state.
	OpState
	OpSetState

	// OpJump goes forward to T. OpLoop goes back to T, and charges K steps.
	OpJump
	OpLoop
	// The tests go to T if their answer on B and C is A, where 1 is true.
	OpIfBool
	OpIfTruth
	OpIfNull
	OpIfEqualInt
	OpIfLessInt
	OpIfEqualFloat
	OpIfLessFloat
	OpIfAtMostFloat
	// OpIfGiven goes to T if the call has more than K arguments.
	OpIfGiven
	// The loops keep their state in three registers from B, which the first of each pair sets up before it goes to T.
	// The second puts the next value in A, if there is one, and then acts as OpLoop.
	OpRangeStart
	OpRangeNext
	OpEachStart
	OpEachNext

	// OpCall sets A to Callees[K] of the receiver in B and the C registers after it. OpCallVirtual takes the method
	// in the receiver's slot K.
	OpCall
	OpCallVirtual
	OpReturn
)

// An Instruction is one operation with its operands.
type Instruction struct {
	Op      Op
	A, B, C uint16
	// T is where a jump goes, or a fourth register.
	T int32
	// Site is the instruction's place in the source, as an index into Program.Sites.
	Site int32
	K    uint64
}

// A Function is compiled code. Register 0 holds self, and the parameters and then a lambda's captures follow it.
type Function struct {
	Name string
	Site int32
	// Slot is its place in Class.Methods, or -1 for a static function or a lambda.
	Slot   int
	Params []*Type
	// Required counts the parameters that have no default.
	Required  int
	Result    *Type
	IsLambda  bool
	Registers int

	// Code has capacity for one more instruction, so that the machine may point past the last.
	Code      []Instruction
	Constants []Value
	Builtins  []*Builtin
	Callees   []*Function
	Types     []*Type
	Slots     []*Slot
}

// A Builtin is a function written in Go: an operator, a function or method of the library, or a native of the host.
// A method's first parameter is its receiver.
type Builtin struct {
	Name   string
	Params []*Type
	// Defaults are the values of the last parameters.
	Defaults []Value
	Result   *Type
	// Variadic is set if any values may follow the parameters.
	Variadic bool
	// Run gets arguments of the parameters' types.
	Run func(m *Machine, args []Value) Value

	// Op, with the operand K, does the same as Run when the types are known.
	Op Op
	K  uint64
	// These are the faster forms, one for each Op of the same name. Steps is what they cost.
	Float1 func(a float64) float64
	Float2 func(a, b float64) float64
	Float3 func(a, b, c float64) float64
	Direct func(m *Machine, a, b, c *Value) Value
	Steps  int64
	// Swap and Negate apply to the operands and the answer of an Op that is a test.
	Swap, Negate bool
	// Pure is set if Godot evaluates it in constant expressions.
	Pure bool
	// Heap is set if it allocates, which a mechanic may not.
	Heap bool
	// Fresh is set if its result is a new array, to which nothing else refers.
	Fresh bool
	// Changes is set if it changes its receiver.
	Changes bool
	// Weak is set if Godot gives its result no static type.
	Weak bool
}

// A Program is a compiled script with its helpers. Nothing changes it once it is compiled.
type Program struct {
	Mechanic bool
	Main     *Class
	Classes  []*Class
	Sites    []diag.Position
	// Statics are the types of the static variables, and SetStatics the functions that give them their first values.
	Statics    []*Type
	SetStatics []*Function
	// Tuning has the first value of each of a mechanic's exports, which are the fields of Main.
	Tuning []Value
	// InitialState has the first value of each word of a mechanic's state.
	InitialState []uint32
	// Names are the StringNames that a mechanic's state can hold. The first is &"".
	Names     []Value
	nameIndex map[string]uint32
}

// AddSite returns an index into Sites for a position.
func (p *Program) AddSite(at diag.Position) int32 {
	if len(p.Sites) == 0 || p.Sites[len(p.Sites)-1] != at {
		p.Sites = append(p.Sites, at)
	}
	return int32(len(p.Sites) - 1)
}

// LoadScalar returns the instruction that puts a value that holds no reference in a register.
func LoadScalar(register uint16, v Value) Instruction {
	return Instruction{Op: OpScalar, A: register, B: uint16(v.kind), T: int32(v.z), K: v.bits}
}
