// Package fmath owns the floating-point functions of scripts, which give the same bits on every platform.
//
// They use only addition, multiplication, division and square roots, with every product rounded by a conversion so
// that none is fused. Each looks up a nearby point in a table and adds a short series, carrying about 60 bits or more,
// so nearly every result is the correctly rounded one, which is also what Godot's C library nearly always gives.
package fmath

import "math"

// A wide is the unevaluated sum of two floats, which holds about 106 bits.
type wide struct{ hi, lo float64 }

var one = wide{hi: 1}

// sum returns a + b exactly.
func sum(a, b float64) wide {
	s := a + b
	fromB := s - a
	return wide{s, (a - (s - fromB)) + (b - fromB)}
}

// orderedSum is a faster sum, for an a that is 0 or no smaller than b.
func orderedSum(a, b float64) wide {
	s := a + b
	return wide{s, b - (s - a)}
}

// split returns two floats of 26 bits that add up to a.
func split(a float64) (hi, lo float64) {
	hi = math.Float64frombits((math.Float64bits(a) + 1<<26) >> 27 << 27)
	return hi, a - hi
}

// product returns a * b exactly.
func product(a, b float64) wide {
	p := float64(a * b)
	aHi, aLo := split(a)
	bHi, bLo := split(b)
	return wide{p, float64(aHi*bHi) - p + float64(aHi*bLo) + float64(aLo*bHi) + float64(aLo*bLo)}
}

func (a wide) neg() wide { return wide{-a.hi, -a.lo} }

func (a wide) add(b wide) wide {
	s := sum(a.hi, b.hi)
	return sum(s.hi, s.lo+(a.lo+b.lo))
}

func (a wide) mul(b wide) wide {
	p := product(a.hi, b.hi)
	return orderedSum(p.hi, p.lo+(float64(a.hi*b.lo)+float64(a.lo*b.hi)))
}

func (a wide) div(b wide) wide {
	q := a.hi / b.hi
	rest := a.add(b.mul(wide{hi: -q}))
	return orderedSum(q, rest.hi/b.hi)
}

func (a wide) sqrt() wide {
	if a.hi == 0 {
		return a
	}
	root := math.Sqrt(a.hi)
	rest := a.add(product(root, -root))
	return sum(root, rest.hi/float64(2*root))
}

// scaled returns a * 2ⁿ.
func (a wide) scaled(n int) wide { return wide{math.Ldexp(a.hi, n), math.Ldexp(a.lo, n)} }

// splitAt returns the same number with a high part that is a multiple of a power of two.
func (a wide) splitAt(unit float64) wide {
	hi := float64(math.RoundToEven(a.hi/unit) * unit)
	return wide{hi, a.hi - hi + a.lo}
}

// polynomial returns c[0] + c[1]x + c[2]x² and so on.
func polynomial(x float64, c ...float64) float64 {
	total := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		total = float64(total*x) + c[i]
	}
	return total
}

// cubic is polynomial for four terms, in two halves that the processor works on at once.
func cubic(x, c0, c1, c2, c3 float64) float64 {
	return c0 + float64(c1*x) + float64(float64(x*x)*(c2+float64(c3*x)))
}

// oddSeries returns x + rx/3 + r²x/5 and so on: atanh x for r = x², and atan x for r = -x². It fills tables.
func oddSeries(x, r wide) wide {
	total := x
	for n := 3.0; math.Abs(x.hi) > 0x1p-110; n += 2 {
		x = x.mul(r)
		total = total.add(x.div(wide{hi: n}))
	}
	return total
}

// rounder is so large that a sum with it has no fraction.
const rounder = 0x1.8p52

// nearest rounds a number of less than 2⁵¹ to an integer.
func nearest(x float64) float64 { return float64(x) + rounder - rounder }

// ToInt drops the fraction. NaN and values out of range give the least integer, as in Godot on x86-64.
func ToInt(x float64) int64 {
	if x >= -0x1p63 && x < 0x1p63 {
		return int64(x)
	}
	return math.MinInt64
}

// ToInt32 is ToInt for the parts of integer vectors.
func ToInt32(x float64) int32 {
	if x > -0x1p31-1 && x < 0x1p31 {
		return int32(x)
	}
	return math.MinInt32
}
