package bitio

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCodeLengthsAreHuffmansWithinTheLimit(t *testing.T) {
	if got := CodeLengths([]uint64{1, 8, 2, 1, 4}); !slices.Equal(got, []uint8{4, 1, 3, 4, 2}) {
		t.Errorf("got %v", got)
	}
	var doubling []uint64
	for i := range 40 {
		doubling = append(doubling, 1<<i)
	}
	if got := CodeLengths(doubling); slices.Max(got) != MaxCodeBits || got[39] != 1 {
		t.Errorf("got %v", got)
	}
}

func TestEverySymbolComesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		weights := make([]uint64, 2+random.IntN(MaxSymbols-1))
		for i := range weights {
			weights[i] = random.Uint64() >> (20 + random.IntN(45))
		}
		code, err := NewPrefixCode(CodeLengths(weights))
		if err != nil {
			t.Fatal(err)
		}
		var w Writer
		for symbol := range uint32(code.Symbols()) {
			w.Put(code.Code(symbol))
		}
		r := NewReader(w.Bytes())
		for symbol := range uint32(len(weights)) {
			if got := r.Symbol(code); got != symbol {
				t.Fatalf("%d came back as %d", symbol, got)
			}
		}
		for range 8 {
			r.Symbol(code)
		}
		if err := r.Finish(); !errors.Is(err, ErrShort) {
			t.Fatalf("reading past the end gave %v", err)
		}
	}
}

func TestLengthsThatAreNoCompleteCodeAreRefused(t *testing.T) {
	for _, lengths := range [][]uint8{nil, {1}, {1, 2}, {1, 1, 1}, {0, 1, 1}, {1, 13}, slices.Repeat([]uint8{7}, 128)} {
		if _, err := NewPrefixCode(lengths); err == nil {
			t.Errorf("%v was taken", lengths)
		}
	}
}
