package script

import (
	"errors"
	"fmt"
	"io"

	"github.com/salient-net/salient/core/script/internal/vm"
)

type (
	// Limits bound each call in steps, depth and memory. Both sides of a match must use the same for mechanics.
	Limits = vm.Limits
	// Environment is what the host gives a machine: its Context, Random, Print and Emit.
	Environment = vm.Environment
	// A Level tells print from push_warning, and from push_error or printerr.
	Level = vm.Level
)

// The levels of output.
const (
	LevelPrint   = vm.LevelPrint
	LevelWarning = vm.LevelWarning
	LevelError   = vm.LevelError
)

// The usual limits. A step takes about 2 ns.
var (
	MechanicLimits = Limits{Steps: 50_000, Depth: 32, MemoryBytes: 128 << 10}
	ModeLimits     = Limits{Steps: 10_000_000, Depth: 256, MemoryBytes: 16 << 20}
	// TestLimits are those of RunTest.
	TestLimits = Limits{Steps: 2_000_000_000, Depth: 1024, MemoryBytes: 256 << 20}
)

// ErrBusy is what a native gets if it calls the machine that is running it.
var ErrBusy = vm.ErrBusy

// A Machine runs one call at a time, of any script. Each goroutine needs its own.
type Machine struct {
	*Environment
	vm *vm.Machine
}

// NewMachine returns a machine.
func NewMachine(limits Limits) *Machine {
	m := vm.NewMachine(limits)
	return &Machine{&m.Environment, m}
}

// Call runs a function of an instance's script. A mechanic's variables are in state, where any bits are safe; a mode
// needs none. A mechanic's call allocates nothing unless it prints or fails, and an array or a name that it returns
// lasts until the next call.
//
// If the script fails the error is an *Error. What it changed until then stays changed, and it can be called again.
func (m *Machine) Call(in *Instance, f *Function, state []uint32, args ...Value) (Value, error) {
	return m.vm.Call(in.vm, f, state, args)
}

// Spend charges steps from within Print or Emit. If none are left it does not return.
func (m *Machine) Spend(steps int64) { m.vm.Spend(steps) }

// Steps returns how many the last call took.
func (m *Machine) Steps() int64 { return m.vm.Spent() }

// RunTest compiles one file with a mode's language and calls its func test(). Each print is a line of out.
func RunTest(name string, source []byte, out io.Writer) error {
	return RunTestFiles([]File{{Path: name, Source: source}}, out)
}

// RunTestFiles is RunTest for the first of some files, which may use the others.
func RunTestFiles(files []File, out io.Writer) error {
	s, err := Compile(Options{Files: files})
	if err != nil {
		return err
	}
	return s.RunTest(out, io.Discard)
}

// RunTest makes an instance and calls its func test(), within TestLimits. What it prints goes to out, and its warnings
// and errors to log.
func (s *Script) RunTest(out, log io.Writer) error {
	test := s.Hook("test")
	if test == nil || test.Required > 0 {
		return Errors{s.Errorf("test", `there is no "func test()" to run; add one that takes no arguments`)}
	}
	limits := TestLimits
	if s.Dialect() == Mechanic {
		limits.MemoryBytes = MechanicLimits.MemoryBytes
	}
	var writeErr error
	m := NewMachine(limits)
	m.Print = func(_ Position, level Level, text string) {
		to := out
		if level != LevelPrint {
			to = log
		}
		if writeErr == nil {
			_, writeErr = fmt.Fprintln(to, text)
		}
	}
	in, err := s.NewInstance(m)
	if err == nil {
		_, err = m.Call(in, test, s.InitialState())
	}
	if writeErr != nil {
		return errors.Join(err, writeErr)
	}
	return err
}
