// Package audio has the format that the parts of a player's voice chat share. Of the packages below it, capture turns a
// microphone into packets, playout turns packets into sound, and voicelink connects both to a relay. Only voicelink
// reads a clock, and none knows of Godot.
package audio

import "math"

const (
	// Rate is the samples a second at which voice is processed and coded. It is Opus's wideband, which is the most
	// that leaves room for error correction at the bit rate that the relay allows.
	Rate = 16000
	// FrameSamples is the length of one packet's sound: 20 ms.
	FrameSamples = Rate / 50
	// MinDeviceRate is the lowest sample rate of a microphone or a loudspeaker.
	MinDeviceRate = 8000
	// MaxDeviceRate is the highest.
	MaxDeviceRate = 384000
	// SilenceDB is the lowest level that is reported.
	SilenceDB = -90
)

// A Frame is one packet's sound, in one channel.
type Frame [FrameSamples]int16

// LevelDB returns the mean power of samples, in decibels from full scale.
func LevelDB(samples []int16) float64 {
	var sum float64
	for _, sample := range samples {
		sum += float64(sample) * float64(sample)
	}
	return max(10*math.Log10(sum/float64(len(samples))/(1<<30)), SilenceDB)
}

// FromDB returns the factor by which a gain in decibels multiplies a sample.
func FromDB(gainDB float64) float32 { return float32(math.Pow(10, gainDB/20)) }

// Limit clips a sample to the range from -1 to 1, and makes silence of one that is not a number.
func Limit(sample float32) float32 {
	if math.IsNaN(float64(sample)) {
		return 0
	}
	return min(max(sample, -1), 1)
}

// Quantize converts a sample from the range of -1 to 1.
func Quantize(sample float32) int16 { return int16(Limit(sample) * math.MaxInt16) }
