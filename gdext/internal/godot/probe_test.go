package godot_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/salient-net/salient/gdext/internal/godottest"
)

func TestAGoClassWorksInTheEngine(t *testing.T) {
	project := godottest.NewProject(t)
	build := exec.CommandContext(t.Context(), "go", "build", "-buildmode=c-shared", "-buildvcs=false",
		"-o", filepath.Join(project.Dir, "probe.so"), "./testdata/probe")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	project.Copy("testdata/probe", ".")
	project.Write("probe.gdextension", `[configuration]
entry_symbol = "salient_library_init"
compatibility_minimum = "4.4"
[libraries]
linux = "probe.so"
`)
	project.Write(".godot/extension_list.cfg", "res://probe.gdextension\n")

	// Only a verbose engine reports leaked StringNames.
	run := project.Start(100, "--verbose", "--script", "probe.gd")
	run.Await("done")
	run.Finish(
		`Probe.fail: on purpose`,
		`Probe.follow_nil: panic: .*nil pointer`,
		`Probe.follow_nil: panic: .*nil pointer`,
		`echo_int.*Cannot convert argument 1 from String to int`,
		`echo_int.*expected 1 argument.*called with 0`,
		`echo_int.*expected 1 argument.*called with 2`,
	)
}
