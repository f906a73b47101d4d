// Package speechtest gives the tests of voice synthesized speech, and measures from the sound alone how late and how
// faithfully it comes out.
package speechtest

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os/exec"
	"sync"
	"testing"

	"github.com/salient-net/salient/gdext/internal/audio"
	"github.com/salient-net/salient/gdext/internal/audio/speexdsp"
)

const (
	orders = `Second squad, move up to the stone bridge and hold the north bank. There is a machine gun in the church tower,
so stay behind the wall. Two trucks are coming down the road from the east. I need a medic by the red barn.
Throw smoke on my mark, then cross the field together. Command says the artillery will fire in thirty seconds.`
	reply = `Understood, we have eight men left and very little ammunition. Their tank has just driven past the mill.
We will follow the hedge as far as the orchard and wait there. Please send the supply truck before it gets dark.
Nobody has seen the other patrol since this morning. Call again when you can see the river.`

	espeakRate     = 22050
	wavHeaderBytes = 44
	// LevelDB is that of the speech, with its pauses.
	LevelDB = -26
)

var (
	spokenOrders = sync.OnceValues(func() ([]byte, error) { return speak("en-us", orders) })
	spokenReply  = sync.OnceValues(func() ([]byte, error) { return speak("en-gb+f3", reply) })
)

func speak(voice, text string) ([]byte, error) {
	return exec.Command("espeak-ng", "--stdout", "-v", voice, text).Output()
}

// Orders returns about 20 s of a man's speech.
func Orders(t testing.TB, rate int) []float32 { return decode(t, spokenOrders, rate) }

// Reply returns nearly as much of a woman's, with other words.
func Reply(t testing.TB, rate int) []float32 { return decode(t, spokenReply, rate) }

func decode(t testing.TB, spoken func() ([]byte, error), rate int) []float32 {
	t.Helper()
	wav, err := spoken()
	if err != nil || len(wav) <= wavHeaderBytes {
		t.Fatalf("espeak-ng gave no speech (tools/scripts/find-espeak installs it): %v", err)
	}
	samples := FromPCM(wav[wavHeaderBytes:])
	return Resample(t, Amplify(samples, LevelDB-Level(samples)), espeakRate, rate)
}

// FromPCM converts signed little-endian samples of 16 bits.
func FromPCM(pcm []byte) []float32 {
	samples := make([]float32, len(pcm)/2)
	for i := range samples {
		samples[i] = float32(int16(binary.LittleEndian.Uint16(pcm[2*i:]))) / (1 << 15)
	}
	return samples
}

// ToPCM is the reverse of FromPCM.
func ToPCM(samples []float32) (pcm []byte) {
	for _, sample := range samples {
		pcm = binary.LittleEndian.AppendUint16(pcm, uint16(audio.Quantize(sample)))
	}
	return pcm
}

// Resample converts a whole sound.
func Resample(t testing.TB, samples []float32, from, to int) []float32 {
	t.Helper()
	resampler, err := speexdsp.NewResampler(from, to)
	if err != nil {
		t.Fatal(err)
	}
	out := make([]float32, len(samples)*to/from)
	_, written := resampler.Process(samples, out)
	return out[:written]
}

// Noise returns white noise of a level. It is the same for the same seed.
func Noise(count int, levelDB float64, seed uint64) []float32 {
	random := rand.New(rand.NewPCG(seed, 0))
	samples := make([]float32, count)
	for i := range samples {
		samples[i] = float32(random.NormFloat64())
	}
	return Amplify(samples, levelDB)
}

// Amplify returns a louder or softer copy.
func Amplify(samples []float32, gainDB float64) []float32 {
	gain := audio.FromDB(gainDB)
	out := make([]float32, len(samples))
	for i, sample := range samples {
		out[i] = sample * gain
	}
	return out
}

// Mix returns the sum of two sounds, as long as the first.
func Mix(first, second []float32) []float32 {
	out := Amplify(first, 0)
	for i := range min(len(first), len(second)) {
		out[i] += second[i]
	}
	return out
}

// Level returns a sound's mean power, in decibels from full scale.
func Level(samples []float32) float64 {
	var sum float64
	for _, sample := range samples {
		sum += float64(sample) * float64(sample)
	}
	return 10 * math.Log10(sum/float64(len(samples))+1e-12)
}
