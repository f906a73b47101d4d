package parity

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/salient-net/salient/core/recording/parity"
)

// A Repin updates the pins to what the simulation now does, and raises sim.Version if that changed.
type Repin struct {
	Checkout Checkout
	// Record replaces or adds these traces first, by their names without a suffix.
	Record map[string]Recording
	// KeepVersion leaves sim.Version as it is, for a version that nobody has been given yet.
	KeepVersion bool
	Report, Log io.Writer
}

// Run pins what a fresh build of the source does, however old this program is. It changes nothing
// in the checkout unless every trace replays.
func (r *Repin) Run(ctx context.Context) error { return r.run(ctx, native) }

func (r *Repin) run(ctx context.Context, t Target) error {
	w, err := newWorkspace(r.Checkout, r.Log)
	if err != nil {
		return err
	}
	defer w.close()
	if err := w.install(ctx, t).err; err != nil {
		return err
	}
	old, err := r.Checkout.readVersion()
	if err != nil {
		return err
	}
	traces, err := r.Checkout.tracePaths()
	if err != nil && len(r.Record) == 0 {
		return err
	}
	replay := func(trace string, file []byte) (parity.Result, error) {
		job := parity.Job{Trace: filepath.Base(trace), Mark: true}
		if err := w.write(job.Trace, file); err != nil {
			return parity.Result{}, err
		}
		results, err := w.run(ctx, t, job)
		if err != nil {
			return parity.Result{}, err
		}
		return results[0], nil
	}

	recorded := map[string][]byte{}
	for name, recording := range r.Record {
		recorded[filepath.Join(r.Checkout.Traces, name+traceSuffix)], err = recording.Record(ctx)
		if err != nil {
			return err
		}
	}
	// New traces always have new hashes, so only the old traces can show whether the simulation changed.
	version, results := old, map[string]parity.Result{}
	for _, trace := range traces {
		file, err := os.ReadFile(trace)
		if err != nil {
			return err
		}
		results[trace], err = replay(trace, file)
		if err != nil && recorded[trace] == nil {
			return fmt.Errorf("%w; delete it, or for a built-in map run %s", err, recordAdvice)
		}
		version = max(version, r.versionAfter(trace, results[trace], err))
	}
	for trace, file := range recorded {
		results[trace], err = replay(trace, file)
		if err != nil {
			return err
		}
		if !slices.Contains(traces, trace) {
			traces = append(traces, trace)
		}
	}
	if r.KeepVersion {
		version = old
	}
	if err := r.save(traces, recorded, results, version); err != nil {
		return err
	}
	if version == old {
		fmt.Fprintf(r.Report, "pinned %d traces; sim.Version stays %d\n", len(traces), version)
	} else {
		fmt.Fprintf(r.Report, "pinned %d traces; raised sim.Version from %d to %d\n", len(traces), old, version)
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
		version, _ := r.Checkout.readVersion() // it has been read once already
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

// save writes the version first: if it is interrupted, a second run ends at the same number.
func (r *Repin) save(traces []string, recorded map[string][]byte, results map[string]parity.Result, version int) error {
	if err := errors.Join(r.Checkout.writeVersion(version), os.MkdirAll(r.Checkout.Traces, 0o755)); err != nil {
		return err
	}
	for _, trace := range traces {
		if file := recorded[trace]; file != nil {
			if err := os.WriteFile(trace, file, 0o644); err != nil {
				return err
			}
		}
		if err := writePin(trace, version, results[trace]); err != nil {
			return err
		}
	}
	return nil
}
