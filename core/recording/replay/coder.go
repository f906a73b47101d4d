package replay

import "math/bits"

// A chance is how likely a bit is to be 1, learnt from the bits so far. The zero value is even odds.
type chance struct {
	// lean is the chance in 65,536ths, less a half.
	lean int16
	seen uint8
}

// A chance moves by 1/(seen+2) of its error, so it starts as a count and ends as a running average.
const maxSeen = 250

var learningRates = func() (rates [256]int32) {
	for seen := range rates {
		rates[seen] = 1 << 15 / int32(seen+2)
	}
	return rates
}()

func (c *chance) learn(bit uint64) {
	const sure = 1<<15 - 16
	target := int32(bit)*2*sure - sure
	c.lean += int16((target - int32(c.lean)) * learningRates[c.seen] >> 15)
	c.seen = min(c.seen+1, maxSeen)
}

// A coder is a binary arithmetic coder. It works in both directions through the same calls, so that the
// two cannot disagree: each takes what to write and returns it, or ignores that and returns what it read.
type coder struct {
	reading   bool
	data      []byte
	low, high uint32
	// A reader has the next four bytes in window, and is short if it needed more than there were.
	window uint32
	short  bool
}

func startWriting(out []byte) coder { return coder{data: out, high: ^uint32(0)} }

func startReading(in []byte) coder {
	c := coder{reading: true, data: in, high: ^uint32(0)}
	for range 4 {
		c.shift()
	}
	return c
}

func (c *coder) finish() []byte {
	return append(c.data, byte(c.low>>24), byte(c.low>>16), byte(c.low>>8), byte(c.low))
}

func (c *coder) shift() {
	switch {
	case !c.reading:
		c.data = append(c.data, byte(c.low>>24))
	case len(c.data) > 0:
		c.window = c.window<<8 | uint32(c.data[0])
		c.data = c.data[1:]
	default:
		c.short = true
	}
	c.low <<= 8
	c.high = c.high<<8 | 0xff
}

func (c *coder) bit(odds *chance, bit uint64) uint64 {
	middle := c.low + uint32(uint64(c.high-c.low)*uint64(int32(odds.lean)+1<<15)>>16)
	if c.reading {
		bit = 0
		if c.window <= middle {
			bit = 1
		}
	}
	if bit == 1 {
		c.high = middle
	} else {
		c.low = middle + 1
	}
	odds.learn(bit)
	for (c.low^c.high)>>24 == 0 {
		c.shift()
	}
	return bit
}

func (c *coder) flag(odds *chance, set bool) bool {
	var bit uint64
	if set {
		bit = 1
	}
	return c.bit(odds, bit) == 1
}

// learntDigits is how many of a number's digits after its leading 1 have chances. The rest have even odds.
const learntDigits = 2

// A model has the chances of the numbers in one context.
type model struct {
	zero, negative chance
	// longer is whether a number has more binary digits than its index.
	longer [64]chance
	digits [16][1 << learntDigits]chance
}

// number codes whether n is zero, its sign, its length in unary, and then its digits.
func (c *coder) number(m *model, n int64) int64 {
	if c.flag(&m.zero, n == 0) {
		return 0
	}
	size := uint64(max(n, -n))
	negative, length := c.flag(&m.negative, n < 0), 1
	for length < len(m.longer) && c.flag(&m.longer[length], bits.Len64(size) > length) {
		length++
	}
	coded := uint64(1)
	for place := length - 2; place >= 0; place-- {
		odds := &chance{}
		if coded < 1<<learntDigits && length < len(m.digits) {
			odds = &m.digits[length][coded]
		}
		coded = coded<<1 | c.bit(odds, size>>place&1)
	}
	if negative {
		return -int64(coded)
	}
	return int64(coded)
}
