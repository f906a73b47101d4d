package snapshot

import (
	"math/bits"
	"strconv"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// A field is one number in a struct.
type field struct {
	name   string
	offset uintptr
	bits   int
	// byServer marks what a client cannot predict, so that news of it is no correction.
	byServer bool
	views    []view
	rate     string

	// Until the table is made: where the field is, and how many like it lie side by side.
	at    unsafe.Pointer
	count int
}

// kinds has a bit for each sim.EntityKind.
type kinds uint8

// A view is how others see a field in some kinds of entity.
type view struct {
	kinds  kinds
	form   form
	change change
}

func row[T ~bool | ~int8 | ~uint8 | ~uint16 | ~uint32 | ~float32](name string, in *T) field {
	f := field{name: name, at: unsafe.Pointer(in), bits: 8 * int(unsafe.Sizeof(*in)), count: 1}
	if _, ok := any(in).(*bool); ok {
		f.bits = 1
	}
	return f
}

func (f field) decided() field {
	f.byServer = true
	return f
}

// times makes the row stand for an array or a vector, of which it names the first part.
func (f field) times(count int) field {
	f.count = count
	return f
}

func (f field) seen(as form, c change) field { return f.seenIn(^kinds(0), as, c) }

func (f field) seenIn(k kinds, as form, c change) field {
	f.views = append(f.views, view{k, as, c})
	return f
}

// movedBy names an earlier row, from which this one's change is guessed where both are on grids.
func (f field) movedBy(rate string) field {
	f.rate = rate
	return f
}

// fields describes all of a T.
type fields[T any] []field

func table[T any](model *T, rows ...field) (all fields[T]) {
	for _, r := range rows {
		for i := range r.count {
			f := r
			f.offset = uintptr(r.at) - uintptr(unsafe.Pointer(model)) + uintptr(i*r.bits/8)
			if r.count > 1 {
				f.name, f.rate = r.name+"."+strconv.Itoa(i), r.rate+"."+strconv.Itoa(i)
			}
			all = append(all, f)
		}
	}
	return all
}

func (f *field) get(in unsafe.Pointer) uint32 {
	switch at := unsafe.Add(in, f.offset); f.bits {
	case 32:
		return *(*uint32)(at)
	case 16:
		return uint32(*(*uint16)(at))
	default:
		return uint32(*(*uint8)(at))
	}
}

func (f *field) set(in unsafe.Pointer, value uint32) {
	switch at := unsafe.Add(in, f.offset); f.bits {
	case 32:
		*(*uint32)(at) = value
	case 16:
		*(*uint16)(at) = uint16(value)
	default:
		*(*uint8)(at) = uint8(value)
	}
}

// writeExact sends every bit that differs. For what a client predicts, anything less would make
// each snapshot a misprediction. Each field that changed is given by the way to it from the last,
// and a zero ends them. A wide one then has the width of its difference, and that difference: near
// floats have near bits.
func (t fields[T]) writeExact(w *bitio.Writer, base, now *T) {
	last := -1
	for i := range t {
		f := &t[i]
		was := f.get(unsafe.Pointer(base))
		is := f.get(unsafe.Pointer(now))
		if was == is {
			continue
		}
		w.Uint(uint32(i-last), exactStepOrder)
		last = i
		if f.bits <= 8 {
			w.Bits(is, f.bits)
			continue
		}
		change := int32(is-was) << (32 - f.bits) >> (32 - f.bits)
		folded := uint32(change<<1 ^ change>>31)
		width := bits.Len32(folded) - 1 // the top bit goes without saying
		w.Bits(uint32(width), bits.Len(uint(f.bits-1)))
		w.Bits(folded, width)
	}
	w.Uint(0, exactStepOrder)
}

const exactStepOrder = 1

// readExact changes a value that starts as the baseline.
func (t fields[T]) readExact(r *bitio.Reader, value *T) error {
	for i, step := -1, r.Uint(exactStepOrder); step != 0; step = r.Uint(exactStepOrder) {
		if step >= uint32(len(t)-i) {
			return errField
		}
		i += int(step)
		f := &t[i]
		if f.bits <= 8 {
			f.set(unsafe.Pointer(value), r.Bits(f.bits))
			continue
		}
		width := int(r.Bits(bits.Len(uint(f.bits - 1))))
		folded := 1<<width | r.Bits(width)
		f.set(unsafe.Pointer(value), f.get(unsafe.Pointer(value))+(folded>>1^-(folded&1)))
	}
	return nil
}

// Compare reports whether two players differ in any bit, and whether that is in a field that a
// client predicts.
func Compare(a, b *sim.Player) (differ, mispredicted bool) {
	for i := range playerFields {
		if f := &playerFields[i]; f.get(unsafe.Pointer(a)) != f.get(unsafe.Pointer(b)) {
			differ, mispredicted = true, mispredicted || !f.byServer
		}
	}
	return differ, mispredicted
}

// A form is how much of a field others are told.
type form struct {
	kind formKind
	grid geom.Grid
	// bits is zero for all that the field has.
	bits int
}

type formKind uint8

const (
	formLowBits formKind = iota
	formNonZero
	formTopBits
	formGrid
)

var (
	exact   = form{}
	nonZero = form{kind: formNonZero, bits: 1}
)

func lowBits(count int) form     { return form{bits: count} }
func topBits(count int) form     { return form{kind: formTopBits, bits: count} }
func onGrid(grid geom.Grid) form { return form{kind: formGrid, grid: grid} }

// within is for a value that fits some bits.
func (f form) within(bits int) form {
	f.bits = bits
	return f
}

// A change is how a seen field's difference from its baseline is written.
type change struct {
	// rare fields cost nothing until they change, and then their whole value.
	rare    bool
	order   int
	wanders bool
	slack   int
}

var seldom = change{rare: true}

func often(order int) change { return change{order: order} }

// wandering is for a field that strays further from its guess, the older the baseline is.
func (c change) wandering() change {
	c.wanders = true
	return c
}

// loose gives how many low bits a coarse state does without.
func (c change) loose(bits int) change {
	c.slack = bits
	return c
}

func (c change) orderAt(age int) int {
	if c.wanders {
		return c.order + min(age/11+age/15, 4)
	}
	return c.order
}
