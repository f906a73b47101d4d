// Package credential lets a client show that it has a password or a rejoin key without sending it.
// Each proof is bound to one connection, by the hash of its handshake, and is worthless on any other.
//
// Its API is not stable: only other parts of Salient should import it.
package credential

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/crypto/argon2"
)

// The Argon2id parameters, which set the cost of one guess at a password: the second recommendation of RFC 9106, on one
// thread. It is part of the protocol and not of any message, so that a server can neither lower it nor exhaust a client
// with it.
const (
	argonPasses    = 3
	argonMemoryKiB = 64 << 10
	argonThreads   = 1
)

// maxCachedKeys is how many pairs of a password and a server one process remembers.
const maxCachedKeys = 256

// A PasswordKey is a password, slowly hashed for one server. It admits whoever has it, but only to that server.
type PasswordKey [32]byte

// A PasswordProof is what a client sends in place of its password. Zero is none.
type PasswordProof [sha256.Size]byte

// A cacheEntry is the key under which a PasswordKey is cached.
type cacheEntry struct{ passwordHash, serverKey [32]byte }

// These are shared by the whole process, so that a hundred bots pay for one hash, and hold the memory of one.
var (
	cachedKeys, _ = lru.New[cacheEntry, PasswordKey](maxCachedKeys) // fails only for a size below 1
	// hashing is a lock whose wait can be cancelled.
	hashing = make(chan struct{}, 1)
)

// Cached returns what Stretch would, if this process has worked that out already. It never waits.
func Cached(password string, serverKey [32]byte) (PasswordKey, bool) {
	return cachedKeys.Get(cacheEntry{sha256.Sum256([]byte(password)), serverKey})
}

// Stretch hashes a password with Argon2id, salted by a server's public key. A client must take that key from its own
// handshake, so that a man in the middle gets a proof that the real server rejects.
//
// It takes about 0.2 s and 64 MiB, and calls take turns. It fails only if ctx ends while it waits for its turn.
func Stretch(ctx context.Context, password string, serverKey [32]byte) (PasswordKey, error) {
	select {
	case hashing <- struct{}{}:
		defer func() { <-hashing }()
	case <-ctx.Done():
		return PasswordKey{}, ctx.Err()
	}
	key, ok := Cached(password, serverKey)
	if !ok {
		key = PasswordKey(argon2.IDKey([]byte(password), serverKey[:], argonPasses, argonMemoryKiB, argonThreads, uint32(len(key))))
		cachedKeys.Add(cacheEntry{sha256.Sum256([]byte(password)), serverKey}, key)
	}
	return key, nil
}

// Prove returns the proof for one connection.
func (k PasswordKey) Prove(handshakeHash [32]byte) PasswordProof {
	return PasswordProof(sign(k[:], "salient password", handshakeHash))
}

// Verify reports whether a proof was made with this key, for this connection.
func (k PasswordKey) Verify(proof PasswordProof, handshakeHash [32]byte) bool {
	wanted := k.Prove(handshakeHash)
	return hmac.Equal(proof[:], wanted[:])
}

func sign(key []byte, purpose string, handshakeHash [32]byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(purpose))
	mac.Write(handshakeHash[:])
	return mac.Sum(nil)
}
