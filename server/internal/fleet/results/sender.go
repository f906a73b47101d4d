package results

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/ops/backoff"
)

const (
	// scanInterval is how often the folder is searched for what a killed server has left.
	scanInterval = 30 * time.Second
	retryLimit   = 10 * time.Second
	// failureLogInterval is how often results that stay unsent are logged.
	failureLogInterval = time.Minute
)

// A sender sends the queue's results, and any other file in the folder. Two servers may both send one, which does
// no harm.
type sender struct {
	*Queue
	// skipped has the files that this server leaves alone, so that each is logged once.
	skipped    []string
	scannedAt  time.Time
	failureLog rate.Sometimes
}

func (s *sender) run(ctx context.Context) {
	s.failureLog.Interval = failureLogInterval
	retry := backoff.Backoff{Limit: retryLimit}
	for ctx.Err() == nil {
		if time.Since(s.scannedAt) >= scanInterval {
			s.scan()
		}
		wait := scanInterval - time.Since(s.scannedAt)
		wake := s.sendable
		if e, ok := s.next(); ok {
			err := s.send(ctx, e)
			if err == nil || ctx.Err() != nil {
				retry.Reset()
				continue
			}
			s.update(e.name, func(*entry) bool { return true })
			s.logFailure(err)
			wait, wake = retry.Next(), s.retryNow
			if refused, ok := errors.AsType[*lobby.Error](err); ok {
				wait = max(wait, refused.RetryAfter)
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		case <-wake:
			retry.Reset()
		}
	}
}

func (s *sender) logFailure(err error) {
	s.failureLog.Do(func() {
		s.config.Log.Warn("results cannot be sent, and are kept for later", "queued", s.Counters().Queued, "error", err)
	})
}

func (s *sender) scan() {
	s.scannedAt = time.Now()
	names, err := s.store.list()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.logFailure(err)
	}
	known := map[string]bool{}
	for _, name := range s.skipped {
		known[name] = true
	}
	s.locked(func() {
		for _, e := range s.entries {
			known[e.name] = true
		}
		for _, name := range names {
			if !known[name] {
				s.entries = append(s.entries, &entry{name: name})
			}
		}
		s.scanned = true
	})
}

func (s *sender) next() (e entry, ok bool) {
	s.locked(func() {
		if i := slices.IndexFunc(s.entries, func(e *entry) bool { return e.tried == nil && !e.rejected }); i >= 0 {
			e, ok = *s.entries[i], true
		}
	})
	return e, ok
}

// send returns an error if the entry is to be tried again.
func (s *sender) send(ctx context.Context, e entry) (err error) {
	if e.match == nil {
		e.match, err = s.store.read(e.name)
		switch {
		case errors.Is(err, fs.ErrNotExist): // another server has sent it
			s.update(e.name, func(*entry) bool { return false })
			return nil
		case errors.Is(err, errDamaged):
			s.setFileAside(e.name, err)
			return nil
		case errors.Is(err, errNotOurs), errors.Is(err, fs.ErrPermission):
			s.skip(e.name, err)
			return nil
		case err != nil:
			return err
		}
	}
	receipt, err := s.config.Report(ctx, *e.match)
	if lobbyclient.Unacceptable(err) {
		s.reject(e.name, err)
		return nil
	} else if err != nil {
		return err
	}
	s.config.Log.Info("result acknowledged", "match", e.match.ID, "repeat", receipt.Repeat)
	if s.config.Folder != "" {
		_ = s.store.remove(e.name) // if the file stays it is sent again, and the lobby counts it once
	}
	s.update(e.name, func(*entry) bool {
		s.sent++
		return false
	})
	return nil
}

func (s *sender) reject(name string, why error) {
	onDisk := false
	s.update(name, func(e *entry) bool {
		onDisk = e.match == nil
		e.rejected = e.match != nil
		return true
	})
	if onDisk {
		s.setFileAside(name, why)
		return
	}
	s.config.Log.Error("the lobby rejects a result, which waits in memory for a disk to be set aside on", "file", name, "error", why)
}

func (s *sender) setFileAside(name string, why error) {
	switch path, err := s.store.setAside(name); {
	case errors.Is(err, fs.ErrNotExist): // another server has already moved it
		s.update(name, func(*entry) bool { return false })
	case err != nil:
		s.skip(name, errors.Join(why, err))
	default:
		s.config.Log.Error("a result is set aside", "file", path, "error", why)
		s.update(name, func(*entry) bool {
			s.setAside++
			return false
		})
	}
}

func (s *sender) skip(name string, why error) {
	s.config.Log.Warn("a result is left where it is, unsent", "file", filepath.Join(s.config.Folder, name), "error", why)
	s.skipped = append(s.skipped, name)
	s.update(name, func(*entry) bool { return false })
}
