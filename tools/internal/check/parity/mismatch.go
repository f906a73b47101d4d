package parity

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/salient-net/salient/core/recording/parity"
)

const (
	// shownValues is how many differing values are listed: enough to see whether one entity or one system is at fault.
	shownValues = 8
	absent      = "nothing"
)

// firstDifference returns the number of the first tick whose hashes differ, or zero.
func firstDifference(a, b []uint64) int {
	for i := range max(len(a), len(b)) {
		if i >= len(a) || i >= len(b) || a[i] != b[i] {
			return i + 1
		}
	}
	return 0
}

// explain reruns a target and native up to the first tick at which they differ, and returns an error that lists
// the differing values.
func (w *workspace) explain(ctx context.Context, t Target, job parity.Job, step int) error {
	trace, err := parity.Load(filepath.Join(w.folder, job.Trace))
	if err != nil {
		return err
	}
	where := fmt.Sprintf("%s differs from native at tick %d", job.Trace, step)
	if first := trace.FirstTick(); first != 0 {
		where += fmt.Sprintf(" (Frame.Tick %d)", first.Add(step))
	}
	var dumps [2][]parity.Value
	for i, side := range []Target{native, t} {
		results, err := w.run(ctx, side, parity.Job{Trace: job.Trace, DumpAt: step})
		if err != nil {
			return fmt.Errorf("%s, and a second run of %s failed: %w", where, side.Name, err)
		}
		dumps[i] = results[0].Dump
	}
	lines := differences(dumps[0], dumps[1], t.Name)
	if len(lines) == 0 {
		return fmt.Errorf("%s, but not on a second run: look for a data race, or the order of a map", where)
	}
	return fmt.Errorf("%s:\n  %s", where, strings.Join(shorten(lines, shownValues), "\n  "))
}

// differences describes each value that is not the same in two dumps.
func differences(want, got []parity.Value, target string) []string {
	var lines []string
	report := func(path, native, other string) {
		lines = append(lines, fmt.Sprintf("%s is %s on native, and %s on %s", path, native, other, target))
	}
	unmatched := make(map[string]string, len(got))
	for _, v := range got {
		unmatched[v.Path()] = v.Text
	}
	for _, v := range want {
		if text, there := unmatched[v.Path()]; !there {
			report(v.Path(), v.Text, absent)
		} else if text != v.Text {
			report(v.Path(), v.Text, text)
		}
		delete(unmatched, v.Path())
	}
	for _, v := range got {
		if _, there := unmatched[v.Path()]; there {
			report(v.Path(), absent, v.Text)
		}
	}
	return lines
}

func shorten(items []string, most int) []string {
	if len(items) <= most {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
}
