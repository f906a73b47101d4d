// Package ir is the typed tree that the checker hands to the compiler. Names are resolved in it, conversions are
// explicit, and operators are builtins.
package ir

import (
	"github.com/salient-net/salient/core/script/internal/diag"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// An Op is the sort of a node.
type Op uint8

// The comments list a node's Args.
const (
	Constant Op = iota
	Variable    // a Local
	Field       // the object; Index is the field
	Static      // Index is the static variable
	State       // Slot is the variable of a mechanic
	Builtin     // the arguments
	Call        // the receiver and the arguments
	Virtual     // as Call, for the receiver's override of Function
	Not         // the operand
	And         // both operands
	Or          // both operands
	IsNull      // the operand
	Choose      // the condition and both values

	Block    // the statements, whose locals end with it
	Declare  // the first value of Local
	Store    // a Variable, Field, Static or State, and the value
	Default  // the value of the parameter Local, which is the one at Index, if it is not given
	If       // the condition, a statement, and perhaps one for else
	While    // the condition and the body
	Range    // the start, the end, the step and the body; Local counts
	Each     // the collection and the body; Local is the element
	Cases    // as Block, for the branches of a match
	Leave    // goes to the end of the nearest Cases
	Break    // leaves the nearest loop
	Continue // goes on with the nearest loop
	Return   // the value
)

// A Node is an expression or a statement.
type Node struct {
	Op   Op
	At   diag.Position
	Type *vm.Type
	Args []*Node

	Value    vm.Value
	Local    *Local
	Index    int
	Slot     *vm.Slot
	Builtin  *vm.Builtin
	Function *vm.Function

	// Late is set on a member variable of self. Godot reads one after the other operands of what uses it, so that
	// "count + bump()" sees what bump() has done to count.
	Late bool
	// Method is set on a call whose first argument is a receiver. Godot evaluates that after the other arguments.
	Method bool
	// Implicit is set on a constant that the script does not have in Godot, such as the 0.0 of "x + 0".
	Implicit bool
	// Literal is the literal that a constant collection stands for, if it is made once and not each time.
	Literal *Node
	// Weak is set if Godot does not know the type that we know, so that := cannot infer it.
	Weak bool
	// Elem is the type of every element of an untyped array, if that is known.
	Elem *vm.Type
}

// A Local is a parameter or a variable of a function.
type Local struct{ Type *vm.Type }

// A Function is a checked body, and the function whose code it is to become.
type Function struct {
	At     diag.Position
	Target *vm.Function
	// Inputs are self, the parameters and the captures.
	Inputs []*Local
	Body   *Node
}

// InOrder visits a node's arguments in the order in which Godot evaluates them.
func (n *Node) InOrder(visit func(i int)) {
	first := 0
	if n.Method {
		first = 1
	}
	for _, late := range [...]bool{false, true} {
		for count := range n.Args {
			if i := (first + count) % len(n.Args); n.Args[i].Late == late {
				visit(i)
			}
		}
	}
}
