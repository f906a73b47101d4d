package sanctions

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"golang.org/x/time/rate"
)

const (
	// saveInterval is how often a write that failed or was put off is tried.
	saveInterval = 5 * time.Second
	// scanInterval is how often the folder is searched for the changes that a killed server has left.
	scanInterval = 30 * time.Second
	// restFactor times the time that the copy took to write passes before it is written for others' changes again.
	restFactor = 100
)

// A diskState is what is known of the folder. One goroutine at a time uses it.
type diskState struct {
	// cursor is that of the copy on disk, which is not written again before restUntil.
	cursor    string
	restUntil time.Time
	// damaged has the files of changes that have been logged as unreadable.
	damaged map[string]bool
}

func (l *List) keepSaved(ctx context.Context) {
	failureLog := rate.Sometimes{Interval: failureLogInterval}
	scan := rate.Sometimes{Interval: scanInterval}
	for ctx.Err() == nil {
		if err := l.save(false); err != nil {
			failureLog.Do(func() {
				l.config.Log.Warn("the fleet's bans cannot be saved, and are in force from memory", "unsaved", l.Counters().Unsaved, "error", err)
			})
		}
		scan.Do(func() {
			l.adopt()
			l.folder.removeOldCopies()
		})
		select {
		case <-ctx.Done():
		case <-l.toSave:
		case <-time.After(saveInterval):
		}
	}
}

// save writes the queued changes first. It writes the copy before it removes the delivered ones.
func (l *List) save(closing bool) error {
	s := &l.disk
	l.mu.Lock()
	latest := l.copy
	delivered := slices.Clone(l.delivered)
	unsaved := slices.DeleteFunc(slices.Clone(l.queue), func(q *queued) bool { return q.saved })
	if l.folder.path == "" {
		l.delivered = nil
	}
	l.mu.Unlock()
	if l.folder.path == "" {
		return nil
	}
	for _, q := range unsaved {
		if err := l.folder.writeChange(q.file, &q.Change); err != nil {
			return err
		}
		l.mu.Lock()
		q.saved = true
		l.mu.Unlock()
	}
	var err error
	if began := time.Now(); latest.cursor != s.cursor && (closing || len(delivered) > 0 || began.After(s.restUntil)) {
		err = l.folder.writeCopy(latest)
		s.restUntil = time.Now().Add(restFactor * time.Since(began))
		if err == nil {
			s.cursor = latest.cursor
		}
	}
	// The lobby has these, so they go even if the copy could not be written: that may free the room for it.
	for _, q := range delivered {
		l.folder.removeChange(q.file)
	}
	l.mu.Lock()
	l.delivered = l.delivered[len(delivered):]
	l.mu.Unlock()
	return err
}

// adopt queues the changes in the folder that this server has not seen. If their own server is still running, both send
// them, which does no harm.
func (l *List) adopt() {
	known := map[string]bool{}
	l.mu.Lock()
	for _, q := range slices.Concat(l.queue, l.delivered) {
		known[q.file] = true
	}
	room := MaxQueued - len(l.queue)
	source := l.copy.source
	l.mu.Unlock()
	var found []*queued
	for _, name := range l.folder.listChanges() {
		if known[name] || len(found) >= room {
			continue
		}
		change, err := l.folder.readChange(name, source)
		switch {
		case err == nil:
			change.Source = cmp.Or(source, unknownSource)
			found = append(found, &queued{Change: change, file: name, saved: true})
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errNotOurs) && !l.disk.damaged[name]:
			l.config.Log.Error("a change of the fleet's bans cannot be read, and is not in force: fix the file, or make it again", "error", err)
			l.disk.damaged[name] = true
		}
	}
	if len(found) == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queue = append(found, l.queue...)
	slices.SortStableFunc(l.queue, func(a, b *queued) int { return a.Since.Compare(b.Since) })
	l.publish()
	wake(l.toSync)
}
