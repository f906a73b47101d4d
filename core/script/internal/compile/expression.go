package compile

import (
	"slices"

	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// value returns a register that holds a node's value, and that must not be changed.
func (c *compiler) value(n *ir.Node) register {
	if n.Op == ir.Variable {
		return c.locals[n.Local]
	}
	if r, ok := c.hoisted[n.Value]; ok && n.Op == ir.Constant {
		return r
	}
	r := c.reserve(1)
	c.into(r, n)
	return r
}

// operands returns the registers of a node's arguments, which are three at most.
func (c *compiler) operands(n *ir.Node) (r [3]register) {
	n.InOrder(func(i int) { r[i] = c.value(n.Args[i]) })
	return r
}

// consecutive puts a node's arguments in new registers, and returns the first.
func (c *compiler) consecutive(n *ir.Node) register {
	first := c.reserve(len(n.Args))
	n.InOrder(func(i int) { c.into(first+register(i), n.Args[i]) })
	return first
}

// into computes a node. Only the last instruction writes the register, so the node may read it.
func (c *compiler) into(r register, n *ir.Node) {
	defer c.release(c.free)
	in := vm.Instruction{A: r, K: uint64(n.Index)}
	switch {
	case n.Op == ir.Constant && n.Value.Kind() < vm.String:
		in = vm.LoadScalar(r, n.Value)
	case n.Op == ir.Constant:
		in.Op, in.K = vm.OpConstant, intern(&c.out.Constants, n.Value)
	case n.Op == ir.Variable:
		in.Op, in.B = vm.OpMove, c.locals[n.Local]
		if n.Type.Kind < vm.String {
			in.Op = vm.OpMoveScalar
		}
	case n.Op == ir.Field:
		in.Op, in.B = vm.OpField, c.value(n.Args[0])
	case n.Op == ir.Static:
		in.Op = vm.OpStatic
	case n.Op == ir.State:
		in.Op, in.K = vm.OpState, intern(&c.out.Slots, n.Slot)
	case n.Op == ir.Call:
		in.Op, in.K = vm.OpCall, intern(&c.out.Callees, n.Function)
		in.B, in.C = c.consecutive(n), register(len(n.Args)-1)
	case n.Op == ir.Virtual:
		in.Op, in.K = vm.OpCallVirtual, uint64(n.Function.Slot)
		in.B, in.C = c.consecutive(n), register(len(n.Args)-1)
	case n.Op == ir.Builtin && !isTest(n):
		in = c.builtin(r, n)
		if in.Op == vm.OpSize || in.Op == vm.OpItem {
			c.emit(n, in)
			c.discard(in.B, n.Args[0])
			return
		}
	case n.Op == ir.Choose:
		c.branch(n, func(arm *ir.Node) { c.into(r, arm) })
		return
	default:
		yes, no := &ir.Node{Value: vm.BoolOf(true)}, &ir.Node{Value: vm.BoolOf(false)}
		c.into(r, &ir.Node{Op: ir.Choose, Args: []*ir.Node{n, yes, no}})
		return
	}
	c.emit(n, in)
}

// discard follows the last use of the register that holds a node's array, and recycles the array if the node made it.
func (c *compiler) discard(r register, n *ir.Node) {
	if n.Op == ir.Builtin && n.Builtin.Fresh && !c.program.Mechanic {
		c.emit(n, vm.Instruction{Op: vm.OpRecycle, A: r})
	}
}

// isTest reports whether a node is a builtin whose instruction is a jump.
func isTest(n *ir.Node) bool {
	return n.Op == ir.Builtin && n.Builtin.Op >= vm.OpIfBool && n.Builtin.Op <= vm.OpIfAtMostFloat
}

func (c *compiler) builtin(r register, n *ir.Node) vm.Instruction {
	b := n.Builtin
	in := vm.Instruction{Op: b.Op, A: r, K: b.K}
	if b.Op == vm.OpBuiltin {
		in.B, in.C = c.consecutive(n), register(len(n.Args))
		in.K = intern(&c.out.Builtins, b)
		return in
	}
	if b.Op == vm.OpConvert {
		in.K = intern(&c.out.Types, b.Result)
	} else if b.Op <= vm.OpDirect {
		in.K = intern(&c.out.Builtins, b)
	}
	if b.Op == vm.OpMulFloat && slices.ContainsFunc(n.Args, isWidenedVariable) {
		return c.scaleInt(r, n)
	}
	operands := c.operands(n)
	in.B, in.C = operands[0], operands[1]
	in.T = int32(operands[len(n.Args)-1])
	if b.Swap {
		in.B, in.C = in.C, in.B
	}
	return in
}

// isWidenedVariable reports whether a node is a local int as a float.
func isWidenedVariable(n *ir.Node) bool {
	return n.Op == ir.Builtin && n.Builtin.Op == vm.OpIntToFloat && n.Args[0].Op == ir.Variable
}

// scaleInt returns the one instruction for a product such as "index * spacing".
func (c *compiler) scaleInt(r register, n *ir.Node) vm.Instruction {
	i := slices.IndexFunc(n.Args, isWidenedVariable)
	return vm.Instruction{Op: vm.OpScaleInt, A: r, B: c.value(n.Args[i].Args[0]), C: c.value(n.Args[1-i])}
}

// jumpIf goes to a label if a condition has an answer, and otherwise goes on.
func (c *compiler) jumpIf(n *ir.Node, answer bool, to *label) {
	defer c.release(c.free)
	var in vm.Instruction
	switch {
	case n.Op == ir.Not:
		c.jumpIf(n.Args[0], !answer, to)
		return
	case n.Op == ir.And || n.Op == ir.Or:
		// The left operand decides an "or" if it is true, and an "and" if it is false.
		var past label
		if decisive := n.Op == ir.Or; decisive == answer {
			c.jumpIf(n.Args[0], decisive, to)
		} else {
			c.jumpIf(n.Args[0], decisive, &past)
		}
		c.jumpIf(n.Args[1], answer, to)
		c.place(past)
		return
	case n.Op == ir.Constant:
		if n.Value.Truth() == answer {
			c.emitJump(n, vm.Instruction{Op: vm.OpJump}, to)
		}
		return
	case isTest(n):
		in = c.builtin(0, n)
		answer = answer != n.Builtin.Negate
	case n.Op == ir.IsNull:
		in.Op, in.B = vm.OpIfNull, c.value(n.Args[0])
	case n.Type.Kind == vm.Bool:
		in.Op, in.B = vm.OpIfBool, c.value(n)
	default:
		in.Op, in.B = vm.OpIfTruth, c.value(n)
	}
	if answer {
		in.A = 1
	}
	c.emitJump(n, in, to)
}
