//go:build cgo

package server_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/internal/ops/adminpage/browsertest"
)

const (
	pageToken  = `an"owner's<token>&of+their:own`
	markupName = `<img src=x onerror=alert(1)>`
	markupLine = `</q><script>document.title="taken"</script> <b>bold</b>`
)

func askPage(t *testing.T, s *server.Server, method, path, body string, login func(r *http.Request)) (*http.Response, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, fmt.Sprint("http://", s.AdminAddr(), path), strings.NewReader(body))
	must(t, err)
	request.Close = true
	request.Header.Set("User-Agent", strings.Repeat("a browser ", 20))
	login(request)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	must(t, err)
	return response, string(answer)
}

func TestThePagesLoginOpensItsFilesAndNoCommand(t *testing.T) {
	s := start(t, server.Config{Admin: "127.0.0.1:0", AdminToken: pageToken})
	for _, c := range []struct {
		method, path, password string
		want                   int
	}{
		{"GET", "/", "", 401}, {"GET", "/", "wrong", 401}, {"GET", "/page/main.js", "", 401}, {"GET", "/page/map.png", "", 401},
		{"GET", "/", pageToken, 200}, {"GET", "/page/map.png", pageToken + " ", 200}, {"GET", "/page/index.html", pageToken, 404},
		{"GET", "/v1/players", pageToken, 401}, {"POST", "/v1/drain", pageToken, 401},
	} {
		response, body := askPage(t, s, c.method, c.path, "", func(r *http.Request) { r.SetBasicAuth("", c.password) }) //nolint:bodyclose // it is closed
		prompts := strings.HasPrefix(response.Header.Get("WWW-Authenticate"), "Basic")
		if response.StatusCode != c.want || prompts != (c.want == 401 && !strings.HasPrefix(c.path, "/v1")) {
			t.Errorf("%+v: %s %v %.100s", c, response.Status, response.Header, body)
		}
	}
}

func TestAnAdminWatchesAndBansInABrowserAndMarkupStaysText(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := start(t, server.Config{
		Name: "<u>Night</u> shift", State: folder, Record: filepath.Join(folder, "match.srep"), FillBots: 12, Admin: "127.0.0.1:0", AdminToken: pageToken,
	})
	conn, err := dial.Open(t.Context(), s.Addr().String(), dial.Options{Name: markupName})
	must(t, err)
	defer conn.Close()
	stepUntil(t, conn, func() bool { return conn.Session().State() == client.Playing })
	must(t, conn.Session().Chat(markupLine))
	var playing sync.WaitGroup
	playing.Go(func() {
		for ; conn.Session().Ending() == nil; time.Sleep(5 * time.Millisecond) {
			conn.Step(time.Since(origin))
		}
	})
	defer playing.Wait()
	defer s.Close()

	tab := browsertest.Start(t)
	open := func(token string) {
		tab.Open((&url.URL{Scheme: "http", User: url.UserPassword("me", token), Host: s.AdminAddr().String()}).String())
	}
	open(pageToken)
	tab.Await(browsertest.Find("h1", "<u>Night</u> shift"))
	tab.Await(browsertest.Find("#events q", markupLine))
	tab.Await(`document.querySelectorAll("#rows tr").length == 12`)
	// The map has the level in grey, and players in both teams' colours.
	tab.Await(`{
		const map = document.getElementById("map"), seen = new Set();
		const pixels = map.getContext("2d").getImageData(0, 0, map.width, map.height).data;
		for (let i = 0; i < pixels.length; i += 4) seen.add(pixels.slice(i, i + 3).join());
		seen.has("106,169,255") && seen.has("255,123,107") && [...seen].filter(c => /^(\d+),\1,\1$/.test(c)).length > 20
	}`)
	tab.Click("#events button", "replay")
	tab.Await(browsertest.Find("#events code", `--replay "match.srep" --tick `))

	tab.Click("#rows td", markupName)
	tab.Click("#selected-actions button", "Ban")
	tab.Type("reason", "<i>markup</i>")
	tab.Type("for", "a week")
	tab.Click("#command-run", "Ban")
	tab.Await(browsertest.Find("#command-answer.failed", "a week"))
	tab.Eval(`document.querySelector("input[name=for]").value = "7d"`)
	tab.Click("#command-run", "Ban")
	playing.Wait()
	if ending := conn.Session().Ending().Error(); !strings.Contains(ending, "<i>markup</i>") || !strings.Contains(ending, "until") {
		t.Errorf("the player was told %q", ending)
	}
	tab.Click("#command-close", "")
	tab.Await(browsertest.Find("#events .alarm", "sanction ban"))
	tab.Click("#tabs button", "Bans")
	tab.Click("#rows td", "<i>markup</i>")
	tab.Click("#selected-actions button", "Unban")
	tab.Click("#command-run", "Unban")
	tab.Await(browsertest.Find("#events .alarm", "sanction unban"))
	tab.Click("#command-close", "")
	tab.Await(browsertest.Find("#list-note", "None."))
	if made := tab.Eval(`document.querySelectorAll("body :is(img, script, u, i), q *").length`); made != 0.0 {
		t.Errorf("users' text made %v elements", made)
	}

	if trouble := tab.Eval(`document.getElementById("trouble").textContent`); trouble != "" {
		t.Errorf("the page says %q", trouble)
	}

	// A viewer sees no positions, evidence, addresses or commands, and nothing more once removed.
	asOwner := func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+pageToken) }
	_, added := askPage(t, s, "POST", "/v1/add-admin", `{"name": "guest", "role": "viewer"}`, asOwner) //nolint:bodyclose // it is closed
	var viewer struct{ Token string }
	must(t, json.Unmarshal([]byte(added), &viewer))
	first := tab
	tab = browsertest.Start(t)
	open(viewer.Token)
	tab.Await(browsertest.Find("#admin", "guest (viewer)"))
	if tab.Eval(`!!document.querySelector("#server-actions button") || ["map", "events"].some(id => document.getElementById(id).checkVisibility())`) != false {
		t.Error("a viewer is offered more than the lists")
	}
	askPage(t, s, "POST", "/v1/remove-admin", `{"name": "guest"}`, asOwner) //nolint:bodyclose // it is closed
	tab.Await(browsertest.Find("#trouble", "log in"))

	for _, tab := range []*browsertest.Tab{first, tab} {
		for _, address := range tab.Requests {
			if !strings.Contains(address, s.AdminAddr().String()+"/") {
				t.Errorf("the page asked for %s", address)
			}
		}
		if len(tab.Errors) > 0 {
			t.Errorf("the browser reports %q", tab.Errors)
		}
	}
}
