//go:build linux && cgo

package addon

import (
	"bytes"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/tools/internal/bake/pck"
)

// The steps are those of docs/tutorials/first-match.md, and then of capture-the-flag.md. Every program runs with nothing on PATH.
func TestTheTutorialLeadsFromAnEmptyProjectToAnExportedGameOnAServer(t *testing.T) {
	engine, template := findExporter(t)

	p := project{t, filepath.Join(t.TempDir(), "my gäme"), t.TempDir()}
	p.unzip()
	t.Cleanup(p.awaitStop)
	p.playInTheEditor(engine)

	game := project{t, t.TempDir(), t.TempDir()}
	p.export(engine, template, game)
	play := func(args ...string) string {
		t.Helper()
		run := game.launch(game.path("arena.x86_64"), append([]string{"--headless", "--"}, args...)...)
		result := run.await("result")
		run.finish()
		return result
	}
	wantAll(t, play(), "refused: there is no server address")

	programs := p.path("addons/salient/bin/" + target)
	if out, err := p.command(programs+"/salient", "manifest", game.path("arena.pck"), "-o", "arena.manifest", "--exclude", "addons").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if listed := p.read("arena.manifest"); !strings.Contains(listed, "-arena.scn\n") || strings.Contains(listed, "addons/") {
		t.Errorf("the manifest is:\n%s", listed)
	}
	server := p.launch(programs+"/salient-server", "--listen", "127.0.0.1:0", "--map", "arena.smap", "--manifest", "arena.manifest")
	address := server.awaitAddress()

	// The bots prove their files from a folder, so unpack the game's pack.
	p.unpack(game.path("arena.pck"), "files")
	bots := p.launch(programs+"/salient", "bots", "--server", address, "--count", "7", "--duration", patience.String(), "--resources", "files")
	wantAll(t, play("--server", address), "played on arena with 8 players, release true")

	pack := game.read("arena.pck")
	game.write("arena.pck", strings.Replace(pack, "painted wall", "glass wall..", 1))
	wantAll(t, play("--server", address), `refused: the file "wall.txt" differs`)

	bots.kill()
	server.kill()
	if err := os.RemoveAll(p.path("files")); err != nil {
		t.Fatal(err)
	}
	p.followFlagTutorial(engine)
}

func (p project) playInTheEditor(engine string) {
	t := p.t
	p.write("project.godot", `config_version=5
[application]
run/main_scene="res://arena.tscn"
run/flush_stdout_on_print=true
[autoload]
Player="*res://player.gd"
[editor]
run/main_run_args="--headless --quit-after 7200"
[editor_plugins]
enabled=PackedStringArray("res://addons/test/plugin.cfg")
`)
	p.write("arena.tscn", "[gd_scene format=3]\n[node name=\"Node3D\" type=\"Node3D\"]\n")
	p.write("player.gd", string(must(os.ReadFile("testdata/player.gd"))(t)))
	p.write("addons/test/designer.gd", string(must(os.ReadFile("testdata/designer.gd"))(t)))
	p.write("addons/test/plugin.cfg", "[plugin]\nname=\"t\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"designer.gd\"\n")

	editor := p.launch(engine, "--headless", "--editor", "arena.tscn")
	wantAll(t, editor.await("warnings"), "[]")
	wantAll(t, editor.await("result"), "played on arena with 8 players, release false")
	if len(p.running("salient-server")) != 1 {
		t.Errorf("the addon's servers are %v", p.running("salient-server"))
	}
	p.write("stop", "")
	editor.await("stopped")
	p.awaitStop()
	editor.kill()
	if strings.Contains(editor.output, "ERROR") || strings.Contains(editor.output, "WARNING") {
		t.Error(editor.output)
	}
	if err := os.RemoveAll(p.path("addons/test")); err != nil {
		t.Fatal(err)
	}
	// The exports that follow must not need Salient's plugin.
	p.edit("project.godot", `"res://addons/test/plugin.cfg"`, "")
}

func (p project) export(engine, template string, game project) {
	t := p.t
	p.write("wall.txt", "painted wall")
	// The export filter includes every file, so this checks that the server is left out even then.
	p.write("export_presets.cfg", `[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter="*"
exclude_filter=""
[preset.0.options]
custom_template/release="`+template+`"
binary_format/embed_pck=false
`)
	output := p.launch(engine, "--headless", "--export-release", "Linux", game.path("arena.x86_64")).finish()

	var names []string
	for _, entry := range must(os.ReadDir(game.dir))(t) {
		names = append(names, entry.Name())
	}
	library := "libsalient." + strings.Replace(target, "-", ".", 1) + ".so"
	if !slices.Equal(names, []string{"LICENSE.salient.txt", "arena.pck", "arena.x86_64", library}) {
		t.Fatalf("the export is %v:\n%s", names, output)
	}
	wantAll(t, game.read("LICENSE.salient.txt"), "Lee Salzman")
	packed := readPack(t, game.path("arena.pck"))
	wantAll(t, strings.Join(slices.Collect(maps.Keys(packed)), "\n"), "addons/salient/nodes/door.gdc")
	for name, content := range packed {
		if strings.Contains(name, target) || strings.HasSuffix(name, "editor/gizmos.gdc") || bytes.HasPrefix(content, []byte("\x7fELF")) {
			t.Errorf("the pack holds %s", name)
		}
	}
}

func (p project) unpack(pack, folder string) {
	for name, content := range readPack(p.t, pack) {
		p.write(filepath.Join(folder, name), string(content))
	}
}

func readPack(t *testing.T, path string) map[string][]byte {
	pack := bytes.NewReader(must(os.ReadFile(path))(t))
	packed := map[string][]byte{}
	for _, file := range must(pck.List(pack, pack.Size()))(t) {
		packed[file.Path] = must(io.ReadAll(file.Content))(t)
	}
	return packed
}
