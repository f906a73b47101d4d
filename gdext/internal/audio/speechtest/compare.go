package speechtest

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// Recognizable is the least Likeness of speech that counts as recognizable.
const Recognizable = 0.8

const (
	// The bands are thirds of an octave from 150 Hz, and the segments 384 ms long, as in the extended STOI measure.
	bands      = 15
	lowestHz   = 150
	segmentMs  = 384
	frameMs    = 24
	windowMs   = 3 * segmentMs
	maxDelayMs = 700
	// speechRangeDB is how far below the loudest frame another still counts as speech.
	speechRangeDB = 30
	// dropoutDB is how much softer than its neighbours a frame must come out to count as missing.
	dropoutDB = 12
)

// A Comparison says how speech came through.
type Comparison struct {
	// Delays has the delay of each second or so of speech.
	Delays []time.Duration
	// Likeness is the mean correlation between the two sounds' spectra, each relative to its segment. It is 1 for a
	// copy, and near 0 for noise or for other words.
	Likeness float64
	// Dropouts is the share of the frames of speech that are missing from what was heard.
	Dropouts float64
}

// MedianDelay returns the middle one of Delays.
func (c Comparison) MedianDelay() time.Duration {
	return slices.Sorted(slices.Values(c.Delays))[len(c.Delays)/2]
}

func (c Comparison) String() string {
	return fmt.Sprintf("delay %v (%v to %v), likeness %.2f, %.2f%% dropouts",
		c.MedianDelay(), slices.Min(c.Delays), slices.Max(c.Delays), c.Likeness, 100*c.Dropouts)
}

// An envelope has the power in each band, for each millisecond.
type envelope [][bands]float64

// Compare measures what was heard against what was said. Both begin at the same instant, and have the same rate.
func Compare(said, heard []float32, rate int) Comparison {
	in, out := envelopeOf(said, rate), envelopeOf(heard, rate)
	out = append(out, make(envelope, max(len(in)+maxDelayMs-len(out), 0))...)
	inLevels, outLevels := in.amplitudes(), out.amplitudes()
	quietest := slices.Max(in.framePowers()) / math.Pow(10, speechRangeDB/10)

	var c Comparison
	var likenesses []float64
	var frames, dropouts int
	for start := 0; start+windowMs <= len(in); start += windowMs {
		window := in[start:][:windowMs]
		if slices.Max(window.framePowers()) < 10*quietest {
			continue
		}
		delay := bestDelay(inLevels[start:][:windowMs], outLevels[start:])
		c.Delays = append(c.Delays, time.Duration(delay)*time.Millisecond)
		delayed := out[start+delay:][:windowMs]
		for at := 0; at < windowMs; at += segmentMs {
			if segment := window[at:][:segmentMs]; slices.Max(segment.framePowers()) >= 10*quietest {
				likenesses = append(likenesses, likeness(segment, delayed[at:][:segmentMs]))
			}
		}
		spoken, missing := countDropouts(window.framePowers(), delayed.framePowers(), quietest)
		frames += spoken
		dropouts += missing
	}
	c.Likeness = mean(likenesses)
	c.Dropouts = float64(dropouts) / float64(frames)
	return c
}

func envelopeOf(samples []float32, rate int) envelope {
	e := make(envelope, len(samples)*1000/rate+1)
	for band := range bands {
		// A band-pass filter of the second order, a third of an octave wide.
		const q = 4.3
		sin, cos := math.Sincos(2 * math.Pi * lowestHz * math.Exp2(float64(band)/3) / float64(rate))
		alpha := sin / (2 * q)
		var state1, state2 float64
		for i, sample := range samples {
			state := (float64(sample) + 2*cos*state1 - (1-alpha)*state2) / (1 + alpha)
			filtered := alpha * (state - state2)
			state2, state1 = state1, state
			e[i*1000/rate][band] += filtered * filtered
		}
	}
	return e
}

func (e envelope) amplitudes() []float64 {
	amplitudes := make([]float64, len(e))
	for i := range e {
		for _, power := range e[i] {
			amplitudes[i] += math.Sqrt(power)
		}
	}
	return amplitudes
}

func (e envelope) framePowers() []float64 {
	powers := make([]float64, len(e)/frameMs)
	for i := range len(powers) * frameMs {
		powers[i/frameMs] += mean(e[i][:])
	}
	return powers
}

func (e envelope) frameAmplitudes(band int) []float64 {
	amplitudes := make([]float64, len(e)/frameMs)
	for frame := range amplitudes {
		var power float64
		for i := range frameMs {
			power += e[frame*frameMs+i][band]
		}
		amplitudes[frame] = math.Sqrt(power)
	}
	return amplitudes
}

func bestDelay(said, heard []float64) (best int) {
	highest := math.Inf(-1)
	for delay := range maxDelayMs {
		if found := correlation(said, heard[delay:][:len(said)]); found > highest {
			best, highest = delay, found
		}
	}
	return best
}

func likeness(said, heard envelope) float64 {
	in, out := said.spectra(), heard.spectra()
	var sum float64
	for frame := range in {
		sum += correlation(in[frame][:], out[frame][:])
	}
	return sum / float64(len(in))
}

// spectra returns each frame's amplitudes, with each band scaled to a mean of 0 and a power of 1 over time.
func (e envelope) spectra() [][bands]float64 {
	spectra := make([][bands]float64, len(e)/frameMs)
	for band := range bands {
		amplitudes := e.frameAmplitudes(band)
		average := mean(amplitudes)
		var power float64
		for _, amplitude := range amplitudes {
			power += (amplitude - average) * (amplitude - average)
		}
		for frame, amplitude := range amplitudes {
			spectra[frame][band] = (amplitude - average) / math.Sqrt(power+1e-30)
		}
	}
	return spectra
}

// countDropouts judges a frame by the softest of it and its neighbours, as the delay changes a little within a window.
func countDropouts(said, heard []float64, quietest float64) (spoken, missing int) {
	gain := mean(heard) / mean(said)
	for i := 1; i+1 < len(said); i++ {
		if said[i] < quietest {
			continue
		}
		spoken++
		if heard[i] <= gain*min(said[i-1], said[i], said[i+1])/math.Pow(10, dropoutDB/10.0) {
			missing++
		}
	}
	return spoken, missing
}

func correlation(a, b []float64) float64 {
	meanA, meanB := mean(a), mean(b)
	var ab, aa, bb float64
	for i := range a {
		x, y := a[i]-meanA, b[i]-meanB
		ab += x * y
		aa += x * x
		bb += y * y
	}
	return ab / math.Sqrt(aa*bb+1e-30)
}

func mean(values []float64) float64 {
	var sum float64
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
