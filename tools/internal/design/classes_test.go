package design_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"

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
