package replay

import (
	"fmt"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

const (
	// SnapshotTicks is how often a Step should have a frame: as often as players get a snapshot.
	SnapshotTicks = 3
	// MaxTicks is 30 days at 60 Hz. Like the limits below it is part of the format, and so follows no
	// constant of the simulation: a lower one would refuse old replays.
	MaxTicks = 30 * 24 * 3600 * 60

	// sceneTicks is what a crash can lose, and what a seek must decode. Shorter scenes compress worse.
	sceneTicks  = 180
	maxPictures = 61
	// A scene ends early once it has as many events, commands or notes as one tick may.
	maxTickRows  = 1 << 16
	maxTickNotes = 1 << 11
)

// keyTicks is how often a whole frame is stored, for verifying to start from.
const keyTicks = 300 * sim.TickRate

// A Step is one call of World.Advance.
type Step struct {
	// Frame is the result. It may be nil, except every SnapshotTicks.
	Frame       *sim.Frame
	Inputs      []sim.Input
	Commands    []sim.Command
	Events      []sim.Event
	Annotations []Annotation
}

// The rows of a scene and of a drive. Their Tick is the match's.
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
		// Place is the event's index within its tick.
		Place uint32
		Event
	}
	inputRow struct {
		tickRow
		Player sim.ID
		// Seeded stands for the seed that sim.Seed gives, which would not compress.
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
	builder   blockBuilder

	// The scene being filled covers the ticks after first, up to tick.
	first, tick, keyed int
	opening, state     State
	// picture is the latest, and ids has its players' by slot.
	picture Snapshot
	ids     [sim.MaxPlayers]sim.ID
	shown   []Event

	pictures []tickRow
	players  []playerRow
	entities []entityRow
	events   []eventRow
	notes    []TimedAnnotation
	inputs   []inputRow
	commands []commandRow
	hashes   []hashRow
}

// NewWriter starts at a match's first frame. It only reads the world's rules, so the world may go on
// advancing elsewhere. emit may keep the records.
func NewWriter(world *sim.World, first *sim.Frame, seed uint64, emit func(Record)) *Writer {
	w := &Writer{
		world: world, seed: seed, firstTick: first.Tick, emit: emit,
		builder: blockBuilder{Builder: flatbuffers.NewBuilder(0), habits: map[columnName]habit{}},
	}
	w.writeKey(first)
	w.look(first)
	w.state.apply(&Update{Snapshot: &w.picture})
	w.startScene()
	return w
}

// Add takes the next step, and keeps none of it. After an error the writer can only Flush.
func (w *Writer) Add(s *Step) error {
	if w.tick == MaxTicks {
		return fmt.Errorf("the match has reached the limit of %v", sim.Duration(MaxTicks))
	}
	if len(s.Commands) > maxTickRows {
		return fmt.Errorf("a tick has %d commands; the limit is %d", len(s.Commands), maxTickRows)
	}
	w.tick++
	now := tickRow{uint32(w.tick)}
	w.shown = appendEvents(w.shown[:0], s.Events)
	moment := Update{Tick: w.tick, Events: w.shown, Annotations: w.addNotes(s.Annotations)}
	if s.Frame != nil {
		w.look(s.Frame)
		w.addPicture()
		moment.Snapshot, w.hashes = &w.picture, append(w.hashes, hashRow{now, s.Frame.Hash()})
	}
	w.state.apply(&moment)
	for i, e := range w.shown {
		w.events = append(w.events, eventRow{now, uint32(i), e})
	}
	for _, c := range s.Commands {
		w.commands = append(w.commands, commandRow{now, c})
	}
	w.addInputs(now, s.Inputs)

	key := s.Frame != nil && w.tick-w.keyed >= keyTicks
	if key || w.tick-w.first == sceneTicks || len(w.pictures) == maxPictures ||
		max(len(w.events), len(w.commands)) >= maxTickRows || len(w.notes) >= maxTickNotes {
		w.Flush()
	}
	if key {
		w.writeKey(s.Frame)
	}
	return nil
}

func (w *Writer) addNotes(notes []Annotation) []TimedAnnotation {
	start := len(w.notes)
	for _, n := range notes[:min(len(notes), maxTickNotes)] {
		if n.valid() {
			n.Data = slices.Clone(n.Data)
			w.notes = append(w.notes, TimedAnnotation{w.tick, n})
		}
	}
	return w.notes[start:]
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

func (w *Writer) look(f *sim.Frame) {
	w.picture.take(w.world, f, w.tick)
	for slot := range f.Players {
		w.ids[slot] = f.ID(slot)
	}
}

func (w *Writer) addPicture() {
	at := tickRow{uint32(w.picture.Tick)}
	w.pictures = append(w.pictures, at)
	for _, p := range w.picture.Players {
		w.players = append(w.players, playerRow{at, p})
	}
	for _, e := range w.picture.Entities {
		w.entities = append(w.entities, entityRow{at, e})
	}
}

// startScene repeats the last picture and the state, so that the scene needs no other.
func (w *Writer) startScene() {
	w.first, w.opening = w.tick, w.state.clone()
	w.pictures = w.pictures[:0]
	w.players = w.players[:0]
	w.entities = w.entities[:0]
	w.events = w.events[:0]
	w.notes = w.notes[:0]
	w.inputs = w.inputs[:0]
	w.commands = w.commands[:0]
	w.hashes = w.hashes[:0]
	w.addPicture()
}

// Flush emits the steps that are still held. More may follow.
func (w *Writer) Flush() {
	if w.tick == w.first {
		return
	}
	b := &w.builder
	addTable(b, "Inputs", w.inputs, func(r *inputRow) uint32 { return uint32(r.Player) })
	addTable(b, "Commands", w.commands, nil)
	addTable(b, "Hashes", w.hashes, nil)
	w.emit(b.finish(prefix{kind: schema.ReplayRecordDrive, first: w.first, last: w.tick}, nil, nil))

	state, scores := w.opening.store()
	addTable(b, "Pictures", w.pictures, nil)
	addTable(b, "Players", w.players, func(r *playerRow) uint32 { return uint32(r.ID) })
	addTable(b, "Entities", w.entities, func(r *entityRow) uint32 { return uint32(r.ID) })
	addTable(b, "Events", w.events, func(r *eventRow) uint32 { return uint32(r.Kind)<<16 | uint32(r.Actor.Slot()) })
	addTable(b, "Scores", scores, nil)
	w.emit(b.finish(prefix{kind: schema.ReplayRecordScene, first: w.first, last: w.tick}, w.notes, state))
	w.startScene()
}

func (w *Writer) writeKey(f *sim.Frame) {
	w.builder.addPlain("Frame", frameLayout(), structlayout.Own(f))
	for _, l := range frameLayout().Lists {
		w.builder.addPlain(l.Name, l.Row, structlayout.Rows(f, &l))
	}
	w.keyed = w.tick
	w.emit(w.builder.finish(prefix{kind: schema.ReplayRecordKey, first: w.tick, last: w.tick}, nil, nil))
}
