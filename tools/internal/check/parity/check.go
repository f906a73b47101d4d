package parity

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/core/recording/parity"
)

// A Check compares targets with native, and native with the pins.
type Check struct {
	Checkout Checkout
	// Targets need not include native, which always runs.
	Targets []Target
	// Fresh is a match to record and replay beside the committed traces, unless it has no ticks.
	Fresh Recording
	// Extra are the paths of more traces, which have no pins.
	Extra []string
	// Report gets a line for each target, and Log whatever is said on the way.
	Report, Log io.Writer
}

// Run goes on after a target fails, because which of them fail says much about why.
func (c *Check) Run(ctx context.Context) error {
	b, err := newBench(c.Checkout, c.Log)
	if err != nil {
		return err
	}
	defer b.close()
	committed, err := c.Checkout.tracePaths()
	if err != nil {
		return err
	}
	// Everything is built first, so that an edit during a long run cannot pass for a mismatch.
	fmt.Fprintln(c.Log, "building the targets")
	for _, t := range append([]Target{native}, c.Targets...) {
		b.install(ctx, t) // a failure is reported when the target's turn comes
	}
	jobs, err := c.gather(ctx, b, committed)
	if err != nil {
		return err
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
	want, times, err := b.timed(ctx, native, marked)
	if err != nil {
		return fmt.Errorf("native: %w", err)
	}
	report(native.Name, "ran "+times, nil)
	report("pins", "the same", c.Checkout.compareWithPins(committed, want))
	for _, t := range c.Targets {
		if t.Name == native.Name {
			continue
		}
		times, err := b.compare(ctx, t, jobs, want)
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

// gather puts every trace on the bench, the committed ones first.
func (c *Check) gather(ctx context.Context, b *bench, committed []string) ([]parity.Job, error) {
	var jobs []parity.Job
	if c.Fresh.Ticks > 0 {
		fmt.Fprintf(c.Log, "recording %d ticks of %d bots on %s, with the seed %d\n", c.Fresh.Ticks, c.Fresh.Slots, c.Fresh.Map, c.Fresh.Seed)
		file, err := c.Fresh.Record(ctx)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, parity.Job{Trace: "fresh" + traceSuffix})
		if err := b.write(jobs[0].Trace, file); err != nil {
			return nil, err
		}
	}
	for i, path := range slices.Concat(committed, c.Extra) {
		job, err := b.add(path)
		if err != nil {
			return nil, err
		}
		jobs = slices.Insert(jobs, i, job)
	}
	return jobs, nil
}

// timed runs a target, and says how much it did in what time.
func (b *bench) timed(ctx context.Context, t Target, jobs []parity.Job) ([]parity.Result, string, error) {
	began := time.Now()
	results, err := b.run(ctx, t, jobs...)
	ticks := 0
	for _, r := range results {
		ticks += len(r.Hashes)
	}
	return results, fmt.Sprintf("%d ticks in %.1f s, built in %.1f s", ticks, time.Since(began).Seconds(), b.install(ctx, t).took.Seconds()), err
}

func (b *bench) compare(ctx context.Context, t Target, jobs []parity.Job, want []parity.Result) (times string, err error) {
	got, times, err := b.timed(ctx, t, jobs)
	if err != nil {
		return "", err
	}
	for i, job := range jobs {
		if step := firstDifference(want[i].Hashes, got[i].Hashes); step != 0 {
			return "", b.explain(ctx, t, job, step)
		}
	}
	return times, nil
}
