package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/salient-net/salient/tools/internal/bench/results"
)

const (
	// stepLimit ends a step that hangs.
	stepLimit = 30 * time.Minute
	// maxFailures is how often a job may fail before it is given up.
	maxFailures = 2
)

// errAbsent marks an optional engine that is not installed. Its job is skipped, and the run does not fail.
var errAbsent = errors.New("left out")

// A bench is the state of one run of the bench command.
type bench struct {
	*options
	// work is a temporary folder.
	work     string
	set      *results.Set
	progress io.Writer
	began    time.Time
}

// A step is work that may fail.
type step func(context.Context) error

// once wraps a step that several jobs need, so that it runs only the first time.
func once(do step) step {
	var err error
	done := false
	return func(ctx context.Context) error {
		if !done {
			err, done = do(ctx), true
		}
		return err
	}
}

// A job is one benchmark. It is measured once in each of the first runs passes.
type job struct {
	part, name string
	runs       int
	// needs are set-up steps. Those of all jobs are done before any job is timed.
	needs []step
	run   step
}

// plan orders the jobs so that each rival engine runs right beside Salient, under the same machine load.
func (b *bench) plan() []job {
	jobs := slices.Concat(b.physicsJobs(), b.scriptJobs(), b.matchJobs(), b.goTestJobs())
	slices.SortStableFunc(jobs, func(x, y job) int { return slices.Index(parts, x.part) - slices.Index(parts, y.part) })
	return slices.DeleteFunc(jobs, func(j job) bool { return b.Only != nil && !slices.Contains(b.Only, j.part) })
}

func (b *bench) logf(format string, values ...any) {
	fmt.Fprintf(b.progress, "bench: %6s  %s\n", time.Since(b.began).Round(time.Second), fmt.Sprintf(format, values...))
}

func (b *bench) record(r results.Result) {
	b.set.Add(r)
	line := r.Name
	for _, unit := range slices.Sorted(maps.Keys(r.Values)) {
		if value := r.Values[unit]; value < 1000 {
			line += fmt.Sprintf("  %.4g %s", value, unit)
		} else {
			line += fmt.Sprintf("  %.0f %s", value, unit)
		}
	}
	b.logf("    %s", line)
}

// runJobs makes passes over the jobs, running each once in a pass. It saves the results after each job, and
// continues after a failure.
func (b *bench) runJobs(ctx context.Context, jobs []job) error {
	b.began = time.Now()
	var faults []error
	failures, passes := make([]int, len(jobs)), 0
	try := func(i int, do step) bool {
		limited, cancel := context.WithTimeout(ctx, stepLimit)
		defer cancel()
		err := do(limited)
		if err == nil || ctx.Err() != nil {
			return err == nil
		}
		err = fmt.Errorf("%s: %w", jobs[i].name, errors.Join(err, limited.Err()))
		b.logf("%v", err)
		if !errors.Is(err, errAbsent) {
			faults = append(faults, err)
		}
		return false
	}
	for i, j := range jobs {
		passes = max(passes, j.runs)
		if slices.ContainsFunc(j.needs, func(need step) bool { return !try(i, need) }) {
			failures[i] = maxFailures
		}
	}
	for pass := range passes {
		for i, j := range jobs {
			if pass >= j.runs || failures[i] >= maxFailures || ctx.Err() != nil {
				continue
			}
			b.logf("run %d of %d: %s", pass+1, j.runs, j.name)
			if !try(i, j.run) {
				failures[i]++
			}
			if err := b.set.Save(b.Results); err != nil {
				return errors.Join(append(faults, err)...)
			}
		}
	}
	b.logf("done")
	return errors.Join(faults...)
}
