package fmath

import "math"

// The high part of ln 2 has 32 bits, so that its product with an exponent is exact.
const (
	ln2Hi = 0x1.62e42feep-1
	ln2Lo = math.Ln2 - ln2Hi
	// ln2 and 1/ln 10, each rounded to a float.
	ln2Rounded    = 0x1.62e42fefa39efp-1
	log10ERounded = 0x1.bcb7b1526e50ep-2
)

// powersOfTwo holds 2^(i/64).
var powersOfTwo = func() (table [64]wide) {
	root := wide{hi: 2}
	for range 6 {
		root = root.sqrt()
	}
	table[0] = one
	for i := 1; i < len(table); i++ {
		table[i] = table[i-1].mul(root)
	}
	return table
}()

// logarithms holds ln(i/128) for i from 96 to 192.
var logarithms = func() (table [193]wide) {
	for i := 96; i < len(table); i++ {
		x := wide{hi: float64(i - 128)}.div(wide{hi: float64(i + 128)})
		table[i] = oddSeries(x, x.mul(x)).scaled(1)
	}
	return table
}()

// exp returns eˣ as a fraction and a power of two, for |x| under 1,000.
func exp(x wide) (fraction wide, exponent int) {
	k := nearest(x.hi * (64 / math.Ln2))
	r := sum(x.hi-float64(k*(ln2Hi/64)), x.lo-float64(k*(ln2Lo/64)))
	tail := r.lo + float64(float64(r.hi*r.hi)*polynomial(r.hi, 1.0/2, 1.0/6, 1.0/24, 1.0/120, 1.0/720, 1.0/5040))
	base := powersOfTwo[int(k)&63]
	step := product(base.hi, r.hi)
	head := orderedSum(base.hi, step.hi)
	return orderedSum(head.hi, head.lo+(step.lo+base.lo+float64(base.hi*tail)+float64(base.lo*r.hi))), int(k) >> 6
}

// log returns ln x, for a finite x above 0.
func log(x float64) wide {
	m, exponent := math.Frexp(x)
	if m < 0.75 {
		m = float64(m * 2)
		exponent--
	}
	i := nearest(m * 128)
	point := float64(i / 128)
	q := (m - point) / point
	back := product(q, point)
	z := wide{q, (m - point - back.hi - back.lo) / point}
	square := z.mul(wide{float64(z.hi * -0.5), float64(z.lo * -0.5)})
	cube := float64(float64(q*q) * q)
	square.lo += float64(cube * polynomial(q, 1.0/3, -1.0/4, 1.0/5, -1.0/6, 1.0/7, -1.0/8, 1.0/9, -1.0/10))
	whole := wide{ln2Rounded, math.Ln2 - ln2Rounded}.mul(wide{hi: float64(exponent)})
	return whole.add(logarithms[int(i)]).add(z.add(square))
}

func expRounded(x wide) float64 {
	switch {
	case x.hi > 800:
		return math.Inf(1)
	case x.hi < -800:
		return 0
	}
	fraction, exponent := exp(x)
	return math.Ldexp(fraction.hi, exponent)
}

// Exp returns eˣ.
func Exp(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return expRounded(wide{hi: x})
}

// Log returns the natural logarithm.
func Log(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0 || math.IsNaN(x):
		return math.NaN()
	case math.IsInf(x, 1):
		return x
	}
	return log(x).hi
}

// Log10 returns the decimal logarithm of a finite number above 0.
func Log10(x float64) float64 {
	return log(x).mul(wide{log10ERounded, math.Log10E - log10ERounded}).hi
}

// Pow returns xʸ, with the special cases of C.
func Pow(x, y float64) float64 {
	switch {
	case y == 0 || x == 1:
		return 1
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case y == 2:
		return float64(x * x)
	case math.Signbit(x):
		whole := y == math.Trunc(y)
		if !whole && x != 0 && !math.IsInf(x, 0) {
			return math.NaN()
		}
		if whole && math.Abs(y) < 0x1p53 && int64(y)&1 == 1 {
			return -Pow(-x, y)
		}
		return Pow(-x, y)
	case x == 0 || math.IsInf(x, 0) || math.Abs(y) > 0x1p70:
		if (x > 1) == (y > 0) {
			return math.Inf(1)
		}
		return 0
	}
	return expRounded(log(x).mul(wide{hi: y}))
}

// hyperbolic returns sinh |x| and cosh |x|, both divided by 2^exponent.
func hyperbolic(x float64) (sinh, cosh wide, exponent int) {
	x = min(math.Abs(x), 800)
	up, exponent := exp(wide{hi: x})
	down := one.div(up).scaled(-2 * exponent)
	if x < 0x1p-5 {
		square := float64(x * x)
		tail := float64(float64(square*x) * cubic(square, 1.0/6, 1.0/120, 1.0/5040, 1.0/362880))
		return sum(x, tail).scaled(1), up.add(down), -1
	}
	return up.add(down.neg()), up.add(down), exponent - 1
}

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	sinh, _, exponent := hyperbolic(x)
	return math.Copysign(math.Ldexp(sinh.hi, exponent), x)
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	_, cosh, exponent := hyperbolic(x)
	return math.Ldexp(cosh.hi, exponent)
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	sinh, cosh, _ := hyperbolic(x)
	return math.Copysign(sinh.div(cosh).hi, x)
}
