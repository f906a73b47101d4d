// Package label turns a designer's text into names that a level accepts. It also has the default colour of a surface.
package label

import (
	"hash/crc32"
	"strings"
	"unicode"

	"github.com/salient-net/salient/core/level"
)

// PlainColor is the colour of a surface with no material.
const PlainColor = 0xb0aba0

// fallbackColors are muted, so that any few of them look well together.
var fallbackColors = [...]uint32{
	0xb8a888, 0x9c8f7c, 0xa9705a, 0x8a9a78, 0x7f8f9c, 0xc4b9a3,
	0x8c7358, 0x99a3a0, 0xb59a68, 0x76826a, 0xa38a85, 0x8b8b94,
}

// ColorOf returns a colour for a surface that has only a name.
func ColorOf(name string) uint32 {
	return fallbackColors[crc32.ChecksumIEEE([]byte(name))%uint32(len(fallbackColors))]
}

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
