package script_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/script"
)

var smallLimits = script.Limits{Steps: 500_000, Depth: 64, MemoryBytes: 256 << 10}

func TestAScriptThatRunsAwayIsStoppedAtItsLine(t *testing.T) {
	const top = modeTop + `class Loud:
	func _to_string() -> String: return str(self)
var kept := []
var text := "ab"
func fine() -> int: return 1
func run() -> void:
	`
	const wide = "var a := []; for i in 60: a = [a, a]\n\t"
	for body, want := range map[string][2]string{
		"while true: pass":                           {"8", "steps"},
		"for i in 1 << 62: pass":                     {"8", "steps"},
		"for x in INF: pass":                         {"8", "steps"},
		"run()":                                      {"8", "nested too deep"},
		"[1].map(func(x): run())":                    {"8", "nested too deep"},
		"print(Loud.new())":                          {"3", "nested too deep"},
		"while true: text += text":                   {"8", "memory"},
		"while true: kept.append([])":                {"8", "memory"},
		"var d := {}; for i in 1 << 30: d[i] = i":    {"8", "memory"},
		"kept.resize(1 << 40)":                       {"8", "memory"},
		"text.repeat(2000000000)":                    {"8", "memory"},
		"text.lpad(2000000000)":                      {"8", "memory"},
		"print(('%999999999d' + text) % 1)":          {"8", "memory"},
		"range(2000000000)":                          {"8", "memory"},
		"kept.resize(2000); while true: kept.has(1)": {"8", "steps"},
		// 1018231460777725123 is the inverse of the hash's factor, but for its sign, so these keys collide.
		"var d := {}; for i in 1200: d[i * 1018231460777725123] = i": {"8", "steps"},
		"kept = range(2000); while true: kept.sort()":                {"8", "steps"},
		"kept.append(kept); print(kept)":                             {"8", "holds itself"},
		"kept.append(kept); kept.duplicate(true)":                    {"8", "holds itself"},
		wide + "print(a)":          {"9", "steps"},
		wide + "a.duplicate(true)": {"9", "memory"},
		"kept = range(40); kept.sort_custom(func(a, b): return true)":            {"8", "strict order"},
		"kept = range(40); kept.sort_custom(func(a, b): return kept.pop_back())": {"8", "has changed the array"},
	} {
		t.Run(body, func(t *testing.T) {
			l := load(t, smallLimits, top+strings.NewReplacer("; for", "\n\tfor", "; while", "\n\twhile").Replace(body))
			_, err := l.call("run")
			expectError(t, err, "main.gd:", want[1])
			failure, _ := errors.AsType[*script.Error](err)
			line := fmt.Sprint(failure.Line - strings.Count(body, "; for") - strings.Count(body, "; while"))
			expect(t, "line", line, want[0])
			_, err = l.call("fine")
			check(t, err)
		})
	}
}

func TestGarbageDoesNotCountAgainstTheQuota(t *testing.T) {
	l := load(t, smallLimits, modeTop+`
class Link:
	var other: Link
var recent: Array[String] = []
func tick() -> void:
	var cycle := Link.new()
	cycle.other = cycle
	recent.append("x".repeat(1000))
	if recent.size() > 150:
		recent.pop_front()
`)
	for range 3000 {
		_, err := l.call("tick")
		check(t, err)
	}
}

func TestALeakFailsAtTheSameCallEveryTime(t *testing.T) {
	calls := func() int {
		l := load(t, smallLimits, modeTop+"var kept := []\nfunc tick() -> void: kept.append('x'.repeat(1000))\n")
		for n := range 1000 {
			if _, err := l.call("tick"); err != nil {
				expectError(t, err, "main.gd:3:", "256 KiB")
				return n
			}
		}
		return -1
	}
	if n := calls(); n < 200 || n > 320 || n != calls() {
		t.Errorf("it failed after %d calls of 1,000 bytes", n)
	}
}

func TestShortStringsCountWithTheMemoryThatTheyKeepAlive(t *testing.T) {
	l := load(t, smallLimits, modeTop+`
var kept := []
func tick() -> void:
	for i in 20:
		str(i)
	kept.append(str(kept.size()))
`)
	var err error
	for calls := 0; err == nil && calls < 1300; calls++ {
		_, err = l.call("tick")
	}
	expectError(t, err, "main.gd:", "256 KiB")
}

func TestAMechanicIsBoundedToo(t *testing.T) {
	for body, problem := range map[string]string{
		"while true: pass":                                "steps",
		"_before_move(player, delta)":                     "nested too deep",
		"while true: raycast(Vector3.UP, Vector3.UP)":     "steps",
		"while true: var a := [delta, delta, delta, 0.0]": "memory",
		`print(["a", 1][int(delta)] + "b")`:               "a mechanic cannot make strings",
	} {
		expectError(t, loadMechanic(t, mechanicTop+moveHook+"\t"+body).step(), "main.gd:3:", problem)
	}
}

func TestScriptsThatShareALargeHelperShareOneBudget(t *testing.T) {
	large := "func f():\n" + strings.Repeat("\tmatch [1]:\n\t\t["+strings.Repeat("_, ", 1000)+"]: pass\n", 10)
	project := script.NewProject(nil, []script.File{{Path: "large.gd", Source: []byte(large)}})
	var err error
	compiled := 0
	for ; err == nil && compiled < 20; compiled++ {
		_, err = script.Compile(script.Options{Project: project, Main: "large.gd"})
	}
	expectError(t, err, "large.gd:", "this game's scripts are together too large")
	if compiled < 8 {
		t.Errorf("only %d were compiled", compiled)
	}
}

func TestHostileSourceIsRefusedAtALimit(t *testing.T) {
	numbered := func(format string, count int) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i, i+1)
		}
		return text.String()
	}
	for _, c := range [][2]string{
		{strings.Repeat("#", script.MaxFileBytes+1), "256 KiB at most"},
		{"var a = " + strings.Repeat("(", 100_000), "nested more than"},
		{"var a = " + strings.Repeat("-", 100_000) + "x", "nested more than"},
		{"var a = 1" + strings.Repeat(" + 1", 50_000), "nested more than"},
		{"var a = " + strings.Repeat("func(): return ", 10_000), "nested more than"},
		{numbered("const A%d = A%d\n", 1000), "chain of more than"},
		{"const A0 = 'ab'\n" + numbered("const A%[2]d = A%[1]d + A%[1]d\n", 60), "memory"},
		{"const A0 = [1]\nconst B0 = [1]\n" + numbered("const A%[2]d = [A%[1]d, A%[1]d]\nconst B%[2]d = [B%[1]d, B%[1]d]\n", 50) +
			"const C = A50 == B50", "too long"},
		{numbered("class C%d extends C%d: pass\n", 300), "classes at most"},
		{numbered("var v%d := %d\n", 3000), "members"},
		{"func f():\n" + numbered("\tvar v%d := %d\n", 3000), "values at once"},
		{mechanicTop + "var a: Array[int] = [" + strings.Repeat("0, ", 600) + "]", "4096 bytes at most"},
		{"func f(d: Variant):\n" + strings.Repeat("\td"+strings.Repeat(".a", 390)+" = 1\n", 300), "too large to compile"},
		{"func f():\n" + numbered("\tvar v%d := %d\n", 250) + strings.Repeat("\tif 1: var x = "+strings.Repeat("func(): return ", 120)+
			"["+numbered("v%d + %d, ", 250)+"]\n", 20), "too large to compile"},
		{numbered("var "+strings.Repeat("v", 50)+"%d := %d\n", 1500) + "func f():\n\t" + strings.Repeat(strings.Repeat("v", 52)+";", 3000),
			"is not declared"},
		{"const D = {x = 'main.gd'}\nconst E = " + strings.Repeat("preload(", 60) + "D.x" + strings.Repeat(").D.x", 60) + ".y", "no member y"},
	} {
		_, err := compile(c[0])
		expectError(t, err, "main.gd:", c[1])
	}
}
