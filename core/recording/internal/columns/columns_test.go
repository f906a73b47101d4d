package columns

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
)

func TestEveryPredictorGivesBackAnyValues(t *testing.T) {
	random := geom.Random(1)
	for _, width := range []int{1, 2, 4, 8} {
		values := []uint64{0, 1 << (8*width - 1), 0, math.MaxUint64 >> (64 - 8*width)}
		for range 5000 {
			values = append(values, random.Uint64()>>(64-8*width)>>random.Below(8*width))
		}
		values = append(values, make([]uint64, 5000)...)
		series := []int{4, 1, 2, len(values) - 7}
		for predictor := range predictors {
			out := newEncoder(nil)
			codeColumn(&out, slices.Clone(values), series, width, predictor)
			in := newDecoder(out.finish())
			got := make([]uint64, len(values))
			codeColumn(&in, got, series, width, predictor)
			if !slices.Equal(got, values) || in.truncated || len(in.data) > 0 {
				t.Errorf("%d bytes wide, %v: the values differ, or %d bytes are left", width, predictor, len(in.data))
			}
		}
	}
}

func TestAStructMayGainLoseMoveAndWidenFields(t *testing.T) {
	type before struct {
		Gone   float32
		Amount int8
		Count  uint8
	}
	type after struct {
		Count  uint32
		New    bool
		Amount int64
	}
	w := NewWriter()
	AddTable(w, "Rows", []before{{1.5, -128, 255}, {2, 127, 0}})
	content := w.Finish(0, 0)
	errUnknown := errors.New("unknown")

	var got []after
	if err := Read(content, nil, func(b *Block) { got = ReadTable[after](b, "Rows", 2) }); err != nil ||
		!slices.Equal(got, []after{{255, false, -128}, {0, false, 127}}) {
		t.Errorf("%v: %v", got, err)
	}
	if err := Read(content, errUnknown, func(b *Block) { ReadTable[after](b, "Rows", 2) }); !errors.Is(err, errUnknown) {
		t.Errorf("a strict read without a field gives %v", err)
	}
	if err := Read(content, nil, func(b *Block) { ReadTable[after](b, "Rows", 1) }); err == nil {
		t.Error("the limit on rows does not hold")
	}
}
