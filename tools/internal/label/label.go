package obj

import (
	"strings"
	"unicode"

	"github.com/salient-net/salient/core/level"
)

// label turns any text into a name that a level accepts.
func label(text string) string {
	printable := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(text, "_"))
	// The cut may fall inside a character.
	return strings.ToValidUTF8(printable[:min(len(printable), level.MaxNameBytes)], "")
}
