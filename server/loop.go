package server

import (
	"time"

	"github.com/salient-net/salient/core/sim"
)

const (
	// maxCatchUp is how many late ticks are run back to back. After a longer stall the lost time
	// is given up, as racing through it would only fail every client's inputs for longer.
	maxCatchUp = 15
	// statusTicks is how often a server with players logs its status.
	statusTicks = 60 * sim.TickRate
	// farewell is how long goodbyes get to be resent on a lossy link.
	farewell = 300 * time.Millisecond
)

// A schedule says when each tick is due. Counting from an origin keeps the rate exact.
type schedule struct {
	origin time.Duration
	ticks  int64
}

func (s *schedule) due() time.Duration { return s.origin + sim.Duration(s.ticks) }

// take returns when the next tick was due, and how many ticks' time it had to give up.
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
	clock, timer := schedule{origin: s.now()}, time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-s.stop:
			s.finish()
			return
		case <-timer.C:
		}
		if ticks, players := s.tick(clock.take(s.now())); ticks%statusTicks == 0 && players > 0 {
			s.logStatus("status")
		}
		timer.Reset(clock.due() - s.now())
	}
}

func (s *Server) tick(due time.Duration, dropped uint64) (ticks uint64, players int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	began := s.now()
	s.gate.Receive(s.session.Handle)
	s.session.Tick(due)
	s.rotate()
	s.gate.Flush()
	s.timing.add(s.now()-began, dropped)
	return s.timing.ticks, s.session.Counters().Players
}

func (s *Server) finish() {
	s.logStatus("stopping")
	s.mu.Lock()
	players := s.session.Counters().Players
	s.session.Stop()
	s.mu.Unlock()
	if s.gate.Flush(); players > 0 {
		time.Sleep(farewell)
	}
}
