package ticket

import (
	"crypto/ed25519"
	"strings"
	"testing"
)

// The input is tried as a ticket's text, and as the body of one that the lobby has signed.
func FuzzTickets(f *testing.F) {
	private, public := keyPair(1)
	keys, text := []ed25519.PublicKey{public}, sign(f, sample)
	signed, _ := encoding.DecodeString(text[len(prefix):])
	f.Add(text)
	f.Add(string(signed[:len(signed)-ed25519.SignatureSize]))
	f.Fuzz(func(t *testing.T, input string) {
		// Base64 passes over line breaks, which a pasted ticket may have.
		unbroken := strings.NewReplacer("\r", "", "\n", "").Replace(input)
		if claims, err := Verify(keys, input); err == nil && unbroken != text || err != nil && claims != (Claims{}) {
			t.Fatalf("%q gave %+v, %v", input, claims, err)
		}
		claims, err := parse(prefix, []byte(input))
		if err != nil || len(prefix)+encoding.EncodedLen(len(input)+ed25519.SignatureSize) > MaxBytes {
			return
		}
		want := prefix + encoding.EncodeToString(append([]byte(input), ed25519.Sign(private, []byte(prefix+input))...))
		if again, err := Sign(private, claims); again != want || len(again) > MaxBytes {
			t.Fatalf("%+v was signed as %q, %v", claims, again, err)
		}
	})
}
