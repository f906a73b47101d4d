// Package label turns a designer's text into names that a level accepts, and has the look of what has no material.
package label

import (
	"strings"
	"unicode"

	"github.com/salient-net/salient/core/level"
)

// PlainColor is the colour of what has no material.
const PlainColor = 0xb0aba0

// Printable replaces what is not UTF-8, and what would break a line or steer a terminal.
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
