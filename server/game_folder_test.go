//go:build cgo

package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/server/mode"
)

const (
	liftScript = `extends SalientMechanic
@export var speed: float = 1.0
var lifts: int = 0
func _on_spawned(_player: SalientPlayer) -> void:
	print("lift at ", speed, "\nlevel=ERROR")
`
	raceScript = `extends SalientMode
const FREE_FOR_ALL := true
@export var laps: int = 3
func _on_joined(_player: SalientPlayer) -> void:
	print("swordfish ", laps)
`
)

func flatMap(t *testing.T, name string) string {
	t.Helper()
	ground := geom.Triangle{A: geom.V(-90, 0, -90), B: geom.V(0, 0, 90), C: geom.V(90, 0, -90)}
	l, err := level.Bake(level.Source{Name: name, Faces: []level.Face{{Triangle: ground}}, Spawns: []level.Spawn{{Team: 1}, {Team: 2, Feet: geom.V(0, 0, -20)}}})
	if err != nil {
		t.Fatal(err)
	}
	return string(l.Encode())
}

// command runs salient-server with flags that make it exit, and returns what it prints, with single spaces.
func command(t *testing.T, environ []string, args ...string) string {
	var out strings.Builder
	if err := run(t.Context(), Config{Listen: "127.0.0.1:0"}, args, environ, &out, io.Discard); err != nil {
		printFailure(&out, err)
	}
	return strings.Join(strings.FieldsFunc(out.String(), func(r rune) bool { return r == ' ' }), " ")
}

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in:\n%s", part, got)
		}
	}
}

func TestAGamesFolderGivesSettingsThatTheHostOverrides(t *testing.T) {
	inFolderWith(t, map[string]string{
		"g/lift.gd": liftScript, "g/modes/race.gd": raceScript, "g/hud.gd": "extends Control\nvar x = await y\n",
		"g/rules.toml": "[game.lift]\nspeed = 2.0\n", "g/server.toml": "max_players = 9\n[match]\nscore_limit = 7\n[race]\nlaps = 5\n",
		"g/maps/b.smap": flatMap(t, "b"), "g/maps/a.smap": flatMap(t, "a"),
		"etc/host.toml": "game = '../g'\nmap = 'b'\n[race]\nlaps = 6\n", "other.toml": "",
	})
	wantAll(t, command(t, nil, "--game", "g", "--check"),
		`mode = "race"`, `map = "a"`, `rotation = ["a", "b"]`, `rules = "g/rules.toml"`, "max_players = 9 # g/server.toml:1", "score_limit = 7", "laps = 5")
	wantAll(t, command(t, nil, "--config", "etc/host.toml", "--check"), `map = "b"`, "rotation = []", "laps = 6 # etc/host.toml:4", "score_limit = 7")
	wantAll(t, command(t, []string{"SALIENT_GAME=g"}, "--check", "--race-laps=8", "--mode=deathmatch", "--rules=other.toml", "--max-players=4"),
		`mode = "deathmatch"`, `rules = "other.toml"`, "max_players = 4", "laps = 8")
	wantAll(t, command(t, nil, "--game=g", "--print-rules"), "[game.lift]\nspeed = 1.0\n")
	wantAll(t, command(t, nil, "--game=g", "--check", "--map=c"), "the game's folder has a, b")

	s, err := Start(Config{GameFolder: "g", Listen: "127.0.0.1:0", Map: "b", MaxPlayers: 3})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.ChangeMap("a"); err != nil || s.Status().Map != "a" || s.Status().Slots != 3 || s.Status().Mode != "race" {
		t.Errorf("%v, %+v", err, s.Status())
	}
}

func TestTheFaultsOfAGamesFolderStopTheStartWithTheirPlaces(t *testing.T) {
	inFolderWith(t, map[string]string{
		"scripts/a.gd": "extends SalientMechanic\nvar a: int = \"\"\nvar b: Nope\n", "scripts/sub/b.gd": "extends SalientMode\n\nfunc (\n",
		"rules/lift.gd": liftScript, "rules/rules.toml": "[game.lift]\nsped = 2.0\n",
		"host/server.toml":  "\noffer = ['key=/etc/passwd']\n",
		"mixed/server.toml": "[game.lift]\nspeed = 2.0\n",
		"case/Rules.toml":   "", "notepad/server.toml.txt": "",
		"two/race.gd": raceScript, "two/chase.gd": raceScript,
	})
	wantAll(t, "\n"+command(t, nil, "--game=scripts"), "\nscripts/a.gd:2:", "\nscripts/a.gd:3:", "\nscripts/sub/b.gd:3:", "\nsalient-server: ")
	wantAll(t, command(t, nil, "--game=rules"), "rules/rules.toml:2: ", "sped")
	wantAll(t, command(t, nil, "--game=host"), "host/server.toml:2: offer is for the host to set")
	wantAll(t, command(t, nil, "--game=mixed"), "mixed/server.toml:1: game is a table of the rules", "rules.toml")
	wantAll(t, command(t, nil, "--game=case"), "case/Rules.toml: rename this file to rules.toml")
	wantAll(t, command(t, nil, "--game=notepad"), "notepad/server.toml.txt: rename this file to server.toml")
	wantAll(t, command(t, nil, "--game=none"), "the game's folder", "none")
	wantAll(t, command(t, nil, "--game=two", "--mode=rase"), "must be one of", "chase", "race")
}

// A logBook keeps a JSON log.
type logBook struct {
	mu    sync.Mutex
	lines []logLine
}

type logLine struct {
	Msg, File, Text string
	Line            int
}

func (b *logBook) Write(text []byte) (int, error) {
	var line logLine
	err := json.Unmarshal(text, &line)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lines = append(b.lines, line)
	return len(text), err
}

// has reports whether a line has a message and a place, and starts with some text.
func (b *logBook) has(want logLine) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(b.lines, func(l logLine) bool {
		return l.Msg == want.Msg && l.File == want.File && l.Line == want.Line && strings.HasPrefix(l.Text, want.Text)
	})
}

func TestASaveReloadsTheServerAndItsClientAndEachMatchHasAReplayThatVerifies(t *testing.T) {
	inFolderWith(t, map[string]string{"g/lift.gd": liftScript, "g/race.gd": raceScript, "g/maps/flat.smap": flatMap(t, "flat"), "replays/.keep": ""})
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	save := func(name, text string) { check(os.WriteFile(filepath.Join("g", name), []byte(text), 0o600)) }
	var log logBook
	settings := mode.DefaultSettings()
	settings.MinPlayers = 1
	settings.WarmupS = 0
	s, err := Start(Config{
		GameFolder: "g", Reload: true, Listen: "127.0.0.1:0", Metrics: "127.0.0.1:0", Record: "replays/match.srep", ModeSettings: &settings,
		Log: slog.New(slog.NewJSONHandler(&log, nil)),
	})
	check(err)
	defer s.Close()
	conn, err := dial.Open(t.Context(), s.Addr().String(), dial.Options{Name: "designer"})
	check(err)
	defer conn.Close()
	session, began := conn.Session(), time.Now()
	await := func(line logLine) {
		t.Helper()
		for ; !log.has(line) || session.State() != client.Playing; time.Sleep(2 * time.Millisecond) {
			conn.Step(time.Since(began))
			if time.Since(began) > time.Minute || session.Ending() != nil { // the deadline only keeps a failure from hanging
				t.Fatalf("no %+v in %+v; ending: %v", line, log.lines, session.Ending())
			}
		}
	}
	await(logLine{"script print", "lift.gd", "lift at 1.0\nlevel=ERROR", 5})
	await(logLine{"script print", "race.gd", "swordfish 3", 5})

	save("lift.gd", liftScript+"var broken: Nope\n")
	await(logLine{Msg: "reload error", File: "lift.gd", Line: 6})
	save("lift.gd", liftScript)
	save("rules.toml", "\n[game.lift]\nspeed = 'fast'\n")
	await(logLine{Msg: "reload error", File: "rules.toml", Line: 3})
	save("rules.toml", "version = 2\n") // with no version, it would have the defaults of version 1
	save("hud.gd", "extends Control\n")
	if changed, err := s.Reload(); changed || err != nil || log.has(logLine{Msg: "reloaded"}) {
		t.Fatalf("a reload of nothing gave %t, %v", changed, err)
	}

	save("rules.toml", "[game.lift]\nspeed = 2.0\n")
	save("server.toml", "[race]\nlaps = 4\n")
	save("lift.gd", liftScript+"var added: bool = true\n")
	await(logLine{"script print", "lift.gd", "lift at 2.0", 5})
	await(logLine{"script print", "race.gd", "swordfish 4", 5})
	if session.World().Declaration().Player.Field("lift.added") == nil {
		t.Error("the client has the old declaration")
	}
	if times := s.sample().ScriptTimes; times["mechanics"] <= 0 || times["mode"] <= 0 {
		t.Errorf("the metrics have %v", times)
	}

	check(s.Close())
	paths, _ := filepath.Glob("replays/*.srep")
	var held []string
	for _, path := range paths {
		file, err := os.ReadFile(path)
		check(err)
		reader, err := replay.Open(bytes.NewReader(file), int64(len(file)))
		check(err)
		_, err = reader.Verify(recording.BuildOf(nil), 0)
		check(err)
		held = append(held, fmt.Sprint(reader.Game.Sources))
	}
	if all := strings.Join(held, ""); len(held) < 2 || !strings.Contains(all, "var added") || strings.Contains(all, "swordfish") {
		t.Errorf("the replays hold %q", held)
	}
}
