package credential

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"

	"golang.org/x/crypto/argon2"
)

func stretch(t *testing.T, password string, serverKey [32]byte) PasswordKey {
	t.Helper()
	key, err := Stretch(t.Context(), password, serverKey)
	if err != nil {
		t.Error(err)
	}
	return key
}

func TestAPasswordsProofFitsOnePasswordOneServerAndOneConnection(t *testing.T) {
	server, connection := [32]byte{1}, [32]byte{2}
	key := stretch(t, "sesame", server)
	if documented := argon2.IDKey([]byte("sesame"), server[:], 3, 64*1024, 1, 32); key != PasswordKey(documented) {
		t.Error("the key is not the one that docs/reference/protocol.md describes")
	}
	if !key.Verify(key.Prove(connection), connection) {
		t.Error("the right proof is refused")
	}
	for what, proof := range map[string]PasswordProof{
		"another password":   stretch(t, "Sesame", server).Prove(connection),
		"another server":     stretch(t, "sesame", [32]byte{3}).Prove(connection),
		"another connection": key.Prove([32]byte{3}),
		"nothing":            {},
	} {
		if key.Verify(proof, connection) {
			t.Errorf("a proof for %s is accepted", what)
		}
	}
}

func TestACrowdInOneProcessPaysForOneHash(t *testing.T) {
	cachedKeys.Purge()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	var crowd sync.WaitGroup
	for range 128 {
		crowd.Go(func() { stretch(t, "sesame", [32]byte{1}) })
	}
	crowd.Wait()
	runtime.ReadMemStats(&after)
	if hashes := (after.TotalAlloc - before.TotalAlloc) / (argonMemoryKiB << 10); hashes != 1 {
		t.Errorf("they took the memory of %d", hashes)
	}
}

func TestOneWhoGivesUpStopsWaitingForTheirTurn(t *testing.T) {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Stretch(ctx, "sesame", [32]byte{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestARejoinProofFitsOneKeyAndOneConnection(t *testing.T) {
	key, connection := [16]byte{1, 2, 3}, [32]byte{4}
	proof := ProveRejoin(key, connection)
	switch {
	case !VerifyRejoin(proof, key, connection):
		t.Error("the right proof is refused")
	case VerifyRejoin(proof, [16]byte{1, 2, 9}, connection):
		t.Error("it fits another key with the same hint")
	case VerifyRejoin(proof, key, [32]byte{5}):
		t.Error("it fits another connection")
	case VerifyRejoin(ProveRejoin([16]byte{}, connection), [16]byte{}, connection):
		t.Error("having no key is a proof")
	}
}
