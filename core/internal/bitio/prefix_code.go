package bitio

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"
)

// A PrefixCode has up to MaxSymbols symbols, each with a code of up to MaxCodeBits.
const (
	MaxSymbols  = 64
	MaxCodeBits = 12
)

// A PrefixCode is a canonical Huffman code. Shorter codes come first, then those of lower symbols, and each is written
// from its most significant bit.
type PrefixCode struct {
	// codes has each symbol's length in its low 4 bits, and above them its bits in the order of writing.
	codes [MaxSymbols]uint16
	// symbols is in the order of their codes, and counts says how many have each length.
	symbols [MaxSymbols]uint8
	counts  [MaxCodeBits + 1]uint8
}

// NewPrefixCode returns the code whose symbols, from 0, have these lengths. They must fill the code space exactly, so
// that any bits are the code of some symbol.
func NewPrefixCode(lengths []uint8) (*PrefixCode, error) {
	if len(lengths) > MaxSymbols {
		return nil, errors.New("a prefix code has too many symbols")
	}
	c := &PrefixCode{}
	for _, length := range lengths {
		if length < 1 || length > MaxCodeBits {
			return nil, errors.New("a prefix code has a length that is out of range")
		}
		c.counts[length]++
	}
	// For each length: the next code, and the next index into symbols.
	var codes, indices [MaxCodeBits + 1]int
	for length := 1; length <= MaxCodeBits; length++ {
		codes[length] = 2 * (codes[length-1] + int(c.counts[length-1]))
		indices[length] = indices[length-1] + int(c.counts[length-1])
	}
	if codes[MaxCodeBits]+int(c.counts[MaxCodeBits]) != 1<<MaxCodeBits {
		return nil, errors.New("the lengths of a prefix code do not fill its code space")
	}
	for symbol, length := range lengths {
		c.codes[symbol] = bits.Reverse16(uint16(codes[length]))>>(16-length)<<4 | uint16(length)
		c.symbols[indices[length]] = uint8(symbol)
		codes[length]++
		indices[length]++
	}
	return c, nil
}

// Symbols returns how many symbols the code has.
func (c *PrefixCode) Symbols() (total int) {
	for _, count := range c.counts {
		total += int(count)
	}
	return total
}

// Code returns a symbol's bits and their count, as Put takes them.
func (c *PrefixCode) Code(symbol uint32) (code uint64, count uint) {
	entry := c.codes[symbol%MaxSymbols]
	return uint64(entry >> 4), uint(entry & 15)
}

// Symbol reads one symbol of a code.
func (r *Reader) Symbol(c *PrefixCode) uint32 {
	word := r.peek()
	// offset is how far the bits so far are past the first code of their length, whose symbol is at first.
	offset, first := 0, 0
	length := 1
	for ; length <= MaxCodeBits; length++ {
		offset = 2*offset + int(word&1)
		count := int(c.counts[length])
		if offset < count {
			break
		}
		offset -= count
		first += count
		word >>= 1
	}
	if r.at+uint(length) > r.end {
		return r.fail(ErrShort)
	}
	r.at += uint(length)
	return uint32(c.symbols[(first+offset)%MaxSymbols])
}

// CodeLengths returns the lengths of the best prefix code for 2 to MaxSymbols symbols with some weights. It uses the
// package-merge algorithm, which keeps them within MaxCodeBits.
func CodeLengths(weights []uint64) []uint8 {
	type bundle struct {
		weight  uint64
		symbols []int
	}
	var singles, row []bundle
	for symbol, weight := range weights {
		singles = append(singles, bundle{weight, []int{symbol}})
	}
	for range MaxCodeBits {
		next := slices.Clone(singles)
		for ; len(row) >= 2; row = row[2:] {
			next = append(next, bundle{row[0].weight + row[1].weight, slices.Concat(row[0].symbols, row[1].symbols)})
		}
		slices.SortStableFunc(next, func(a, b bundle) int { return cmp.Compare(a.weight, b.weight) })
		row = next
	}
	lengths := make([]uint8, len(weights))
	for _, chosen := range row[:2*len(weights)-2] {
		for _, symbol := range chosen.symbols {
			lengths[symbol]++
		}
	}
	return lengths
}
