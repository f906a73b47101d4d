// Package sanctions owns a server's copy of its fleet's bans, mutes and VIPs, and the changes that it has yet to send
// to the lobby. Both are kept on disk, so they hold while the lobby is down and over a restart. It knows nothing of the
// match.
package sanctions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/fleet/results"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

const (
	// MaxQueued is how many changes may wait for the lobby.
	MaxQueued = 10_000
	// MaxEntries is the most that a server takes from its lobby, of all sources together.
	MaxEntries = 250_000
	// unknownSource stands for this server's source until the lobby has named it.
	unknownSource = "this host"
)

// Errors of a change.
var (
	ErrQueueFull = fmt.Errorf("%d changes already wait for the lobby, which is the limit", MaxQueued)
	ErrFull      = fmt.Errorf("this host has %d entries at the lobby, which is the limit: lift some", lobbyclient.MaxSanctions)
	// ErrNotOurs is for lifting a sanction that the lobby's operator or another host has given.
	ErrNotOurs = errors.New("only the one who gave it, or the lobby's operator, can lift it")
)

// A Lobby is the part of lobbyclient.Client that a List calls.
type Lobby interface {
	ChangeSanctions(context.Context, lobbyclient.Changes) ([]lobbyclient.Outcome, error)
	Sanctions(ctx context.Context, cursor string) (lobbyclient.SanctionPage, error)
}

// A Config describes a List.
type Config struct {
	Lobby       Lobby
	Destination results.Destination
	// Folder may be shared with other servers. If it is empty, nothing is kept.
	Folder string
	// ServerName goes with each change, for the lobby's history.
	ServerName func() string
	Log        *slog.Logger
}

// A List is a bans.Fleet. Any goroutine may use it.
type List struct {
	config Config
	folder folder
	disk   diskState
	view   atomic.Pointer[view]
	// synced is set while the last exchange with the lobby has succeeded.
	synced atomic.Bool
	// toSync and toSave wake the two goroutines, so that neither the disk nor the lobby holds up the other.
	toSync, toSave chan struct{}
	stop           context.CancelFunc
	syncing        sync.WaitGroup
	saving         sync.WaitGroup
	// closed is set once those have been stopped. Then lastSaves lets one goroutine at a time use the disk.
	closed    atomic.Bool
	lastSaves sync.Mutex

	// mu guards the rest, and is never held during I/O.
	mu   sync.Mutex
	copy *lobbyCopy
	// queue has the changes that the copy does not show yet, oldest first.
	queue []*queued
	// delivered has the changes that the copy shows, and whose files are yet to be removed.
	delivered []*queued
}

// A queued is a change on its way to the lobby.
type queued struct {
	lobbyclient.Change
	// file is its name in the folder, and saved says that it is there.
	file        string
	saved, sent bool
}

type key struct {
	kind     bans.Kind
	identity string
}

func keyOf(e *bans.Entry) key { return key{e.Kind, e.Identity} }

// A lobbyCopy is the lobby's list as it was at a cursor. It is never changed.
type lobbyCopy struct {
	source, cursor, version string
	// entries has, for each key, the entry of each source that has one.
	entries map[key][]bans.Entry
}

// A view is what is in force: the copy, and over it the latest queued change for each key. It is never changed.
type view struct {
	*lobbyCopy
	changes map[key]*lobbyclient.Sanction
}

// each yields the entries in force for a key.
func (v *view) each(k key, now time.Time, yield func(*bans.Entry)) {
	change := v.changes[k]
	if change != nil && !change.Lifted && !change.Expired(now) {
		yield(&change.Entry)
	}
	listed := v.entries[k]
	for i := range listed {
		if e := &listed[i]; !e.Expired(now) && (change == nil || e.Source != v.source) {
			yield(e)
		}
	}
}

// Open reads what the folder has. It writes nothing, and calls no lobby until Start.
func Open(config Config) *List {
	l := &List{
		config: config, folder: folder{config.Folder, config.Destination},
		toSync: make(chan struct{}, 1), toSave: make(chan struct{}, 1), stop: func() {},
	}
	var err error
	l.copy, err = l.folder.readCopy()
	if err != nil {
		config.Log.Warn("the copy of the fleet's bans cannot be read, so they are not in force until the lobby answers", "error", err)
	}
	l.disk = diskState{damaged: map[string]bool{}}
	l.publish()
	l.adopt()
	return l
}

// publish needs mu.
func (l *List) publish() {
	v := &view{l.copy, make(map[key]*lobbyclient.Sanction, len(l.queue))}
	for _, q := range l.queue {
		v.changes[keyOf(&q.Entry)] = &q.Sanction
	}
	l.view.Store(v)
}

// Find returns the entry that lasts longest, of those that the sources have for an identity.
func (l *List) Find(kind bans.Kind, identity string, now time.Time) (longest bans.Entry, found bool) {
	l.view.Load().each(key{kind, identity}, now, func(e *bans.Entry) {
		if !found || !longest.Until.IsZero() && (e.Until.IsZero() || e.Until.After(longest.Until)) {
			longest = *e
		}
		found = true
	})
	return longest, found
}

// All returns the entries of a kind that are in force, oldest first.
func (l *List) All(kind bans.Kind, now time.Time) (all []bans.Entry) {
	v := l.view.Load()
	add := func(e *bans.Entry) { all = append(all, *e) }
	for k := range v.entries {
		if k.kind == kind && v.changes[k] == nil {
			v.each(k, now, add)
		}
	}
	for k := range v.changes {
		if k.kind == kind {
			v.each(k, now, add)
		}
	}
	slices.SortFunc(all, func(a, b bans.Entry) int {
		return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.Identity, b.Identity), cmp.Compare(a.Source, b.Source))
	})
	return all
}

// Add puts an entry in force from now on, in place of any that this server's source has for its identity.
func (l *List) Add(e bans.Entry) error {
	e.Address = netip.Prefix{}
	if e.Until.Year() > lobbyclient.LastYear {
		return fmt.Errorf("its end is after the year %d: give it none", lobbyclient.LastYear)
	}
	if l.view.Load().isFullFor(keyOf(&e), time.Now()) {
		return ErrFull
	}
	return l.enqueue(lobbyclient.Sanction{Entry: e})
}

// isFullFor reports whether the lobby would refuse this server's source an entry for a key.
func (v *view) isFullFor(k key, now time.Time) bool {
	if len(v.entries) < lobbyclient.MaxSanctions {
		return false
	}
	others := 0
	for other, listed := range v.entries {
		if other != k && slices.ContainsFunc(listed, func(e bans.Entry) bool { return e.Source == v.source && !e.Expired(now) }) {
			others++
		}
	}
	return others >= lobbyclient.MaxSanctions
}

// Lift ends the entry that this server's source has for an identity. It returns ErrNotOurs if another's is left.
func (l *List) Lift(kind bans.Kind, identity, by string) error {
	v := l.view.Load()
	var own, other *bans.Entry
	v.each(key{kind, identity}, time.Now(), func(e *bans.Entry) {
		if e.Source == v.source || e.Source == unknownSource {
			own = e
		} else {
			other = e
		}
	})
	if own == nil && other == nil {
		return bans.ErrNotListed
	}
	if own != nil {
		lift := lobbyclient.Sanction{Entry: bans.Entry{Kind: kind, Identity: identity, By: by}, Lifted: true}
		if err := l.enqueue(lift); err != nil {
			return err
		}
	}
	switch {
	case other == nil:
		return nil
	case own == nil:
		return fmt.Errorf("that %s is from %s: %w", kind, other.Source, ErrNotOurs)
	}
	return fmt.Errorf("this host's %s is lifted, but one from %s stays: %w", kind, other.Source, ErrNotOurs)
}

func (l *List) enqueue(s lobbyclient.Sanction) error {
	if err := s.Check(); err != nil {
		return err
	}
	err := l.push(&queued{Change: lobbyclient.Change{ID: lobbyclient.NewID(), Server: l.config.ServerName(), Sanction: s}})
	if err == nil && l.closed.Load() { // admins are still served while a server that stops sends its results
		l.saveForExit()
	}
	return err
}

func (l *List) push(q *queued) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) >= MaxQueued {
		return ErrQueueFull
	}
	q.Since = time.Now().UTC()
	// Files are read in the order of their times, which a coarse clock or one that is set back would mix up.
	if len(l.queue) > 0 && !q.Since.After(l.queue[len(l.queue)-1].Since) {
		q.Since = l.queue[len(l.queue)-1].Since.Add(time.Nanosecond)
	}
	q.Source = cmp.Or(l.copy.source, unknownSource)
	q.file = changeFileName(&q.Change)
	l.queue = append(l.queue, q)
	l.publish()
	wake(l.toSave)
	wake(l.toSync)
	return nil
}

func wake(signal chan struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// Counters describe a List for the metrics.
type Counters struct {
	// Queued counts the changes that the lobby has yet to take, and Unsaved those of them that are only in memory.
	Queued, Unsaved int
	// Synced is set while the last exchange with the lobby has succeeded.
	Synced bool
}

// Counters returns the current ones.
func (l *List) Counters() Counters {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := Counters{Synced: l.synced.Load()}
	for _, q := range l.queue {
		if !q.sent {
			c.Queued++
		}
		if !q.sent && !q.saved {
			c.Unsaved++
		}
	}
	return c
}
