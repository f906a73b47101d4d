package server

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTheScheduleKeeps60HzAndGivesUpOnlyLongStalls(t *testing.T) {
	var s schedule
	for range 60 * 3600 {
		if _, dropped := s.take(s.due() + 200*time.Millisecond); dropped != 0 {
			t.Fatal("a short delay dropped ticks")
		}
	}
	if s.due() != time.Hour {
		t.Errorf("an hour of ticks took %v", s.due())
	}
	now := time.Hour + 3*time.Second
	if due, dropped := s.take(now); due != now || dropped != 180 || s.due() <= now {
		t.Errorf("after a stall: due %v, dropped %d, next %v", due, dropped, s.due())
	}
}

func TestALoopThatIsStuckIsUnhealthy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &Server{started: time.Now()}
		s.mu.Lock()
		defer s.mu.Unlock()
		time.Sleep(stuckAfter)
		if s.health() != nil {
			t.Error("too early:", s.health())
		}
		time.Sleep(time.Second)
		if s.health() == nil {
			t.Error("still healthy")
		}
	})
}
