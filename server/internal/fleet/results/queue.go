// Package results carries finished matches to the lobby, through a folder that outlasts the process. A
// match is sent until it is acknowledged, and the lobby counts its id once. The package knows nothing of
// how a match is played.
package results

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

const (
	// rewriteInterval is how often a disk that failed is tried again.
	rewriteInterval = 5 * time.Second
	flushInterval   = 20 * time.Millisecond
)

// A Config describes a queue.
type Config struct {
	// Folder is made when it is first needed. With none, results wait in memory alone.
	Folder string
	Lobby  Addressee
	// Report is fleet.Client's.
	Report func(context.Context, lobby.Match) (lobbyclient.Receipt, error)
	Log    *slog.Logger
}

// Counters say how a queue stands.
type Counters struct {
	// Queued counts the results that wait, and Unsaved those of them that are in memory alone.
	Queued, Unsaved int
	Sent, SetAside  uint64
}

// A Queue has one goroutine for the disk and one for the lobby, so that neither waits for the other.
type Queue struct {
	config          Config
	shelf           shelf
	added, sendable wakeUp
	// hurry cuts a back-off short.
	hurry   wakeUp
	stop    context.CancelFunc
	workers sync.WaitGroup

	// mu is never held through I/O.
	mu             sync.Mutex
	entries        []*entry
	sent, setAside uint64
	// scanned is set once the folder's files are among the entries.
	scanned bool
}

// An entry is one result. Its name never changes, and the rest is under the queue's lock.
type entry struct {
	name string
	// match is nil once it is on disk.
	match *lobby.Match
	// tried is closed, and set to nil, after the first attempt at writing it.
	tried chan struct{}
	// rejected is set for one that only waits for a disk to be set aside on.
	rejected bool
}

type wakeUp chan struct{}

func (w wakeUp) ring() {
	select {
	case w <- struct{}{}:
	default:
	}
}

// New returns a queue that takes results, and does nothing with them until Start.
func New(config Config) *Queue {
	return &Queue{config: config, shelf: shelf{config.Folder, config.Lobby}, added: make(wakeUp, 1), sendable: make(wakeUp, 1), hurry: make(wakeUp, 1)}
}

// Start begins with whatever earlier processes have left in the folder.
func (q *Queue) Start() {
	ctx, stop := context.WithCancel(context.Background())
	q.stop = stop
	q.workers.Go(func() { q.keepWriting(ctx) })
	q.workers.Go(func() { (&sender{Queue: q}).run(ctx) })
}

// Add never waits. The channel is closed once the match is on disk, or has failed to get there.
func (q *Queue) Add(match lobby.Match) (saved <-chan struct{}) {
	tried := make(chan struct{})
	q.locked(func() { q.entries = append(q.entries, &entry{name: nameOf(&match), match: &match, tried: tried}) })
	q.added.ring()
	return tried
}

// Counters returns how the queue stands.
func (q *Queue) Counters() (c Counters) {
	q.locked(func() { c = Counters{Queued: len(q.entries), Sent: q.sent, SetAside: q.setAside} })
	c.Unsaved = len(q.unsaved())
	return c
}

// Flush waits until nothing is left to send, and reports whether that came within the limit.
func (q *Queue) Flush(limit time.Duration) (empty bool) {
	q.hurry.ring()
	for deadline := time.Now().Add(limit); ; time.Sleep(flushInterval) {
		q.locked(func() {
			empty = q.scanned && !slices.ContainsFunc(q.entries, func(e *entry) bool { return !e.rejected })
		})
		if empty || !time.Now().Before(deadline) {
			return empty
		}
	}
}

// LogAll writes every result that waits to the log, for when the disk is about to be lost.
func (q *Queue) LogAll() {
	for _, e := range q.snapshot() {
		if e.match == nil {
			e.match, _ = q.shelf.read(e.name) // the sender says what is wrong with a file
		}
		if e.match != nil {
			q.logWhole(e.match)
		}
	}
}

// Close stops sending. What is neither sent nor on disk by then goes to the log.
func (q *Queue) Close() {
	q.stop()
	q.workers.Wait()
	q.writeAll()
	for _, e := range q.unsaved() {
		q.logWhole(e.match)
	}
	if c := q.Counters(); c.Queued > c.Unsaved {
		q.config.Log.Warn("some results are not sent yet, and wait for the next start", "count", c.Queued-c.Unsaved, "folder", q.config.Folder)
	}
}

func (q *Queue) logWhole(match *lobby.Match) {
	q.config.Log.Error("this result may be lost: to send it, save it as a .json file in a server's results folder",
		"match", match.ID, "file", string(q.shelf.encode(match)))
}

func (q *Queue) locked(work func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	work()
}

func (q *Queue) snapshot() (copies []entry) {
	q.locked(func() {
		for _, e := range q.entries {
			copies = append(copies, *e)
		}
	})
	return copies
}

func (q *Queue) unsaved() []entry {
	return slices.DeleteFunc(q.snapshot(), func(e entry) bool { return e.match == nil })
}

// change acts under the lock on the entry of a name, if that is still queued. It stays if act says so,
// and goes to the back, so that one that keeps failing holds up no other.
func (q *Queue) change(name string, act func(*entry) (stays bool)) {
	q.locked(func() {
		if i := slices.IndexFunc(q.entries, func(e *entry) bool { return e.name == name }); i >= 0 {
			e := q.entries[i]
			q.entries = slices.Delete(q.entries, i, i+1)
			if act(e) {
				q.entries = append(q.entries, e)
			}
		}
	})
}

func (q *Queue) keepWriting(ctx context.Context) {
	for {
		var retry <-chan time.Time
		q.writeAll()
		if len(q.unsaved()) > 0 {
			retry = time.After(rewriteInterval)
		}
		select {
		case <-ctx.Done():
			return
		case <-q.added:
		case <-retry:
		}
	}
}

func (q *Queue) writeAll() {
	for _, e := range q.unsaved() {
		if e.rejected {
			q.writeAside(e)
			continue
		}
		err := q.shelf.write(e.name, e.match)
		if e.tried != nil {
			q.announce(e.match, err)
			close(e.tried)
		}
		q.change(e.name, func(queued *entry) bool {
			queued.tried = nil
			if err == nil && !queued.rejected {
				queued.match = nil
			}
			return true
		})
		q.sendable.ring()
	}
}

func (q *Queue) writeAside(e entry) {
	if name := filepath.Join(asideFolder, e.name); q.shelf.write(name, e.match) == nil {
		q.config.Log.Error("a result is set aside", "file", filepath.Join(q.config.Folder, name))
		q.change(e.name, func(*entry) bool {
			q.setAside++
			return false
		})
	}
}

// announce comes after the write, so that a match which the log calls finished outlasts a kill.
func (q *Queue) announce(match *lobby.Match, unsaved error) {
	var sum lobby.Tally
	for _, line := range match.Lines {
		sum = lobby.Tally{Kills: sum.Kills + line.Kills, Deaths: sum.Deaths + line.Deaths, Score: sum.Score + line.Score, PlayedS: sum.PlayedS + line.PlayedS}
	}
	q.config.Log.Info("match finished", "match", match.ID, "lines", len(match.Lines), "kills", sum.Kills, "deaths", sum.Deaths,
		"score", sum.Score, "played_s", sum.PlayedS, "winner", match.Winner, "saved", unsaved == nil, "unfinished", match.Unfinished)
	if unsaved != nil {
		q.config.Log.Warn("a result cannot be written to disk, and waits in memory", "match", match.ID, "error", unsaved)
	}
}
