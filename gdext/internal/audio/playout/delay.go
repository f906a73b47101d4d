package playout

import (
	"slices"

	"github.com/salient-net/salient/gdext/internal/audio"
)

const (
	// historyPackets is how far back the delay is judged: 3 s. A shorter history forgets rare late packets, and a
	// longer one keeps the delay up for longer after a stall.
	historyPackets = 150
	// settledPackets are enough to judge by. Until then the margin of the last talk spurt holds.
	settledPackets = 40
	// judgeEvery is how many packets come between two judgements.
	judgeEvery = 4

	// onTimePercent of the packets must come before their own turn, with guard to spare: 3 ms.
	onTimePercent = 99
	guard         = audio.Rate * 3 / 1000
	// earlyPercent must come a frame sooner while packets are being lost, since each repairs the one before it.
	earlyPercent = 96
	// lossMemoryFrames is how long that lasts after a loss: 10 s.
	lossMemoryFrames = 500

	// firstMargin is the margin before anything is known of the link: 35 ms.
	firstMargin = audio.Rate * 35 / 1000
	// maxWait is the longest that the quickest packets are made to wait: 400 ms.
	maxWait = audio.Rate * 4 / 10
)

// A delayEstimator chooses how long after its place in the speaker's sound a frame is played. A packet's transit is the
// listener's time of its arrival, less that place. It includes the unknown offset between the two clocks, and so does
// the target, which therefore follows a clock that drifts. All times are in samples.
type delayEstimator struct {
	transits, sorted [historyPackets]int64
	count            int
	target           int64
	// margin is how far the target was above the median transit, when last settled.
	margin          int64
	framesSinceLoss int
}

// restart begins a talk spurt, whose offset is unrelated to the last one's.
func (e *delayEstimator) restart(target int64) {
	e.count = 0
	e.target = target
}

func (e *delayEstimator) observe(transit int64) {
	e.transits[e.count%historyPackets] = transit
	e.count++
	if e.count%judgeEvery != 0 {
		return
	}
	sorted := e.sorted[:copy(e.sorted[:], e.transits[:min(e.count, historyPackets)])]
	slices.Sort(sorted)
	percentile := func(percent int) int64 { return sorted[len(sorted)*percent/100] }

	e.target = percentile(onTimePercent) + guard
	if e.framesSinceLoss < lossMemoryFrames {
		e.target = max(e.target, percentile(earlyPercent)+audio.FrameSamples)
	}
	if e.count < settledPackets {
		e.target = max(e.target, percentile(50)+e.margin)
	}
	e.target = min(e.target, sorted[0]+maxWait)
	if e.count >= settledPackets {
		e.margin = max(e.target-percentile(50), 0)
	}
}

// countFrame is told of each frame's turn.
func (e *delayEstimator) countFrame(missing bool) {
	e.framesSinceLoss++
	if missing {
		e.framesSinceLoss = 0
	}
}
