package oracle

import (
	"fmt"
	"math"
	"strings"
)

// These are the tolerances of transcendental functions that docs/reference/gdscript.md states.
const (
	// tolerance64 is two units in the last place, and is relative to the result.
	tolerance64 = 0x1p-51
	// tolerance32 is for an angle or a vector of length 1. It is relative to the result, or to 1 if that is greater.
	tolerance32 = 5e-7
)

// A Result is what one side made of one script.
type Result struct {
	// Compiled is false if the script was refused before it ran.
	Compiled bool
	Printed  string
	// Failure is the first error, if any. Godot goes on after one, so it may print more than PrintedBeforeFailure
	// bytes.
	Failure              string
	PrintedBeforeFailure int
}

// A Verdict says how our result stands to Godot's.
type Verdict int

const (
	// Same means that both print the same, or that both stop with an error after printing the same.
	Same Verdict = iota
	// Refused means that we give an error with a place, and have printed nothing that Godot does not.
	Refused
	// Different is any other answer, which is a fault.
	Different
)

// String returns the verdict in words.
func (v Verdict) String() string {
	return [...]string{"same answer", "clear refusal", "another answer"}[v]
}

// Compare judges our result, and says why if it is not the same as Godot's.
func Compare(godot, ours Result) (Verdict, string) {
	switch {
	case !ours.Compiled, !godot.Compiled && ours.Failure != "" && ours.Printed == "":
		return Refused, ours.Failure
	case !godot.Compiled:
		return Different, "we run what Godot refuses: " + godot.Failure
	case ours.Failure == "":
		if difference := firstDifference(godot.Printed, ours.Printed); difference != "" {
			return Different, strings.TrimSpace(difference + "\n" + godot.Failure)
		}
		if strings.HasPrefix(godot.Failure, "line ") {
			return Different, "we go on where Godot stops, at " + godot.Failure
		}
		return Same, ""
	case godot.Failure != "" && firstDifference(godot.Printed[:godot.PrintedBeforeFailure], ours.Printed) == "":
		return Same, ""
	}
	theirs := strings.SplitAfter(godot.Printed, "\n")
	soFar := strings.Join(theirs[:min(len(theirs), strings.Count(ours.Printed, "\n"))], "")
	if difference := firstDifference(soFar, ours.Printed); difference != "" {
		return Different, difference
	}
	return Refused, ours.Failure
}

// firstDifference describes the first printed line that differs, and returns nothing if none does.
func firstDifference(godot, ours string) string {
	theirLines, ourLines := strings.Split(godot, "\n"), strings.Split(ours, "\n")
	lineAt := func(lines []string, i int) string {
		if i >= len(lines) {
			return "(nothing more)"
		}
		return lines[i]
	}
	for i := range max(len(theirLines), len(ourLines)) {
		if want, got := lineAt(theirLines, i), lineAt(ourLines, i); want != got && !withinTolerance(want, got) {
			return fmt.Sprintf("printed lines differ, the first at number %d\nGodot: %s\nours:  %s", i+1, want, got)
		}
	}
	return ""
}

// A nearValue is a line that near() of generate/show.gd printed.
type nearValue struct {
	line, bits int
	value      float64
}

func parseNear(text string) (n nearValue, ok bool) {
	const zeroExponent = -1000
	var mantissa int64
	var exponent int
	if _, err := fmt.Sscanf(text+"\n", "%d ~%d %d %d\n", &n.line, &n.bits, &mantissa, &exponent); err != nil {
		return n, false
	}
	if exponent != zeroExponent {
		n.value = math.Ldexp(float64(mantissa), 9*exponent)
	}
	// NaN has a mantissa of 0. Neither it nor an infinity is near anything but itself.
	return n, mantissa != 0 && !math.IsInf(n.value, 0)
}

func withinTolerance(godot, ours string) bool {
	want, wantOK := parseNear(godot)
	got, gotOK := parseNear(ours)
	tolerance := tolerance64 * math.Abs(want.value)
	if want.bits == 32 {
		tolerance = tolerance32 * max(1, math.Abs(want.value))
	}
	return wantOK && gotOK && want.line == got.line && math.Abs(want.value-got.value) <= tolerance
}
