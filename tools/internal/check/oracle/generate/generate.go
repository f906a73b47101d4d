// Package generate writes random GDScript programs that are well typed, raise no error and end. Each has a func test()
// that prints what it computes. The package knows nothing of the compiler that the programs are meant to try.
package generate

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"
)

// HelperPath is the path, below res://, at which every program expects Helper.
const HelperPath = "show.gd"

// MechanicBase is the class that a mechanic extends. It needs no members.
const MechanicBase = "TrialMechanic"

// Helper is the script that every program preloads.
//
//go:embed show.gd
var Helper []byte

// A Program is one generated script.
type Program struct {
	Source []byte
	// Mechanic is set if it keeps to the part of the language that a mechanic may use. It then has a func
	// test_again() too, which goes on from the state that test() has left.
	Mechanic bool
	// Uses has the forms of library.txt that are in it, as that file writes them.
	Uses []string
}

// A generator writes one program.
type generator struct {
	random   *rand.Rand
	mechanic bool
	// types are those that the program's variables may have.
	types []typ
	// rules are the library's forms for those types, and the forms that the program's own classes add.
	rules   ruleSet
	classes []*class
	scope
	// cost estimates how many statements a call of the current function runs.
	cost   int
	names  int
	lines  []line
	indent int
	used   map[string]bool
}

// A scope is what the code being written may use. It is saved before a block, and restored after it.
type scope struct {
	variables []variable
	// calls are the functions that may be called by their bare names.
	calls []rule
	// result is the type that the current function returns.
	result typ
	// mayReturn is false in test(), which would otherwise skip most of its work.
	mayReturn bool
	inLoop    bool
	// repeats is the product of the rounds of the enclosing loops.
	repeats int
	// pure forbids side effects, and constant all that Godot does not fold.
	pure, constant bool
}

type variable struct {
	name                      string
	typ                       typ
	readOnly, constant, loose bool
	member                    bool
}

// New returns the program of a seed. One seed in four gives a mechanic, and one in four tries the library's forms in
// turn, each alone and on plain operands.
func New(seed uint64) Program {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0x5a11e27)), mechanic: seed%4 == 1, used: map[string]bool{}}
	g.repeats = 1
	g.chooseTypes()
	g.writeHeader()
	if seed%4 == 0 {
		g.writeProbes(int(seed / 4))
	} else {
		g.writeScript()
	}
	program := Program{Source: g.spell(), Mechanic: g.mechanic}
	for form := range g.used {
		program.Uses = append(program.Uses, form)
	}
	slices.Sort(program.Uses)
	return program
}

func (g *generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

// between includes both ends.
func (g *generator) between(least, most int) int { return least + g.random.IntN(most-least+1) }

func pick[T any](g *generator, choices []T) T { return choices[g.random.IntN(len(choices))] }

func (g *generator) oneOf(choices ...string) string { return pick(g, choices) }

// newName returns an identifier that the program does not have yet.
func (g *generator) newName() string {
	g.names++
	return fmt.Sprint(g.oneOf("a", "b", "v", "x", "speed_", "_t", "größe", "速度", "счёт", "camelCase", "if_", "e"), g.names)
}

// enter starts a scope, and returns the function that ends it.
func (g *generator) enter() (leave func()) {
	saved := g.scope
	g.variables = slices.Clip(g.variables)
	g.calls = slices.Clip(g.calls)
	return func() { g.scope = saved }
}
