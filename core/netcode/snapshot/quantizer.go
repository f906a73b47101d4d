package snapshot

import (
	"math"
	"math/bits"

	"github.com/salient-net/salient/core/sim/decl"
)

// A quantizer applies the range and the precision of one of a game's fields. It works in place, on all of the field's
// numbers.
type quantizer struct {
	field *decl.Field
	// bits is the quantized width of each number.
	bits int
	// For a field that is sent as a step of its range, index 0 is lowest, and highestIndex is the last. lowest counts
	// in units of the precision, or of 1 for integers.
	lowest       float64
	highestIndex uint64
}

func newQuantizer(f *decl.Field) quantizer {
	width := 8 * f.Type.PartBytes()
	q := quantizer{field: f, bits: width}
	var highest float64
	switch {
	case !f.Type.IsFloat():
		// A range may reach beyond the type's own, but the index must fit where the number is stored.
		least, most := 0.0, math.Ldexp(1, width)-1
		if f.Type.IsSigned() {
			least, most = -math.Ldexp(1, width-1), math.Ldexp(1, width-1)-1
		}
		q.lowest = min(max(f.Min, least), most)
		highest = min(max(f.Max, least), most)
	case f.HasRange() && f.Precision > 0:
		q.lowest = math.Round(f.Min / f.Precision)
		highest = math.Round(f.Max / f.Precision)
	default:
		return q
	}
	q.highestIndex = uint64(min(highest-q.lowest, math.MaxInt32))
	q.bits = max(bits.Len64(q.highestIndex), 1)
	return q
}

func (q *quantizer) quantize(words []uint32) {
	f := q.field
	for part := range f.Parts() {
		switch {
		case !f.Type.IsFloat():
			lowest := int64(q.lowest)
			f.SetBits(words, part, min(uint64(max(f.Int(words, part), lowest)-lowest), q.highestIndex))
		case f.Precision == 0:
			f.SetFloat(words, part, q.clamp(f.Float(words, part)))
		case f.HasRange():
			step := math.Round(q.clamp(f.Float(words, part)) / f.Precision)
			f.SetBits(words, part, min(uint64(step-q.lowest), q.highestIndex))
		default:
			f.SetBits(words, part, q.unboundedIndex(f.Float(words, part), f.Bits(words, part)))
		}
	}
}

func (q *quantizer) restore(words []uint32) {
	f := q.field
	for part := range f.Parts() {
		switch index := f.Bits(words, part); {
		case !f.Type.IsFloat():
			f.SetBits(words, part, uint64(int64(q.lowest))+min(index, q.highestIndex))
		case f.Precision == 0:
			f.SetFloat(words, part, q.clamp(f.Float(words, part)))
		case f.HasRange():
			f.SetFloat(words, part, q.clamp((q.lowest+float64(index))*f.Precision))
		case (index+q.quarter())>>(q.bits-1)&1 == 0:
			f.SetFloat(words, part, float64(int64(index)<<(64-q.bits)>>(64-q.bits))*f.Precision)
		default:
			f.SetBits(words, part, (index-q.quarter())<<1)
		}
	}
}

// clamp holds a float within the field's range. NaN counts as zero.
func (q *quantizer) clamp(value float64) float64 {
	if math.IsNaN(value) {
		value = 0
	}
	return min(max(value, q.field.Min), q.field.Max)
}

// quarter returns a quarter of the number of indices.
func (q *quantizer) quarter() uint64 { return 1 << (q.bits - 2) }

// unboundedIndex quantizes a float that has a precision and no range. The half of the indices round zero are steps.
// The other half hold, less its lowest bit, any float that those do not reach, such as an infinity or NaN.
func (q *quantizer) unboundedIndex(value float64, stored uint64) uint64 {
	if step := math.Round(value / q.field.Precision); math.Abs(step) < float64(q.quarter()) {
		return uint64(int64(step))
	}
	return stored>>1 + q.quarter()
}
