package navcache

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newWorld returns a world on a square floor, or on a slope too steep to walk for a size of zero.
func newWorld(t *testing.T, halfM float32) *sim.World {
	t.Helper()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, filepath.Join(filepath.Dir(t.TempDir()), "cache"))
	}
	s := &scene.Scene{}
	s.Floor(halfM, halfM)
	s.Profile(0, 20, [2]float32{0, 0}, [2]float32{1, 20})
	world, err := game.NewWorld(s.Bake(t), rules.Default(), 1)
	check(t, err)
	return world
}

func TestWorldsOfOneMapShareAMesh(t *testing.T) {
	var meshes []*nav.Mesh
	for _, halfM := range []float32{10, 10, 11} {
		mesh, err := Load(t.Context(), newWorld(t, halfM))
		check(t, err)
		meshes = append(meshes, mesh)
	}
	if meshes[0] != meshes[1] || meshes[0] == meshes[2] {
		t.Errorf("got %p, %p and %p", meshes[0], meshes[1], meshes[2])
	}
}

func TestACachedFileSavesTheBakeUnlessItIsDamaged(t *testing.T) {
	world := newWorld(t, 12)
	var bakes int
	options := nav.Options{Progress: func(done, _ int) { bakes += min(done, 2) % 2 }}
	cache, err := os.UserCacheDir()
	check(t, err)
	var first []byte
	for _, step := range []struct {
		damage bool
		bakes  int
	}{{false, 1}, {false, 1}, {true, 2}, {false, 2}} {
		if step.damage {
			check(t, os.Truncate(filepath.Join(cache, "salient", "navigation", "a.snav"), 90))
		}
		mesh, err := open(t.Context(), world, "a.snav", options, 0)
		check(t, err)
		if first == nil {
			first = mesh.Encode()
		}
		if bakes != step.bakes || !bytes.Equal(mesh.Encode(), first) {
			t.Fatalf("%d bakes, want %d", bakes, step.bakes)
		}
	}
}

func TestABackgroundGivesAMeshOrTheReason(t *testing.T) {
	b := NewBackground()
	defer b.Close()
	get := b.Mesh(newWorld(t, 13), func(err error) { panic(err) })
	for get() == nil {
		runtime.Gosched()
	}
	failed := make(chan error, 1)
	get = b.Mesh(newWorld(t, 0), func(err error) { failed <- err })
	get()
	if err := <-failed; err == nil || get() != nil {
		t.Errorf("got %v and %v", err, get())
	}
}
