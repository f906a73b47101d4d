package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestScriptsAreCheckedAndRun(t *testing.T) {
	t.Chdir(t.TempDir())
	const pressing = "extends SalientMechanic\nfunc _before_move(player: SalientPlayer, _delta: float) -> void:\n\tplayer.is_pressed(&'dash')\n"
	for name, source := range map[string]string{
		"good/keys.gd":  "extends SalientMechanic\nconst BUTTONS := [&'dash']\n",
		"good/dash.gd":  pressing,
		"good/hud.gd":   "extends Control\n",
		"bad/dash.gd":   pressing,
		"run/main.gd":   "func test():\n\tprint(Maths.half(3))\n\tpush_warning('careful')\n",
		"run/maths.gd":  "class_name Maths\nstatic func half(x: float) -> float: return x / 2\n",
		"run/crash.gd":  "func test():\n\tvar a := [1]\n\tprint(a[0])\n\tprint(a[1])\n",
		"run/refuse.gd": "func test():\n\tawait 1\n",
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args           string
		status         int
		stdout, stderr string
	}{
		{"check good", 0, "no errors; mechanics: 2, modes: 0\n", ""},
		{"check good/dash.gd", 0, "", ""},
		{"check bad", 1, "", `bad/dash.gd:3: the game has no button "dash"`},
		{"check bad/dash.gd", 1, "", "bad/dash.gd:3: "},
		{"check run", 1, "", "run/refuse.gd:2: await"},
		{"check run/main.gd", 0, "", ""},
		{"run run/main.gd", 0, "1.5\n", "careful\n"},
		{"run run/crash.gd", 1, "1\n", "run/crash.gd:4: index 1 is out of range"},
		{"run run/refuse.gd", 1, "", "run/refuse.gd:2: await"},
		{"run run/maths.gd", 1, "", `run/maths.gd:1: there is no "func test()"`},
	} {
		var stdout, stderr strings.Builder
		status := run(nil, strings.Fields("script "+c.args), console{&stdout, &stderr})
		if status != c.status || stdout.String() != c.stdout || !strings.HasPrefix(filepath.ToSlash(stderr.String()), c.stderr) {
			t.Errorf("%s: status %d\n%s%s", c.args, status, &stdout, &stderr)
		}
	}
}
