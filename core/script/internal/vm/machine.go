package vm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script/internal/diag"
)

const (
	// MaxRegisters limits the variables and intermediate values of one function.
	MaxRegisters = 2048
	// registersPerCall is the room that a machine has for each level of depth, on top of one largest function.
	registersPerCall = 32
	// callSteps is what a call costs beside its instructions, whether of a script's function or of a builtin.
	callSteps = 8
	// SlowSteps is what a transcendental function costs.
	SlowSteps = 32
)

// Limits bound each call.
type Limits struct {
	// Steps is about the number of instructions that a call may run.
	Steps int64
	// Depth is how many functions may be running at once.
	Depth int
	// MemoryBytes is the live memory of a mode, or the arrays that one call of a mechanic makes.
	MemoryBytes int64
}

// A Level tells print from push_warning and from push_error or printerr.
type Level uint8

// The levels of output.
const (
	LevelPrint Level = iota
	LevelWarning
	LevelError
)

// Environment is what the host gives a machine. It may change any of it between calls.
type Environment struct {
	// Context is for the host's natives.
	Context any
	// Random is what randf and its relatives draw from.
	Random geom.Random
	// Print gets each line that a script prints. If it is nil, a mechanic's lines are not even formatted.
	Print func(at diag.Position, level Level, text string)
	// Emit gets each signal of the main script, by its index. The arguments are valid until it returns.
	Emit func(signal int, args []Value)
}

// An Instance holds the variables of a mode, or the exports of a mechanic.
type Instance struct {
	Program *Program
	Self    Value
	statics []Value
	// counted is the live memory when it was last measured, plus all that has been allocated since.
	counted int64
	// serials counts the objects that have been keys of dictionaries.
	serials uint64
	// page is where the next short texts go, after pageUsed words. pages is its number.
	page     []uint32
	pageUsed int
	pages    uint32
}

// A Machine runs one call at a time.
type Machine struct {
	Environment
	// Native is the state of the native that is running. It is here so that calling one allocates nothing.
	Native Native
	// Buffer is spare room for building text.
	Buffer []byte

	limits    Limits
	registers []Value
	// room is how many registers may be used. After them there is space for a whole window.
	room int
	// top is the first register after those of the running function, and used the highest that top has been.
	top, used int
	depth     int
	steps     int64
	// site is that of the last instruction that could fail.
	site       int32
	instance   *Instance
	mechanic   bool
	state      []uint32
	scratch    scratch
	held       []Value
	unfinished int64
	// spare has at most one unused list of each capacity.
	spare [maxSpareItems + 1]*List
}

// NewMachine returns a machine with its registers.
func NewMachine(limits Limits) *Machine {
	room := MaxRegisters + limits.Depth*registersPerCall
	m := &Machine{limits: limits, registers: make([]Value, room+MaxRegisters), room: room}
	m.Native.Items = make([]Value, 0, 1024)
	return m
}

// A Native is one call of a function of the host.
type Native struct {
	Machine *Machine
	// Receiver is the id of a handle, and Args the arguments after it.
	Receiver uint32
	Args     []Value
	Result   Value
	// Items are the elements or the fields of the result.
	Items []Value
}

// Position returns the place in the source that is running.
func (m *Machine) Position() diag.Position {
	if m.instance.Program == nil {
		return diag.Position{}
	}
	return m.instance.Program.Sites[m.site]
}

// InMechanic reports whether a mechanic is running.
func (m *Machine) InMechanic() bool { return m.mechanic }

// Main returns the object of the main script.
func (m *Machine) Main() Value { return m.instance.Self }

// Spent returns the steps that the last call took.
func (m *Machine) Spent() int64 { return m.limits.Steps - m.steps }

func (m *Machine) errorf(format string, values ...any) *diag.Error {
	return &diag.Error{Position: m.Position(), Message: fmt.Sprintf(format, values...), Runtime: true}
}

// Fail stops the call with an error at the running line. It does not return.
func (m *Machine) Fail(format string, values ...any) { panic(m.errorf(format, values...)) }

// Spend charges steps, and fails if none are left.
func (m *Machine) Spend(steps int64) {
	m.steps -= steps
	if m.steps < 0 {
		panic(stepsFailure{})
	}
}

// ErrBusy is returned to a native that calls the machine that is running it.
var ErrBusy = errors.New("the script machine is already running a call")

func (m *Machine) begin(in *Instance, site int32) {
	m.instance = in
	m.site = site
	m.steps = m.limits.Steps
}

// end turns a failure into an error, and leaves the machine ready for the next call. Any other panic is a fault of
// the host or of this package; it stops only the script, as a server's script must not be able to end a client.
func (m *Machine) end(failure any) (err error) {
	if m.scratch.bytes > 0 {
		err = m.closeArrays()
		m.scratch.reset()
	}
	if failure != nil {
		switch failure := failure.(type) {
		case *diag.Error:
			err = failure
		case stepsFailure:
			err = m.errorf("this call took more than %d steps; look for a loop that never ends, or do less at once", m.limits.Steps)
		case nullFailure:
			err = m.errorf(NullProblem)
		default:
			err = m.errorf("internal error: %v", failure)
		}
		clear(m.held)
		m.held, m.unfinished = m.held[:0], 0
	}
	if !m.mechanic {
		// What is left in the registers would count as live in the next call.
		clear(m.registers[:m.used])
		m.used = 0
	}
	m.top, m.depth = 0, 0
	m.instance, m.mechanic = nil, false
	return err
}

// Call runs a method of an instance with arguments that the host made. A mechanic's variables are in state.
func (m *Machine) Call(in *Instance, f *Function, state []uint32, args []Value) (result Value, err error) {
	switch methods := in.Program.Main.Methods; {
	case m.instance != nil:
		return Value{}, ErrBusy
	case len(state) < len(in.Program.InitialState):
		return Value{}, fmt.Errorf("the state has %d words, and the script needs %d", len(state), len(in.Program.InitialState))
	case f == nil || f.Slot >= len(methods) || f.Slot >= 0 && methods[f.Slot] != f:
		return Value{}, errors.New("the function is not one of this instance's script")
	}
	m.begin(in, f.Site)
	defer func() { err = m.end(recover()) }()
	m.mechanic, m.state = in.Program.Mechanic, state
	if m.mechanic && m.scratch.items == nil {
		m.scratch = newScratch(m.limits.MemoryBytes)
	}
	m.CheckCount(f.Name, len(args), f.Required, len(f.Params))
	m.used = max(m.used, 1+len(args))
	m.registers[0] = in.Self
	for i := range args {
		// What a mechanic gets in every tick needs no conversion.
		arg, t := &args[i], f.Params[i]
		switch register := &m.registers[1+i]; {
		case arg.kind == t.Kind && t.Kind < String:
			register.set(arg)
		case arg.kind == t.Kind && t.Kind == Handle:
			register.setScalar(arg)
			register.ref = t.Class
		default:
			*register = m.Adopt(*arg, t)
		}
	}
	result.set(m.run(f, 0, len(args)))
	return result, nil
}

// Do runs Go code that uses the machine as one call would, with the heap of an instance.
func (m *Machine) Do(in *Instance, work func()) (err error) {
	if m.instance != nil {
		return ErrBusy
	}
	m.begin(in, 0)
	defer func() { err = m.end(recover()) }()
	work()
	return nil
}

// NewInstance sets up a script's variables, and runs a mode's _init.
func (m *Machine) NewInstance(p *Program) (*Instance, error) {
	in := &Instance{Program: p, statics: make([]Value, len(p.Statics))}
	if p.Mechanic {
		in.Self = (&Record{Class: p.Main, Fields: slices.Clone(p.Tuning)}).Value()
		return in, nil
	}
	return in, m.Do(in, func() {
		in.Self = m.newRecord(p.Main).Value()
		for i, t := range p.Statics {
			in.statics[i] = m.Zero(t)
		}
		for _, f := range p.SetStatics {
			m.Invoke(f, Value{})
		}
		m.initialize(in.Self.Record(), nil)
	})
}

// CheckCount fails unless a call has a fitting number of arguments.
func (m *Machine) CheckCount(name string, given, least, most int) {
	if given < least || given > most {
		m.Fail("%s", CountProblem(name, given, least, most))
	}
}

// CountProblem says that a call has too few or too many arguments.
func CountProblem(name string, given, least, most int) string {
	bound, want := "", least
	switch {
	case least != most && given < least:
		bound = "at least "
	case least != most:
		bound, want = "at most ", most
	}
	if want == 1 {
		return fmt.Sprintf("%s() takes %s1 argument, but is given %d", name, bound, given)
	}
	return fmt.Sprintf("%s() takes %s%d arguments, but is given %d", name, bound, want, given)
}

// Invoke calls a function from a builtin, converting the arguments.
func (m *Machine) Invoke(f *Function, self Value, args ...Value) Value {
	return m.InvokeClosure(&Closure{Function: f, Self: self}, args...)
}

// InvokeClosure calls a Callable from a builtin.
func (m *Machine) InvokeClosure(c *Closure, args ...Value) Value {
	f := c.Function
	if f == nil {
		m.Fail("this Callable is empty; test it with is_valid() first")
	}
	count := len(args) + len(c.Bound)
	if count != len(f.Params) {
		m.CheckCount(f.Name, count, f.Required, len(f.Params))
	}
	base, site := m.top, m.site
	frame := m.Push(1 + len(f.Params) + len(c.Captures))
	frame[0] = c.Self
	for i := range args {
		if kind := args[i].kind; kind == f.Params[i].Kind && kind <= StringName {
			frame[1+i].set(&args[i])
		} else {
			frame[1+i] = m.Convert(args[i], f.Params[i])
		}
	}
	for i, bound := range c.Bound {
		frame[1+len(args)+i] = m.Convert(bound, f.Params[len(args)+i])
	}
	for i := range c.Captures {
		frame[1+len(f.Params)+i] = c.Captures[i]
	}
	var result Value
	result.set(m.run(f, base, count))
	m.top, m.site = base, site
	return result
}

// Push returns registers that a builtin may use until it calls Pop.
func (m *Machine) Push(count int) []Value {
	m.top += count
	if m.top > m.used {
		m.extend()
	}
	return m.registers[m.top-count : m.top]
}

// Pop gives back what Push returned.
func (m *Machine) Pop(frame []Value) { m.top -= len(frame) }

func (m *Machine) extend() {
	if m.top > m.room {
		m.failDepth()
	}
	m.used = m.top
}

func (m *Machine) failDepth() {
	m.Fail("calls are nested too deep (at most %d); look for a function that calls itself without end", m.limits.Depth)
}

// A Folder evaluates constant expressions. All that it evaluates shares one set of limits.
type Folder struct{ m *Machine }

// NewFolder returns a Folder.
func NewFolder(limits Limits) Folder {
	return Folder{&Machine{limits: limits, steps: limits.Steps, instance: &Instance{}, registers: make([]Value, 64), room: 64}}
}

// Fold returns what a pure builtin gives, or why it fails.
func (f Folder) Fold(b *Builtin, args []Value) (result Value, problem string) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *diag.Error:
			problem = failure.Message
		case stepsFailure:
			problem = "the constants of this script take too long to work out; make them smaller"
		default:
			panic(failure)
		}
	}()
	f.m.top = 0
	return b.Run(f.m, args), ""
}
