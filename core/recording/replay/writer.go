package replay

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/recording/internal/columns"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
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

// The rows of the tables of inputs. Their Tick counts from the start of the match.
type (
	tickRow  struct{ Tick uint32 }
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
	scoring   match.Scoring
	firstTick sim.Tick
	emit      func(Record)
	tables    *columns.Writer
	known     *audience
	// spectators is nil unless Spectate has been called.
	spectators *spectators

	// The segment being filled covers the ticks after first, up to tick.
	first, tick, lastKeyFrame int
	initial, state            State
	// snapshot is the latest, and ids has the id of each slot in it.
	snapshot   Snapshot
	ids        [sim.MaxPlayers]sim.ID
	tickEvents []Event

	scene       *scene
	annotations []TimedAnnotation
	inputs      []inputRow
	commands    []commandRow
	hashes      []hashRow
}

// NewWriter starts at a match's first frame. It only reads the world's rules and declaration, so the world may go on
// advancing elsewhere. emit may keep the records.
func NewWriter(world *sim.World, first *sim.Frame, m Match, emit func(Record)) *Writer {
	w := &Writer{
		world: world, seed: m.Seed, scoring: m.Scoring, firstTick: first.Tick, emit: emit,
		tables: columns.NewWriter(), known: newAudience(world.Declaration(), decl.Owner),
		scene: newScene(layoutsOf(world.Declaration(), schema.ReplayVersionCurrent)),
	}
	w.writeKeyFrame(first)
	w.observe(first)
	w.state.apply(&Update{Snapshot: &w.snapshot}, w.scoring)
	w.startSegment()
	return w
}

// Spectate has each segment from now on also go to emit, without what the game keeps from any player who looks on.
// After an Opening, spectators can join at any of these.
func (w *Writer) Spectate(emit func(Record)) {
	d := w.world.Declaration()
	w.spectators = &spectators{emit, newAudience(d, decl.Shown), newScene(layoutsOf(d, schema.ReplayVersionCurrent)), map[sim.ID]bool{}}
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
		w.scene.addSnapshot(&w.snapshot)
		update.Snapshot = &w.snapshot
		w.hashes = append(w.hashes, hashRow{now, s.Frame.Hash()})
	}
	w.state.apply(&update, w.scoring)
	for i, e := range w.tickEvents {
		w.scene.events.add(&eventRow{now, uint32(i), e})
	}
	for _, c := range s.Commands {
		w.commands = append(w.commands, commandRow{now, c})
	}
	w.addInputs(now, s.Inputs)

	keyFrame := s.Frame != nil && w.tick-w.lastKeyFrame >= keyFrameTicks
	if keyFrame || w.tick-w.first == segmentTicks || w.scene.snapshots.len() == maxSnapshots ||
		max(w.scene.events.len(), len(w.commands)) >= maxTickRows || len(w.annotations) >= maxTickAnnotations {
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
	w.snapshot.capture(w.world, w.known, f, w.tick)
	for slot := range f.Players {
		w.ids[slot] = f.ID(slot)
	}
}

// startSegment repeats the last snapshot and the state, so that the segment can be played alone.
func (w *Writer) startSegment() {
	w.first = w.tick
	w.initial = w.state.clone()
	w.scene.clear()
	w.annotations = w.annotations[:0]
	w.inputs = w.inputs[:0]
	w.commands = w.commands[:0]
	w.hashes = w.hashes[:0]
	w.scene.addSnapshot(&w.snapshot)
}

// Flush emits the steps that are still held. More may follow.
func (w *Writer) Flush() {
	if w.tick == w.first {
		return
	}
	t := w.tables
	t.AddSeries("Inputs", structlayout.Of[inputRow](), structlayout.Memory(w.inputs), func(row int) uint32 { return uint32(w.inputs[row].Player) })
	columns.AddTable(t, "Commands", w.commands)
	columns.AddTable(t, "Hashes", w.hashes)
	w.emit(prefix{kind: schema.ReplayRecordInputs, first: w.first, last: w.tick}.pack(finishBlock(t, nil, nil)))

	segment := w.segmentOf(w.scene)
	w.emit(segment)
	if s := w.spectators; s != nil {
		if s.known.lacksAnything {
			segment = w.segmentOf(s.filter(w.scene))
		}
		s.emit(segment)
	}
	w.startSegment()
}

func (w *Writer) segmentOf(rows *scene) Record {
	state, scores := w.initial.store()
	rows.write(w.tables)
	columns.AddTable(w.tables, "Scores", scores)
	return prefix{kind: schema.ReplayRecordSegment, first: w.first, last: w.tick}.pack(finishBlock(w.tables, w.annotations, state))
}

func (w *Writer) writeKeyFrame(f *sim.Frame) {
	w.tables.AddRows("Frame", frameLayout(), structlayout.Own(f))
	for _, l := range frameLayout().Lists {
		w.tables.AddRows(l.Name, l.Row, structlayout.Rows(f, &l))
	}
	w.lastKeyFrame = w.tick
	w.emit(prefix{kind: schema.ReplayRecordKeyFrame, first: w.tick, last: w.tick}.pack(finishBlock(w.tables, nil, nil)))
}
