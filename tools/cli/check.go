package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/tools/internal/check/allocations"
	"github.com/salient-net/salient/tools/internal/check/parity"
	"github.com/salient-net/salient/tools/internal/studio"
)

type checkCommand struct {
	Folder string `arg:"" default:"." help:"The game's module, as 'salient new' made it (default: this folder)."`
	// Linked says that this program has just been built from the module, and so has its game.
	Linked bool `hidden:""`
	parityCheckCommand
}

func (k *checkCommand) Run(c console, g *game.Game, line *kong.Context) error {
	fresh, err := k.recording(g, 1)
	if err != nil {
		return err
	}
	targets, err := k.targets()
	if err != nil {
		return err
	}
	return interruptible(func(ctx context.Context) error {
		m, err := studio.Open(ctx, k.Folder, c.stderr)
		if err != nil {
			return err
		}
		if !k.Linked {
			return runLinked(ctx, c, m, slices.Insert(slices.Clone(line.Args), 1, "--linked"))
		}
		project := projectOf(g, m)
		check := parity.Check{Project: project, Targets: targets, Fresh: fresh, Extra: k.Trace, Report: c.stdout, Log: c.stderr}
		return runChecks(ctx, c.stdout, []namedCheck{
			{"lint", func() error { return lint(ctx, c.stdout, project) }},
			{"allocations", func() error { return checkAllocations(ctx, c.stdout, fresh) }},
			{"parity", func() error { return check.Run(ctx) }},
		})
	})
}

// runLinked builds the module's own salient command, and runs it. The one in its bin may be older than its source.
func runLinked(ctx context.Context, c console, m *studio.Module, args []string) error {
	folder, err := os.MkdirTemp("", "salient-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	program := filepath.Join(folder, "salient")
	if err := m.BuildCommand(ctx, program); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout = c.stdout
	cmd.Stderr = c.stderr
	// Let it clear away its own files and processes.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	err = cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return errReported
	}
	return err
}

type namedCheck struct {
	name string
	run  func() error
}

// runChecks goes on after a failure, so that one run shows all that is to be mended.
func runChecks(ctx context.Context, report io.Writer, checks []namedCheck) error {
	var failed []string
	for _, check := range checks {
		err := check.run()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			fmt.Fprintf(report, "%s: FAILED: %v\n", check.name, err)
			failed = append(failed, check.name)
		default:
			fmt.Fprintf(report, "%s: passed\n", check.name)
		}
	}
	if len(failed) > 0 {
		return errors.New("these checks failed: " + strings.Join(failed, ", "))
	}
	return nil
}

func checkAllocations(ctx context.Context, report io.Writer, match parity.Recording) error {
	findings, err := allocations.Check(ctx, match)
	for _, finding := range findings {
		fmt.Fprintln(report, finding)
	}
	if len(findings) > 0 {
		return errors.New("a steady tick allocates, so the server will pause to collect garbage")
	}
	return err
}
