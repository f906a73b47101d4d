package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient-net/salient/tools/internal/bench/results"
)

// These patterns split the recorded fights in two: those that a performance target names, and those that are only
// plotted.
const (
	targetFights = `^BenchmarkTick$/map=/players=(128|512)$/entities=0$`
	otherFights  = `^BenchmarkTick$/map=/players=(32|64|256|384)$/entities=0$|^BenchmarkTick$/map=/players=/entities=[1-9]`
)

// goTestJobs are the benchmarks that live in other packages' tests.
func (b *bench) goTestJobs() []job {
	ticks := b.testBinary("server/internal/match/tickbench")
	frames := b.testBinary("gdext")
	traces := cmp.Or(b.Traces, filepath.Join(b.work, "traces"))
	needs := []step{ticks.build, func(context.Context) error { return os.MkdirAll(traces, 0o755) }}
	return []job{
		{"tick", "recorded fights of 128 and 512 players", b.Runs, needs, ticks.run(targetFights, "-traces", traces)},
		{"scale", "the other recorded fights", b.MinorRuns, needs, ticks.run(otherFights, "-traces", traces)},
		{"frame", "the addon's frame", b.MinorRuns, []step{frames.build}, frames.run("^BenchmarkFrame$")},
	}
}

// A testBinary is built once, so that no compiler runs between the timings.
type testBinary struct {
	bench        *bench
	folder, file string
	build        step
}

func (b *bench) testBinary(pkg string) testBinary {
	file := filepath.Join(b.work, filepath.Base(pkg)+".test")
	return testBinary{b, b.path(pkg), file, once(func(ctx context.Context) error {
		return b.prepare(ctx, pkg, b.path(pkg), []string{"go", "test", "-c", "-o", file})
	})}
}

// run records each result as soon as it is printed, so that a later failure does not lose it.
func (t testBinary) run(pattern string, args ...string) step {
	return func(ctx context.Context) error {
		cmd := command(ctx, t.folder, t.file, append([]string{"-test.run", "^$", "-test.bench", pattern, "-test.benchtime", "1x"}, args...)...)
		pipe, err := cmd.StdoutPipe()
		if err != nil {
			return err
		}
		cmd.Stderr = cmd.Stdout
		if err := cmd.Start(); err != nil {
			return err
		}
		var printed strings.Builder
		found := 0
		broken := results.Scan(io.TeeReader(pipe, &printed), "its output", func(r results.Result) {
			t.bench.record(r)
			found++
		})
		_, _ = io.Copy(&printed, pipe) // Drain the pipe, so that a line too long to scan does not block the program.
		if err = cmp.Or(cmd.Wait(), broken); err == nil && found == 0 {
			err = errors.New("no benchmark matches " + pattern)
		}
		return explain(cmd, err, printed.String())
	}
}
