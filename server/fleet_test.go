//go:build cgo

package server

import (
	"context"
	"crypto/ed25519"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/fleet/agones/agonestest"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
	"github.com/salient-net/salient/server/mode"
)

const fleetSecret = "a-secret-credential-of-some-length"

// A site is a stand-in for a lobby, over TLS and with a clock that is a day slow, and the servers that join it.
type site struct {
	t       *testing.T
	folder  string
	url     string
	key     ed25519.PrivateKey
	down    atomic.Bool
	endGame atomic.Bool
	// freeze holds the tick loop up while it is locked.
	freeze sync.Mutex
	conns  []*dial.Conn
	began  time.Time

	mu       sync.Mutex
	beat     lobbyclient.Heartbeat
	redeemed []string
	stored   []lobby.Match
	left     int
	log      strings.Builder
}

func newSite(t *testing.T) *site {
	s := &site{t: t, folder: t.TempDir(), key: ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), began: time.Now()}
	server := httptest.NewTLSServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	s.check(os.WriteFile(filepath.Join(s.folder, "ca.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	s.check(os.WriteFile(filepath.Join(s.folder, "credential"), []byte(fleetSecret+"\n"), 0o600))
	return s
}

func (s *site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) now() time.Time { return time.Now().Add(-24 * time.Hour) }

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var answer any
	switch in := json.NewDecoder(r.Body); {
	case s.down.Load() || r.Header.Get("Authorization") != "Bearer "+fleetSecret:
		w.WriteHeader(http.StatusServiceUnavailable)
	case r.URL.Path == "/v1/fleet/heartbeat" && in.Decode(&s.beat) == nil:
		s.redeemed = append(s.redeemed, s.beat.Redeemed...)
		answer = lobbyclient.Reply{ServerID: lobbyclient.ServerID(fleetSecret, s.beat.Instance), Keys: [][]byte{s.key.Public().(ed25519.PublicKey)}, NowMs: s.now().UnixMilli()}
	case r.URL.Path == "/v1/fleet/results":
		var result lobby.Match
		_ = in.Decode(&result)
		s.stored = append(s.stored, result)
		answer = lobbyclient.Receipt{ID: result.ID}
	case r.URL.Path == "/v1/fleet/farewell":
		s.left++
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *site) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(line)
}

// Tick is the mode of the site's servers.
func (s *site) Tick(m *mode.Match) {
	s.freeze.Lock()
	defer s.freeze.Unlock()
	if m.State.Phase == match.Playing && s.endGame.Load() {
		m.End(sim.TeamB)
	}
}

// start runs a server. It returns a function that acts as SIGTERM, and one that waits for the exit.
func (s *site) start(environ []string, args ...string) (signal func(), wait func() error) {
	ctx, stop := context.WithCancel(s.t.Context())
	var err error
	var ended atomic.Bool
	kind := mode.Kind{Name: "test", New: func(*sim.World, mode.Settings) (mode.Mode, error) { return s, nil }}
	go func() {
		defer ended.Store(true)
		err = run(ctx, Config{Mode: kind}, append([]string{
			"--listen=127.0.0.1:0", "--map=courtyard", "--admin=off", "--state=" + s.folder, "--region=eu", "--lobby=" + s.url,
			"--lobby-ca=" + filepath.Join(s.folder, "ca.pem"), "--lobby-credential-file=" + filepath.Join(s.folder, "credential"),
			"--match-min-players=1", "--match-warmup-s=0", "--match-results-s=1", "--flush-wait=100ms",
		}, args...), environ, io.Discard, s)
	}()
	return stop, func() error {
		s.t.Helper()
		s.until("the server exits", ended.Load)
		return err
	}
}

// until steps the clients until a condition, which it tests under the lock, holds. Its deadline only keeps a
// failure from hanging.
func (s *site) until(what string, done func() bool) {
	s.t.Helper()
	for began := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		for _, conn := range s.conns {
			conn.Step(time.Since(s.began))
		}
		s.mu.Lock()
		ok, log := done(), s.log.String()
		s.mu.Unlock()
		if ok {
			return
		} else if time.Since(began) > time.Minute {
			s.t.Fatalf("still waiting until %s:\n%s", what, log)
		}
	}
}

func (s *site) logged(pattern string) (last string) {
	s.t.Helper()
	wanted := regexp.MustCompile(pattern)
	s.until("the log has "+pattern, func() bool {
		found := wanted.FindStringSubmatch(s.log.String())
		if found != nil {
			last = found[len(found)-1]
		}
		return found != nil
	})
	return last
}

func (s *site) listedAs(state lobbyclient.State) (beat lobbyclient.Heartbeat) {
	s.t.Helper()
	s.until("it is "+string(state), func() bool {
		beat = s.beat
		return beat.State == state
	})
	return beat
}

// visit returns a session that is in the match, or has been refused. With no account it has no ticket.
func (s *site) visit(account string) *client.Session {
	s.t.Helper()
	options := dial.Options{Name: "visitor"}
	if account != "" {
		var err error
		options.Ticket, err = ticket.Sign(s.key, ticket.Claims{
			ID: "for-" + account, Server: s.logged(`server_id=(\w+)`), Player: account, Name: account, Team: sim.TeamB, Expires: s.now().Add(time.Minute),
		})
		s.check(err)
	}
	conn, err := dial.Open(s.t.Context(), s.logged(`listening address=(\S+)`), options)
	s.check(err)
	s.t.Cleanup(func() { conn.Close() })
	s.conns = append(s.conns, conn)
	s.until("the server has answered", func() bool { return conn.Session().State() >= client.Playing })
	return conn.Session()
}

func TestAMatchOutlastsItsLobbyAndTheNextStartSendsItsResult(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	signal, wait := s.start(nil, "--public-address=play.example.com", "--metrics=127.0.0.1:0")
	beat := s.listedAs(lobbyclient.Open)
	if beat.Address != "play.example.com:"+s.logged(`listening address=\S+:(\d+)`) || beat.Key != s.logged(`key=(\w+)`) || beat.Region != "eu" || beat.Map != "courtyard" {
		t.Errorf("got %+v", beat)
	}
	s.down.Store(true)
	if ending := s.visit("").Ending(); ending == nil || ending.Reason != client.TicketMissing {
		t.Errorf("with no ticket: %v", ending)
	}
	ann := s.visit("ann")
	s.endGame.Store(true)
	s.until("the results are shown", func() bool { return ann.Match().Phase == match.Results })
	if waiting, _ := filepath.Glob(filepath.Join(s.folder, "results", "*.json")); len(waiting) != 1 {
		t.Errorf("on disk: %q", waiting)
	}
	response, err := http.Get("http://" + s.logged(`serving metrics" at=(\S+)`) + "/metrics")
	s.check(err)
	metrics, _ := io.ReadAll(response.Body)
	response.Body.Close()
	if !strings.Contains(string(metrics), "\nsalient_results_queued 1\n") {
		t.Errorf("the metrics:\n%s", metrics)
	}
	signal()
	s.check(wait())

	s.down.Store(false)
	signal, wait = s.start(nil)
	s.until("it has registered anew, and sent the result", func() bool { return s.beat.Instance != beat.Instance && len(s.stored) > 0 })
	signal()
	s.check(wait())
	if len(s.stored) != 1 || s.left != 1 || strings.Contains(s.log.String(), fleetSecret) {
		t.Fatalf("%d farewells, %+v, and the log:\n%s", s.left, s.stored, &s.log)
	}
	if got := s.stored[0]; got.ID != s.logged(`finished" match=(\w+) lines=1 `) || got.Winner != sim.TeamB || got.Lines[0].PlayerID != "ann" || got.EndedAt.After(s.now()) {
		t.Errorf("got %+v", got)
	}
}

func TestAMatchThatIsCutShortIsReportedAsUnfinished(t *testing.T) {
	t.Parallel()
	s, token := newSite(t), strings.Repeat("t", 16)
	signal, wait := s.start(nil, "--admin=127.0.0.1:0", "--admin-token="+token)
	ann := s.visit("ann")
	s.until("the match is in play", func() bool { return ann.Match().Phase == match.Playing })

	admin, err := lobby.NewEndpoint("http://"+s.logged(`admin.* at=(\S+)`), nil)
	s.check(err)
	s.check(admin.Call(t.Context(), http.MethodPost, "/v1/map", token, map[string]string{"map": "courtyard"}, nil))
	s.until("the first result is sent", func() bool { return len(s.stored) == 1 })
	bob := s.visit("bob")
	s.until("the next match is in play", func() bool { return bob.Match().Phase == match.Playing })
	signal()
	s.check(wait())
	// Stopping waits only briefly for the lobby, and the next start sends the results that were left.
	signal, wait = s.start(nil)
	s.until("the second is sent", func() bool { return s.stored[len(s.stored)-1].ID != s.stored[0].ID })
	signal()
	s.check(wait())

	for account, got := range map[string]lobby.Match{"ann": s.stored[0], "bob": s.stored[len(s.stored)-1]} {
		if !got.Unfinished || got.Winner != sim.NoTeam || !slices.ContainsFunc(got.Lines, func(l lobby.Line) bool { return l.PlayerID == account }) {
			t.Errorf("the match of %s is %+v", account, got)
		}
	}
}

func TestAMapWithAMarkOfDirectionInItsNameIsReportedAsTheLobbyAccepts(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	floor := geom.Triangle{A: geom.Vec3{X: -50, Z: -50}, B: geom.Vec3{Z: 50}, C: geom.Vec3{X: 50, Z: -50}}
	baked, err := level.Bake(level.Source{Name: "נמל\u200f", Faces: []level.Face{{Triangle: floor}}, Spawns: []level.Spawn{{}}})
	s.check(err)
	path := filepath.Join(s.folder, "harbour.smap")
	s.check(os.WriteFile(path, baked.Encode(), 0o600))
	s.endGame.Store(true)
	signal, wait := s.start(nil, "--map="+path)
	beat := s.listedAs(lobbyclient.Open)
	s.visit("ann")
	s.until("the result is sent", func() bool { return len(s.stored) > 0 })
	signal()
	s.check(wait())
	if beat.Map != "נמל\ufffd" || s.stored[0].Map != beat.Map {
		t.Errorf("the heartbeat has %+q, and the result %+q", beat.Map, s.stored[0].Map)
	}
}

// podWith returns the variables of a pod that has a sidecar.
func podWith(t *testing.T, cluster *agonestest.Sidecar) []string {
	sidecar := httptest.NewServer(cluster)
	t.Cleanup(sidecar.Close)
	address, _ := url.Parse(sidecar.URL)
	return []string{"AGONES_SDK_HTTP_PORT=" + address.Port()}
}

func TestUnderAgonesAStuckServerDoesNotWaitForADrain(t *testing.T) {
	t.Parallel()
	s, cluster := newSite(t), agonestest.New("Allocated")
	signal, wait := s.start(podWith(t, cluster))
	s.visit("ann")
	s.freeze.Lock()
	thaw := sync.OnceFunc(s.freeze.Unlock)
	defer thaw()
	time.Sleep(2 * superviseInterval) // so that all who want the server's lock wait for it
	signal()
	if err := wait(); err == nil || !strings.Contains(err.Error(), "stuck") {
		t.Errorf("got %v", err)
	}
	thaw()
	s.until("all has closed", func() bool { return cluster.Get().State == "Shutdown" })
}

func TestUnderAgonesASignalLetsTheMatchEndAndItsResultArrive(t *testing.T) {
	t.Parallel()
	s, cluster := newSite(t), agonestest.New("Scheduled")
	signal, wait := s.start(podWith(t, cluster))
	s.until("it is ready", func() bool { return cluster.Get().State == "Ready" })
	s.listedAs(lobbyclient.Standby)
	cluster.Change(func(g *agonestest.GameServer) { g.State = "Allocated" })
	if beat := s.listedAs(lobbyclient.Open); beat.Address != "203.0.113.7:7042" {
		t.Errorf("got %+v", beat)
	}
	ann := s.visit("ann")
	signal()
	if beat := s.listedAs(lobbyclient.Draining); !slices.Equal(beat.Teams, []int{0, 1}) || !slices.Equal(s.redeemed, []string{"for-ann"}) || beat.ClockMs > s.now().UnixMilli() || ann.Ending() != nil {
		t.Errorf("%+v after %q; the player: %v", beat, s.redeemed, ann.Ending())
	}
	s.down.Store(true)
	s.endGame.Store(true)
	s.logged("may be lost")
	if cluster.Get().State != "Allocated" {
		t.Error("it gave up its disk with a result on it")
	}
	s.down.Store(false)
	s.check(wait())
	if len(s.stored) != 1 || cluster.Get().State != "Shutdown" {
		t.Errorf("%+v, with %+v", cluster.Get(), s.stored)
	}
}

func TestAWrongLobbySettingIsNamedAndNoSecretIsShown(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("short", []byte("secret"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("hollow", []byte("-----BEGIN secret"), 0o600); err != nil {
		t.Fatal(err)
	}
	const good = "--lobby=https://127.0.0.1:1 --lobby-credential=" + fleetSecret
	for args, want := range map[string]string{
		"--lobby=http://127.0.0.1:1":                                 "--lobby needs lobby_credential",
		"--lobby-credential=" + fleetSecret:                          "--lobby-credential needs lobby",
		"--lobby=http://me:secret@127.0.0.1:1":                       "--lobby: a lobby's address is",
		"--lobby=http://127.0.0.1:1 --lobby-credential=secret":       "--lobby-credential must be 16 to 256",
		"--lobby=http://127.0.0.1:1 --lobby-credential-file=short":   "short: the credential must be",
		"--lobby=http://192.0.2.1 --lobby-credential=" + fleetSecret: "in clear: use https://",
		good + " secret":                        "belongs to no flag",
		good + " --lobby-credential-file=short": "keep one",
		good + " --lobby-ca=short":              "short is not PEM",
		good + " --lobby-ca=hollow":             "hollow has no certificate",
		good + " --public-address=host:0":       "--public-address is",
		good + " --public-address=::":           "--public-address is",
		good + " --public-address=http://host":  "--public-address is",
		good + " --max-players=1":               "at least 2",
	} {
		if _, _, err := runStopped(t, nil, strings.Fields("--check "+args)...); err == nil || !strings.Contains(err.Error(), want) || regexp.MustCompile(`secret\b`).MatchString(err.Error()) {
			t.Errorf("%s gave %v", args, err)
		}
	}
	if out, _, err := runStopped(t, nil, strings.Fields("--check "+good)...); err != nil || strings.Contains(out, "secret") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestHeartbeatsNameThePlayersWhomTheServersOwnBansKeepOut(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	ann, bob := lobbyclient.NewID(), lobbyclient.NewID()
	file := filepath.Join(s.folder, "bans.toml")
	s.check(os.WriteFile(file, []byte("version = 2\n[[ban]]\nidentity = 'account:"+ann+"'"), 0o600))
	signal, wait := s.start(nil)
	s.listedAs(lobbyclient.Open)
	s.visit(ann)
	s.until("the one who was turned away is named", func() bool { return slices.Equal(s.beat.Barred, []string{ann}) })
	s.visit(bob)
	s.check(os.WriteFile(file, []byte("version = 2\n[[ban]]\nreason = 'rude'\nidentity = 'account:"+bob+"'"), 0o600))
	s.until("only the one who was put out is named", func() bool { return slices.Equal(s.beat.Barred, []string{bob}) })
	signal()
	s.check(wait())
}
