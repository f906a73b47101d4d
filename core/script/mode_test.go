package script_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/script"
)

const modeTop = "extends SalientMode\n"

func loadMode(t *testing.T, source string, others ...string) *loaded {
	t.Helper()
	return load(t, script.ModeLimits, source, others...)
}

// text calls a function that returns a String.
func (l *loaded) text(t *testing.T, name string) string {
	t.Helper()
	v, err := l.call(name)
	check(t, err)
	return v.Text()
}

func TestTheGunGameClimbsTheLadderThatTheHostSets(t *testing.T) {
	l := loadMode(t, sample(t, "gun_game"))
	free, _ := l.Constant("FREE_FOR_ALL")
	expect(t, "FREE_FOR_ALL", free.Bool(), true)
	check(t, l.instance.Set(l.machine, "ladder", []any{"pistol", "knife"}))
	kill := func(attacker uint32) {
		_, err := l.call("_on_killed", script.Handle(2), script.Handle(attacker), script.Name("pistol"))
		check(t, err)
	}
	_, err := l.call("_on_spawned", script.Handle(1))
	check(t, err)
	expect(t, "first weapon", fmt.Sprint(l.world.players[1].weapons), "[pistol]")
	kill(0)
	kill(2)
	kill(1)
	expect(t, "second weapon", fmt.Sprint(l.world.players[1].weapons, l.world.winner), "[knife] 0")
	kill(1)
	expect(t, "end", fmt.Sprint(l.world.said, l.world.winner), "[player 1 wins] 1")
}

func TestHandlesWorkAsKeysAndInUntypedCollections(t *testing.T) {
	l := loadMode(t, modeTop+`
var scores: Dictionary[SalientPlayer, int] = {}
func _on_spawned(player):
	for other in players_near(player):
		scores[other] = scores.get(other, 0) + other.id
	var mixed := [player, "x"]
	say(scores.values(), " ", mixed[0].player_name, " ", mixed[0] is SalientPlayer, " ", player in scores)
`)
	for id := range uint32(2) {
		_, err := l.call("_on_spawned", script.Handle(1+id))
		check(t, err)
	}
	expect(t, "said", l.world.said[1], "[2, 6, 1] player 2 true true")
}

func TestExportsAreSetFromTOMLValuesOrRefused(t *testing.T) {
	l := loadMode(t, modeTop+`
enum Kind { SLOW, FAST = 5 }
@export_range(1, 10) var lives := 3
@export_range(0, 1, 0.1, "or_greater") var share := 0.5
@export var kind: Kind
@export_enum("red", "blue") var side: String = "red"
@export var spot := Vector3.ZERO
@export var title = "x"
@export var limits: Array[int] = []
@export var doubled: int:
	set(value): doubled = value * 2
var hidden := 0
func show() -> String: return str([lives, share, kind, side, spot, title, limits, doubled])
`)
	for name, value := range map[string]any{
		"lives": 4.0, "share": int64(7), "kind": "fast", "side": "blue", "spot": []any{int64(1), 2.5, 3.0}, "title": "Übung",
		"limits": []int{1, 2}, "doubled": 4,
	} {
		check(t, l.instance.Set(l.machine, name, value))
	}
	for _, c := range []struct {
		name    string
		value   any
		problem string
	}{
		{"lives", 11, "from 1 to 10"}, {"lives", 2.5, "not a whole number"}, {"lives", "3", "expected int"},
		{"share", -1, "out of its range"}, {"kind", 1, "one of SLOW, FAST"}, {"side", "green", "one of red, blue"},
		{"spot", []any{1, 2}, "needs 3 numbers"}, {"spot", []any{1, 2, 1e99}, "does not fit"}, {"title", 1, "expected String"},
		{"limits", []any{1, true}, "entry 2"}, {"limits", make([]int, 5000), "the most is 4096"}, {"live", 1, `did you mean "lives"`},
		{"hidden", 1, "not an export"}, {"lives", map[string]any{}, "no value"},
	} {
		expectError(t, l.instance.Set(l.machine, c.name, c.value), c.name, c.problem)
	}
	expect(t, "exports", l.text(t, "show"), `[4, 7.0, 5, "blue", (1.0, 2.5, 3.0), "Übung", [1, 2], 8]`)
}

func TestAReloadKeepsVariablesOfTheSameNameAndType(t *testing.T) {
	const source = modeTop + `
class Flag:
	var carrier: SalientPlayer
	var twin: Flag
	%s
var flags: Array[Flag] = []
var first: Flag
var score: %s = 0
var job: Callable
static var rounds := 0
func _on_spawned(player: SalientPlayer) -> void:
	first = Flag.new()
	first.carrier = player
	first.twin = first
	flags.append(first)
	score = 5
	rounds = 2
	job = func(): pass
`
	old := loadMode(t, fmt.Sprintf(source, "", "int"))
	_, err := old.call("_on_spawned", script.Handle(3))
	check(t, err)
	l := loadMode(t, fmt.Sprintf(source, "var added := 7", "float")+
		"func show() -> String: return str([flags[0] == first.twin, first.carrier.id, first.added, score, rounds])")
	reset, err := l.instance.CarryFrom(l.machine, old.instance)
	check(t, err)
	expect(t, "reset", fmt.Sprint(reset), "[score job]")
	expect(t, "variables", l.text(t, "show"), "[true, 3, 7, 0.0, 2]")
}

func TestScriptsExtendAndPreloadOneAnother(t *testing.T) {
	files := []string{
		"res://modes/base.gd", "class_name BaseMode extends SalientMode\nconst Names = preload('../names.gd')\n" +
			"@export var lives := 3\nfunc title() -> String: return Names.of(Names.Side.RED)\n",
		"names.gd", "enum Side { RED }\nconst Back = preload('res://modes/base.gd')\n" +
			"static func of(side: Side) -> String: return Side.keys()[side]\n",
		"broken.gd", "this file is not used (",
	}
	for _, top := range []string{"extends BaseMode", `extends "modes/base.gd"`} {
		l := loadMode(t, top+"\nfunc title() -> String: return super() + str(lives)\n", files...)
		expect(t, "title", l.text(t, "title"), "RED3")
		expect(t, "base", l.Base()+" "+l.Exports()[0].Name, "SalientMode lives")
	}
	_, err := compile("extends 'a.gd'\n", "a.gd", "extends 'main.gd'\n")
	expectError(t, err, "main.gd:1:", "depends on itself")
	project := script.NewProject(api, []script.File{
		{Path: "helper.gd", Source: []byte("const A = 1")},
		{Path: "res://m.gd", Source: []byte(modeTop + "var broken = ?")},
	})
	expect(t, "bases", project.Headers()[0].Base+"|"+project.Headers()[1].Base, "|SalientMode")
}

func TestANativeThatFailsOrPanicsStopsOnlyTheScript(t *testing.T) {
	l := loadMode(t, modeTop+"func _on_spawned(player: SalientPlayer) -> void:\n\tsay(player.position)\n")
	_, err := l.call("_on_spawned", script.Handle(9))
	expectError(t, err, "main.gd:3:13", "this player has left")
	_, err = l.call("_on_spawned", script.Handle(0))
	expectError(t, err, "main.gd:3:13", "null")
	l.machine.Context = nil
	_, err = l.call("_on_spawned", script.Handle(1))
	expectError(t, err, "main.gd:3:13", "internal error")
	l.machine.Context = l.world
	_, err = l.call("_on_spawned", script.Handle(1))
	check(t, err)
}

func TestAMachineRefusesACallFromWithinACall(t *testing.T) {
	l := loadMode(t, modeTop+"signal done\nfunc finish() -> void: done.emit()\n")
	var inner error
	l.machine.Emit = func(int, []script.Value) { _, inner = l.call("finish") }
	_, err := l.call("finish")
	check(t, err)
	expect(t, "busy", errors.Is(inner, script.ErrBusy), true)
}

func TestTheGeneratedClassesShowWhatTheHostDeclares(t *testing.T) {
	var all strings.Builder
	for _, file := range api.Generate() {
		fmt.Fprintf(&all, "# %s\n%s\n", file.Path, file.Source)
	}
	expect(t, "classes", all.String(), readFile(t, "testdata/generated.txt"))
}

func TestAWrongDeclarationIsAnError(t *testing.T) {
	run := func(*script.Call) {}
	for problem, method := range map[string]script.Method{
		`the type "Plyer" is unknown`: {Name: "f", Result: "Plyer", Func: run},
		"needs a Func":                {Name: "f"},
		"expected int":                {Name: "f", Params: []script.Param{{Name: "n", Type: "int", Default: "x"}}, Func: run},
	} {
		_, err := script.NewAPI(script.Class{Name: "Base", Role: script.Mode, Methods: []script.Method{method}})
		expectError(t, err, "script class Base", problem)
	}
}
