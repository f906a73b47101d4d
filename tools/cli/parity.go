package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/gamefolder"
	trace "github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/tools/internal/check/parity"
	"github.com/salient-net/salient/tools/internal/studio"
)

type parityCommand struct {
	Check  parityCheckCommand  `cmd:"" default:"withargs" help:"Replay traces on every target, and compare each tick (the default)."`
	Record parityRecordCommand `cmd:"" help:"Have bots play a match in simulated time, and save its trace."`
	Pin    parityPinCommand    `cmd:"" help:"Pin the committed traces' hashes. A change needs a new version of the game, or raises sim.Version."`
	Lint   parityLintCommand   `cmd:"" help:"Find fused multiply-adds and forbidden calls in the simulation."`
}

// interruptible lets a command clear away its folder and its processes on Ctrl-C.
func interruptible(run func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return run(ctx)
}

// inProject runs a command on what the working folder lies in: a studio's module, or Salient's own checkout.
func inProject(c console, g *game.Game, run func(context.Context, parity.Project) error) error {
	return interruptible(func(ctx context.Context) error {
		if checkout, err := parity.FindCheckout(); err == nil {
			return run(ctx, checkout)
		}
		folder, found := studio.Find(".")
		if !found {
			return errors.New("this command builds the simulation from its source: run it inside a checkout of Salient, or a game's module")
		}
		if g == nil {
			return fmt.Errorf("this command lacks the module's game: run `salient build %s`, and then the module's own bin/salient", folder)
		}
		m, err := studio.Open(ctx, folder, c.stderr)
		if err != nil {
			return err
		}
		return run(ctx, projectOf(g, m))
	})
}

func projectOf(g *game.Game, m *studio.Module) parity.Project {
	return parity.ModuleProject(g, parity.Module{Dir: m.Dir, GamePackage: m.GamePackage(), Source: m.Source, Env: m.Env})
}

type matchFlags struct {
	Game    string `placeholder:"FOLDER" help:"Record with the mechanics in this folder, and with its rules.toml. --map may name one of its maps."`
	Map     string `default:"${map=valley}" placeholder:"NAME_OR_FILE" help:"The map to record on (default: ${default})."`
	Rules   string `placeholder:"FILE" help:"Rules to record with, in place of the defaults."`
	Ticks   int    `default:"${ticks=36000}" placeholder:"N" help:"How many ticks to record (default: ${default})."`
	Players int    `default:"${players=128}" placeholder:"N" help:"How many bots play (default: ${default})."`
	Teams   int    `default:"2" placeholder:"N" help:"How many teams they are in, or 0 for a free-for-all (default: ${default})."`
	Seed    uint64 `default:"100" placeholder:"N" help:"Seeds the match and the bots (default: ${default})."`
}

func (m *matchFlags) recording(g *game.Game, leastTicks int) (parity.Recording, error) {
	r := parity.Recording{Match: trace.Match{Game: g, Map: m.Map, Rules: rules.Default(), Seed: m.Seed, Slots: m.Players}, Teams: m.Teams, Ticks: m.Ticks}
	switch {
	case m.Ticks < leastTicks || m.Ticks > trace.MaxTicks:
		return r, fmt.Errorf("--ticks is %d, and must be from %d to %d", m.Ticks, leastTicks, trace.MaxTicks)
	case m.Players < 1 || m.Players > sim.MaxPlayers:
		return r, fmt.Errorf("--players is %d, and must be from 1 to %d", m.Players, sim.MaxPlayers)
	case m.Teams < 0 || m.Teams > sim.MaxTeams:
		return r, fmt.Errorf("--teams is %d, and must be from 0 to %d", m.Teams, sim.MaxTeams)
	}
	rulesFile := m.Rules
	if m.Game != "" {
		if err := addFolder(&r, m.Game); err != nil {
			return r, err
		}
		if err := gamefolder.CheckNames(m.Game); err != nil {
			return r, err
		}
		rulesFile = cmp.Or(m.Rules, filepath.Join(m.Game, gamefolder.RulesFile))
	}
	file, err := os.Open(rulesFile)
	if m.Rules == "" && errors.Is(err, fs.ErrNotExist) {
		return r, nil
	} else if err != nil {
		return r, err
	}
	defer file.Close()
	document, err := textfile.Read(rulesFile, file, rules.MaxFileBytes)
	if err == nil {
		r.Rules, err = rules.Parse(rulesFile, document)
	}
	return r, err
}

// addFolder gives a recording the mechanics of a game's folder, and its map if that is one of the folder's.
func addFolder(r *parity.Recording, folder string) error {
	files, err := gamefolder.ReadGame(folder)
	if err != nil {
		return err
	}
	maps, err := gamefolder.Maps(folder)
	if err != nil {
		return err
	}
	r.Map = cmp.Or(maps[r.Map], r.Map)
	return r.AddScripts(files)
}

type parityCheckCommand struct {
	matchFlags
	Targets []string `placeholder:"NAME" help:"Compare only these with native: workers2, workers8, v3, purego, arm64, wasm, windows, godot."`
	Trace   []string `placeholder:"FILE" sep:"none" help:"Replay this trace too. With --ticks 0, none is recorded."`
}

func (p *parityCheckCommand) targets() ([]parity.Target, error) {
	if len(p.Targets) == 0 {
		return parity.SelectTargets(parity.TargetNames())
	}
	return parity.SelectTargets(p.Targets)
}

func (p *parityCheckCommand) Run(c console, g *game.Game) error {
	fresh, err := p.recording(g, 0)
	if err != nil {
		return err
	}
	targets, err := p.targets()
	if err != nil {
		return err
	}
	return inProject(c, g, func(ctx context.Context, project parity.Project) error {
		check := parity.Check{Project: project, Targets: targets, Fresh: fresh, Extra: p.Trace, Report: c.stdout, Log: c.stderr}
		return check.Run(ctx)
	})
}

type parityRecordCommand struct {
	matchFlags
	Output    string `short:"o" required:"" placeholder:"OUT.trace" help:"The file to write."`
	FirstTick uint32 `placeholder:"N" help:"The tick to start from. Ticks wrap after 4294967295."`
}

func (p *parityRecordCommand) Run(c console, g *game.Game) error {
	recording, err := p.recording(g, 1)
	if err != nil {
		return err
	}
	recording.FirstTick = sim.Tick(p.FirstTick)
	return interruptible(func(ctx context.Context) error {
		file, err := recording.Record(ctx)
		if err != nil {
			parity.PrintStack(c.stderr, err)
			return err
		}
		if err := os.WriteFile(p.Output, file, 0o644); err != nil {
			return err
		}
		_, err = fmt.Fprintf(c.stdout, "%s: %d ticks of %d players, %d bytes\n", p.Output, p.Ticks, p.Players, len(file))
		return err
	})
}

type parityPinCommand struct {
	Record      bool `help:"Record the game's trace again, and in Salient's checkout that of each built-in map."`
	KeepVersion bool `help:"Pin a change under the same version: only for one that nobody has been given yet."`
}

func (p *parityPinCommand) Run(c console, g *game.Game) error {
	return inProject(c, g, func(ctx context.Context, project parity.Project) error {
		repin := parity.Repin{Project: project, KeepVersion: p.KeepVersion, Report: c.stdout, Log: c.stderr}
		if p.Record {
			var err error
			repin.Record, err = project.Committed()
			if err != nil {
				return err
			}
		}
		return repin.RunAndCheckCoverage(ctx)
	})
}

type parityLintCommand struct{}

func (parityLintCommand) Run(c console, g *game.Game) error {
	return inProject(c, g, func(ctx context.Context, project parity.Project) error { return lint(ctx, c.stdout, project) })
}

func lint(ctx context.Context, report io.Writer, project parity.Project) error {
	offences, err := project.Lint(ctx)
	for _, offence := range offences {
		fmt.Fprintln(report, offence)
	}
	if len(offences) > 0 {
		return fmt.Errorf("the simulation may give different bits on different machines (offences: %d)", len(offences))
	}
	return err
}
