// Package navcache gets a level's navigation mesh without baking it twice: it keeps one copy for the process, and
// stores what it bakes in the user's cache folder.
package navcache

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/salient-net/salient/core/common/atomicfile"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
)

const (
	// maxFiles is how many meshes the cache folder keeps. The ones that were used longest ago go first.
	maxFiles = 32
	// minBake is the shortest bake that is worth a file.
	minBake = 200 * time.Millisecond
)

// An entry is the process's mesh for one map, game and rules. It takes no memory while no one uses it.
type entry struct {
	// turn holds a token while the mesh is loaded, so that concurrent callers load it only once.
	turn chan struct{}
	mesh weak.Pointer[nav.Mesh]
}

var (
	// mu guards both maps. It is held while a level is hashed, so that concurrent callers hash it only once.
	mu      sync.Mutex
	hashes  = map[weak.Pointer[level.Level]][sha256.Size]byte{}
	entries = map[string]*entry{}
)

// lookUp returns the name of a world's file in the cache, and its entry.
func lookUp(world *sim.World) (name string, _ *entry) {
	mu.Lock()
	defer mu.Unlock()
	l := weak.Make(world.Level())
	if _, known := hashes[l]; !known {
		hashes[l] = sha256.Sum256(world.Level().Encode())
		runtime.AddCleanup(world.Level(), forget, l)
	}
	name = fmt.Sprintf("%x.snav", sha256.Sum256(fmt.Append(nil, hashes[l], nav.Fingerprint(world))))
	key := fmt.Sprintf("%s %x %x", name, world.Declaration().Hash(), sha256.Sum256(world.Rules().TOML()))
	if entries[key] == nil {
		entries[key] = &entry{turn: make(chan struct{}, 1)}
	}
	return name, entries[key]
}

func forget(l weak.Pointer[level.Level]) {
	mu.Lock()
	defer mu.Unlock()
	delete(hashes, l)
}

// Load returns the mesh of a world's level, as nav.Open does. It only reads the world, so it may run beside a match.
func Load(ctx context.Context, world *sim.World) (*nav.Mesh, error) {
	return load(ctx, world, runtime.GOMAXPROCS(0))
}

func load(ctx context.Context, world *sim.World, workers int) (*nav.Mesh, error) {
	name, e := lookUp(world)
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if mesh := e.mesh.Value(); mesh != nil {
		return mesh, nil
	}
	mesh, err := open(ctx, world, name, nav.Options{Workers: workers}, minBake)
	if err == nil {
		e.mesh = weak.Make(mesh)
	}
	return mesh, err
}

// open returns the map's own mesh, the one in the cache folder, or else a new one, which it stores if its bake took
// as long as worthKeeping.
func open(ctx context.Context, world *sim.World, name string, options nav.Options, worthKeeping time.Duration) (*nav.Mesh, error) {
	cache, err := os.UserCacheDir()
	if err != nil || nav.Suits(world.Level().Navigation(), world) {
		return nav.Open(ctx, world, options)
	}
	path := filepath.Join(cache, "salient", "navigation", name)
	// A file that cannot be read or written costs only another bake.
	if stored, err := os.ReadFile(path); err == nil {
		if mesh, err := nav.Decode(ctx, stored, world); err == nil {
			_ = os.Chtimes(path, time.Time{}, time.Now())
			return mesh, nil
		}
	}
	began := time.Now()
	mesh, err := nav.Bake(ctx, world, options)
	if err == nil && time.Since(began) >= worthKeeping && os.MkdirAll(filepath.Dir(path), 0o777) == nil {
		_ = atomicfile.WriteUnsynced(path, mesh.Encode(), 0o666)
		prune(filepath.Dir(path))
	}
	return mesh, err
}

// prune deletes all but the most recently used meshes of a folder.
func prune(folder string) {
	listed, _ := os.ReadDir(folder)
	var files []os.FileInfo
	for _, file := range listed {
		if info, err := file.Info(); err == nil && filepath.Ext(file.Name()) == ".snav" {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files[min(len(files), maxFiles):] {
		_ = os.Remove(filepath.Join(folder, file.Name()))
	}
}

// A Background loads meshes while a program does other things. Each takes one core at most.
type Background struct {
	ctx    context.Context
	cancel context.CancelFunc
	// mu keeps a load from starting while Close waits.
	mu    sync.Mutex
	loads sync.WaitGroup
}

// NewBackground returns a Background, which must be closed.
func NewBackground() *Background {
	ctx, cancel := context.WithCancel(context.Background())
	return &Background{ctx: ctx, cancel: cancel}
}

// Mesh returns a function that gives a world's mesh, or nil until that is ready. It never waits, and its first call
// starts the load. If the mesh cannot be had, failed is called with the reason, on another goroutine.
func (b *Background) Mesh(world *sim.World, failed func(error)) func() *nav.Mesh {
	var ready atomic.Pointer[nav.Mesh]
	run := func() {
		mesh, err := load(b.ctx, world, 1)
		ready.Store(mesh)
		if err != nil && b.ctx.Err() == nil {
			failed(err)
		}
	}
	start := sync.OnceFunc(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.ctx.Err() == nil {
			b.loads.Go(run)
		}
	})
	return func() *nav.Mesh {
		start()
		return ready.Load()
	}
}

// Close cancels the loads that have not ended, and waits for them.
func (b *Background) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cancel()
	b.loads.Wait()
}
