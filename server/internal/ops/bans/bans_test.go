package bans

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

var quiet = slog.New(slog.DiscardHandler)

func addAndSave(l *List, ban Entry, now time.Time) error {
	return errors.Join(l.Add(ban, now), l.Save(now))
}

func writeFile(path string, bans []Entry) error {
	_, err := document{}.write(path, bans)
	return err
}

func open(t *testing.T, folder string) *List {
	t.Helper()
	l, err := Open(folder, quiet)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func notice(l *List, address string, now time.Time) string {
	if ban, ok := l.FindBan("", netip.MustParseAddr(address), now); ok {
		return ban.Notice()
	}
	return ""
}

func TestTheFrozenListOpensAndIsWrittenTheSame(t *testing.T) {
	l, week := open(t, "testdata"), noon.AddDate(0, 0, 7)
	for _, c := range []struct {
		address string
		at      time.Time
		want    string
	}{
		{"203.0.113.7", week.Add(-1), "banned from this server until 2026-01-08 12:00 UTC: team killing"},
		{"203.0.113.7", week, ""}, {"203.0.113.8", noon, ""},
		{"198.51.100.255", week.AddDate(50, 0, 0), "banned from this server"}, {"198.51.101.0", noon, ""},
	} {
		if got := notice(l, c.address, c.at); got != c.want {
			t.Errorf("%s at %v: %q", c.address, c.at, got)
		}
	}
	path := filepath.Join(t.TempDir(), "bans.toml")
	err := writeFile(path, l.All(Ban, noon))
	got, _ := os.ReadFile(path)
	if want, _ := os.ReadFile("testdata/bans.toml"); err != nil || string(got) != string(want) {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestAListThatWasTypedInIsRead(t *testing.T) {
	folder := t.TempDir()
	text := "\ufeffversion = 1.0\r\n[[ban]]\r\naddress = ' 192.0.2.1 '\r\nuntil = 2026-02-01\r\n[[ban]]\r\naddress = '192.0.2.2'\r\nuntil = 2026-02-01 18:30:00"
	if err := os.WriteFile(filepath.Join(folder, "bans.toml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]string{"192.0.2.1": "2026-02-01 00:00 UTC", "192.0.2.2": "2026-02-01 18:30 UTC"} {
		if got := notice(open(t, folder), address, noon); !strings.HasSuffix(got, want) {
			t.Errorf("%s: %q", address, got)
		}
	}
}

func TestServersThatShareAListLoseNoBan(t *testing.T) {
	folder := t.TempDir()
	lists := []*List{open(t, folder), open(t, folder), open(t, folder)}
	var group sync.WaitGroup
	for i := range 12 {
		group.Go(func() {
			if err := addAndSave(lists[i%2], Entry{Kind: Ban, Address: netip.MustParsePrefix(fmt.Sprintf("192.0.2.%d/32", i))}, noon); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	first := netip.MustParsePrefix("192.0.2.0/32")
	if err := errors.Join(lists[1].LiftAddress(first, noon), lists[1].Save(noon), lists[2].Refresh()); err != nil || len(lists[2].All(Ban, noon)) != 11 {
		t.Errorf("%v; %v", err, lists[2].All(Ban, noon))
	}
	if err := lists[0].LiftAddress(first, noon); !errors.Is(err, ErrNotListed) {
		t.Errorf("lifting it twice: %v", err)
	}
}

func TestABrokenFileIsNamedAndNothingIsLost(t *testing.T) {
	for text, want := range map[string]string{
		"version = 3\nnew = 1": "bans.toml:1: version is 3", "": "bans.toml:1: the file must start",
		"version = 1\n[ban]\naddress = '192.0.2.1'":                        "bans.toml:2: ban is out of place",
		"version = 1\n[[ban]]\naddress = '192.0.2.1'\n[[ban]]\nname = 'x'": "bans.toml:4: ban[1] has no address",
		"version = 1\n[[ban]]\naddress = '192.0.2.1'\nuntil = '1/2/30'":    `bans.toml:4: ban[0].until is the text "1/2/30", and must be a date`,
		"version = 1\n[[ban]]\naddr = '192.0.2.1'":                         "bans.toml:3: ban[0].addr is not a known key",
		"version = 1\n[[ban]]\naddress = '192.0.2":                         "bans.toml:3:",
		"version = 1\n[[ban]]\naddress = '192.0.2.x'":                      `bans.toml:3: ban[0].address is refused: "192.0.2.x" is not an IP address`,
	} {
		folder := t.TempDir()
		l := open(t, folder)
		path := filepath.Join(folder, "bans.toml")
		ban := Entry{Kind: Ban, Address: netip.MustParsePrefix("192.0.2.9/32")}
		if err := errors.Join(addAndSave(l, ban, noon), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
		_, opening := Open(folder, quiet)
		for _, err := range []error{opening, l.Refresh(), addAndSave(l, ban, noon)} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q gave %v", text, err)
			}
		}
		if kept, _ := os.ReadFile(path); string(kept) != text || notice(l, "192.0.2.9", noon) == "" || l.Refresh() != nil {
			t.Errorf("%q became %q, with %v in force", text, kept, l.All(Ban, noon))
		}
	}
}

func TestTheFullestListFitsItsFileAndTakesNoMore(t *testing.T) {
	text := strings.Repeat(`"`, MaxTextBytes-1) + "'"
	longest := Entry{Ban, "account:" + text[len(text)-64:], netip.MustParsePrefix("2001:1db8:1111:1111:1111:1111:1111:1111/128"), text, text, text, noon, noon.Add(time.Hour), ""}
	if table, err := encode(longest); err != nil || (len(table)+len("\n")+len("\r")*9)*MaxEntries > maxFileBytes {
		t.Errorf("an entry takes %d bytes: %v", len(table), err)
	}
	l := open(t, "")
	for i := range MaxEntries {
		longest.Identity = fmt.Sprint("account:", i)
		l.saved.entries = append(l.saved.entries, longest)
	}
	l.publish()
	if err := l.Add(banOf("192.0.2.9"), noon); !errors.Is(err, ErrFull) {
		t.Error(err)
	}
	if err := addAndSave(l, banOf("192.0.2.9"), noon.Add(time.Hour)); err != nil {
		t.Errorf("once the others are over: %v", err)
	}
}
