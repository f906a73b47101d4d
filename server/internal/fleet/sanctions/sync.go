package sanctions

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/ops/backoff"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

const (
	// syncInterval is how often the lobby is asked even though no heartbeat has shown a change.
	syncInterval = 10 * time.Minute
	// closeWait is how long Close tries each of the lobby and the disk.
	closeWait = 2 * time.Second
	// failureLogInterval is how often a lasting failure is logged.
	failureLogInterval = time.Minute
	// maxPages ends a list whose pages never do.
	maxPages = 4 * MaxEntries / lobbyclient.SanctionsPerPage
)

// Start begins to exchange changes with the lobby, and to save them, in the background.
func (l *List) Start() {
	ctx, stop := context.WithCancel(context.Background())
	l.stop = stop
	l.syncing.Go(func() { l.keepSynced(ctx) })
	l.saving.Go(func() { l.keepSaved(ctx) })
}

// Heard takes the version that a heartbeat's reply has, and starts to read the changes if there are any. So the first
// heartbeat starts the first reading.
func (l *List) Heard(version string) {
	if version != l.view.Load().version {
		wake(l.toSync)
	}
}

// Close tries once more to send and to save. It logs each change that is then neither at the lobby nor on disk. A later
// change is saved before Add or Lift returns, and sent by the next server that starts.
func (l *List) Close() {
	l.stop()
	l.syncing.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), closeWait)
	defer cancel()
	if l.Counters().Queued > 0 {
		_ = l.sync(ctx) // what is not sent stays on disk
	}
	l.closed.Store(true)
	l.saveForExit()
}

func (l *List) saveForExit() {
	saved := make(chan struct{})
	go func() {
		defer close(saved)
		l.saving.Wait()
		l.lastSaves.Lock()
		defer l.lastSaves.Unlock()
		_ = l.save(true) // what is not saved is logged below
	}()
	select {
	case <-saved:
	case <-time.After(closeWait):
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, q := range l.queue {
		if !q.sent && !q.saved {
			l.config.Log.Error("a change of the fleet's bans was neither sent nor saved: make it again", q.attributes()...)
		}
	}
}

func (q *queued) attributes() []any {
	return []any{"kind", q.Kind, "identity", q.Identity, "lift", q.Lifted, "name", q.Name, "reason", q.Reason, "until", q.Until}
}

func (l *List) keepSynced(ctx context.Context) {
	retry := backoff.Backoff{Limit: lobbyclient.HeartbeatInterval}
	failureLog := rate.Sometimes{Interval: failureLogInterval}
	for err := error(nil); err != nil || l.awaitNews(ctx); {
		err = l.sync(ctx)
		if ctx.Err() != nil {
			return
		}
		l.synced.Store(err == nil)
		if err == nil {
			retry.Reset()
			continue
		}
		failureLog.Do(func() {
			l.config.Log.Warn("the fleet's bans cannot be synced; those that are known stay in force", "queued", l.Counters().Queued, "error", err)
		})
		wait := retry.Next()
		if refused, ok := errors.AsType[*lobby.Error](err); ok {
			wait = max(wait, refused.RetryAfter)
		}
		backoff.Sleep(ctx, wait)
	}
}

// awaitNews waits until there is something to send or to read, and returns false if ctx ends first.
func (l *List) awaitNews(ctx context.Context) bool {
	var due <-chan time.Time
	if l.view.Load().cursor != "" {
		due = time.After(syncInterval)
	}
	select {
	case <-l.toSync:
	case <-due:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// sync reads even if it cannot send, so that a backlog over the lobby's rate does not keep out others' bans.
func (l *List) sync(ctx context.Context) error {
	return errors.Join(l.send(ctx), l.read(ctx))
}

func (l *List) unsent() (batch []*queued) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, q := range l.queue {
		if !q.sent && len(batch) < lobbyclient.MaxChanges {
			batch = append(batch, q)
		}
	}
	return batch
}

func (l *List) send(ctx context.Context) error {
	for batch := l.unsent(); len(batch) > 0; batch = l.unsent() {
		changes := lobbyclient.Changes{Now: time.Now()}
		for _, q := range batch {
			changes.Items = append(changes.Items, q.Change)
		}
		outcomes, err := l.config.Lobby.ChangeSanctions(ctx, changes)
		if err != nil {
			return err
		}
		l.mu.Lock()
		for _, q := range batch {
			q.sent = true
		}
		l.mu.Unlock()
		for i, outcome := range outcomes {
			switch outcome {
			case lobbyclient.Done, lobbyclient.Repeat, lobbyclient.NotListed:
			case lobbyclient.Superseded:
				l.config.Log.Info("the lobby keeps another change, which is newer or longer than this one", batch[i].attributes()...)
			default:
				l.config.Log.Error("the lobby refuses a change of the fleet's bans, so it is undone", append(batch[i].attributes(), "outcome", outcome)...)
			}
		}
	}
	return nil
}

// read replaces the copy only once it has every page, so that no ban lapses meanwhile.
func (l *List) read(ctx context.Context) error {
	before := l.view.Load().lobbyCopy
	next := new(*before)
	shared := true
	for range maxPages {
		page, err := l.config.Lobby.Sanctions(ctx, next.cursor)
		if err != nil {
			return err
		}
		if page.Reset || next.entries == nil {
			next.entries = map[key][]bans.Entry{}
			shared = false
		} else if shared && len(page.Items) > 0 {
			next.entries = maps.Clone(next.entries)
			shared = false
		}
		next.apply(&page)
		if len(next.entries) > MaxEntries {
			break
		}
		if !page.More {
			l.replaceCopy(next)
			return nil
		}
	}
	return fmt.Errorf("the lobby lists more than the limit of %d", MaxEntries)
}

func (c *lobbyCopy) apply(page *lobbyclient.SanctionPage) {
	c.source = page.Source
	c.cursor = page.Cursor
	c.version = page.Version
	now := time.Now()
	for _, s := range page.Items {
		s.Shift(page.Now, now)
		k := keyOf(&s.Entry)
		listed := slices.DeleteFunc(slices.Clone(c.entries[k]), func(e bans.Entry) bool { return e.Source == s.Source })
		if !s.Lifted && isUsable(&s.Entry) {
			listed = append(listed, s.Entry)
		}
		c.entries[k] = listed
		if len(listed) == 0 {
			delete(c.entries, k)
		}
	}
}

// isUsable leaves out what a later lobby may add, such as a new kind.
func isUsable(e *bans.Entry) bool {
	return e.Check() == nil && !e.Address.IsValid() && e.Source != "" && bans.CheckText("source", e.Source) == nil
}

// replaceCopy also ends the changes that were sent before the copy was read.
func (l *List) replaceCopy(next *lobbyCopy) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.copy = next
	l.queue = slices.DeleteFunc(l.queue, func(q *queued) bool {
		if q.sent {
			l.delivered = append(l.delivered, q)
		}
		return q.sent
	})
	l.publish()
	wake(l.toSave)
}
