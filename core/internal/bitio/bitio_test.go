package bitio

import (
	"errors"
	"math"
	"testing"

	"github.com/salient-net/salient/core/geom"
)

func TestWhatIsWrittenIsRead(t *testing.T) {
	for seed := range 300 {
		// Both passes draw the same numbers.
		each := func(visit func(kind, size int, value uint32)) {
			random := geom.Random(seed)
			for range 60 {
				value := uint32(random.Uint64()) >> random.Below(33)
				if random.Below(10) == 0 {
					value = math.MaxUint32
				}
				visit(random.Below(3), random.Below(16), value)
			}
		}
		var inner, w Writer
		each(func(kind, size int, value uint32) {
			[]func(){
				func() { inner.Bits(value, 2*size+2) }, func() { inner.Uint(value, size) }, func() { inner.Int(int32(value), size) },
			}[kind]()
		})
		w.Bits(0, seed%32)
		count := inner.Len()
		w.Append(inner.Bytes(), count)

		r := NewReader(w.Bytes())
		r.Bits(seed % 32)
		each(func(kind, size int, want uint32) {
			var got uint32
			switch kind {
			case 0:
				got, want = r.Bits(2*size+2), want&uint32(1<<(2*size+2)-1)
			case 1:
				got = r.Uint(size)
			default:
				got = uint32(r.Int(size))
			}
			if got != want {
				t.Fatalf("seed %d: kind %d of size %d gave %d, want %d", seed, kind, size, got, want)
			}
		})
		if err := r.Finish(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestBadBitsGiveTheirError(t *testing.T) {
	for want, data := range map[error][]byte{ErrShort: {0, 0x80}, ErrOverflow: {0, 0, 0, 0, 0, 0, 0, 0, 1}, ErrLong: {1, 0}} {
		r := NewReader(data)
		r.Uint(0)
		if !errors.Is(r.Finish(), want) {
			t.Errorf("%x: got %v, want %v", data, r.Finish(), want)
		}
	}
}
