package playout

import (
	"math"

	"github.com/salient-net/salient/gdext/internal/audio"
)

const (
	// minPeriod and maxPeriod are those of a voice at 400 Hz and at 100 Hz, in samples.
	minPeriod, maxPeriod = audio.Rate / 400, audio.FrameSamples / 2
	// minLikeness is how alike two periods must be for a splice between them to go unheard.
	minLikeness = 0.85
	// quietPower is that of -50 dB, below which any splice goes unheard.
	quietPower = 1e-5
)

// findPeriod returns a length of at most longest after which a frame's start repeats, or 0. With force, it returns the
// best length however poor that is.
func findPeriod(frame []float32, longest int, force bool) int {
	longest = min(longest, maxPeriod)
	if longest < minPeriod {
		return 0
	}
	if dot(frame, frame) < quietPower*float64(len(frame)) {
		return longest
	}
	best, bestLikeness := 0, minLikeness
	if force {
		best, bestLikeness = longest, 0
	}
	for period := minPeriod; period <= longest; period++ {
		one, other := frame[:period], frame[period:2*period]
		likeness := dot(one, other) / math.Sqrt(dot(one, one)*dot(other, other)+1e-12)
		if likeness > bestLikeness {
			best, bestLikeness = period, likeness
		}
	}
	return best
}

func dot(a, b []float32) float64 {
	var sum float32
	for i, sample := range a {
		sum += sample * b[i]
	}
	return float64(sum)
}

// shorten blends a frame's first two periods into one, which keeps its pitch.
func shorten(frame []float32, period int) []float32 {
	crossfade(frame[period:2*period], frame[:period], frame[period:2*period])
	return frame[period:]
}

// lengthen puts a blend of a frame's first two periods between them. The frame must have the capacity.
func lengthen(frame []float32, period int) []float32 {
	longer := frame[:len(frame)+period]
	copy(longer[2*period:], frame[period:])
	crossfade(longer[period:2*period], longer[2*period:3*period], longer[:period])
	return longer
}

func crossfade(out, from, to []float32) {
	for i := range out {
		share := float32(i) / float32(len(out))
		out[i] = from[i]*(1-share) + to[i]*share
	}
}
