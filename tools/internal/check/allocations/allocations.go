// Package allocations finds what allocates in the steady ticks of a match, and names the game's hook. It leaves
// the bots and their match to package parity.
package allocations

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/level"
	trace "github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/tools/internal/check/parity"
)

// These start the names of the simulation's functions, and of those of its pool of workers.
const (
	enginePrefix = "github.com/salient-net/salient/core/sim."
	poolPrefix   = "github.com/salient-net/salient/core/common/workers."
)

// A tick is what goes into one call of World.Advance.
type tick struct {
	inputs   []sim.Input
	commands []sim.Command
}

// A Site is a line that allocates, or that calls what does.
type Site struct {
	File string
	Line int
	// Function is the hook that has the line, or else the engine's function.
	Function string
}

// A Finding is how often a Site allocated.
type Finding struct {
	Site
	Count int64
}

func (f Finding) String() string {
	return fmt.Sprintf("%s:%d: %s allocates (%d times)", f.File, f.Line, f.Function, f.Count)
}

// Check has bots play a match, and returns what allocates in its steady ticks, most frequent first. A hook's panic is
// an error. Check changes the process's rate of memory profiling while it runs, so only one call may run at a time.
func Check(ctx context.Context, match parity.Recording) ([]Finding, error) {
	var (
		l     *level.Level
		first sim.Frame
		ticks []tick
	)
	err := match.Play(ctx, func(step *trace.Step) {
		if l == nil {
			l = step.World.Level()
			first.CopyFrom(step.Before)
		}
		ticks = append(ticks, tick{slices.Clone(step.Inputs), slices.Clone(step.Commands)})
	})
	if err != nil {
		return nil, err
	}
	world, err := match.Game.NewWorld(l, match.Rules, 1)
	if err != nil {
		return nil, err
	}
	return measure(world, &first, ticks), nil
}

// measure plays the ticks twice, from the same frame. The first time lets the world's buffers grow, and whatever
// allocates the second time is reported.
func measure(world *sim.World, first *sim.Frame, ticks []tick) (findings []Finding) {
	var frames [2]sim.Frame
	play := func() {
		frames[0].CopyFrom(first)
		for i := range ticks {
			world.Advance(&frames[1-i%2], &frames[i%2], ticks[i].inputs, ticks[i].commands)
		}
	}
	play()
	rate := runtime.MemProfileRate
	runtime.MemProfileRate = 1
	before := profile()
	play()
	after := profile()
	runtime.MemProfileRate = rate
	for _, site := range slices.SortedFunc(maps.Keys(after), compareSites) {
		if count := after[site] - before[site]; count > 0 {
			findings = append(findings, Finding{site, count})
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Count, a.Count) })
	return findings
}

func compareSites(a, b Site) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}

// profile returns how often each site of the simulation has allocated in this process.
func profile() map[Site]int64 {
	// The profile is up to two collections behind.
	runtime.GC()
	runtime.GC()
	var records []runtime.MemProfileRecord
	count, complete := runtime.MemProfile(nil, true)
	for !complete {
		records = make([]runtime.MemProfileRecord, 2*count)
		count, complete = runtime.MemProfile(records, true)
	}
	counts := map[Site]int64{}
	for i := range records[:count] {
		if site, ok := blame(records[i].Stack()); ok {
			counts[site] += records[i].AllocObjects
		}
	}
	return counts
}

// blame takes a stack, innermost call first. It returns the line of the innermost function that package sim called in
// another package, which is a hook if one is running. With none it returns sim's own line.
func blame(stack []uintptr) (Site, bool) {
	var inner, site Site
	for frames, more := runtime.CallersFrames(stack), true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		here := Site{frame.File, frame.Line, frame.Function[strings.LastIndex(frame.Function, "/")+1:]}
		inEngine := strings.HasPrefix(frame.Function, enginePrefix)
		switch {
		case frame.Function == "runtime.buildTypeAssertCache", frame.Function == "runtime.buildInterfaceSwitchCache":
			return Site{}, false // Go fills these once for each line, on a random call
		case inEngine && inner != Site{}:
			return inner, true
		case inEngine:
			site = cmp.Or(site, here)
		case !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, poolPrefix):
			inner = here
		}
	}
	return site, site != Site{}
}
