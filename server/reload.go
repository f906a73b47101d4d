package server

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/internal/ops/watcher"
)

// reloadInterval is the least time between two matches that reloads begin. A client leaves a server that starts matches
// any faster.
const reloadInterval = time.Second / 2

var errOvertaken = errors.New("another match has begun")

// A ReloadReport says what a reload did: whether it began a NewMatch, and its Changes, each with its Key, and when it
// Applies. Its String is for a person. It shows no secret.
type ReloadReport = settings.Report

// A reloadHook brings one part of the server in line with new settings.
type reloadHook struct {
	// prepare is nil for a part that reads source.settings whenever it needs one.
	prepare func(*reloading) error
	// keys are the settings and the tables that the part serves.
	keys []string
}

// onReload adds a hook, while the server opens. prepare runs at every reload, off the tick loop. It may read files, and
// changes nothing but through reloading.apply. Its error cancels the reload.
func (s *source) onReload(prepare func(*reloading) error, keys ...string) {
	s.hooks = append(s.hooks, reloadHook{prepare, keys})
}

// A reloading is a reload that is being prepared.
type reloading struct {
	// In next, the settings that need a restart have their running values.
	old, next *settings.Settings
	changes   []settings.Change
	steps     []func()
}

// changed reports whether any of some settings or tables differs between old and next.
func (r *reloading) changed(keys ...string) bool {
	return slices.ContainsFunc(r.changes, func(c settings.Change) bool {
		return (c.Applies == settings.Now || c.Applies == settings.NextMatch) && slices.ContainsFunc(keys, c.Within)
	})
}

// fileChanged reports new content in the file that a setting names.
func (r *reloading) fileChanged(key string) {
	if !r.changed(key) {
		r.changes = append(r.changes, settings.Change{Key: key, Applies: settings.Now})
	}
}

// needsRestart is for a changed setting whose new value the server cannot take on as it runs. It keeps the running
// value in next, and returns an error if another setting does not fit with that.
func (r *reloading) needsRestart(key string) error {
	for i, c := range r.changes {
		if c.Key == key {
			r.changes[i].Applies = settings.Restart
		}
	}
	return r.next.Keep(r.old, key)
}

// apply adds a step for when the whole reload has proved sound. It runs under the server's lock, so it must be quick.
func (r *reloading) apply(step func()) { r.steps = append(r.steps, step) }

// Reload is ReloadSettings, and reports only whether a new match began.
func (s *Server) Reload() (changed bool, err error) {
	report, err := s.ReloadSettings()
	return report.NewMatch, err
}

// ReloadSettings reads the settings, the scripts and the rules again, applies what a running server can, and logs each
// change. If the scripts, the rules, the mode or the match's settings differ, it ends the match as unfinished, and
// starts one with them on the same map, in which the living stay where they stand. No one is disconnected. After an
// error, which is also logged, nothing has changed.
func (s *Server) ReloadSettings() (ReloadReport, error) {
	r := &s.rotation
	r.changing.Lock()
	defer r.changing.Unlock()
	time.Sleep(time.Until(r.reloadedAt.Add(reloadInterval)))
	report, err := s.reload()
	if err != nil {
		s.source.scripts.logReloadErrors(err)
	}
	s.logChanges(report.Changes)
	return report, err
}

// logChanges warns of those that have no effect on this run, and reports the others as evidence too.
func (s *Server) logChanges(changes []settings.Change) {
	var applied []string
	for _, c := range changes {
		level := slog.LevelWarn
		if c.Applies == settings.Now || c.Applies == settings.NextMatch {
			level = slog.LevelInfo
			applied = append(applied, c.Key)
		}
		attributes := []any{"key", c.Key, "applies", c.Applies}
		if c.From != c.To {
			attributes = append(attributes, "from", c.From, "to", c.To)
		}
		if c.By != "" {
			attributes = append(attributes, "by", c.By)
		}
		s.log.Log(context.Background(), level, "setting changed", attributes...)
	}
	if applied != nil {
		s.process.evidence.Report(evidence.Event{Kind: evidence.Server, Action: "reloaded", Text: strings.Join(applied, ", ")})
	}
}

func (s *Server) reload() (ReloadReport, error) {
	request, code, err := s.source.read()
	if err != nil {
		return ReloadReport{}, err
	}
	r := &reloading{old: s.source.settings(), next: &request.Settings}
	r.changes, err = r.next.Follow(r.old)
	if err != nil {
		return ReloadReport{}, err
	}
	next, err := s.source.readContent(r.next, code)
	if err != nil {
		return ReloadReport{}, err
	}
	if err := s.rotation.prepareReload(r, next); err != nil {
		return ReloadReport{}, err
	}
	for _, hook := range s.source.hooks {
		if hook.prepare == nil {
			continue
		}
		if err := hook.prepare(r); err != nil {
			return ReloadReport{}, err
		}
	}
	r.apply(func() { s.source.use(request) })
	previous := s.rotation.content.Load()
	newMatch, err := s.commitReload(r, next)
	for errors.Is(err, errOvertaken) { // the rotation went on to its next map meanwhile
		newMatch, err = s.commitReload(r, next)
	}
	if err != nil {
		return ReloadReport{}, err
	}
	return r.report(previous, next, newMatch), nil
}

// prepareReload loads each entry that the host has added or changed, as a reload is the time to hear of a mistyped map.
func (r *rotation) prepareReload(reload *reloading, next *content) error {
	previous := r.content.Load()
	proved := slices.Clone(previous.entries)
	for _, e := range next.entries {
		isSame := func(old entry) bool { return old.mapName == e.mapName && old.own == e.own }
		// With no setting, the rotation is whatever the game's folder holds, and a map in there may be half written.
		if slices.ContainsFunc(proved, isSame) || !reload.next.IsSet("rotation") {
			continue
		}
		if err := r.prove(next, e); err != nil {
			return reload.next.Fault("rotation", err)
		}
		proved = append(proved, e)
	}
	chosen := ""
	if reload.changed("map") {
		chosen = next.first(reload.next.Map).name
		if err := r.prove(next, next.find(chosen)); err != nil {
			return reload.next.Fault("map", err)
		}
	}
	reload.apply(func() { r.follow(next, chosen) })
	return nil
}

// commitReload applies a reload, with a new match if the current one cannot go on under it.
func (s *Server) commitReload(reload *reloading, next *content) (newMatch bool, err error) {
	r := &s.rotation
	s.mu.Lock()
	current, playing := r.current, r.playing
	s.mu.Unlock()
	previous := r.content.Load()
	successor := next.successor(playing)
	// An edit to the rotation waits for the next match, even if it is to the entry that is being played.
	isEdited := successor.own != playing.own && next.usual.sameMatch(&previous.usual)
	newMatch = !next.sameScripts(previous.code) || !isEdited && !successor.sameMatch(&playing.matchSettings)
	var arena *session.Arena
	if newMatch {
		arena, err = r.newArena(next, successor, current.World().Level(), current)
		if err != nil {
			return false, err
		}
	}
	err = s.whileOpen(func() error {
		switch {
		case r.draining && newMatch:
			return errDraining
		case r.current != current:
			return errOvertaken
		}
		for _, step := range reload.steps {
			step()
		}
		if newMatch {
			s.restartMatch(arena, successor)
		}
		s.session.SetBots(successor.fillBots, successor.botSkill)
		return nil
	})
	if err != nil && newMatch {
		arena.World().Close()
	}
	return newMatch, err
}

// restartMatch begins another match on the same level. The caller holds the lock.
func (s *Server) restartMatch(arena *session.Arena, e entry) {
	r := &s.rotation
	s.session.Reload(arena)
	r.current.World().Close()
	r.current = arena
	r.playing = e
	r.reloadedAt = time.Now()
	s.log.Info("reloaded", r.attrs()...)
}

// report adds the files of scripts and rules whose content has changed, and says what a new match has put into effect.
func (r *reloading) report(previous, next *content, newMatch bool) ReloadReport {
	addFile := func(key string) {
		if !r.changed(key) {
			r.changes = append(r.changes, settings.Change{Key: key, Applies: settings.NextMatch})
		}
	}
	if !next.sameScripts(previous.code) && !r.changed("library") {
		addFile("scripts")
	}
	if !next.usual.sameRules(&previous.usual) {
		addFile("rules")
	}
	for _, e := range next.entries {
		if old := previous.successor(e); old.own == e.own && !old.sameRules(&e.matchSettings) {
			addFile("rules")
		}
	}
	for i, c := range r.changes {
		if newMatch && c.Applies == settings.NextMatch && c.Key != "map" && c.Key != "rotation" {
			r.changes[i].Applies = settings.Now
		}
	}
	return ReloadReport{NewMatch: newMatch, Changes: r.changes}
}

// attrs describes the match for the log. The caller holds the lock.
func (r *rotation) attrs() []any {
	mechanics := 0
	if scripts := r.content.Load().scripts; scripts != nil {
		mechanics = len(scripts.Mechanics)
	}
	return []any{"mode", r.playing.kind.Name, "mechanics", mechanics}
}

// openWatcher starts to collect changes, if the server is to reload them.
func (p *process) openWatcher() (err error) {
	if p.Reload {
		p.watcher, err = watcher.New(p.GameFolder, p.source.watchedFiles)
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
