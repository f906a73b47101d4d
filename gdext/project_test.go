package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/gdext/internal/godottest"
	"github.com/salient-net/salient/server"
)

// editorFrames is long enough for the editor's first scan, and for what it puts off until after.
const editorFrames = 200

func TestAFreshCloneOpensAndSaysHowToBuild(t *testing.T) {
	project := cloneDemo(t)
	project.Start(editorFrames, "--editor").Finish()
	run := project.Start(5)
	run.Await("Run ./build.sh build")
	run.Finish()
}

func TestABuiltCloneImportsCleanly(t *testing.T) {
	project := addAddon(t, cloneDemo(t))
	project.Start(editorFrames, "--import").Finish()

	// Godot makes a .uid for each script and shader that has none, which would dirty a checkout.
	made, _ := filepath.Glob(project.Dir + "/*/*.uid")
	committed, _ := filepath.Glob(demoDir + "/*/*.uid")
	if len(made) == 0 || len(made) != len(committed) {
		t.Errorf("the project has %d .uid files after an import, and %d before", len(made), len(committed))
	}
}

func TestTheAddonLoadsInANewProjectAndIsInertInTheEditor(t *testing.T) {
	silent := listenSilently(t)
	project := addAddon(t, godottest.NewProject(t), ".godot")
	if licence, err := os.ReadFile(project.Dir + "/addons/salient/bin/LICENSE.enet.txt"); !strings.Contains(string(licence), "Lee Salzman") {
		t.Errorf("the addon lacks ENet's licence: %v", err)
	}
	project.Write("main.tscn", fmt.Sprintf(`[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="NetClient"]
server_port = %d
script = ExtResource("1")
`, addrOf(silent).Port()))
	project.Write("main.gd", `@tool
extends NetClient
func _ready() -> void:
	await get_tree().create_timer(0.1).timeout
	connect_to_server(server_address, server_port)
	print("state: ", get_state())
	# Godot aborts if it quits while its own thread still reloads the help for a new extension, and
	# gives no sign of when that is done. A count of frames is too short on a busy machine.
	await get_tree().create_timer(10.0).timeout
	get_tree().quit()
`)

	run := project.Start(100*editorFrames, "--editor", "main.tscn")
	if got := run.Await("state:"); got != "0" {
		t.Errorf("the state in the editor is %s", got)
	}
	run.Finish(`NetClient.connect_to_server: .*editor`)
	_ = silent.SetReadDeadline(time.Now().Add(50 * time.Millisecond))
	if n, err := silent.Read(make([]byte, 1500)); err == nil {
		t.Errorf("the editor sent %d bytes", n)
	}
}

func TestTheDemoPlaysADuel(t *testing.T) {
	quick := rules.Default()
	quick.Match.RespawnS = 1
	quick.Projectiles[0].FuseS = 1
	s := serve(t, server.Config{Map: duelMap(t), Rules: &quick})
	run := play(t, addAddon(t, cloneDemo(t)), "demo.gd", s.Addr(), "--server", s.Addr().String(), "--name", "[b]Ann[/b]")
	run.Await("playing")
	s.Close()
	run.Await("done")
	run.Finish()
}

func TestTheScriptCheckPassesTheDemoAndFailsAnUntypedVariable(t *testing.T) {
	project := addAddon(t, cloneDemo(t))
	t.Setenv("GODOT", godottest.Binary(t))
	check := func() (string, error) {
		output, err := exec.CommandContext(t.Context(), scriptsDir+"/check-gdscript", project.Dir).CombinedOutput()
		return string(output), err
	}
	if output, err := check(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	project.Write("game/sloppy.gd", "var speed = 3\n")
	if output, err := check(); err == nil || !strings.Contains(output, "no static type") || !strings.Contains(output, "sloppy.gd:1") {
		t.Errorf("an untyped variable gave %v:\n%s", err, output)
	}
}

func TestTheManualListsEveryMemberAndItsExampleWalks(t *testing.T) {
	content, err := os.ReadFile("../docs/godot.md")
	if err != nil {
		t.Fatal(err)
	}
	manual := string(content)
	_, example, _ := strings.Cut(manual, "```gdscript\n")
	example, _, _ = strings.Cut(example, "```")
	project := emptyProject(t)
	project.Write("example.gd", example)

	run := play(t, project, "manual.gd", serve(t, server.Config{Map: duelMap(t)}).Addr())
	for name := range strings.FieldsSeq(run.Await("members:")) {
		if !regexp.MustCompile("`" + name + `\b`).MatchString(manual) {
			t.Errorf("docs/godot.md does not mention %s", name)
		}
	}
	run.Await("done")
	run.Finish()
}
