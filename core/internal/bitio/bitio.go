// Package bitio packs numbers into bits, least significant first.
package bitio

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// MaxPut is how many bits Put takes at once.
const MaxPut = 56

// A Writer appends to a buffer that it reuses. The zero value is ready.
type Writer struct {
	// data holds all that was written, followed by at least 8 spare bytes.
	data []byte
	// pending is the byte that is partly written.
	pending uint64
	bits    uint
}

// Reset empties the writer.
func (w *Writer) Reset() {
	w.pending = 0
	w.bits = 0
}

// Len returns how many bits have been written.
func (w *Writer) Len() int { return int(w.bits) }

// Truncate keeps only the first count bits, which must be fewer than have been written.
func (w *Writer) Truncate(count int) {
	w.bits = uint(count)
	w.pending = uint64(w.data[count/8]) & (1<<(count%8) - 1)
}

// Put writes count bits, up to MaxPut. The value's higher bits must be zero.
func (w *Writer) Put(value uint64, count uint) {
	at, held := w.bits/8, w.bits%8
	if at+8 > uint(len(w.data)) {
		w.data = append(w.data, make([]byte, len(w.data)+64)...)
	}
	value = w.pending | value<<held
	binary.LittleEndian.PutUint64(w.data[at:], value)
	w.pending = value >> ((held + count) & MaxPut)
	w.bits += count
}

// PutEach writes runs of bits, each with its length in its low byte and its bits above that. It stops before the first
// that is longer than MaxPut, and returns how many it wrote. It is faster than a Put for each.
func PutEach[T ~uint64](w *Writer, runs []T) int {
	if size := int(w.bits/8) + 8*len(runs) + 8; size > len(w.data) {
		w.data = append(w.data, make([]byte, size)...)
	}
	data := w.data
	pending, at := w.pending, w.bits
	done := 0
	for ; done < len(runs) && uint8(runs[done]) <= MaxPut; done++ {
		count := uint(uint8(runs[done]))
		pending |= uint64(runs[done]>>8) << (at % 8)
		binary.LittleEndian.PutUint64(data[at/8:], pending)
		pending >>= (at%8 + count) & MaxPut
		at += count
	}
	w.pending = pending
	w.bits = at
	return done
}

// Bits writes the low count bits of value, up to 32.
func (w *Writer) Bits(value uint32, count int) {
	w.Put(uint64(value)&(1<<(count&63)-1), uint(count))
}

// Bool writes one bit, and returns it.
func (w *Writer) Bool(b bool) bool {
	var bit uint64
	if b {
		bit = 1
	}
	w.Put(bit, 1)
	return b
}

// Golomb returns an exponential Golomb code and its length. Values under 2^order take order+1 bits, and
// each doubling beyond takes two more. A code of over 64 bits is cut short.
func Golomb(value uint32, order int) (code uint64, count uint) {
	shifted := uint64(value) + 1<<(order&63)
	width := uint(bits.Len64(shifted)-1) & 63
	zeros := (width - uint(order)) & 63
	return ((shifted^1<<width)<<1 | 1) << zeros, zeros + width + 1
}

// Uint writes the Golomb code of a value.
func (w *Writer) Uint(value uint32, order int) {
	code, count := Golomb(value, order)
	if count <= MaxPut {
		w.Put(code, count)
		return
	}
	zeros := (int(count) - 1 - order) / 2
	w.Put(1<<zeros, uint(zeros+1))
	w.Bits(value+1<<order, zeros+order)
}

// Fold is zigzag encoding: it maps a signed value near zero to a small unsigned one.
func Fold(value int32) uint32 { return uint32(value<<1 ^ value>>31) }

// Int writes a signed value, zigzag encoded.
func (w *Writer) Int(value int32, order int) { w.Uint(Fold(value), order) }

// Append writes the first count bits of data, which came from Bytes.
func (w *Writer) Append(data []byte, count int) {
	for ; count >= MaxPut && len(data) >= 8; data, count = data[MaxPut/8:], count-MaxPut {
		w.Put(binary.LittleEndian.Uint64(data)&(1<<MaxPut-1), MaxPut)
	}
	if count < MaxPut && len(data) >= 8 {
		w.Put(binary.LittleEndian.Uint64(data)&(1<<count-1), uint(count))
		return
	}
	for ; count >= 32; data, count = data[4:], count-32 {
		w.Bits(binary.LittleEndian.Uint32(data), 32)
	}
	for ; count > 0; data, count = data[1:], count-8 {
		w.Bits(uint32(data[0]), min(count, 8))
	}
}

// Bytes pads to a whole byte and returns all that was written, valid until the next write.
func (w *Writer) Bytes() []byte {
	w.pending = 0
	w.bits = (w.bits + 7) &^ 7
	return w.data[:w.bits/8]
}

// Word returns all that was written, which must be 1 to MaxPut bits, as Put takes it.
func (w *Writer) Word() uint64 {
	return binary.LittleEndian.Uint64(w.data) & (1<<(w.bits&63) - 1)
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
	data []byte
	// at and end count bits. tail is the last word of data, which starts at tailAt, or all of it if it is shorter.
	at, end, tailAt uint
	tail            uint64
	err             error
}

// NewReader returns a reader of data.
func NewReader(data []byte) Reader {
	var last [8]byte
	start := max(len(data)-len(last), 0)
	copy(last[:], data[start:])
	return Reader{data: data, end: 8 * uint(len(data)), tailAt: 8 * uint(start), tail: binary.LittleEndian.Uint64(last[:])}
}

// peek returns at least the next 56 bits, with zeros past the end.
func (r *Reader) peek() uint64 {
	if r.at >= r.tailAt {
		return r.tail >> (r.at - r.tailAt)
	}
	return binary.LittleEndian.Uint64(r.data[r.at/8:]) >> (r.at % 8)
}

func (r *Reader) fail(err error) uint32 {
	if r.err == nil {
		*r = Reader{err: err}
	}
	return 0
}

// Bits reads count bits, up to 32.
func (r *Reader) Bits(count int) uint32 {
	if r.at+uint(count) > r.end {
		return r.fail(ErrShort)
	}
	value := r.peek() & (1<<(count&63) - 1)
	r.at += uint(count)
	return uint32(value)
}

// Bool reads one bit.
func (r *Reader) Bool() bool { return r.Bits(1) != 0 }

// Uint reads what Writer.Uint wrote.
func (r *Reader) Uint(order int) uint32 {
	word := r.peek()
	zeros := bits.TrailingZeros64(word)
	width := zeros + order
	if count := uint(zeros + 1 + width); count <= MaxPut && width <= 32 && r.at+count <= r.end {
		r.at += count
		return uint32(word>>((zeros+1)&63)&(1<<(width&63)-1) + 1<<(width&63) - 1<<(order&63))
	}
	switch {
	case word == 0 && r.Left() <= 32:
		return r.fail(ErrShort)
	case width > 32:
		return r.fail(ErrOverflow)
	}
	r.at += uint(zeros + 1)
	if low := r.Bits(width); r.err == nil {
		return uint32(1<<width + uint64(low) - 1<<order)
	}
	return 0
}

// Int reads what Writer.Int wrote.
func (r *Reader) Int(order int) int32 {
	folded := r.Uint(order)
	return int32(folded>>1) ^ -int32(folded&1)
}

// Left returns how many bits have not been read.
func (r *Reader) Left() int { return int(r.end - r.at) }

// Finish returns the first error, or ErrLong if more than padding is left.
func (r *Reader) Finish() error {
	if r.err == nil && r.Left() >= 8 {
		return ErrLong
	}
	return r.err
}
