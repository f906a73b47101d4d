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
	Lobby  Destination
	// Report sends one result, as lobbyclient.Client.Report does.
	Report func(context.Context, lobby.Match) (lobbyclient.Receipt, error)
	Log    *slog.Logger
}

// Counters count a queue's results.
type Counters struct {
	// Queued counts the results that are not sent yet, and Unsaved those of them that are only in memory.
	Queued, Unsaved int
	Sent, SetAside  uint64
}

// A Queue has one goroutine for the disk and one for the lobby, so that neither waits for the other.
type Queue struct {
	config          Config
	store           store
	added, sendable wakeUp
	// retryNow ends the sender's wait after a failure.
	retryNow wakeUp
	stop     context.CancelFunc
	workers  sync.WaitGroup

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
	// match is the result in memory. It is nil once the result is on disk.
	match *lobby.Match
	// tried is closed, and set to nil, after the first attempt at writing it.
	tried chan struct{}
	// rejected is set if the lobby refused the result before it was on disk. It stays queued until it can be
	// written to asideFolder.
	rejected bool
}

type wakeUp chan struct{}

func (w wakeUp) signal() {
	select {
	case w <- struct{}{}:
	default:
	}
}

// New returns a queue that takes results, and does nothing with them until Start.
func New(config Config) *Queue {
	return &Queue{config: config, store: store{config.Folder, config.Lobby}, added: make(wakeUp, 1), sendable: make(wakeUp, 1), retryNow: make(wakeUp, 1)}
}

// Start starts writing and sending, first the results that earlier processes left in the folder.
func (q *Queue) Start() {
	ctx, stop := context.WithCancel(context.Background())
	q.stop = stop
	q.workers.Go(func() { q.keepWriting(ctx) })
	q.workers.Go(func() { (&sender{Queue: q}).run(ctx) })
}

// Add queues a match, and never blocks. The channel is closed once the match is on disk, or the first write has
// failed.
func (q *Queue) Add(match lobby.Match) (saved <-chan struct{}) {
	tried := make(chan struct{})
	q.locked(func() { q.entries = append(q.entries, &entry{name: nameOf(&match), match: &match, tried: tried}) })
	q.added.signal()
	return tried
}

// Counters returns the current counts.
func (q *Queue) Counters() (c Counters) {
	q.locked(func() { c = Counters{Queued: len(q.entries), Sent: q.sent, SetAside: q.setAside} })
	c.Unsaved = len(q.unsaved())
	return c
}

// Flush waits until nothing is left to send, and reports whether that came within the limit.
func (q *Queue) Flush(limit time.Duration) (empty bool) {
	q.retryNow.signal()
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
	for _, e := range q.copyEntries() {
		if e.match == nil {
			e.match, _ = q.store.read(e.name) // the sender logs a file that cannot be read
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
		"match", match.ID, "file", string(q.store.encode(match)))
}

func (q *Queue) locked(work func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	work()
}

func (q *Queue) copyEntries() (copies []entry) {
	q.locked(func() {
		for _, e := range q.entries {
			copies = append(copies, *e)
		}
	})
	return copies
}

func (q *Queue) unsaved() []entry {
	return slices.DeleteFunc(q.copyEntries(), func(e entry) bool { return e.match == nil })
}

// update calls act under the lock on the entry with a name, if that is still queued. The entry is removed if act
// returns false. Otherwise it goes to the back, so that one that keeps failing holds up no other.
func (q *Queue) update(name string, act func(*entry) (stays bool)) {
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
		err := q.store.write(e.name, e.match)
		if e.tried != nil {
			q.logFinished(e.match, err)
			close(e.tried)
		}
		q.update(e.name, func(queued *entry) bool {
			queued.tried = nil
			if err == nil && !queued.rejected {
				queued.match = nil
			}
			return true
		})
		q.sendable.signal()
	}
}

func (q *Queue) writeAside(e entry) {
	if name := filepath.Join(asideFolder, e.name); q.store.write(name, e.match) == nil {
		q.config.Log.Error("a result is set aside", "file", filepath.Join(q.config.Folder, name))
		q.update(e.name, func(*entry) bool {
			q.setAside++
			return false
		})
	}
}

// logFinished is called after the write, so that a match which the log calls finished survives a kill.
func (q *Queue) logFinished(match *lobby.Match, unsaved error) {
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
