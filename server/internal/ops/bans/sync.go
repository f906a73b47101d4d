package bans

import (
	"bytes"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/salient-net/salient/server/internal/ops/statefile"
)

// This file keeps a List and its file the same, while editors and other servers change the file too.

// Save writes any changes, and drops the entries that are over. It starts from the file, so that it loses no
// other server's change. If it fails, the changes stay in force and wait for the next call.
func (l *List) Save(now time.Time) error {
	if l.Unsaved() == 0 || l.path == "" {
		return nil
	}
	// Take the folder's lock before the mutex, so that a change never waits for another server.
	return statefile.Locked(filepath.Dir(l.path), func() error {
		l.mu.Lock()
		defer l.mu.Unlock()
		if err := l.read(); err != nil {
			return err
		}
		written, err := l.saved.write(l.path, l.inForce.Load().current(now))
		if err != nil {
			return err
		}
		l.seen, _ = os.Stat(l.path)
		l.saved = written
		l.changes = nil
		l.publish()
		return nil
	})
}

// LogUnsaved names each change that is about to be lost, so that a host can make it again.
func (l *List) LogUnsaved() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range l.changes {
		who := slog.Any("address", c.key.address)
		if c.key.identity != "" {
			who = slog.String("identity", c.key.identity)
		}
		if c.entry == nil {
			l.log.Error(fmt.Sprintf("an un%s was never saved", c.key.kind), who)
		} else {
			l.log.Error(fmt.Sprintf("a %s was never saved", c.key.kind), who, "name", c.entry.Name, "notice", c.entry.Notice())
		}
	}
}

// Refresh reads the file again if another server or an editor has changed it. A file that cannot be read leaves
// the list as it was, and is reported once.
func (l *List) Refresh() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if isUnchanged(l.path, l.seen) {
		return nil
	}
	return l.read()
}

// isUnchanged reports whether a file is as it was seen, which is nil if there was none.
func isUnchanged(path string, seen fs.FileInfo) bool {
	info, _ := os.Stat(path)
	if info == nil || seen == nil {
		return info == nil && seen == nil
	}
	return os.SameFile(info, seen) && info.ModTime().Equal(seen.ModTime()) && info.Size() == seen.Size()
}

func (l *List) read() error {
	if l.path == "" {
		return nil
	}
	l.seen, _ = os.Stat(l.path)
	found, err := l.saved.reread(l.path)
	if err != nil {
		return err
	}
	before := l.saved
	l.saved = found
	if bytes.Equal(found.text, before.text) {
		return nil
	}
	added := keysOnlyIn(found.entries, before.entries)
	lifted := keysOnlyIn(before.entries, found.entries)
	if found.text == nil {
		l.log.Warn("the ban list was deleted, which lifts its bans", "file", l.path, "lifted", summarize(lifted))
	} else if len(added)+len(lifted) > 0 {
		l.log.Info("the ban list was changed by an editor or another server", "file", l.path, "added", summarize(added), "lifted", summarize(lifted))
	}
	l.publish()
	return nil
}

// keysOnlyIn returns the keys of the entries that the second list lacks. An entry whose end has changed counts as a
// different one.
func keysOnlyIn(these, notThose []Entry) (keys []key) {
	type term struct {
		key   key
		until int64
	}
	excluded := make(map[term]bool, len(notThose))
	for _, e := range notThose {
		excluded[term{e.key(), e.Until.Unix()}] = true
	}
	for _, e := range these {
		if !excluded[term{e.key(), e.Until.Unix()}] {
			keys = append(keys, e.key())
		}
	}
	return keys
}

func summarize(keys []key) string {
	const maxShown = 20
	if len(keys) > maxShown {
		return fmt.Sprintf("%v and %d more", keys[:maxShown], len(keys)-maxShown)
	}
	return fmt.Sprint(keys)
}
