package bans

import (
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const zoe = "key:000102030405060708090a0b0c0d0e0f"

func sampleText(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheFrozenListOfVersion2OpensAndIsWrittenTheSame(t *testing.T) {
	text := sampleText(t, "version2.toml")
	l, _ := listOf(t, text)
	for _, c := range []struct {
		identity, address string
		banned            bool
	}{
		{zoe, "192.0.2.1", true}, {"account:x", "2001:db8:1:2:ffff::1", true}, {"account:x", "2001:db8:1:3::1", false},
		{"", "::ffff:198.51.100.9", true}, {"account:loud", "192.0.2.1", false},
	} {
		if _, banned := l.FindBan(c.identity, netip.MustParseAddr(c.address), noon); banned != c.banned {
			t.Errorf("%+v: %v", c, banned)
		}
	}
	mute, _ := l.Find(Mute, "account:loud", noon)
	_, stillMuted := l.Find(Mute, "account:loud", noon.AddDate(0, 0, 7))
	vip, _ := l.Find(VIP, "account:patron", noon)
	if mute.Notice() != "muted on this server until 2026-01-08 12:00 UTC: music" || stillMuted || vip.By != "sam" {
		t.Errorf("%+v, %v, %+v", mute, stillMuted, vip)
	}
	path := filepath.Join(t.TempDir(), "bans.toml")
	must(t, writeFile(path, slices.Concat(l.All(Ban, noon), l.All(Mute, noon), l.All(VIP, noon))))
	wantText(t, path, text)
}

func TestAFileOfVersion1KeepsEveryLineAsItGainsAMute(t *testing.T) {
	l, path := listOf(t, commented)
	must(t, addAndSave(l, Entry{Kind: Mute, Identity: zoe}, noon))
	wantText(t, path, strings.Replace(commented, "version = 1", "version = 2", 1)+"\n[[mute]]\nidentity = '"+zoe+"'\n")
}

func TestAFaultInAnEntryIsNamedWithItsLine(t *testing.T) {
	const start = "version = 2\n[[mute]]\nidentity = 'account:a'\n[[ban]]\naddress = '::1'\n\n"
	for text, want := range map[string]string{
		"[[mute]]\nidentity = 'Zoe'":                        `bans.toml:8: mute[1].identity is refused: "Zoe" is not an identity`,
		"[[vip]]\nname = 'x'":                               "bans.toml:7: vip[0] has no identity",
		"[[mute]]\nidentity = 'account:b'\naddress = '::1'": "bans.toml:9: mute[1].address is refused",
		"[[vips]]\nidentity = 'account:b'":                  "bans.toml:7: vips is out of place",
		"[[vip]]\nidentity = “account:b”":                   "bans.toml:8: identity is not TOML",
	} {
		if _, err := (document{}).reparse("bans.toml", []byte(start+text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestAnIdentityMayBeTypedInCapitals(t *testing.T) {
	l, _ := listOf(t, "version = 1\n[[ban]]\nidentity = ' "+strings.ToUpper(zoe)+" '")
	if _, ok := l.Find(Ban, zoe, noon); !ok {
		t.Error("it was not found")
	}
}

func TestOfTwoEntriesForOnePlayerTheLongerHolds(t *testing.T) {
	l, _ := listOf(t, "version = 2\n[[ban]]\nidentity = 'account:a'\n[[ban]]\nidentity = 'account:a'\nuntil = 2020-01-01")
	if _, ok := l.Find(Ban, "account:a", noon); !ok {
		t.Error("the one that is over hides the other")
	}
}

func TestRangesAreReadAndWideOnesNeedForce(t *testing.T) {
	for text, want := range map[string]string{
		"2001:db8::1": "2001:db8::/64", "2001:db8::1/128": "2001:db8::1/128", "2001:db8::/32": "2001:db8::/32", "2001:db8::/31": "",
		"::ffff:192.0.2.1": "192.0.2.1/32", "::ffff:192.0.2.1/120": "192.0.2.0/24", "10.0.0.0/15": "", "127.0.0.0/8": "127.0.0.0/8",
	} {
		got, err := ParseAddress(text)
		if err != nil || (CheckWidth(got) != nil) != (want == "") || want != "" && got.String() != want {
			t.Errorf("%s gave %v, %v, %v", text, got, err, CheckWidth(got))
		}
	}
}

// A mapFleet is the least that a Fleet can be.
type mapFleet map[key]Entry

func (f mapFleet) Find(kind Kind, identity string, _ time.Time) (Entry, bool) {
	e, ok := f[key{kind: kind, identity: identity}]
	return e, ok
}

func (f mapFleet) All(Kind, time.Time) []Entry { return nil }

func (f mapFleet) Add(e Entry) error {
	f[e.key()] = e
	return nil
}

func (f mapFleet) Lift(kind Kind, identity, _ string) error {
	delete(f, key{kind: kind, identity: identity})
	return nil
}

func TestAFleetGetsIdentitiesAndNoAddress(t *testing.T) {
	l, fleet := open(t, t.TempDir()), mapFleet{}
	home := netip.MustParseAddr("192.0.2.1")
	l.SetFleet(fleet)
	must(t, l.Add(BanOf("account:a", "A", home), noon))
	if _, banned := l.FindBan("account:a", netip.Addr{}, noon); !banned || l.Unsaved() != 0 || notice(l, "192.0.2.1", noon) != "" {
		t.Errorf("an account: banned is %v, with %d changes to the file", banned, l.Unsaved())
	}
	must(t, l.Add(BanOf(zoe, "Zoë", home), noon))
	if shared, ok := fleet.Find(Ban, zoe, noon); !ok || shared.Address.IsValid() || notice(l, "192.0.2.1", noon) == "" {
		t.Errorf("a key: the fleet has %+v", shared)
	}
	must(t, errors.Join(l.Lift(Ban, "account:a", "sam", noon), l.LiftAddress(netip.PrefixFrom(home, 32), noon)))
	if _, banned := l.FindBan(zoe, home, noon); banned || len(fleet) > 0 || !errors.Is(l.Lift(Ban, zoe, "sam", noon), ErrNotListed) {
		t.Errorf("after lifting both: banned is %v, and the fleet has %v", banned, fleet)
	}
}

func TestALookUpAllocatesNothing(t *testing.T) {
	l, _ := listOf(t, sampleText(t, "version2.toml"))
	address := netip.MustParseAddr("2001:db8:9::1")
	if count := testing.AllocsPerRun(10, func() { l.FindBan("account:x", address, noon) }); count != 0 {
		t.Errorf("%v allocations", count)
	}
}

func FuzzAListThatOpensSurvivesAnEdit(f *testing.F) {
	f.Add(commented)
	f.Add(sampleText(f, "version2.toml"))
	f.Add("'version' = 1\nmute = [{identity = 'account:a'}] # all\n[[ban]]\naddress = '::1'")
	f.Fuzz(func(t *testing.T, text string) {
		before, err := document{}.reparse("bans.toml", []byte(text))
		if err != nil {
			return
		}
		wanted := append(slices.Clone(before.entries), Entry{Kind: VIP, Identity: "account:new"})
		edited, err := rewrite(before.text, before.entries, wanted, true)
		must(t, err)
		after, err := document{}.reparse("bans.toml", edited)
		if err != nil || len(keysOnlyIn(wanted, after.entries))+len(keysOnlyIn(after.entries, wanted)) > 0 {
			t.Fatalf("%v in\n%s", err, edited)
		}
	})
}

func TestTheServersOwnBanTakesNothingFromAnAdmins(t *testing.T) {
	now := time.Now()
	address := netip.MustParseAddr("192.0.2.1")
	admins := BanOf("key:000102030405060708090a0b0c0d0e0f", "", address)
	admins.Until = now.Add(time.Hour)
	automatic := Entry{Kind: Ban, Identity: admins.Identity, By: ByServer, Until: now.Add(24 * time.Hour)}
	for _, inFleet := range []bool{false, true} {
		l, _ := Open("", nil)
		if inFleet {
			l.SetFleet(mapFleet{})
		}
		err := l.Add(admins, now)
		added, laterErr := l.AddAutomatic(automatic, false, now)
		if _, covered := l.FindBan("", address, now); !covered || added != inFleet || err != nil || laterErr != nil {
			t.Errorf("in a fleet: %v; the address is covered: %v; added: %v; %v, %v", inFleet, covered, added, err, laterErr)
		}
	}
}

func TestABanOnOneServerDoesNotKeepTheServersOwnFromTheFleet(t *testing.T) {
	now := time.Now()
	l, _ := Open("", nil)
	fleet := mapFleet{}
	l.SetFleet(fleet)
	err := l.AddHere(Entry{Kind: Ban, Identity: "account:a"}, now)
	added, laterErr := l.AddAutomatic(Entry{Kind: Ban, Identity: "account:a", Until: now.Add(time.Hour)}, false, now)
	if ban, _ := l.Find(Ban, "account:a", now); !added || len(fleet) != 1 || !ban.Until.IsZero() || err != nil || laterErr != nil {
		t.Errorf("the fleet has %v, and this server %+v; %v, %v", fleet, ban, err, laterErr)
	}
}

func TestAnEntryForTheFleetReplacesTheFiles(t *testing.T) {
	now := time.Now()
	for _, kind := range Kinds {
		l, _ := Open("", nil)
		l.SetFleet(mapFleet{})
		err := l.AddHere(Entry{Kind: kind, Identity: "account:a"}, now)
		laterErr := l.Add(Entry{Kind: kind, Identity: "account:a", Until: now.Add(time.Hour)}, now)
		if e, ok := l.Find(kind, "account:a", now); !ok || e.Until.IsZero() || err != nil || laterErr != nil {
			t.Errorf("the %s is %+v; %v, %v", kind, e, err, laterErr)
		}
	}
}
