package client

import (
	"context"
	"fmt"
	"strings"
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

// A matchLoader makes the world of a match in the background. It finds or unpacks first the scripts, and then the map.
type matchLoader struct {
	game  *game.Game
	maps  MapStore
	find  MapFinder
	store *downloadStore
	jobs  *backgroundJobs

	// scripts and level are the last that were loaded, which the next match may have too.
	scripts   serverScripts
	level     *level.Level
	levelHash wire.Hash

	// busy is set from the start of a load until its result is taken. One load at a time bounds their memory.
	busy   bool
	result *matchLoad
}

// A matchLoad is the result of a load. It has an ending if the match cannot be played, or else the scripts or the
// world if those were found. With none of them, its stream must be downloaded.
type matchLoad struct {
	// welcome identifies the match that it was loaded for, which may be over by now.
	welcome *wire.Welcome
	stream  uint8
	scripts *serverScripts
	level   *level.Level
	world   *sim.World
	ending  *Ending
	// part is the store's partial download of the map, if any.
	part []byte
}

// offer describes the file that must be downloaded.
func (l *matchLoad) offer() wire.Offer {
	w := l.welcome
	if l.stream == wire.ScriptsStream {
		return wire.Offer{Hash: w.Scripts.Hash, StreamBytes: w.Scripts.StreamBytes, FileBytes: w.Scripts.FileBytes}
	}
	return wire.Offer{Name: w.MapName, Hash: w.MapHash, StreamBytes: w.MapStreamBytes, FileBytes: w.MapFileBytes}
}

// lookUp starts to look on this machine for the next thing that a match needs. While busy it does nothing: the caller
// learns from take that the result is for another match.
func (m *matchLoader) lookUp(w *wire.Welcome) {
	if m.levelHash != w.MapHash {
		m.level = nil
	}
	if w.Scripts == (wire.Scripts{}) {
		m.scripts = serverScripts{}
	}
	switch {
	case m.busy:
	case m.scripts.hash != w.Scripts.Hash:
		m.lookUpScripts(w)
	default:
		m.lookUpMap(w)
	}
}

func (m *matchLoader) lookUpScripts(w *wire.Welcome) {
	m.start(w, func(context.Context) matchLoad {
		file, found := m.store.blobs.LoadBlob(w.Scripts.Hash)
		if !found {
			return matchLoad{stream: wire.ScriptsStream}
		}
		return m.compile(w, file)
	})
}

// unpackScripts starts to check, compile and store a complete download.
func (m *matchLoader) unpackScripts(w *wire.Welcome, d *download) {
	lastWrite := m.store.lastWrite
	m.start(w, func(context.Context) matchLoad {
		lastWrite.wait()
		file, err := d.unpack(m.store.blobs)
		if err != nil {
			return matchLoad{ending: badScripts(err)}
		}
		m.store.blobs.StoreBlob(d.offer.Hash, file)
		return m.compile(w, file)
	})
}

func (m *matchLoader) compile(w *wire.Welcome, file []byte) matchLoad {
	scripts, err := compileScripts(m.game, w.Scripts.Hash, file)
	if err != nil {
		return matchLoad{ending: badScripts(err)}
	}
	return matchLoad{scripts: &scripts}
}

func badScripts(err error) *Ending {
	first, _, _ := strings.Cut(err.Error(), "\n")
	return &Ending{BadScript, "the server's scripts: " + first}
}

// lookUpMap looks in the store, and then with Config.FindMap.
func (m *matchLoader) lookUpMap(w *wire.Welcome) {
	loaded := m.level
	spec := MapSpec{Name: w.MapName, Hash: w.MapHash, FileBytes: w.MapFileBytes, Rules: &w.Rules}
	lastWrite := m.store.lastWrite
	m.start(w, func(ctx context.Context) matchLoad {
		l := loaded
		if l == nil && m.maps != nil {
			l = m.maps.Load(spec.Hash)
		}
		if l == nil && m.find != nil {
			l = m.find(ctx, spec)
		}
		if l != nil {
			return matchLoad{level: l}
		}
		lastWrite.wait()
		return matchLoad{part: m.store.blobs.LoadPart(spec.Hash)}
	})
}

// unpackMap starts to check, decode and store a complete download.
func (m *matchLoader) unpackMap(w *wire.Welcome, d *download) {
	lastWrite := m.store.lastWrite
	m.start(w, func(context.Context) matchLoad {
		lastWrite.wait()
		if m.maps != nil {
			// Sessions that share a store and change map together would otherwise hold a level each.
			if l := m.maps.Load(d.offer.Hash); l != nil {
				return matchLoad{level: l}
			}
		}
		file, err := d.unpack(m.store.blobs)
		if err != nil && d.resumed {
			return matchLoad{} // the stored partial download may be corrupt, so download it all again
		}
		var l *level.Level
		if err == nil {
			l, err = level.Decode(file)
		}
		if err != nil {
			return matchLoad{ending: &Ending{BadMap, fmt.Sprintf("the server's map %q: %v", d.offer.Name, err)}}
		}
		if m.maps != nil {
			m.maps.Store(d.offer.Hash, file, l)
		}
		return matchLoad{level: l}
	})
}

// start runs load, on another goroutine unless maps are loaded inline, and makes a world of any level that it gives.
func (m *matchLoader) start(w *wire.Welcome, load func(context.Context) matchLoad) {
	played := m.scripts.extend(m.game)
	work := func(ctx context.Context) *matchLoad {
		result := load(ctx)
		result.welcome = w
		if result.level != nil {
			var err error
			result.world, err = played.NewWorld(result.level, w.Rules, 1)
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
func (m *matchLoader) take() *matchLoad {
	result := m.result
	if result == nil {
		return nil
	}
	m.result = nil
	m.busy = false
	if result.scripts != nil {
		m.scripts = *result.scripts
	}
	if result.level != nil {
		m.level = result.level
		m.levelHash = result.welcome.MapHash
	}
	return result
}
