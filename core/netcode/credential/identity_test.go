package credential

import (
	"strings"
	"testing"
)

func TestAKeysProofHoldsOnlyForItsOwnConnectionAndKey(t *testing.T) {
	key := Key{1}
	own, other := [32]byte{2}, [32]byte{3}
	proof := key.Prove(own)
	if proof.Identity(own) != key.Identity() || key.Identity() == (Key{2}).Identity() || key.Identity() == "" {
		t.Errorf("%v proves %q", key, proof.Identity(own))
	}
	stolen := Key{2}.Prove(other)
	copy(stolen[:32], proof[:32])
	for name, got := range map[string]string{
		"a replay": proof.Identity(other), "another's public key": stolen.Identity(other), "no key": Key{}.Prove(own).Identity(own),
	} {
		if got != "" {
			t.Errorf("%s proves %q", name, got)
		}
	}
}

func TestAnIdentityIsTakenAsPeoplePasteIt(t *testing.T) {
	identity := Key{1}.Identity()
	for text, want := range map[string]string{
		identity: identity, "\u00a0" + strings.ToUpper(identity) + "\r\n": identity, " Account: Ab:c ": "account:Ab:c",
		"": "", "Ann": "", identity[:len(identity)-2]: "", identity + "00": "", "account:": "", "account:a b": "", "account:" + strings.Repeat("a", 65): "",
	} {
		if got, err := ParseIdentity(text); got != want || (err == nil) == (want == "") {
			t.Errorf("%q gave %q: %v", text, got, err)
		}
	}
}

func FuzzParseIdentity(f *testing.F) {
	f.Add(Key{1}.Identity())
	f.Add("account:abc")
	f.Fuzz(func(t *testing.T, text string) {
		identity, err := ParseIdentity(text)
		if again, _ := ParseIdentity(identity); err == nil && (again != identity || len(identity) > MaxIdentityBytes) {
			t.Errorf("%q gave %q, and then %q", text, identity, again)
		}
	})
}
