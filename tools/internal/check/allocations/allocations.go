// Package allocations finds what allocates in the steady ticks of a match, and names the game's hook. It knows nothing
// of how the match's inputs were made.
package allocations

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/sim"
)

// These start the names of the functions of the package that calls hooks, and of the pool through which it calls itself.
const (
	enginePrefix = "github.com/salient-net/salient/core/sim."
	poolPrefix   = "github.com/salient-net/salient/core/common/workers."
)

// A Tick is what goes into one call of World.Advance.
type Tick struct {
	Inputs   []sim.Input
	Commands []sim.Command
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

// A Report is the result of Measure.
type Report struct {
	// Findings has the most frequent first.
	Findings []Finding
	// Events counts each of the game's own events by name, and so shows which of its code ran.
	Events map[string]int
}

// Measure plays the ticks twice, from the same frame. The first time lets the world's buffers grow, and whatever
// allocates the second time is reported. The world must have one worker. The error is a hook's panic.
//
// It changes the process's rate of memory profiling while it runs, so only one call may run at a time.
func Measure(world *sim.World, first *sim.Frame, ticks []Tick) (Report, error) {
	m := match{world: world, first: first, ticks: ticks}
	m.play()
	if fault := world.Fault(); fault != nil {
		return Report{}, fault
	}
	report := Report{Events: map[string]int{}}
	for number, count := range m.events {
		if event := world.Declaration().Event(uint8(number)); event != nil {
			report.Events[event.Path()] = count
		}
	}

	rate := runtime.MemProfileRate
	runtime.MemProfileRate = 1
	before := profile()
	m.play()
	after := profile()
	runtime.MemProfileRate = rate
	for _, site := range slices.SortedFunc(maps.Keys(after), compareSites) {
		if count := after[site] - before[site]; count > 0 {
			report.Findings = append(report.Findings, Finding{site, count})
		}
	}
	slices.SortStableFunc(report.Findings, func(a, b Finding) int { return cmp.Compare(b.Count, a.Count) })
	return report, nil
}

func compareSites(a, b Site) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}

type match struct {
	world  *sim.World
	first  *sim.Frame
	ticks  []Tick
	frames [2]sim.Frame
	// events counts those of each kind.
	events [256]int
}

func (m *match) play() {
	m.frames[0].CopyFrom(m.first)
	for i, tick := range m.ticks {
		events := m.world.Advance(&m.frames[1-i%2], &m.frames[i%2], tick.Inputs, tick.Commands)
		for e := range events {
			m.events[events[e].Kind]++
		}
	}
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
