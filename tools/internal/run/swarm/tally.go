package swarm

import (
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/transport"
)

const (
	// settledAfter is how long a bot must have played for its rates to be its own. Before that they are
	// mostly the burst that the server may send a newcomer.
	settledAfter = 10 * time.Second
	// maxTicksPerStep is how many ticks of one step count as played. A bot decides once a step, so any
	// more only catch up on time in which it was not running.
	maxTicksPerStep = 2
)

// A tally is what a session's own statistics leave out.
type tally struct {
	entered        bool
	from, to       time.Duration
	atEntry, atEnd transport.Counters
	kills          uint64
	// playedTicks is those of predictedTicks that were run in their own time.
	predictedTicks, playedTicks uint64
}

func (t *tally) count(now time.Duration, conn *dial.Conn) {
	session := conn.Session()
	t.to, t.atEnd = now, conn.Counters()
	t.countTicks(session.Stats().PredictedTicks)
	for _, event := range session.Events() {
		switch {
		case event.Kind == client.Entered && !t.entered: // and not again at each map
			t.entered = true
			t.from = now
			t.atEntry = t.atEnd
		case event.Kind == client.Killed && event.Actor == session.ID() && event.Target != event.Actor:
			t.kills++
		}
	}
}

// countTicks takes the session's total after a step.
func (t *tally) countTicks(predicted uint64) {
	t.playedTicks += min(predicted-t.predictedTicks, maxTicksPerStep)
	t.predictedTicks = predicted
}

func (t *tally) stay() time.Duration { return t.to - t.from }

func (t *tally) downKilobits() float64 {
	return float64(t.atEnd.BytesReceived-t.atEntry.BytesReceived) * 8 / 1000
}

// extremes are the highest bandwidth and the lowest tick rate among some bots. Both are zero for none.
type extremes struct {
	bots             int
	downKbps, tickHz float64
}

// include leaves out a bot that has played for less than leastStay.
func (e *extremes) include(t *tally, leastStay time.Duration) {
	if !t.entered || t.stay() < leastStay {
		return
	}
	seconds := t.stay().Seconds()
	e.downKbps = max(e.downKbps, mean{t.downKilobits(), seconds}.value())
	if tickHz := (mean{float64(t.playedTicks), seconds}).value(); e.bots == 0 || tickHz < e.tickHz {
		e.tickHz = tickHz
	}
	e.bots++
}

// extremes covers the bots that have settled or, in a short run, have played half as long as any.
func (s *swarm) extremes() extremes {
	var longest time.Duration
	var tallies []*tally
	for _, m := range s.members {
		tallies = append(tallies, &m.tally)
		for i := range m.lost {
			tallies = append(tallies, &m.lost[i].tally)
		}
	}
	for _, t := range tallies {
		if t.entered {
			longest = max(longest, t.stay())
		}
	}
	leastStay := min(settledAfter, longest/2)
	if s.departed.bots > 0 {
		leastStay = settledAfter
	}
	all := s.departed
	for _, t := range tallies {
		all.include(t, leastStay)
	}
	return all
}
