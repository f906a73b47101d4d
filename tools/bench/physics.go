package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/tools/internal/bench/physbench"
	"github.com/salient-net/salient/tools/internal/bench/results"
)

// physicsTicks is how many ticks of each load are timed.
const physicsTicks = 10 * sim.TickRate

// An engine is a physics engine's benchmark program. It runs in a workload's folder, and prints a line of JSON
// with some fields of physbench.Result.
type engine struct {
	name, part string
	runs       int
	needs      []step
	command    []string
}

// engines lists Embree first, as Salient checks its own rays against the distances that Embree writes.
func (b *bench) engines() []engine {
	embree := filepath.Join(b.work, "embree")
	godot := filepath.Join(b.work, "godot")
	rapier := filepath.Join(b.work, "rapier")
	buildEmbree := once(func(ctx context.Context) error {
		return b.prepare(ctx, "Embree", b.work, []string{b.path("tools/scripts/install-system"), "libembree-dev"},
			[]string{"cc", "-O2", b.path("tools/peers/embree.c"), "-lembree3", "-o", embree})
	})
	copyProject := once(func(context.Context) error { return os.CopyFS(godot, os.DirFS(b.path("tools/peers/godot"))) })
	installRapier := once(func(ctx context.Context) error {
		for _, program := range []string{"node", "npm"} {
			if _, err := exec.LookPath(program); err != nil {
				return fmt.Errorf("%w, as there is no %s on PATH", errAbsent, program)
			}
		}
		if err := os.CopyFS(rapier, os.DirFS(b.path("tools/peers/rapier"))); err != nil {
			return err
		}
		return b.prepare(ctx, "Rapier", rapier, []string{"npm", "ci", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"})
	})
	return []engine{
		{"embree", "physics", b.Runs, []step{buildEmbree}, []string{embree}},
		{"salient", "physics", b.Runs, nil, []string{b.path("bin/salient"), "bench", "physics", ".", "--json"}},
		// A script error leaves Godot running, so the run is bounded by frames.
		{"jolt", "physics", b.Runs, []step{copyProject}, []string{os.Getenv("GODOT"), "--headless", "--no-header", "--path", godot, "--fixed-fps", "60", "--quit-after", "2000"}},
		{"rapier", "rapier", b.MinorRuns, []step{installRapier}, []string{"node", filepath.Join(rapier, "rapier.mjs")}},
	}
}

func (b *bench) physicsJobs() (jobs []job) {
	engines := b.engines()
	for _, l := range append([]level{battlefield}, b.Level...) {
		folder := filepath.Join(b.work, "levels", l.name)
		generate := []string{"python3", b.path("tools/peers/workload.py"), folder}
		if l != battlefield {
			generate = append(generate, l.file, l.scale)
		}
		workload := once(func(ctx context.Context) error {
			return b.prepare(ctx, l.name, b.work, []string{b.path("tools/scripts/install-system"), "python3:python3"}, generate)
		})
		for _, e := range engines {
			jobs = append(jobs, job{e.part, e.name + " on " + l.name, e.runs, append([]step{workload}, e.needs...), func(ctx context.Context) error {
				cmd := command(ctx, folder, e.command[0], e.command[1:]...)
				cmd.Env = append(cmd.Environ(), "WORKLOAD="+folder)
				printed, err := output(cmd)
				if err != nil {
					return err
				}
				return b.recordEngine(l.name, e.name, printed)
			}})
		}
	}
	for _, load := range physbench.TickLoads() {
		name := "PhysicsTick/" + load.String()
		jobs = append(jobs, job{"physics", name, b.Runs, nil, func(context.Context) error {
			r, err := physbench.RunTicks(load, physicsTicks)
			if err == nil {
				b.record(results.Result{Name: name, Values: map[string]float64{
					"ns/op": float64(r.MeanNs), "p50-ns": float64(r.MedianNs), "p99-ns": float64(r.P99Ns), "player-hits/op": r.PlayerHits,
				}})
			}
			return err
		}})
	}
	return jobs
}

// recordEngine finds the line of figures among whatever else an engine printed.
func (b *bench) recordEngine(level, engine, printed string) error {
	var r struct {
		physbench.Result
		Version string `json:"version"`
	}
	for line := range strings.Lines(printed) {
		if !strings.HasPrefix(line, "{") {
			continue
		}
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			return fmt.Errorf("%w in %s", err, line)
		}
	}
	if r.RayNs <= 0 {
		return fmt.Errorf("there are no figures in what it printed:\n%s", printed)
	}
	b.set.Describe(engine, r.Version)
	record := func(what string, values map[string]float64) {
		b.record(results.Result{Name: fmt.Sprintf("%s/level=%s/engine=%s", what, level, engine), Values: values})
	}
	record("Ray", map[string]float64{"ns/op": float64(r.RayNs), "hits": float64(r.Hits)})
	if r.MoveNs > 0 {
		record("Move", map[string]float64{"ns/op": float64(r.MoveNs), "grounded": r.Grounded})
	}
	if r.Triangles > 0 {
		values := map[string]float64{"triangles": float64(r.Triangles), "bake-ns": r.BakeMs * 1e6, "load-ns": r.LoadMs * 1e6, "heap-B": float64(r.LevelBytes)}
		if r.RayMismatches != nil {
			values["mismatches"] = float64(*r.RayMismatches)
		}
		record("Level", values)
	}
	return nil
}
