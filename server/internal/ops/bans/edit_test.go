package bans

import (
	"errors"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func banOf(address string) Entry {
	return Entry{Kind: Ban, Address: netip.MustParsePrefix(address + "/32")}
}

// listOf returns the list of a new file, and that file's path.
func listOf(t *testing.T, text string) (*List, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bans.toml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return open(t, filepath.Dir(path)), path
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("the file has\n%q, want\n%q", got, want)
	}
}

const commented = `# Ask Zoë before you lift any.
version = 1 # leave this

# appealed twice
[[ban]] # the first
  address   = "192.0.2.1"  # at home
  reason = "said # and [[ban]]"

[[ban]]
# a whole school
address = "192.0.2.2" # so be gentle

# the end
`

func TestABanChangesNoLineOfTheFile(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		l, path := listOf(t, strings.ReplaceAll(commented, "\n", lineEnd))
		must(t, addAndSave(l, banOf("192.0.2.3"), noon))
		wantText(t, path, strings.ReplaceAll(commented+"\n[[ban]]\naddress = '192.0.2.3/32'\n", "\n", lineEnd))
	}
}

func TestEveryCommentOutlastsItsBan(t *testing.T) {
	l, path := listOf(t, commented)
	must(t, errors.Join(l.LiftAddress(banOf("192.0.2.1").Address, noon), l.Save(noon)))
	wantText(t, path, "# Ask Zoë before you lift any.\nversion = 1 # leave this\n\n# appealed twice\n# the first\n# at home\n\n"+
		"[[ban]]\n# a whole school\naddress = \"192.0.2.2\" # so be gentle\n\n# the end\n")
}

func TestAListOfInlineTablesKeepsItsBansAndComments(t *testing.T) {
	l, path := listOf(t, "version = 1\nban = [\n  {address = '192.0.2.1'}, # one\n  # two\n  {address = '192.0.2.2'},\n] # all")
	must(t, addAndSave(l, banOf("192.0.2.3"), noon))
	text, _ := os.ReadFile(path)
	if all := open(t, filepath.Dir(path)).All(Ban, noon); len(all) != 3 || !strings.Contains(string(text), "# one\n# two\n# all\n") {
		t.Errorf("%v in\n%s", all, text)
	}
}

func TestWhatOthersDoToTheFileIsLogged(t *testing.T) {
	l, path := listOf(t, commented)
	var log strings.Builder
	l.log = slog.New(slog.NewTextHandler(&log, nil))
	must(t, errors.Join(addAndSave(l, banOf("192.0.2.3"), noon), l.Refresh()))
	if log.Len() > 0 {
		t.Errorf("its own change: %s", &log)
	}
	must(t, errors.Join(os.WriteFile(path, []byte(commented), 0o600), l.Refresh()))
	if !strings.Contains(log.String(), "added=[] lifted=[192.0.2.3/32]") {
		t.Errorf("an edit: %s", &log)
	}
	must(t, errors.Join(os.Remove(path), l.Refresh(), l.Refresh()))
	if strings.Count(log.String(), `WARN msg="the ban list was deleted`) != 1 || !strings.Contains(log.String(), "192.0.2.1/32 192.0.2.2/32") || len(l.All(Ban, noon)) > 0 {
		t.Errorf("a deletion leaves %v: %s", l.All(Ban, noon), &log)
	}
}

func TestChangesHoldUntilTheyCanBeSavedAndLoseNoEdit(t *testing.T) {
	l, path := listOf(t, commented)
	must(t, os.WriteFile(path, []byte("half an edit"), 0o600))
	must(t, errors.Join(l.Add(banOf("192.0.2.3"), noon), l.LiftAddress(banOf("192.0.2.1").Address, noon)))
	if l.Save(noon) == nil || l.Unsaved() != 2 || notice(l, "192.0.2.3", noon) == "" || notice(l, "192.0.2.1", noon) != "" {
		t.Errorf("%d are unsaved, with %v in force", l.Unsaved(), l.All(Ban, noon))
	}
	must(t, os.WriteFile(path, []byte(commented+"[[ban]]\naddress = '192.0.2.4'\n"), 0o600))
	must(t, l.Save(noon))
	saved := open(t, filepath.Dir(path))
	for address, banned := range map[string]bool{"192.0.2.1": false, "192.0.2.2": true, "192.0.2.3": true, "192.0.2.4": true} {
		if (notice(saved, address, noon) != "") != banned || l.Unsaved() != 0 {
			t.Errorf("%s: the file has %v, and %d are unsaved", address, saved.All(Ban, noon), l.Unsaved())
		}
	}
}
