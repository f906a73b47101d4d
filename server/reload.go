package server

import (
	"errors"
	"sync"
	"time"

	"github.com/salient-net/salient/server/internal/ops/watcher"
)

// reloadInterval is the least time between two reloads. A client leaves a server that starts matches any faster.
const reloadInterval = time.Second / 2

var errOvertaken = errors.New("another match has begun")

// Reload reads the scripts, the rules, the mode and the match's settings again. If any differ, it ends the match as
// unfinished, and starts one with them on the same map. No one is disconnected, and the living stay where they stand.
// After an error, which is also logged, nothing has changed.
func (s *Server) Reload() (changed bool, err error) {
	r := &s.rotation
	r.changing.Lock()
	defer r.changing.Unlock()
	time.Sleep(time.Until(r.reloadedAt.Add(reloadInterval)))
	changed, err = s.reload()
	if err != nil {
		s.source.scripts.logReloadErrors(err)
	}
	return changed, err
}

func (s *Server) reload() (changed bool, err error) {
	request, code, err := s.source.read()
	if err != nil {
		return false, err
	}
	next, err := s.source.readContent(request, code)
	if err != nil || next.equal(s.rotation.content.Load()) {
		return false, err
	}
	err = s.restartWith(next)
	for errors.Is(err, errOvertaken) { // the rotation went on to its next map meanwhile
		err = s.restartWith(next)
	}
	return err == nil, err
}

// restartWith starts a match of some content, on the map that is being played.
func (s *Server) restartWith(next *content) error {
	r := &s.rotation
	s.mu.Lock()
	playing, name := r.current, r.mapName
	s.mu.Unlock()
	arena, err := r.newArena(next, name, playing.World().Level(), playing)
	if err != nil {
		return err
	}
	err = s.whileOpen(func() error {
		switch {
		case r.draining:
			return errors.New("the server is draining, and starts no further match")
		case r.current != playing:
			return errOvertaken
		}
		s.session.Reload(arena)
		playing.World().Close()
		r.current = arena
		r.content.Store(next)
		r.reloadedAt = time.Now()
		s.log.Info("reloaded", next.attrs()...)
		return nil
	})
	if err != nil {
		arena.World().Close()
	}
	return err
}

// attrs describes the content for the log.
func (c *content) attrs() []any {
	mechanics := 0
	if c.scripts != nil {
		mechanics = len(c.scripts.Mechanics)
	}
	return []any{"mode", c.kind.Name, "mechanics", mechanics}
}

// openWatcher starts to collect changes, if the server is to reload them.
func (p *process) openWatcher() (err error) {
	if p.Reload {
		p.watcher, err = watcher.New(p.GameFolder, p.watchedFiles)
	}
	return err
}

// reloadOnSave reloads after each change, until stop is called.
func (p *process) reloadOnSave() (stop func()) {
	if p.watcher == nil {
		return func() {}
	}
	var running sync.WaitGroup
	running.Go(func() {
		reload := func() { _, _ = p.server.Reload() } // it logs its errors
		reload()                                      // a file may have been saved after it was read, and before it was watched
		p.watcher.Run(reload, p.source.scripts.logReloadErrors)
	})
	return func() {
		p.watcher.Close()
		running.Wait()
	}
}
