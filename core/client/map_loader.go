package client

import (
	"context"
	"fmt"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A MapSpec describes the map of a match.
type MapSpec struct {
	// Name comes from the server, so never use it in a file path.
	Name string
	// Hash is the SHA-256 of the level's Encode, which is FileBytes long.
	Hash      [32]byte
	FileBytes int
	// Rules are the match's. They decide the spawn points of a map file that has none.
	Rules *rules.Rules
}

// A MapFinder returns a map that came with the program, or nil. It may block until ctx ends with the session.
type MapFinder func(ctx context.Context, spec MapSpec) *level.Level

// A mapLoader finds or unpacks the map of a match in the background, and makes its world.
type mapLoader struct {
	game  *game.Game
	maps  MapStore
	find  MapFinder
	store *downloadStore
	jobs  *backgroundJobs

	// busy is set from the start of a load until its result is taken. One load at a time bounds their memory.
	busy   bool
	result *mapLoad
}

// A mapLoad is the result of a load. It has an ending if the map cannot be used, or else a world if the map was found.
// With neither, the map must be downloaded.
type mapLoad struct {
	// welcome identifies the match that the map was loaded for, which may be over by now.
	welcome *wire.Welcome
	level   *level.Level
	world   *sim.World
	ending  *Ending
	// part is the store's partial download of the map, if any.
	part []byte
}

// lookUp starts to look for a match's map in the store, and then with Config.FindMap. loaded is that map if the caller
// has it already. While busy it does nothing: the caller learns from take that the result is for another match.
func (m *mapLoader) lookUp(w *wire.Welcome, loaded *level.Level) {
	if m.busy {
		return
	}
	spec := MapSpec{Name: w.MapName, Hash: w.MapHash, FileBytes: w.MapFileBytes, Rules: &w.Rules}
	lastWrite := m.store.lastWrite
	m.start(w, func(ctx context.Context) mapLoad {
		l := loaded
		if l == nil && m.maps != nil {
			l = m.maps.Load(spec.Hash)
		}
		if l == nil && m.find != nil {
			l = m.find(ctx, spec)
		}
		if l != nil {
			return mapLoad{level: l}
		}
		lastWrite.wait()
		return mapLoad{part: m.store.blobs.LoadPart(spec.Hash)}
	})
}

// unpack starts to check, decode and store a complete download.
func (m *mapLoader) unpack(w *wire.Welcome, d *download) {
	lastWrite := m.store.lastWrite
	m.start(w, func(context.Context) mapLoad {
		lastWrite.wait()
		if m.maps != nil {
			// Sessions that share a store and change map together would otherwise hold a level each.
			if l := m.maps.Load(d.offer.Hash); l != nil {
				return mapLoad{level: l}
			}
		}
		file, err := d.unpack(m.store.blobs)
		if err != nil && d.resumed {
			return mapLoad{} // the stored partial download may be corrupt, so download it all again
		}
		var l *level.Level
		if err == nil {
			l, err = level.Decode(file)
		}
		if err != nil {
			return mapLoad{ending: &Ending{BadMap, fmt.Sprintf("the server's map %q: %v", d.offer.Name, err)}}
		}
		if m.maps != nil {
			m.maps.Store(d.offer.Hash, file, l)
		}
		return mapLoad{level: l}
	})
}

// start runs load, on another goroutine unless maps are loaded inline, and makes a world of the level that it gives.
func (m *mapLoader) start(w *wire.Welcome, load func(context.Context) mapLoad) {
	work := func(ctx context.Context) *mapLoad {
		result := load(ctx)
		result.welcome = w
		if result.level != nil {
			var err error
			result.world, err = m.game.NewWorld(result.level, w.Rules, 1)
			if err != nil {
				result.ending = &Ending{VersionMismatch, fmt.Sprintf("the server's map and rules: %v", err)}
			}
		}
		return &result
	}
	m.busy = true
	if m.jobs.loadsInline {
		m.result = work(m.jobs.ctx)
		return
	}
	m.jobs.start(func(ctx context.Context) func(time.Duration) {
		result := work(ctx)
		return func(time.Duration) { m.result = result }
	})
}

// take returns the result of a finished load once, and else nil.
func (m *mapLoader) take() *mapLoad {
	result := m.result
	if result != nil {
		m.result = nil
		m.busy = false
	}
	return result
}
