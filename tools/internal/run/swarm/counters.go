package swarm

import (
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

const (
	// settledAfter is how long a bot must have played for its rates to count. Before that they are dominated by
	// the burst that the server sends a new client.
	settledAfter = 10 * time.Second
	// maxTicksPerStep is how many ticks of one step count as played. A bot decides once a step, so further ticks
	// only catch up on time during which it was not running.
	maxTicksPerStep = 2
)

// counters holds the measurements of one connection that the session's own statistics lack.
type counters struct {
	entered        bool
	from, to       time.Duration
	atEntry, atEnd transport.Counters
	// falls counts those of the deaths that came of a fall.
	kills, deaths, falls uint64
	// playedTicks counts those of predictedTicks that ran on time.
	predictedTicks, playedTicks uint64
}

func (t *counters) count(now time.Duration, conn *dial.Conn) {
	session := conn.Session()
	t.to, t.atEnd = now, conn.Counters()
	t.countTicks(session.Stats().PredictedTicks)
	for _, event := range session.Events() {
		switch {
		case event.Kind == client.Entered && !t.entered: // only the first time, not at each change of map
			t.entered = true
			t.from = now
			t.atEntry = t.atEnd
		case event.Kind == client.Killed:
			t.countKill(session.ID(), &event)
		}
	}
}

// countKill takes a Killed event, which the bot with an id has heard of.
func (t *counters) countKill(bot sim.ID, event *client.Event) {
	switch {
	case bot == 0: // it is not in the match yet
	case event.Target == bot:
		t.deaths++
		if event.Cause == sim.ByFall {
			t.falls++
		}
	case event.Actor == bot:
		t.kills++
	}
}

// countTicks takes the session's total after a step.
func (t *counters) countTicks(predicted uint64) {
	t.playedTicks += min(predicted-t.predictedTicks, maxTicksPerStep)
	t.predictedTicks = predicted
}

func (t *counters) playedFor() time.Duration { return t.to - t.from }

func (t *counters) downKilobits() float64 {
	return float64(t.atEnd.BytesReceived-t.atEntry.BytesReceived) * 8 / 1000
}

// worstRates are the highest bandwidth and the lowest tick rate among some bots. Both are zero if there are none.
type worstRates struct {
	bots             int
	downKbps, tickHz float64
}

// include adds a bot's rates, unless it has played for less than leastPlayed.
func (e *worstRates) include(t *counters, leastPlayed time.Duration) {
	if !t.entered || t.playedFor() < leastPlayed {
		return
	}
	seconds := t.playedFor().Seconds()
	e.downKbps = max(e.downKbps, mean{t.downKilobits(), seconds}.value())
	if tickHz := (mean{float64(t.playedTicks), seconds}).value(); e.bots == 0 || tickHz < e.tickHz {
		e.tickHz = tickHz
	}
	e.bots++
}

// worstRates covers the bots that have played for settledAfter or, in a short run, half as long as the longest.
func (s *swarm) worstRates() worstRates {
	var longest time.Duration
	var allCounters []*counters
	for _, c := range s.clients {
		allCounters = append(allCounters, &c.counters)
		for i := range c.lost {
			allCounters = append(allCounters, &c.lost[i].counters)
		}
	}
	for _, t := range allCounters {
		if t.entered {
			longest = max(longest, t.playedFor())
		}
	}
	leastPlayed := min(settledAfter, longest/2)
	if s.departed.bots > 0 {
		leastPlayed = settledAfter
	}
	all := s.departed
	for _, t := range allCounters {
		all.include(t, leastPlayed)
	}
	return all
}
