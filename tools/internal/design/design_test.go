package design_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/tools/internal/design"
)

const (
	speedy = "extends SalientMechanic\nconst Shared := preload(\"res://lib/shared.gd\")\n@export_range(0, 9) var speed: int = Shared.SPEED\n"
	shared = "const SPEED := 3\n"
	race   = "extends SalientMode\n@export var laps: int = 1\n"
)

func write(t *testing.T, folder string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// contents returns each file of a folder.
func contents(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(folder, name))
		files[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func newDesign(t *testing.T) design.Design {
	project := write(t, t.TempDir(), map[string]string{
		"speedy.gd": speedy, "lib/shared.gd": shared, "race.gd": race, "hud.gd": "extends Label\n", "arena.smap": "map",
		"broken.gd": "extends SalientMechanic\nvar untyped\n", "stamina.gd": "extends SalientMechanic\nvar left: int = 0\n",
	})
	return design.Design{Project: project, RulesFile: "res://arena.rules.toml", Scripts: []design.Script{
		{Path: "res://speedy.gd", Exports: design.Table{"speed": json.Number("7"), "renamed": true}},
		{Path: "res://race.gd", Exports: design.Table{"laps": json.Number("4")}},
	}}
}

func TestAServersFolderHasOnlyTheScriptsOfTheGameAndTheirTunedExports(t *testing.T) {
	request := design.Request{Design: newDesign(t), Folder: t.TempDir(), Maps: []string{"res://arena.smap"}}
	if reply := request.WriteFolder(nil); reply.Reports != nil {
		t.Fatal(reply.Reports)
	}
	files := contents(t, request.Folder)
	const want = ".gdignore\nlib/shared.gd\nmaps/arena.smap\nrace.gd\nrules.toml\nserver.toml\nspeedy.gd\n"
	if files[".salient-files"] != want || len(files) != strings.Count(want, "\n")+1 {
		t.Errorf("the folder has %d files, and lists:\n%s", len(files), files[".salient-files"])
	}
	for name, parts := range map[string][]string{
		"rules.toml":  {"[game.speedy]\nspeed = 7\n"},
		"server.toml": {"mode = 'race'", "rotation = ['arena']", "[race]\nlaps = 4\n"},
	} {
		for _, part := range parts {
			if !strings.Contains(files[name], part) {
				t.Errorf("%s lacks %q:\n%s", name, part, files[name])
			}
		}
	}

	write(t, request.Folder, map[string]string{"notes.txt": "a host's own"})
	request.Design.Scripts = request.Design.Scripts[:1]
	if reply := request.WriteFolder(nil); reply.Reports != nil {
		t.Fatal(reply.Reports)
	}
	if files := contents(t, request.Folder); files["race.gd"] != "" || files["notes.txt"] == "" {
		t.Errorf("after the mode was removed, the folder has %v", files)
	}
}

func TestAFolderOfOtherFilesIsLeftAlone(t *testing.T) {
	d := newDesign(t)
	before := contents(t, d.Project)
	reply := design.Request{Design: d, Folder: d.Project}.WriteFolder(nil)
	if err := reply.Reports.Err(); err == nil || !strings.Contains(err.Error(), "has other files") {
		t.Errorf("the error is %v", err)
	}
	if diff := cmp.Diff(before, contents(t, d.Project)); diff != "" {
		t.Error(diff)
	}
}

func TestEachMistakeIsReportedAtItsPlace(t *testing.T) {
	for want, change := range map[string]func(*design.Design){
		"res://speedy.gd:3: in the inspector, speed is 10, and must be from 0 to 9": func(d *design.Design) {
			d.Scripts[0].Exports["speed"] = json.Number("10")
		},
		"res://lib/shared.gd:1: ": func(d *design.Design) {
			write(t, d.Project, map[string]string{"lib/shared.gd": "const SPEED := nothing\n"})
		},
		"res://arena.rules.toml:2: game.speedy.sped": func(d *design.Design) {
			write(t, d.Project, map[string]string{"arena.rules.toml": "[game.speedy]\nsped = 1\n"})
		},
		"use Import TOML": func(d *design.Design) {
			write(t, d.Project, map[string]string{"arena.rules.toml": ""})
			d.Rules = design.VariablesOf(rules.Default())
		},
		"has the same name; rename one": func(d *design.Design) {
			write(t, d.Project, map[string]string{"lib/race.gd": race})
			d.Scripts = append(d.Scripts, design.Script{Path: "res://lib/race.gd"})
		},
		"stamina.gd is not in the game": func(d *design.Design) {
			write(t, d.Project, map[string]string{"speedy.gd": speedy + "func _on_spawned(p: SalientPlayer) -> void:\n\tprint(p.get_int(&\"stamina.left\"))\n"})
		},
	} {
		d := newDesign(t)
		change(&d)
		own, others := d.Check(nil)
		if err := own.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and should have %q", err, want)
		}
		if len(others) != 1 || others[0].File != "res://broken.gd" {
			t.Errorf("the other scripts' errors are %v", others)
		}
	}
}

func TestRulesBecomeVariablesAndAFileWithoutLoss(t *testing.T) {
	samples, _ := filepath.Glob("../../../core/rules/testdata/*.toml")
	for _, sample := range append(samples, "../../../core/rules/defaults.toml") {
		want, err := design.ReadRules(sample, sample)
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal(design.VariablesOf(want))
		if err != nil {
			t.Fatal(err)
		}
		var variables design.Table
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&variables); err != nil {
			t.Fatal(err)
		}
		got, err := design.RulesOf(variables)
		if err == nil {
			got, err = rules.Parse("", design.RulesText(got))
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v %s", sample, err, diff)
		}
	}
}

func TestTheLibraryIsSwitchedOnBySettingsAndAnEditToItIsReported(t *testing.T) {
	d := newDesign(t)
	write(t, d.Project, map[string]string{"addons/salient/library/dash.gd": "extends SalientMechanic\n"})
	d.Scripts = append(d.Scripts, design.Script{Path: "res://addons/salient/library/dash.gd", Exports: design.Table{"speed": json.Number("30")}})
	files, reports := d.ForPlay().Assemble(nil)
	if len(reports) != 1 || reports[0].Level != design.Warning || reports[0].File != "res://addons/salient/library/dash.gd" {
		t.Errorf("the reports are %v", reports)
	}
	if !strings.Contains(string(files["server.toml"]), "library = ['dash']") || !strings.Contains(string(files["rules.toml"]), "[game.dash]\nspeed = 30") || len(files) != 5 {
		t.Errorf("the folder has %s", files)
	}
}
