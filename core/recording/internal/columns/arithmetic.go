package columns

import "math/bits"

// A probability estimates how likely a bit is to be 1, from the bits so far. The zero value is one half.
type probability struct {
	// bias is the probability less one half, in 65,536ths.
	bias int16
	seen uint8
}

// A probability moves by 1/(seen+2) of its error. So it starts as the mean of all its bits, and becomes a moving
// average once seen stops at maxSeen.
const maxSeen = 250

var learningRates = func() (rates [256]int32) {
	for seen := range rates {
		rates[seen] = 1 << 15 / int32(seen+2)
	}
	return rates
}()

func (c *probability) update(bit uint64) {
	const maxBias = 1<<15 - 16
	target := int32(bit)*2*maxBias - maxBias
	c.bias += int16((target - int32(c.bias)) * learningRates[c.seen] >> 15)
	c.seen = min(c.seen+1, maxSeen)
}

// A coder is an adaptive binary arithmetic coder. Encoding and decoding use the same calls, so the two cannot
// disagree. When encoding, a call writes its argument and returns it. When decoding, it ignores the argument and
// returns what it read.
type coder struct {
	reading   bool
	data      []byte
	low, high uint32
	// A decoder has the next four bytes in window. truncated is set if it ran out of data.
	window    uint32
	truncated bool
}

func newEncoder(out []byte) coder { return coder{data: out, high: ^uint32(0)} }

func newDecoder(in []byte) coder {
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
		c.truncated = true
	}
	c.low <<= 8
	c.high = c.high<<8 | 0xff
}

func (c *coder) bit(p *probability, bit uint64) uint64 {
	middle := c.low + uint32(uint64(c.high-c.low)*uint64(int32(p.bias)+1<<15)>>16)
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
	p.update(bit)
	for (c.low^c.high)>>24 == 0 {
		c.shift()
	}
	return bit
}

func (c *coder) flag(p *probability, set bool) bool {
	var bit uint64
	if set {
		bit = 1
	}
	return c.bit(p, bit) == 1
}

// modelledDigits is how many binary digits after a number's leading 1 have adaptive probabilities. The rest are
// taken to be random.
const modelledDigits = 2

// A model has the probabilities for the numbers of one context.
type model struct {
	zero, negative probability
	// longer[i] is for whether a number has more than i binary digits.
	longer [64]probability
	digits [16][1 << modelledDigits]probability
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
	for digit := length - 2; digit >= 0; digit-- {
		p := &probability{}
		if coded < 1<<modelledDigits && length < len(m.digits) {
			p = &m.digits[length][coded]
		}
		coded = coded<<1 | c.bit(p, size>>digit&1)
	}
	if negative {
		return -int64(coded)
	}
	return int64(coded)
}
