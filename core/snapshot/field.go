package snapshot

import (
	"math"
	"slices"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// model gives the table something to point into.
var model sim.Player

type field struct {
	name   string
	offset uintptr
	bits   int
	// byServer marks what a client cannot predict, so that news of it is no correction.
	byServer bool

	form   form
	change change
	rate   string
}

func row[T ~bool | ~uint8 | ~uint16 | ~uint32 | ~float32](name string, in *T) field {
	f := field{name: name, offset: uintptr(unsafe.Pointer(in)) - uintptr(unsafe.Pointer(&model)), bits: 8 * int(unsafe.Sizeof(*in))}
	if _, ok := any(in).(*bool); ok {
		f.bits = 1
	}
	return f
}

func (f field) decided() field { f.byServer = true; return f }

func (f field) seen(as form, c change) field { f.form, f.change = as, c; return f }

// movedBy names an earlier row, from which this one's change is guessed.
func (f field) movedBy(rate string) field { f.rate = rate; return f }

func (f *field) get(p *sim.Player) uint32 {
	switch at := unsafe.Add(unsafe.Pointer(p), f.offset); f.bits {
	case 32:
		return *(*uint32)(at)
	case 16:
		return uint32(*(*uint16)(at))
	default:
		return uint32(*(*uint8)(at))
	}
}

func (f *field) set(p *sim.Player, value uint32) {
	switch at := unsafe.Add(unsafe.Pointer(p), f.offset); f.bits {
	case 32:
		*(*uint32)(at) = value
	case 16:
		*(*uint16)(at) = uint16(value)
	default:
		*(*uint8)(at) = uint8(value)
	}
}

// A form is how much of a field others are told. The zero value is nothing.
type form struct {
	kind formKind
	grid geom.Grid
	bits int
}

type formKind uint8

const (
	formHidden formKind = iota
	formExact
	formNonZero
	formTopBits
	formGrid
)

var (
	exact   = form{kind: formExact}
	nonZero = form{kind: formNonZero, bits: 1}
)

func topBits(count int) form     { return form{kind: formTopBits, bits: count} }
func onGrid(grid geom.Grid) form { return form{kind: formGrid, grid: grid, bits: 32} }

// A change is how a seen field's difference from its baseline is written.
type change struct {
	// rare fields all hide behind one bit.
	rare  bool
	order int
}

var seldom = change{rare: true}

func often(order int) change { return change{order: order} }

// A column is a seen field, and its place in a state.
type column struct {
	field
	// spare is how many of 32 bits the quantized value does not use; it wraps in the rest.
	spare int
	// speed is the column of the field named by rate, or -1.
	speed int
}

// maxColumns sizes a state. Raise it when the table outgrows it.
const maxColumns = 16

// columns lists the rare ones first.
var columns, rareColumns = func() (all []column, rare int) {
	for _, wantRare := range []bool{true, false} {
		rare = len(all)
		for _, f := range fields {
			if f.form.kind == formHidden || f.change.rare != wantRare {
				continue
			}
			if f.form.kind == formExact {
				f.form.bits = f.bits
			}
			speed := slices.IndexFunc(all, func(c column) bool { return c.name == f.rate })
			if f.rate != "" && speed < 0 || len(all) == maxColumns {
				panic("snapshot: field " + f.name + " needs a larger maxColumns, or is moved by a row that is not before it")
			}
			all = append(all, column{f, 32 - f.form.bits, speed})
		}
	}
	return all, rare
}()

// wrap keeps the bits that the column uses, as a signed number.
func (c *column) wrap(value int32) int32 { return value << c.spare >> c.spare }

// A state is a player as others see them.
type state [maxColumns]int32

func (s *state) quantize(p *sim.Player) {
	for i := range columns {
		c := &columns[i]
		value := c.get(p)
		switch c.form.kind {
		case formNonZero:
			value = min(value, 1)
		case formTopBits:
			dropped := c.bits - c.form.bits
			value = (value + 1<<dropped>>1) >> dropped
		case formGrid:
			value = uint32(c.form.grid.Index(math.Float32frombits(value)))
		default:
		}
		s[i] = c.wrap(int32(value))
	}
}

func (s *state) restore(p *sim.Player) {
	*p = sim.Player{}
	for i := range columns {
		c := &columns[i]
		value := uint32(s[i]) << c.spare >> c.spare
		switch c.form.kind {
		case formTopBits:
			value <<= c.bits - c.form.bits
		case formGrid:
			value = math.Float32bits(c.form.grid.Value(s[i]))
		default:
		}
		c.set(p, value)
	}
}

// Compare reports whether two players differ in any bit, and whether that is in a field that a
// client predicts.
func Compare(a, b *sim.Player) (differ, mispredicted bool) {
	for i := range fields {
		if f := &fields[i]; f.get(a) != f.get(b) {
			differ, mispredicted = true, mispredicted || !f.byServer
		}
	}
	return differ, mispredicted
}
