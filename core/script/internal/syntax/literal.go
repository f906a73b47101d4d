package syntax

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/salient-net/salient/core/script/internal/fmath"
)

func (l *lexer) scanNumber(t *token) {
	source := l.rest
	sign := ""
	if l.peek(0) == '-' || l.peek(0) == '+' {
		sign = l.take(1)
	}
	base, digits := 10, "0123456789_"
	switch strings.ToLower(l.rest[:min(2, len(l.rest))]) {
	case "0x":
		base, digits = 16, "0123456789abcdefABCDEF_"
		l.take(2)
	case "0b":
		base, digits = 2, "01_"
		l.take(2)
	}
	isPart := func(r rune) bool { return strings.ContainsRune(digits, r) }
	text := l.takeWhile(isPart)
	// Godot cannot read +0x10.
	valid := !strings.HasPrefix(text, "_") && (sign != "+" || base == 10)
	whole := len(text)
	if base == 10 && l.peek(0) == '.' && l.peek(1) != '.' {
		valid = l.peek(1) != '_'
		text += l.take(1) + l.takeWhile(isPart)
	}
	if base == 10 && l.peek(0)|0x20 == 'e' {
		text += l.take(1)
		if l.peek(0) == '-' || l.peek(0) == '+' {
			text += l.take(1)
		}
		valid = valid && isDigit(l.peek(0))
		text += l.takeWhile(isPart)
	}
	valid = l.takeWhile(continuesName) == "" && valid && text != "" && !strings.Contains(text, "__")
	t.kind, t.text = literal, source[:len(source)-len(l.rest)]
	plain := sign + strings.ReplaceAll(text, "_", "")
	if !valid {
		l.errorf(t.At, "%.40s is not a number; write one as 12, 1.5, 1e3, 0xff or 0b101", t.text)
		return
	}
	if len(text) > whole {
		t.value = fmath.ParseDecimal(plain)
		return
	}
	n, err := strconv.ParseInt(plain, base, 64)
	if err != nil {
		l.errorf(t.At, "%.40s does not fit in an int, which has 64 bits and a sign", t.text)
	}
	t.value = n
}

func (l *lexer) scanText(t *token) {
	prefix := l.takeWhile(func(r rune) bool { return !isQuote(r) })
	quote := l.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(l.rest, triple) {
		quote = triple
	}
	l.take(len(quote))
	var text strings.Builder
	for !strings.HasPrefix(l.rest, quote) {
		r, size := utf8.DecodeRuneInString(l.rest)
		switch {
		case l.rest == "":
			l.errorf(t.At, "this string has no end; close it with %s", quote)
			return
		case r == '\\' && prefix != "r":
			l.scanEscape(&text)
		case r == '\\' && (l.peek(1) == '\\' || l.peek(1) == rune(quote[0])):
			text.WriteString(l.take(2))
		case r == 0, r == 0x200e, r == 0x200f, r >= 0x202a && r <= 0x202e, r >= 0x2066 && r <= 0x2069:
			l.errorf(l.at, `this string holds the invisible character %U; write it as \u%04x`, r, r)
			l.take(size)
		default:
			text.WriteString(l.take(size))
		}
	}
	l.take(len(quote))
	t.kind, t.text = literal, "a string"
	t.value = text.String()
	switch prefix {
	case "&":
		t.value = StringName(text.String())
	case "^":
		l.errorf(t.At, `a NodePath cannot be used, since the server has no nodes; write a name as &"name"`)
	}
}

func (l *lexer) scanEscape(text *strings.Builder) {
	at := l.at
	letter := l.peek(1)
	if i := strings.IndexRune(`abfnrtv'"\`, letter); i >= 0 {
		l.take(2)
		text.WriteByte("\a\b\f\n\r\t\v'\"\\"[i])
		return
	}
	switch letter {
	case '\n':
		l.take(2)
	case 'u', 'U':
		r := l.scanCodePoint()
		if utf16.IsSurrogate(r) && strings.HasPrefix(l.rest, `\u`) {
			r = utf16.DecodeRune(r, l.scanCodePoint())
		}
		if r == 0 || r == utf8.RuneError || !utf8.ValidRune(r) {
			l.errorf(at, `this escape is not a character; write \u and 4 hexadecimal digits, or \U and 6`)
		}
		text.WriteRune(r)
	default:
		l.errorf(at, `this escape is unknown; write \\ for a backslash`)
		l.take(1)
	}
}

// scanCodePoint reads \uXXXX or \UXXXXXX, and returns 0 if that is malformed.
func (l *lexer) scanCodePoint() rune {
	digits := 4
	if l.take(2) == `\U` {
		digits = 6
	}
	code, err := strconv.ParseUint(l.rest[:min(digits, len(l.rest))], 16, 24)
	if err != nil || len(l.rest) < digits {
		return 0
	}
	l.take(digits)
	return rune(code)
}
