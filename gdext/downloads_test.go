package gdext

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/gdext/internal/godottest"
	"github.com/salient-net/salient/server"
)

func TestAnExportShipsItsLevelsMapsAndDownloadsNeitherThoseNorBuiltInOnes(t *testing.T) {
	path, project := duelMap(t), emptyProject(t)
	baked, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, script := range []string{"scenario.gd", "shipped.gd"} {
		text, err := os.ReadFile("testdata/" + script)
		if err != nil {
			t.Fatal(err)
		}
		project.Write("test/"+script, string(text))
	}
	project.Write("levels/duel.smap", string(baked))
	project.Write("levels/duel.tscn", "[gd_scene format=3]\n\n[node name=\"Duel\" type=\"Node3D\"]\n")
	project.Write("project.godot", "config_version=5\n[editor_plugins]\nenabled=PackedStringArray(\"res://addons/salient/editor/plugin.cfg\")\n")
	project.Write("export_presets.cfg", `[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
binary_format/embed_pck=false
`)
	// The game's folder has the library, and nothing else but the pack.
	game := godottest.NewProject(t)
	game.Copy(filepath.Dir(libraryPath(t, project)), "addons/salient/bin")
	pack := filepath.Join(game.Dir, "game.pck")
	project.Start(600, "--export-pack", "Linux", pack).Finish()

	s := serve(t, server.Config{Map: path})
	t.Setenv("SALIENT_TEST_PORT", strconv.Itoa(int(s.Addr().Port())))
	run := game.Start(60*60, "--main-pack", pack, "--max-fps", "60", "--script", "res://test/shipped.gd")
	run.Await("on duel")
	if err := s.ChangeMap("courtyard"); err != nil {
		t.Fatal(err)
	}
	run.Await("on courtyard")
	run.Await("done")
	run.Finish()
}

func TestAPlayerInTheQueueForTheMapIsToldTheirPlace(t *testing.T) {
	source := level.Source{Name: "rubble", Spawns: []level.Spawn{{}}}
	random := geom.Random(1)
	for range 15_000 {
		at := geom.V(random.Between(-500, 500), random.Between(-9, -2), random.Between(-500, 500))
		source.Faces = append(source.Faces, level.Face{Triangle: geom.Triangle{A: at, B: at.Add(geom.V(0, 0, 1)), C: at.Add(geom.V(1, 0, 0))}})
	}
	finish(t, emptyProject(t), "queue.gd", serve(t, server.Config{Map: mapFile(t, source), DownloadMbps: 1}))
}
