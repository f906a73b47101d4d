package wire

import "github.com/salient-net/salient/core/geom"

const (
	// MaxSounds is how many distant sounds one Snapshot holds.
	MaxSounds = 8
	// SoundTicks is the time whose sounds are reported together.
	SoundTicks = 15
	// MaxSoundRounds is the most rounds in one Sound.
	MaxSoundRounds = 8
	// MaxSoundSize is the largest Size.
	MaxSoundSize = 1<<6 - 1

	soundBytes = 3
	// soundBearingBits is how many of a bearing's bits are sent.
	soundBearingBits = 6
	// The distances that can be sent start at nearestSoundM, and each is soundStep times the one before.
	nearestSoundM, soundStep = 24, 1.5
	soundDistances           = 1 << 4
)

// A Sound is gunfire or an explosion that a client is told the direction of, but not the place.
type Sound struct {
	// Bearing is the yaw at which it lies. Only its top bits are sent, rounded.
	Bearing geom.Angle
	// Distance is from SoundDistance.
	Distance  uint8
	Explosion bool
	// Size is an explosion's radius in metres, or else the weapon's index in the rules.
	Size uint8
	// Rounds is how many were fired, from 1, and DelayTicks how far into the SoundTicks the first was.
	Rounds, DelayTicks uint8
}

// SoundDistance returns the nearest Distance that a Sound can have.
func SoundDistance(distanceM float32) (step uint8) {
	for boundM := nearestSoundM * geom.Sqrt[float32](soundStep); distanceM > boundM && step < soundDistances-1; boundM *= soundStep {
		step++
	}
	return step
}

// DistanceM undoes SoundDistance.
func (s Sound) DistanceM() float32 {
	distanceM := float32(nearestSoundM)
	for range s.Distance {
		distanceM *= soundStep
	}
	return distanceM
}

// SoundsBytes returns what some sounds add to a Snapshot.
func SoundsBytes(sounds []Sound) int { return soundBytes * len(sounds) }

func appendSound(to []byte, s Sound) []byte {
	const dropped = 16 - soundBearingBits
	bearing := uint32((s.Bearing + 1<<dropped/2) >> dropped)
	bits := bearing | uint32(s.Distance%soundDistances)<<6 | uint32(s.Size&MaxSoundSize)<<10 | uint32((s.Rounds-1)%MaxSoundRounds)<<16 |
		uint32(s.DelayTicks%16)<<19
	if s.Explosion {
		bits |= 1 << 23
	}
	return append(to, byte(bits), byte(bits>>8), byte(bits>>16))
}

func readSounds(to []Sound, data []byte) []Sound {
	for ; len(data) > 0; data = data[soundBytes:] {
		bits := uint32(data[0]) | uint32(data[1])<<8 | uint32(data[2])<<16
		to = append(to, Sound{
			Bearing: geom.Angle(bits << (16 - soundBearingBits)), Distance: uint8(bits >> 6 % soundDistances), Size: uint8(bits >> 10 & MaxSoundSize),
			Rounds: uint8(bits>>16%MaxSoundRounds) + 1, DelayTicks: uint8(bits >> 19 % 16), Explosion: bits>>23 != 0,
		})
	}
	return to
}
