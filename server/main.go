package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/server/internal/fleet/agones"
	"github.com/salient-net/salient/server/internal/ops/logs"
	"github.com/salient-net/salient/server/mode"
)

const gcPercent = 25

// Main is Run for a server that differs from salient-server only in its modes.
func Main(modes ...mode.Kind) { Run(Config{Modes: modes}) }

// Run is all of salient-server. It is Start with a command line, signals and systemd: the Config gives the defaults,
// and the game's folder and the host's settings file, variables and flags override them.
// Run never returns: it exits with 0 after a signal or a drain, or with 1 and a line that says why. SIGHUP reloads,
// unless it comes from a terminal that has closed.
func Run(config Config) {
	// Ticks make no garbage, so a low GOGC costs time only while a map loads, and lowers the peak of memory then.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	if err := run(ctx, config, os.Args[1:], os.Environ(), os.Stdout, os.Stderr); err != nil {
		printFailure(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// printFailure writes one line that says why the server has ended, after one for each error in a script.
func printFailure(to io.Writer, err error) {
	oneLine := strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace
	why := err.Error()
	if list, ok := errors.AsType[script.Errors](err); ok {
		for _, e := range list {
			fmt.Fprintln(to, oneLine(e.Error()))
		}
		why = "the game's scripts have errors"
	}
	fmt.Fprintln(to, "salient-server:", oneLine(why))
}

func run(ctx context.Context, config Config, args, environ []string, stdout, stderr io.Writer) error {
	source := commandSource(config, args, environ, stdout)
	r, compiled, err := source.read()
	if err != nil || r.Helped {
		return err
	}
	if r.PrintRules {
		return printRules(stdout, compiled.game)
	}
	if r.PrintChoices {
		return r.WriteChoices(stdout)
	}
	if config.AgonesSidecar == "" {
		source.config.AgonesSidecar, err = agones.Find(environ)
		if err != nil {
			return err
		}
	}
	level := new(slog.LevelVar)
	level.Set(logLevel(&r.Settings))
	log, output := logs.Open(stderr, r.LogFormat == "json", level)
	defer output.Close()
	source.config.Log = cmp.Or(config.Log, log)
	setup, err := source.setUp(r, compiled)
	if err != nil {
		return err
	}
	setup.useDefaultState = true
	p := &process{setup: setup, output: output, level: level}
	for _, name := range r.Unknown {
		p.warnLater("this variable is not a setting, and is ignored", "variable", name)
	}
	if r.Check {
		if err := p.check(ctx); err != nil {
			return err
		}
		return r.Print(stdout)
	}
	// A log whose reader has gone must not end the match.
	signal.Ignore(syscall.SIGPIPE)
	var input io.Reader = os.Stdin
	if r.Attached {
		ctx, input = attach(ctx, input)
	}
	hangups := watchHangups()
	defer hangups.close()
	if err := p.start(); err != nil {
		return err
	}
	ctx, stopReloading := p.answerHangups(ctx, hangups)
	// A running match allocates so little that the garbage from loading the map would otherwise stay for long.
	debug.FreeOSMemory()
	reading, stopReading := context.WithCancel(context.Background())
	defer stopReading()
	go p.serveConsole(reading, input, stdout)
	if stuck := p.superviseUnlessStuck(ctx); stuck != nil {
		p.abandon()
		return stuck
	}
	stopReloading()
	return p.close()
}

// printRules writes the default rules, and then the game's own.
func printRules(to io.Writer, g *game.Game) error {
	defaults, err := g.DefaultRules()
	if err != nil {
		return err
	}
	text := rules.DefaultTOML()
	if own := defaults.Game.TOML(); len(own) > 0 {
		text = fmt.Appendf(text, "\n# The rules of the game %s.\n\n%s", g.Name(), own)
	}
	_, err = to.Write(text)
	return err
}
