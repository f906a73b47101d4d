package snapshot

import (
	"math/bits"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim/decl"
)

// A wordCodec codes the fields of a game's state that one audience may know. It works on quantized words. Those have
// the layout of the state itself, but a number with a range or a precision holds the index of its step.
type wordCodec struct {
	parts []part
	// fields has the field of each part.
	fields []*decl.Field
	lossy  []quantizer
	// mask has the bits of the parts. It ends with the last word that has any.
	mask []uint32
	// initial is the quantized words of a new state, and so the baseline when the client has none.
	initial []uint32
	// totalBits is the sum of the parts' bits.
	totalBits int
}

// A part is one number of a field.
type part struct {
	word, shift uint8
	// bits is its quantized width. A part of over 32 bits has its high half in the next word.
	bits uint8
}

// newWordCodec returns the codec of the fields that an audience may know, quantized as declared unless isExact is set.
func newWordCodec(layout *decl.Layout, audience decl.Audience, isExact bool) wordCodec {
	c := wordCodec{mask: layout.KnownTo(audience)}
	for len(c.mask) > 0 && c.mask[len(c.mask)-1] == 0 {
		c.mask = c.mask[:len(c.mask)-1]
	}
	for i := range layout.Fields {
		f := &layout.Fields[i]
		if f.Audience < audience {
			continue
		}
		_, _, width := f.Locate(0)
		if !isExact && (f.HasRange() || f.Precision > 0) {
			q := newQuantizer(f)
			c.lossy = append(c.lossy, q)
			width = q.bits
		}
		for index := range f.Parts() {
			word, shift, _ := f.Locate(index)
			c.parts = append(c.parts, part{uint8(word), uint8(shift), uint8(width)})
			c.fields = append(c.fields, f)
			c.totalBits += width
		}
	}
	c.initial = make([]uint32, len(c.mask))
	c.quantize(c.initial, layout.Initial)
	return c
}

// words returns how many words the codec reads and writes.
func (c *wordCodec) words() int { return len(c.mask) }

// maxBits is the size of the longest delta.
func (c *wordCodec) maxBits() int { return 1 + c.totalBits }

// quantize sets to to the quantized words of a state. The fields that the audience may not know become zero.
func (c *wordCodec) quantize(to, from []uint32) {
	for i, mask := range c.mask {
		to[i] = from[i] & mask
	}
	for i := range c.lossy {
		c.lossy[i].quantize(to)
	}
}

// restore undoes quantize.
func (c *wordCodec) restore(to, from []uint32) {
	copy(to, from[:c.words()])
	for i := range c.lossy {
		c.lossy[i].restore(to)
	}
}

// differ reports whether two states differ in a field that the audience may know.
func (c *wordCodec) differ(a, b []uint32) bool {
	var differences uint32
	for i, mask := range c.mask {
		differences |= (a[i] ^ b[i]) & mask
	}
	return differences != 0
}

func (p part) mask() uint64 { return 1<<p.bits - 1 }

func (p part) get(words []uint32) uint64 {
	value := uint64(words[p.word] >> p.shift)
	if p.bits > 32 {
		value |= uint64(words[p.word+1]) << 32
	}
	return value & p.mask()
}

func (p part) set(words []uint32, value uint64) {
	mask := uint32(p.mask()) << p.shift
	words[p.word] = words[p.word]&^mask | uint32(value)<<p.shift&mask
	if p.bits > 32 {
		words[p.word+1] = uint32(value >> 32)
	}
}

// write writes a delta, in the shorter of two forms. After a zero, each part that changed comes as the step from the
// previous one and its change, and a zero ends the steps. After a one, every part comes whole. That bounds the size, so
// that the largest state that a game can declare fits a snapshot.
func (c *wordCodec) write(w *bitio.Writer, base, now []uint32) {
	if w.Bool(c.changesBits(base, now) > c.totalBits) {
		for _, p := range c.parts {
			writeWide(w, p.get(now), int(p.bits))
		}
		return
	}
	last := -1
	for i, p := range c.parts {
		if was, is := p.get(base), p.get(now); was != is {
			w.Uint(uint32(i-last), 0)
			last = i
			writeChange(w, was, is, int(p.bits))
		}
	}
	w.Uint(0, 0)
}

// changesBits returns the size of the form that lists the changes.
func (c *wordCodec) changesBits(base, now []uint32) int {
	size, last := 1, -1
	for i, p := range c.parts {
		if was, is := p.get(base), p.get(now); was != is {
			size += golombBits(uint32(i-last), 0) + changeBits(was, is, int(p.bits))
			last = i
		}
	}
	return size
}

// read changes quantized words that start as the baseline.
func (c *wordCodec) read(r *reader, words []uint32) error {
	if r.Bool() {
		for i, p := range c.parts {
			p.set(words, readWide(&r.Reader, int(p.bits)))
			r.charge(c.fields[i].Group, c.fields[i].Name)
		}
		return nil
	}
	for i, step := -1, r.Uint(0); step != 0; step = r.Uint(0) {
		if step >= uint32(len(c.parts)-i) {
			return errField
		}
		i += int(step)
		p := c.parts[i]
		p.set(words, readChange(&r.Reader, p.get(words), int(p.bits)))
		r.charge(c.fields[i].Group, c.fields[i].Name)
	}
	return nil
}

// writeIfChanged writes whether the words changed, and if so their delta. A codec with no parts writes nothing.
func (c *wordCodec) writeIfChanged(w *bitio.Writer, base, now []uint32) {
	if len(c.parts) > 0 && w.Bool(c.differ(base, now)) {
		c.write(w, base, now)
	}
}

func (c *wordCodec) readIfChanged(r *reader, words []uint32) error {
	if len(c.parts) > 0 && r.Bool() {
		return c.read(r, words)
	}
	return nil
}

// wholeBits is the width up to which a number that changed is sent as its new value.
const wholeBits = 8

// writeChange writes a number of some width that differs from its old value. A single bit needs nothing, and a narrow
// number is sent whole. A wider one has the length of its difference and then the difference, which is short for
// small integers and for floats that are close.
func writeChange(w *bitio.Writer, was, is uint64, width int) {
	switch {
	case width > wholeBits:
		folded := foldedDifference(was, is, width)
		length := bits.Len64(folded) - 1 // the top bit is always 1, and is not sent
		if prefix := lengthBits(width); width <= 32 {
			w.Put((folded^1<<(length&63))<<(prefix&63)|uint64(length), uint(prefix+length))
		} else {
			w.Bits(uint32(length), prefix)
			writeWide(w, folded, length)
		}
	case width > 1:
		w.Bits(uint32(is), width)
	}
}

// readChange undoes writeChange.
func readChange(r *bitio.Reader, was uint64, width int) uint64 {
	switch {
	case width > wholeBits:
		length := int(r.Bits(lengthBits(width)))
		folded := 1<<length | readWide(r, length)
		return (was + (folded>>1 ^ -(folded & 1))) & (1<<width - 1)
	case width > 1:
		return uint64(r.Bits(width))
	}
	return was ^ 1
}

// changeBits returns how much writeChange writes.
func changeBits(was, is uint64, width int) int {
	switch {
	case width > wholeBits:
		return lengthBits(width) + bits.Len64(foldedDifference(was, is, width)) - 1
	case width > 1:
		return width
	}
	return 0
}

// maxChangeBits returns the most that writeChange writes.
func maxChangeBits(width int) int { return changeBits(0, 1<<(width-1), width) }

// foldedDifference returns the zigzag encoding of a difference that wraps at a width.
func foldedDifference(was, is uint64, width int) uint64 {
	unused := uint(64-width) & 63
	difference := int64(is-was) << unused >> unused
	return uint64(difference<<1 ^ difference>>63)
}

func lengthBits(width int) int { return bits.Len(uint(width - 1)) }

func golombBits(value uint32, order int) int {
	_, count := bitio.Golomb(value, order)
	return int(count)
}

// writeWide writes the low count bits of a value, up to 64.
func writeWide(w *bitio.Writer, value uint64, count int) {
	w.Bits(uint32(value), min(count, 32))
	if count > 32 {
		w.Bits(uint32(value>>32), count-32)
	}
}

func readWide(r *bitio.Reader, count int) uint64 {
	value := uint64(r.Bits(min(count, 32)))
	if count > 32 {
		value |= uint64(r.Bits(count-32)) << 32
	}
	return value
}
