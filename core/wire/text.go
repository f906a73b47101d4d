package wire

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits of text, in bytes.
const (
	MaxNameBytes   = 32
	MaxDetailBytes = 256
)

// CheckName says why a player cannot have a name, if so.
func CheckName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("the player name is empty")
	case len(name) > MaxNameBytes:
		return fmt.Errorf("the player name is %d bytes long; the limit is %d", len(name), MaxNameBytes)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, disruptive):
		return fmt.Errorf("the player name %+q has a character that cannot be shown", name)
	}
	return nil
}

// disruptive runes would break or reorder the line that shows them.
func disruptive(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// displayable copies text that is only ever shown, cut to a limit and made safe to show.
func displayable(text []byte, limit int) string {
	return strings.Map(func(r rune) rune {
		if disruptive(r) {
			return utf8.RuneError
		}
		return r
	}, string(text[:min(len(text), limit)]))
}
