package figures

import (
	"fmt"

	"github.com/salient-net/salient/tools/internal/bench/results"
)

// ScriptFunctions are the functions of tools/peers/gdscript/workload.gd.
var ScriptFunctions = []string{
	"vectors", "steering", "trigonometry", "integers", "calls", "arrays", "objects", "dictionaries", "strings",
}

// ScriptName names the results of one of ScriptFunctions on an engine: godot or salient.
func ScriptName(function, engine string) string {
	return fmt.Sprintf("Script/function=%s/engine=%s", function, engine)
}

// scriptTable stands apart from the other targets, beside the description of its workload.
func scriptTable(s *results.Set) string {
	var all []target
	for _, function := range ScriptFunctions {
		godot := peer{"Godot", s.Sample(ScriptName(function, "godot"), "ns/op")}
		all = append(all, target{code(function), duration, s.Sample(ScriptName(function, "salient"), "ns/op"), godot, fasterAtLeast, 2})
	}
	return verdictTable(all)
}
