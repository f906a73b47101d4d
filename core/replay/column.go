package replay

import (
	"encoding/binary"
	"math/bits"

	"github.com/salient-net/salient/schema"
)

// The orders of a column's guesses.
const (
	steady  = 1
	gliding = 2
)

// wrapped takes the low bytes of a number as signed.
func wrapped(n uint64, width int) int64 { return int64(n<<(64-8*width)) >> (64 - 8*width) }

// appendMisses codes values that are split into series, and estimates how many bits they will take
// once compressed.
func appendMisses(out []byte, values []uint64, series []int, width int, order byte) (_ []byte, cost int) {
	var at int
	var first uint64
	for _, length := range series {
		out = binary.AppendVarint(out, wrapped(values[at]-first, width))
		first, at = values[at], at+length
	}
	for _, length := range series {
		var slope uint64
		for i := 1; i < length; i++ {
			change := values[i] - values[i-1]
			miss := wrapped(change-slope, width)
			if out = binary.AppendVarint(out, miss); miss != 0 {
				cost += 2 + bits.Len64(uint64(max(miss, -miss)))
			}
			if order == gliding {
				slope = change
			}
		}
		values = values[length:]
	}
	return out, cost
}

// readMisses undoes appendMisses. Only the low bytes of each value count, as far as its width.
func readMisses(values []uint64, in []byte, series []int, order byte) error {
	sound := order == steady || order == gliding
	next := func() uint64 {
		miss, size := binary.Varint(in)
		sound, in = sound && size > 0, in[max(size, 0):]
		return uint64(miss)
	}
	var at int
	var first uint64
	for _, length := range series {
		first += next()
		values[at], at = first, at+length
	}
	for _, length := range series {
		var slope uint64
		for i := 1; i < length; i++ {
			change := slope + next()
			if values[i] = values[i-1] + change; order == gliding {
				slope = change
			}
		}
		values = values[length:]
	}
	if !sound || len(in) > 0 {
		return schema.ErrMalformed
	}
	return nil
}
