package wire

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/salient-net/salient/core/common/names"
)

// Limits of text, in bytes.
const (
	// MaxLabelBytes limits every name but a player's, for which see package names.
	MaxLabelBytes     = 32
	MaxCosmeticsBytes = 64
	MaxPasswordBytes  = 64
	MaxDetailBytes    = 256
	MaxTicketBytes    = 768
)

// CheckName says why a message cannot carry a player's name, if so. What a player types goes through names.Normalize.
func CheckName(name string) error { return checkText("the player name", name, names.MaxBytes) }

// CheckCosmetics is CheckName for a player's cosmetics, which may be empty.
func CheckCosmetics(text string) error {
	if text == "" {
		return nil
	}
	return checkText("the cosmetics text", text, MaxCosmeticsBytes)
}

// CheckLabel is CheckName for any other name.
func CheckLabel(what, label string) error { return checkText(what, label, MaxLabelBytes) }

// CheckPassword checks a password's length. Its error never quotes the password.
func CheckPassword(password string) error {
	return checkLimit("bytes of password", len(password), MaxPasswordBytes)
}

// CheckTicket checks a ticket's length, and leaves its content to the server. Its error never quotes the ticket.
func CheckTicket(ticket string) error {
	return checkLimit("bytes of ticket", len(ticket), MaxTicketBytes)
}

func checkText(what, text string, limit int) error {
	switch {
	case strings.TrimSpace(text) == "":
		return fmt.Errorf("%s is empty", what)
	case len(text) > limit:
		return fmt.Errorf("%s is %d bytes long; the limit is %d", what, len(text), limit)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, names.IsDisruptive):
		return fmt.Errorf("%s %+q has a character that cannot be shown", what, text)
	}
	return nil
}

// Printable replaces what would break or reorder the line that shows a text.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if names.IsDisruptive(r) {
			return utf8.RuneError
		}
		return r
	}, text)
}

// displayable copies text that is only ever shown, cut to a limit and made safe to show.
func displayable(text []byte, limit int) string {
	shown := Printable(string(text[:min(len(text), limit)]))
	// Replacement characters are longer than what they replace, so the text is cut again.
	return strings.ToValidUTF8(shown[:min(len(shown), limit)], "")
}
