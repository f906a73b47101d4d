package admin

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/salient-net/salient/core/common/admincmd"
)

func TestEveryRouteRefusesAMissingOrWrongToken(t *testing.T) {
	for _, route := range admincmd.Commands() {
		s := newScene(t, "")
		for _, wrong := range []string{"", "Bearer", "Bearer ", token, "Basic " + token, "Bearer " + token[1:], "Bearer " + token + "x", "Bearer rcon-password"} {
			if status, body := s.call(route.Method, route.Route+"?token="+token, wrong, ""); status != http.StatusUnauthorized {
				t.Errorf("%s with %q: %d %s", route.Name, wrong, status, body)
			}
		}
		if s.done.Len() != 0 || s.Refused() != 8 || strings.Contains(s.log.String(), token[1:]) {
			t.Errorf("%s did %q and logged %q", route.Name, &s.done, &s.log)
		}
		if status, _ := s.call(route.Method, route.Route, "bearer "+token, ""); status == http.StatusUnauthorized {
			t.Errorf("%s refuses the right token", route.Name)
		}
		s.SetSecrets("", "")
		if status, _ := s.call(route.Method, route.Route, "Bearer ", ""); status != http.StatusUnauthorized {
			t.Errorf("%s takes an empty token", route.Name)
		}
	}
}

func TestOneMapIsLoadedAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t, "")
		s.loaded = make(chan struct{})
		go s.want(Console(), "map valley", "ok")
		synctest.Wait()
		if status, body := s.call(http.MethodPost, "/v1/map", "Bearer "+token, `{"map": "valley"}`); status != http.StatusConflict {
			t.Errorf("%d %s", status, body)
		}
		close(s.loaded)
		synctest.Wait()
		s.want(Console(), "map valley", "ok")
	})
}

func TestPlainHTTPIsRefusedFromBeyondLoopbackEvenWithTheToken(t *testing.T) {
	s := newScene(t, "")
	s.from = "192.0.2.1:5"
	status, answer := s.call(http.MethodPost, "/v1/drain", "Bearer "+token, "")
	if status != http.StatusUnauthorized || !strings.Contains(answer, "only for loopback") || s.done.Len() > 0 {
		t.Errorf("%d %s did %q", status, answer, &s.done)
	}
}

func TestABanThatCannotBeSavedStillKicksAndHolds(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "state")
	s := newScene(t, folder)
	if err := os.WriteFile(folder, nil, 0o600); err != nil { // not even root can write under a file
		t.Fatal(err)
	}
	status, answer := s.call(http.MethodPost, "/v1/ban", "Bearer "+token, `{"player":3}`)
	if status != http.StatusInternalServerError || !strings.Contains(answer, "in force, but not saved yet") || !strings.Contains(answer, `"kicked":[{"id":3`) {
		t.Errorf("%d %s", status, answer)
	}
	_, listed := s.call(http.MethodGet, "/v1/bans", "Bearer "+token, "")
	if s.done.String() != "kick 3 banned from this server\n" || !strings.Contains(listed, "192.0.2.3/32") || !strings.Contains(s.log.String(), "route=/v1/ban") {
		t.Errorf("it did %q, lists %s and logged %q", &s.done, listed, &s.log)
	}
}

func TestRequestsActOrSayWhyNot(t *testing.T) {
	const allKicked = "kick 1 banned from this server\nkick 2 banned from this server\nkick 3 banned from this server\n"
	for _, c := range []struct {
		request      string
		status       int
		answer, done string
	}{
		{`GET status `, 200, `"name":"yard"`, ""},
		{`GET players `, 200, `"address":"192.0.2.3:5"`, ""},
		{`GET bans `, 200, `{"bans":[]}`, ""},
		{`POST kick {"player":3}`, 200, "three", "kick 3 kicked by an admin\n"},
		{`POST ban {"player":1,"reason":"rude","for":"7d"}`, 200, `"address":"192.0.2.1/32","name":"one"`,
			"kick 1 banned from this server until 2000-01-08 00:00 UTC: rude\nkick 2 banned from this server until 2000-01-08 00:00 UTC: rude\n"},
		{`POST ban {"address":"192.0.2.3/31"}`, 200, "192.0.2.2/31", "kick 3 banned from this server\n"},
		{`POST ban {"address":"192.0.2.3/16"}`, 200, "192.0.0.0/16", allKicked},
		{`POST ban {"address":"192.0.2.3/2","force":true}`, 200, "192.0.0.0/2", allKicked},
		{`POST ban {"address":"192.0.2.3/2"}`, 400, "covers 1073741824 addresses", ""},
		{`POST ban {"address":"192.0.2.3/15"}`, 400, "only with force", ""},
		{`POST ban {"address":"0.0.0.0/0"}`, 400, "covers 4294967296 addresses", ""},
		{`POST ban {"address":"127.0.0.1/2"}`, 400, "only with force", ""},
		{`POST say {"text":"psst","player":0}`, 404, "no player has the id 0", ""},
		{`POST say {"text":"psst","player":""}`, 400, "player is empty", ""},
		{`POST say {"text":"hi","team":"b"}`, 200, "{}", "say 0 2 hi\n"},
		{`POST teleport {"player":2,"feet":[1,-2,3.5]}`, 200, "{}", "move 2 1 -2 3.5\n"},
		{`POST map {"map":"valley"}`, 200, "{}", "map valley\n"},
		{`POST drain `, 200, "{}", "drain\n"},
		{`GET drain `, 405, "takes POST", ""},
		{`GET nothing `, 404, "no route", ""},
		{`POST drain {} {}`, 400, "goes on", ""},
		{`POST kick {"player":9}`, 404, "no player has the id 9", ""},
		{`POST kick {"player":"one"}`, 200, `"id":1`, "kick 1 kicked by an admin\n"},
		{`POST kick {"player":-1}`, 400, "player must be an id", ""},
		{`POST kick {"player":1,"reason":2}`, 400, "reason cannot be that number", ""},
		{`POST kick?reason=x {"player":1}`, 400, "goes in the JSON body", ""},
		{`POST ban {"address":"2001:db8::77"}`, 200, `"address":"2001:db8::/64"`, "kick 5 banned from this server\n"},
		{`POST ban {"player":1,"identity_only":true}`, 200, `"kicked":[{"id":1`, "kick 1 banned from this server\n"},
		{`POST ban {"player":"gone"}`, 200, `"identity":"` + key(9) + `","address":"192.0.2.9/32"`, ""},
		{`POST team {"player":1,"team":"b"}`, 200, "{}", "team 1 2\n"},
		{`POST warn {"player":1,"reason":"calm down"}`, 200, "warned", "warn 1 calm down owner\n"},
		{`POST pardon {"player":"gone"}`, 200, "{}", "pardon " + key(9) + "\n"},
		{`POST mute {"player":4}`, 400, "no identity", ""},
		{`GET players?search=THR&lines `, 200, `0.0%  -     three"]`, ""},
		{`GET events?wait=1h `, 400, "wait must be", ""},
		{`GET events?after=x `, 400, "a whole number", ""},
		{`GET events?kind=gossip `, 400, "gossip", ""},
		{`POST kick {"player":1`, 400, "not this route's JSON", ""},
		{`POST kick {"player":1,"reason":"a\nb"}`, 400, "one line", ""},
		{`POST kick {}`, 400, "player is missing", ""},
		{`POST ban {"player":1,"fro":"1h"}`, 400, "unknown field", ""},
		{`POST ban {"player":1,"for":"7"}`, 400, "such as 30m", ""},
		{`POST ban {"player":1,"for":"-1h"}`, 400, "such as 30m", ""},
		{`POST ban {"player":4}`, 400, "no address", ""},
		{`POST ban {"player":1,"address":"192.0.2.3"}`, 400, "either", ""},
		{`POST ban {"address":"::g"}`, 400, "not an IP address", ""},
		{`POST unban {"address":"192.0.2.3"}`, 404, "no ban", ""},
		{`POST say {"text":"hi","team":"q"}`, 400, "team must be", ""},
		{`POST say {"text":"` + strings.Repeat("x", maxBodyBytes) + `"}`, 400, "over the limit", ""},
		{`POST teleport {"player":2,"feet":[1,2]}`, 400, "[x, y, z]", ""},
		{`POST teleport {"player":2,"feet":[1,2,1e99]}`, 400, "[x, y, z]", ""},
		{`POST map {"map":"vally"}`, 400, "no such map", ""},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := newScene(t, "")
			parts := strings.SplitN(c.request, " ", 3)
			status, answer := s.call(parts[0], "/v1/"+parts[1], "Bearer "+token, parts[2])
			changed := parts[0] == http.MethodPost && status == http.StatusOK
			if status != c.status || !strings.Contains(answer, c.answer) || s.done.String() != c.done || (s.log.Len() > 0) != changed {
				t.Errorf("%.80s: %d %s did %q and logged %q", c.request, status, answer, &s.done, &s.log)
			}
		})
	}
}
