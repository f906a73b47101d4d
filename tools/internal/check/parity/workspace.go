package parity

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/salient-net/salient/core/recording/parity"
)

// outputWait is how long to wait for the children of an interrupted target to close its output.
const outputWait = 10 * time.Second

// A workspace is a temporary folder in which the targets are built and run, one at a time.
type workspace struct {
	project Project
	folder  string
	// log gets the installers' output.
	log       io.Writer
	installed map[string]installation // by target
}

// An installation is the outcome of building one target.
type installation struct {
	command
	took time.Duration
	err  error
}

func newWorkspace(c Project, log io.Writer) (*workspace, error) {
	folder, err := os.MkdirTemp("", "salient-parity")
	return &workspace{c, folder, log, map[string]installation{}}, err
}

func (w *workspace) close() { _ = os.RemoveAll(w.folder) } // a leftover temporary folder does no harm

func (w *workspace) write(name string, content []byte) error {
	return os.WriteFile(filepath.Join(w.folder, name), content, 0o644)
}

// add copies a trace into the workspace, and returns the job that runs all of it.
func (w *workspace) add(path string) (parity.Job, error) {
	job := parity.Job{Trace: filepath.Base(path)}
	if _, err := os.Stat(filepath.Join(w.folder, job.Trace)); err == nil {
		return job, fmt.Errorf("%s: another trace has the same name", path)
	}
	if _, err := parity.Load(path); err != nil {
		return job, err
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return job, err
	}
	return job, w.write(job.Trace, file)
}

// install builds a target, the first time that it is asked.
func (w *workspace) install(ctx context.Context, t Target) installation {
	if _, done := w.installed[t.Name]; !done {
		began := time.Now()
		c, err := t.install(ctx, w, t.Name)
		w.installed[t.Name] = installation{c, time.Since(began), err}
	}
	return w.installed[t.Name]
}

// run returns a target's result for each job.
func (w *workspace) run(ctx context.Context, t Target, jobs ...parity.Job) ([]parity.Result, error) {
	c := w.install(ctx, t)
	if c.err != nil {
		return nil, c.err
	}
	jobs = slices.Clone(jobs)
	for i := range jobs {
		jobs[i].Workers = t.workers
	}
	text, err := json.Marshal(jobs)
	if err != nil {
		return nil, err
	}
	if err := w.write(parity.JobsFile, text); err != nil {
		return nil, err
	}
	// Delete the previous target's results, or a target that wrote none would seem to have passed.
	resultsPath := filepath.Join(w.folder, parity.ResultsFile)
	if err := os.Remove(resultsPath); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}

	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	cmd.Dir = w.folder
	cmd.Env = c.env
	cmd.WaitDelay = outputWait
	output, err := cmd.CombinedOutput()
	if err == nil {
		text, err = os.ReadFile(resultsPath)
	}
	if err != nil {
		return nil, fmt.Errorf("%s (%w)", bytes.TrimSpace(output), err)
	}
	var results []parity.Result
	if err := json.Unmarshal(text, &results); err != nil {
		return nil, err
	}
	if len(results) != len(jobs) {
		return nil, fmt.Errorf("it gave %d results for %d jobs", len(results), len(jobs))
	}
	return results, nil
}
