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

// Steps are written a segment at a time. If ticks slow down or stop, an unfinished segment is written after at
// most maxHeld plus idleCheck, so a crash loses no more than that.
const (
	maxHeld   = 3500 * time.Millisecond
	idleCheck = 250 * time.Millisecond
)

const stoppedMessage = "recording stopped; the match goes on"

// A match is what one call of Begin started.
type match struct {
	world   *sim.World
	first   *sim.Frame
	info    replay.Match
	started time.Time
	name    fileName
	// opening returns the first records of the replay, and packed its compressed map. Both do their work on first
	// use, off the encoder's goroutine, as compressing a map is slow.
	opening func() []replay.Record
	packed  func() *replay.PackedMap
	// openingBytes is zero until the opening has been made for spectators.
	openingBytes atomic.Int64
}

// A chunk is one record of a match, queued for the file or the spectators. A file's first chunk has no record, and has
// it made, so that its name is known early. The last chunk of a match holds replay.End, or no record if the recording
// failed.
type chunk struct {
	match  *match
	record replay.Record
	last   bool
}

// An encoder turns batches into chunks, and hands them to files and spectators. Either of those may be nil.
type encoder struct {
	log        *slog.Logger
	files      *fileWriter
	spectators *spectatorServer

	match  *match
	writer *replay.Writer
	// stepped is set once the match has had a step.
	stepped bool
	// heldSince is when the writer was given the oldest step that it has not yet written, or zero.
	heldSince time.Time
	level     *level.Level
	packed    func() *replay.PackedMap
	packers   sync.WaitGroup
}

func (e *encoder) encode(b *batch, now time.Time) {
	boundaries := b.boundaries
	b.boundaries = nil
	// A panic here stops the recording, and must not end the match.
	defer func() {
		if cause := recover(); cause != nil {
			e.log.Error(stoppedMessage, "reason", cause, "stack", string(debug.Stack()))
			e.files.countStop()
			if e.writer != nil {
				e.sendLast(chunk{match: e.match, last: true})
			}
			e.writer = nil
		}
	}()
	for i, step := range b.steps.Drain() {
		for ; len(boundaries) > 0 && boundaries[0].before == i; boundaries = boundaries[1:] {
			e.switchMatch(boundaries[0])
		}
		if e.writer == nil {
			continue
		}
		if !e.stepped && e.files != nil && !e.files.stream {
			e.files.add(chunk{match: e.match})
		}
		e.stepped = true
		if e.heldSince.IsZero() {
			e.heldSince = now
		}
		if err := e.writer.Add(step); err != nil {
			e.switchMatch(boundary{cause: err})
		}
	}
	for _, end := range boundaries {
		e.switchMatch(end)
	}
	if e.writer != nil && !e.heldSince.IsZero() && now.Sub(e.heldSince) >= maxHeld {
		e.writer.Flush()
	}
}

func (e *encoder) switchMatch(end boundary) {
	if e.writer != nil {
		e.writer.Flush()
		last := chunk{match: e.match, last: true}
		if end.cause == nil {
			last.record = replay.End()
		} else {
			e.log.Warn(stoppedMessage, "reason", end.cause)
			e.files.countStop()
		}
		e.sendLast(last)
	}
	e.match = end.next
	e.stepped = false
	e.writer = nil
	if end.next != nil {
		e.begin(end.next)
	}
}

func (e *encoder) begin(m *match) {
	if l := m.world.Level(); l != e.level {
		e.level, e.packed = l, sync.OnceValue(func() *replay.PackedMap { return replay.PackMap(l) })
	}
	world, packed := m.world, e.packed
	m.packed = packed
	m.opening = sync.OnceValue(func() []replay.Record { return replay.Opening(world, packed(), m.info, m.started) })
	e.writer = replay.NewWriter(world, m.first, m.info, func(record replay.Record) {
		e.heldSince = time.Time{}
		if e.files != nil {
			e.files.add(chunk{match: m, record: record})
		}
	})
	m.world = nil
	m.first = nil
	if e.spectators != nil {
		e.writer.Spectate(func(record replay.Record) { e.spectators.add(chunk{match: m, record: record}, time.Now()) })
		// Make the opening now: until then it keeps the whole world in memory, for as long as the match is
		// buffered.
		e.packers.Go(func() {
			for _, record := range m.opening() {
				m.openingBytes.Add(int64(len(record)))
			}
		})
	}
}

func (e *encoder) sendLast(c chunk) {
	e.heldSince = time.Time{}
	if e.files != nil {
		e.files.add(c)
	}
	if e.spectators != nil {
		e.spectators.add(c, time.Now())
	}
}
