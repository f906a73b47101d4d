package fmath

import (
	"flag"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
)

// Each line has a function's name, its arguments, and what the GNU C library gives, which Godot uses on Linux.
var reference = flag.String("reference", "testdata/glibc.txt", "the file of results to compare with")

func unary(f func(float64) float64) func(x, _ float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

var functions = []struct {
	name       string
	ours, goes func(x, y float64) float64
	// tolerance is in units of the last place.
	tolerance int64
}{
	{"sin", unary(Sin), unary(math.Sin), 1},
	{"cos", unary(Cos), unary(math.Cos), 1},
	{"tan", unary(Tan), unary(math.Tan), 1},
	{"asin", unary(Asin), func(x, _ float64) float64 { return math.Asin(min(max(x, -1), 1)) }, 1},
	{"acos", unary(Acos), func(x, _ float64) float64 { return math.Acos(min(max(x, -1), 1)) }, 1},
	{"atan", unary(Atan), unary(math.Atan), 1},
	{"atan2", Atan2, math.Atan2, 1},
	{"exp", unary(Exp), unary(math.Exp), 1},
	{"log", unary(Log), unary(math.Log), 1},
	{"pow", Pow, math.Pow, 1},
	{"sinh", unary(Sinh), unary(math.Sinh), 2},
	{"cosh", unary(Cosh), unary(math.Cosh), 2},
	{"tanh", unary(Tanh), unary(math.Tanh), 2},
	{"fmod", Mod, math.Mod, 0},
}

func placesApart(a, b float64) int64 {
	if math.IsNaN(a) && math.IsNaN(b) {
		return 0
	}
	if math.Signbit(a) != math.Signbit(b) {
		return math.MaxInt64
	}
	d := int64(math.Float64bits(a) - math.Float64bits(b))
	return max(d, -d)
}

func TestResultsAreWithinTheToleranceOfTheCLibrary(t *testing.T) {
	text, err := os.ReadFile(*reference)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range functions {
		same, all := 0, 0
		for line := range strings.Lines(string(text)) {
			rest, ok := strings.CutPrefix(line, f.name+" ")
			if !ok {
				continue
			}
			var numbers []float64
			for field := range strings.FieldsSeq(rest) {
				x, err := strconv.ParseFloat(field, 64)
				if err != nil {
					t.Fatal(err)
				}
				numbers = append(numbers, x)
			}
			got := f.ours(numbers[0], numbers[1])
			apart := placesApart(got, numbers[len(numbers)-1])
			if apart > f.tolerance {
				t.Fatalf("%s: got %v", strings.TrimSpace(line), got)
			}
			all++
			if apart == 0 {
				same++
			}
		}
		t.Logf("%s: %d of %d have the same bits", f.name, same, all)
		if all == 0 || f.tolerance < 2 && same < all*9/10 {
			t.Errorf("%s: too few", f.name)
		}
	}
}

func TestSpecialValuesGiveWhatCDoes(t *testing.T) {
	special := []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, f := range functions {
		for _, x := range special {
			for _, y := range append(special, 2, -3, 0.5) {
				if got, want := f.ours(x, y), f.goes(x, y); placesApart(got, want) > 2 {
					t.Errorf("%s(%v, %v) = %v, want %v", f.name, x, y, got, want)
				}
			}
		}
	}
}

func TestConversionsOutOfRangeAreTheSameEverywhere(t *testing.T) {
	for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0x1p63} {
		if ToInt(x) != math.MinInt64 || ToInt32(x) != math.MinInt32 {
			t.Errorf("%v gives %d and %d", x, ToInt(x), ToInt32(x))
		}
	}
}
