package parity

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/examples/dash"
	"github.com/salient-net/salient/core/recording"
)

// mechanics is a studio's package. The verb is for more of its init function.
const mechanics = `package mechanics

import (
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/examples/dash"
)

type Idle struct{ Never uint8 }

var Game = game.New("acme")

func init() {
	dash.Declare(Game)
	game.PlayerState[Idle](Game)
	%s
}
`

// Idle is as in mechanics.
type Idle struct{ Never uint8 }

// studioModule returns a module outside the checkout, and a function that rewrites its game with more code.
func studioModule(t *testing.T) (p Project, edit func(code string)) {
	t.Helper()
	source, dir := realCheckout(t).Dir, t.TempDir()
	write := func(name, text string) {
		if err := errors.Join(os.MkdirAll(filepath.Join(dir, "mechanics"), 0o755), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(source, name))
		if err != nil {
			t.Fatal(err)
		}
		head := fmt.Sprintf("module example.com/acme\nrequire %s v0.0.0\nreplace %[1]s => %q", salientModule, source)
		write(name, strings.Replace(string(text), "module "+salientModule, head, 1))
	}
	edit = func(code string) { write("mechanics/game.go", fmt.Sprintf(mechanics, code)) }
	edit("")
	g := game.New("acme")
	dash.Declare(g)
	game.PlayerState[Idle](g)
	return ModuleProject(g, Module{Dir: dir, GamePackage: "example.com/acme/mechanics", Source: source, Env: []string{"GOWORK=off"}}), edit
}

func TestAModulesPinsAreTiedToItsGamesVersion(t *testing.T) {
	p, edit := studioModule(t)
	var report strings.Builder
	fresh := Check{Project: p, Fresh: p.Recording("courtyard", 8, 240), Report: &report, Log: io.Discard}
	if err := fresh.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	wantText(t, report.String(), "pins      none yet", "coverage  no trace uses ", "the field idle.never")
	if strings.Contains(report.String(), "dash") {
		t.Errorf("the bots never dashed:\n%s", &report)
	}
	pin := Repin{Project: p, Record: map[string]Recording{"game": fresh.Fresh}, Report: &report, Log: io.Discard}
	if err := pin.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	pin.Record = nil

	const change = `Game.OnPlayer(game.AfterMove, func(p *game.Player) { if p.Tick() == 50 && p.ID.Slot() == 3 { p.Words[1]++ } })`
	edit(change)
	wantText(t, fmt.Sprint(pin.Run(t.Context())), "call SetVersion(1)")
	wantText(t, report.String(), "game.trace differs from its pin at tick 50", "Players[3]", "Players.dash.cooldown_ticks")
	edit(change + "\nGame.SetVersion(1)")
	text, _ := check(t, p)
	wantText(t, text, "pins      FAILED", "bin/salient parity pin")
	if err := pin.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	if pinned, err := readPin(filepath.Join(p.Traces, "game.trace")); err != nil || pinned.Versions.Game != 1 {
		t.Errorf("the pin is not of version 1: %v", err)
	}
}

func TestAHookThatPanicsFailsTheRecording(t *testing.T) {
	g := game.New("broken")
	g.OnPlayer(game.AfterMove, func(*game.Player) { panic("no such weapon") })
	_, err := Project{Build: recording.BuildOf(g)}.Recording("courtyard", 2, 10).Record(t.Context())
	var stack strings.Builder
	PrintStack(&stack, err)
	wantText(t, fmt.Sprint(err), "no such weapon")
	wantText(t, stack.String(), "module_test.go")
}
