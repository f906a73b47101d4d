package swarm

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/sim"
)

// played returns a bot that was stepped at an interval, and got a newcomer's burst and then a steady rate.
func played(stay, step time.Duration, kbps float64) *member {
	const burstBytes = 6000
	m := &member{tally: tally{entered: true, from: time.Hour - stay, to: time.Hour}}
	m.atEnd.BytesReceived = burstBytes + uint64(kbps*1000/8*stay.Seconds())
	for now := step; now <= stay; now += step {
		m.countTicks(uint64(now * sim.TickRate / time.Second))
	}
	return m
}

func TestTheWorstFiguresLeaveOutABotThatHasOnlyJustJoined(t *testing.T) {
	newcomer := played(200*time.Millisecond, 100*time.Millisecond, 100)
	for stay, wantKbps := range map[time.Duration]float64{time.Minute: 150.8, 4 * time.Second: 162} {
		s := swarm{members: []*member{newcomer, {}, played(stay, time.Millisecond, 100), played(stay, time.Millisecond, 150)}}
		if got := s.extremes(); got != (extremes{bots: 2, downKbps: wantKbps, tickHz: sim.TickRate}) {
			t.Errorf("after %v: %+v", stay, got)
		}
	}
}

func TestTheWorstFiguresKeepABotThatHasBeenReplaced(t *testing.T) {
	s := swarm{members: []*member{played(time.Second, time.Millisecond, 100)}}
	s.departed.include(&played(time.Minute, 100*time.Millisecond, 180).tally, settledAfter)
	if got := s.extremes(); got != (extremes{bots: 1, downKbps: 180.8, tickHz: 20}) {
		t.Errorf("%+v", got)
	}
}

func TestTheSlowestTickRateFallsWhenABotStarves(t *testing.T) {
	for step, want := range map[time.Duration]float64{stepInterval: 60, restInterval: 60, 50 * time.Millisecond: 40, 500 * time.Millisecond: 4} {
		s := swarm{members: []*member{played(time.Minute, stepInterval, 100), played(time.Minute, step, 100)}}
		if got := s.extremes().tickHz; got != want {
			t.Errorf("with a step every %v it is %v, want %v", step, got, want)
		}
	}
}
