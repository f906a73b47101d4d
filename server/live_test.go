//go:build cgo

package server

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/mode"
)

// A liveServer reads s.toml in a working folder with two small maps, and has one player.
type liveServer struct {
	*Server
	t      *testing.T
	log    *site
	player *dial.Conn
	began  time.Time
}

func startLive(t *testing.T, file string) *liveServer {
	t.Helper()
	inFolderWith(t, map[string]string{
		"s.toml": file, "a.smap": flatMap(t, "a"), "b.smap": flatMap(t, "b"), "moon.toml": "version = 2\n[movement]\ngravity_mps2 = 3.0\n",
	})
	l := &liveServer{t: t, log: &site{t: t}, began: time.Now()}
	level := new(slog.LevelVar)
	config := Config{Listen: "127.0.0.1:0", Admin: settings.Off, Log: slog.New(slog.NewTextHandler(l.log, &slog.HandlerOptions{Level: level}))}
	source := commandSource(config, []string{"--config", "s.toml"}, nil, io.Discard)
	request, compiled, err := source.read()
	l.check(err)
	setup, err := source.setUp(request, compiled)
	l.check(err)
	p := &process{setup: setup, level: level}
	l.check(p.start())
	l.Server = p.server
	t.Cleanup(func() { l.Close() })
	l.player, err = dial.Open(t.Context(), l.Addr().String(), dial.Options{Name: "stayer", Password: request.Password})
	l.check(err)
	t.Cleanup(func() { l.player.Close() })
	l.until("the player is in", func() bool { return true })
	return l
}

func (l *liveServer) check(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

// until fails if the player is dropped meanwhile.
func (l *liveServer) until(what string, done func() bool) {
	l.t.Helper()
	session := l.player.Session()
	for start := time.Now(); session.State() != client.Playing || !done(); time.Sleep(2 * time.Millisecond) {
		l.player.Step(time.Since(l.began))
		if session.Ending() != nil || time.Since(start) > time.Minute { // the deadline only keeps a failure from hanging
			l.t.Fatalf("still waiting until %s; the player's ending is %v", what, session.Ending())
		}
	}
}

func (l *liveServer) reloadWith(file string) (ReloadReport, error) {
	l.check(os.WriteFile("s.toml", []byte(file), 0o600))
	return l.ReloadSettings()
}

func (l *liveServer) mustReload(file string, newMatch bool, lines ...string) {
	l.t.Helper()
	report, err := l.reloadWith(file)
	if err != nil || report.NewMatch != newMatch {
		l.t.Fatalf("the reload gave %v, %v", report, err)
	}
	wantAll(l.t, report.String(), lines...)
}

// playNext goes on as at the end of a match, and returns what the player has in the next.
func (l *liveServer) playNext() string {
	l.t.Helper()
	session := l.player.Session()
	was := session.ID()
	l.mu.Lock()
	from := l.rotation.position()
	l.mu.Unlock()
	l.startNextMatch(from)
	l.until("the next match", func() bool { return session.ID() != was && session.Match().Mode == l.Status().Mode })
	return fmt.Sprint(session.Level().Name(), " ", session.Match().Mode, " ", session.World().Rules().Movement.GravityMps2 == 3)
}

func TestEverySettingThatAppliesNowHasAHook(t *testing.T) {
	s := startLive(t, "map = 'a.smap'")
	for _, key := range s.source.settings().Keys(settings.Now) {
		serves := func(hook reloadHook) bool { return slices.ContainsFunc(hook.keys, settings.Change{Key: key}.Within) }
		if !slices.ContainsFunc(s.source.hooks, serves) {
			t.Errorf("a reload would report %s as in effect, and no part has called onReload for it", key)
		}
	}
}

func TestAReloadChangesARunningMatchAndEndsNothing(t *testing.T) {
	const fixed = "map = 'a.smap'\nwatch = '127.0.0.1:0'\nwatch_delay = '1s'\n"
	s := startLive(t, fixed+"name = 'day'\npassword = 'secret-1'\nfill_bots = 2")
	id := s.player.Session().ID()
	s.mustReload(fixed+"name = 'night'\npassword = 'secret-2'\nfill_bots = 5\nbot_skill = 'hard'\ndown_kbps = 60\nverbose = true\nworkers = 3", false,
		`name changed from "day" to "night": in effect now`, "password changed: in effect now", "workers changed from 0 to 3: needs a restart")
	s.until("the bots have come", func() bool { return s.Status().Bots == 4 })
	s.mu.Lock()
	kbps := s.session.DownKbps(id)
	s.mu.Unlock()
	if s.Status().Name != "night" || s.player.Session().ID() != id || kbps > 60 {
		t.Errorf("%+v; the player has %d kbps, and id %v after %v", s.Status(), kbps, s.player.Session().ID(), id)
	}
	for password, want := range map[string]client.State{"secret-1": client.Closed, "secret-2": client.Playing} {
		conn, err := dial.Open(t.Context(), s.Addr().String(), dial.Options{Name: password[7:] + "st", Password: password})
		s.check(err)
		s.until("the newcomer has an answer", func() bool {
			conn.Step(time.Since(s.began))
			return conn.Session().State() >= client.Playing
		})
		request, err := http.NewRequestWithContext(t.Context(), http.MethodHead, "http://"+s.log.logged(`may watch" address=(\S+)`), nil)
		s.check(err)
		response, err := securehttp.Do(request, securehttp.Spectators, password)
		mayWatch := err == nil && response.StatusCode == http.StatusOK
		if err == nil {
			response.Body.Close()
		}
		if got := conn.Session().State(); got != want || mayWatch != (want == client.Playing) {
			t.Errorf("with %s, a player is %v, and a spectator let in: %t", password, got, mayWatch)
		}
		conn.Close()
	}
	s.log.logged(`(level=DEBUG)`)
	s.log.logged(`level=WARN msg="setting changed" key=workers applies=(restart)`)
	s.check(s.Close())
	if log := s.log.log.String(); strings.Contains(log, "secret-") {
		t.Errorf("the log shows a password:\n%s", log)
	}
}

func TestABadFileChangesNothingAtAll(t *testing.T) {
	const good = "rotation = ['a.smap', 'b.smap']\n"
	s := startLive(t, good)
	before := s.source.settings()
	const edits = "name = 'new'\nfill_bots = 3\n"
	for want, file := range map[string]string{
		"s.toml:4: down_kbps is 7":      edits + good + "down_kbps = 7",
		"s.toml:3: rotation: ":          edits + "rotation = ['a.smap', 'typo.smap']",
		"s.toml:3: rules: ":             edits + "rotation = [{map = 'a.smap', rules = 'none.toml'}]",
		"s.toml:4: map: ":               edits + good + "map = 'typo.smap'",
		"s.toml:4: this line is not TO": edits + good + "[match",
	} {
		if _, err := s.reloadWith(file); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	s.source.onReload(func(*reloading) error { return io.ErrUnexpectedEOF })
	if _, err := s.reloadWith(edits + good); err == nil {
		t.Error("a part's refusal did not stop the reload")
	}
	if status := s.Status(); status.Name != DefaultName || s.source.settings() != before || s.NextMap().Name != "b" {
		t.Errorf("%+v, with %v next", status, s.NextMap())
	}
}

func TestAPlayerFollowsARotationOfModesAndRules(t *testing.T) {
	const rotation = "rotation = ['a.smap', {map = 'a.smap', mode = 'free_for_all', rules = 'moon.toml', fill_bots = 3}, 'b.smap']\n"
	s := startLive(t, rotation)
	s.mu.Lock()
	candidates := s.rotation.candidates(5)
	s.mu.Unlock()
	if got := fmt.Sprint(candidates, s.Rotation()); got != "[a_free_for_all b] [{a a.smap deathmatch true false} {a_free_for_all a.smap free_for_all false true} {b b.smap deathmatch false false}]" {
		t.Error(got)
	}
	want := func(match string) {
		t.Helper()
		if got := s.playNext(); got != match {
			t.Fatalf("the player has %q, want %q", got, match)
		}
	}
	want("a free_for_all true")
	s.until("the entry's bots have come", func() bool { return s.Status().Bots == 2 })
	want("b deathmatch false")
	s.until("they have gone", func() bool { return s.Status().Bots == 0 })

	if err := s.SetNextMap("nowhere"); !strings.Contains(fmt.Sprint(err), "the rotation has a, a_free_for_all, b") {
		t.Errorf("a next map that does not exist: %v", err)
	}
	s.check(s.SetNextMap("a_free_for_all"))
	want("a free_for_all true")
	if next := s.NextMap(); next.Name != "b" {
		t.Errorf("after a chosen entry comes %v", next)
	}

	// An edit to the entry that is being played waits. One to the rules that it plays by does not.
	edited := strings.Replace(rotation, "fill_bots = 3", "match.length_s = 60", 1)
	s.mustReload(edited, false, "takes effect with the next match")
	s.mustReload(edited, false, "nothing has changed")
	s.check(s.ChangeMap("a_free_for_all"))
	s.check(os.WriteFile("moon.toml", []byte("version = 2\n[movement]\ngravity_mps2 = 4.0\n"), 0o600))
	s.mustReload(edited, true, "rules changed: in effect now")
	s.until("the player has the new rules", func() bool { return s.player.Session().World().Rules().Movement.GravityMps2 == 4 })
	s.mustReload("mode = 'free_for_all'\n"+edited, false, `mode changed from "deathmatch" to "free_for_all": takes effect with the next match`)
	want("b free_for_all false")
}

func TestAProgramsRotationHasModesAndRulesAndACheckTriesEachEntry(t *testing.T) {
	inFolderWith(t, map[string]string{"a.smap": flatMap(t, "a")})
	moon := rules.Default()
	moon.Movement.GravityMps2 = 3
	short := mode.DefaultSettings()
	short.ScoreLimit = 13
	var limits []int
	picky := mode.Kind{Name: "picky", New: func(world *sim.World, s mode.Settings) (mode.Mode, error) {
		limits = append(limits, s.ScoreLimit)
		if world.Rules().Movement.GravityMps2 == 3 {
			return nil, errors.New("too light")
		}
		return mode.Builtin()[0].New(world, s)
	}}
	config := Config{Listen: "127.0.0.1:0", State: "state", Modes: []mode.Kind{picky}, Mode: mode.Kind{Name: "deathmatch"}, RotationMatches: []RotationMatch{
		{Map: "a.smap"}, {Map: "a.smap", Mode: "picky", ModeSettings: &short}, {Map: "a.smap", Name: "moon", Mode: "picky", Rules: &moon},
	}}
	err := run(t.Context(), config, []string{"--check"}, nil, io.Discard, io.Discard)
	if !strings.Contains(fmt.Sprint(err), "rotation: moon: ") || !strings.Contains(err.Error(), "too light") || !slices.Equal(limits, []int{13, 0}) {
		t.Errorf("%v, after matches with the limits %v", err, limits)
	}
}
