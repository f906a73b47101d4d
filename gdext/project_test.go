package gdext

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/gdext/internal/godottest"
	"github.com/salient-net/salient/server"
)

// editorFrames only ends an editor that fails to quit by itself.
const editorFrames = 20_000

// quitterScript is a plugin that closes the editor once it has scanned the project and opened the main scene.
const quitterScript = `@tool
extends EditorPlugin
# The editor puts some work off until after the scan.
var frames_left: int = 100
func _process(_delta: float) -> void:
	if EditorInterface.get_edited_scene_root() == null or EditorInterface.get_resource_filesystem().is_scanning():
		return
	frames_left -= 1
	if frames_left == 0:
		print("opened")
		get_tree().quit()
`

func TestAFreshCloneOpensAndSaysHowToBuild(t *testing.T) {
	project := cloneDemo(t)
	settings, err := os.ReadFile(demoDir + "/project.godot")
	must(t, err)
	project.Write("project.godot", strings.Replace(string(settings), `plugin.cfg"`, `plugin.cfg", "res://addons/quitter/plugin.cfg"`, 1))
	project.Write("addons/quitter/plugin.cfg", "[plugin]\nname=\"Quitter\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"quitter.gd\"\n")
	project.Write("addons/quitter/quitter.gd", quitterScript)
	editor := project.Start(editorFrames, "--editor")
	editor.Await("opened")
	editor.Finish()
	run := project.Start(5)
	run.Await("Run ./build.sh build")
	run.Finish()
}

func TestABuiltCloneImportsCleanly(t *testing.T) {
	project := addAddon(t, cloneDemo(t))
	project.Start(editorFrames, "--import").Finish()

	// Godot makes a .uid for each script and shader that has none, which would dirty a checkout.
	made := uidFiles(t, project.Dir)
	committed := uidFiles(t, demoDir)
	if len(made) == 0 || len(made) != len(committed) {
		t.Errorf("the project has %d .uid files after an import, and %d before", len(made), len(committed))
	}
}

func uidFiles(t *testing.T, dir string) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".uid") && !strings.Contains(path, "/bin/") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// One editor serves both cases, as it is slow to start and to quit.
func TestTheEditorOpensANewProjectStaysInertAndSurvivesARebuild(t *testing.T) {
	silent := listenSilently(t)
	project := addAddon(t, godottest.NewProject(t), ".godot")
	if licence, err := os.ReadFile(project.Dir + "/addons/salient/bin/LICENSE.enet.txt"); !strings.Contains(string(licence), "Lee Salzman") {
		t.Errorf("the addon lacks ENet's licence: %v", err)
	}
	project.Write("main.tscn", fmt.Sprintf(`[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node"]
script = ExtResource("1")
server_address = "%s"
`, addrOf(silent)))
	project.Write("main.gd", `@tool
extends NetClient
func _ready() -> void:
	var opened := get_tree().create_timer(10.0)
	await get_tree().create_timer(0.1).timeout
	connect_to_server()
	print("state: ", get_state())
	while not FileAccess.file_exists("res://rebuilt"):
		await get_tree().process_frame
	# The editor looks for new builds when it gets the focus back.
	get_tree().root.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_IN)
	await get_tree().create_timer(0.5).timeout
	var fresh := NetClient.new()
	print("after: ", fresh.local_player.zoom + get_stats()["corrections"])
	fresh.free()
	# Godot aborts if it quits while its own thread still reloads the help for a new extension, and
	# gives no sign of when that is done. A count of frames is too short on a busy machine.
	if opened.time_left > 0.0:
		await opened.timeout
	get_tree().quit()
`)

	run := project.Start(editorFrames, "--editor", "main.tscn")
	if got := run.Await("state:"); got != "0" {
		t.Errorf("the state in the editor is %s", got)
	}
	before := readLibrary(t, project)
	rebuild := exec.CommandContext(t.Context(), scriptsDir+"/build-addon", project.Dir)
	rebuild.Env = append(os.Environ(), "GOFLAGS="+os.Getenv("GOFLAGS")+" -tags=rebuilt") // A build tag changes the library's bytes, as Go records the tags in it.
	if output, err := rebuild.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if bytes.Equal(before, readLibrary(t, project)) {
		t.Error("the rebuild left the library as it was")
	}
	project.Write("rebuilt", "")
	if got := run.Await("after:"); got != "1.0" {
		t.Errorf("after the rebuild, the library answers %s", got)
	}
	run.Finish(`NetClient.connect_to_server: .*editor`)
	_ = silent.SetReadDeadline(time.Now().Add(50 * time.Millisecond))
	if n, err := silent.Read(make([]byte, 1500)); err == nil {
		t.Errorf("the editor sent %d bytes", n)
	}
}

func readLibrary(t *testing.T, project *godottest.Project) []byte {
	t.Helper()
	content, err := os.ReadFile(libraryPath(t, project))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestTheDemoPlaysADuel(t *testing.T) {
	quick := rules.Default()
	quick.Match.RespawnS = 3
	s := serve(t, server.Config{Map: duelMap(t), Rules: &quick})
	run := play(t, addAddon(t, cloneDemo(t)), "demo.gd", s.Addr(), "--server", s.Addr().String(), "--name", "[b]Ann[/b]")
	run.Await("playing")
	for _, player := range s.Players() {
		must(t, s.Kick(player.ID, "the duel is over"))
	}
	run.Await("done")
	run.Finish()
}

func TestTheDemosMenuJoinsAServerAndStartsItsLevel(t *testing.T) {
	finish(t, addAddon(t, cloneDemo(t)), "depot.gd", serve(t, server.Config{Map: duelMap(t)}))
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
