package server

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/core/sim"
)

const (
	// maxCatchUp is how many late ticks are run back to back. After a longer stall the missed ticks are dropped,
	// as catching up on them would make every client's inputs late for longer.
	maxCatchUp = 15
	// idleInterval is how often a server with no one connected looks for a newcomer.
	idleInterval = 50 * time.Millisecond
	// publishInterval is how old the answer to a status query may be.
	publishInterval = 250 * time.Millisecond
	// statusTicks is how often a server with players logs its status.
	statusTicks = 60 * sim.TickRate
	// stuckAfter is how long one pass of the loop may take before the server counts as unhealthy.
	stuckAfter = 5 * time.Second
	// goodbyeWait is how long a stopping server keeps resending its disconnects, for links that lose packets.
	goodbyeWait = 300 * time.Millisecond
)

// A schedule says when each tick is due. Counting from an origin keeps the rate exact.
type schedule struct {
	origin time.Duration
	ticks  int64
}

func (s *schedule) due() time.Duration { return s.origin + sim.Duration(s.ticks) }

// take advances the schedule. It returns when the next tick was due, and how many ticks it dropped after a stall.
func (s *schedule) take(now time.Duration) (due time.Duration, dropped uint64) {
	if late := now - s.due(); late > sim.Duration(maxCatchUp) {
		*s, dropped = schedule{origin: now}, uint64(late/sim.Duration(1))
	}
	due = s.due()
	s.ticks++
	return due, dropped
}

func (s *Server) loop() {
	defer close(s.done)
	clock := schedule{origin: s.now()}
	publishAt := time.Duration(0)
	for {
		s.gate.Await(clock.due())
		select {
		case <-s.stop:
			s.finish()
			return
		default:
		}
		if s.tick(&clock) {
			s.logStatus("status")
		}
		now := s.now()
		s.loopedAt.Store(int64(now))
		if now >= publishAt {
			s.publishStatus()
			s.logScriptTime(now)
			publishAt = now + publishInterval
		}
	}
}

// tick runs one tick, unless the server is idle. It reports whether it is time to log the status.
func (s *Server) tick(clock *schedule) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	began := s.now()
	s.timing.Begin(began)
	s.gate.Receive(s.session.Handle)
	if s.session.Idle() {
		s.rotate()
		*clock = schedule{origin: began + idleInterval}
		return false
	}
	s.lap("receive")
	due, dropped := clock.take(began)
	s.timing.Dropped += dropped
	if dropped > 0 {
		s.log.Warn("the server fell behind, and gave up the lost time", "dropped_ticks", dropped)
	}
	s.session.Tick(due)
	s.rotate()
	s.lap("rotation")
	s.timing.End()
	return s.timing.Ticks%statusTicks == 0 && s.session.Counters().Players > 0
}

func (s *Server) lap(stage string) { s.timing.Lap(stage, s.now()) }

// health returns an error if the tick loop is stuck. It takes no lock, as a stuck loop holds that.
func (s *Server) health() error {
	if since := s.now() - time.Duration(s.loopedAt.Load()); since > stuckAfter {
		return fmt.Errorf("the tick loop has been stuck for %v", since.Round(time.Second))
	}
	return nil
}

func (s *Server) finish() {
	s.logStatus("stopping")
	s.mu.Lock()
	s.session.Stop()
	s.mu.Unlock()
	// Wait for every peer, not only the players: those who are loading or were just kicked need their disconnect
	// too.
	s.gate.Flush()
	for deadline := s.now() + goodbyeWait; s.gate.Peers() > 0 && s.now() < deadline; {
		time.Sleep(goodbyeWait / 30)
	}
}
