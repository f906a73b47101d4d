package replay

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/geom"
	levelscene "github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/recording/internal/columns"
	"github.com/salient-net/salient/core/recording/samplegame"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/schema"
)

var sampleMatch = Match{Mode: "skirmish", Seed: 7, Teams: 3, Scoring: match.Scoring{Kill: 100, TeamKill: -30, Suicide: -2}}

func smallWorld(t testing.TB) *sim.World {
	var s levelscene.Scene
	s.Floor(20, 40)
	s.Fixtures = level.Fixtures{
		Ladders:       []level.Ladder{{Foot: geom.V(0, 0, -7), HeightM: 3, WidthM: 1}},
		Triggers:      []level.Trigger{{Name: "pit", Block: s.Block(geom.V(-2, 0, -2), geom.V(2, 2, 2))}},
		Movers:        []level.Mover{{Block: s.Block(geom.V(4, 0, -1), geom.V(6, 0.3, 1)), Travel: geom.V(0, 2, 0), Seconds: 1, PauseS: 0.1}},
		Destructibles: []level.Destructible{{Block: s.Block(geom.V(-6, 0, -2), geom.V(-5, 2, 2)), Health: 50}},
		Vehicles:      []level.VehicleSpawn{{Vehicle: "jeep", Ground: geom.V(0, 0, 6)}},
	}
	world, err := samplegame.Game.NewWorld(s.Bake(t), rules.Default(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return world
}

// skirmish returns the records of two short segments, which start at a key frame in the midst of a fight.
func skirmish(t testing.TB) []Record {
	world := smallWorld(t)
	frame := world.NewFrame(0)
	spare := &sim.Frame{}
	records := Opening(world, PackMap(world.Level()), sampleMatch, time.Unix(0, 0))
	var commands []sim.Command
	for slot := range 3 {
		id := sim.NewID(slot, 1)
		commands = append(commands, sim.Command{Kind: sim.Join, Player: id, Team: sim.TeamA + sim.Team(slot)},
			sim.Command{Kind: sim.Spawn, Player: id, Feet: geom.V(0, 0, float32(4-3*slot))},
			sim.Command{Kind: sim.Place, What: sim.Projectile + sim.EntityKind(slot), Player: id, Feet: geom.V(float32(5*slot), 1, 12)},
			sim.Command{Kind: sim.Place, What: samplegame.FlareKind.Number() - sim.EntityKind(slot), Player: id, Feet: geom.V(float32(5*slot), 0, 15)})
	}
	inputs := []sim.Input{{Buttons: sim.Fire, ViewTime: sim.ViewTime{Age: 5}}, {Buttons: sim.Fire | sim.Aim, Right: 9}, {Forward: 127, Buttons: samplegame.GlideButton, Axes: [decl.MaxAxes]int8{-50}}}
	var w *Writer
	for tick := -39; tick <= 18; tick++ {
		if tick == 1 {
			w = NewWriter(world, frame, sampleMatch, func(r Record) { records = append(records, r) })
		}
		s := Step{Inputs: inputs, Commands: commands, Events: world.Advance(spare, frame, inputs, commands)}
		frame, spare = spare, frame
		commands = []sim.Command{{Kind: sim.Damage, Entity: sim.NewID(2, 1), Amount: 2}}
		if tick < 1 {
			continue
		}
		s.Annotations = []Annotation{{Kind: AnnotationKind(tick%8 + 1), Player: sim.NewID(0, 1), Team: sim.TeamA, Name: "a", Data: []byte("b")}}
		if tick%SnapshotTicks == 0 {
			s.Frame = frame
		}
		if err := w.Add(&s); err != nil {
			t.Fatal(err)
		}
		if tick%9 == 0 {
			w.Flush()
		}
	}
	return append(records, KeepAlive(), End())
}

func fileOf(records []Record) []byte { return append(Signature(), slices.Concat(records...)...) }

// A piece is a record, unpacked.
type piece struct {
	prefix
	content []byte
}

func piecesOf(t testing.TB, records []Record) (pieces []piece) {
	for _, record := range records {
		p := piece{}
		p.prefix, _ = parsePrefix((*[prefixBytes]byte)(record))
		if p.size > 0 {
			p.content = contentOf(t, record)
		}
		pieces = append(pieces, p)
	}
	return pieces
}

// record passes every checksum. Its zstd frame holds the content as it is, which is quick to make.
func (p piece) record() Record {
	const frameHead, maxPart = "\x28\xb5\x2f\xfd\x00\x50", 1 << 16
	out := append(make([]byte, prefixBytes), frameHead...)
	left := len(p.content)
	for part := range slices.Chunk(p.content, maxPart) {
		head := uint32(len(part)) << 3
		left -= len(part)
		if left == 0 {
			head |= 1
		}
		out = append(append(out, byte(head), byte(head>>8), byte(head>>16)), part...)
	}
	if len(p.content) == 0 {
		out = out[:prefixBytes]
	}
	return p.seal(out)
}

type storedTable struct {
	name   string
	layout *structlayout.Layout
}

func tablesOf(kind schema.ReplayRecord) (tables []storedTable) {
	add := func(name string, l *structlayout.Layout) { tables = append(tables, storedTable{name, l}) }
	switch kind {
	case schema.ReplayRecordSegment:
		l := layoutsOf(samplegame.Game.Declaration(), schema.ReplayVersionCurrent)
		add(snapshotsTable, l.snapshots)
		add("Players", l.players)
		add("Entities", l.entities)
		add("Events", l.events)
		add("Scores", structlayout.Of[scoreRow]())
	case schema.ReplayRecordInputs:
		add("Inputs", structlayout.Of[inputRow]())
		add("Commands", structlayout.Of[commandRow]())
		add("Hashes", structlayout.Of[hashRow]())
	case schema.ReplayRecordKeyFrame:
		add("Frame", structlayout.Of[sim.Frame]())
		for _, l := range frameLayout().Lists {
			add(l.Name, l.Row)
		}
	default:
	}
	return tables
}

// recode gives edit the rows of one table, and codes the block again. It leaves a broken block as it is.
func (p *piece) recode(table int, edit func(l *structlayout.Layout, rows []byte) []byte) {
	tables := tablesOf(p.kind)
	w := columns.NewWriter()
	var annotations, state []TimedAnnotation
	err := columns.Read(p.content, nil, func(in *columns.Block) {
		annotations = readAnnotations(in, in.Root.AnnotationsLength(), 100, in.Root.Annotations)
		state = readAnnotations(in, in.Root.StateLength(), 100, in.Root.State)
		for i, t := range tables {
			var rows []byte
			in.ReadRows(t.name, t.layout, 1<<10, func(count int) []byte {
				rows = make([]byte, count*t.layout.Size)
				return rows
			})
			if i == table%len(tables) && len(rows) > 0 {
				rows = edit(t.layout, rows)
			}
			w.AddRows(t.name, t.layout, rows)
		}
	})
	if err == nil && len(tables) > 0 {
		p.content = finishBlock(w, annotations, state)
		p.unpacked = int64(len(p.content))
	}
}

const editBytes = 12

// forge applies edits to a replay. Each edit gives an operation, a record, a table or a row, a position, and a value.
func forge(pieces []piece, edits []byte) []byte {
	pieces = slices.Clone(pieces)
	for ; len(edits) >= editBytes; edits = edits[editBytes:] {
		at := int(edits[1]) % len(pieces)
		table := int(edits[2])
		row := int(edits[3])
		p := &pieces[at]
		index := int(binary.LittleEndian.Uint32(edits[4:]) >> 1)
		value := edits[8:editBytes]
		number := binary.LittleEndian.Uint32(value)
		switch edits[0] % 8 {
		case 0, 1, 2:
			p.recode(table, func(l *structlayout.Layout, rows []byte) []byte {
				f := &l.Fields[index%len(l.Fields)]
				from := row * l.Size % len(rows)
				for at := from; at < len(rows) && (at == from || edits[0]%8 == 2); at += l.Size {
					f.Store(rows[at:], uint64(number))
				}
				return rows
			})
		case 3:
			p.recode(table, func(l *structlayout.Layout, rows []byte) []byte {
				from := row * l.Size % len(rows)
				return slices.Concat(rows[:from], bytes.Repeat(rows[from:][:l.Size], int(number%100)), rows[from+l.Size:])
			})
		case 4, 5:
			p.content = slices.Clone(p.content)
			copy(p.content[index%(len(p.content)+1):], value[:1+row%4])
		case 6:
			words := [...]uint32{uint32(p.kind), uint32(p.first), uint32(p.last), uint32(p.unpacked)}
			words[table%len(words)] = number
			p.prefix = prefix{kind: schema.ReplayRecord(words[0]), first: int(words[1]), last: int(words[2]), unpacked: int64(words[3])}
		case 7:
			*p = pieces[table%len(pieces)]
		}
	}
	file := Signature()
	for _, p := range pieces {
		file = append(file, p.record()...)
	}
	return file
}

func contentOf(t testing.TB, record Record) []byte {
	head, err := parsePrefix((*[prefixBytes]byte)(record))
	if err != nil {
		t.Fatal(err)
	}
	content, err := indexedRecord{prefix: head}.unpack(bytes.NewReader(record))
	if err != nil {
		t.Fatal(err)
	}
	return content
}
