package decl_test

import (
	"math"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/sim/decl"
)

func TestBlendMovesOnlyTheInterpolatedFields(t *testing.T) {
	layout := decl.Layout{Fields: []decl.Field{
		{Type: decl.Vec2}, {Type: decl.Float32, Offset: 8, Stepped: true}, {Type: decl.Angle, Offset: 12}, {Type: decl.Uint16, Offset: 14},
	}}
	bits, infinity := math.Float32bits, float32(math.Inf(1))
	older := []uint32{bits(1), bits(5), bits(1), 10<<16 | 65436}
	newer := []uint32{bits(3), bits(infinity), bits(3), 20<<16 | 300}
	for share, want := range map[float32][]uint32{
		-1:  older,
		0.5: {bits(2), bits(5), bits(1), 10<<16 | 100}, // the angle takes the short way round
		2:   {bits(3), bits(infinity), bits(1), 10<<16 | 300},
	} {
		got := slices.Clone(older)
		layout.Blend(got, newer, share)
		if !slices.Equal(got, want) {
			t.Errorf("by %v: got %x, want %x", share, got, want)
		}
	}
}
