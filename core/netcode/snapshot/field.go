package snapshot

import (
	"strconv"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A field is one number in a struct, and one row of a table.
type field struct {
	name   string
	offset uintptr
	place
	bits int
	// isUnpredicted marks what only the server decides, so that a change in it does not count as a misprediction.
	isUnpredicted bool
	views         []view
	// rate names the field that predicts this one's change.
	rate string
	// godot says how the field is exported to Godot. An empty name means that it is not.
	godot export

	// at is the field's address in the table's model, and count how many like it follow each other.
	at    unsafe.Pointer
	count int
}

// A class is the kinds of entity that have the same columns. It follows from their traits.
type class uint8

const (
	projectileClass class = iota
	vehicleClass
	destructibleClass
	moverClass
	// A game's kinds are static or moving, but for the clients that predict them.
	staticClass
	movingClass
	predictedClass

	classCount
)

// classes has a bit for each class.
type classes uint8

// A view says how other clients see a field, for some classes of entity.
type view struct {
	classes classes
	form    form
	change  change
}

// row starts a row for a field of the table's model. By default the field is sent exactly to its owner's client, and
// not to other clients.
func row[T ~bool | ~int8 | ~uint8 | ~uint16 | ~uint32 | ~float32](name string, in *T) field {
	f := field{name: name, at: unsafe.Pointer(in), bits: 8 * int(unsafe.Sizeof(*in)), count: 1}
	if _, ok := any(in).(*bool); ok {
		f.bits = 1
	}
	return f
}

// unpredicted marks a field that only the server decides.
func (f field) unpredicted() field {
	f.isUnpredicted = true
	return f
}

// times makes the row stand for all of an array or a vector. The row must point at its first element.
func (f field) times(count int) field {
	f.count = count
	return f
}

// seen sends the field to other clients too.
func (f field) seen(as form, c change) field { return f.seenIn(^classes(0), as, c) }

// seenIn is seen for some classes of entity only.
func (f field) seenIn(in classes, as form, c change) field {
	f.views = append(f.views, view{in, as, c})
	return f
}

// predictedFrom names an earlier row that is this one's velocity. It takes effect where both are exact, or on grids.
func (f field) predictedFrom(rate string) field {
	f.rate = rate
	return f
}

// fields is a table that describes every field of a T but its words.
type fields[T any] []field

func table[T any](model *T, rows ...field) (all fields[T]) {
	for _, r := range rows {
		for i := range r.count {
			f := r
			f.offset = uintptr(r.at) - uintptr(unsafe.Pointer(model)) + uintptr(i*r.bits/8)
			f.wordOffset = uint16(f.offset &^ 3)
			f.shift = uint8(f.offset % 4 * 8)
			f.mask = uint32(uint64(1)<<max(r.bits, 8)-1) << f.shift
			if r.count > 1 {
				f.name, f.rate = r.name+"."+strconv.Itoa(i), r.rate+"."+strconv.Itoa(i)
			}
			all = append(all, f)
		}
	}
	return all
}

// A place is where a field is in its struct: in the aligned word of 32 bits at an offset, under a mask. Reading whole
// words needs no branch on the field's size. Every target is little-endian.
type place struct {
	mask       uint32
	wordOffset uint16
	shift      uint8
}

func (p place) word(in unsafe.Pointer) uint32 { return *(*uint32)(unsafe.Add(in, p.wordOffset)) }
func (p place) get(in unsafe.Pointer) uint32  { return p.word(in) & p.mask >> (p.shift & 31) }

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

// Compare reports whether two players differ in any bit, and whether that is in a field that a
// client predicts. All of the game's state counts as predicted.
func Compare(a, b *sim.Player) (differ, mispredicted bool) {
	if a.Words != b.Words {
		return true, true
	}
	for i := range playerFields {
		if f := &playerFields[i]; f.get(unsafe.Pointer(a)) != f.get(unsafe.Pointer(b)) {
			differ, mispredicted = true, mispredicted || !f.isUnpredicted
		}
	}
	return differ, mispredicted
}

// A form is how a field is quantized for other clients.
type form struct {
	kind formKind
	grid geom.Grid
	// bits is the quantized width, or zero for the field's own.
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

// within narrows the form, for a value that is known to fit in fewer bits.
func (f form) within(bits int) form {
	f.bits = bits
	return f
}

// A change is how a seen field's difference from its baseline is written.
type change struct {
	// A rare field costs no bits until it changes, and is then sent in its full width or a trained code, or else
	// byDifference.
	rare, byDifference bool
	order              int
	grows              bool
	coarseBits         int
	isHint, isGated    bool
	// context and zeroFlag name earlier columns, if any.
	context, zeroFlag string
}

var (
	seldom = change{rare: true}
	// gradually is for an exact field that may stay the same, or move on a little in every tick.
	gradually = change{rare: true, byDifference: true}
)

// often codes a field in every delta. Where no code is trained, it takes a Golomb order of about the bit length of its
// usual residual.
func often(order int) change { return change{order: order} }

// growsWithAge is for a field whose residual is larger, the older the baseline is.
func (c change) growsWithAge() change {
	c.grows = true
	return c
}

// coarseDrops sets how many low bits a coarse state leaves out.
func (c change) coarseDrops(bits int) change {
	c.coarseBits = bits
	return c
}

// hint marks a rare flag whose value says much about which residuals are zero.
func (c change) hint() change {
	c.isHint = true
	return c
}

// gated is for a residual that is mostly zero. It then takes less than a bit.
func (c change) gated() change {
	c.isGated = true
	return c
}

// growsWith names an earlier column whose residual is large when this one's is. By default that is the field's rate.
func (c change) growsWith(name string) change {
	c.context = name
	return c
}

// zeroWhile predicts a zero while a rare flag is set.
func (c change) zeroWhile(flag string) change {
	c.zeroFlag = flag
	return c
}

// orderIn returns the Golomb order for an age group, from 1.
func (c change) orderIn(ageGroup int) int {
	if c.grows {
		return c.order + max(ageGroup-3, 0)
	}
	return c.order
}
