package session

import (
	"time"

	"github.com/salient-net/salient/core/game/scripted"
)

// A scriptWatch passes on what the mechanics of each match report, and adds up their time.
type scriptWatch struct {
	report func(scripted.Report)
	clock  func() time.Duration
	// output is nil if no mechanic of the match is a script.
	output *scripted.Output
	// earlier is the time of the matches before this one.
	earlier time.Duration
}

func (w *scriptWatch) begin(a *Arena) {
	w.earlier = w.spent()
	w.output = a.scripts.Output(a.world)
	if w.clock != nil {
		w.output.SetClock(w.clock)
	}
}

func (w *scriptWatch) drain() { w.output.Drain(w.report) }

func (w *scriptWatch) spent() time.Duration {
	_, took := w.output.Spent()
	return w.earlier + took
}

// ScriptTime returns how long the scripts of mechanics have run, in all matches and on all workers together.
func (s *Session) ScriptTime() time.Duration { return s.scripts.spent() }
