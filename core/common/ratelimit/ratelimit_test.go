package ratelimit

import (
	"testing"
	"time"
)

func TestABurstIsFollowedByTheSteadyRate(t *testing.T) {
	const interval = time.Second / 20
	l := New(20, 4)
	if !l.IsFull(0) || l.AllowN(0, 5) || !l.AllowN(0, 4) {
		t.Fatal("a new limiter does not hold exactly its burst")
	}
	now := time.Duration(0)
	for range 10000 {
		now += interval
		early := now - time.Microsecond
		if l.Has(early, 1) || l.Allow(early) || !l.Has(now, 1) || !l.Allow(now) {
			t.Fatalf("the token of %v did not come exactly then", now)
		}
	}
	if l.IsFull(now+3*interval) || !l.IsFull(now+4*interval) || l.Has(now+time.Hour, 5) {
		t.Error("it does not refill to exactly its burst")
	}
}

func TestLimitingAllocatesNothing(t *testing.T) {
	l := New(1, 1)
	if n := testing.AllocsPerRun(10, func() { _ = l.Allow(0) || l.IsFull(0) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
