package parity

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// The files through which the tool and a target talk. Files in one folder are the only channel that
// QEMU, Node, Wine and Godot all pass through unchanged.
const (
	JobsFile    = "jobs.json"
	ResultsFile = "results.json"
)

// A Job asks a target to simulate one trace, or to bake one map.
type Job struct {
	// Trace is the name of a file in the job's folder.
	Trace   string
	Workers int
	// DumpAt, if not zero, stops after that many ticks and asks for every value of the last one.
	DumpAt int
	// Mark asks for Marks in the result too.
	Mark bool
	// Bake, in place of a Trace, is the name of a map's file in the folder. The job gives it a navigation mesh and spawn
	// points as a bake does, and its one hash is that of the new file.
	Bake string
}

// A Result is a target's output for a job.
type Result struct {
	// Versions are those that the target was built with.
	Versions Versions
	// Hashes has the Step.Hash of each tick.
	Hashes           []uint64
	Dump             []Value `json:",omitempty"`
	Entities, Fields Marks   `json:",omitempty"`
}

// Versions are the numbers that must change when the hashes do.
type Versions struct{ Simulation, Game int }

// Run does the job, with its trace in a folder.
func (j Job) Run(folder string, build recording.Build) (Result, error) {
	if j.Bake != "" {
		return bake(filepath.Join(folder, j.Bake))
	}
	trace, err := Load(filepath.Join(folder, j.Trace))
	if err != nil {
		return Result{}, err
	}
	marks := newMarkCollector()
	result := Result{Entities: marks.entities, Fields: marks.fields}
	err = trace.Play(build, j.Workers, func(s *Step) bool {
		result.Versions = Versions{sim.Version, s.World.Declaration().Version}
		result.Hashes = append(result.Hashes, s.Hash())
		if j.Mark {
			marks.observe(s)
		}
		if s.Number == j.DumpAt {
			result.Dump = s.Dump()
		}
		return s.Number != j.DumpAt
	})
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", j.Trace, err)
	}
	return result, nil
}

func bake(path string) (Result, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return Result{}, err
	}
	l, err := level.Decode(file)
	if err != nil {
		return Result{}, err
	}
	l, _, err = maps.Complete(context.Background(), l, nil, rules.Default(), nav.Options{})
	if err != nil {
		return Result{}, err
	}
	return Result{Hashes: []uint64{xxhash.Sum64(l.Encode())}}, nil
}

// Serve does the jobs in a folder's JobsFile, and writes their results to its ResultsFile.
func Serve(folder string, build recording.Build) error {
	text, err := os.ReadFile(filepath.Join(folder, JobsFile))
	if err != nil {
		return err
	}
	var jobs []Job
	if err := json.Unmarshal(text, &jobs); err != nil {
		return fmt.Errorf("%s: %w", JobsFile, err)
	}
	results := make([]Result, len(jobs))
	for i, job := range jobs {
		results[i], err = job.Run(folder, build)
		if err != nil {
			return err
		}
	}
	if text, err = json.Marshal(results); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, ResultsFile), text, 0o644)
}
