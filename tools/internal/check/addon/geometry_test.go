//go:build linux && cgo

package addon

import (
	"regexp"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/bake/sceneimport"
	"github.com/salient-net/salient/tools/internal/bake/verify"
)

func TestRaysAgainstEachKindOfGeometryAgreeWithGodot(t *testing.T) {
	for _, engine := range []string{"GodotPhysics3D", "Jolt Physics"} {
		t.Run(engine, func(t *testing.T) { compareKinds(t, engine) })
	}
}

func compareKinds(t *testing.T, engine string) {
	const raysEach = 2000
	p := newProject(t, "[physics]\n3d/physics_engine=\""+engine+"\"\n").withAddon()
	kinds := regexp.MustCompile(`(?m)^cell (\w+)`).FindAllStringSubmatch(p.start("--script", "geometry.gd").finish(), -1)
	if len(kinds) < 40 {
		t.Fatalf("there are %d kinds", len(kinds))
	}
	// The rays are chosen independently of the bake, so they also find geometry that it lacks.
	var rays []headless.Ray
	random, centres := geom.Random(1), map[string]geom.Vec3{}
	for i, kind := range kinds {
		centre := geom.V(40*float32(i), 0, 0)
		centres[kind[1]] = centre
		if kind[1] == "plane" {
			centre.Y = -30
		}
		for range raysEach {
			target := verify.Within(geom.Box{Min: centre, Max: centre}.Grown(2.5), &random)
			away := geom.Direction(random.Angle(), random.Angle()).Scale(12)
			rays = append(rays, headless.Ray{From: target.Add(away), To: target.Sub(away)})
		}
	}

	result := must(headless.Collect(t.Context(), p.path("geometry.tscn"), rays, func(step string) { t.Error(step) }))(t)
	l := must(level.Bake(must(sceneimport.Parse(result.Collection, 1))(t).Source))(t)
	for i, match := range kinds {
		kind, from := match[1], i*raysEach
		r := verify.Compare(l, rays[from:][:raysEach], result.DistancesM[from:])
		ok := r.Differed == 0 && r.Slipped <= 2
		switch {
		case kind == "settings" || strings.HasPrefix(kind, "empty_"):
			ok = r.Missed == raysEach
		case strings.HasPrefix(kind, "round_"):
			ok = ok && r.Agreed >= 400 && r.Behind == 0
		case strings.HasPrefix(kind, "heights_") || kind == "plane" || kind == "mesh_strip" || kind == "convex_long": // some rays start behind a face
			ok = ok && r.Agreed >= 300 && r.Grazed <= 2
		default:
			ok = ok && r.Agreed >= 300 && r.Grazed <= 2 && r.Behind == 0
		}
		r.Differences = r.Differences[:min(2, len(r.Differences))]
		t.Logf("%s: %+v", kind, r)
		if !ok {
			t.Errorf("the two disagree about %s", kind)
		}
	}

	// The probe reads a MultiMesh as the collector does, so its instances are checked by hand.
	for at, heightM := range map[geom.Vec3]float32{geom.V(-2, 0, 1.6): 1.5, geom.V(2.6, 0, 0): 1.75} {
		if hit, _ := l.Raycast(centres["multimesh"].Add(at).Raised(200), geom.V(0, -1, 0), 300); !near(200-hit.DistanceM, heightM) {
			t.Errorf("the ridge of the instance at %v is %g m high", at, 200-hit.DistanceM)
		}
	}
}

func near(a, b float32) bool { return max(a-b, b-a) < 0.002 }
