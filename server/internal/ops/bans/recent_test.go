package bans

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func openRecent(t *testing.T, folder string) *Recent {
	t.Helper()
	r, err := OpenRecent(folder, noon)
	must(t, err)
	return r
}

func TestServersThatShareAFolderRememberEachOthersPlayers(t *testing.T) {
	folder := t.TempDir()
	first, second := openRecent(t, folder), openRecent(t, folder)
	second.See("account:a", "Zoë", netip.MustParseAddr("192.0.2.2"), noon.Add(30*time.Second))
	second.See("account:b", "Bea <3", netip.MustParseAddr("2001:db8::1"), noon.Add(time.Minute))
	first.See("account:a", "Al", netip.MustParseAddr("192.0.2.1"), noon)
	must(t, second.Save(noon))
	must(t, first.Save(noon))
	wantText(t, filepath.Join(folder, "players.json"), sampleText(t, "players.json"))
}

func TestAnAdminNamesAPlayerWhoHasLeft(t *testing.T) {
	r := openRecent(t, "testdata")
	r.See("account:c", "Alan", netip.Addr{}, noon)
	for text, want := range map[string]string{
		"account:b": "account:b", "ZOË": "account:a", "al": "account:a", "lan": "account:c", "a": "3 players match", "x": "no one", "": "no one",
	} {
		if v, err := r.Resolve(text); v.Identity != want && (err == nil || !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("%q gave %v, %v", text, v, err)
		}
	}
	if found := r.Search("2001:db8::2", 10); len(found) != 1 || found[0].Identity != "account:b" || len(r.Search("", 2)) != 2 {
		t.Errorf("by address: %v", found)
	}
}

func TestPlayersAreForgottenPastTheLimits(t *testing.T) {
	folder := t.TempDir()
	r := openRecent(t, folder)
	for i := range MaxVisitors + 10 {
		r.See(fmt.Sprint("account:", i), "x", netip.Addr{}, noon.Add(time.Duration(i)*time.Second))
	}
	must(t, r.Save(noon))
	if all := openRecent(t, folder).Search("", 2*MaxVisitors); len(all) != MaxVisitors || all[len(all)-1].Identity != "account:10" {
		t.Errorf("%d are kept", len(all))
	}
	must(t, r.Save(noon.Add(2*VisitorAge)))
	wantText(t, filepath.Join(folder, "players.json"), `{"version":1,"players":[]}`+"\n")
}

func TestAFileOfPlayersThatCannotBeReadIsLeftAlone(t *testing.T) {
	for _, text := range []string{"{", `{"version":2}`, `{"version":1,"players":[{"identity":"account:a"}]}`} {
		path := filepath.Join(t.TempDir(), "players.json")
		must(t, os.WriteFile(path, []byte(text), 0o600))
		r, err := OpenRecent(filepath.Dir(path), noon)
		r.See("account:b", "B", netip.Addr{}, noon)
		if err == nil || r.Save(noon) == nil || len(r.Search("", 9)) != 1 {
			t.Errorf("%q gave %v", text, err)
		}
		wantText(t, path, text)
	}
}
