// Package bitio packs numbers into bits, least significant first.
package bitio

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// A Writer appends to a buffer that it reuses. The zero value is ready.
type Writer struct {
	data    []byte
	pending uint64
	held    int // how many bits of pending count; under 32
}

// Reset empties the writer.
func (w *Writer) Reset() { *w = Writer{data: w.data[:0]} }

// Len returns how many bits have been written.
func (w *Writer) Len() int { return 8*len(w.data) + w.held }

// Bits writes the low count bits of value, up to 32.
func (w *Writer) Bits(value uint32, count int) {
	w.pending |= uint64(value) & (1<<count - 1) << w.held
	if w.held += count; w.held >= 32 {
		w.data = binary.LittleEndian.AppendUint32(w.data, uint32(w.pending))
		w.pending >>= 32
		w.held -= 32
	}
}

// Bool writes one bit, and returns it.
func (w *Writer) Bool(b bool) bool {
	var bit uint32
	if b {
		bit = 1
	}
	w.Bits(bit, 1)
	return b
}

// Uint writes an exponential Golomb code. Values under 2^order take order+1 bits, and each
// doubling beyond takes two more.
func (w *Writer) Uint(value uint32, order int) {
	shifted := uint64(value) + 1<<order
	width := bits.Len64(shifted) - 1
	w.Bits(0, width-order)
	w.Bits(1, 1)
	w.Bits(uint32(shifted), width)
}

// Int writes a signed value so that those near zero are short.
func (w *Writer) Int(value int32, order int) { w.Uint(uint32(value<<1^value>>31), order) }

// Append writes the first count bits of data, which came from Bytes.
func (w *Writer) Append(data []byte, count int) {
	for ; count >= 32; data, count = data[4:], count-32 {
		w.Bits(binary.LittleEndian.Uint32(data), 32)
	}
	for ; count > 0; data, count = data[1:], count-8 {
		w.Bits(uint32(data[0]), min(count, 8))
	}
}

// Bytes pads to a whole byte and returns all that was written, valid until the next write.
func (w *Writer) Bytes() []byte {
	for ; w.held > 0; w.held -= 8 {
		w.data = append(w.data, byte(w.pending))
		w.pending >>= 8
	}
	w.held = 0
	return w.data
}

// Errors of a Reader.
var (
	ErrShort    = errors.New("the bits end early")
	ErrLong     = errors.New("bits are left over")
	ErrOverflow = errors.New("a number has over 32 bits")
)

// A Reader takes numbers from bytes. After an error every read gives zero, so a caller checks
// once, with Finish.
type Reader struct {
	data    []byte
	pending uint64
	held    int
	err     error
}

// NewReader returns a reader of data.
func NewReader(data []byte) Reader { return Reader{data: data} }

func (r *Reader) fill() {
	for ; r.held <= 56 && len(r.data) > 0; r.held += 8 {
		r.pending |= uint64(r.data[0]) << r.held
		r.data = r.data[1:]
	}
}

func (r *Reader) fail(err error) uint32 {
	if r.err == nil {
		*r = Reader{err: err}
	}
	return 0
}

// Bits reads count bits, up to 32.
func (r *Reader) Bits(count int) uint32 {
	if r.held < count {
		if r.fill(); r.held < count {
			return r.fail(ErrShort)
		}
	}
	value := uint32(r.pending & (1<<count - 1))
	r.pending >>= count
	r.held -= count
	return value
}

// Bool reads one bit.
func (r *Reader) Bool() bool { return r.Bits(1) != 0 }

// Uint reads what Writer.Uint wrote.
func (r *Reader) Uint(order int) uint32 {
	if r.pending == 0 {
		if r.fill(); r.pending == 0 && r.held <= 32 {
			return r.fail(ErrShort)
		}
	}
	zeros := bits.TrailingZeros64(r.pending)
	width := zeros + order
	if width > 32 {
		return r.fail(ErrOverflow)
	}
	r.pending >>= zeros + 1
	r.held -= zeros + 1
	return uint32(1<<width + uint64(r.Bits(width)) - 1<<order)
}

// Int reads what Writer.Int wrote.
func (r *Reader) Int(order int) int32 {
	folded := r.Uint(order)
	return int32(folded>>1) ^ -int32(folded&1)
}

// Left returns how many bits have not been read.
func (r *Reader) Left() int { return 8*len(r.data) + r.held }

// Finish returns the first error, or ErrLong if more than padding is left.
func (r *Reader) Finish() error {
	if r.err == nil && r.Left() >= 8 {
		return ErrLong
	}
	return r.err
}
