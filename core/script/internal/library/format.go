package library

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/salient-net/salient/core/script/internal/fmath"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// A formatter applies the operator % to a string.
type formatter struct {
	printer
	values []value
	placeholder
}

// A placeholder has the modifiers between a % and its letter.
type placeholder struct {
	width, decimals          int
	inDecimals               bool
	zeros, leftAligned, plus bool
}

// Format is the operator % with the elements of its array as arguments.
var Format = pure(variadic(raw(func(m *machine, a []value) value { return format(m, a[0], a[1:]) }, stringType, stringType)))

func formatOperator(m *machine, a []value) value {
	if a[1].Kind() == vm.Array {
		return format(m, a[0], a[1].Items())
	}
	return format(m, a[0], a[1:])
}

func format(m *machine, pattern value, values []value) value {
	m.Allocate(0) // fails in a mechanic, before Go allocates
	f := formatter{printer: newPrinter(m), values: values}
	for rest := readText(m, pattern); rest != ""; {
		at := strings.IndexByte(rest, '%')
		if at < 0 {
			f.write(rest)
			break
		}
		if at > 0 {
			f.write(rest[:at])
		}
		rest = rest[at+1:]
		if len(f.values) > 0 && printsAsItIs(rest, f.values[0].Kind()) {
			v := &f.values[0]
			f.values, rest = f.values[1:], rest[1:]
			f.item(v)
		} else {
			rest = f.expand(rest)
		}
	}
	if len(f.values) > 0 {
		m.Fail("this format has fewer placeholders than it is given values")
	}
	return m.NewTextOfBytes(f.finish())
}

// printsAsItIs reports whether the placeholder at the start of a text writes a kind of value as str() does. Most do.
func printsAsItIs(text string, kind vm.Kind) bool {
	return text != "" && (text[0] == 's' || text[0] == 'd' && kind == vm.Int)
}

func (f *formatter) take() value {
	if len(f.values) == 0 {
		f.m.Fail("this format has more placeholders than it is given values; write %%%% for a percent sign")
	}
	v := f.values[0]
	f.values = f.values[1:]
	return v
}

func (f *formatter) takeNumber(t *vm.Type) value {
	v := f.take()
	if !v.Kind().IsNumber() {
		f.m.Fail("this format needs a number, but is given %s; write %%s for any value", v.Type())
	}
	return f.m.Convert(v, t)
}

// expand writes the placeholder at the start of a text, and returns what follows it.
func (f *formatter) expand(text string) string {
	f.placeholder = placeholder{decimals: 6}
	for i, letter := range text {
		size := &f.width
		if f.inDecimals {
			size = &f.decimals
		}
		switch {
		case letter == '-':
			f.leftAligned = true
		case letter == '+':
			f.plus = true
		case letter == '.' && !f.inDecimals:
			f.inDecimals, f.decimals = true, 0
		case letter == '0' && !f.inDecimals && f.width == 0:
			f.zeros = f.zeros || !f.leftAligned
		case letter >= '0' && letter <= '9':
			*size = f.m.CheckSize(int64(*size)*10 + int64(letter-'0'))
		case letter == '*':
			*size = f.m.CheckSize(int64(intArgument(f.takeNumber(intType))))
		default:
			f.convert(letter)
			return text[i+1:]
		}
	}
	f.m.Fail("this format ends inside a placeholder; write %%%% for a percent sign")
	return ""
}

func (f *formatter) convert(letter rune) {
	switch letter {
	case '%':
		f.write("%")
	case 'd', 'o', 'x', 'X':
		f.integer(letter)
	case 'f':
		x := f.takeNumber(floatType).Float()
		if math.IsNaN(x) {
			f.m.Fail("Godot's %%f shows NaN with a sign that depends on the processor; write %%s")
		}
		f.float(x, math.Signbit(x))
	case 'v':
		f.vector(f.take())
	case 's':
		f.padded("", Join(f.m, []value{f.take()}, ""), false)
	case 'c':
		v := f.take()
		if v.Kind() != vm.String || v.Length() != 1 {
			v = vm.TextOf(vm.String, character(f.m, f.m.Convert(v, intType).Int()))
		}
		f.padded("", v.Text(), false)
	default:
		f.m.Fail("%%%c is not a placeholder; write %%s, %%d, %%f, %%x, %%o, %%c, %%v or %%%%", letter)
	}
}

func (f *formatter) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case f.plus:
		return "+"
	}
	return ""
}

func (f *formatter) integer(letter rune) {
	base := 16
	switch letter {
	case 'd':
		base = 10
	case 'o':
		base = 8
	}
	n := f.takeNumber(intType).Int()
	digits := strconv.FormatUint(uint64(abs(n)), base)
	if letter == 'X' {
		digits = strings.ToUpper(digits)
	}
	f.padded(f.sign(n < 0), digits, f.zeros)
}

func (f *formatter) float(x float64, negative bool) {
	digits := num(f.m, math.Abs(x), f.decimals)
	if isFinite(x) {
		digits = padDecimals(f.m, digits, f.decimals)
	}
	f.padded(f.sign(negative), digits, f.zeros && isFinite(x))
}

func (f *formatter) vector(v value) {
	if v.Kind().Parts() == 0 {
		f.m.Fail("%%v needs a vector, but is given %s", v.Type())
	}
	f.plus = false
	f.sequence("(", ")", v.Kind().Parts(), func(i int) {
		x := float64(float32(f.m.Convert(v.Part(i), floatType).Float()))
		f.float(x, x < 0)
	})
}

func (f *formatter) padded(sign, text string, zeros bool) {
	filler := " "
	if zeros {
		filler = "0"
	}
	padding := repeat(f.m, filler, max(f.width-len(sign)-utf8.RuneCountInString(text), 0))
	switch {
	case f.leftAligned:
		f.write(sign + text + padding)
	case zeros:
		f.write(sign + padding + text)
	default:
		f.write(padding + sign + text)
	}
}

// formatMethod is String.format, which replaces one key after another.
func formatMethod(m *machine, a []value) value {
	text, pattern := a[0].Text(), a[2].Text()
	str := func(v value) string { return Join(m, []value{v}, "") }
	fill := func(key, item value) { text = replace(m, text, replace(m, pattern, "_", str(key)), str(item)) }
	switch a[1].Kind() {
	case vm.Dictionary:
		for key, item := range a[1].Table().All {
			fill(key, item)
		}
	case vm.Array:
		for i, item := range a[1].Items() {
			switch {
			case item.Kind() == vm.Array && len(item.Items()) == 2:
				fill(item.Items()[0], item.Items()[1])
			case item.Kind() == vm.Array:
				m.Fail("an array inside the values of format() must hold a key and a value")
			case strings.Contains(pattern, "_"):
				fill(vm.IntOf(int64(i)), item)
			case pattern != "":
				text = strings.Replace(text, pattern, str(item), 1)
				m.SpendOnBytes(m.CheckSize(int64(len(text))))
			}
		}
	default:
		m.Fail("format() takes an Array or a Dictionary, but is given %s", a[1].Type())
	}
	return m.NewText(vm.String, text)
}

func character(m *machine, code int64) string {
	if code <= 0 || code > utf8.MaxRune || !utf8.ValidRune(rune(code)) {
		m.Fail("%d is not the code of a character", code)
	}
	return string(rune(code))
}

func padDecimals(m *machine, s string, digits int) string {
	whole, fraction, _ := strings.Cut(s, ".")
	if digits <= 0 {
		return whole
	}
	runes := []rune(fraction)
	return whole + "." + string(runes[:min(digits, len(runes))]) + repeat(m, "0", max(digits-len(runes), 0))
}

func padZeros(m *machine, s string, digits int) string {
	whole, _, _ := strings.Cut(s, ".")
	if whole == "" {
		return s
	}
	number := strings.TrimLeftFunc(whole, func(r rune) bool { return !isDigit(r) })
	start := len(whole) - len(number)
	return s[:start] + repeat(m, "0", max(digits-utf8.RuneCountInString(number), 0)) + s[start:]
}

// toInteger is String.to_int, which skips whatever is not a digit, up to a point.
func toInteger(m *machine, a []value) value {
	whole, _, _ := strings.Cut(readText(m, a[0]), ".")
	var digits []byte
	negative := false
	for _, r := range whole {
		if isDigit(r) && (r != '0' || len(digits) > 0) {
			digits = append(digits, byte(r))
		} else if r == '-' && len(digits) == 0 {
			negative = !negative
		}
	}
	prefix := "0"
	if negative {
		prefix = "-0"
	}
	return parseInteger(m, prefix+string(digits), 10)
}

func parseInteger(m *machine, text string, base int) value {
	n, err := strconv.ParseInt(text, base, 64)
	if err != nil {
		m.Fail("%.40q is not a number that fits in an int", text)
	}
	return vm.IntOf(n)
}

// prefixedInteger returns hex_to_int or bin_to_int.
func prefixedInteger(prefix string, base int) *builtin {
	return raw(func(m *machine, a []value) value {
		digits, negative := strings.CutPrefix(strings.ToLower(readText(m, a[0])), "-")
		digits = strings.TrimPrefix(digits, prefix)
		if negative {
			return parseInteger(m, "-0"+digits, base)
		}
		return parseInteger(m, "0"+digits, base)
	}, intType, stringType)
}

func isValidInt(s string) bool {
	if len(s) > 1 && (s[0] == '+' || s[0] == '-') {
		s = s[1:]
	}
	return s != "" && allDigits(s)
}

func isValidFloat(s string) bool {
	unsigned := func(s string) string {
		if s != "" && (s[0] == '+' || s[0] == '-') {
			return s[1:]
		}
		return s
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(unsigned(s)), "e")
	mantissa = strings.Replace(mantissa, ".", "", 1)
	return mantissa != "" && allDigits(mantissa) && allDigits(unsigned(exponent))
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func allDigits(s string) bool { return strings.TrimLeftFunc(s, isDigit) == "" }

func defineNumberText() {
	method("format", raw(formatMethod, stringType, stringType, variantType, stringType), vm.TextOf(vm.String, "{_}"))
	method("pad_decimals", failing2(padDecimals))
	method("pad_zeros", failing2(padZeros))
	method("to_int", allocating(raw(toInteger, intType, stringType)))
	method("to_float", allocating(of1(fmath.ParseDecimal)))
	method("hex_to_int", allocating(prefixedInteger("0x", 16)))
	method("bin_to_int", allocating(prefixedInteger("0b", 2)))
	method("is_valid_int", of1(isValidInt))
	method("is_valid_float", allocating(of1(isValidFloat)))
	function("String.num", failing2(num)).Defaults = []value{vm.IntOf(-1)}
	function("String.num_int64", failing3(func(m *machine, n int64, base int, capitals bool) string {
		if base < 2 || base > 36 {
			m.Fail("the base must be from 2 to 36")
		}
		if capitals {
			return strings.ToUpper(strconv.FormatInt(n, base))
		}
		return strconv.FormatInt(n, base)
	})).Defaults = []value{vm.IntOf(10), vm.BoolOf(false)}
	char := func(m *machine, a []value) value { return m.NewText(vm.String, character(m, a[0].Int())) }
	function("String.chr", raw(char, stringType, intType))
	constantFunction("char", raw(char, stringType, intType))
}
