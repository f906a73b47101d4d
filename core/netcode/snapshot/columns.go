package snapshot

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// MaxAge is the oldest baseline, in ticks, of a snapshot or of one entity in it.
const MaxAge = sim.HistoryFrames - 1

// maxColumns is the capacity of a state. Only the engine's fields are columns, so no game can outgrow it.
const maxColumns = 31

// A state is a quantized player or entity: one number for each column, and then 1 if it is coarse.
type state [stateLength]int32

const (
	coarseAt = maxColumns
	// stateLength is a power of two, so an index modulo it needs no bounds check.
	stateLength = maxColumns + 1
)

// zeroState is the baseline when the client has none. Its age counts as 0.
var zeroState state

// A column is a field that other clients see.
type column struct {
	field
	view
	// unusedBits is 32 less the width of the quantized value, which wraps at that width.
	unusedBits uint8
}

// A codec codes one kind of T as a delta. The first rare of its columns are those that seldom change, and the others
// are its motion.
type codec[T any] struct {
	columns []column
	rare    int
	// integers and grids have what quantize needs of the columns, packed into a few cache lines.
	integers []integerColumn
	grids    []gridColumn
	// rareWords has the bits of a T that its rare columns are made from. rareIntegers and rareGrids count those columns.
	rareWords               []place
	rareIntegers, rareGrids int

	steps stepCodes
	// rareCodes has a code for each rare column, without a baseline and with one.
	rareCodes [2][]code
	motionModel
	// maxBits returns the size of the longest delta, without its words.
	maxBits func() int
}

// An integerColumn is a column in any form but a grid. It holds min((field + half) >> droppedBits, most).
type integerColumn struct {
	place
	half, most                     uint32
	index, droppedBits, unusedBits uint8
}

type gridColumn struct {
	place
	grid              geom.Grid
	index, unusedBits uint8
}

var classNames = [classCount]string{
	projectileClass: "projectile", vehicleClass: "vehicle", destructibleClass: "destructible", moverClass: "mover",
	staticClass: "static", movingClass: "moving", predictedClass: "predicted",
}

var (
	playerCodec  = newCodec("player", playerFields, 0)
	entityCodecs = func() (all [classCount]codec[sim.Entity]) {
		for c := range classCount {
			all[c] = newCodec(classNames[c], entityFields, c)
		}
		return all
	}()
)

func newCodec[T any](name string, t fields[T], of class) (k codec[T]) {
	for _, rare := range []bool{true, false} {
		k.rare = len(k.columns)
		k.rareIntegers = len(k.integers)
		k.rareGrids = len(k.grids)
		for _, f := range t {
			for _, v := range f.views {
				if v.classes>>of&1 != 0 && v.change.rare == rare {
					v.form.bits = cmp.Or(v.form.bits, f.bits)
					k.addColumn(column{f, v, uint8(32 - v.form.bits)})
				}
			}
		}
	}
	if len(k.columns) > maxColumns {
		panic("snapshot: a table has more seen fields than maxColumns")
	}
	for _, c := range k.columns[:k.rare] {
		if at := slices.IndexFunc(k.rareWords, func(p place) bool { return p.wordOffset == c.wordOffset }); at >= 0 {
			k.rareWords[at].mask |= c.mask
		} else {
			k.rareWords = append(k.rareWords, place{mask: c.mask, wordOffset: c.wordOffset})
		}
	}
	k.steps = newStepCodes(name, k.rare+markCount, 0)
	for group := range k.rareCodes {
		for _, c := range k.columns[:k.rare] {
			k.rareCodes[group] = append(k.rareCodes[group], newCode(codeKey{name: name + "." + c.name, ageGroup: group}, c.form.bits, raw))
		}
	}
	k.motionModel = newMotionModel(name, k.columns, k.rare)
	k.maxBits = sync.OnceValue(k.findMaxBits)
	return k
}

func (k *codec[T]) addColumn(c column) {
	index := uint8(len(k.columns))
	k.columns = append(k.columns, c)
	integer := integerColumn{place: c.place, most: math.MaxUint32, index: index, unusedBits: c.unusedBits}
	switch c.form.kind {
	case formGrid:
		k.grids = append(k.grids, gridColumn{c.place, c.form.grid, index, c.unusedBits})
		return
	case formNonZero:
		integer.most = 1
	case formTopBits:
		integer.droppedBits = uint8(c.bits - c.form.bits)
		integer.half = 1 << integer.droppedBits >> 1
	case formLowBits:
	}
	k.integers = append(k.integers, integer)
}

// indexOf returns the index of the column with a name, or -1.
func indexOf(columns []column, name string) int {
	return slices.IndexFunc(columns, func(c column) bool { return c.name == name })
}

// wrap keeps the low bits of a value, as a signed number.
func wrap(value int32, unusedBits uint8) int32 {
	return value << (unusedBits & 31) >> (unusedBits & 31)
}

// round rounds to a multiple of a power of two.
func round(value int32, droppedBits uint8) int32 {
	step := int32(1) << (droppedBits & 31)
	return (value + step>>1) & -step
}

func (k *codec[T]) quantize(s *state, from *T) {
	quantizeColumns(s, unsafe.Pointer(from), k.integers, k.grids)
}

// rareSources has the bits that the rare columns of a state were made from.
type rareSources [16]uint32

// requantize is quantize for a state that was made from sources, or for zeros with zeros. It skips the rare columns if
// their sources are the same.
func (k *codec[T]) requantize(s *state, sources *rareSources, from *T) {
	var differences uint32
	for i, p := range k.rareWords {
		word := p.word(unsafe.Pointer(from)) & p.mask
		differences |= word ^ sources[i]
		sources[i] = word
	}
	if differences != 0 {
		k.quantize(s, from)
	} else {
		quantizeColumns(s, unsafe.Pointer(from), k.integers[k.rareIntegers:], k.grids[k.rareGrids:])
	}
}

func quantizeColumns(s *state, from unsafe.Pointer, integers []integerColumn, grids []gridColumn) {
	for i := range integers {
		c := &integers[i]
		value := min((c.get(from)+c.half)>>(c.droppedBits&31), c.most)
		s[c.index%stateLength] = wrap(int32(value), c.unusedBits)
	}
	for i := range grids {
		c := &grids[i]
		s[c.index%stateLength] = wrap(c.grid.Index(math.Float32frombits(c.word(from))), c.unusedBits)
	}
}

// coarsen rounds away the low bits that a coarse state drops.
func (k *codec[T]) coarsen(to, from *state) *state {
	*to = *from
	to[coarseAt] = 1
	for i := range k.motion {
		c := &k.motion[i]
		to[c.index] = wrap(round(from[c.index], c.coarseBits), c.unusedBits)
	}
	return to
}

// restore undoes quantize. Fields with no column become zero.
func (k *codec[T]) restore(s *state, to *T) {
	clear(unsafe.Slice(to, 1))
	for i := range k.columns {
		c := &k.columns[i]
		value := uint32(s[i]) << c.unusedBits >> c.unusedBits
		switch c.form.kind {
		case formTopBits:
			value <<= c.bits - c.form.bits
		case formGrid:
			value = math.Float32bits(c.form.grid.Value(s[i]))
		default:
		}
		c.set(unsafe.Pointer(to), value)
	}
}
