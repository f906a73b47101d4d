package credential

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// A player's lasting identity is one of these prefixes, followed by a lobby's id or by the fingerprint of a key.
const (
	accountPrefix = "account:"
	keyPrefix     = "key:"
)

const (
	maxAccountBytes  = 64
	fingerprintBytes = 16
	// MaxIdentityBytes is the length of the longest identity.
	MaxIdentityBytes = len(accountPrefix) + maxAccountBytes
)

// A Key is the secret behind the identity of a player who has no account: the seed of an Ed25519 key. Zero is none.
type Key [ed25519.SeedSize]byte

// A KeyProof is what a client sends in place of its Key: the public key, then a signature. Zero is none.
type KeyProof [ed25519.PublicKeySize + ed25519.SignatureSize]byte

// Identity returns what servers know the key's holder by. It is no secret. That of a zero Key is empty.
func (k Key) Identity() string {
	if k == (Key{}) {
		return ""
	}
	return identityOf(ed25519.NewKeyFromSeed(k[:]).Public().(ed25519.PublicKey))
}

// String is Identity, so that a Key that is printed or logged does not give away its secret.
func (k Key) String() string { return k.Identity() }

// Prove returns the proof for one connection. The handshake's hash covers the server's key and both sides' random
// keys, so a server that is sent the proof cannot use it anywhere else.
func (k Key) Prove(handshakeHash [32]byte) KeyProof {
	if k == (Key{}) {
		return KeyProof{}
	}
	private := ed25519.NewKeyFromSeed(k[:])
	return KeyProof(slices.Concat(private.Public().(ed25519.PublicKey), ed25519.Sign(private, signedText(handshakeHash))))
}

// Identity returns that of the key which made the proof for this connection. It is empty for any other proof.
func (p KeyProof) Identity(handshakeHash [32]byte) string {
	public, signature := p[:ed25519.PublicKeySize], p[ed25519.PublicKeySize:]
	if p == (KeyProof{}) || !ed25519.Verify(public, signedText(handshakeHash), signature) {
		return ""
	}
	return identityOf(public)
}

func signedText(handshakeHash [32]byte) []byte {
	return append([]byte("salient identity"), handshakeHash[:]...)
}

func identityOf(public []byte) string {
	hash := sha256.Sum256(public)
	return KeyIdentity([fingerprintBytes]byte(hash[:]))
}

// KeyIdentity returns the identity of the key with a fingerprint.
func KeyIdentity(fingerprint [fingerprintBytes]byte) string {
	return keyPrefix + hex.EncodeToString(fingerprint[:])
}

// AccountIdentity returns the identity of a lobby's account.
func AccountIdentity(account string) string { return accountPrefix + account }

// AccountOf returns the account that an identity names, if it names one.
func AccountOf(identity string) (account string, ok bool) {
	account, ok = strings.CutPrefix(identity, accountPrefix)
	if !ok {
		return "", false
	}
	return account, true
}

// ParseIdentity checks an identity that a person typed or pasted, and returns it as a server writes it. Spaces around
// it, and capitals in its prefix or in a key's digits, make no difference.
func ParseIdentity(text string) (string, error) {
	kind, rest, _ := strings.Cut(text, ":")
	rest = strings.TrimSpace(rest)
	switch strings.ToLower(strings.TrimSpace(kind)) + ":" {
	case keyPrefix:
		fingerprint, err := hex.DecodeString(rest)
		if err != nil || len(fingerprint) != fingerprintBytes {
			return "", fmt.Errorf("the identity %.80q needs %d hex digits after %q", text, 2*fingerprintBytes, keyPrefix)
		}
		return KeyIdentity([fingerprintBytes]byte(fingerprint)), nil
	case accountPrefix:
		if rest == "" || len(rest) > maxAccountBytes || strings.ContainsFunc(rest, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return "", fmt.Errorf("the identity %.80q needs an account's id after %q: 1 to %d ASCII characters, with no spaces", text, accountPrefix, maxAccountBytes)
		}
		return AccountIdentity(rest), nil
	}
	return "", fmt.Errorf("%.80q is not an identity, which starts with %q or %q", text, keyPrefix, accountPrefix)
}
