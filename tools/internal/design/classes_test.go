package design_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/tools/internal/design"
)

var update = flag.Bool("update", false, "write the addon's classes of the rules")

func TestTheAddonHasTheClassesOfTodaysRules(t *testing.T) {
	files, err := design.RulesClasses()
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join("../../../godot_project/addons/salient", design.ClassFolder)
	for name, want := range files {
		if *update {
			if err := os.WriteFile(filepath.Join(folder, name), want, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(filepath.Join(folder, name)); !bytes.Equal(got, want) {
			t.Errorf("%s is stale (%v); run ./build.sh generate", name, err)
		}
	}
	if present, _ := filepath.Glob(filepath.Join(folder, "salient_*.gd")); len(present) != len(files) {
		t.Errorf("the addon has %v, and the rules have %d classes", present, len(files))
	}
}

func TestEachTemplateIsAScriptThatCompiles(t *testing.T) {
	templates, _ := filepath.Glob("../../../godot_project/addons/salient/editor/templates/*.txt")
	var files []script.File
	for i, template := range templates {
		text, err := os.ReadFile(template)
		if err != nil {
			t.Fatal(err)
		}
		name := fmt.Sprint("script_", i)
		filler := strings.NewReplacer("_BASE_", strings.TrimSuffix(filepath.Base(template), ".txt"), "_CLASS_SNAKE_CASE_", name)
		files = append(files, script.File{Path: name + ".gd", Source: []byte(filler.Replace(string(text)))})
	}
	g, err := scripted.Compile(nil, files)
	if err != nil || len(g.Mechanics) != 4 || len(g.Modes) != 1 {
		t.Errorf("of %v: %v", templates, err)
	}
}
