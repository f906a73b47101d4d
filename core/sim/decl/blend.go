package decl

import (
	"math"

	"github.com/salient-net/salient/core/geom"
)

// Blend moves the Interpolated fields of words a share of the way to their values in newer. The share is held within 0
// and 1. The other fields keep their values, as does a number that is not finite at either end.
func (l *Layout) Blend(words, newer []uint32, share float32) {
	share = geom.Clamp(share, 0, 1)
	for i := range l.Fields {
		f := &l.Fields[i]
		if !f.Interpolated() {
			continue
		}
		for part := range f.Parts() {
			f.blend(words, newer, part, share)
		}
	}
}

func (f *Field) blend(words, newer []uint32, part int, share float32) {
	from, to := f.Bits(words, part), f.Bits(newer, part)
	switch {
	case from == to:
	case share == 1:
		f.SetBits(words, part, to)
	case f.Type == Angle:
		f.SetBits(words, part, uint64(geom.Angle(from).Lerp(geom.Angle(to), share)))
	default:
		start := f.Float(words, part)
		if change := f.Float(newer, part) - start; !math.IsNaN(change) && !math.IsInf(change, 0) {
			f.SetFloat(words, part, start+float64(change*float64(share)))
		}
	}
}
