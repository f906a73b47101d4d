// Package progress shows how far some long work has got, stage by stage: as a bar on a terminal, as a few lines in a
// log, or as a line for each change, for the Godot editor. It knows nothing of the work.
package progress

import (
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	// sampleInterval is how often a display is brought up to date.
	sampleInterval = 100 * time.Millisecond
	// unknown is the percentage of a stage that does not count its work.
	unknown = -1
)

// A state is the work at one moment. Between stages it has no name.
type state struct {
	stage   string
	percent int
	// elapsed is the time since the stage began.
	elapsed time.Duration
}

func (s state) String() string {
	if s.percent == unknown {
		return s.stage
	}
	return fmt.Sprintf("%s: %d%%", s.stage, s.percent)
}

type display interface {
	show(s state)
	// erase makes room for other output.
	erase()
}

// A Meter passes the progress of some work to a display. Any goroutine may use it.
type Meter struct {
	mu      sync.Mutex
	display display
	output  io.Writer
	state   state
	began   time.Time
	closed  chan struct{}
}

func start(d display, output io.Writer) *Meter {
	m := &Meter{display: d, output: output, closed: make(chan struct{})}
	go func() {
		for {
			select {
			case <-m.closed:
				return
			case <-time.After(sampleInterval):
				m.sample()
			}
		}
	}()
	return m
}

func (m *Meter) sample() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.state.stage != "" {
		m.state.elapsed = time.Since(m.began)
		m.display.show(m.state)
	}
}

// Begin starts a stage, and ends the one before.
func (m *Meter) Begin(stage string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.display.erase()
	m.state = state{stage: stage, percent: unknown}
	m.began = time.Now()
}

// Count says how much of the stage is done.
func (m *Meter) Count(done, total int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.state.percent = 100 * done / max(total, 1)
}

// End ends the stage. Nothing is shown until the next begins.
func (m *Meter) End() { m.Begin("") }

// Write passes other output on, so that it does not run into a bar.
func (m *Meter) Write(text []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.display.erase()
	return m.output.Write(text)
}

// Close ends the stage, and the meter's goroutine.
func (m *Meter) Close() {
	m.End()
	close(m.closed)
}
