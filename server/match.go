package server

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

// maxDefaultWorkers is as many as one tick keeps busy.
const maxDefaultWorkers = 4

// A rotation prepares one match after another. Only its arenas are touched by the tick loop.
type rotation struct {
	rules    rules.Rules
	workers  int
	kind     mode.Kind
	settings mode.Settings
	maps     []string
	// skipped are those of maps that could not be played at the start.
	skipped []skippedMap

	// The rest is under the server's lock. at is where in maps the last match of the rotation was.
	at      int
	current *session.Arena
	mapName string
	// turning is set while the next is being loaded.
	turning bool
	loaders sync.WaitGroup
	// draining is set by Drain, and drained closed once that is done.
	draining bool
	drained  chan struct{}
}

type skippedMap struct {
	name string
	err  error
}

const mapSkipped = "a map of the rotation cannot be played"

func (r *rotation) open(config Config) error {
	r.rules = rules.Default()
	r.kind = config.Mode
	r.settings = mode.DefaultSettings()
	r.maps = config.Rotation
	r.workers = cmp.Or(config.Workers, min(max(runtime.GOMAXPROCS(0)-1, 1), maxDefaultWorkers))
	r.drained = make(chan struct{})
	if config.Rules != nil {
		r.rules = *config.Rules
	}
	slots := cmp.Or(config.MaxPlayers, sim.DefaultPlayers)
	r.settings.MinPlayers = max(min(r.settings.MinPlayers, slots), 1)
	if config.ModeSettings != nil {
		r.settings = *config.ModeSettings
	}
	if r.settings.MinPlayers > slots && slots > 0 {
		return fmt.Errorf("min_players is %d, and must be at most the player limit, which is %d, or no match could begin", r.settings.MinPlayers, slots)
	}
	if r.kind.New == nil {
		r.kind = mode.Builtin()[0]
	}
	r.mapName = config.Map
	if len(r.maps) == 0 {
		r.maps = []string{cmp.Or(config.Map, DefaultMap)}
	}
	r.mapName = cmp.Or(r.mapName, r.maps[0])
	r.at = slices.Index(r.maps, r.mapName)
	if err := r.rules.Validate(); err != nil {
		return err
	}
	if err := r.loadFirst(); err != nil {
		return err
	}
	r.tryOthers(config.dryRun)
	return nil
}

// loadFirst skips the maps of the rotation that cannot be played, as turn does. A first map that is not one
// of them was asked for by name, and has no stand-in.
func (r *rotation) loadFirst() (err error) {
	if r.at < 0 {
		r.current, err = r.load(r.mapName, nil)
		return err
	}
	for range r.maps {
		r.mapName = r.maps[r.at]
		r.current = r.try(r.mapName)
		if r.current != nil {
			return nil
		}
		r.at = (r.at + 1) % len(r.maps)
	}
	return r.skipped[0].err
}

// tryOthers finds a broken map at the start, and not hours later. Building a built-in one takes seconds, so
// those are tried only if asked.
func (r *rotation) tryOthers(builtInToo bool) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(r.maps))) {
		if name == r.mapName || !builtInToo && slices.Contains(maps.Names(), name) {
			continue
		}
		if arena := r.try(name); arena != nil {
			arena.World().Close()
		}
	}
}

// try returns nil for a map that cannot be played, and lists it once.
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

// load may run on any goroutine. It takes the level of a built-in map from again, if that has just played
// it, as building it would take seconds. A file may have been replaced since.
func (r *rotation) load(name string, again *session.Arena) (_ *session.Arena, err error) {
	var l *level.Level
	if again != nil && slices.Contains(maps.Names(), name) {
		l = again.World().Level()
	} else if l, err = maps.Open(name, r.rules); err != nil {
		return nil, err
	}
	world, err := sim.NewWorld(l, r.rules, r.workers)
	if err != nil {
		return nil, err
	}
	arena, err := session.NewArena(world, randomSeed(), r.kind, r.settings)
	if err != nil {
		world.Close()
	}
	return arena, err
}

// close waits for any map that is being loaded.
func (r *rotation) close() {
	r.loaders.Wait()
	r.current.World().Close()
}

// rotate runs under the lock after each tick, and while the server idles.
func (s *Server) rotate() {
	r, over := &s.rotation, s.session.Over()
	if r.draining && (over || s.session.Idle()) {
		select {
		case <-r.drained:
		default:
			close(r.drained)
		}
	}
	if over && !r.turning && !r.draining {
		r.turning = true
		at := r.at
		ended := r.current
		name := r.mapName
		r.loaders.Go(func() { s.turn(at, ended, name) })
	}
}

// turn starts the next map of the rotation that loads, or else the last one again.
func (s *Server) turn(at int, ended *session.Arena, last string) {
	r := &s.rotation
	for step := 1; step <= len(r.maps)+1; step++ {
		next, name := (at+step)%len(r.maps), last
		if step <= len(r.maps) {
			name = r.maps[next]
		}
		var again *session.Arena
		if name == last {
			again = ended
		}
		arena, err := r.load(name, again)
		if err != nil {
			s.log.Error(mapSkipped, "map", name, "error", err)
			continue
		}
		if !s.endTurn(ended, func() {
			r.at = next
			s.play(arena, name)
		}) {
			arena.World().Close()
		}
		return
	}
	s.endTurn(ended, func() {
		s.log.Error("no map can be played, so the server drains")
		s.drain()
	})
}

// endTurn acts under the lock, unless an admin's map, a drain or Close came first.
func (s *Server) endTurn(ended *session.Arena, act func()) (acted bool) {
	r := &s.rotation
	return s.whileOpen(func() error {
		r.turning = false
		if r.current != ended || r.draining {
			return errors.New("overtaken")
		}
		act()
		return nil
	}) == nil
}

func (s *Server) play(arena *session.Arena, name string) {
	r := &s.rotation
	s.session.Change(arena)
	r.current.World().Close()
	r.current = arena
	r.mapName = name
	s.log.Info("map changed", "map", name)
}

// ChangeMap ends the match as unfinished, and starts one on a built-in map or a .smap file. It returns
// once that has loaded. No one is disconnected, and the rotation then goes on from where it was.
func (s *Server) ChangeMap(name string) error {
	arena, err := s.rotation.load(name, nil)
	if err != nil {
		return err
	}
	if err = s.whileOpen(func() error {
		s.play(arena, name)
		return nil
	}); err != nil {
		arena.World().Close()
	}
	return err
}
