package capture

import (
	"github.com/salient-net/salient/gdext/internal/audio"
	"github.com/salient-net/salient/gdext/internal/audio/speexdsp"
)

const (
	// maxQueuedSamples bounds what waits after a stall, and so the work of one call: 300 ms. The oldest is dropped.
	maxQueuedSamples = audio.Rate * 3 / 10
	// surplusBlocks is how long the reference must have had samples to spare before they are dropped: a second.
	surplusBlocks = 100
	// maxSurplusSamples is how many it may spare. The echo canceller has to learn again after each drop.
	maxSurplusSamples = speexdsp.BlockSamples
)

// A queue holds one device's sound at audio.Rate.
type queue struct {
	resampler *speexdsp.Resampler
	samples   []int16
	limited   [1024]float32
	converted [audio.FrameSamples]float32
}

func newQueue(deviceRate int) (*queue, error) {
	resampler, err := speexdsp.NewResampler(deviceRate, audio.Rate)
	return &queue{resampler: resampler, samples: make([]int16, 0, maxQueuedSamples)}, err
}

func (q *queue) add(samples []float32, gain float32) {
	for len(samples) > 0 {
		in := q.limited[:min(len(samples), len(q.limited))]
		for i := range in {
			in[i] = audio.Limit(samples[i] * gain)
		}
		read, written := q.resampler.Process(in, q.converted[:])
		samples = samples[read:]
		q.drop(max(len(q.samples)+written-maxQueuedSamples, 0))
		for _, sample := range q.converted[:written] {
			q.samples = append(q.samples, audio.Quantize(sample))
		}
	}
}

func (q *queue) drop(count int) {
	if count > 0 {
		q.samples = q.samples[:copy(q.samples, q.samples[count:])]
	}
}

// take fills a block, with silence for any samples that the queue lacks.
func (q *queue) take(block *speexdsp.Block) {
	taken := copy(block[:], q.samples)
	clear(block[taken:])
	q.drop(taken)
}

// A reference is what the game plays, for the echo canceller. That can only cancel a sound that it was given before the
// echo, so the queue is kept as short as it can be without running dry, whatever the two devices' clocks do.
type reference struct {
	*queue
	blocks int
	// surplus is the fewest samples that were left after any of those blocks.
	surplus int
}

func (r *reference) take(block *speexdsp.Block) {
	r.queue.take(block)
	if r.blocks == 0 || len(r.samples) < r.surplus {
		r.surplus = len(r.samples)
	}
	r.blocks++
	if r.blocks < surplusBlocks {
		return
	}
	if r.surplus > maxSurplusSamples {
		r.drop(r.surplus)
	}
	r.blocks = 0
}
