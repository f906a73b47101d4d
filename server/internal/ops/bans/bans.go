// Package bans owns the list of addresses that may not play, and its file, which several servers may
// share. It knows nothing of the match.
package bans

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Limits of a list.
const (
	MaxBans      = 10_000
	MaxTextBytes = 128
)

// Errors of Add and Remove that come from the request, and not from the disk.
var (
	ErrNotBanned = errors.New("there is no ban for exactly that address or range")
	ErrFull      = fmt.Errorf("the list is at its limit of %d bans: lift some, or ban a range", MaxBans)
)

// A Ban keeps out an address or a range of them. Name only reminds the host who it was, as anyone can take any
// name.
type Ban struct {
	Address netip.Prefix `json:"address"`
	Name    string       `json:"name,omitempty"`
	Reason  string       `json:"reason,omitempty"`
	Since   time.Time    `json:"since,omitzero"`
	// Until is zero for a ban with no end.
	Until time.Time `json:"until,omitzero"`
}

func (b Ban) expired(now time.Time) bool { return !b.Until.IsZero() && !now.Before(b.Until) }

// Notice is what the banned player is told.
func (b Ban) Notice() string {
	text := "banned from this server"
	if !b.Until.IsZero() {
		text += b.Until.UTC().Format(" until 2006-01-02 15:04 UTC")
	}
	if b.Reason != "" {
		text += ": " + b.Reason
	}
	return text
}

// ParseAddress reads an IPv4 address, or a range such as 203.0.113.0/24.
func ParseAddress(text string) (netip.Prefix, error) {
	full := text
	if !strings.Contains(text, "/") {
		full += "/32"
	}
	prefix, err := netip.ParsePrefix(full)
	if err != nil || !prefix.Addr().Is4() {
		return netip.Prefix{}, fmt.Errorf("%.64q is not an IPv4 address, nor a range such as 203.0.113.0/24", text)
	}
	return prefix.Masked(), nil
}

// CheckText refuses a reason or a name that a player could not be shown.
func CheckText(what, text string) error {
	if len(text) > MaxTextBytes || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("%s must be one line of up to %d bytes", what, MaxTextBytes)
	}
	return nil
}

// ShortenName shortens a player's name to what a ban can hold.
func ShortenName(name string) string {
	return strings.ToValidUTF8(name[:min(len(name), MaxTextBytes)], "")
}
