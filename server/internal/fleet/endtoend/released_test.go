//go:build cgo && unix

package endtoend

import (
	"crypto/ed25519"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
)

// released has files that a release's own programs wrote. Its README says how.
const released = "testdata/eba659b"

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	check(t, json.Unmarshal([]byte(text), &value))
	return value
}

// only returns the one file that a pattern matches.
func only(t *testing.T, pattern string) file {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) != 1 {
		t.Fatalf("%s matches %v", pattern, paths)
	}
	return file(paths[0])
}

// holds checks that a JSON value contains everything in an older one. Its objects may have gained keys.
func holds(t *testing.T, path string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			holds(t, path+"."+key, object[key], value)
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(want) {
			t.Fatalf("%s has %d items, and had %d", path, len(list), len(want))
		}
		for i := range want {
			holds(t, fmt.Sprintf("%s[%d]", path, i), list[i], want[i])
		}
	default:
		if got != want {
			t.Errorf("%s is %v, and was %v", path, got, want)
		}
	}
}

// printed runs salient, which must succeed, and returns the JSON that it printed.
func printed(t *testing.T, args ...string) any {
	t.Helper()
	p := start(t, "salient", args...)
	if status := p.status(t, testTimeout); status != 0 {
		t.Fatalf("it ended with %d", status)
	}
	return decode[any](t, p.out.text())
}

// answer returns the body of a successful response, or else nil.
func answer(t *testing.T, url string) any {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	check(t, err)
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(t, err)
	if response.StatusCode != http.StatusOK {
		return nil
	}
	return decode[any](t, string(body))
}

// startReleasedLobby returns the URL of a lobby on an old database, once it has given the answers that it did then.
func startReleasedLobby(t *testing.T, database string) string {
	t.Helper()
	url := start(t, "salient-lobby", "--listen=127.0.0.1:0", "--database", database).log.await(t, `msg=listening url=(\S+) `)
	for route, want := range decode[map[string]any](t, file(released+"/lobby.json").text()) {
		holds(t, route, answer(t, url+route), want)
	}
	return url
}

func TestTheReleasesReplaysShowWhatTheyDid(t *testing.T) {
	t.Parallel()
	const otherSimulation = "the replay plays, but verifying it needs the version that recorded it: it is of simulation 1,"
	for name, verdict := range map[string]string{"yard": otherSimulation, "rubble": otherSimulation, "spectator": "no inputs to verify"} {
		path := filepath.Join(released, "replays", name)
		want := decode[map[string]any](t, file(path+".json").text())
		holds(t, name, printed(t, "replay", "export", path+".srep"), want)
		holds(t, name+".match", printed(t, "replay", "info", "--json", path+".srep"), want["match"])
		verify := start(t, "salient", "replay", "verify", path+".srep")
		if status := verify.status(t, testTimeout); status != 1 || !strings.Contains(verify.log.text(), verdict) {
			t.Errorf("verifying %s ended with %d", name, status)
		}
	}
}

func TestAHostWhoUpgradesKeepsAllThatTheReleaseStored(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS(released)))
	queued := decode[struct{ Match map[string]any }](t, only(t, folder+"/state/results/*").text()).Match
	seat := decode[lobby.Placement](t, file(folder+"/seat.json").text())
	guest := decode[lobby.Guest](t, only(t, folder+"/guests/*/1.json").text())

	url := startReleasedLobby(t, folder+"/lobby.db")
	account := clientOf(t, url)
	_, err := account.SignIn(t.Context(), guest)
	check(t, err)

	s := start(t, "salient-server", "--config", folder+"/server.toml", "--listen=127.0.0.1:0", "--admin=127.0.0.1:0",
		"--lobby", url, "--lobby-credential-file", folder+"/server.credential")
	serverID := s.log.await(t, `server_id=(\w+)\s`)
	admin := []string{"admin", "--json", "--token-file", folder + "/state/admin.token", "--server", s.log.await(t, `serving the admin API" at=(\S+)`)}
	holds(t, "status", printed(t, append(admin, "status")...), map[string]any{"name": "Zoë's yard", "map": "yard", "slots": 6.0, "key": seat.Key})
	holds(t, "bans", printed(t, append(admin, "bans")...), decode[any](t, `{"bans": [
		{"address": "192.0.2.7/32", "reason": "team killing", "since": "2026-12-31T17:05:08Z"},
		{"address": "198.51.100.0/24", "reason": "a \"quoted\" reason", "until": "2126-12-07T17:05:08Z"}]}`))

	route := fmt.Sprint(url, "/v1/matches/", queued["id"])
	until(t, "the queued result has come", func() bool { return answer(t, route) != nil })
	holds(t, "the queued result", answer(t, route), queued)

	checkReleasedTicket(t, folder+"/lobby.db", seat, guest.ID)
	if refused := joinWith(t, account, serverID, t.TempDir()); refused.Ending() == nil || refused.Ending().Reason != client.BadResource {
		t.Errorf("a player without the manifest's file ended with %v", refused.Ending())
	}
	session := joinWith(t, account, serverID, folder+"/game")
	if session.State() != client.Playing {
		t.Fatal(session.Ending())
	}
	yard := session.Level()
	if got := fmt.Sprint(yard.TriangleCount(), yard.Bounds(), len(yard.Spawns())); got != fmt.Sprint(24, geom.Box{Min: geom.V(-20, -1, -20), Max: geom.V(20, 2, 20)}, 2) {
		t.Errorf("the map's triangles, bounds and spawn points are %s", got)
	}
	if fences := yard.Fixtures().Destructibles; len(fences) != 1 || fences[0].Name != "fence" || fences[0].Center.Y != 0.75 {
		t.Errorf("the map's destructibles are %+v", fences)
	}
	if rifle := session.Rules().Weapons[0]; rifle.Name != "rifle" || rifle.Magazine != 25 || len(session.Rules().Loadouts) != 5 {
		t.Errorf("the rules have %+v, and %d loadouts", rifle, len(session.Rules().Loadouts))
	}
}

// checkReleasedTicket reads the ticket as a server would, with the key that the migrated database has. It has long expired.
func checkReleasedTicket(t *testing.T, path string, seat lobby.Placement, player string) {
	t.Helper()
	db, err := sql.Open("sqlite", "file:"+path+"?_pragma=busy_timeout(60000)")
	check(t, err)
	defer db.Close()
	var digits string
	check(t, db.QueryRowContext(t.Context(), `SELECT seed FROM signing_keys`).Scan(&digits))
	seed, err := hex.DecodeString(digits)
	check(t, err)
	key, _ := ed25519.NewKeyFromSeed(seed).Public().(ed25519.PublicKey)
	claims, err := ticket.Verify([]ed25519.PublicKey{key}, seat.Ticket)
	check(t, err)
	if claims.Server != seat.ServerID || claims.Player != player || claims.Name != "Player" || claims.Team != seat.Team || claims.Expires.UnixMilli() != 1798736785643 {
		t.Errorf("the ticket says %+v", claims)
	}
}

// joinWith returns the session of a player who has a folder of files, once it is in the match or has ended.
func joinWith(t *testing.T, account *lobby.Client, serverID, files string) *client.Session {
	t.Helper()
	seat, err := account.Join(t.Context(), serverID)
	check(t, err)
	conn, err := dial.Open(t.Context(), seat.Address, dial.Options{Ticket: seat.Ticket, Resources: manifest.Files{FS: os.DirFS(files)}})
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	began := time.Now()
	until(t, "the server has answered", func() bool {
		conn.Step(time.Since(began))
		return conn.Session().State() >= client.Playing
	})
	return conn.Session()
}
