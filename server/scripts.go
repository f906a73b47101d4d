package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/server/internal/match/scriptmode"
)

const (
	// maxScriptTextChars is where a line that a script prints is cut.
	maxScriptTextChars = 2000
	// scriptTimeInterval is how often a verbose log has the time that scripts take.
	scriptTimeInterval = time.Second
)

// A scriptHost writes what scripts report to the log, and times the modes. Play reads those lines, so
// docs/reference/server.md fixes their messages and keys.
type scriptHost struct {
	folder string
	// log is set when the server opens, before any script runs in a match.
	log   *slog.Logger
	began time.Time
	// modeTime is a time.Duration.
	modeTime atomic.Int64

	// logged is as of the last line about time. Only the tick loop uses it.
	logged struct {
		at, spent time.Duration
		ticks     uint64
	}
}

func newScriptHost(folder string) *scriptHost {
	return &scriptHost{folder: folder, log: slog.New(slog.DiscardHandler), began: time.Now()}
}

func (h *scriptHost) now() time.Duration { return time.Since(h.began) }

func (h *scriptHost) modeOptions() scriptmode.Options {
	spent := func(_ int64, took time.Duration) { h.modeTime.Add(int64(took)) }
	return scriptmode.Options{Report: h.report, Clock: h.now, Spent: spent}
}

// report gives each level a message of its own. The log limits the rate of each, so prints cannot crowd out errors.
func (h *scriptHost) report(r scripted.Report) {
	switch {
	case r.Failure || r.Level == script.LevelError:
		h.write(slog.LevelError, "script error", r.Position, r.Text)
	case r.Level == script.LevelWarning:
		h.write(slog.LevelWarn, "script warning", r.Position, r.Text)
	default:
		h.write(slog.LevelInfo, "script print", r.Position, r.Text)
	}
}

func (h *scriptHost) write(level slog.Level, message string, at script.Position, text string) {
	var attrs []slog.Attr
	if at.File != "" {
		attrs = append(attrs, slog.String("file", at.File))
	}
	if at.Line > 0 {
		attrs = append(attrs, slog.Int("line", at.Line))
	}
	if at.Column > 0 {
		attrs = append(attrs, slog.Int("column", at.Column))
	}
	attrs = append(attrs, slog.String("text", fmt.Sprintf("%.*s", maxScriptTextChars, text)))
	h.log.LogAttrs(context.Background(), level, message, attrs...)
}

// logReloadErrors writes a line for each fault that an error has.
func (h *scriptHost) logReloadErrors(err error) {
	list, ok := errors.AsType[script.Errors](err)
	if !ok {
		list = script.Errors{locate(err)}
	}
	for _, e := range list {
		at := e.Position
		at.File = h.relative(at.File)
		h.write(slog.LevelError, "reload error", at, e.Message)
	}
}

var startsWithPlace = regexp.MustCompile(`(?s)^([^\n]+?\.toml):(\d+): (.*)`)

// locate finds the place that an error names, if it names one.
func locate(err error) *script.Error {
	if e, ok := errors.AsType[*script.Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*textfile.Error](err); ok && e.File != "" {
		bare := textfile.Error{Key: e.Key, Problem: e.Problem}
		return &script.Error{Position: script.Position{File: e.File, Line: e.Line}, Message: bare.Error()}
	}
	if parts := startsWithPlace.FindStringSubmatch(err.Error()); parts != nil {
		line, _ := strconv.Atoi(parts[2]) // the pattern has only digits
		return &script.Error{Position: script.Position{File: parts[1], Line: line}, Message: parts[3]}
	}
	return &script.Error{Message: err.Error()}
}

// relative returns a path as seen from the game's folder, if it lies within that.
func (h *scriptHost) relative(path string) string {
	within, err := filepath.Rel(h.folder, path)
	if h.folder == "" || path == "" || err != nil || !filepath.IsLocal(within) {
		return path
	}
	return filepath.ToSlash(within)
}

// warnOfIdleTriggers names the scripts that the triggers of the map being played are for, and that the game lacks.
func (s *Server) warnOfIdleTriggers() {
	var have []scripted.Script
	if scripts := s.rotation.content.Load().scripts; scripts != nil {
		have = slices.Concat(scripts.Mechanics, scripts.Modes)
	}
	var missing []string
	for _, trigger := range s.rotation.current.World().Level().Fixtures().Triggers {
		v, _ := trigger.Value(scripted.MechanicValue)
		isIt := func(s scripted.Script) bool { return s.Name == v.Text }
		if v.Text != "" && !slices.ContainsFunc(have, isIt) && !slices.Contains(missing, v.Text) {
			missing = append(missing, v.Text)
		}
	}
	if missing != nil {
		s.log.Warn("some of the map's triggers do nothing: add their scripts to the game's folder, or to the setting library",
			"missing", strings.Join(missing, ","))
	}
}

// scriptTimes returns how long the mechanics and the modes have run. The caller holds the lock.
func (s *Server) scriptTimes() (mechanics, modes time.Duration) {
	return s.session.ScriptTime(), time.Duration(s.source.scripts.modeTime.Load())
}

// logScriptTime tells a verbose log what scripts have cost a tick, if that is due.
func (s *Server) logScriptTime(now time.Duration) {
	h := s.source.scripts
	if h.folder == "" || now < h.logged.at+scriptTimeInterval || !s.log.Enabled(context.Background(), slog.LevelDebug) {
		return
	}
	s.mu.Lock()
	mechanics, modes := s.scriptTimes()
	ticks := s.timing.Ticks
	s.mu.Unlock()
	if ticks > h.logged.ticks {
		perTick := (mechanics + modes - h.logged.spent) / time.Duration(ticks-h.logged.ticks)
		s.log.Debug("script time", "tick_us", float64(perTick)/float64(time.Microsecond))
	}
	h.logged.at = now
	h.logged.spent = mechanics + modes
	h.logged.ticks = ticks
}
