package settings

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/server/mode"
)

func describeEntries(s *Settings) (lines []string) {
	for _, e := range s.Entries() {
		own, _ := e.Settings.Match.Own.(mode.WarfareSettings)
		lines = append(lines, fmt.Sprintf("%s %s %s rules=%s length=%d teams=%d capture=%d bots=%d", e.Name, filepath.ToSlash(e.Map), e.Settings.Mode,
			filepath.ToSlash(e.Settings.Rules), e.Settings.Match.LengthS, e.Settings.Match.Teams, own.CaptureS, e.Settings.FillBots))
	}
	return lines
}

func TestTheFrozenRotationOpensAndPrints(t *testing.T) {
	r, err := load(nil, "--config", filepath.Join("testdata", "v1-rotation.toml"))
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"valley valley deathmatch rules= length=600 teams=4 capture=0 bots=40",
		"valley_warfare valley warfare rules= length=2700 teams=0 capture=90 bots=40",
		"valley_warfare_2 valley warfare rules=testdata/night.toml length=600 teams=0 capture=50 bots=40",
		"Duel testdata/maps/yard.smap free_for_all rules= length=600 teams=0 capture=0 bots=2",
		"valley valley deathmatch rules= length=600 teams=4 capture=0 bots=40",
	}
	if diff := cmp.Diff(want, describeEntries(&r.Settings)); diff != "" {
		t.Error(diff)
	}
	var printed strings.Builder
	if err := r.Print(&printed); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, describeEntries(mustLoad(t, printed.String()))); diff != "" {
		t.Errorf("what was printed reads back differently:\n%s", diff)
	}
}

func TestARotationsEntryBeatsEveryLayerAndALaterRotationReplacesIt(t *testing.T) {
	const file = "rotation = ['a', {map = 'b', mode = 'warfare'}]"
	for want, words := range map[string][]string{
		"free_for_all warfare":    {"--mode", "free_for_all"},
		"deathmatch deathmatch":   {"--rotation", "c,d"},
		"free_for_all deathmatch": {`SALIENT_ROTATION=[{map = "c", mode = "free_for_all"}, "d"]`},
	} {
		entries := mustLoad(t, file, words...).Entries()
		if got := entries[0].Settings.Mode + " " + entries[1].Settings.Mode; got != want {
			t.Errorf("%q gave %s", words, got)
		}
	}
}

func TestAnEntryTakesNoNameOfAnotherMap(t *testing.T) {
	entries := mustLoad(t, "rotation = ['old/valley.smap', 'a/x.smap', 'b/x.smap', {map = 'courtyard', name = 'x_2'}]").Entries()
	if got := fmt.Sprintln(entries[0].Name, entries[1].Name, entries[2].Name, entries[3].Name); got != "valley_2 x x_3 x_2\n" {
		t.Error(got)
	}
}

func TestAWrongEntryIsNamedWithItsPlace(t *testing.T) {
	const first = "[[rotation]]\nmap = 'valley'\n"
	for want, text := range map[string]string{
		"s.toml:1: rotation is a table, and must be a list: head each":          "[rotation]\nmap = 'valley'",
		"s.toml:3: rotation[1] needs a map":                                     first + "[[rotation]]\nmode = 'warfare'",
		`s.toml:3: mode is "ctf", and must be one of`:                           first + "mode = 'ctf'",
		"s.toml:3: password is for the whole server, so put it above the first": first + "password = 'x'",
		"s.toml:3: length_s is not a setting; did you mean match.length_s?":     first + "length_s = 60",
		"s.toml:4: match.results_s is 0, and must be from 1":                    first + "[rotation.match]\nresults_s = 0",
		"s.toml:4: match.teams is 4, and warfare is played with":                first + "mode = 'warfare'\nmatch.teams = 4",
		"s.toml:3: fill_bots is 200, and must be at most max_players":           first + "fill_bots = 200",
		"s.toml:3: rotation[0].name is empty":                                   first + "name = ''",
		`has two different entries with the name "a"`:                           first + "name = 'a'\n" + first + "name = 'a'\nmode = 'warfare'",
	} {
		if _, err := loadText(t, text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAGamesFolderSetsNoneOfTheHostsTablesAndNamesNoRulesOutsideItself(t *testing.T) {
	for want, text := range map[string]string{
		"evidence.max_mb is for the host to set": "[evidence]\nmax_mb = 100",
		"webhooks is for the host to set":        "[[webhooks]]\nurl = 'https://example.com'",
		"must be a file within the game's":       `rotation = [{map = 'valley', rules = '..\other.toml'}]`,
	} {
		given := defaults()
		given.GameFolder = t.TempDir()
		if err := os.WriteFile(filepath.Join(given.GameFolder, "server.toml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Given(given, mode.Builtin()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// Whatever a file holds, it is refused, or else it prints as TOML and is no change from itself.
func FuzzASettingsFile(f *testing.F) {
	for _, name := range []string{"v1.toml", "v1-rotation.toml"} {
		sample, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(sample)
	}
	f.Add([]byte("[[webhooks]]\nurl = 'https://example.com'\nevents = ['chat']\n[evidence]\nmax_mb = 20"))
	path := filepath.Join(f.TempDir(), "s.toml")
	f.Fuzz(func(t *testing.T, file []byte) {
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
		r, err := Load(defaults(), mode.Builtin(), []string{"--config", path}, nil, io.Discard)
		if err != nil {
			return
		}
		var printed strings.Builder
		_ = r.Print(&printed) // a Builder never fails
		if _, err := textfile.ParseTOML("printed", []byte(printed.String()), 4*maxFileBytes); err != nil {
			t.Errorf("%v\n%s", err, &printed)
		}
		if changes, err := new(r.clone()).Follow(&r.Settings); err != nil || len(changes) > 0 {
			t.Errorf("it differs from itself by %v, %v", changes, err)
		}
	})
}
