package server

import (
	"cmp"
	"fmt"
	"log/slog"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/gamefolder"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/nav/navcache"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/internal/ops/settings"
)

// maxDefaultWorkers is the most workers that one tick can keep busy.
const maxDefaultWorkers = 4

// A rotation loads the map of each match in turn, off the tick loop.
type rotation struct {
	// content changes under the server's lock.
	content atomic.Pointer[content]
	// folder is the game's, or empty.
	folder  string
	workers int
	maps    []string
	// skipped are the maps that could not be played at the start.
	skipped []skippedMap
	// meshes loads a map's navigation mesh once a bot or a mode asks for it.
	meshes *navcache.Background
	log    *slog.Logger

	// changing is held through a ChangeMap or a Reload, so that neither undoes the other. It guards reloadedAt.
	changing   sync.Mutex
	reloadedAt time.Time

	// The rest is guarded by the server's lock. index is the position in maps of the last map that the rotation
	// chose.
	index   int
	current *session.Arena
	mapName string
	// rotating is set while the next match's map is being loaded.
	rotating bool
	loaders  sync.WaitGroup
	// draining is set by Drain, and drained is closed once the drain has finished.
	draining bool
	drained  chan struct{}
}

type skippedMap struct {
	name string
	err  error
}

const mapSkipped = "a map of the rotation cannot be played"

func (r *rotation) open(config *setup) error {
	r.meshes = navcache.NewBackground()
	r.log = config.log
	r.content.Store(config.content)
	r.folder = config.GameFolder
	r.workers = cmp.Or(config.Workers, min(max(runtime.GOMAXPROCS(0)-1, 1), maxDefaultWorkers))
	r.drained = make(chan struct{})
	r.mapName = config.Map
	r.maps = config.Rotation
	if len(r.maps) == 0 {
		r.maps = []string{config.Map}
	}
	r.index = slices.Index(r.maps, r.mapName)
	if err := r.loadFirst(); err != nil {
		return err
	}
	r.tryOthers(config.dryRun)
	return nil
}

// loadFirst loads the first map of the rotation that can be played. A first map that is not in the rotation was
// asked for by name, so its failure is an error.
func (r *rotation) loadFirst() (err error) {
	if r.index < 0 {
		r.current, err = r.load(r.mapName, nil)
		return err
	}
	for range r.maps {
		r.mapName = r.maps[r.index]
		r.current = r.try(r.mapName)
		if r.current != nil {
			return nil
		}
		r.index = (r.index + 1) % len(r.maps)
	}
	return r.skipped[0].err
}

// tryOthers loads the rotation's other maps, so that a broken one is reported at the start and not hours later.
// Building a built-in map takes seconds, so those are tried only if asked.
func (r *rotation) tryOthers(builtInToo bool) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(r.maps))) {
		if name == r.mapName || !builtInToo && r.isBuiltIn(name) {
			continue
		}
		if arena := r.try(name); arena != nil {
			arena.World().Close()
		}
	}
}

// try loads a map. If it cannot be played, try adds it to skipped, once, and returns nil.
func (r *rotation) try(name string) *session.Arena {
	if slices.ContainsFunc(r.skipped, func(m skippedMap) bool { return m.name == name }) {
		return nil
	}
	arena, err := r.load(name, nil)
	if err != nil {
		r.skipped = append(r.skipped, skippedMap{name, err})
	}
	return arena
}

// load makes the arena of a match, on any goroutine. If previous has just played the same built-in map, its level
// is reused, as building one takes seconds. A file is always read again, as it may have been replaced.
func (r *rotation) load(name string, previous *session.Arena) (*session.Arena, error) {
	c := r.content.Load()
	if previous != nil && r.isBuiltIn(name) {
		return r.newArena(c, name, previous.World().Level(), previous)
	}
	l, err := maps.Open(r.pathOf(name), c.rules)
	if err != nil {
		return nil, r.suggestMaps(name, err)
	}
	return r.newArena(c, name, l, nil)
}

// newArena makes a match on a level. previous is an earlier match on that very level, or nil.
func (r *rotation) newArena(c *content, name string, l *level.Level, previous *session.Arena) (*session.Arena, error) {
	world, err := c.game.NewWorld(l, c.rules, r.workers)
	if err != nil {
		return nil, err
	}
	forMap := c.settings
	forMap.Teams = cmp.Or(c.mapTeams[settings.MapName(r.pathOf(name))], forMap.Teams)
	prepare := session.NewArena
	if previous != nil {
		prepare = previous.Again
	}
	arena, err := prepare(world, randomSeed(), c.kind, forMap)
	if err == nil {
		err = arena.SetScripts(c.scripts)
	}
	if err != nil {
		world.Close()
		return nil, err
	}
	arena.SetNavigation(r.meshes.Mesh(world, func(err error) {
		r.log.Error("the map has no navigation mesh, so bots cannot find their way", "map", name, "error", err)
	}))
	return arena, nil
}

// folderMaps returns the paths of the maps that the game's folder has now, by name.
func (r *rotation) folderMaps() map[string]string {
	if r.folder == "" {
		return nil
	}
	paths, _ := gamefolder.Maps(r.folder) // the start has reported a folder that cannot be read
	return paths
}

// pathOf returns the file of a map of the game's folder, which goes before a built-in one, and else the name itself.
func (r *rotation) pathOf(name string) string { return cmp.Or(r.folderMaps()[name], name) }

func (r *rotation) isBuiltIn(name string) bool { return slices.Contains(maps.Names(), r.pathOf(name)) }

// suggestMaps adds the maps of the game's folder to the error about a name that is none of them.
func (r *rotation) suggestMaps(name string, err error) error {
	var names []string
	for known := range r.folderMaps() {
		names = append(names, known)
	}
	if len(names) == 0 || filepath.Ext(r.pathOf(name)) != "" {
		return err
	}
	slices.Sort(names)
	return fmt.Errorf("%w; the game's folder has %s", err, strings.Join(names, ", "))
}

// close waits for any map that is being loaded.
func (r *rotation) close() {
	r.loaders.Wait()
	r.meshes.Close()
	r.current.World().Close()
}

// rotate starts loading the next map when a match is over, or finishes a drain. It runs under the lock after each
// tick, and while the server idles.
func (s *Server) rotate() {
	r, over := &s.rotation, s.session.Over()
	if r.draining && (over || s.session.Idle()) {
		select {
		case <-r.drained:
		default:
			close(r.drained)
		}
	}
	if over && !r.rotating && !r.draining {
		r.rotating = true
		at := r.index
		ended := r.current
		name := r.mapName
		r.loaders.Go(func() { s.startNextMatch(at, ended, name) })
	}
}

// startNextMatch loads and starts the next map of the rotation that can be played, or else the last map again.
func (s *Server) startNextMatch(at int, ended *session.Arena, last string) {
	r := &s.rotation
	for step := 1; step <= len(r.maps)+1; step++ {
		next, name := (at+step)%len(r.maps), last
		if step <= len(r.maps) {
			name = r.maps[next]
		}
		var previous *session.Arena
		if name == last {
			previous = ended
		}
		arena, err := r.load(name, previous)
		if err != nil {
			s.log.Error(mapSkipped, "map", name, "error", err)
			continue
		}
		if !s.finishRotating(ended, func() {
			r.index = next
			s.switchArena(arena, name)
		}) {
			arena.World().Close()
		}
		return
	}
	s.finishRotating(ended, func() {
		s.log.Error("no map can be played, so the server drains")
		s.drain()
	})
}

// finishRotating calls act under the lock, unless ChangeMap, Drain or Close came while the map was loading.
func (s *Server) finishRotating(ended *session.Arena, act func()) (acted bool) {
	r := &s.rotation
	return s.whileOpen(func() error {
		r.rotating = false
		if r.current != ended || r.draining {
			return errOvertaken
		}
		act()
		return nil
	}) == nil
}

func (s *Server) switchArena(arena *session.Arena, name string) {
	r := &s.rotation
	s.session.Change(arena)
	r.current.World().Close()
	r.current = arena
	r.mapName = name
	s.log.Info("map changed", "map", name)
	s.warnOfIdleTriggers()
}

// ChangeMap ends the match as unfinished, and starts one on a map, named as in Config.Map. It returns
// once that has loaded. No one is disconnected, and the rotation then goes on from where it was.
func (s *Server) ChangeMap(name string) error {
	s.rotation.changing.Lock()
	defer s.rotation.changing.Unlock()
	arena, err := s.rotation.load(name, nil)
	if err != nil {
		return err
	}
	if err = s.whileOpen(func() error {
		s.switchArena(arena, name)
		return nil
	}); err != nil {
		arena.World().Close()
	}
	return err
}
