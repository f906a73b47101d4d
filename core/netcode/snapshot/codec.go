package snapshot

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// MaxAge is the oldest baseline, in ticks, of a snapshot or of one entity in it.
const MaxAge = sim.HistoryFrames - 1

// maxColumns is the capacity of a state. Only the engine's fields are columns, so no game can outgrow it.
const maxColumns = 28

// A state is a quantized player or entity: one number for each column, and then 1 if it is coarse.
type state [maxColumns + 1]int32

const coarseAt = maxColumns

// zeroState is the baseline when the client has none. Its age counts as 0.
var zeroState state

// A column is a field that other clients see, with all that is needed to code it.
type column struct {
	field
	view
	// unusedBits is 32 less the width of the quantized value, which wraps at that width.
	unusedBits int
	// rateColumn is the index of the velocity that predicts this column, or -1. The predicted change for each tick
	// is the sum of the old and the new velocity, times rateScale, over divisor.
	rateColumn         int
	rateScale, divisor int64
	// orders has the Golomb order for each age of baseline.
	orders [MaxAge + 1]uint8
}

// A codec codes one kind of T as a delta. The first rare of its columns are those that seldom change.
type codec[T any] struct {
	columns []column
	rare    int
}

var (
	playerCodec  = newCodec(playerFields, 0)
	entityCodecs = func() (all [classCount]codec[sim.Entity]) {
		for c := range classCount {
			all[c] = newCodec(entityFields, c)
		}
		return all
	}()
)

func newCodec[T any](t fields[T], of class) (c codec[T]) {
	for _, rare := range []bool{true, false} {
		c.rare = len(c.columns)
		for _, f := range t {
			for _, v := range f.views {
				if v.classes>>of&1 != 0 && v.change.rare == rare {
					v.form.bits = cmp.Or(v.form.bits, f.bits)
					c.columns = append(c.columns, newColumn(f, v, c.columns))
				}
			}
		}
	}
	if len(c.columns) > maxColumns {
		panic("snapshot: a table has more seen fields than maxColumns")
	}
	return c
}

func newColumn(f field, v view, earlier []column) column {
	c := column{field: f, view: v, unusedBits: 32 - v.form.bits}
	c.rateColumn = slices.IndexFunc(earlier, func(other column) bool { return other.name == f.rate && other.form.kind == formGrid })
	if c.rateColumn >= 0 {
		c.rateScale = int64(v.form.grid)
		c.divisor = 2 * sim.TickRate * int64(earlier[c.rateColumn].form.grid)
	}
	for age := range c.orders {
		c.orders[age] = uint8(v.change.orderAt(age))
	}
	c.orders[0] = uint8(min(v.form.bits-1, v.change.order+8))
	return c
}

// maxBits is the size of the longest delta, without its words. No step is longer than the steps of one that it skips.
func (k *codec[T]) maxBits() int {
	step := golombBits(1, 0)
	size := markCount*step + golombBits(0, 0)
	for i := range k.columns {
		switch c := &k.columns[i]; {
		case c.change.byDifference:
			size += step + maxChangeBits(c.form.bits)
		case c.change.rare:
			size += step + c.form.bits
		default:
			size += golombBits(math.MaxUint32>>c.unusedBits, 0)
		}
	}
	return size
}

// wrap keeps the bits that the column uses, as a signed number.
func (c *column) wrap(value int32) int32 { return value << (c.unusedBits & 31) >> (c.unusedBits & 31) }

func (k *codec[T]) quantize(s *state, from *T) {
	for i := range k.columns {
		c := &k.columns[i]
		value := c.get(unsafe.Pointer(from))
		switch c.form.kind {
		case formNonZero:
			value = min(value, 1)
		case formTopBits:
			dropped := c.bits - c.form.bits
			value = (value + 1<<dropped>>1) >> dropped
		case formGrid:
			value = uint32(c.form.grid.Index(math.Float32frombits(value)))
		case formLowBits:
		}
		s[i] = c.wrap(int32(value))
	}
}

// coarsen rounds away the low bits that a coarse state drops. It does not copy the rare columns.
func (k *codec[T]) coarsen(to, from *state) *state {
	to[coarseAt] = 1
	for i := k.rare; i < len(k.columns); i++ {
		to[i] = k.columns[i].wrap(round(from[i], k.columns[i].change.coarseBits))
	}
	return to
}

func round(value int32, dropped int) int32 {
	step := int32(1) << (dropped & 31)
	return (value + step>>1) & -step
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

// expected predicts the value of this column, whose index is i, age ticks after the baseline. It uses only
// integers and the earlier columns of now, so the decoder predicts the same.
func (c *column) expected(i int, base, now *state, age int) int32 {
	if c.rateColumn < 0 {
		return base[i]
	}
	moved := (int64(base[c.rateColumn]) + int64(now[c.rateColumn])) * int64(age) * c.rateScale
	return base[i] + int32((moved+(moved>>63|1)*(c.divisor/2))/c.divisor)
}

// precision returns the Golomb order of the column's residual, and how many low bits the residual leaves out.
func (c *column) precision(now *state, age int) (order, dropped int) {
	dropped = c.change.coarseBits & -int(now[coarseAt])
	return max(int(c.orders[age])-dropped, 0), dropped
}

// marks says what else a delta holds. Mark i is sent as a step to index i past the rare columns.
type marks uint8

const (
	// flipsCoarse switches a player between coarse and fine, and flipsAllied between the audiences toAll and toTeam.
	flipsCoarse marks = 1 << iota
	flipsAllied
	// hasWords says that a delta of the game's words follows the columns.
	hasWords

	markCount = iota
)

// write writes a delta. Each rare column that changed comes as the step from the previous such column, and its
// value. The steps to the marks follow, and a zero ends the steps. Each other column follows as its residual: the
// difference from what expected predicts.
func (k *codec[T]) write(w *bitio.Writer, base, now *state, age int, m marks) {
	k.writeMarks(w, k.writeRare(w, base, now), m)
	k.writeRest(w, base, now, age)
}

// writeRare returns the index of the last column that it wrote, or -1.
func (k *codec[T]) writeRare(w *bitio.Writer, base, now *state) (last int) {
	last = -1
	for i, was := range base[:k.rare] {
		if was == now[i] {
			continue
		}
		w.Uint(uint32(i-last), 0)
		last = i
		switch c := &k.columns[i]; {
		case c.change.byDifference:
			writeChange(w, uint64(was), uint64(now[i]), c.form.bits)
		case c.form.bits > 1:
			w.Bits(uint32(now[i]), c.form.bits)
		}
	}
	return last
}

func (k *codec[T]) writeMarks(w *bitio.Writer, last int, m marks) {
	for ; m != 0; m &= m - 1 {
		i := k.rare + bits.TrailingZeros8(uint8(m))
		w.Uint(uint32(i-last), 0)
		last = i
	}
}

// writeRest writes the zero and the residuals, and reports whether any of those columns changed.
func (k *codec[T]) writeRest(w *bitio.Writer, base, now *state, age int) (changed bool) {
	// The codes are gathered in one word, which usually holds them all. Its first bit is the code of zero.
	word := uint64(1)
	held := uint(1)
	differences := int32(0)
	for i := k.rare; i < len(k.columns); i++ {
		c := &k.columns[i]
		order, dropped := c.precision(now, age)
		residual := bitio.Fold(c.wrap(now[i]-round(c.expected(i, base, now, age), dropped)) >> (dropped & 31))
		differences |= now[i] ^ base[i]
		if code, count := bitio.Golomb(residual, order); held+count <= bitio.MaxPut {
			word, held = word|code<<(held&63), held+count
		} else {
			w.Put(word, held)
			w.Uint(residual, order)
			word, held = 0, 0
		}
	}
	w.Put(word, held)
	return differences != 0
}

func (k *codec[T]) read(r *bitio.Reader, base, now *state, age int) (m marks, err error) {
	*now = *base
	for i, step := -1, r.Uint(0); step != 0; step = r.Uint(0) {
		if step >= uint32(k.rare+markCount-i) {
			return 0, errField
		}
		i += int(step)
		switch {
		case i >= k.rare:
			m |= 1 << (i - k.rare)
		case k.columns[i].change.byDifference:
			now[i] = k.columns[i].wrap(int32(readChange(r, uint64(base[i]), k.columns[i].form.bits)))
		case k.columns[i].form.bits > 1:
			now[i] = k.columns[i].wrap(int32(r.Bits(k.columns[i].form.bits)))
		default:
			now[i] = ^base[i]
		}
	}
	if m&flipsCoarse != 0 {
		now[coarseAt] ^= 1
	}
	for i := k.rare; i < len(k.columns); i++ {
		c := &k.columns[i]
		order, dropped := c.precision(now, age)
		now[i] = c.wrap(round(c.expected(i, base, now, age), dropped) + r.Int(order)<<dropped)
	}
	return m, nil
}
