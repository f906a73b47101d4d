package client

import "time"

const (
	// The base delay is the least of the last one to two basePeriods. With longer ones, a drift between the client's
	// clock and the server's would pass for a queue.
	basePeriod = 5 * time.Second
	// A delay is high if it exceeds the base by minQueue and jitterFactor times the jitter. With less, jitter would
	// pass for a queue. With more, inputs would come late before a queue is noticed.
	minQueue     = 10 * time.Millisecond
	jitterFactor = 8
	// The jitter is smoothed over jitterSamples, or as many as there have been. One sample adds at most maxJitterSample,
	// as a larger fall is the end of a stall.
	jitterSamples   = 24
	maxJitterSample = 40 * time.Millisecond
	// A queue is growing if a run of high delays ends minGrowth and twice the jitter above where it began. A longer route
	// does not go on growing.
	minGrowth = 10 * time.Millisecond
	// A run starts again after maxRun delays, so that a clock which drifts by 1% does not pass for a queue either.
	maxRun = 14
)

// An uplinkQueue tells from the delay of inputs whether a queue is growing on their way to the server.
type uplinkQueue struct {
	// count is how many delays there have been.
	count int
	// bases are the least delays of this period and the last. This one ends at periodEnd.
	bases     [2]time.Duration
	periodEnd time.Duration
	// jitter is the mean of how far a delay is below the one before. A growing queue does not raise that.
	jitter, previous, last time.Duration
	// highCount is how many delays in a row have been high, and firstHigh is the first of them.
	highCount int
	firstHigh time.Duration
}

// observe takes an input's delay, plus any constant.
func (q *uplinkQueue) observe(now, delay time.Duration) {
	if q.count == 0 {
		q.bases[0] = delay
		q.periodEnd = now
		q.last = delay
	}
	q.count++
	if now >= q.periodEnd {
		q.bases = [2]time.Duration{delay, q.bases[0]}
		q.periodEnd = now + basePeriod
	}
	q.bases[0] = min(q.bases[0], delay)
	fall := min(max(q.last-delay, 0), maxJitterSample)
	q.jitter += (fall - q.jitter) / time.Duration(min(q.count, jitterSamples))
	q.previous = q.last
	q.last = delay

	if delay-min(q.bases[0], q.bases[1]) < minQueue+jitterFactor*q.jitter {
		q.highCount = 0
		return
	}
	if q.highCount == 0 || q.highCount == maxRun {
		q.highCount = 0
		q.firstHigh = delay
	}
	q.highCount++
}

// growth returns how much the queue grows from one delay to the next, or zero if none is growing.
func (q *uplinkQueue) growth() time.Duration {
	if q.highCount < 2 || q.previous < q.firstHigh || q.last < q.firstHigh+minGrowth+2*q.jitter {
		return 0
	}
	return (q.last - q.firstHigh) / time.Duration(q.highCount-1)
}

// forgetGrowth judges the next delays without those so far.
func (q *uplinkQueue) forgetGrowth() { q.highCount = 0 }
