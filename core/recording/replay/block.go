package replay

import (
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/schema"
)

// A blockBuilder makes one ReplayBlock after another.
type blockBuilder struct {
	*flatbuffers.Builder
	tables []flatbuffers.UOffsetT
	// habits has the guess that last suited each column.
	habits map[columnName]habit

	rows, series []int
	values       []uint64
	best, other  []byte
}

type columnName struct{ table, field string }

type habit struct {
	guess schema.ReplayGuess
	uses  int
}

// addTable stores rows as one series for each key, or as one in all if there is no key.
func addTable[T any](b *blockBuilder, name string, rows []T, key func(*T) uint32) {
	if key == nil {
		b.addPlain(name, structlayout.Of[T](), structlayout.Memory(rows))
		return
	}
	places := map[uint32]int{}
	for i := range rows {
		places[key(&rows[i])]++
	}
	b.series, b.rows = b.series[:0], resized(b.rows, len(rows))
	start := 0
	for _, k := range slices.Sorted(maps.Keys(places)) {
		b.series = append(b.series, places[k])
		places[k], start = start, start+places[k]
	}
	for i := range rows {
		k := key(&rows[i])
		b.rows[places[k]] = i
		places[k]++
	}
	b.addRows(name, structlayout.Of[T](), structlayout.Memory(rows))
}

func resized[T any](items []T, length int) []T { return slices.Grow(items[:0], length)[:length] }

func (b *blockBuilder) addPlain(name string, l *structlayout.Layout, memory []byte) {
	b.series, b.rows = b.series[:0], resized(b.rows, len(memory)/l.Size)
	for i := range b.rows {
		b.rows[i] = i
	}
	if len(b.rows) > 0 {
		b.series = append(b.series, len(b.rows))
	}
	b.addRows(name, l, memory)
}

// addRows leaves out a column of zeros, as a reader takes a missing one for that.
func (b *blockBuilder) addRows(name string, l *structlayout.Layout, memory []byte) {
	var columns []flatbuffers.UOffsetT
	b.values = resized(b.values, len(b.rows))
	for i := range l.Fields {
		f, used := &l.Fields[i], uint64(0)
		for at, row := range b.rows {
			b.values[at] = f.Load(memory[row*l.Size:])
			used |= b.values[at]
		}
		if used != 0 {
			columns = append(columns, b.addColumn(name, f))
		}
	}
	var lengths []byte
	for _, length := range b.series {
		lengths = binary.AppendUvarint(lengths, uint64(length))
	}
	title := b.CreateString(name)
	series := b.CreateByteVector(lengths)
	vector := b.CreateVectorOfTables(columns)
	schema.ReplayTableStart(b.Builder)
	schema.ReplayTableAddName(b.Builder, title)
	schema.ReplayTableAddSeries(b.Builder, series)
	schema.ReplayTableAddColumns(b.Builder, vector)
	b.tables = append(b.tables, schema.ReplayTableEnd(b.Builder))
}

// addColumn tries every guess only now and then, as that takes several times as long.
func (b *blockBuilder) addColumn(table string, f *structlayout.Field) flatbuffers.UOffsetT {
	const retryUses = 32
	code := func(out []byte, guess schema.ReplayGuess) []byte {
		c := startWriting(out[:0])
		codeColumn(&c, b.values, b.series, f.Size, guess)
		return c.finish()
	}
	h := b.habits[columnName{table, f.Name}]
	b.best = code(b.best, h.guess)
	h.uses++
	if bits.OnesCount(uint(h.uses)) == 1 || h.uses%retryUses == 0 {
		for guess := range guesses {
			b.other = code(b.other, guess)
			if len(b.other) < len(b.best) {
				b.best, b.other = b.other, b.best
				h.guess = guess
			}
		}
	}
	b.habits[columnName{table, f.Name}] = h
	misses := b.CreateByteVector(b.best)
	name := b.CreateString(f.Name)
	schema.ReplayColumnStart(b.Builder)
	schema.ReplayColumnAddName(b.Builder, name)
	schema.ReplayColumnAddValue(b.Builder, valueOf(f))
	schema.ReplayColumnAddWidth(b.Builder, byte(f.Size))
	schema.ReplayColumnAddGuess(b.Builder, h.guess)
	schema.ReplayColumnAddMisses(b.Builder, misses)
	return schema.ReplayColumnEnd(b.Builder)
}

func (b *blockBuilder) addNotes(notes []TimedAnnotation) flatbuffers.UOffsetT {
	tables := make([]flatbuffers.UOffsetT, len(notes))
	for i, n := range notes {
		name := b.CreateString(n.Name)
		data := b.CreateByteVector(n.Data)
		schema.ReplayNoteStart(b.Builder)
		schema.ReplayNoteAddTick(b.Builder, uint32(n.Tick))
		schema.ReplayNoteAddKind(b.Builder, schema.ReplayNoteKind(n.Kind))
		schema.ReplayNoteAddPlayer(b.Builder, uint32(n.Player))
		schema.ReplayNoteAddTeam(b.Builder, byte(n.Team))
		schema.ReplayNoteAddName(b.Builder, name)
		schema.ReplayNoteAddData(b.Builder, data)
		schema.ReplayNoteAddAmount(b.Builder, int32(n.Amount))
		tables[i] = schema.ReplayNoteEnd(b.Builder)
	}
	return b.CreateVectorOfTables(tables)
}

// content ends the block, and returns it.
func (b *blockBuilder) content(notes, state []TimedAnnotation) []byte {
	tables := b.CreateVectorOfTables(b.tables)
	noted := b.addNotes(notes)
	stated := b.addNotes(state)
	schema.ReplayBlockStart(b.Builder)
	schema.ReplayBlockAddTables(b.Builder, tables)
	schema.ReplayBlockAddNotes(b.Builder, noted)
	schema.ReplayBlockAddState(b.Builder, stated)
	b.Finish(schema.ReplayBlockEnd(b.Builder))
	return b.FinishedBytes()
}

// finish returns the block as a record, and makes ready for the next.
func (b *blockBuilder) finish(head prefix, notes, state []TimedAnnotation) Record {
	record := head.pack(b.content(notes, state))
	b.Reset()
	b.tables = b.tables[:0]
	return record
}
