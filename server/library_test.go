//go:build cgo

package server

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

func TestAHostSwitchesTheLibraryOnWithNoGodot(t *testing.T) {
	inFolderWith(t, map[string]string{
		"g/server.toml": "library = ['dash', 'downed']\n", "g/rules.toml": "[game.dash]\nspeed = 30.0\n",
		"host.toml":    "library = ['capture_the_flag']\n[capture_the_flag]\ncaptures_to_win = 7\n",
		"typo.toml":    "\nlibrary = ['Dash']\n",
		"own/dash.gd":  "extends 'res://addons/salient/library/dash.gd'\n@export var sparks: int = 3\n",
		"own/nurse.gd": "extends SalientMechanic\nconst LIBRARY := [&'bleeding']\n",
	})
	wantAll(t, command(t, nil, "--library", "vault,stamina", "--library=slide", "--print-rules"), "[game.vault]", "[game.stamina]", "[game.slide]")
	wantAll(t, command(t, []string{"SALIENT_LIBRARY=ping"}, "--print-rules"), "[game.ping]")
	wantAll(t, command(t, nil, "--game=g", "--check", "--map=courtyard"), `library = ["dash", "downed"] # g/server.toml:1`)
	wantAll(t, command(t, nil, "--game=g", "--library=downed", "--check"), "g/rules.toml:1: game.dash is not among the game's rules")
	wantAll(t, command(t, nil, "--config=host.toml", "--check", "--map=courtyard"), `mode = "capture_the_flag"`, "captures_to_win = 7")
	wantAll(t, command(t, nil, "--game=own", "--print-rules"), "sparks = 3", "[game.bleeding]")
	wantAll(t, command(t, nil, "--library=dwoned"), `--library: the library has no "dwoned"; did you mean "downed"?`)
	wantAll(t, command(t, nil, "--config=typo.toml"), `typo.toml:2: the library has no "Dash"`)
	wantAll(t, command(t, []string{"SALIENT_LIBRARY=pong"}), `SALIENT_LIBRARY: the library has no "pong"`)
}

func TestAMapWhoseTriggersLackTheirMechanicIsReported(t *testing.T) {
	l, err := level.Bake(level.Source{
		Name: "pads", Spawns: []level.Spawn{{Team: 1}, {Team: 2}},
		Faces: []level.Face{{Triangle: geom.Triangle{A: geom.V(-90, 0, -90), B: geom.V(0, 0, 90), C: geom.V(90, 0, -90)}}},
		Fixtures: level.Fixtures{Triggers: []level.Trigger{{
			Name: "Pad", Block: level.Block{Half: geom.V(1, 1, 1)}, Values: []level.Value{{Name: "mechanic", Kind: level.TextValue, Text: "jump_pad"}},
		}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	inFolderWith(t, map[string]string{"pads.smap": string(l.Encode())})
	for _, names := range [][]string{nil, {"jump_pad"}} {
		var log strings.Builder
		s, err := Start(Config{Listen: "127.0.0.1:0", Map: "pads.smap", Library: names, Log: slog.New(slog.NewTextHandler(&log, nil))})
		if err != nil {
			t.Fatal(err)
		}
		s.Close()
		if warned := strings.Contains(log.String(), "missing=jump_pad"); warned != (names == nil) {
			t.Errorf("with %v, the log is:\n%s", names, &log)
		}
	}
}
