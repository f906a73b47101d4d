package replay

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/schema"
)

func TestEveryGuessGivesBackAnyValues(t *testing.T) {
	random := geom.Random(1)
	for _, width := range []int{1, 2, 4, 8} {
		values := []uint64{0, 1 << (8*width - 1), 0, math.MaxUint64 >> (64 - 8*width)}
		for range 5000 {
			values = append(values, random.Uint64()>>(64-8*width)>>random.Below(8*width))
		}
		values = append(values, make([]uint64, 5000)...)
		series := []int{4, 1, 2, len(values) - 7}
		for guess := range guesses {
			out := startWriting(nil)
			codeColumn(&out, slices.Clone(values), series, width, guess)
			in := startReading(out.finish())
			got := make([]uint64, len(values))
			codeColumn(&in, got, series, width, guess)
			if !slices.Equal(got, values) || in.short || len(in.data) > 0 {
				t.Errorf("%d bytes wide, %v: the values differ, or %d bytes are left", width, guess, len(in.data))
			}
		}
	}
}

func contentOf(t testing.TB, record Record) []byte {
	head, err := parsePrefix((*[prefixBytes]byte)(record))
	if err != nil {
		t.Fatal(err)
	}
	content, err := located{prefix: head}.unpack(bytes.NewReader(record))
	if err != nil {
		t.Fatal(err)
	}
	return content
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
	b := blockBuilder{Builder: flatbuffers.NewBuilder(0), habits: map[columnName]habit{}}
	addTable(&b, "Rows", []before{{1.5, -128, 255}, {2, 127, 0}}, nil)
	content := contentOf(t, b.finish(prefix{kind: schema.ReplayRecordDrive}, nil, nil))

	var got []after
	if err := readBlock(content, false, func(b *block) { got = readTable[after](b, "Rows", 2) }); err != nil ||
		!slices.Equal(got, []after{{255, false, -128}, {0, false, 127}}) {
		t.Errorf("%v: %v", got, err)
	}
	if err := readBlock(content, true, func(b *block) { readTable[after](b, "Rows", 2) }); !errors.Is(err, ErrOtherVersion) {
		t.Errorf("verifying without a field gives %v", err)
	}
	if err := readBlock(content, false, func(b *block) { readTable[after](b, "Rows", 1) }); err == nil {
		t.Error("the limit on rows does not hold")
	}
}
