package parity

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/core/recording/parity"
)

// A Check compares targets with native, and native with the pins.
type Check struct {
	Project Project
	// Targets need not include native, which always runs.
	Targets []Target
	// Fresh is a match to record and replay beside the committed traces, unless it has no ticks.
	Fresh Recording
	// Extra are the paths of more traces, which have no pins.
	Extra []string
	// Report gets a line for each target, and Log gets progress messages.
	Report, Log io.Writer
}

// Run continues after a target fails, because the set of failing targets is a clue to the cause.
func (c *Check) Run(ctx context.Context) error {
	w, err := newWorkspace(c.Project, c.Log)
	if err != nil {
		return err
	}
	defer w.close()
	committed, err := c.Project.tracePaths()
	if err != nil {
		return err
	}
	// Everything is built first, so that editing the source during a long run cannot cause a false mismatch.
	fmt.Fprintln(c.Log, "building the targets")
	for _, t := range append([]Target{native}, c.Targets...) {
		w.install(ctx, t) // a build failure is reported later, when the target is run
	}
	jobs, err := c.gather(ctx, w, committed)
	if err != nil {
		return err
	}
	traceJobs := jobs
	if !c.Project.isModule() {
		job, err := w.addBake()
		if err != nil {
			return err
		}
		jobs = append(jobs, job)
	}

	var failed []string
	report := func(name, outcome string, err error) {
		if err != nil {
			failed, outcome = append(failed, name), "FAILED: "+err.Error()
		}
		fmt.Fprintf(c.Report, "%-10s%s\n", name, strings.ReplaceAll(outcome, "\n", "\n          "))
	}
	marked := slices.Clone(jobs)
	for i := range committed {
		marked[i].Mark = true
	}
	want, times, err := w.timed(ctx, native, marked)
	if err != nil {
		return fmt.Errorf("native: %w; if a committed trace is out of date, run %s", err, c.Project.recordAdvice())
	}
	report(native.Name, "ran "+times, nil)
	if len(committed) > 0 {
		report("pins", "the same", c.Project.compareWithPins(committed, want))
	} else {
		report("pins", "none yet; to learn when the game's results change, run "+c.Project.recordAdvice(), nil)
	}
	if c.Project.isModule() || len(c.Fresh.Sources) > 0 {
		outcome, err := w.describeCoverage(ctx, traceJobs)
		report("coverage", outcome, err)
	}
	for _, t := range c.Targets {
		if t.Name == native.Name {
			continue
		}
		times, err := w.compare(ctx, t, jobs, want)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		report(t.Name, "the same for "+times, err)
	}
	if len(failed) > 0 {
		return fmt.Errorf("parity failed for %s", strings.Join(failed, ", "))
	}
	return nil
}

// gather copies every trace into the workspace. The committed ones come first in the jobs.
func (c *Check) gather(ctx context.Context, w *workspace, committed []string) ([]parity.Job, error) {
	var jobs []parity.Job
	if c.Fresh.Ticks > 0 {
		fmt.Fprintf(c.Log, "recording %d ticks of %d bots on %s, with the seed %d\n", c.Fresh.Ticks, c.Fresh.Slots, c.Fresh.Map, c.Fresh.Seed)
		file, err := c.Fresh.Record(ctx)
		if err != nil {
			PrintStack(c.Log, err)
			return nil, err
		}
		jobs = append(jobs, parity.Job{Trace: "fresh" + traceSuffix})
		if err := w.write(jobs[0].Trace, file); err != nil {
			return nil, err
		}
	}
	for i, path := range slices.Concat(committed, c.Extra) {
		job, err := w.add(path)
		if err != nil {
			return nil, err
		}
		jobs = slices.Insert(jobs, i, job)
	}
	if len(jobs) == 0 {
		return nil, errors.New("there is no trace to run, and none was to be recorded")
	}
	return jobs, nil
}

// describeCoverage says what the traces miss of a studio's game or scripts. That is no failure, as bots cannot
// reach everything.
func (w *workspace) describeCoverage(ctx context.Context, jobs []parity.Job) (string, error) {
	var traces []string
	for _, job := range jobs {
		traces = append(traces, filepath.Join(w.folder, job.Trace))
	}
	unused, err := w.project.unusedBy(ctx, traces)
	if len(unused) > 0 {
		return "no trace uses " + strings.Join(unused, ", "), err
	}
	return "the traces use all that the game declares", err
}

// timed runs a target, and also describes how many ticks it ran and how long that took.
func (w *workspace) timed(ctx context.Context, t Target, jobs []parity.Job) ([]parity.Result, string, error) {
	began := time.Now()
	results, err := w.run(ctx, t, jobs...)
	ticks := 0
	for i, r := range results {
		if jobs[i].Trace != "" {
			ticks += len(r.Hashes)
		}
	}
	return results, fmt.Sprintf("%d ticks in %.1f s, built in %.1f s", ticks, time.Since(began).Seconds(), w.install(ctx, t).took.Seconds()), err
}

func (w *workspace) compare(ctx context.Context, t Target, jobs []parity.Job, want []parity.Result) (times string, err error) {
	got, times, err := w.timed(ctx, t, jobs)
	if err != nil {
		return "", err
	}
	for i, job := range jobs {
		switch step := firstDifference(want[i].Hashes, got[i].Hashes); {
		case step == 0:
		case job.Bake != "":
			return "", errors.New("a level gets another navigation mesh or other spawn points than on native")
		default:
			return "", w.explain(ctx, t, job, step)
		}
	}
	return times, nil
}
