package sim

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/walk"
	"github.com/salient-net/salient/core/internal/workers"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
)

// worldM is how far from the origin anything can be.
const worldM = level.MaxCoordinateM

// maxWorkers is far more than a frame has work for.
const maxWorkers = 64

// A World is what stays fixed through a match: the level and the rules. It also holds the
// workers and their scratch space, so it serves one goroutine at a time.
type World struct {
	level *level.Level
	rules rules.Rules
	shape walk.Shape

	pool    *workers.Pool
	walkers []walk.Walker // one for each worker
	// The jobs are bound once, as binding a method allocates.
	moveJob, shootJob func(worker, slot int)

	// The tick being advanced.
	frame  *Frame
	inputs []Input
	shots  []Event // by slot
	events []Event
}

// NewWorld returns a world that spreads each tick over a number of workers. With more than one,
// it must be closed.
func NewWorld(l *level.Level, r rules.Rules, workerCount int) (*World, error) {
	if err := r.Validate(); err != nil {
		return nil, fmt.Errorf("rules: %w", err)
	}
	if workerCount < 1 || workerCount > maxWorkers {
		return nil, fmt.Errorf("the number of workers is %d, and must be from 1 to %d", workerCount, maxWorkers)
	}
	w := &World{
		level: l,
		rules: r,
		shape: walk.Shape{
			RadiusM: r.Body.RadiusM, HeightM: r.Body.HeightM, StepM: r.Body.StepHeightM,
			SlopeLimit: geom.Degrees(r.Body.SlopeLimitDeg),
		},
		pool:    workers.New(workerCount),
		walkers: make([]walk.Walker, workerCount),
	}
	w.moveJob, w.shootJob = w.moveSlot, w.shootSlot
	return w, nil
}

// Close ends the workers.
func (w *World) Close() { w.pool.Close() }

// Level returns the map.
func (w *World) Level() *level.Level { return w.level }

// Rules returns the rules, which the caller must not change.
func (w *World) Rules() *rules.Rules { return &w.rules }

// Advance sets next to the frame that follows current. Inputs are indexed by slot; a player
// without one does nothing. The events are valid until the next call.
//
// Systems run one after another. Within a parallel system each slot writes only to itself, and
// whatever touches two players is resolved afterwards in slot order.
func (w *World) Advance(next, current *Frame, inputs []Input, commands []Command) []Event {
	next.CopyFrom(current)
	next.Tick++
	next.Age++
	for _, command := range commands {
		w.apply(next, command)
	}
	slots := len(next.Players)
	w.frame, w.inputs, w.events = next, inputs, w.events[:0]
	w.shots = slices.Grow(w.shots[:0], slots)[:slots]

	w.pool.Each(slots, w.moveJob)
	w.pool.Each(slots, w.shootJob)
	w.resolveDamage()
	w.frame, w.inputs = nil, nil
	return w.events
}

func (w *World) input(slot int) Input {
	if slot < len(w.inputs) {
		return w.inputs[slot]
	}
	p := &w.frame.Players[slot]
	return Input{Yaw: p.Yaw, Pitch: p.Pitch}
}
