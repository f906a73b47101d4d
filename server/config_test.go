//go:build cgo

package server

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/mode"
)

const adminToken = "an-admin-token-of-some-length"

// everything describes a server of the site that has a mode, a chat hook, an admission hook, admin and metrics.
func (s *site) everything() Config {
	settings := mode.DefaultSettings()
	settings.MinPlayers = 1
	settings.WarmupS = 0
	return Config{
		Modes:        []mode.Kind{{Name: "test", New: func(*sim.World, mode.Settings) (mode.Mode, error) { return s, nil }}},
		ModeSettings: &settings,
		Mail: func(post Post, received []Message) {
			for _, m := range received {
				_ = post.Say(Player(m.From), "heard "+m.Text)
			}
		},
		Admit: func(_ netip.Addr, name string) error {
			if name == "rude" {
				return errors.New("not with that name")
			}
			return nil
		},
		Listen: "127.0.0.1:0", Map: "courtyard", State: s.folder, Log: slog.New(slog.NewTextHandler(s, nil)),
		Admin: "127.0.0.1:0", AdminToken: adminToken, Metrics: "127.0.0.1:0",
		Lobby: s.url, LobbyCredential: fleetSecret, LobbyCA: filepath.Join(s.folder, "ca.pem"), Region: "eu",
	}
}

func (s *site) get(url string) string {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, url, nil)
	s.check(err)
	request.Close = true
	do := http.DefaultClient.Do
	if strings.Contains(url, "/v1/") {
		do = func(r *http.Request) (*http.Response, error) { return securehttp.Do(r, securehttp.Admin, adminToken) }
	}
	response, err := do(request)
	s.check(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	s.check(err)
	return string(body)
}

func TestOneConfigHasEveryFeatureInAProgramAndOnTheCommandLine(t *testing.T) {
	for name, start := range map[string]func(*site) (stop func() error){
		"Start": func(s *site) func() error {
			server, err := Start(s.everything())
			s.check(err)
			if s.logged(`admin API" at=(\S+)`) != server.AdminAddr().String() || s.logged(`metrics" at=(\S+)`) != server.MetricsAddr().String() {
				s.t.Errorf("the addresses are %v and %v", server.AdminAddr(), server.MetricsAddr())
			}
			return server.Close
		},
		"Run": func(s *site) func() error {
			ctx, signal := context.WithCancel(s.t.Context())
			exited := make(chan error, 1)
			go func() { exited <- run(ctx, s.everything(), nil, nil, io.Discard, io.Discard) }()
			return func() error {
				signal()
				return <-exited
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			stop := start(s)
			if beat := s.listedAs(lobbyclient.Open); beat.Mode != "test" || beat.Region != "eu" {
				t.Errorf("the lobby heard %+v", beat)
			}
			if ending := s.visit("rude").Ending(); ending == nil || !strings.Contains(ending.Error(), "not with that name") {
				t.Errorf("the refused player's ending is %v", ending)
			}
			ann := s.visit("ann")
			s.check(ann.Chat("hello"))
			s.until("the chat hook answers", func() bool {
				return slices.ContainsFunc(ann.Messages(), func(m client.Message) bool { return m.Text == "heard hello" })
			})
			if players := s.get("http://" + s.logged(`admin API" at=(\S+)`) + "/v1/players"); !strings.Contains(players, `"ann"`) {
				t.Errorf("the admin API lists %s", players)
			}
			if metrics := s.get("http://" + s.logged(`metrics" at=(\S+)`) + "/metrics"); !strings.Contains(metrics, `mode="test"`) {
				t.Errorf("the metrics are:\n%s", metrics)
			}
			s.endGame.Store(true)
			s.until("the lobby has the result", func() bool { return len(s.stored) > 0 })
			s.check(stop())
			s.until("the server has left the lobby", func() bool { return s.left == 1 })
		})
	}
}

func TestEverySettingHasAFieldOfConfig(t *testing.T) {
	// Each of these reaches a Config as Go values, in a field of another type or name.
	asValues := []string{"Mode", "Match", "Rules", "Offer", "Manifest", "LogFormat", "Verbose"}
	for setting := range reflect.TypeOf(new(Config).settings()).Fields() {
		if !setting.IsExported() || slices.Contains(asValues, setting.Name) {
			continue
		}
		var config Config
		field := reflect.ValueOf(&config).Elem().FieldByName(setting.Name)
		if !field.IsValid() {
			t.Fatalf("Config has no field for the setting %s", setting.Name)
		}
		fill(field)
		got := reflect.ValueOf(config.settings()).FieldByName(setting.Name)
		if !reflect.DeepEqual(got.Interface(), reflect.Indirect(field).Interface()) {
			t.Errorf("Config.%s is %v, and its setting %v", setting.Name, field, got)
		}
	}
}

// fill gives a value, and all that is in it, something other than zero.
func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("set")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(7)
	case reflect.Float32, reflect.Float64:
		v.SetFloat(7)
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]int{"set": 7}))
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	default:
		for _, field := range v.Fields() {
			fill(field)
		}
	}
}

func TestAHostsFlagsOverrideTheConfig(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	config := Config{Name: "ours", MaxPlayers: 12, Mode: mode.Kind{Name: "warfare"}, Listen: "127.0.0.1:0", Map: "courtyard"}
	var out strings.Builder
	err := run(t.Context(), config, []string{"--check", "--max-players", "20"}, nil, &out, io.Discard)
	for _, want := range []string{`name = "ours" # default`, "max_players = 20 # --max-players", `mode = "warfare" # default`} {
		if err != nil || !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
			t.Errorf("%v; want %s in:\n%s", err, want, &out)
		}
	}
}

func TestStartOpensAndKeepsNothingThatItWasNotAskedFor(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("XDG_STATE_HOME", folder)
	s, err := Start(Config{Listen: "127.0.0.1:0", Map: "courtyard"})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if kept, _ := os.ReadDir(folder); len(kept) > 0 || s.AdminAddr().IsValid() || s.MetricsAddr().IsValid() {
		t.Errorf("it keeps %v, and listens on %v and %v", kept, s.AdminAddr(), s.MetricsAddr())
	}
}

func TestStartRefusesWhatTheCommandLineDoes(t *testing.T) {
	for want, config := range map[string]Config{
		"lobby_credential needs lobby":  {LobbyCredential: fleetSecret},
		"region is over the limit":      {Region: strings.Repeat("x", 33)},
		"max_players is 600":            {MaxPlayers: 600},
		"pprof needs metrics":           {Pprof: true},
		"set state or admin_token":      {Admin: "127.0.0.1:0"},
		`Name "warfair" is none of`:     {Mode: mode.Kind{Name: "warfair"}},
		"needs a New, and a Name of it": {Modes: []mode.Kind{{Name: "no New"}}},
	} {
		config.Listen = "127.0.0.1:0"
		if _, err := Start(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestADeclarationThatCannotWorkStopsTheStartAndNamesTheField(t *testing.T) {
	type Grapple struct{ Anchor *int32 }
	broken := game.New("broken")
	game.PlayerState[Grapple](broken)
	_, startErr := Start(Config{Game: broken, Listen: "127.0.0.1:0"})
	runErr := run(t.Context(), Config{Game: broken}, []string{"--listen", "127.0.0.1:0"}, nil, io.Discard, io.Discard)
	for _, err := range []error{startErr, runErr} {
		if err == nil || !strings.Contains(err.Error(), "Grapple.Anchor") {
			t.Errorf("got %v", err)
		}
	}
}

func TestTheGamesOwnRulesArePrintedAndRead(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	config := Config{Game: examples.Game, Listen: "127.0.0.1:0", Map: "courtyard"}
	var printed strings.Builder
	if err := run(t.Context(), config, []string{"--print-rules"}, nil, &printed, io.Discard); err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(printed.String(), string(rules.DefaultTOML())) || !strings.Contains(printed.String(), "[game.dash]\nspeed_mps = 16") {
		t.Fatalf("the rules are:\n%s", &printed)
	}
	path := filepath.Join(t.TempDir(), "rules.toml")
	for speed, want := range map[string]string{"20": "", "41": "game.dash.speed_mps is 41"} {
		text := strings.Replace(printed.String(), "[game.dash]\nspeed_mps = 16", "[game.dash]\nspeed_mps = "+speed, 1)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		err := run(t.Context(), config, []string{"--check", "--rules", path}, nil, io.Discard, io.Discard)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("a speed of %s gave %v", speed, err)
		}
	}
}
