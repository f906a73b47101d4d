package store

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"time"
)

const (
	// keyNotice is how long a new signing key goes unused, so that every listed server has received it first.
	keyNotice = time.Minute
	// keyOverlap is how long older keys are kept after a new one is made. By then their last ticket has expired.
	keyOverlap = keyNotice + 2*TicketLife
)

type signingKey struct {
	private   ed25519.PrivateKey
	createdMs int64
}

func (s *Store) addKey(t *tx) {
	seed := make([]byte, ed25519.SeedSize)
	_, _ = rand.Read(seed) // it cannot fail
	// It must be the newest even if the clock has been set back.
	var lastMs int64
	t.row(`SELECT COALESCE(max(created_ms), 0) FROM signing_keys`, nil, &lastMs)
	t.exec(`INSERT INTO signing_keys VALUES ($1, $2)`, hex.EncodeToString(seed), max(s.NowMs(), lastMs+1))
}

func (s *Store) ensureKey(ctx context.Context) error {
	return s.write(ctx, exclusive, func(t *tx) error {
		if len(t.texts(`SELECT seed FROM signing_keys`)) == 0 {
			s.addKey(t)
		}
		s.loadKeys(t)
		return nil
	})
}

// RotateKey starts the change to a new signing key. Tickets signed with the old key stay valid.
func (s *Store) RotateKey(ctx context.Context) error {
	return s.write(ctx, exclusive, func(t *tx) error {
		if len(t.texts(`SELECT seed FROM signing_keys`)) > 1 {
			return refuse("conflict", "", "the last rotation is not over; with a lobby running, one takes %v", keyOverlap)
		}
		s.addKey(t)
		return nil
	})
}

func (s *Store) loadKeys(t *tx) {
	t.exec(`DELETE FROM signing_keys WHERE created_ms < (SELECT max(created_ms) FROM signing_keys WHERE created_ms < $1)`,
		s.NowMs()-keyOverlap.Milliseconds())
	var keys []signingKey
	var text string
	var createdMs int64
	for range t.each(`SELECT seed, created_ms FROM signing_keys ORDER BY created_ms`, nil, &text, &createdMs) {
		if seed, _ := hex.DecodeString(text); len(seed) == ed25519.SeedSize {
			keys = append(keys, signingKey{ed25519.NewKeyFromSeed(seed), createdMs})
		}
	}
	if t.err == nil && len(keys) == 0 {
		t.err = errors.New("the table signing_keys has no usable key")
	}
	if t.err == nil {
		s.keys.Store(&keys)
	}
}

func (s *Store) signer(now int64) ed25519.PrivateKey {
	keys := *s.keys.Load()
	if newest := keys[len(keys)-1]; now-newest.createdMs >= keyNotice.Milliseconds() {
		return newest.private
	}
	return keys[0].private
}

func (s *Store) publicKeys() (public [][]byte) {
	for _, key := range *s.keys.Load() {
		public = append(public, key.private.Public().(ed25519.PublicKey))
	}
	return public
}
