package oracle

import (
	"strings"

	"github.com/salient-net/salient/core/script"
)

// RunHere compiles a script for our machine, and calls what runner.gd calls in Godot. A mechanic's variables are in
// words of state, as in a match.
func RunHere(options script.Options, limits script.Limits) Result {
	compiled, err := script.Compile(options)
	if err != nil {
		return Result{Failure: err.Error()}
	}
	if compiled.Hook("test") == nil {
		return Result{Failure: compiled.Errorf("", "there is no func test()").Error()}
	}
	var printed strings.Builder
	machine := script.NewMachine(limits)
	machine.Print = func(_ script.Position, level script.Level, text string) {
		if level == script.LevelPrint {
			printed.WriteString(text + "\n")
		}
	}
	instance, err := compiled.NewInstance(machine)
	state := compiled.InitialState()
	for _, name := range []string{"test", "test_again"} {
		if function := compiled.Hook(name); function != nil && err == nil {
			_, err = machine.Call(instance, function, state)
		}
	}
	result := Result{Compiled: true, Printed: printed.String()}
	if err != nil {
		result.Failure = err.Error()
		result.PrintedBeforeFailure = printed.Len()
	}
	return result
}
