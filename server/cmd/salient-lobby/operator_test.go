package main

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/lobby"
)

func prints(t *testing.T, line, pattern string) string {
	t.Helper()
	out, err := command(t, line)
	if err != nil || !regexp.MustCompile(pattern).MatchString(out) {
		t.Errorf("%s: got %q, %v; want %s", line, out, err, pattern)
	}
	return out
}

func TestTheOperatorSanctionsExportsAndDeletesAnAccount(t *testing.T) {
	t.Chdir(t.TempDir())
	fails(t, "sanctions", "there is no file salient-lobby.db")
	wantNoFiles(t)
	player := lobby.Client{Endpoint: start(t).endpoint(t, nil)}
	session, err := player.NewGuest(t.Context(), "Ann%Smith")
	check(t, err)
	id := session.Profile.ID
	prints(t, "account find n%s", id+` +\S+ +0 +- +Ann%Smith$`)
	prints(t, "account find a%h", `NAME$`)

	fails(t, "ban Ann", "account find")
	fails(t, "ban "+strings.Repeat("0", 32), "no player has that id")
	fails(t, "ban "+id+" --for 7", "such as 30m")
	fails(t, "unban "+id, "no such ban")
	prints(t, "ban Account:"+strings.ToUpper(id)+" --for 7d --reason cheating --by olga", `ban +account:`+id+` +Ann%Smith +2\S+ +operator +fleet +olga +cheating$`)
	prints(t, "mute key:"+id, `mute +key:`)
	prints(t, "vip "+id, `vip +account:`)
	prints(t, "unvip "+id, `lifted the vip .* from operator`)
	prints(t, "sanctions", `REASON\nban .*\nmute .*$`)
	prints(t, "sanctions --history --json "+id, `(?s)"lift".*"give".*"by": "olga"`)
	if _, err := player.NewParty(t.Context()); err == nil || !strings.Contains(err.Error(), "cheating") {
		t.Errorf("the banned player is told: %v", err)
	}

	prints(t, "credential add server eu-2 --host eu", `salient_server_`)
	prints(t, "credential trust eu-2", `host:eu hold on every server`)
	prints(t, "credential distrust eu-2", `own servers alone`)

	var export lobby.Export
	check(t, json.Unmarshal([]byte(prints(t, "account export "+id, `cheating`)), &export))
	if export.Profile != session.Profile {
		t.Errorf("the export is %+v", export)
	}
	fails(t, "account delete "+id, `"Ann%Smith", with 0 matches`)
	prints(t, "account delete --yes "+id, `stays in force`)
	prints(t, "sanctions "+id, `ban +account:`+id+` +- `)
	fails(t, "account export "+id, "no player has that id")
	prints(t, "unban "+id, `lifted the ban`)
}
