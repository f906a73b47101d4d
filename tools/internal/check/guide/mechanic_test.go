//go:build cgo && unix

package guide

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/run/child"
)

// patience is the timeout of each wait. No passing test waits this long.
const patience = 2 * time.Minute

// followTutorial runs the tutorial's commands, and returns the module's folder. It adds the glide before the first
// build, so that one build is enough.
func followTutorial(t *testing.T) string {
	t.Helper()
	page := read(t, root+"/docs/tutorials/adding-a-mechanic.md")
	parent := filepath.Join(t.TempDir(), "Our Gämes")
	module := filepath.Join(parent, "acme")
	must(t, os.Mkdir(parent, 0o700))
	lines := slices.Compact(slices.Collect(strings.Lines(strings.Join(blocks(page, "sh"), ""))))
	run(t, parent, lines[0])

	code := blocks(page, "go")
	if dash := read(t, module+"/mechanics/dash/dash.go"); code[0] != dash || strings.Count(dash, "\n") >= 40 {
		t.Errorf("the tutorial must show this dash, and it must have under 40 lines:\n%s", dash)
	}
	if hud := read(t, module+"/godot/hud.gd"); blocks(page, "gdscript")[0] != hud {
		t.Errorf("the tutorial must show this HUD:\n%s", hud)
	}
	must(t, os.WriteFile(module+"/mechanics/glide.go", []byte(code[1]), 0o600))

	output := run(t, parent, strings.Join(lines[1:], "")+"go vet -C acme ./...")
	for _, example := range []string{"dash", "melee", "mine"} {
		wantAll(t, output, "ok  \texample.com/acme/mechanics/"+example)
	}
	wantAll(t, output, "lint: passed", "allocations: passed", "parity: passed", "the traces use all that the game declares")
	return module
}

func TestTheTutorialsGameIsBuiltOutsideTheCheckoutAndPlayed(t *testing.T) {
	module := followTutorial(t)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	// On a bare floor, each player sees the other.
	must(t, os.WriteFile(module+"/floor.obj", []byte("v -20 0 -20\nv -20 0 20\nv 20 0 20\nv 20 0 -20\nf 1 2 3 4\n"), 0o600))
	run(t, module, "bin/salient bake floor.obj -o floor.smap")
	cmd := exec.Command(module+"/bin/salient-server", "--listen", "127.0.0.1:0", "--admin", "off", "--map", "floor.smap",
		"--state", "state", "--record", "match.srep", "--match-min-players", "1", "--match-warmup-s", "0")
	cmd.Dir = module
	server, err := child.Start("the server", cmd, module+"/server.log")
	must(t, err)
	defer server.Stop(patience)
	address, err := server.Await(ctx, regexp.MustCompile(`msg=listening address=(\S+)`))
	must(t, err)

	dashInGodot(ctx, t, module, address)

	var report struct{ Connected int }
	run(t, module, "bin/salient bots --count 8 --duration 2s --json >bots.json --server "+address)
	if err := json.Unmarshal([]byte(read(t, module+"/bots.json")), &report); err != nil || report.Connected != 8 {
		t.Errorf("%d of the game's own bots played: %v", report.Connected, err)
	}
	if out, err := shell(t, module, "salient bots --count 1 --duration 1s --server "+address); err == nil || !strings.Contains(out, "acme") {
		t.Errorf("the built-in game's bots got %v:\n%s", err, out)
	}

	server.Stop(patience)
	run(t, module, "bin/salient replay verify match.srep")
	// Any build can read the replay.
	wantAll(t, run(t, module, "salient replay info match.srep"), "acme")
}

// dashInGodot has two clients of the module's own project join a server, and one of them press Q.
func dashInGodot(ctx context.Context, t *testing.T, module, address string) {
	t.Helper()
	godot, err := headless.Find(ctx)
	must(t, err)
	must(t, os.WriteFile(module+"/godot/dash_test.gd", []byte(read(t, "testdata/dash.gd")), 0o600))
	cmd := exec.CommandContext(ctx, godot, "--headless", "--path", module+"/godot", "--max-fps", "60", "--quit-after", "3600",
		"--script", "dash_test.gd", "--", "--server", address)
	cmd.Env = cmd.Environ()
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		cmd.Env = append(cmd.Env, variable+"="+t.TempDir())
	}
	out, err := cmd.CombinedOutput()
	if err != nil || regexp.MustCompile(`ERROR|WARNING`).Match(out) {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Logf("%s", out)
	wantAll(t, string(out), "before: Dash: Q\n", "cooling down: Dash in ", "after: Dash: Q\n", "moved: true\n",
		"the other's HUD: Dash: Q\n", "confirmed: 1, seen by the other: 1\n")
}
