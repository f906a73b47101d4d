package admin

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/ops/admins"
	"github.com/salient-net/salient/server/internal/ops/bans"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/internal/ops/stream"
)

const (
	token      = "a-token-for-the-tests"
	secretPath = "/srv/private/harbour.smap"
)

// A fixture is a Service on a match that writes down what is done to it.
type fixture struct {
	*Service
	t         *testing.T
	from      string
	players   []Player
	done, log strings.Builder
	// loaded, if set, holds up ChangeMap.
	loaded chan struct{}
	// flush closes the stream, which then has all that was reported.
	flush func()
}

func key(number int) string { return fmt.Sprintf("key:%032x", number) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newScene keeps the bans and the admins in a folder, unless that is empty.
func newScene(t *testing.T, folder string) *fixture {
	t.Helper()
	at, feet := netip.MustParseAddrPort, &[3]float64{12.5, 0, 0}
	s := &fixture{t: t, from: "127.0.0.1:5", players: []Player{
		{ID: 1, Name: "one", Identity: key(1), Address: at("192.0.2.1:5"), Feet: feet},
		{ID: 2, Name: "same house", Identity: key(2), Address: at("192.0.2.1:6")},
		{ID: 3, Name: "three", Identity: key(3), Address: at("192.0.2.3:5")},
		{ID: 4, Name: "filler", Bot: true},
		{ID: 5, Name: "six", Identity: key(5), Address: at("[2001:db8::5]:5")},
	}}
	config := Config{Match: s, Log: slog.New(slog.NewTextHandler(&s.log, nil))}
	var errs [5]error
	config.Bans, errs[0] = bans.Open(folder, config.Log)
	config.Admins, errs[1] = admins.Open(folder, config.Log)
	config.Recent, errs[2] = bans.OpenRecent("", time.Now())
	config.Stream, errs[3] = stream.Open("", stream.Limits{}, config.Log)
	config.Identity, errs[4] = securehttp.NewIdentity("a key")
	check(t, errors.Join(errs[:]...))
	s.flush = sync.OnceFunc(config.Stream.Close)
	t.Cleanup(s.flush)
	config.Recent.See(key(9), "gone", netip.MustParseAddr("192.0.2.9"), time.Now())
	s.Service = New(config)
	s.SetSecrets(token, "rcon-password")
	return s
}

func (s *fixture) record(words ...any) error {
	_, err := fmt.Fprintln(&s.done, words...)
	return err
}

func (s *fixture) Status() Status                       { return Status{Name: "yard"} }
func (s *fixture) Players() []Player                    { return slices.Clone(s.players) }
func (s *fixture) Positions() Positions                 { return Positions{} }
func (s *fixture) Maps() Maps                           { return Maps{Names: []string{"valley", "broken"}} }
func (s *fixture) Votes() []match.Vote                  { return nil }
func (s *fixture) StartMapVote() error                  { return s.record("vote") }
func (s *fixture) Kick(id sim.ID, why string) error     { return s.record("kick", id, why) }
func (s *fixture) Warn(id sim.ID, why, by string) error { return s.record("warn", id, why, by) }
func (s *fixture) SetTeam(id sim.ID, to sim.Team) error { return s.record("team", id, uint8(to)) }
func (s *fixture) Pardon(identity string) error         { return s.record("pardon", identity) }
func (s *fixture) CancelVotes() error                   { return s.record("cancel") }
func (s *fixture) SetNextMap(name string) error         { return s.record("next", name) }
func (s *fixture) Drain()                               { _ = s.record("drain") }
func (s *fixture) Stop()                                { _ = s.record("stop") }

func (s *fixture) ReloadSettings() (settings.Report, error) { return settings.Report{}, nil }

func (s *fixture) Queue() []Waiting {
	return []Waiting{{Place: 1, Name: "patient", Identity: key(8), Address: netip.MustParseAddrPort("192.0.2.8:5")}}
}

func (s *fixture) Say(p sim.ID, t sim.Team, text string) error {
	return s.record("say", p, uint8(t), text)
}

func (s *fixture) Teleport(id sim.ID, to geom.Vec3d) error {
	return s.record("move", id, to.X, to.Y, to.Z)
}

func (s *fixture) ChangeMap(name string) error {
	if s.loaded != nil {
		<-s.loaded
	}
	if name != "valley" {
		return errors.New("no such map at " + secretPath)
	}
	return s.record("map", name)
}

func (s *fixture) EnforceLists() (kicked []Player) {
	for _, p := range s.players {
		if ban, ok := s.Bans.FindBan(p.Identity, p.Address.Addr(), time.Now()); ok {
			_ = s.Kick(p.ID, ban.Notice())
			kicked = append(kicked, p)
		}
	}
	return kicked
}

func (s *fixture) call(method, path, authorization, body string) (int, string) {
	request := httptest.NewRequest(method, path, strings.NewReader(body))
	response := httptest.NewRecorder()
	request.RemoteAddr = s.from
	request.Header.Set("User-Agent", strings.Repeat("x", 200))
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	s.ServeHTTP(response, request)
	return response.Code, response.Body.String()
}

func (s *fixture) line(caller Caller, line string) string {
	reply, _ := s.RunLine(s.t.Context(), caller, line)
	return reply
}

// want runs a line, whose reply must hold some text. It is an error unless that text starts with "error".
func (s *fixture) want(caller Caller, line, text string) {
	s.t.Helper()
	text, fails := strings.CutPrefix(text, "error: ")
	if reply := s.line(caller, line); !strings.Contains(reply, text) || strings.HasPrefix(reply, "error: ") != fails {
		s.t.Errorf("%s: %s\nwant: %s", line, reply, text)
	}
}

// hire adds an admin, and logs them in.
func (s *fixture) hire(name, role string) (caller Caller, token string) {
	s.t.Helper()
	var answer struct{ Token string }
	check(s.t, json.Unmarshal([]byte(s.line(Console(), "add-admin --json "+name+" "+role)), &answer))
	caller, ok := s.LoginRCON(netip.MustParseAddrPort("198.51.100.1:1"), answer.Token)
	if !ok {
		s.t.Fatalf("%s is not let in with %q", name, answer.Token)
	}
	return caller, answer.Token
}

// evidence returns all of it as JSON, once the stream has taken in what was reported.
func (s *fixture) evidence() string {
	s.flush()
	_, body := s.call(http.MethodGet, "/v1/events?limit=1000", "Bearer "+token, "")
	return body
}
