package replay

import (
	"math/bits"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/schema"
)

// guesses is how many ways there are to guess a column's values.
const guesses = schema.ReplayGuessSwitching + 1

const contexts = 31

// codeColumn writes values, or reads into them. They are split into series, and each is coded as by how
// much a guess missed it. The first of a series is guessed to be the first of the one before.
func codeColumn(c *coder, values []uint64, series []int, width int, guess schema.ReplayGuess) {
	var starts model
	var models [contexts]model
	var first uint64
	mask := ^uint64(0) >> (64 - 8*width)
	for _, length := range series {
		first = (first + uint64(c.number(&starts, structlayout.SignExtend(values[0]-first, width)))) & mask
		values[0] = first
		// unrest is a fading sum of the misses. The larger it is, the larger the next miss tends to be.
		var unrest uint64
		for i := 1; i < length; i++ {
			expected := values[i-1]
			context := uint64(min(bits.Len64(unrest), contexts-1))
			switch {
			case guess == schema.ReplayGuessGliding && i >= 2:
				expected += values[i-1] - values[i-2]
			case guess == schema.ReplayGuessCycling && i >= 3:
				expected = values[i-3]
			case guess == schema.ReplayGuessSwitching:
				context = expected % contexts
			}
			miss := c.number(&models[context], structlayout.SignExtend(values[i]-expected, width))
			values[i] = (expected + uint64(miss)) & mask
			unrest = unrest/2 + 4*uint64(max(miss, -miss))
		}
		values = values[length:]
	}
}
