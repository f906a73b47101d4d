package scripted_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/gamefolder"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim/decl"
)

func pathsOf(files []script.File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

func TestClientsGetTheMechanicsAndWhatTheyUseOfAWholeProject(t *testing.T) {
	files := filesOf(
		"b.gd", "extends Tired\nconst Maths = preload('res://game/lib/maths.gd')\n"+moveHook+"\tprint(player.get_int(&'dash.cooldown_ticks'))\n",
		"lib/tired.gd", "@abstract\nclass_name Tired\n"+mechanicTop+"var fatigue := 0.0\n",
		"lib/maths.gd", "const A = 1", "lib/secret.gd", "const A = 2",
		"duel.gd", "## Docs.\nextends SalientMode # a comment\nconst Secret = preload('lib/secret.gd')\n",
		"hud.gd", "extends Control\n@onready var label = $Label\n", "latin.gd", "extends Node # \xe9",
		"huge.gd", strings.Repeat("\n", script.MaxFileBytes+1),
	)
	for i := range 1000 {
		files = append(files, filesOf(fmt.Sprintf("menus/%d.gd", i), fmt.Sprintf("class_name Menu%d extends Control", i))...)
	}
	g, err := scripted.Compile(examples.Game, files)
	must(t, err)
	equal(t, "scripts", fmt.Sprintln(len(g.Mechanics), g.Mechanics[0].Name, g.Modes[0].Name), "1 b duel\n")
	equal(t, "for clients", fmt.Sprint(pathsOf(g.ClientFiles)), "[b.gd lib/maths.gd lib/tired.gd]")
	equal(t, "used", fmt.Sprint(pathsOf(g.Files)), "[b.gd duel.gd lib/maths.gd lib/secret.gd lib/tired.gd]")
	client, err := scripted.Compile(examples.Game, g.ClientFiles)
	must(t, err)
	equal(t, "the same game", client.Game.Hash(), g.Game.Hash())
	equal(t, "another game", g.Game.Hash() != examples.Game.Hash(), true)
	none, err := scripted.Compile(examples.Game, files[5:])
	must(t, err)
	equal(t, "with no mechanics", none.Game, examples.Game)
}

func TestConstantsDeclareInputsAudiencesAndPrecision(t *testing.T) {
	g, err := scripted.Compile(nil, filesOf("jet.gd", mechanicTop+`
const BUTTONS := [&"boost"]
const ONE_SHOT := [&"boost"]
const AXES := [&"lean"]
const KEYS := {&"boost": "Q", &"lean": ["Z", "C"]}
const RELAYED := [&"lean"]
const SHOWN_TO_TEAM := [&"fuel"]
const SHOWN_TO_ALL := [&"blew_up"]
const RANGES := {&"fuel": Vector2(0, 100)}
const PRECISIONS := {&"fuel": 0.5}
signal blew_up
@export_range(0.1, 0.7) var thrust := 0.1
@export var offset := Vector2i(1, 2)
var fuel := 100.0
var lit: Array[bool] = [false, true]
`, "other.gd", mechanicTop+"const BUTTONS := [&'boost']"))
	must(t, err)
	d := g.Game.Declaration()
	equal(t, "inputs", fmt.Sprint(d.Buttons, d.Axes), "[{boost true Q false}] [{lean Z C true}]")
	fuel := d.Player.Field("jet.fuel")
	equal(t, "fuel", fmt.Sprint(fuel.Audience == decl.Team, fuel.Max, fuel.Precision, fuel.Float(d.Player.Initial, 0)), "true 100 0.5 100")
	equal(t, "lit", d.Player.Field("jet.lit").Int(d.Player.Initial, 1), 1)
	equal(t, "signal", d.Events[0].Audience, decl.Everyone)
	r, err := g.Game.DefaultRules()
	must(t, err)
	equal(t, "rules", string(r.Game.TOML()), "[game.jet]\nthrust = 0.1\noffset = [1, 2]\n")
}

func TestAMistakeIsNamedAtItsLine(t *testing.T) {
	const entityTop = "extends SalientEntityMechanic\n"
	for source, want := range map[string]string{
		"extends SalientMechanik":                                                   `1:9: .*did you mean "SalientMechanic"`,
		mechanicTop + moveHook + "\tif player.is_on_floor(): pass":                  "3:.*write on_floor",
		mechanicTop + moveHook + "\tvelocity.y = 1":                                 "3:.*player.velocity",
		mechanicTop + moveHook + "\tplayer.health -= 1":                             "3:.*read-only; call damage",
		mechanicTop + moveHook + "\tInput.is_action_pressed('a')":                   "3:.*player.is_pressed",
		mechanicTop + moveHook + "\tplayer.is_pressed(&'salient_use')":              `3:.*write &"use"`,
		mechanicTop + moveHook + "\tif raycast(Vector3.UP, Vector3.UP): pass":       "3:.*hit.found",
		mechanicTop + moveHook + "\tprint(raycast(Vector3.UP, Vector3.UP) != null)": "3:.*hit.found",
		mechanicTop + "func _befor_move(): pass":                                    `2:.*use one of .*_before_move`,
		mechanicTop + "func _on_landing(): pass":                                    "2:.*use one of _on_spawned, ",
		"extends SalientMode\nfunc _on_spawn(): pass":                               `2:.*use one of .*_on_spawned`,
		mechanicTop + "var a := 0\nconst SERVERONLY := [&'a']":                      `3:.*did you mean "SERVER_ONLY"`,
		mechanicTop + "var ORDER := 1":                                              `2:.*must be a const`,
		"extends Node\n" + moveHook + "\tpass":                                      `2:.*start the script with "extends SalientMechanic"`,
		"extends SalientMechanicBase":                                               "1:1: .*has no hooks",
		mechanicTop + "var x = 'open":                                               "2:.*no end",
		mechanicTop + "# caf\xe9":                                                   "2:.*UTF-8",
		mechanicTop + moveHook + "\tplayer.is_pressed(&'dash')":                     "3:.*add it to the mechanic's const BUTTONS",
		mechanicTop + moveHook + "\tspawn(&'mien', Vector3.UP)":                     `3:.*did you mean "mine"`,
		mechanicTop + moveHook + "\tplayer.get_int(&'b.on')":                        "3:.*ends in _bool",
		mechanicTop + moveHook + "\tplayer.get_bool(&'b.no')":                       `3:.*did you mean "b.on"`,
		mechanicTop + "const BUTTONS := [&'jump']":                                  "2:.*name of the engine's",
		mechanicTop + "const BUTTONS := 3":                                          "2:.*must be like",
		mechanicTop + "var fuel := 1\nconst SHOWN := [&'feul']":                     `3:.*did you mean "fuel"`,
		mechanicTop + "const WEAPONS := [&'rifle']":                                 "1:.*both or neither",
		mechanicTop + "signal s(a: Vector3, b: Vector3, c: Vector3)":                "2:.*the limit is 32",
		mechanicTop + "@export_range(1, 3) var n := 0":                              "2:.*out of its range",
		mechanicTop + "@export var p: SalientPlayer":                                "2:.*cannot set SalientPlayer",
		entityTop + "var a := 0\nvar b: Array[int] = [0, 0, 0, 0, 0, 0]":            "3:.*48 are left",
		entityTop + "const SIZE := Vector3.ZERO":                                    "2:.*from 0.02 to 64",
		entityTop + "const SOLID := true\nconst MOTION := Motion.BALLISTIC":         "1:.*cannot be ballistic",
	} {
		_, err := scripted.Compile(nil, filesOf("a.gd", source, "b.gd", mechanicTop+"var on := true", "mine.gd", mine))
		if !regexp.MustCompile(`^a\.gd:` + want + `[^\n]*$`).MatchString(fmt.Sprint(err)) {
			t.Errorf("%s\ngot %v, want %s", source, err, want)
		}
	}
}

func TestWhatOnlyLooksLikeAHookOrAConstantIsAcceptedIfItIsUsed(t *testing.T) {
	_, err := scripted.Compile(nil, filesOf("a.gd", mechanicTop+"const BUTTON := 1\nfunc _on_landed():\n\tprint(BUTTON)\n"+moveHook+"\t_on_landed()"))
	must(t, err)
}

func TestAPathFromResNeverFindsAnotherFileThanGodotWould(t *testing.T) {
	project := t.TempDir()
	must(t, os.Mkdir(filepath.Join(project, "game"), 0o755))
	write := func(name, text string) { must(t, os.WriteFile(filepath.Join(project, name), []byte(text), 0o644)) }
	write("project.godot", "")
	write("util.gd", "const A = 1")
	write("game/util.gd", "const A = 2")
	for _, c := range []struct{ folder, target, want string }{
		{".", "util.gd", "[game/a.gd util.gd]"},
		{".", "game/util.gd", "[game/a.gd game/util.gd]"},
		{".", "moved/util.gd", `write "res://util.gd" if`},
		{"game", "game/util.gd", "[a.gd util.gd]"},
		{"game", "util.gd", `write "res://game/util.gd" if`},
	} {
		write("game/a.gd", mechanicTop+"const U = preload('res://"+c.target+"')")
		files, err := gamefolder.ReadScripts(filepath.Join(project, c.folder))
		must(t, err)
		g, err := scripted.Compile(nil, files)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(pathsOf(g.Files))
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestFilesThatCannotBeInOneGameAreRefused(t *testing.T) {
	var many []string
	for i := range scripted.MaxMechanics + 1 {
		many = append(many, fmt.Sprintf("m%02d.gd", i), mechanicTop)
	}
	for want, files := range map[string][]string{
		"duel.gd:1:1: a mechanic uses this mode": {"a.gd", mechanicTop + "const D = preload('duel.gd')", "duel.gd", "extends SalientMode"},
		"b/a.gd:1:1: a mechanic is named after":  {"a.gd", mechanicTop, "b/a.gd", mechanicTop},
		"my-dash.gd:1:1: the mechanic":           {"my-dash.gd", mechanicTop},
		"m32.gd:1:1: a game can have 32":         many,
	} {
		if _, err := scripted.Compile(nil, filesOf(files...)); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheAddonHasTheClassesThatAreDeclared(t *testing.T) {
	for _, file := range scripted.API().Generate() {
		committed, err := os.ReadFile("../../../godot_project/addons/salient/scripting/" + file.Path)
		if err != nil || string(committed) != string(file.Source) {
			t.Errorf("%s is stale; run ./build.sh generate", file.Path)
		}
	}
}

func TestTheReferenceNamesAllThatAMechanicCanUse(t *testing.T) {
	reference, err := os.ReadFile("../../../docs/reference/mechanics.md")
	must(t, err)
	member := regexp.MustCompile(`(?m)((?:^##.*\n)*)^(?:func|var|const) (\w+)`)
	for _, file := range scripted.API().Generate() {
		if !regexp.MustCompile(`mechanic|_(player|entity|hit)\.gd`).MatchString(file.Path) {
			continue
		}
		for _, match := range member.FindAllStringSubmatch(string(file.Source), -1) {
			forModes := strings.Contains(strings.ReplaceAll(match[1], "\n##", ""), "Only a mode")
			if !forModes && !strings.Contains(string(reference), "`"+match[2]) {
				t.Errorf("the reference lacks %s of %s", match[2], file.Path)
			}
		}
	}
}
