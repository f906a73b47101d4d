package nav_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// sample is the level of testdata/version1.snav. It has every kind of ground and of stored link.
func sample(t testing.TB) *sim.World {
	s := &scene.Scene{Yaw: geom.Degrees(20)}
	twoRooms(s, 0.8, 2)
	s.Box(v(11, 1.4, -1), v(13, 3, 1))
	s.Box(v(-8, 0, 3), v(-5, 1, 6))
	s.Profile(16, 40, [2]float32{-8, 0}, [2]float32{8, 3})
	return worldOf(t, s.Bake(t), rules.Default())
}

// Change the hash only along with nav.BakerVersion. A difference on one platform alone is a fault in the arithmetic.
func TestAMeshIsTheSameEverywhere(t *testing.T) {
	for _, workers := range []int{1, 3} {
		mesh, err := nav.Bake(t.Context(), sample(t), nav.Options{Workers: workers})
		check(t, err)
		if got := fmt.Sprintf("%d %.8x", nav.BakerVersion, sha256.Sum256(mesh.Encode())); got != "2 3db103a9c1c89b6b" {
			t.Errorf("with %d workers, the version and the hash are %s", workers, got)
		}
		again, err := nav.Decode(t.Context(), mesh.Encode(), sample(t))
		check(t, err)
		if !bytes.Equal(again.Encode(), mesh.Encode()) || fmt.Sprint(again.Links()) != fmt.Sprint(mesh.Links()) {
			t.Error("it changes on its way through a file")
		}
	}
}

func TestTheFrozenSampleOpens(t *testing.T) {
	stored, err := os.ReadFile("testdata/version1.snav")
	check(t, err)
	world := sample(t)
	mesh, err := nav.Decode(t.Context(), stored, world)
	check(t, err)
	s := scene.Scene{Yaw: geom.Degrees(20)}
	route, arrives := nav.NewNavigator(mesh, world).Path(nil, s.World(northRoom), s.World(v(-6.5, 1, 4.5)), nav.Agent{})
	if got := fmt.Sprint(mesh.PolygonCount(), len(mesh.Links()), arrives); got != "465 12 true" || route[len(route)-3].Link.Kind != nav.Jump {
		t.Errorf("got %s, and the route %v", got, route)
	}
}

func TestAStoredMeshIsUsedOnlyForItsOwnBody(t *testing.T) {
	s := &scene.Scene{}
	twoRooms(s, 0.6, 0)
	l, err := s.Bake(t).WithNavigation(newMatch(t, s).mesh.Encode())
	check(t, err)
	for radiusM, fits := range map[float32]bool{rules.Default().Body.RadiusM: false, 0.25: true} {
		r := rules.Default()
		r.Body.RadiusM = radiusM
		world, baked := worldOf(t, l, r), false
		mesh, err := nav.Open(t.Context(), world, nav.Options{Progress: func(int, int) { baked = true }})
		check(t, err)
		if baked != (radiusM != rules.Default().Body.RadiusM) || nav.NewNavigator(mesh, world).Reachable(southRoom, northRoom) != fits {
			t.Errorf("for a radius of %v m, the mesh was baked: %v", radiusM, baked)
		}
	}
}

func TestABakeReportsItsProgressAndCanBeCancelled(t *testing.T) {
	s := &scene.Scene{}
	s.Floor(100, 100)
	world := worldOf(t, s.Bake(t), rules.Default())
	var calls, total int
	_, err := nav.Bake(t.Context(), world, nav.Options{Progress: func(done, of int) { calls, total = done, of }})
	if err != nil || calls != total || total < 50 {
		t.Errorf("it ends at %d of %d, with %v", calls, total, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err = nav.Bake(ctx, world, nav.Options{Progress: func(done, _ int) {
		calls = done
		cancel()
	}})
	if !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("it ends after %d tiles, with %v", calls, err)
	}
}

func TestALevelWithNoGroundSaysSo(t *testing.T) {
	s := &scene.Scene{}
	s.Profile(0, 20, [2]float32{0, 0}, [2]float32{10, 20})
	_, err := nav.Bake(t.Context(), worldOf(t, s.Bake(t), rules.Default()), nav.Options{})
	if !errors.Is(err, nav.ErrNoGround) || !strings.Contains(err.Error(), "--scale") {
		t.Errorf("got %v", err)
	}
}

// BenchmarkRoughTerrain bakes a height map of 2049 x 2049 samples with many cliffs, and finds routes across it.
func BenchmarkRoughTerrain(b *testing.B) {
	s := &scene.Scene{}
	height := func(x, z float32) float32 { return 2.5 * scene.Hills(x, z) }
	s.HeightField(1024, 1, height)
	world := worldOf(b, s.Bake(b), rules.Default())
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	var mesh *nav.Mesh
	b.Run("bake", func(b *testing.B) {
		before := heap()
		for b.Loop() {
			var err error
			mesh, err = nav.Bake(b.Context(), world, nav.Options{Workers: runtime.GOMAXPROCS(0)})
			check(b, err)
		}
		b.ReportMetric((heap()-before)/(2.048*2.048), "MB/km²")
		b.ReportMetric(float64(len(mesh.Encode()))/1e6, "MB-stored")
		b.ReportMetric(float64(mesh.PolygonCount()), "polygons")
	})
	b.Run("route", func(b *testing.B) {
		n, random := nav.NewNavigator(mesh, world), geom.Random(1)
		var route []nav.Waypoint
		for b.Loop() {
			from, to := v(-900, 0, random.Between(-900, 900)), v(900, 0, random.Between(-900, 900))
			route, _ = n.Path(route, from.Raised(height(from.X, from.Z)), to.Raised(height(to.X, to.Z)), nav.Agent{})
		}
	})
}
