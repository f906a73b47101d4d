//go:build linux && cgo

package addon

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/bake/sceneimport"
	"github.com/salient-net/salient/tools/internal/bake/verify"
)

// verified bakes a scene, and compares it with Godot's physics.
func (p project) verified(name string) (*level.Level, *sceneimport.Scene, verify.Report) {
	collect := func(rays []headless.Ray) headless.Result {
		result := must(headless.Collect(p.t.Context(), p.path(name), rays, func(step string) { p.t.Error(step) }))(p.t)
		if len(result.Errors) > 0 {
			p.t.Error(result.Errors)
		}
		return result
	}
	scene := must(sceneimport.Parse(collect(nil).Collection, 1))(p.t)
	l := must(level.Bake(scene.Source))(p.t)
	trial := verify.NewTrial(l, 6000, 1)
	return l, scene, trial.Compare(scene, collect(trial.ForGodot))
}

// wantSurfaces checks what a ray meets from above at each X and Z. An empty name is a hole.
func wantSurfaces(t *testing.T, l *level.Level, want map[[2]float32]string) {
	t.Helper()
	for at, name := range want {
		got := ""
		if hit, ok := l.Raycast(geom.V(at[0], 9, at[1]), geom.V(0, -1, 0), 20); ok {
			got = l.Surface(hit.Triangle).Name
		}
		if got != name {
			t.Errorf("at %v there is %q, want %q", at, got, name)
		}
	}
}

func TestTerrainWaterAndFarLevelsBake(t *testing.T) {
	p := newProject(t, "")
	for _, folder := range []string{"addons/salient/nodes", "addons/salient/bake"} {
		if err := os.CopyFS(p.path(folder), os.DirFS(checkout+"/godot_project/"+folder)); err != nil {
			t.Fatal(err)
		}
	}
	p.start("--script", "terrains.gd").finish()

	// Terrain3D's regions reach a cell further up to its version 1.0. Two of the scenes have a hut under the terrain's node.
	for name, want := range map[string]struct {
		lastCell  string
		triangles int
	}{"addons_09.tscn": {"meadow", 0}, "addons_10.tscn": {"meadow", 12}, "addons_11.tscn": {"", 12}} {
		l, scene, r := p.verified(name)
		if r.Differed > 0 || r.Agreed < 2000 || r.Holes == 0 || l.MeshTriangleCount() != want.triangles || len(scene.Diagnostics) > 0 {
			t.Errorf("%s: %+v, with %d other triangles and %v", name, r, l.MeshTriangleCount(), scene.Diagnostics)
		}
		wantSurfaces(t, l, map[[2]float32]string{
			{1, 1}: "meadow", {-5, -5}: "gravel", {-5, 9}: "mud", {3.5, 3.6}: "", {5, -5}: "", {11, 1}: want.lastCell,
			{22, 10}: "terrain 0", {50, 10}: "rock", {28, -2}: "", {23.5, -2}: "terrain 0",
		})
	}

	l, scene, r := p.verified("own.tscn")
	wantSurfaces(t, l, map[[2]float32]string{{-4, 20}: "snow", {4, 20}: "sand", {0, 29}: "crate", {0, 0}: ""})
	wantAll(t, fmt.Sprint(scene.Diagnostics), "Chunks: entry 2 of its _get_salient_collision() is left out, as it has 1 cell_surfaces for 2 cells",
		`entry 3 of its _get_salient_collision() is left out, as it has the key "shapes"`, "NoTool: its collision cannot be read, so it is left out; put @tool")
	for node, advice := range map[string]string{"Chunks": "The map is solid here", "Hidden": "hand it over with _get_salient_collision()"} {
		i := slices.IndexFunc(r.Differences, func(d verify.Difference) bool { return d.Node == node })
		if i < 0 {
			t.Fatalf("no difference names %s: %+v", node, r)
		}
		wantAll(t, r.Differences[i].Advice, advice)
		if z := r.Differences[i].At[2]; z > 33 != (node == "Hidden") {
			t.Errorf("%s differs at %v", node, r.Differences[i].At)
		}
	}

	l, scene, r = p.verified("far.tscn")
	lake := level.Water{Name: "Lake", Block: level.Block{Center: geom.V(8, -1, 0), Half: geom.V(3, 2, 5)}, Color: 0x123456}
	if l.Offset() != geom.V(300_000, 0, -200_000) || l.Spawns()[0].Feet != geom.V(-3, 0, 2) || !slices.Equal(l.Fixtures().Waters, []level.Water{lake}) ||
		l.MeshTriangleCount() != 12 || len(scene.Diagnostics) > 0 {
		t.Errorf("it is at %v, with %v, %v and %v", l.Origin(), l.Spawns(), l.Fixtures().Waters, scene.Diagnostics)
	}
	if r.Differed > 0 || r.Agreed < 2000 {
		t.Errorf("far from the origin: %+v", r)
	}
}
