package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-net/salient/core/script/internal/diag"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	endOfLine
	identifier
	symbol // an operator, a bracket or a keyword
	literal
	annotation
)

// A token records the layout before it, and the parser decides whether that matters. It does not inside brackets,
// except in the body of a lambda.
type token struct {
	At
	kind       tokenKind
	text       string
	value      any
	startsLine bool
	// indent is the white space at the start of its line.
	indent string
}

var keywords = strings.Fields(`and as await break breakpoint class class_name const continue elif else enum extends
	for func if in is namespace not or pass return signal static trait var void while yield`)

// operators has each one before those that it starts with.
var operators = strings.Fields(`**= <<= >>= ... ** << >> <= >= == != && || += -= *= /= %= &= |= ^= -> ..
	+ - * / % & | ^ ~ ! < > = ( ) [ ] { } , ; : . $`)

// A docLine is the text of a ## comment.
type docLine struct {
	text string
	// alone is set if no code comes before it on its line.
	alone bool
}

type lexer struct {
	rest       string
	at         At
	startsLine bool
	indent     string
	tokens     []token
	docs       map[int]docLine
	errors     diag.Errors
}

func (l *lexer) errorf(at At, format string, values ...any) {
	l.errors.Add(diag.Errorf(at.Pos(), format, values...))
}

// take consumes a number of bytes and returns them.
func (l *lexer) take(n int) string {
	text := l.rest[:n]
	l.rest = l.rest[n:]
	for _, r := range text {
		l.at.Column++
		if r == '\n' {
			l.at.Line++
			l.at.Column = 1
		}
	}
	return text
}

func (l *lexer) takeWhile(accept func(rune) bool) string {
	return l.take(len(l.rest) - len(strings.TrimLeftFunc(l.rest, accept)))
}

// peek returns a byte ahead, or 0 past the end.
func (l *lexer) peek(offset int) rune {
	if offset >= len(l.rest) {
		return 0
	}
	return rune(l.rest[offset])
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' }
func isDigit(r rune) bool { return r >= '0' && r <= '9' }
func isQuote(r rune) bool { return r == '"' || r == '\'' }

func startsName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.Is(unicode.Nl, r) }

func continuesName(r rune) bool {
	return startsName(r) || unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc)
}

func (l *lexer) run() {
	l.startLine()
	for l.skipSpace(); l.rest != "" && len(l.errors) < diag.MaxErrors; l.skipSpace() {
		t := token{At: l.at, startsLine: l.startsLine, indent: l.indent}
		l.scan(&t)
		l.startsLine = false
		l.tokens = append(l.tokens, t)
	}
	l.tokens = append(l.tokens, token{At: l.at, kind: endOfFile})
}

func (l *lexer) startLine() {
	l.startsLine = true
	l.indent = l.takeWhile(isBlank)
}

// skipSpace skips white space, comments and continued line ends.
func (l *lexer) skipSpace() {
	continued := false
	for {
		l.takeWhile(isBlank)
		switch {
		case l.peek(0) == '\n':
			l.take(1)
			l.startLine()
		case strings.HasPrefix(l.rest, "\\\n"):
			l.take(2)
			continued = true
		case l.peek(0) == '#':
			comment := l.takeWhile(func(r rune) bool { return r != '\n' })
			if text, ok := strings.CutPrefix(comment, "##"); ok {
				l.docs[l.at.Line] = docLine{strings.TrimSpace(text), l.startsLine}
			}
			if continued && l.rest != "" {
				l.take(1)
			}
		default:
			return
		}
	}
}

func (l *lexer) scan(t *token) {
	first, size := utf8.DecodeRuneInString(l.rest)
	second := l.peek(1)
	switch {
	case isQuote(first) || (first == 'r' || first == '&' || first == '^') && isQuote(second):
		l.scanText(t)
	case isDigit(first) || first == '.' && isDigit(second):
		l.scanNumber(t)
	case (first == '-' || first == '+') && isDigit(second) && !l.afterOperand():
		// The sign is part of the number, so -2 ** 2 is 4, as in Godot.
		l.scanNumber(t)
	case startsName(first):
		l.scanWord(t)
	case first == '@':
		l.take(1)
		t.kind, t.text = annotation, l.takeWhile(continuesName)
	default:
		t.kind = symbol
		for _, operator := range operators {
			if strings.HasPrefix(l.rest, operator) {
				t.text = l.take(len(operator))
				return
			}
		}
		t.text = l.take(size)
		switch first {
		case '?':
			l.errorf(t.At, `GDScript has no "?"; write "a if condition else b"`)
		case '\\':
			l.errorf(t.At, `a "\" that continues a line must be its last character`)
		default:
			l.errorf(t.At, "the character %q (%U) cannot be used outside strings and comments", first, first)
		}
	}
}

// afterOperand reports whether a binary operator could come next.
func (l *lexer) afterOperand() bool {
	if len(l.tokens) == 0 {
		return false
	}
	last := l.tokens[len(l.tokens)-1]
	return last.kind == identifier || last.kind == literal || last.kind == symbol && strings.ContainsAny(last.text, ")]}")
}

func (l *lexer) scanWord(t *token) {
	t.kind, t.text = identifier, l.takeWhile(continuesName)
	switch {
	case t.text == "true" || t.text == "false":
		t.kind, t.value = literal, t.text == "true"
	case t.text == "null":
		t.kind = literal
	case slices.Contains(keywords, t.text):
		t.kind = symbol
	case utf8.RuneCountInString(t.text) < len(t.text) && slices.Contains(keywords, lookAlikes.Replace(t.text)):
		l.errorf(t.At, "%s looks like a keyword, but has letters of another script; type it again", t.text)
	}
}

// lookAlikes turns Cyrillic and Greek letters into the Latin ones that they look like.
var lookAlikes = strings.NewReplacer("а", "a", "с", "c", "е", "e", "і", "i", "о", "o", "р", "p", "ѕ", "s", "у", "y",
	"х", "x", "ԁ", "d", "һ", "h", "α", "a", "ι", "i", "ν", "v", "ο", "o", "ρ", "p")
