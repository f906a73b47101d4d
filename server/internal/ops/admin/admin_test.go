package admin

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

const token = "a-token-for-the-tests"

// A fixture is an API on a match that writes down what is done to it.
type fixture struct {
	api       *API
	from      string
	done, log strings.Builder
}

func newScene(token string) *fixture { return newSceneIn("", token) }

func newSceneIn(folder, token string) *fixture {
	s := &fixture{from: "127.0.0.1:5"}
	log := slog.New(slog.NewTextHandler(&s.log, nil))
	list, _ := bans.Open(folder, log)
	identity, _ := securehttp.NewIdentity("a key")
	s.api = New(s, list, identity.Guard(securehttp.Admin, token), log)
	return s
}

func (s *fixture) record(words ...any) error {
	_, err := fmt.Fprintln(&s.done, words...)
	return err
}

func (s *fixture) Status() Status                   { return Status{Name: "yard"} }
func (s *fixture) Kick(id sim.ID, why string) error { return s.record("kick", id, why) }
func (s *fixture) Say(p sim.ID, t sim.Team, txt string) error {
	return s.record("say", p, uint8(t), txt)
}
func (s *fixture) Teleport(id sim.ID, to geom.Vec3d) error {
	return s.record("move", id, to.X, to.Y, to.Z)
}
func (s *fixture) Drain() { _ = s.record("drain") }

func (s *fixture) Reload() (bool, error) { return false, nil }

func (s *fixture) ChangeMap(name string) error {
	if name != "valley" {
		return errors.New("no such map")
	}
	return s.record("map", name)
}

func (s *fixture) Players() []Player {
	at := netip.MustParseAddrPort
	return []Player{
		{ID: 1, Name: "one", Address: at("192.0.2.1:5")}, {ID: 2, Name: "same house", Address: at("192.0.2.1:6")},
		{ID: 3, Name: "three", Address: at("192.0.2.3:5")}, {ID: 4, Name: "filler", Bot: true},
	}
}

func (s *fixture) call(method, path, authorization, body string) (int, string) {
	request := httptest.NewRequest(method, path, strings.NewReader(body))
	response := httptest.NewRecorder()
	request.RemoteAddr = s.from
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	s.api.ServeHTTP(response, request)
	return response.Code, response.Body.String()
}

func TestEveryRouteRefusesAMissingOrWrongToken(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/reference/server.md")
	if err != nil {
		t.Fatal(err)
	}
	for path, route := range routes {
		if !strings.Contains(string(manual), "`"+route.method+" "+path+"`") {
			t.Errorf("docs/reference/server.md lacks %s", path)
		}
		s := newScene(token)
		for _, wrong := range []string{"", "Bearer", "Bearer ", token, "Basic " + token, "Bearer " + token[1:], "Bearer " + token + "x", "Bearer " + strings.ToUpper(token)} {
			if status, body := s.call(route.method, path+"?token="+token, wrong, ""); status != http.StatusUnauthorized {
				t.Errorf("%s with %q: %d %s", path, wrong, status, body)
			}
		}
		if s.done.Len() != 0 || s.api.Refused() != 8 || strings.Contains(s.log.String(), token[1:]) {
			t.Errorf("%s did %q and logged %q", path, &s.done, &s.log)
		}
		if status, _ := s.call(route.method, path, "bearer "+token, ""); status == http.StatusUnauthorized {
			t.Errorf("%s refuses the right token", path)
		}
		if status, _ := newScene("").call(route.method, path, "Bearer ", ""); status != http.StatusUnauthorized {
			t.Errorf("%s takes an empty token", path)
		}
	}
}

func TestPlainHTTPIsRefusedFromBeyondLoopbackEvenWithTheToken(t *testing.T) {
	s := newScene(token)
	s.from = "192.0.2.1:5"
	status, answer := s.call(http.MethodPost, "/v1/drain", "Bearer "+token, "")
	if status != http.StatusUnauthorized || !strings.Contains(answer, "only for loopback") || s.done.Len() > 0 {
		t.Errorf("%d %s did %q", status, answer, &s.done)
	}
}

func TestABanThatCannotBeSavedStillKicksAndHolds(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "state")
	s := newSceneIn(folder, token)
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
		{`POST say {"text":"psst","player":0}`, 400, "player is missing", ""},
		{`POST say {"text":"hi","team":"b"}`, 200, "{}", "say 0 2 hi\n"},
		{`POST teleport {"player":2,"feet":[1,-2,3.5]}`, 200, "{}", "move 2 1 -2 3.5\n"},
		{`POST map {"map":"valley"}`, 200, "{}", "map valley\n"},
		{`POST drain `, 200, "{}", "drain\n"},
		{`GET drain `, 405, "takes POST", ""},
		{`GET nothing `, 404, "no route", ""},
		{`POST drain {} {}`, 400, "goes on", ""},
		{`POST kick {"player":9}`, 404, "no player has the id 9", ""},
		{`POST kick {"player":"one"}`, 400, "player cannot be that string", ""},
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
			s := newScene(token)
			parts := strings.SplitN(c.request, " ", 3)
			status, answer := s.call(parts[0], "/v1/"+parts[1], "Bearer "+token, parts[2])
			if status != c.status || !strings.Contains(answer, c.answer) || s.done.String() != c.done || (s.log.Len() > 0) != (c.done != "") {
				t.Errorf("%.80s: %d %s did %q and logged %q", c.request, status, answer, &s.done, &s.log)
			}
		})
	}
}
