package scriptmode

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/script"
)

const (
	maxTimers         = 2048
	maxTimerNameBytes = 64
)

// timers are those of one script. When several run out in one tick, they do so in the order of their first starts.
type timers struct {
	list   []*timer
	byName map[string]*timer
}

type timer struct {
	name script.Value
	// dueAt is an age of the frame. periodTicks is zero for one that does not repeat.
	dueAt, periodTicks uint32
	stopped            bool
}

// find returns nil at once for a name that is too long, which would take long to look up.
func (t *timers) find(name string) *timer {
	if len(name) > maxTimerNameBytes {
		return nil
	}
	return t.byName[name]
}

// StartTimer implements scripted.ModeHost.
func (r *runner) StartTimer(name string, ticks int, repeat bool) error {
	t := r.timers.find(name)
	switch {
	case t != nil:
	case len(name) > maxTimerNameBytes:
		return fmt.Errorf("the name of a timer has at most %d bytes, and %.64q has %d", maxTimerNameBytes, name, len(name))
	case len(r.timers.list) == maxTimers:
		return fmt.Errorf("there are %d timers already, which is the limit", maxTimers)
	default:
		if r.timers.byName == nil {
			r.timers.byName = map[string]*timer{}
		}
		t = &timer{name: script.Name(name)}
		r.timers.byName[name] = t
		r.timers.list = append(r.timers.list, t)
	}
	*t = timer{name: t.name, dueAt: r.match.Frame.Age + uint32(ticks)}
	if repeat {
		t.periodTicks = uint32(ticks)
	}
	return nil
}

// StopTimer implements scripted.ModeHost.
func (r *runner) StopTimer(name string) {
	if t := r.timers.find(name); t != nil {
		t.stopped = true
	}
}

// TimerTicks implements scripted.ModeHost.
func (r *runner) TimerTicks(name string) int {
	if t := r.timers.find(name); t != nil && !t.stopped && t.dueAt > r.match.Frame.Age {
		return int(t.dueAt - r.match.Frame.Age)
	}
	return 0
}

// runTimers calls the script for each timer that has run out. Those that the tick has no steps for wait for the next.
func (r *runner) runTimers() {
	now := r.match.Frame.Age
	for _, t := range r.timers.list {
		if t.stopped || t.dueAt > now || !r.caller.hasSteps() {
			continue
		}
		t.dueAt = now + t.periodTicks
		t.stopped = t.periodTicks == 0
		r.call(r.caller.timer, t.name)
	}
	r.timers.list = slices.DeleteFunc(r.timers.list, func(t *timer) bool {
		if t.stopped {
			delete(r.timers.byName, t.name.Text())
		}
		return t.stopped
	})
}
