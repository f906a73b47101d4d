// Package bans owns the list of addresses that may not play, and its file, which several servers may
// share. It knows nothing of the match.
package bans

import (
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/salient-net/salient/core/state"
	"github.com/salient-net/salient/server/internal/keep"
)

// Limits of a list.
const (
	MaxBans      = 10_000
	MaxTextBytes = 128
)

// Errors that are the caller's doing.
var (
	ErrNotBanned = errors.New("there is no ban for exactly that address or range")
	ErrFull      = fmt.Errorf("the list is at its limit of %d bans: lift some, or ban a range", MaxBans)
)

// A Ban keeps out an address or a range of them. Name is only a note, as anyone can take any name.
type Ban struct {
	Address netip.Prefix `json:"address"`
	Name    string       `json:"name,omitempty"`
	Reason  string       `json:"reason,omitempty"`
	Since   time.Time    `json:"since,omitzero"`
	// Until is zero for a ban with no end.
	Until time.Time `json:"until,omitzero"`
}

func (b Ban) over(now time.Time) bool { return !b.Until.IsZero() && !now.Before(b.Until) }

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

// A List is for any goroutine. Find and All never wait for the disk.
type List struct {
	path string // empty for a list in memory
	bans atomic.Pointer[[]Ban]

	mu   sync.Mutex
	seen fs.FileInfo // the file as it was last read, or nil if there was none
}

// Open reads a state folder's list. With no folder, the list lasts as long as the process.
func Open(folder string) (*List, error) {
	l := &List{}
	l.bans.Store(new([]Ban))
	if folder != "" {
		l.path = filepath.Join(folder, state.BansFile)
	}
	return l, l.read()
}

// Find returns a ban that covers an address.
func (l *List) Find(address netip.Addr, now time.Time) (Ban, bool) {
	for _, ban := range *l.bans.Load() {
		if ban.Address.Contains(address) && !ban.over(now) {
			return ban, true
		}
	}
	return Ban{}, false
}

// All returns the bans in force, oldest first.
func (l *List) All(now time.Time) []Ban {
	return slices.DeleteFunc(append([]Ban{}, *l.bans.Load()...), func(b Ban) bool { return b.over(now) })
}

// Add replaces any ban for the same address or range. If it fails, nothing has changed.
func (l *List) Add(ban Ban, now time.Time) error {
	return l.change(now, func(bans []Ban) ([]Ban, error) {
		if bans = without(bans, ban.Address); len(bans) >= MaxBans {
			return nil, ErrFull
		}
		return append(bans, ban), errors.Join(CheckText("name", ban.Name), CheckText("reason", ban.Reason))
	})
}

// Remove lifts the ban for an address or range.
func (l *List) Remove(address netip.Prefix, now time.Time) error {
	return l.change(now, func(bans []Ban) ([]Ban, error) {
		if rest := without(bans, address); len(rest) < len(bans) {
			return rest, nil
		}
		return nil, ErrNotBanned
	})
}

func without(bans []Ban, address netip.Prefix) []Ban {
	return slices.DeleteFunc(bans, func(b Ban) bool { return b.Address == address })
}

// Refresh takes in what another server or an editor has written. A file that cannot be read leaves
// the list as it was, and is reported once.
func (l *List) Refresh() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	info, _ := os.Stat(l.path)
	if info == nil && l.seen == nil ||
		info != nil && l.seen != nil && os.SameFile(info, l.seen) && info.ModTime().Equal(l.seen.ModTime()) && info.Size() == l.seen.Size() {
		return nil
	}
	return l.read()
}

func (l *List) read() error {
	if l.path == "" {
		return nil
	}
	l.seen, _ = os.Stat(l.path)
	bans, err := readFile(l.path)
	if err == nil {
		l.bans.Store(&bans)
	}
	return err
}

// change starts from the file, so that it loses no other server's change.
func (l *List) change(now time.Time, edit func([]Ban) ([]Ban, error)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	work := func() error {
		if err := l.read(); err != nil {
			return err
		}
		bans, err := edit(l.All(now))
		if err == nil && l.path != "" {
			err = writeFile(l.path, bans)
		}
		if err == nil {
			l.bans.Store(&bans)
		}
		return err
	}
	if l.path == "" {
		return work()
	}
	return keep.Locked(filepath.Dir(l.path), work)
}
