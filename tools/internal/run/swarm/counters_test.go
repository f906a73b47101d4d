package swarm

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/sim"
)

// played returns a bot that was stepped at an interval, and received the initial burst and then a steady rate.
func played(playedFor, step time.Duration, kbps float64) *botClient {
	const burstBytes = 6000
	c := &botClient{counters: counters{entered: true, from: time.Hour - playedFor, to: time.Hour}}
	c.atEnd.BytesReceived = burstBytes + uint64(kbps*1000/8*playedFor.Seconds())
	for now := step; now <= playedFor; now += step {
		c.countTicks(uint64(now * sim.TickRate / time.Second))
	}
	return c
}

func TestTheWorstFiguresLeaveOutABotThatHasOnlyJustJoined(t *testing.T) {
	newcomer := played(200*time.Millisecond, 100*time.Millisecond, 100)
	for playedFor, wantKbps := range map[time.Duration]float64{time.Minute: 150.8, 4 * time.Second: 162} {
		s := swarm{clients: []*botClient{newcomer, {}, played(playedFor, time.Millisecond, 100), played(playedFor, time.Millisecond, 150)}}
		if got := s.worstRates(); got != (worstRates{bots: 2, downKbps: wantKbps, tickHz: sim.TickRate}) {
			t.Errorf("after %v: %+v", playedFor, got)
		}
	}
}

func TestTheWorstFiguresKeepABotThatHasBeenReplaced(t *testing.T) {
	s := swarm{clients: []*botClient{played(time.Second, time.Millisecond, 100)}}
	s.departed.include(&played(time.Minute, 100*time.Millisecond, 180).counters, settledAfter)
	if got := s.worstRates(); got != (worstRates{bots: 1, downKbps: 180.8, tickHz: 20}) {
		t.Errorf("%+v", got)
	}
}

func TestTheSlowestTickRateFallsWhenABotStarves(t *testing.T) {
	for step, want := range map[time.Duration]float64{stepInterval: 60, restInterval: 60, 50 * time.Millisecond: 40, 500 * time.Millisecond: 4} {
		s := swarm{clients: []*botClient{played(time.Minute, stepInterval, 100), played(time.Minute, step, 100)}}
		if got := s.worstRates().tickHz; got != want {
			t.Errorf("with a step every %v it is %v, want %v", step, got, want)
		}
	}
}

func TestABotCountsItsOwnKillsDeathsAndFalls(t *testing.T) {
	const bot, other = 1, 2
	var got counters
	for _, e := range []client.Event{
		{Actor: bot, Target: other}, {Actor: other, Target: bot, Cause: sim.ByBullet}, {Actor: bot, Target: bot, Cause: sim.ByBlast},
		{Target: bot, Cause: sim.ByFall}, {Target: other, Cause: sim.ByFall},
	} {
		got.countKill(bot, &e)
	}
	got.countKill(0, &client.Event{Target: other, Cause: sim.ByFall})
	if got != (counters{kills: 1, deaths: 3, falls: 1}) {
		t.Errorf("%+v", got)
	}
}
