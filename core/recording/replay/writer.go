package replay

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/recording/internal/columns"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

const (
	// SnapshotTicks is how often a Step should have a frame: as often as clients get a snapshot.
	SnapshotTicks = 3
	// MaxTicks is 30 days at 60 Hz. Like the limits below it is part of the format, and so follows no
	// constant of the simulation: a lower one would refuse old replays.
	MaxTicks = 30 * 24 * 3600 * 60

	// segmentTicks is the length of a segment: what a crash can lose, and what a seek must decode. Shorter ones
	// compress worse.
	segmentTicks = 180
	maxSnapshots = 61
	// These limit one tick. A segment also ends early once it has that many events, commands or annotations.
	maxTickRows        = 1 << 16
	maxTickAnnotations = 1 << 11
)

// keyFrameTicks is how often a whole frame is stored, for verifying to start from.
const keyFrameTicks = 300 * sim.TickRate

// A Step is one call of World.Advance.
type Step struct {
	// Frame is the result. It may be nil, except every SnapshotTicks.
	Frame       *sim.Frame
	Inputs      []sim.Input
	Commands    []sim.Command
	Events      []sim.Event
	Annotations []Annotation
}

// snapshotsTable is the stored name of the table that has the tick of each snapshot.
const snapshotsTable = "Pictures"

// The rows of the tables. Their Tick counts from the start of the match.
type (
	tickRow   struct{ Tick uint32 }
	playerRow struct {
		tickRow
		Player
	}
	entityRow struct {
		tickRow
		Entity
	}
	eventRow struct {
		tickRow
		// Index is the event's position within its tick.
		Index uint32 `column:"Place"`
		Event
	}
	inputRow struct {
		tickRow
		Player sim.ID
		// Seeded says that the input's seed is the one that sim.Seed gives. It is then stored as zero, which
		// compresses.
		Seeded bool
		Input  sim.Input
	}
	commandRow struct {
		tickRow
		Command sim.Command
	}
	hashRow struct {
		tickRow
		Hash uint64
	}
)

// A Writer turns the steps of a match into the records that follow its Opening.
type Writer struct {
	world     *sim.World
	seed      uint64
	firstTick sim.Tick
	emit      func(Record)
	tables    *columns.Writer

	// The segment being filled covers the ticks after first, up to tick.
	first, tick, lastKeyFrame int
	initial, state            State
	// snapshot is the latest, and ids has the id of each slot in it.
	snapshot   Snapshot
	ids        [sim.MaxPlayers]sim.ID
	tickEvents []Event

	snapshots   []tickRow
	players     []playerRow
	entities    []entityRow
	events      []eventRow
	annotations []TimedAnnotation
	inputs      []inputRow
	commands    []commandRow
	hashes      []hashRow
}

// NewWriter starts at a match's first frame. It only reads the world's rules, so the world may go on
// advancing elsewhere. emit may keep the records.
func NewWriter(world *sim.World, first *sim.Frame, seed uint64, emit func(Record)) *Writer {
	w := &Writer{
		world: world, seed: seed, firstTick: first.Tick, emit: emit,
		tables: columns.NewWriter(),
	}
	w.writeKeyFrame(first)
	w.observe(first)
	w.state.apply(&Update{Snapshot: &w.snapshot})
	w.startSegment()
	return w
}

// Add records the next step, and keeps no reference to it. After an error the writer can only Flush.
func (w *Writer) Add(s *Step) error {
	if w.tick == MaxTicks {
		return fmt.Errorf("the match has reached the limit of %v", sim.Duration(MaxTicks))
	}
	if len(s.Commands) > maxTickRows {
		return fmt.Errorf("a tick has %d commands; the limit is %d", len(s.Commands), maxTickRows)
	}
	w.tick++
	now := tickRow{uint32(w.tick)}
	w.tickEvents = appendEvents(w.tickEvents[:0], s.Events)
	update := Update{Tick: w.tick, Events: w.tickEvents, Annotations: w.addAnnotations(s.Annotations)}
	if s.Frame != nil {
		w.observe(s.Frame)
		w.addSnapshot()
		update.Snapshot = &w.snapshot
		w.hashes = append(w.hashes, hashRow{now, s.Frame.Hash()})
	}
	w.state.apply(&update)
	for i, e := range w.tickEvents {
		w.events = append(w.events, eventRow{now, uint32(i), e})
	}
	for _, c := range s.Commands {
		w.commands = append(w.commands, commandRow{now, c})
	}
	w.addInputs(now, s.Inputs)

	keyFrame := s.Frame != nil && w.tick-w.lastKeyFrame >= keyFrameTicks
	if keyFrame || w.tick-w.first == segmentTicks || len(w.snapshots) == maxSnapshots ||
		max(len(w.events), len(w.commands)) >= maxTickRows || len(w.annotations) >= maxTickAnnotations {
		w.Flush()
	}
	if keyFrame {
		w.writeKeyFrame(s.Frame)
	}
	return nil
}

func (w *Writer) addAnnotations(annotations []Annotation) []TimedAnnotation {
	start := len(w.annotations)
	for _, n := range annotations[:min(len(annotations), maxTickAnnotations)] {
		if n.valid() {
			n.Data = slices.Clone(n.Data)
			w.annotations = append(w.annotations, TimedAnnotation{w.tick, n})
		}
	}
	return w.annotations[start:]
}

func (w *Writer) addInputs(now tickRow, inputs []sim.Input) {
	for slot, in := range inputs[:min(len(inputs), sim.MaxPlayers)] {
		row := inputRow{tickRow: now, Player: sim.NewID(slot, w.ids[slot].Generation()), Input: in}
		row.Seeded = in.Seed == sim.Seed(w.seed, row.Player, w.firstTick.Add(w.tick))
		if row.Seeded {
			row.Input.Seed = 0
		}
		w.inputs = append(w.inputs, row)
	}
}

func (w *Writer) observe(f *sim.Frame) {
	w.snapshot.capture(w.world, f, w.tick)
	for slot := range f.Players {
		w.ids[slot] = f.ID(slot)
	}
}

func (w *Writer) addSnapshot() {
	at := tickRow{uint32(w.snapshot.Tick)}
	w.snapshots = append(w.snapshots, at)
	for _, p := range w.snapshot.Players {
		w.players = append(w.players, playerRow{at, p})
	}
	for _, e := range w.snapshot.Entities {
		w.entities = append(w.entities, entityRow{at, e})
	}
}

// startSegment repeats the last snapshot and the state, so that the segment can be played alone.
func (w *Writer) startSegment() {
	w.first = w.tick
	w.initial = w.state.clone()
	w.snapshots = w.snapshots[:0]
	w.players = w.players[:0]
	w.entities = w.entities[:0]
	w.events = w.events[:0]
	w.annotations = w.annotations[:0]
	w.inputs = w.inputs[:0]
	w.commands = w.commands[:0]
	w.hashes = w.hashes[:0]
	w.addSnapshot()
}

// Flush emits the steps that are still held. More may follow.
func (w *Writer) Flush() {
	if w.tick == w.first {
		return
	}
	t := w.tables
	addSeries(t, "Inputs", structlayout.Of[inputRow](), w.inputs, func(r *inputRow) uint32 { return uint32(r.Player) })
	columns.AddTable(t, "Commands", w.commands)
	columns.AddTable(t, "Hashes", w.hashes)
	w.emit(prefix{kind: schema.ReplayRecordInputs, first: w.first, last: w.tick}.pack(finishBlock(t, nil, nil)))

	state, scores := w.initial.store()
	columns.AddTable(t, snapshotsTable, w.snapshots)
	addSeries(t, "Players", playerLayout(), w.players, func(r *playerRow) uint32 { return uint32(r.ID) })
	addSeries(t, "Entities", structlayout.Of[entityRow](), w.entities, func(r *entityRow) uint32 { return uint32(r.ID) })
	addSeries(t, "Events", structlayout.Of[eventRow](), w.events, func(r *eventRow) uint32 { return uint32(r.Kind)<<16 | uint32(r.Actor.Slot()) })
	columns.AddTable(t, "Scores", scores)
	w.emit(prefix{kind: schema.ReplayRecordSegment, first: w.first, last: w.tick}.pack(finishBlock(t, w.annotations, state)))
	w.startSegment()
}

func (w *Writer) writeKeyFrame(f *sim.Frame) {
	w.tables.AddRows("Frame", frameLayout(), structlayout.Own(f))
	for _, l := range frameLayout().Lists {
		w.tables.AddRows(l.Name, l.Row, structlayout.Rows(f, &l))
	}
	w.lastKeyFrame = w.tick
	w.emit(prefix{kind: schema.ReplayRecordKeyFrame, first: w.tick, last: w.tick}.pack(finishBlock(w.tables, nil, nil)))
}
