// Command bench is ./build.sh bench: it runs Salient and its peers on the same workloads, keeps the raw
// results, and writes the figures of docs/reference/performance.md from them. It is apart from the salient
// command so that nothing shipped links the plotting library.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/tools/internal/bench/figures"
	"github.com/salient-net/salient/tools/internal/bench/results"
)

const maxRuns = 100

// parts are in the order in which each pass runs them.
var parts = []string{"physics", "rapier", "script", "match", "tick", "scale", "frame"}

type options struct {
	Root      string   `required:"" hidden:"" type:"existingdir" help:"The checkout, already built."`
	Level     []level  `sep:"none" placeholder:"NAME=FILE.obj:SCALE" help:"Run the physics on this level too. May be repeated."`
	Runs      int      `default:"5" placeholder:"N" help:"Runs of physics, script, match and tick, which the targets rest on (default: ${default})."`
	MinorRuns int      `default:"1" placeholder:"N" help:"Runs of rapier, scale and frame (default: ${default})."`
	Only      []string `enum:"${parts}" placeholder:"PART" xor:"mode" help:"Run only these, and merge them into the results: ${enum}."`
	PageOnly  bool     `xor:"mode" help:"Run nothing, and write the page from the results."`
	Results   string   `type:"path" placeholder:"FILE" help:"The raw results (default: dist/bench.txt). Those that a run replaces are kept in FILE.old."`
	Page      string   `type:"path" placeholder:"FILE" help:"The page to write in (default: docs/reference/performance.md)."`
	Traces    string   `type:"path" placeholder:"FOLDER" help:"Keep the recorded fights here for later runs. Empty it when the simulation or the bots change."`
}

// Validate is called by the command-line parser.
func (o *options) Validate() error {
	if min(o.Runs, o.MinorRuns) < 1 || max(o.Runs, o.MinorRuns) > maxRuns {
		return fmt.Errorf("--runs and --minor-runs must be from 1 to %d", maxRuns)
	}
	names := []string{battlefield.name}
	for _, l := range o.Level {
		if slices.Contains(names, l.name) {
			return fmt.Errorf("there is already a level named %s", l.name)
		}
		names = append(names, l.name)
	}
	return nil
}

func newParser(o *options) *kong.Kong {
	return kong.Must(o, kong.Name("./build.sh bench"), kong.Vars{"parts": strings.Join(parts, ",")},
		kong.Description("Benchmarks Salient beside its peers, and writes the figures of docs/reference/performance.md."))
}

func main() {
	var o options
	parser := newParser(&o)
	_, err := parser.Parse(os.Args[1:])
	parser.FatalIfErrorf(err)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = o.run(ctx, os.Stderr)
	stop()
	parser.FatalIfErrorf(err)
}

func (o *options) run(ctx context.Context, progress io.Writer) error {
	if o.Results == "" {
		o.Results = filepath.Join(o.Root, "dist", "bench.txt")
	}
	if o.Page == "" {
		o.Page = filepath.Join(o.Root, "docs", "reference", "performance.md")
	}
	set, err := o.earlierResults()
	if err != nil {
		return err
	}
	var failures error
	if !o.PageOnly {
		failures = o.measure(ctx, set, progress)
	}
	if ctx.Err() != nil {
		return fmt.Errorf("interrupted; --page-only writes the page from what %s has so far", o.Results)
	}
	if set.Empty() {
		return errors.Join(failures, errors.New("there are no results, so the page stays as it is"))
	}
	if err := figures.Rewrite(o.Page, set); err != nil {
		return errors.Join(failures, err)
	}
	fmt.Fprintf(progress, "bench: wrote %s from %s\n", o.Page, o.Results)
	return failures
}

// earlierResults returns the results to merge into. A complete run starts with none.
func (o *options) earlierResults() (*results.Set, error) {
	set, err := results.Load(o.Results)
	switch {
	case o.PageOnly:
		return set, err
	case errors.Is(err, fs.ErrNotExist):
		return &results.Set{}, nil
	case err != nil:
		return nil, err
	}
	if err := set.Save(o.Results + ".old"); err != nil || o.Only != nil {
		return set, err
	}
	return &results.Set{}, nil
}

func (o *options) measure(ctx context.Context, set *results.Set, progress io.Writer) error {
	work, err := os.MkdirTemp("", "salient-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	b := &bench{options: o, work: work, set: set, progress: progress}
	b.describeMachine(ctx)
	return b.runJobs(ctx, b.plan())
}
