// Package ticket owns the format of a ticket: the lobby's signed statement that a player may join one server. It
// does no I/O and reads no clock, so the caller checks the expiry and the server's id.
package ticket

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/cryptobyte"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

const (
	// MaxBytes is the most that a ticket's text can be.
	MaxBytes = wire.MaxTicketBytes
	// MaxIDBytes limits each of the four ids.
	MaxIDBytes = 64
	// prefix gives the version. It is signed too, so no signature is good for another format.
	prefix = credential.TicketPrefix
	// prefixV1 starts a ticket that lacks the server's key, and is otherwise the same.
	prefixV1 = "st1_"
)

var encoding = base64.RawURLEncoding.Strict()

// Why Verify fails.
var (
	ErrMalformed = errors.New("the ticket cannot be read: it is damaged, or from another release of the lobby")
	ErrSignature = errors.New("the ticket was altered, or is not from this server's lobby")
)

// Claims are what a ticket says.
type Claims struct {
	// ID identifies the ticket, Server the server that it is for, and Player the account.
	ID, Server, Player string
	// Party is the same for players who queued together, whom a server keeps on one team. It is empty for a lone
	// player, who may be moved to balance the teams.
	Party string
	// Name and Cosmetics obey wire.CheckName and wire.CheckCosmetics.
	Name, Cosmetics string
	// Team may be sim.NoTeam, which leaves it to the server, as does one that the match lacks.
	Team sim.Team
	// Loadout is a name in the server's rules. Any other, or none, leaves the choice to the client.
	Loadout string
	// Expires is by the lobby's clock, and is kept to the millisecond.
	Expires time.Time
	// ServerKey is the key that the client pins, so that it shows the ticket to no other server. It is zero if
	// there is none.
	ServerKey [32]byte
}

func (c *Claims) texts() []*string {
	return []*string{&c.ID, &c.Server, &c.Player, &c.Party, &c.Name, &c.Cosmetics, &c.Loadout}
}

func (c *Claims) check() error {
	faults := []error{
		checkID("the ticket's id", c.ID), checkID("the server's id", c.Server), checkID("the player's id", c.Player),
		wire.CheckName(c.Name), wire.CheckCosmetics(c.Cosmetics),
	}
	if c.Party != "" {
		faults = append(faults, checkID("the party's id", c.Party))
	}
	if c.Loadout != "" {
		faults = append(faults, wire.CheckLabel("the loadout", c.Loadout))
	}
	if c.Team > sim.Solo {
		faults = append(faults, fmt.Errorf("the team is %d, and must be from 0 to %d", c.Team, sim.Solo))
	}
	if c.Expires.UnixMilli() <= 0 {
		faults = append(faults, errors.New("the ticket has no expiry"))
	}
	return errors.Join(faults...)
}

func checkID(what, id string) error {
	if id == "" || len(id) > MaxIDBytes || strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("%s must be 1 to %d characters of visible ASCII", what, MaxIDBytes)
	}
	return nil
}

// Sign returns a ticket: letters, digits, - and _, up to MaxBytes. It fails on claims beyond their limits.
func Sign(key ed25519.PrivateKey, claims Claims) (string, error) {
	if err := claims.check(); err != nil {
		return "", err
	}
	b := cryptobyte.NewBuilder([]byte(prefix))
	b.AddBytes(claims.ServerKey[:])
	b.AddUint64(uint64(claims.Expires.UnixMilli()))
	b.AddUint8(uint8(claims.Team))
	for _, text := range claims.texts() {
		b.AddUint8(uint8(len(*text)))
		b.AddBytes([]byte(*text))
	}
	signed, err := b.Bytes()
	if err != nil {
		return "", err
	}
	text := prefix + encoding.EncodeToString(append(signed, ed25519.Sign(key, signed)...)[len(prefix):])
	if len(text) > MaxBytes {
		return "", fmt.Errorf("the ticket would be %d bytes long; the limit is %d", len(text), MaxBytes)
	}
	return text, nil
}

// Verify returns the claims of a ticket that one of the keys signed, or ErrMalformed or ErrSignature.
func Verify(keys []ed25519.PublicKey, text string) (Claims, error) {
	version := text[:min(len(prefix), len(text))]
	if version != prefix && version != prefixV1 || len(text) > MaxBytes {
		return Claims{}, ErrMalformed
	}
	data, err := encoding.AppendDecode([]byte(version), []byte(text[len(version):]))
	end := len(data) - ed25519.SignatureSize
	if err != nil || end < len(prefix) {
		return Claims{}, ErrMalformed
	}
	if !slices.ContainsFunc(keys, func(key ed25519.PublicKey) bool {
		return len(key) == ed25519.PublicKeySize && ed25519.Verify(key, data[:end], data[end:])
	}) {
		return Claims{}, ErrSignature
	}
	return parse(version, data[len(version):end])
}

func parse(version string, body cryptobyte.String) (claims Claims, _ error) {
	if version != prefixV1 && !body.CopyBytes(claims.ServerKey[:]) {
		return Claims{}, ErrMalformed
	}
	var expiresMs uint64
	ok := body.ReadUint64(&expiresMs) && body.ReadUint8((*uint8)(&claims.Team))
	for _, text := range claims.texts() {
		var field cryptobyte.String
		ok = ok && body.ReadUint8LengthPrefixed(&field)
		*text = string(field)
	}
	claims.Expires = time.UnixMilli(int64(expiresMs)).UTC()
	if !ok || !body.Empty() || claims.check() != nil {
		return Claims{}, ErrMalformed
	}
	return claims, nil
}
