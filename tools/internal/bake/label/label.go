// Package label turns a designer's text into names that a level accepts. It also has the default colour of a surface.
package label

import (
	"strings"
	"unicode"

	"github.com/salient-net/salient/core/level"
)

// PlainColor is the colour of a surface with no material.
const PlainColor = 0xb0aba0

// Printable replaces invalid UTF-8 and control characters.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(text, "_"))
}

// Of returns text as a name: printable, and cut to fit.
func Of(text string) string {
	printable := Printable(text)
	// The cut may fall inside a character.
	return strings.ToValidUTF8(printable[:min(len(printable), level.MaxNameBytes)], "")
}
