package settings

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mustLoad(t *testing.T, text string, words ...string) *Settings {
	t.Helper()
	r, err := loadText(t, text, words...)
	if err != nil {
		t.Fatal(err)
	}
	return &r.Settings
}

func TestEverySettingSaysWhenAChangeTakesEffect(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/guides/hosting.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(manual), "| a change to | takes effect |")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := strings.Split(table, "\n")
	if len(rows) < 5 {
		t.Fatalf("the manual's table of changes is %q", table)
	}
	rowOf := map[Applies]string{Now: rows[2], NextMatch: rows[3] + rows[4]}
	s := mustLoad(t, "")
	for _, f := range s.fields() {
		when := appliesOf(f)
		if !slices.Contains([]Applies{Now, NextMatch, Restart}, when) {
			t.Errorf(`%s needs a tag applies: "now", "next_match" or "restart"`, f.Key)
		}
		table, _, _ := strings.Cut(f.Key, ".")
		isListed := func(row string) bool {
			return strings.Contains(row, "`"+f.Key+"`") || strings.Contains(row, "`["+table+"]`") || strings.Contains(row, "`[["+table+"]]`")
		}
		if when != Restart && !isListed(rowOf[when]) && (table == "match" || !s.isOfMatch(f.Key)) {
			t.Errorf("docs/guides/hosting.md does not say that a change to %s applies %s", f.Key, when)
		}
	}
}

func TestAReloadSaysWhenEachChangeTakesEffectAndShowsNoSecret(t *testing.T) {
	running := mustLoad(t, "name = 'a'\npassword = 'secret-1'\nworkers = 1\ndown_kbps = 100\nrotation = ['a', 'b']", "SALIENT_DOWN_KBPS=90")
	const edited = "name = 'b'\npassword = 'secret-2'\nworkers = 2\ndown_kbps = 120\nrotation = ['b']\nmatch.length_s = 60\n" +
		"[[webhooks]]\nurl = 'https://example.com/secret-3'"
	next := mustLoad(t, edited, "SALIENT_DOWN_KBPS=90")
	changes, err := next.Follow(running)
	want := `name changed from "a" to "b": in effect now
password changed: in effect now
rotation changed from ["a", "b"] to ["b"]: takes effect with the next match
down_kbps changed: has no effect, as SALIENT_DOWN_KBPS overrides the file
workers changed from 1 to 2: needs a restart
webhooks changed from [] to (hidden): in effect now
match.length_s changed from 1200 to 60: takes effect with the next match`
	if diff := cmp.Diff(want, Report{Changes: changes}.String()); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
	if strings.Contains(fmt.Sprintf("%#v", changes), "secret-") || next.Workers != 1 {
		t.Errorf("%d workers are in force, after %#v", next.Workers, changes)
	}
	changes, err = mustLoad(t, edited, "SALIENT_DOWN_KBPS=90").Follow(next)
	if got := (Report{Changes: changes}).String(); got != "workers changed from 1 to 2: needs a restart" || err != nil {
		t.Errorf("the same file again gave %q, %v", got, err)
	}
}

func TestAReloadCannotOpenARunningPortToEveryone(t *testing.T) {
	running := mustLoad(t, "watch = '127.0.0.1:0'\nwatch_password = 'secret'")
	_, err := mustLoad(t, "").Follow(running)
	if got := fmt.Sprint(err); !strings.Contains(got, "watch needs watch_password") || !strings.Contains(got, "watch needs a restart") {
		t.Error(got)
	}
}

func TestAnArrayOfTablesComesFromAnyLayerAndKeepsItsSecrets(t *testing.T) {
	const inline = `[{url = "https://example.com/secret", events = ["chat"]}]`
	for _, words := range [][]string{
		{"[[webhooks]]\nurl = 'https://example.com/secret'\nevents = ['chat']"}, {"", "SALIENT_WEBHOOKS=" + inline}, {"", "--webhooks", inline},
	} {
		s := mustLoad(t, words[0], words[1:]...)
		var printed strings.Builder
		err := s.Print(&printed)
		if err != nil || len(s.Webhooks) != 1 || s.Webhooks[0].Events[0] != "chat" || strings.Contains(printed.String(), "/secret") {
			t.Errorf("%q gave %+v, %v:\n%s", words, s.Webhooks, err, &printed)
		}
	}
	for want, words := range map[string][]string{
		"s.toml:1: webhooks must be a list of tables":  {"webhooks = ['https://example.com/secret']"},
		"each headed [[webhooks]]":                     {"[webhooks]\nurl = 'https://example.com/secret'"},
		"s.toml:2: webhooks[0].uri is not a known key": {"[[webhooks]]\nuri = 'https://example.com/secret'"},
		"s.toml:2: webhooks[0].url ":                   {"[[webhooks]]\nurl = 'example.com/secret'"},
		"s.toml:3: webhooks[0].events ":                {"[[webhooks]]\nurl = 'https://example.com/secret'\nevents = ['chit']"},
		"SALIENT_WEBHOOKS:1: webhooks is not TOML":     {"", "SALIENT_WEBHOOKS=https://example.com/secret"},
	} {
		if _, err := loadText(t, words[0], words[1:]...); !strings.Contains(fmt.Sprint(err), want) || strings.Contains(err.Error(), "/secret") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
