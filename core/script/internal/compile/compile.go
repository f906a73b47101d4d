// Package compile turns checked functions into instructions. It allocates registers as a stack, makes conditions into
// jumps, and loads the constants of a loop before it.
package compile

import (
	"slices"

	"github.com/salient-net/salient/core/script/internal/diag"
	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// maxHoisted limits the registers that hold the constants of a loop.
const maxHoisted = 32

type register = uint16

// A label lists the jumps that wait for the place that they go to.
type label []int

type loop struct{ breaks, continues label }

type compiler struct {
	program *vm.Program
	out     *vm.Function
	locals  map[*ir.Local]register
	// free is the first register that is not in use.
	free    int
	hoisted map[vm.Value]register
	loop    *loop
	leave   *label
}

// Function writes a function's code into its target.
func Function(program *vm.Program, f *ir.Function) *diag.Error {
	c := compiler{program: program, out: f.Target, locals: map[*ir.Local]register{}}
	c.out.Site = program.AddSite(f.At)
	for _, input := range f.Inputs {
		c.locals[input] = c.reserve(1)
	}
	c.statement(f.Body)
	c.statement(&ir.Node{Op: ir.Return, At: f.At, Args: []*ir.Node{{Op: ir.Constant}}})
	c.out.Code = slices.Grow(c.out.Code, 1)
	if c.out.Registers > vm.MaxRegisters {
		return diag.Errorf(f.At, "this function holds more than %d values at once; split it, or make its large "+
			"arrays constants", vm.MaxRegisters)
	}
	return nil
}

func (c *compiler) reserve(count int) register {
	c.free += count
	c.out.Registers = max(c.out.Registers, c.free)
	return register(c.free - count)
}

// release frees the registers from one, which the caller has read from c.free.
func (c *compiler) release(from int) { c.free = from }

func (c *compiler) emit(n *ir.Node, in vm.Instruction) {
	if n.At.Line > 0 {
		in.Site = c.program.AddSite(n.At)
	}
	c.out.Code = append(c.out.Code, in)
}

func (c *compiler) emitJump(n *ir.Node, in vm.Instruction, to *label) {
	*to = append(*to, len(c.out.Code))
	c.emit(n, in)
}

// place makes a label's jumps go to the next instruction.
func (c *compiler) place(l label) {
	for _, jump := range l {
		c.out.Code[jump].T = int32(len(c.out.Code))
	}
}

// intern appends to one of a function's tables, and returns the index.
func intern[T any](table *[]T, item T) uint64 {
	*table = append(*table, item)
	return uint64(len(*table) - 1)
}

func (c *compiler) statement(n *ir.Node) {
	if n.Op == ir.Declare {
		c.locals[n.Local] = c.reserve(1)
		c.into(c.locals[n.Local], n.Args[0])
		return
	}
	defer c.release(c.free)
	jump := vm.Instruction{Op: vm.OpJump}
	switch n.Op {
	case ir.Block:
		c.statements(n.Args)
	case ir.Store:
		c.store(n.Args[0], n.Args[1])
	case ir.Default:
		var given label
		c.emitJump(n, vm.Instruction{Op: vm.OpIfGiven, K: uint64(n.Index)}, &given)
		c.into(c.locals[n.Local], n.Args[0])
		c.place(given)
	case ir.If:
		c.branch(n, c.statement)
	case ir.While, ir.Range, ir.Each:
		c.loopStatement(n)
	case ir.Cases:
		outer := c.leave
		c.leave = &label{}
		c.statements(n.Args)
		c.place(*c.leave)
		c.leave = outer
	case ir.Leave:
		c.emitJump(n, jump, c.leave)
	case ir.Break:
		c.emitJump(n, jump, &c.loop.breaks)
	case ir.Continue:
		c.emitJump(n, jump, &c.loop.continues)
	case ir.Return:
		c.emit(n, vm.Instruction{Op: vm.OpReturn, A: c.value(n.Args[0])})
	default:
		c.value(n)
	}
}

func (c *compiler) statements(list []*ir.Node) {
	for _, n := range list {
		c.statement(n)
	}
}

// branch compiles an If or a Choose.
func (c *compiler) branch(n *ir.Node, arm func(*ir.Node)) {
	var otherwise, end label
	c.jumpIf(n.Args[0], false, &otherwise)
	arm(n.Args[1])
	if len(n.Args) == 2 {
		c.place(otherwise)
		return
	}
	c.emitJump(n, vm.Instruction{Op: vm.OpJump}, &end)
	c.place(otherwise)
	arm(n.Args[2])
	c.place(end)
}

func (c *compiler) store(target, v *ir.Node) {
	switch target.Op {
	case ir.Variable:
		c.into(c.locals[target.Local], v)
	case ir.Field:
		r := c.operands(&ir.Node{Args: []*ir.Node{target.Args[0], v}})
		c.emit(target, vm.Instruction{Op: vm.OpSetField, A: r[1], B: r[0], K: uint64(target.Index)})
	case ir.Static:
		c.emit(target, vm.Instruction{Op: vm.OpSetStatic, A: c.value(v), K: uint64(target.Index)})
	default:
		c.emit(target, vm.Instruction{Op: vm.OpSetState, A: c.value(v), K: intern(&c.out.Slots, target.Slot)})
	}
}

// hoist loads the constants under a node into registers.
func (c *compiler) hoist(n *ir.Node) {
	if n.Op == ir.Constant && len(c.hoisted) < maxHoisted {
		c.hoisted[n.Value] = c.value(n)
	}
	for _, arg := range n.Args {
		c.hoist(arg)
	}
}

func (c *compiler) loopStatement(n *ir.Node) {
	outer := c.loop
	c.loop = &loop{}
	if outer == nil {
		c.hoisted = map[vm.Value]register{}
		defer func() { c.hoisted = nil }()
		c.hoist(n)
	}
	last := len(n.Args) - 1
	back := vm.Instruction{Op: vm.OpLoop}
	if n.Op != ir.While {
		start := vm.Instruction{Op: vm.OpRangeStart, B: c.consecutive(&ir.Node{Args: n.Args[:last]})}
		back.Op = vm.OpRangeNext
		if n.Op == ir.Each {
			start.Op, back.Op = vm.OpEachStart, vm.OpEachNext
			c.reserve(2)
		}
		c.locals[n.Local] = c.reserve(1)
		back.A, back.B = c.locals[n.Local], start.B
		c.emitJump(n, start, &c.loop.continues)
	}
	top := len(c.out.Code)
	if n.Op == ir.While {
		c.jumpIf(n.Args[0], false, &c.loop.breaks)
	}
	c.statement(n.Args[last])
	c.place(c.loop.continues)
	back.T, back.K = int32(top), uint64(len(c.out.Code)+1-top)
	c.emit(n, back)
	c.place(c.loop.breaks)
	if n.Op == ir.Each {
		c.discard(back.B, n.Args[0])
	}
	c.loop = outer
}
