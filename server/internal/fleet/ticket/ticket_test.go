package ticket

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

func keyPair(seed byte) (ed25519.PrivateKey, ed25519.PublicKey) {
	private := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
	return private, private.Public().(ed25519.PublicKey)
}

var sample = Claims{
	ID: "t-1", Server: "s-1", Player: "p-1", Party: "g-1", Name: "Zoë", Cosmetics: "hat=red", Team: sim.TeamB, Loadout: "sniper",
	Expires: time.UnixMilli(1_800_000_000_123).UTC(), ServerKey: secure.PublicKey{0: 0xab, 15: 7, 31: 0xcd},
}

func sign(t testing.TB, claims Claims) string {
	t.Helper()
	private, _ := keyPair(1)
	text, err := Sign(private, claims)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestTheFrozenTicketsAreReadWithAnyOfTheKeys(t *testing.T) {
	keyless := sample
	keyless.ServerKey = secure.PublicKey{}
	_, right := keyPair(1)
	_, other := keyPair(2)
	for name, want := range map[string]Claims{"v1": keyless, "v2": sample} {
		frozen, err := os.ReadFile("testdata/" + name + ".ticket")
		if err != nil {
			t.Fatal(err)
		}
		text := strings.TrimSpace(string(frozen))
		if got, err := Verify([]ed25519.PublicKey{nil, other, right}, text); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
		if _, err := Verify([]ed25519.PublicKey{other}, text); !errors.Is(err, ErrSignature) {
			t.Errorf("%s with another lobby's key: %v", name, err)
		}
		if key, named := credential.TicketServerKey(text); named != (want != keyless) || named && key != secure.PublicKey(want.ServerKey).String() {
			t.Errorf("%s: a client reads the server's key as %q, %t", name, key, named)
		}
	}
}

func TestAClientFindsNoKeyInWhatNamesNone(t *testing.T) {
	keyless := sample
	keyless.ServerKey = secure.PublicKey{}
	for _, text := range []string{"", prefix, prefix + "?", sign(t, sample)[:40], sign(t, keyless)} {
		if key, named := credential.TicketServerKey(text); named || key != "" {
			t.Errorf("%q gave %q", text, key)
		}
	}
}

func TestTheLongestTicketFitsAndIsSafeInAURL(t *testing.T) {
	id := lobbyclient.NewID()
	longest := Claims{id, id, id, id, strings.Repeat("~", names.MaxBytes), id + id, sim.TeamA, id, sample.Expires, sample.ServerKey}
	_, public := keyPair(1)
	text := sign(t, longest)
	if got, err := Verify([]ed25519.PublicKey{public}, text); err != nil || got != longest || url.QueryEscape(text) != text {
		t.Errorf("%s gave %+v, %v", text, got, err)
	}
}

func TestNoChangeGoesUnnoticed(t *testing.T) {
	_, public := keyPair(1)
	text := sign(t, sample)
	for i := range text {
		other := "A"
		if text[i] == 'A' {
			other = "B"
		}
		for _, changed := range []string{text[:i], text[:i] + other + text[i+1:], text[:i] + other + text[i:]} {
			if got, err := Verify([]ed25519.PublicKey{public}, changed); err == nil || got != (Claims{}) {
				t.Fatalf("%s gave %+v, %v", changed, got, err)
			}
		}
	}
}

func TestClaimsBeyondTheirLimitsAreNotSigned(t *testing.T) {
	private, _ := keyPair(1)
	for want, spoil := range map[string]func(*Claims){
		"ticket's id": func(c *Claims) { c.ID = "" },
		"server's id": func(c *Claims) { c.Server = strings.Repeat("s", MaxIDBytes+1) },
		"player's id": func(c *Claims) { c.Player = "a\nb" },
		"party's id":  func(c *Claims) { c.Party = " " },
		"name":        func(c *Claims) { c.Name = "" },
		"cosmetics":   func(c *Claims) { c.Cosmetics = strings.Repeat("c", 65) },
		"loadout":     func(c *Claims) { c.Loadout = strings.Repeat("l", 33) },
		"would be": func(c *Claims) {
			id := strings.Repeat("i", MaxIDBytes)
			c.ID = id
			c.Server = id
			c.Player = id
			c.Party = id
			c.Cosmetics = id
			c.Name = strings.Repeat("n", names.MaxBytes)
		},
		"team":   func(c *Claims) { c.Team = sim.Solo + 1 },
		"expiry": func(c *Claims) { c.Expires = time.Time{} },
	} {
		claims := sample
		spoil(&claims)
		if _, err := Sign(private, claims); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("a bad %s: %v", want, err)
		}
	}
}
