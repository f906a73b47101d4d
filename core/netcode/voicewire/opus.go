package voicewire

import (
	"errors"
	"fmt"
)

// Why a frame is refused.
var (
	ErrDamaged   = errors.New("not a well-formed Opus packet of 20 ms")
	ErrOversized = fmt.Errorf("an Opus packet of over %d bytes", MaxFrameBytes)
)

// frameUnits is FrameInterval in units of 2.5 ms, which is Opus's shortest frame.
const frameUnits = 8

// CheckOpus returns an error unless a packet is within MaxFrameBytes, holds exactly FrameInterval of sound, and has the
// framing of RFC 6716, section 3. Any bytes are valid within Opus's own frames, so a decoder accepts what passes.
func CheckOpus(packet []byte) error {
	if len(packet) > MaxFrameBytes {
		return ErrOversized
	}
	if len(packet) == 0 || countFrames(packet)*unitsPerFrame(packet[0]>>3) != frameUnits {
		return ErrDamaged
	}
	return nil
}

// unitsPerFrame returns the length of each frame, in units of 2.5 ms, for the configuration in a packet's first byte.
func unitsPerFrame(configuration byte) int {
	const firstHybrid, firstCELT = 12, 16
	switch {
	case configuration < firstHybrid:
		return [...]int{4, 8, 16, 24}[configuration%4]
	case configuration < firstCELT:
		return 4 << (configuration % 2)
	}
	return 1 << (configuration % 4)
}

// countFrames returns how many of Opus's frames a packet has, or zero if their lengths do not add up.
//
// A length of 252 or more takes a second byte, and padding of 255 goes on in the next. Neither fits MaxFrameBytes, so
// reading only the first byte refuses them rightly.
func countFrames(packet []byte) int {
	const oneFrame, twoEqual, twoUnequal = 0, 1, 2
	rest := packet[1:]
	switch packet[0] & 3 {
	case oneFrame:
		return 1
	case twoEqual:
		return framesIf(len(rest)%2 == 0, 2)
	case twoUnequal:
		return framesIf(lengthsFit(rest, 1), 2)
	}
	return countAnyFrames(rest)
}

// countAnyFrames reads the form that has a count of frames, and may have padding.
func countAnyFrames(rest []byte) int {
	const variableFlag, paddingFlag, countMask = 0x80, 0x40, 0x3f
	if len(rest) == 0 || rest[0]&countMask == 0 {
		return 0
	}
	flags, count := rest[0], int(rest[0]&countMask)
	rest = rest[1:]
	if flags&paddingFlag != 0 {
		if !lengthsFit(rest, 1) {
			return 0
		}
		rest = rest[1 : len(rest)-int(rest[0])]
	}
	if flags&variableFlag != 0 {
		return framesIf(lengthsFit(rest, count-1), count)
	}
	return framesIf(len(rest)%count == 0, count)
}

// lengthsFit reports whether data starts with a number of lengths, and has as many bytes after them as they add up to.
func lengthsFit(data []byte, count int) bool {
	if len(data) < count {
		return false
	}
	total := count
	for _, length := range data[:count] {
		total += int(length)
	}
	return total <= len(data)
}

func framesIf(valid bool, count int) int {
	if valid {
		return count
	}
	return 0
}
