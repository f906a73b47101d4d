package sceneimport

import (
	"encoding/binary"
	"math"
)

// A span is the start and end of an array in the file's binary part, in bytes.
type span [2]int

// An array is 32-bit numbers, as they lie in the file.
type array []byte

// array returns the numbers of a span, whose count must be a multiple of group. Call it only once for each span,
// as the bytes returned in total may not exceed the file's.
func (f *file) array(at span, group int) (array, error) {
	if at[0] < 0 || at[0] > at[1] || at[1] > len(f.numbers) || (at[1]-at[0])%(4*group) != 0 {
		return nil, errDamaged
	}
	f.taken += at[1] - at[0]
	if f.taken > len(f.numbers) {
		return nil, errDamaged
	}
	return f.numbers[at[0]:at[1]], nil
}

func (a array) len() int            { return len(a) / 4 }
func (a array) word(i int) uint32   { return binary.LittleEndian.Uint32(a[4*i:]) }
func (a array) float(i int) float64 { return float64(math.Float32frombits(a.word(i))) }
func (a array) vec(i int) vec {
	return vec{X: a.float(3 * i), Y: a.float(3*i + 1), Z: a.float(3*i + 2)}
}
