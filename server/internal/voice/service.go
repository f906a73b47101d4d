// Package voice keeps voice chat running beside a match, or by itself. It has the relay that is built into a server,
// the uplink from a server to a separate relay, and that separate relay, with their settings and metrics.
//
// Each runs on a goroutine of its own, and is started again after any failure. It shares nothing with the match but an
// exchange.Exchange, so neither its load nor a stall or a panic can hold up a tick.
package voice

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/server/internal/voice/relay"
)

const (
	// restartWait follows a failure.
	restartWait = 250 * time.Millisecond
	// stuckAfter is how long one step may take before the service counts as dead.
	stuckAfter = 5 * time.Second
	// stopWait is how long Close waits for a step to end.
	stopWait = time.Second
)

// A worker is a relay or an uplink, from one start to its failure.
type worker interface {
	// step returns how long to wait before the next, or an error if the worker must be replaced.
	step(now time.Duration) (wait time.Duration, err error)
	// isUp reports whether it can carry voice.
	isUp() bool
	close()
}

// Stats are a service's totals, over all its restarts.
type Stats struct {
	// Up is set while the relay runs, or the link to it is up.
	Up       bool
	Restarts uint64
	// Busy is the time spent in steps, and not asleep.
	Busy time.Duration
	// Relay stays zero for an uplink.
	Relay relay.Counters
}

// A Service keeps one worker going. Either Start runs it in real time, or a test calls Step in virtual time.
type Service struct {
	open func() (worker, error)
	log  *slog.Logger
	// hasRelay is false for an uplink.
	hasRelay bool

	// These fields belong to the goroutine that steps. worker is nil after a failure, until openAt.
	worker worker
	openAt time.Duration
	totals Stats
	// lastFailure keeps a failure that repeats from filling the log.
	lastFailure string

	// mu guards published, which is a copy of totals.
	mu        sync.Mutex
	published Stats

	// These are set by Start. steppedAt counts from started.
	started    time.Time
	steppedAt  atomic.Int64
	stop, done chan struct{}
}

// Step does what is due, and returns how long to wait before the next.
func (s *Service) Step(now time.Duration) (wait time.Duration) {
	if s.worker == nil && now < s.openAt {
		return s.openAt - now
	}
	err := catchPanic(func() (err error) {
		wait, err = s.stepWorker(now)
		return err
	})
	if err != nil {
		s.fail(now, err)
		wait = restartWait
	}
	s.totals.Up = s.worker != nil && s.worker.isUp()
	if s.totals.Up {
		s.lastFailure = ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.published = s.totals
	return wait
}

func (s *Service) stepWorker(now time.Duration) (time.Duration, error) {
	if s.worker == nil {
		opened, err := s.open()
		if err != nil {
			return 0, err
		}
		s.worker = opened
		return 0, nil // opening may have blocked, which makes now too old to step with
	}
	return s.worker.step(now)
}

func catchPanic(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return run()
}

func (s *Service) fail(now time.Duration, err error) {
	if s.totals.Up {
		s.totals.Restarts++
	}
	if text := err.Error(); text != s.lastFailure {
		s.lastFailure = text
		s.log.Warn("voice is down, and will be tried again; the game goes on", "error", err)
	}
	s.closeWorker()
	s.openAt = now + restartWait
}

func (s *Service) closeWorker() {
	if s.worker == nil {
		return
	}
	err := catchPanic(func() error {
		s.worker.close()
		return nil
	})
	if err != nil {
		s.log.Error("voice could not be closed", "error", err)
	}
	s.worker = nil
}

// Start runs the service on a goroutine of its own, until Close.
func (s *Service) Start() {
	s.started = time.Now()
	s.stop = make(chan struct{})
	s.done = make(chan struct{})
	go s.run()
}

func (s *Service) run() {
	defer close(s.done)
	defer s.closeWorker()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for { // the first step always runs, as only a worker closes the socket
		began := time.Since(s.started)
		wait := s.Step(began)
		ended := time.Since(s.started)
		s.totals.Busy += ended - began
		s.steppedAt.Store(int64(ended))
		timer.Reset(max(began+wait-ended, 0))
		select {
		case <-s.stop:
			return
		case <-timer.C:
		}
	}
}

// Close stops the service, and frees its socket. It does not wait for one that is stuck. Call it once.
func (s *Service) Close() {
	if s.stop == nil {
		s.closeWorker()
		return
	}
	close(s.stop)
	select {
	case <-s.done:
	case <-time.After(stopWait):
	}
}

// Stats returns the totals as of the last step. Any goroutine may call it.
func (s *Service) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	stats := s.published
	stats.Up = stats.Up && s.Live() == nil
	return stats
}

// Live returns an error if the service has been started, and is stuck.
func (s *Service) Live() error {
	if since := time.Since(s.started) - time.Duration(s.steppedAt.Load()); s.stop != nil && since > stuckAfter {
		return fmt.Errorf("voice has been stuck for %v", since.Round(time.Second))
	}
	return nil
}

// Health returns an error while the service cannot carry voice.
func (s *Service) Health() error {
	if !s.Stats().Up {
		return errors.Join(errors.New("voice is down"), s.Live())
	}
	return nil
}
