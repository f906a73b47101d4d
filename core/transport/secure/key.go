package secure

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/flynn/noise"
)

const keyBytes = 32

// A PublicKey names a server. Its text form is 64 hex digits.
type PublicKey [keyBytes]byte

// ParsePublicKey reads what PublicKey.String wrote.
func ParsePublicKey(text string) (PublicKey, error) {
	raw, ok := decodeKey(text)
	if !ok {
		return PublicKey{}, errors.New("a server key is 64 hex digits")
	}
	return PublicKey(raw), nil
}

func (k PublicKey) String() string { return hex.EncodeToString(k[:]) }

// A Key is a server's private key. Printing it shows only the public key, so that a log cannot leak it.
type Key struct {
	pair noise.DHKey
}

// GenerateKey makes a key from random, which is crypto/rand.Reader outside tests.
func GenerateKey(random io.Reader) (Key, error) {
	pair, err := noise.DH25519.GenerateKeypair(random)
	if err != nil {
		return Key{}, fmt.Errorf("generate a server key: %w", err)
	}
	return Key{pair}, nil
}

// ParseKey reads what Key.Secret wrote.
func ParseKey(text string) (Key, error) {
	raw, ok := decodeKey(text)
	if !ok {
		return Key{}, errors.New("a private key is 64 hex digits")
	}
	// Any 32 bytes are a valid private key, and GenerateKey only reads them from its source.
	return GenerateKey(strings.NewReader(string(raw)))
}

// Public returns the key that clients pin.
func (k Key) Public() (public PublicKey) {
	copy(public[:], k.pair.Public)
	return public
}

// Secret returns the private key as 64 hex digits, for storing.
func (k Key) Secret() string { return hex.EncodeToString(k.pair.Private) }

func (k Key) String() string { return "private key of " + k.Public().String() }

// GoString keeps the secret out of %#v.
func (k Key) GoString() string { return k.String() }

func decodeKey(text string) ([]byte, bool) {
	raw, err := hex.DecodeString(strings.TrimSpace(text))
	return raw, err == nil && len(raw) == keyBytes
}
