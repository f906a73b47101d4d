package fmath

import (
	"math"
	"math/big"
	"math/bits"
)

const (
	piRounded = 0x1.921fb54442d18p1
	// The first three parts of π have 27 bits at most, so that their products with a count of steps are exact.
	piPart1 = 0x1.921fb54p1
	piPart2 = 0x442d184p-55
	piPart3 = 0x69898ccp-83
	piPart4 = math.Pi - piPart1 - piPart2 - piPart3
	// Angles are reduced to a whole number of steps, of which a turn has 256, and a rest.
	stepsPerTurn = 256
	halfTurn     = stepsPerTurn / 2
	quarterTurn  = stepsPerTurn / 4
	// Below this size, an angle is reduced with the parts of π, and its count of steps has 26 bits at most.
	largeAngle = 0x1p20
	// A sine's leading term is a multiple of sineUnit, which is the product of the other two. So the term is exact.
	sineUnit   = cosineUnit * restUnit
	cosineUnit = 0x1p-16
	restUnit   = 0x1p-36
)

var (
	pi     = wide{piRounded, math.Pi - piRounded}
	halfPi = pi.scaled(-1)
	step   = pi.scaled(-7)
	// stepFraction is the unit in which reduceLarge counts the rest.
	stepFraction = step.scaled(-56)
)

// A series is the Taylor series of the sine at a step.
type series struct {
	// sin and cos are the first two coefficients. Their high parts are multiples of sineUnit and of cosineUnit.
	sin, cos wide
	// higher has those of the powers from 2 to 7.
	higher [6]float64
}

// circle holds the series of each step.
var circle = func() (table [stepsPerTurn]series) {
	var sines [stepsPerTurn]wide
	for i := range quarterTurn + 1 {
		x := step.mul(wide{hi: float64(i)})
		total, term := x, x
		for n := 2; n < 40; n += 2 {
			term = term.mul(x).mul(x).div(wide{hi: float64(-n * (n + 1))})
			total = total.add(term)
		}
		sines[(stepsPerTurn-i)%stepsPerTurn], sines[halfTurn+i] = total.neg(), total.neg()
		sines[i], sines[halfTurn-i] = total, total
	}
	for i := range table {
		sin, cos := sines[i], sines[(i+quarterTurn)%stepsPerTurn]
		table[i] = series{sin.splitAt(sineUnit), cos.splitAt(cosineUnit), [...]float64{
			sin.hi / -2, cos.hi / -6, sin.hi / 24, cos.hi / 120, sin.hi / -720, cos.hi / -5040,
		}}
	}
	return table
}()

// arctangents holds atan(i/64).
var arctangents = func() (table [65]wide) {
	for i := 1; i < len(table); i++ {
		x := wide{hi: 64}.div(wide{hi: float64(64*64 + i*(i-1))})
		table[i] = table[i-1].add(oddSeries(x, x.mul(x).neg()))
	}
	return table
}()

// turnsPerRadian holds the binary digits of 1/2π, from the 64 before the point to the 1,280th after it.
var turnsPerRadian = func() (words [21]uint64) {
	const precision = 1400
	arccot := func(n int64) *big.Int {
		total := new(big.Int)
		power := new(big.Int).Lsh(big.NewInt(n), precision)
		for k := int64(1); power.Sign() != 0; k += 2 {
			power.Quo(power, big.NewInt(-n*n))
			total.Sub(total, new(big.Int).Quo(power, big.NewInt(k)))
		}
		return total
	}
	// Machin's formula: 2π = 32 arccot 5 - 8 arccot 239.
	turn := new(big.Int).Sub(new(big.Int).Lsh(arccot(5), 5), new(big.Int).Lsh(arccot(239), 3))
	digits := new(big.Int).Lsh(big.NewInt(1), precision+1280)
	for i, b := range digits.Quo(digits, turn).FillBytes(make([]byte, 8*len(words))) {
		words[i/8] = words[i/8]<<8 | uint64(b)
	}
	return words
}()

// reduceLarge returns the step nearest to a finite angle of largeAngle or more in size, and the rest in radians.
func reduceLarge(x float64) (steps int, rest wide) {
	if x < 0 {
		steps, rest = reduceLarge(-x)
		return -steps, rest.neg()
	}
	// Payne and Hanek's method: only 192 digits of 1/2π bear on the fraction of a turn.
	mantissa := math.Float64bits(x)&(1<<52-1) | 1<<52
	first := uint(math.Float64bits(x)>>52) - 1075 + 64
	word := func(i uint) uint64 {
		return turnsPerRadian[first/64+i]<<(first%64) | turnsPerRadian[first/64+i+1]>>(64-first%64)
	}
	lowest, _ := bits.Mul64(mantissa, word(2))
	high, low := bits.Mul64(mantissa, word(1))
	low, carry := bits.Add64(low, lowest, 0)
	high += mantissa*word(0) + carry
	k := (high + 1<<55) >> 56
	over := int64(high - k<<56)
	fraction := orderedSum(float64(over>>16<<16), float64(over&0xffff))
	fraction = orderedSum(fraction.hi, fraction.lo+float64(float64(int64(low>>11))*0x1p-53))
	return int(k), fraction.mul(stepFraction)
}

// sine returns the sine of an angle plus a number of steps, as an exact leading term and a small correction.
func sine(x float64, steps int) (leading, correction float64) {
	// The rest of the angle is head + tail, where head is a multiple of restUnit. r is the rest to 53 bits.
	var r, head, tail float64
	switch {
	case steps == 0 && x == 0:
		return x, x // with its sign
	case x < largeAngle && x > -largeAngle:
		k := nearest(x * (halfTurn / math.Pi))
		first := x - float64(k*(piPart1/halfTurn))
		steps += int(k)
		r = first - float64(k*((math.Pi-piPart1)/halfTurn))
		head = r + restUnit*rounder - restUnit*rounder
		tail = first - head - float64(k*(piPart2/halfTurn)) - float64(k*(piPart3/halfTurn))
		tail -= float64(k * (piPart4 / halfTurn))
	case isFinite(x):
		k, rest := reduceLarge(x)
		parts := rest.splitAt(restUnit)
		steps += k
		r = rest.hi
		head, tail = parts.hi, parts.lo
	default:
		return math.NaN(), 0
	}
	// The terms are added in pairs, which the processor works on at once.
	s := &circle[uint(steps)%stepsPerTurn]
	c, square := &s.higher, float64(r*r)
	small := s.sin.lo + float64(s.cos.lo*r) + float64(s.cos.hi*tail)
	middle := float64(square * (c[0] + float64(c[1]*r)))
	last := c[2] + float64(c[3]*r) + float64(square*(c[4]+float64(c[5]*r)))
	return s.sin.hi + float64(s.cos.hi*head), small + float64(float64(square*square)*last) + middle
}

func isFinite(x float64) bool { return x-x == 0 }

// odd returns f(x) for an odd function, given f(|x|).
func odd(x, ofSize float64) float64 {
	if math.Signbit(x) {
		return -ofSize
	}
	return ofSize
}

// Sin returns the sine of an angle in radians.
func Sin(x float64) float64 {
	leading, correction := sine(x, 0)
	return leading + correction
}

// Cos returns the cosine.
func Cos(x float64) float64 {
	leading, correction := sine(x, quarterTurn)
	return leading + correction
}

// Tan returns the tangent.
func Tan(x float64) float64 {
	if !isFinite(x) {
		return math.NaN()
	}
	size := math.Abs(x)
	return odd(x, sum(sine(size, 0)).div(sum(sine(size, quarterTurn))).hi)
}

// angle returns atan(y/x) for numbers from 0 to 1 that are not both 0.
func angle(y, x wide) wide {
	if y.hi > x.hi {
		return halfPi.add(angle(x, y).neg())
	}
	t := y.div(x)
	i := nearest(t.hi * 64)
	point := wide{hi: float64(i / 64)}
	z := t.add(point.neg()).div(one.add(t.mul(point)))
	square := float64(z.hi * z.hi)
	z.lo += float64(float64(square*z.hi) * cubic(square, -1.0/3, 1.0/5, -1.0/7, 1.0/9))
	return arctangents[int(i)].add(z)
}

// Atan2 returns the angle of the point (x, y), with the special cases of C.
func Atan2(y, x float64) float64 {
	var a wide
	height, width := math.Abs(y), math.Abs(x)
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case math.IsInf(x, 0) && math.IsInf(y, 0):
		a = pi.scaled(-2)
	case y == 0 || math.IsInf(x, 0):
	case math.IsInf(y, 0):
		a = halfPi
	case height/width < 0x1p-60:
		a.hi = height / width
	default:
		_, exponent := math.Frexp(max(height, width))
		a = angle(wide{hi: math.Ldexp(height, -exponent)}, wide{hi: math.Ldexp(width, -exponent)})
	}
	if math.Signbit(x) {
		a = pi.add(a.neg())
	}
	return odd(y, a.hi)
}

// Atan returns the arctangent.
func Atan(x float64) float64 { return Atan2(x, 1) }

// arcsine returns asin x, with x clamped to [-1, 1] as in Godot.
func arcsine(x float64) wide {
	size := min(math.Abs(x), 1)
	a := angle(wide{hi: size}, sum(1, -size).mul(sum(1, size)).sqrt())
	if math.Signbit(x) {
		return a.neg()
	}
	return a
}

// Asin returns the arcsine of a number clamped to [-1, 1].
func Asin(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return arcsine(x).hi
}

// Acos returns the arccosine of a number clamped to [-1, 1].
func Acos(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return halfPi.add(arcsine(x).neg()).hi
}
