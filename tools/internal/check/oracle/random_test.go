package oracle

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/tools/internal/check/oracle/generate"
)

var (
	programs  = flag.Uint64("programs", usualPrograms, "how many random programs to run, and how many mutants")
	firstSeed = flag.Uint64("from", 0, "the seed of the first")
	keep      = flag.String("keep", "", "a folder in which to save the programs that fail")
)

const (
	usualPrograms = 300
	// batchSize is how many programs one Godot runs.
	batchSize = 1000
)

var (
	// trialLimits end a mutant that loops for ever, and leave room for every generated program.
	trialLimits = script.Limits{Steps: 20_000_000, Depth: 100, MemoryBytes: 1 << 20}

	trialAPI = must(script.NewAPI(script.Class{Name: generate.MechanicBase, Role: script.Mechanic, Extends: "RefCounted"}))
	helper   = script.File{Path: generate.HelperPath, Source: generate.Helper}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A trial is a generated program, with what each side made of it.
type trial struct {
	script.File
	ours, godot Result
}

func tryHere(name string, source []byte) trial {
	file := script.File{Path: name, Source: source}
	return trial{File: file, ours: RunHere(script.Options{API: trialAPI, Files: []script.File{file, helper}}, trialLimits)}
}

// tryInGodot fills in Godot's side.
func tryInGodot(t *testing.T, trials []trial) {
	t.Helper()
	for batch := range slices.Chunk(trials, batchSize) {
		files := append(trialAPI.Generate(), helper)
		var paths []string
		for _, each := range batch {
			files = append(files, each.File)
			paths = append(paths, each.Path)
		}
		results, err := RunInGodot(t.Context(), files, paths)
		if err != nil {
			t.Fatal(err)
		}
		for i, result := range results {
			batch[i].godot = result
		}
	}
}

// problem returns why a program that was generated to be right fails. An error on either side is a failure.
func (each trial) problem() string {
	switch {
	case each.godot.Failure != "":
		return "Godot fails at " + each.godot.Failure
	case each.godot.Printed == "":
		return "it prints nothing"
	}
	_, why := Compare(each.godot, each.ours)
	return why
}

func TestRandomProgramsPrintTheSameAsInGodot(t *testing.T) {
	t.Parallel()
	var trials []trial
	for i := range *programs {
		seed := *firstSeed + i
		trials = append(trials, tryHere(fmt.Sprintf("seed_%d.gd", seed), generate.New(seed).Source))
	}
	tryInGodot(t, trials)
	lines := 0
	for _, each := range trials {
		lines += strings.Count(each.godot.Printed, "\n")
		if why := each.problem(); why != "" {
			each.report(t, why)
		}
	}
	t.Logf("%d programs printed %d lines", len(trials), lines)
}

// A mutant is usually wrong. This shows that what Godot refuses is not run here.
func TestProgramsWithASlipAreRefusedOrPrintTheSame(t *testing.T) {
	t.Parallel()
	var accepted []trial
	for i := range *programs {
		seed := *firstSeed + i
		each := tryHere(fmt.Sprintf("seed_%d.gd", seed), generate.Mutant(seed).Source)
		switch {
		case strings.Contains(each.ours.Failure, "internal error"):
			each.report(t, each.ours.Failure)
		case each.ours.Failure == "":
			accepted = append(accepted, each)
		}
	}
	tryInGodot(t, accepted)
	for _, each := range accepted {
		if verdict, why := Compare(each.godot, each.ours); verdict != Same {
			each.report(t, why)
		}
	}
	t.Logf("%d of %d mutants run here", len(accepted), *programs)
	if len(accepted) == 0 || uint64(len(accepted)) == *programs {
		t.Error("some should be refused, and some not")
	}
}

// linePattern finds the line of a program that an error names, or that printed a difference.
var linePattern = regexp.MustCompile(`(?:Godot: |line |seed_\d+\.gd:)(\d+)`)

func (each trial) report(t *testing.T, why string) {
	t.Helper()
	lines := strings.Split(string(each.Source), "\n")
	if match := linePattern.FindStringSubmatch(why); match != nil {
		if number, _ := strconv.Atoi(match[1]); number >= 1 && number <= len(lines) {
			why += "\nat:    " + strings.TrimSpace(lines[number-1])
		}
	}
	t.Errorf("%s: %s", each.Path, why)
	if *keep != "" {
		if err := writeFiles(*keep, append(trialAPI.Generate(), each.File, helper)); err != nil {
			t.Fatal(err)
		}
	}
}
