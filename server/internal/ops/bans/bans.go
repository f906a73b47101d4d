// Package bans owns a server's lists of players: who is banned, who is muted, who has a reserved seat, and who was here
// lately. It also owns their files, which several servers may share. It knows nothing of the match.
package bans

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/transport"
)

// Limits of a list.
const (
	// MaxEntries counts the bans, the mutes and the VIPs together.
	MaxEntries   = 100_000
	MaxTextBytes = 128
)

// ByServer is the By of a ban that a server has decided on by itself. No admin can have that name.
const ByServer = "the server"

// Errors of a change that come from the request, and not from the disk.
var (
	ErrNotListed = errors.New("there is no entry for exactly that identity, address or range")
	ErrFull      = fmt.Errorf("the list is at its limit of %d entries: lift some, or ban a range", MaxEntries)
)

// A Kind says what an Entry does to a player.
type Kind string

// The kinds of entry.
const (
	// Ban keeps a player out.
	Ban Kind = "ban"
	// Mute keeps their chat and their voice from the others.
	Mute Kind = "mute"
	// VIP lets them take a reserved seat, and puts them at the front of the queue.
	VIP Kind = "vip"
)

// Kinds lists every kind.
var Kinds = []Kind{Ban, Mute, VIP}

// An Entry is a ban, a mute or a reserved seat.
type Entry struct {
	Kind Kind `json:"kind"`
	// Identity is whom it is for. A ban may have an Address instead, or both, and then covers anyone who matches either.
	Identity string       `json:"identity,omitempty"`
	Address  netip.Prefix `json:"address,omitzero"`
	// Name only reminds the host who it was, as anyone can take any name.
	Name   string `json:"name,omitempty"`
	Reason string `json:"reason,omitempty"`
	// By is who gave it. The player is not told.
	By    string    `json:"by,omitempty"`
	Since time.Time `json:"since,omitzero"`
	// Until is zero for an entry with no end.
	Until time.Time `json:"until,omitzero"`
	// Source is empty for an entry of this server's own file, and otherwise says where in the fleet it came from.
	Source string `json:"source,omitempty"`
}

// BanOf returns an admin's ban of a player who is present. A key costs nothing to make, so it also covers the network
// of anyone who has no account.
func BanOf(identity, name string, address netip.Addr) Entry {
	ban := Entry{Kind: Ban, Identity: identity, Name: ShortenName(name)}
	if _, isAccount := credential.AccountOf(identity); !isAccount {
		ban.Address = transport.Network(address)
	}
	return ban
}

// Expired reports whether the entry is over.
func (e Entry) Expired(now time.Time) bool { return !e.Until.IsZero() && !now.Before(e.Until) }

// Outlasts reports whether the entry ends later than another.
func (e Entry) Outlasts(other Entry) bool {
	return !other.Until.IsZero() && (e.Until.IsZero() || e.Until.After(other.Until))
}

// Notice is what the player is told.
func (e Entry) Notice() string {
	text := "banned from this server"
	switch e.Kind {
	case Mute:
		text = "muted on this server"
	case VIP:
		text = "a VIP on this server"
	case Ban:
	}
	if !e.Until.IsZero() {
		text += e.Until.UTC().Format(" until 2006-01-02 15:04 UTC")
	}
	if e.Reason != "" {
		text += ": " + e.Reason
	}
	return text
}

// Check returns why an entry cannot be listed, or nil.
func (e Entry) Check() error {
	switch {
	case !slices.Contains(Kinds, e.Kind):
		return fmt.Errorf("the kind %.32q is none of %q", e.Kind, Kinds)
	case e.Kind != Ban && (e.Identity == "" || e.Address.IsValid()):
		return fmt.Errorf("a %s goes by identity, and not by address", e.Kind)
	case e.Identity == "" && !e.Address.IsValid():
		return errors.New("a ban needs an identity or an address")
	}
	err := cmp.Or(CheckText("name", e.Name), CheckText("reason", e.Reason), CheckText("by", e.By))
	if e.Identity != "" {
		err = cmp.Or(CheckIdentity(e.Identity), err)
	}
	return err
}

// A key is what a list has one entry for.
type key struct {
	kind     Kind
	identity string
	// address is set only if there is no identity.
	address netip.Prefix
}

func (e Entry) key() key {
	if e.Identity != "" {
		return key{kind: e.Kind, identity: e.Identity}
	}
	return key{kind: e.Kind, address: e.Address}
}

// String is for the log.
func (k key) String() string {
	who := cmp.Or(k.identity, k.address.String())
	if k.kind == Ban {
		return who
	}
	return string(k.kind) + "(" + who + ")"
}

// CheckIdentity refuses text that is not an identity as a server writes it. credential.ParseIdentity cleans a typed
// one.
func CheckIdentity(text string) error {
	clean, err := credential.ParseIdentity(text)
	if err == nil && clean != text {
		return fmt.Errorf("the identity %.80q must be written as %q", text, clean)
	}
	return err
}

// ParseAddress reads an IP address, or a range such as 203.0.113.0/24. One IPv6 address stands for its /64, as a
// subscriber can use any address in that.
func ParseAddress(text string) (netip.Prefix, error) {
	if address, err := netip.ParseAddr(text); err == nil {
		return transport.Network(address), nil
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return netip.Prefix{}, fmt.Errorf("%.64q is not an IP address, nor a range such as 203.0.113.0/24 or 2001:db8::/48", text)
	}
	const mappedBits = 96
	if prefix.Addr().Is4In6() && prefix.Bits() >= mappedBits {
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-mappedBits)
	}
	return prefix.Masked(), nil
}

// CheckWidth refuses a range so wide that it is probably a typo, such as /2 for /24. It allows all of loopback, which
// is one machine.
func CheckWidth(addresses netip.Prefix) error {
	// A provider's usual block of IPv6 addresses is a /32.
	const widestIPv4, widestIPv6, loopbackBits = 16, 32, 8
	bits := addresses.Bits()
	switch {
	case addresses.Addr().Is6() && bits < widestIPv6:
		return fmt.Errorf("%v covers several providers: a range wider than /%d is banned only with force", addresses, widestIPv6)
	case addresses.Addr().Is4() && bits < widestIPv4 && (!addresses.Addr().IsLoopback() || bits < loopbackBits):
		return fmt.Errorf("%v covers %d addresses: a range wider than /%d is banned only with force", addresses, uint64(1)<<(32-bits), widestIPv4)
	}
	return nil
}

// ParseLength reads how long an entry lasts.
func ParseLength(text string) (time.Duration, error) {
	const day, maxDays = 24 * time.Hour, 36500
	length, err := textfile.ParseDuration(text)
	if err != nil || length < time.Second || length > maxDays*day {
		return 0, fmt.Errorf("for is %.32q, and must be a time such as 30m, 12h or 7d, from 1s to %dd", text, maxDays)
	}
	return length, nil
}

// CheckText refuses a reason or a name that a player could not be shown.
func CheckText(what, text string) error {
	if len(text) > MaxTextBytes || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("%s must be one line of up to %d bytes", what, MaxTextBytes)
	}
	return nil
}

// ShortenName shortens a player's name to what an entry can hold.
func ShortenName(name string) string {
	return strings.ToValidUTF8(name[:min(len(name), MaxTextBytes)], "")
}
