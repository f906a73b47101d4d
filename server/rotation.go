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
	// meshes loads a map's navigation mesh once a bot or a mode asks for it.
	meshes *navcache.Background
	log    *slog.Logger

	// changing is held through a ChangeMap or a Reload, so that neither undoes the other. It guards reloadedAt.
	changing   sync.Mutex
	reloadedAt time.Time

	// The rest is guarded by the server's lock. index is the position of the last entry that the rotation chose, or -1.
	index   int
	current *session.Arena
	playing entry
	// chosen is the name of the next match if a vote or an admin has chosen it.
	chosen string
	// skipped are the entries that could not be played when they were last tried.
	skipped []skippedMap
	// rotating is set while the next match's map is being loaded.
	rotating bool
	loaders  sync.WaitGroup
	// draining is set by Drain, and drained is closed once the drain has finished.
	draining bool
	drained  chan struct{}
}

type skippedMap struct {
	entry
	err error
}

const mapSkipped = "a map of the rotation cannot be played"

func (r *rotation) open(config *setup) error {
	r.meshes = navcache.NewBackground()
	r.log = config.log
	r.content.Store(config.content)
	r.folder = config.GameFolder
	r.workers = cmp.Or(config.Workers, min(max(runtime.GOMAXPROCS(0)-1, 1), maxDefaultWorkers))
	r.drained = make(chan struct{})
	first := config.content.first(config.Map)
	r.index = config.content.indexAfter(-1, first.name)
	if err := r.loadFirst(first); err != nil {
		return err
	}
	r.tryOthers(config.dryRun)
	return nil
}

// loadFirst loads the first entry of the rotation that can be played. A first map that is not in the rotation was
// asked for by name, so its failure is an error.
func (r *rotation) loadFirst(first entry) (err error) {
	c := r.content.Load()
	if r.index < 0 {
		r.playing = first
		r.current, err = r.load(c, first, nil)
		return err
	}
	for range c.entries {
		r.playing = c.entries[r.index]
		r.current = r.try(r.playing, nil)
		if r.current != nil {
			return nil
		}
		r.index = (r.index + 1) % len(c.entries)
	}
	return r.skipped[0].err
}

// tryOthers loads the rotation's other entries, so that a broken one is reported at the start and not hours later.
// Building a built-in map takes seconds, so those are tried only if asked.
func (r *rotation) tryOthers(builtInToo bool) {
	tried := map[string]bool{r.playing.name: true}
	for _, e := range r.content.Load().entries {
		var previous *session.Arena
		if e.mapName == r.playing.mapName {
			previous = r.current
		}
		if tried[e.name] || !builtInToo && previous == nil && r.isBuiltIn(e.mapName) {
			continue
		}
		tried[e.name] = true
		if arena := r.try(e, previous); arena != nil {
			arena.World().Close()
		}
	}
}

// try loads an entry. If it cannot be played, try adds it to skipped, once, and returns nil.
func (r *rotation) try(e entry, previous *session.Arena) *session.Arena {
	if r.isSkipped(e.name) {
		return nil
	}
	arena, err := r.load(r.content.Load(), e, previous)
	r.markSkipped(e, err)
	return arena
}

func (r *rotation) isSkipped(name string) bool {
	return slices.ContainsFunc(r.skipped, func(m skippedMap) bool { return m.name == name })
}

// markSkipped keeps the outcome of loading an entry.
func (r *rotation) markSkipped(e entry, err error) {
	r.skipped = slices.DeleteFunc(r.skipped, func(m skippedMap) bool { return m.name == e.name })
	if err != nil {
		r.skipped = append(r.skipped, skippedMap{e, err})
	}
}

// prove returns an error if an entry cannot be played.
func (r *rotation) prove(c *content, e entry) error {
	arena, err := r.load(c, e, nil)
	if err == nil {
		arena.World().Close()
	}
	return err
}

// load makes the arena of a match, on any goroutine. If previous has just played the same built-in map, its level
// is reused, as building one takes seconds. A file is always read again, as it may have been replaced.
func (r *rotation) load(c *content, e entry, previous *session.Arena) (arena *session.Arena, err error) {
	var l *level.Level
	if previous != nil && r.isBuiltIn(e.mapName) {
		l = previous.World().Level()
	} else {
		previous = nil
		l, err = maps.Open(r.pathOf(e.mapName), e.rules)
	}
	if err != nil {
		return nil, r.suggestMaps(c, e.mapName, err)
	}
	arena, err = r.newArena(c, e, l, previous)
	if err != nil && e.own != "" {
		err = fmt.Errorf("%s: %w", e.name, err)
	}
	return arena, err
}

// newArena makes a match on a level. previous is an earlier match on that very level, or nil.
func (r *rotation) newArena(c *content, e entry, l *level.Level, previous *session.Arena) (*session.Arena, error) {
	world, err := c.game.NewWorld(l, e.rules, r.workers)
	if err != nil {
		return nil, err
	}
	forMap := e.settings
	forMap.Teams = cmp.Or(e.mapTeams[settings.MapName(r.pathOf(e.mapName))], forMap.Teams)
	prepare := session.NewArena
	if previous != nil {
		prepare = previous.Again
	}
	arena, err := prepare(world, randomSeed(), e.kind, forMap)
	if err == nil {
		err = arena.SetScripts(c.scripts)
	}
	if err != nil {
		world.Close()
		return nil, err
	}
	arena.SetNavigation(r.meshes.Mesh(world, func(err error) {
		r.log.Error("the map has no navigation mesh, so bots cannot find their way", "map", e.mapName, "error", err)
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

// suggestMaps adds the maps of the game's folder, and the rotation's entries, to the error about a name that is none of
// them.
func (r *rotation) suggestMaps(c *content, name string, err error) error {
	if filepath.Ext(r.pathOf(name)) != "" {
		return err
	}
	var inFolder, inRotation []string
	for known := range r.folderMaps() {
		inFolder = append(inFolder, known)
	}
	for _, e := range c.entries {
		if e.name != e.mapName && e.mapName != name && !slices.Contains(inRotation, e.name) {
			inRotation = append(inRotation, e.name)
		}
	}
	if inFolder != nil {
		slices.Sort(inFolder)
		err = fmt.Errorf("%w; the game's folder has %s", err, strings.Join(inFolder, ", "))
	}
	if inRotation != nil {
		err = fmt.Errorf("%w; the rotation has %s", err, strings.Join(inRotation, ", "))
	}
	return err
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
		from := r.position()
		r.loaders.Go(func() { s.startNextMatch(from) })
	}
}

// A position is all that decides the next match.
type position struct {
	content *content
	index   int
	chosen  string
	arena   *session.Arena
	playing entry
}

// position returns the rotation's. The caller holds the lock.
func (r *rotation) position() position {
	return position{r.content.Load(), r.index, r.chosen, r.current, r.playing}
}

// A candidate is an entry to try for the next match, with the rotation's index if it is played.
type candidate struct {
	entry
	index int
}

// candidates returns the chosen match, if any, then the rotation's entries in turn, and then the last match again.
func (p *position) candidates() (all []candidate) {
	c := p.content
	if i := c.indexAfter(p.index, p.chosen); i >= 0 {
		all = append(all, candidate{c.entries[i], i})
	} else if p.chosen != "" {
		all = append(all, candidate{c.find(p.chosen), p.index})
	}
	for step := range c.entries {
		i := (p.index + 1 + step) % len(c.entries)
		all = append(all, candidate{c.entries[i], i})
	}
	return append(all, candidate{c.successor(p.playing), p.index})
}

// startNextMatch loads and starts the first candidate that can be played.
func (s *Server) startNextMatch(from position) {
	r := &s.rotation
	for _, next := range from.candidates() {
		var previous *session.Arena
		if next.mapName == from.playing.mapName {
			previous = from.arena
		}
		arena, err := r.load(from.content, next.entry, previous)
		s.mu.Lock()
		r.markSkipped(next.entry, err)
		s.mu.Unlock()
		if err != nil {
			s.log.Error(mapSkipped, "map", next.mapName, "error", err)
			continue
		}
		if !s.finishRotating(from, func() {
			r.index = next.index
			r.chosen = ""
			s.switchArena(arena, next.entry)
		}) {
			arena.World().Close()
		}
		return
	}
	s.finishRotating(from, func() {
		s.log.Error("no map can be played, so the server drains")
		s.drain()
	})
}

// finishRotating calls act under the lock, unless the match, the settings or the choice of the next map changed while
// the map was loading, or Drain or Close came.
func (s *Server) finishRotating(from position, act func()) (acted bool) {
	r := &s.rotation
	return s.whileOpen(func() error {
		r.rotating = false
		if r.current != from.arena || r.content.Load() != from.content || r.chosen != from.chosen || r.draining {
			return errOvertaken
		}
		act()
		return nil
	}) == nil
}

func (s *Server) switchArena(arena *session.Arena, e entry) {
	r := &s.rotation
	s.session.Change(arena)
	s.session.SetBots(e.fillBots, e.botSkill)
	r.current.World().Close()
	r.current = arena
	r.playing = e
	s.log.Info("map changed", "map", e.mapName, "mode", e.kind.Name)
	s.warnOfIdleTriggers()
}

// ChangeMap ends the match as unfinished, and starts another: the entry of the rotation that has a name, or else a map,
// named as in Config.Map. It returns once that has loaded. No one is disconnected, and the rotation then goes on from
// where it was.
func (s *Server) ChangeMap(name string) error {
	r := &s.rotation
	r.changing.Lock()
	defer r.changing.Unlock()
	c := r.content.Load()
	e := c.find(name)
	arena, err := r.load(c, e, nil)
	if err != nil {
		return err
	}
	if err = s.whileOpen(func() error {
		s.switchArena(arena, e)
		return nil
	}); err != nil {
		arena.World().Close()
	}
	return err
}
