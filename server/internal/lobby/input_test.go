package lobby_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

// edited is the JSON of a good request with one piece replaced.
func edited(good any, old, bad string) string {
	text := string(must(json.Marshal(good)))
	if !strings.Contains(text, old) {
		panic(old + " is not in " + text)
	}
	return strings.Replace(text, old, bad, 1)
}

func TestBadInputIsNamedAndWritesNothing(t *testing.T) {
	onBoth(t, func(s *scene) {
		p := s.player()
		beat := s.server(8, func(v *server) { v.Address = "127.0.0.1:7777" }).Heartbeat
		long := strings.Repeat("é", 40)
		beat.Instance = lobbyclient.NewID()
		beat.Sequence = 1
		m := match(line(p.ID, 1, 5), line("", 2, 7))
		crowded := match(make([]lobby.Line, lobbyclient.MaxLines+1)...)
		studio := must(s.store().NewCredential(ctx, store.StudioRole, "login"))
		before := s.dump()
		for _, c := range []struct {
			request, body string
			status        int
			field         string
		}{
			{"POST /v1/guests", ``, 400, "body"},
			{"POST /v1/guests", `null`, 400, "body"},
			{"POST /v1/guests", `{"name":"a"`, 400, "body"},
			{"POST /v1/guests", `{"name":"a"} {}`, 400, "body"},
			{"POST /v1/guests", "{\"name\":\"\xe9\"}", 400, "body"},
			{"POST /v1/guests", `{"name":"` + strings.Repeat("a", 5000) + `"}`, 413, "body"},
			{"POST /v1/guests", `{}`, 400, "name"},
			{"POST /v1/guests", `{"name":7}`, 400, "name"},
			{"POST /v1/guests", `{"name":"a\u0000"}`, 400, "name"},
			{"POST /v1/guests", `{"nick":"a"}`, 400, "nick"},
			{"POST /v1/session", `{"id":"\u0000","secret":"x"}`, 400, "id"},
			{"POST /v1/session", `{"id":"` + p.ID + `"}`, 400, "secret"},
			{"POST /v1/studio/sessions", `{"name":"a"}`, 400, "subject"},
			{"POST /v1/studio/sessions", `{"subject":"a\u0000","name":"a"}`, 400, "subject"},
			{"POST /v1/studio/sessions", `{"subject":"a"}`, 400, "name"},
			{"PATCH /v1/profile", `{"name":"Fine","cosmetics":"` + long + `"}`, 400, "cosmetics"},
			{"PATCH /v1/profile", `{"loadout":"a\nb"}`, 400, "loadout"},
			{"PATCH /v1/profile", `{"name":" "}`, 400, "name"},
			{"POST /v1/party/members", `{"code":"ABCDE\u0000GHIJ"}`, 400, "code"},
			{"POST /v1/party/members", `{"code":"ABCDEFGHIJ"}`, 404, "code"},
			{"DELETE /v1/party/members/%00", ``, 400, "id"},
			{"POST /v1/queue", `{}`, 400, "version.protocol"},
			{"POST /v1/queue", `{"version":{"protocol":1.5}}`, 400, "version.protocol"},
			{"POST /v1/queue", edited(anywhere, `"1.0"`, `"`+long+`"`), 400, "version.game"},
			{"POST /v1/queue", edited(anywhere, `"region":""`, `"region":"\u0000"`), 400, "region"},
			{"POST /v1/servers/" + p.ID + "/join", ``, 404, "id"},
			{"GET /v1/servers?limit=0", ``, 400, "limit"},
			{"GET /v1/servers?limit=x", ``, 400, "limit"},
			{"GET /v1/servers?locked=yes", ``, 400, "locked"},
			{"GET /v1/servers?cursor=x", ``, 400, "cursor"},
			{"GET /v1/servers?mode=a&mode=b", ``, 400, "mode"},
			{"GET /v1/servers?regoin=eu", ``, 400, "regoin"},
			{"GET /v1/servers?%zz", ``, 400, "query"},
			{"GET /v1/leaderboard?by=name%3B", ``, 400, "by"},
			{"GET /v1/leaderboard?cursor=1_1_%00", ``, 400, "cursor"},
			{"GET /v1/players/" + m.ID, ``, 404, "id"},
			{"GET /v1/players/" + m.ID + "/matches", ``, 404, "id"},
			{"GET /v1/matches/" + m.ID, ``, 404, "id"},
			{"GET /v2//servers", ``, 404, ""},
			{"PUT /v1/queue", ``, 405, ""},
			{"POST /v1/fleet/heartbeat", edited(beat, `"open"`, `"gone"`), 400, "state"},
			{"POST /v1/fleet/heartbeat", edited(beat, `:7777`, `:0`), 400, "address"},
			{"POST /v1/fleet/heartbeat", edited(beat, `127.0.0.1`, `a b`), 400, "address"},
			{"POST /v1/fleet/heartbeat", edited(beat, `"key":"ab`, `"key":"`), 400, "key"},
			{"POST /v1/fleet/heartbeat", edited(beat, `"capacity":8`, `"capacity":9999`), 400, "capacity"},
			{"POST /v1/fleet/heartbeat", edited(beat, `[0,0]`, `[0,-1]`), 400, "teams[1]"},
			{"POST /v1/fleet/heartbeat", edited(beat, `{`, `{"redeemed":["x"],`), 400, "redeemed[0]"},
			{"POST /v1/fleet/heartbeat", edited(beat, `{`, `{"redeemed":[`+strings.Repeat(`"x",`, lobbyclient.MaxRedeemed)+`"x"],`), 400, "redeemed"},
			{"POST /v1/fleet/heartbeat", `{"new":` + strings.Repeat("[", 100_000), 400, "body"},
			{"POST /v1/fleet/heartbeat", `{"new":"` + strings.Repeat("a", 2<<20) + `"}`, 413, "body"},
			{"POST /v1/fleet/farewell", `{}`, 400, "instance"},
			{"POST /v1/fleet/results", edited(m, m.ID, "7"), 400, "id"},
			{"POST /v1/fleet/results", edited(m, `"kills":7`, `"kills":-7`), 400, "lines[1].kills"},
			{"POST /v1/fleet/results", edited(m, `"kills":7`, `"kills":"7"`), 400, "lines.kills"},
			{"POST /v1/fleet/results", edited(m, `"winner":1`, `"winner":3`), 400, "winner"},
			{"POST /v1/fleet/results", edited(m, `"ended_at":"`, `"ended_at":"x`), 400, "ended_at"},
			{"POST /v1/fleet/results", edited(crowded, ``, ``), 400, "lines"},
		} {
			method, path, _ := strings.Cut(c.request, " ")
			request := must(http.NewRequest(method, "http://localhost"+path, strings.NewReader(c.body)))
			bearer := p.Token
			if strings.Contains(path, "fleet") {
				bearer = s.credential
			} else if strings.Contains(path, "studio") {
				bearer = studio
			}
			request.Header.Set("Authorization", "Bearer "+bearer)
			response := must(s.RoundTrip(request))
			var got lobby.Error
			check(json.NewDecoder(response.Body).Decode(&got))
			if response.StatusCode != c.status || got.Field != c.field || !strings.Contains(got.Message, c.field) {
				s.Errorf("%s %.80s: %d %+v; want %d about %q", c.request, c.body, response.StatusCode, got, c.status, c.field)
			}
		}
		same(s, "the database", s.dump(), before)
	})
}

func TestTheDensestResultIsRefusedCheaply(t *testing.T) {
	s := newScene(t, newDatabase(t, "sqlite"))
	body := edited(match(lobby.Line{}), `"lines":[`, `"lines":[`+strings.Repeat("{},", 340_000))
	request := httptest.NewRequest("POST", "/v1/fleet/results", strings.NewReader(body))
	answer := httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+s.credential)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s.lobbies[0].ServeHTTP(answer, request)
	runtime.ReadMemStats(&after)
	if count := after.Mallocs - before.Mallocs; !strings.Contains(answer.Body.String(), "the limit is 2048") || count > 100_000 || after.TotalAlloc-before.TotalAlloc > 200<<20 {
		t.Errorf("%d allocations of %d bytes gave %s", count, after.TotalAlloc-before.TotalAlloc, answer.Body)
	}
}
