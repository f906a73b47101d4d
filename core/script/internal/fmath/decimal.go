package fmath

import (
	"math"
	"math/bits"
	"strings"
)

// ParseDecimal reads the number at the start of a text, or 0, and rounds it as Godot does: the first 18 digits are
// scaled by a power of ten. That is not always the nearest float, so strconv would give other bits.
func ParseDecimal(text string) float64 {
	text, negative := cutSign(strings.TrimLeft(text, " \t\n"))
	whole, text := cutDigits(text)
	fraction := ""
	if rest, ok := strings.CutPrefix(text, "."); ok {
		fraction, text = cutDigits(rest)
	}
	digits := whole + fraction
	digits = digits[:min(len(digits), 18)]
	cut := max(len(digits)-9, 0)
	value := float64(1e9*float64(atoi(digits[:cut]))) + float64(atoi(digits[cut:]))
	exponent := len(whole) - len(digits)
	if digits != "" && text != "" && text[0]|0x20 == 'e' {
		written, down := cutSign(text[1:])
		written, _ = cutDigits(written)
		if down {
			exponent -= atoi(written)
		} else {
			exponent += atoi(written)
		}
	}
	scale := 1.0
	size := min(max(exponent, -exponent), 511)
	for i, power := range [...]float64{1e1, 1e2, 1e4, 1e8, 1e16, 1e32, 1e64, 1e128, 1e256} {
		if size>>i&1 == 1 {
			scale = float64(scale * power)
		}
	}
	if exponent < 0 {
		value /= scale
	} else {
		value = float64(value * scale)
	}
	if negative {
		return -value
	}
	return value
}

func cutSign(text string) (rest string, negative bool) {
	if rest, ok := strings.CutPrefix(text, "-"); ok {
		return rest, true
	}
	return strings.TrimPrefix(text, "+"), false
}

func cutDigits(text string) (digits, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	return text[:len(text)-len(rest)], rest
}

// atoi saturates at nine digits.
func atoi(digits string) int {
	var n int64
	for _, digit := range digits {
		n = min(n*10+int64(digit-'0'), 999_999_999)
	}
	return int(n)
}

// Mod is C's fmod. Unlike math.Mod, it takes a short time however far apart the two exponents are.
func Mod(x, y float64) float64 {
	switch {
	case y == 0 || !isFinite(x) || math.IsNaN(y):
		return math.NaN()
	case math.Abs(x) < math.Abs(y):
		return x
	}
	xFraction, xExponent := math.Frexp(math.Abs(x))
	yFraction, yExponent := math.Frexp(math.Abs(y))
	divisor := uint64(int64(yFraction * 0x1p53))
	rest := uint64(int64(xFraction*0x1p53)) % divisor
	for gap := xExponent - yExponent; gap > 0; gap -= 63 {
		shift := min(gap, 63)
		_, rest = bits.Div64(rest>>(64-shift), rest<<shift, divisor)
	}
	return math.Copysign(math.Ldexp(float64(int64(rest)), yExponent-53), x)
}
