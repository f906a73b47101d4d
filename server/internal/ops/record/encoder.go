package record

import (
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim"
)

// A step waits for its scene to fill, but no longer than maxHeld plus idleCheck if ticks slow down
// or stop. That is what a crash can lose.
const (
	maxHeld   = 3500 * time.Millisecond
	idleCheck = 250 * time.Millisecond
)

const stopped = "recording stopped; the match goes on"

// A match is one call of Begin.
type match struct {
	world   *sim.World
	first   *sim.Frame
	mode    string
	seed    uint64
	started time.Time
	// opening packs the map on first use, which would hold the encoder up for too long.
	opening func() []replay.Record
	packed  func() *replay.PackedMap
	// openingBytes is zero until the opening has been made for spectators.
	openingBytes atomic.Int64
}

// A piece is a record on its way out. The last of a match has none, unless it is replay.End.
type piece struct {
	match  *match
	record replay.Record
	last   bool
}

// An encoder turns work into pieces. Either of its outlets may be nil.
type encoder struct {
	log     *slog.Logger
	disk    *disk
	gallery *gallery

	match  *match
	writer *replay.Writer
	// heldSince is when the oldest step that the writer holds came, or zero.
	heldSince time.Time
	level     *level.Level
	packed    func() *replay.PackedMap
	packers   sync.WaitGroup
}

func (e *encoder) take(w *work, now time.Time) {
	marks := w.marks
	w.marks = nil
	// No fault in recording is worth the match.
	defer func() {
		if cause := recover(); cause != nil {
			e.log.Error(stopped, "reason", cause, "stack", string(debug.Stack()))
			e.disk.noteStop()
			if e.writer != nil {
				e.send(piece{match: e.match, last: true})
			}
			e.writer = nil
		}
	}()
	for i, step := range w.steps.Drain() {
		for ; len(marks) > 0 && marks[0].before == i; marks = marks[1:] {
			e.turn(marks[0])
		}
		if e.writer == nil {
			continue
		}
		if e.heldSince.IsZero() {
			e.heldSince = now
		}
		if err := e.writer.Add(step); err != nil {
			e.turn(mark{cause: err})
		}
	}
	for _, m := range marks {
		e.turn(m)
	}
	if e.writer != nil && !e.heldSince.IsZero() && now.Sub(e.heldSince) >= maxHeld {
		e.writer.Flush()
	}
}

func (e *encoder) turn(m mark) {
	if e.writer != nil {
		e.writer.Flush()
		end := piece{match: e.match, last: true}
		if m.cause == nil {
			end.record = replay.End()
		} else {
			e.log.Warn(stopped, "reason", m.cause)
			e.disk.noteStop()
		}
		e.send(end)
	}
	e.match = m.next
	e.writer = nil
	if m.next != nil {
		e.begin(m.next)
	}
}

func (e *encoder) begin(m *match) {
	if l := m.world.Level(); l != e.level {
		e.level, e.packed = l, sync.OnceValue(func() *replay.PackedMap { return replay.PackMap(l) })
	}
	world, packed := m.world, e.packed
	m.packed = packed
	m.opening = sync.OnceValue(func() []replay.Record { return replay.Opening(world, packed(), m.mode, m.seed, m.started) })
	e.writer = replay.NewWriter(world, m.first, m.seed, func(record replay.Record) { e.send(piece{match: m, record: record}) })
	m.world = nil
	m.first = nil
	if e.gallery != nil {
		// Until it is made, the opening holds the whole world, and the backlog holds the opening.
		e.packers.Go(func() {
			for _, record := range m.opening() {
				m.openingBytes.Add(int64(len(record)))
			}
		})
	}
}

func (e *encoder) send(p piece) {
	e.heldSince = time.Time{}
	if e.disk != nil {
		e.disk.add(p)
	}
	if e.gallery != nil && (p.last || p.record.IsSegment()) {
		e.gallery.add(p, time.Now())
	}
}
