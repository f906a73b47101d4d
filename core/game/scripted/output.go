package scripted

import (
	"errors"
	"fmt"
	"time"

	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

const (
	// Mechanics may print printBurst lines at once, and then one for each tick.
	printBurst = 200
	// maxFailures limits the different lines whose failures are reported.
	maxFailures = 1000
)

// A Report is a line that a mechanic has printed, or a failure.
type Report struct {
	script.Position
	Level script.Level
	// Failure is set if the call was stopped. Only the first at each line is reported.
	Failure bool
	Text    string
}

// String returns FILE:LINE: text.
func (r Report) String() string { return fmt.Sprintf("%s:%d: %s", r.File, r.Line, r.Text) }

// An Output is what the mechanics of one world have printed, where they have failed, and what they have cost. It has no
// effect on the simulation. Use it between ticks, on the goroutine that advances the world. A nil one has nothing.
type Output struct {
	runtime  *runtime
	attached bool
	clock    func() time.Duration
	// drained is the newest tick whose prints have been handed over, if any has.
	drained    sim.Tick
	hasDrained bool
	allowance  int
	// cut is set while lines are being left out.
	cut    bool
	failed map[line]bool
}

type line struct {
	file   string
	number int
}

// Output starts keeping the output of a world of this game, and returns it. It is nil if there are no mechanics.
func (g *Game) Output(w *sim.World) *Output {
	if g == nil || len(g.mechanics) == 0 {
		return nil
	}
	o := &g.runtime.Of(w).output
	if !o.attached {
		o.attached, o.allowance = true, printBurst
		o.failed = map[line]bool{}
	}
	return o
}

// SetClock makes it measure the time that mechanics take. Workers read the clock at once.
func (o *Output) SetClock(now func() time.Duration) {
	if o != nil {
		o.clock = now
	}
}

// Spent returns the steps and the time of all calls so far, on all workers together.
func (o *Output) Spent() (steps int64, spent time.Duration) {
	if o == nil {
		return 0, 0
	}
	for _, w := range o.runtime.workers {
		steps += w.log.steps
		spent += w.log.time
	}
	return steps, spent
}

// Drain hands over what is new. A tick that is simulated again after that, as in a rollback, prints nothing.
func (o *Output) Drain(report func(Report)) {
	if o == nil {
		return
	}
	for _, w := range o.runtime.workers {
		for _, r := range w.log.reports {
			if o.admit(&r) {
				report(r)
			}
		}
		clear(w.log.reports)
		w.log.reports, w.log.prints = w.log.reports[:0], 0
	}
	for _, w := range o.runtime.workers {
		if passed := w.log.newest.Since(o.drained); w.log.ran && (passed > 0 || !o.hasDrained) {
			o.allowance = min(o.allowance+min(max(passed, 0), printBurst), printBurst)
			o.drained, o.hasDrained = w.log.newest, true
		}
	}
	o.cut = o.cut && o.allowance < printBurst
}

// admit reports whether a report is to be handed over, and may add to its text.
func (o *Output) admit(r *Report) bool {
	if r.Failure {
		at := line{r.File, r.Line}
		first := !o.failed[at] && len(o.failed) < maxFailures
		if first {
			o.failed[at] = true
		}
		return first
	}
	if o.allowance == 0 {
		return false
	}
	o.allowance--
	if o.allowance == 0 && !o.cut {
		o.cut = true
		r.Text += " (mechanics print too much, so some lines after this one are left out)"
	}
	return true
}

// A workerLog is one worker's part of an Output.
type workerLog struct {
	reports []Report
	prints  int
	print   func(script.Position, script.Level, string)
	// newest is the latest tick that it has run, if ran is set.
	newest        sim.Tick
	ran           bool
	steps         int64
	time, started time.Duration
	// overBudgetSaid has a bit for each mechanic.
	overBudgetSaid uint32
}

func (l *workerLog) begin(w *worker) {
	o := &w.runtime.output
	w.machine.Print = nil
	if !o.attached || w.input != nil && w.input.ID == 0 {
		return
	}
	tick := w.step.Tick()
	if !l.ran || tick.Since(l.newest) > 0 {
		l.newest, l.ran = tick, true
	}
	if l.prints < o.allowance && (!o.hasDrained || tick.Since(o.drained) > 0) {
		w.machine.Print = l.print
	}
	if o.clock != nil {
		l.started = o.clock()
	}
}

func (l *workerLog) end(w *worker) {
	if clock := w.runtime.output.clock; clock != nil && l.started != 0 {
		l.time += clock() - l.started
		l.started = 0
	}
}

func (w *worker) print(at script.Position, level script.Level, text string) {
	w.log.prints++
	w.log.reports = append(w.log.reports, Report{Position: at, Level: level, Text: text})
	if w.log.prints >= w.runtime.output.allowance {
		w.machine.Print = nil
	}
}

func (l *workerLog) fail(w *worker, err error) {
	o := &w.runtime.output
	e, ok := errors.AsType[*script.Error](err)
	if !ok {
		e = w.mechanic.Errorf("", "%v", err)
	}
	if o.attached && !o.failed[line{e.File, e.Line}] && len(l.reports) < printBurst+maxFailures {
		l.reports = append(l.reports, Report{Position: e.Position, Level: script.LevelError, Failure: true, Text: e.Message})
	}
}

func (l *workerLog) overBudget(w *worker, m *mechanic, f *script.Function, format string) {
	if l.overBudgetSaid>>m.index&1 == 0 {
		l.overBudgetSaid |= 1 << m.index
		l.fail(w, m.Errorf(f.Name, format, f.Name))
	}
}
