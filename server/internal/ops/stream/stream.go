// Package stream owns a server's evidence: it numbers the events, keeps them on disk within a limit, and reads them
// back by cursor. It knows nothing of the match, nor of who reads.
//
// Reporting an event only queues it. One goroutine writes the queue, so a disk that hangs holds up no tick.
package stream

import (
	"log/slog"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/salient-net/salient/server/internal/match/evidence"
)

const (
	// maxQueued is how many events may wait for the writer. It holds every player of the largest match leaving,
	// several times over.
	maxQueued = 8192
	// recentRecords is how many records are also kept in memory, for readers who keep up and for a disk that fails.
	recentRecords = 4096
	// batchDelay is how long the writer lets events gather before it writes them.
	batchDelay = 50 * time.Millisecond
	// upkeepInterval is how often old files are deleted, and a write that failed is tried again.
	upkeepInterval = 10 * time.Second
	closeTimeout   = 5 * time.Second
	// Strangers cause refusals, so those are limited, lest they push everything else off the disk.
	refusalsPerSecond = 1
	refusalBurst      = 200
)

// Limits bound what the evidence takes of a disk. With a MaxBytes of zero what is new is kept only in memory, and with
// a MaxAge of zero nothing expires.
type Limits struct {
	MaxBytes int64
	MaxAge   time.Duration
}

// A Stream is safe for concurrent use.
type Stream struct {
	log      *slog.Logger
	refusals *rate.Limiter
	limits   atomic.Pointer[Limits]
	tick     atomic.Uint32
	// files is nil if there is no folder.
	files *files
	// scanning lets one reader at a time search the disk.
	scanning chan struct{}

	wake, stop, done chan struct{}

	queueMu sync.Mutex
	queue   []queued
	match   *match
	// overflow and unreportedRefusals count what was left out since the last batch.
	overflow, unreportedRefusals int

	// mu guards what readers see.
	mu     sync.Mutex
	recent []Record
	// next is the cursor of the next record. grown is closed, and replaced, when it rises.
	next     uint64
	grown    chan struct{}
	counters Counters

	// unsaved is how many of the last recent records are not on the disk. Only the writer uses it.
	unsaved int
}

// A queued is an event with when it happened.
type queued struct {
	event evidence.Event
	at    time.Time
	match *match
	tick  uint32
}

// A match is what one call of Begin started.
type match struct {
	// number is the cursor of its first record. The writer sets it.
	number uint64
	replay func() string
}

// Counters are a stream's totals.
type Counters struct {
	Events map[evidence.Kind]uint64
	// Lost counts the events that could not be queued, or left the memory before the disk took them.
	Lost uint64
	// Failing is set while the disk refuses writes.
	Failing bool
}

// Open starts a stream in a folder of its own, or only in memory if the name is empty. While another server has that
// folder, it takes a numbered one beside it.
func Open(folder string, limits Limits, log *slog.Logger) (*Stream, error) {
	s := &Stream{
		log: log, refusals: rate.NewLimiter(refusalsPerSecond, refusalBurst), scanning: make(chan struct{}, 1),
		wake: make(chan struct{}, 1), stop: make(chan struct{}), done: make(chan struct{}), grown: make(chan struct{}),
		next: 1, queue: make([]queued, 0, 256), counters: Counters{Events: map[evidence.Kind]uint64{}},
	}
	s.limits.Store(&limits)
	if folder != "" {
		var err error
		s.files, s.next, err = openFiles(folder)
		if err != nil {
			return nil, err
		}
	}
	go s.run()
	return s, nil
}

// SetLimits replaces the limits. Files beyond them are deleted soon after.
func (s *Stream) SetLimits(limits Limits) {
	s.limits.Store(&limits)
	s.signal()
}

// Begin says that later events belong to another match. replay, if not nil, returns the name of its file, or nothing.
// It is called off the tick, once the match has run, and may wait a moment.
func (s *Stream) Begin(replay func() string) {
	s.queueMu.Lock()
	defer s.queueMu.Unlock()
	s.match = &match{replay: replay}
	s.tick.Store(0)
}

// SetTick says how many ticks the match has run.
func (s *Stream) SetTick(tick uint32) { s.tick.Store(tick) }

// Report is an evidence.Sink.
func (s *Stream) Report(e evidence.Event) {
	now := time.Now()
	s.queueMu.Lock()
	defer s.queueMu.Unlock()
	switch {
	case e.Kind == evidence.Refusal && !s.refusals.AllowN(now, 1):
		s.unreportedRefusals++
		return
	case len(s.queue) >= maxQueued:
		s.overflow++
		return
	case e.Kind == evidence.Refusal && s.unreportedRefusals > 0:
		details := map[string]any{"refusals_left_out": s.unreportedRefusals}
		maps.Copy(details, e.Details)
		e.Details = details
		s.unreportedRefusals = 0
	}
	s.queue = append(s.queue, queued{e, now, s.match, s.tick.Load()})
	if len(s.queue) == 1 {
		s.signal()
	}
}

func (s *Stream) signal() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Counters returns the totals so far.
func (s *Stream) Counters() Counters {
	s.mu.Lock()
	defer s.mu.Unlock()
	counters := s.counters
	counters.Events = maps.Clone(counters.Events)
	return counters
}

// Close writes what is queued, and waits a few seconds at most for the disk. What was written can still be read.
func (s *Stream) Close() {
	close(s.stop)
	select {
	case <-s.done:
	case <-time.After(closeTimeout):
		s.log.Warn("the last evidence is not saved", "reason", "the disk does not answer")
	}
}
