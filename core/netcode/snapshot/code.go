package snapshot

import (
	"math/bits"

	"github.com/salient-net/salient/core/internal/bitio"
)

// A code says how one number of a snapshot is written, in one context. It is a Huffman code if one was trained for
// that, and otherwise a plain one. So a new column, or a context that training seldom saw, needs no training.
//
// The tables are static, so a lost snapshot cannot put the two sides out of step, and one client's delta serves all.
type code struct {
	// shortcuts has what write writes for the smallest numbers. With them a code fills one cache line.
	shortcuts [23]shortcut
	// width is how many bits the number has. The plain code has a Golomb order, or is raw: just those bits.
	width, order int8
	// trained is nil for a plain code.
	trained *bitio.PrefixCode
	key     *codeKey
}

// A shortcut has a length of up to bitio.MaxCodeBits in its low 4 bits, and that many bits above them.
type shortcut uint16

// noShortcut is for a number whose code is too long.
const noShortcut shortcut = 15

func (s shortcut) bits() (word uint64, count uint) { return uint64(s >> 4), uint(s & 15) }

// shortcutTo returns the shortcut to a number, or noShortcut.
func (c *code) shortcutTo(value uint32) shortcut {
	if value < uint32(len(c.shortcuts)) {
		return c.shortcuts[value]
	}
	return noShortcut
}

// raw is the order of a code whose plain form is the number's own bits.
const raw = -1

// A codeKey names a code in the file of trained codes.
type codeKey struct {
	name string
	// ageGroup is for the age of the baseline, and coarse is 1 for a coarse state. What context means depends on the
	// number.
	ageGroup, coarse, context int
}

func newCode(key codeKey, width, order int) code {
	c := code{trained: trainedCodes[key], width: int8(width), order: int8(order), key: &key}
	if c.trained != nil && c.trained.Symbols() != c.symbols() { // the number's width has changed since the training
		c.trained = nil
	}
	for value := range uint32(len(c.shortcuts)) {
		word, count := uint64(value), uint(width)
		if c.trained != nil {
			word, count = c.trained.Code(value)
		} else if order != raw {
			word, count = bitio.Golomb(value, order)
		}
		c.shortcuts[value] = noShortcut
		if count <= bitio.MaxCodeBits {
			c.shortcuts[value] = shortcut(word<<4) | shortcut(count)
		}
	}
	return c
}

// ageGroupEnds has the oldest baseline of each age group. Baselines of one group share their codes.
var ageGroupEnds = [...]int{0, 4, 7, 10, 16, 28, MaxAge}

const ageGroupCount = len(ageGroupEnds)

// ageGroups has the group of each age.
var ageGroups = func() (groups [MaxAge + 1]uint8) {
	for group, end := range ageGroupEnds[:ageGroupCount-1] {
		for age := end + 1; age <= MaxAge; age++ {
			groups[age] = uint8(group + 1)
		}
	}
	return groups
}()

// A number of up to directBits is a symbol of its own. Longer numbers share a symbol for each length, which is followed
// by their bits below the top one.
const (
	directBits    = 5
	directSymbols = 1 << directBits
	// narrowBits is the width up to which every value of a number has a symbol of its own.
	narrowBits = 6
)

// symbols returns how many symbols the code has.
func (c *code) symbols() int {
	if c.width <= narrowBits {
		return 1 << c.width
	}
	return directSymbols + int(c.width) - directBits
}

// symbolOf returns the symbol of a number, and how many of its low bits follow that.
func (c *code) symbolOf(value uint32) (symbol uint32, extraBits uint) {
	if value < directSymbols || c.width <= narrowBits {
		return value, 0
	}
	extraBits = uint(bits.Len32(value) - 1)
	return uint32(directSymbols + extraBits - directBits), extraBits
}

// firstOf returns the lowest number that has a symbol, and how many bits follow that symbol.
func (c *code) firstOf(symbol uint32) (value uint32, extraBits int) {
	if symbol < directSymbols || c.width <= narrowBits {
		return symbol, 0
	}
	extraBits = int(symbol) - directSymbols + directBits
	return 1 << extraBits, extraBits
}

// write writes a number, which must fit the code's width.
func (c *code) write(w *bitio.Writer, value uint32) {
	if short := c.shortcutTo(value); short != noShortcut {
		w.Put(short.bits())
	} else {
		c.writeWithoutShortcut(w, value)
	}
}

func (c *code) writeWithoutShortcut(w *bitio.Writer, value uint32) {
	switch {
	case c.trained != nil:
		symbol, extraBits := c.symbolOf(value)
		word, count := c.trained.Code(symbol)
		w.Put(word|uint64(value)&(1<<(extraBits&63)-1)<<(count&63), count+extraBits)
	case c.order == raw:
		w.Bits(value, int(c.width))
	default:
		w.Uint(value, int(c.order))
	}
}

// plainBits returns the size of a number in the plain code.
func (c *code) plainBits(value uint32) int {
	if c.order == raw {
		return int(c.width)
	}
	return golombBits(value, int(c.order))
}

// bitsOf returns how much write writes.
func (c *code) bitsOf(value uint32) int {
	if c.trained == nil {
		return c.plainBits(value)
	}
	symbol, extraBits := c.symbolOf(value)
	_, count := c.trained.Code(symbol)
	return int(count + extraBits)
}

// maxBits returns the most that write writes.
func (c *code) maxBits() int {
	most := c.bitsOf(uint32(uint64(1)<<c.width - 1))
	for symbol := range uint32(c.symbols()) {
		value, _ := c.firstOf(symbol)
		most = max(most, c.bitsOf(value))
	}
	return most
}

// number reads what a code wrote.
func (r *reader) number(c *code) (value uint32) {
	switch {
	case c.trained != nil:
		first, extraBits := c.firstOf(r.Symbol(c.trained))
		value = first | r.Bits(extraBits)
	case c.order == raw:
		value = r.Bits(int(c.width))
	default:
		value = r.Uint(int(c.order))
	}
	if r.usage != nil {
		r.usage.count(c, value)
	}
	return value
}

// unfold undoes bitio.Fold.
func unfold(folded uint32) int32 { return int32(folded>>1) ^ -int32(folded&1) }

// stepCodes are the codes of a list of indices that rise, in which each is written as the step from the one before,
// and a zero ends the list. The code depends on the index before, and on whether there is a baseline.
type stepCodes [2][]code

func newStepCodes(name string, indices, order int) (codes stepCodes) {
	for group := range codes {
		for from := range indices + 1 {
			width := max(bits.Len(uint(indices-from)), 1)
			codes[group] = append(codes[group], newCode(codeKey{name: name + ":step", ageGroup: group, context: from}, width, order))
		}
	}
	return codes
}

// after returns the code of the step from an index, which is -1 for the first step.
func (s *stepCodes) after(last, age int) *code { return &s[min(age, 1)][last+1] }
