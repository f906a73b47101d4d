package parity

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient-net/salient/core/recording/parity"
)

// A Repin updates the pins to what the simulation now does. If that changed, it raises sim.Version in Salient's
// checkout, and in a studio's module it refuses until the game's version has been raised.
type Repin struct {
	Project Project
	// Record replaces or adds these traces first, by their names without a suffix.
	Record map[string]Recording
	// KeepVersion pins a change under the same version, for one that nobody has been given yet.
	KeepVersion bool
	Report, Log io.Writer
}

// A replayedTrace is a trace with what the new build makes of it.
type replayedTrace struct {
	path   string
	file   []byte
	result parity.Result
	err    error
}

// Run pins what a fresh build of the source does, however old this program is. It changes nothing
// in the project unless every trace replays.
func (r *Repin) Run(ctx context.Context) error { return r.run(ctx, native) }

// RunAndCheckCoverage is Run, and in Salient's checkout also fails if the traces leave anything unused.
func (r *Repin) RunAndCheckCoverage(ctx context.Context) error {
	if err := r.Run(ctx); err != nil || r.Project.isModule() {
		return err
	}
	return r.Project.CheckCoverage(ctx)
}

func (r *Repin) run(ctx context.Context, t Target) error {
	w, err := newWorkspace(r.Project, r.Log)
	if err != nil {
		return err
	}
	defer w.close()
	if err := w.install(ctx, t).err; err != nil {
		return err
	}
	paths, _ := r.Project.tracePaths() // having none is judged below
	// New traces always have new hashes, so only the old traces can show whether the simulation changed.
	var old, pinned []replayedTrace
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		trace := w.replay(ctx, t, path, file)
		old = append(old, trace)
		if _, replaced := r.Record[strings.TrimSuffix(filepath.Base(path), traceSuffix)]; replaced {
			continue
		}
		if trace.err != nil {
			return fmt.Errorf("%w; delete it, or if the tool recorded it run %s", trace.err, r.Project.recordAdvice())
		}
		pinned = append(pinned, trace)
	}
	for name, recording := range r.Record {
		file, err := recording.Record(ctx)
		if err != nil {
			PrintStack(r.Log, err)
			return err
		}
		trace := w.replay(ctx, t, filepath.Join(r.Project.Traces, name+traceSuffix), file)
		if trace.err != nil {
			return trace.err
		}
		pinned = append(pinned, trace)
	}
	switch {
	case len(pinned) == 0:
		return r.Project.errNoTraces()
	case r.Project.isModule():
		return r.pinModule(old, pinned)
	}
	return r.pinCheckout(old, pinned)
}

func (w *workspace) replay(ctx context.Context, t Target, path string, file []byte) replayedTrace {
	trace := replayedTrace{path: path, file: file}
	job := parity.Job{Trace: filepath.Base(path), Mark: true}
	trace.err = w.write(job.Trace, file)
	if trace.err != nil {
		return trace
	}
	results, err := w.run(ctx, t, job)
	trace.err = err
	if err == nil {
		trace.result = results[0]
	}
	return trace
}

// pinModule needs no new version for a trace that no longer runs, or for a new simulation: the declaration's hash or
// sim.Version has then changed, and old clients are refused for that.
func (r *Repin) pinModule(old, pinned []replayedTrace) error {
	versions := pinned[0].result.Versions
	for _, trace := range old {
		p, err := readPin(trace.path)
		if err != nil || trace.err != nil || r.KeepVersion || p.Versions != versions {
			continue
		}
		if err := p.compare(trace.path, trace.result); err != nil {
			fmt.Fprintln(r.Report, err)
			return fmt.Errorf("the game's results have changed, so clients with the old code would mispredict: call SetVersion(%d) and pin again, "+
				"or add --keep-version if nobody has version %d yet", versions.Game+1, versions.Game)
		}
	}
	if err := r.save(pinned, versions.Simulation); err != nil {
		return err
	}
	_, err := fmt.Fprintf(r.Report, "pinned %s at version %d of the game\n", r.Project.Traces, versions.Game)
	return err
}

// pinCheckout writes the version first: if it is interrupted, a second run ends at the same number.
func (r *Repin) pinCheckout(old, pinned []replayedTrace) error {
	before, err := r.Project.readVersion()
	if err != nil {
		return err
	}
	version := before
	for _, trace := range old {
		version = max(version, r.versionAfter(trace.path, trace.result, trace.err))
	}
	if r.KeepVersion {
		version = before
	}
	if err := r.Project.writeVersion(version); err != nil {
		return err
	}
	if err := r.save(pinned, version); err != nil {
		return err
	}
	if version == before {
		fmt.Fprintf(r.Report, "pinned %d traces; sim.Version stays %d\n", len(pinned), version)
	} else {
		fmt.Fprintf(r.Report, "pinned %d traces; raised sim.Version from %d to %d\n", len(pinned), before, version)
	}
	return nil
}

// versionAfter returns the lowest sim.Version that a committed trace's result allows. If it cannot be compared
// with its pin, a change is assumed: refusing a client needlessly costs less than a desync.
func (r *Repin) versionAfter(trace string, result parity.Result, replayErr error) int {
	p, err := readPin(trace)
	switch {
	case errors.Is(err, fs.ErrNotExist): // a new trace
		return 0
	case p == nil:
		fmt.Fprintln(r.Report, err)
		version, _ := r.Project.readVersion() // it has been read once already
		return version + 1
	case err == nil && replayErr != nil:
		err = replayErr
	case err == nil:
		err = p.compare(trace, result)
	}
	if err == nil {
		return p.SimVersion
	}
	fmt.Fprintln(r.Report, err)
	return p.SimVersion + 1
}

func (r *Repin) save(traces []replayedTrace, simVersion int) error {
	if err := os.MkdirAll(r.Project.Traces, 0o755); err != nil {
		return err
	}
	for _, trace := range traces {
		if err := os.WriteFile(trace.path, trace.file, 0o644); err != nil {
			return err
		}
		if err := writePin(trace.path, simVersion, trace.result); err != nil {
			return err
		}
	}
	return nil
}
