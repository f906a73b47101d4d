package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/tools/internal/bench/results"
)

func parse(t *testing.T, args ...string) (*bench, error) {
	t.Helper()
	o, work := &options{}, t.TempDir()
	_, err := newParser(o).Parse(append([]string{"--root", "../..", "--results", filepath.Join(work, "bench.txt")}, args...))
	return &bench{options: o, work: work, set: &results.Set{}, progress: io.Discard}, err
}

func newBench(t *testing.T, args ...string) *bench {
	t.Helper()
	b, err := parse(t, args...)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestThePlanFollowsTheFlags(t *testing.T) {
	var got []string
	for _, j := range newBench(t, "--only", "rapier,tick", "--runs", "3", "--level", "mine=main.go:0.1").plan() {
		got = append(got, fmt.Sprint(j.runs, " ", j.name))
	}
	if want := []string{"1 rapier on battlefield", "1 rapier on mine", "3 recorded fights of 128 and 512 players"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestBadFlags(t *testing.T) {
	for args, want := range map[string]string{
		"--level main.go":               "is not NAME=FILE.obj:SCALE",
		"--level a/b=main.go:1":         "is not NAME=FILE.obj:SCALE",
		"--level a=main.go:NaN":         "must be a number above 0",
		"--level a=gone.obj:1":          "gone.obj",
		"--level battlefield=main.go:1": "already a level named battlefield",
		"--runs 0":                      "from 1 to 100",
		"--only ticks":                  "must be one of",
		"--only tick --page-only":       "can't be used together",
	} {
		if _, err := parse(t, strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}

func TestPassesInterleaveAndContinueAfterAFailure(t *testing.T) {
	b, order := newBench(t), ""
	do := func(name string, err error) step {
		return func(context.Context) error {
			order += name + " "
			if err == nil {
				b.record(results.Result{Name: name, Values: map[string]float64{"ns/op": 1}})
			}
			return err
		}
	}
	shared := once(do("Shared", nil))
	err := b.runJobs(t.Context(), []job{
		{name: "peer", runs: 3, needs: []step{shared}, run: do("Peer", nil)},
		{name: "broken", runs: 3, run: do("Broken", errors.New("out of order"))},
		{name: "absent", runs: 3, needs: []step{do("Node", errAbsent)}, run: do("Absent", nil)},
		{name: "minor", runs: 1, run: do("Minor", nil)},
		{name: "ours", runs: 3, needs: []step{shared}, run: do("Ours", nil)},
	})
	if want := "Shared Node Peer Broken Minor Ours Peer Broken Ours Peer Ours "; order != want {
		t.Errorf("they ran as %s", order)
	}
	if err == nil || !strings.Contains(err.Error(), "broken: out of order") || errors.Is(err, errAbsent) {
		t.Errorf("got %v", err)
	}

	for _, c := range []struct {
		only []string
		kept int
	}{{[]string{"tick"}, 3}, {nil, 0}} {
		b.Only = c.only
		if set, err := b.earlierResults(); err != nil || set.Sample("Ours", "ns/op").Runs != c.kept {
			t.Errorf("a run of %q starts from %v, %v", c.only, set, err)
		}
	}
	if old, err := results.Load(b.Results + ".old"); err != nil || old.Sample("Ours", "ns/op").Runs != 3 {
		t.Errorf("the old results are %v, %v", old, err)
	}
}

func TestWithoutNodeRapierIsLeftOut(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	engines := newBench(t).engines()
	if err := engines[len(engines)-1].needs[0](t.Context()); !errors.Is(err, errAbsent) || !strings.Contains(err.Error(), "no node") {
		t.Errorf("got %v", err)
	}
}

func TestAnEnginesFigures(t *testing.T) {
	b := newBench(t)
	if err := b.recordEngine("yard", "jolt", "WARNING: no audio\n"+`{"version":"4.6","ray_ns":2000,"hits":7,"move_ns":40000,"grounded":0.96}`); err != nil {
		t.Fatal(err)
	}
	move := b.set.Sample("Move/level=yard/engine=jolt", "ns/op")
	if names := b.set.Matches(`(\w+)/.*`); move.Median != 40000 || !slices.Equal(names, []string{"Ray", "Move"}) || !slices.Equal(b.set.Descriptions("jolt"), []string{"4.6"}) {
		t.Errorf("got %v among %q", move, names)
	}
	if err := b.recordEngine("yard", "jolt", "SCRIPT ERROR: oops"); err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("got %v", err)
	}
}
