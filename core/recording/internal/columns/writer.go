// Package columns stores a slice of structs as a table of named, compressed columns, one for each field. It is
// the codec of both replays and parity traces. Columns are matched to fields by name, so a struct may gain,
// lose, reorder or widen a field and still read old files. It knows no file, and no type of the simulation.
package columns

import (
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/schema"
)

// A Writer makes the tables of one schema.ReplayBlock after another.
type Writer struct {
	builder *flatbuffers.Builder
	tables  []flatbuffers.UOffsetT
	// choices has the predictor that last compressed each column best.
	choices map[columnName]choice

	// The table being added: the order in which its rows are stored, and the length of each series.
	rows, series []int
	// Scratch space for one column.
	values      []uint64
	best, other []byte
}

type columnName struct{ table, field string }

type choice struct {
	predictor schema.ReplayPredictor
	uses      int
}

// NewWriter returns a writer with an empty block.
func NewWriter() *Writer {
	return &Writer{builder: flatbuffers.NewBuilder(0), choices: map[columnName]choice{}}
}

// Builder returns the builder of the block, for a caller that adds more than tables.
func (w *Writer) Builder() *flatbuffers.Builder { return w.builder }

// AddTable adds rows as one series.
func AddTable[T any](w *Writer, name string, rows []T) {
	w.AddRows(name, structlayout.Of[T](), structlayout.Memory(rows))
}

// AddRows is AddTable for any layout.
func (w *Writer) AddRows(name string, l *structlayout.Layout, memory []byte) {
	w.rows = resized(w.rows, len(memory)/l.Size)
	for row := range w.rows {
		w.rows[row] = row
	}
	w.series = w.series[:0]
	if len(w.rows) > 0 {
		w.series = append(w.series, len(w.rows))
	}
	w.addSorted(name, l, memory)
}

// AddSeries adds rows as one series for each key, in the order of the keys. A value is predicted from
// those before it in its series, so a good key is the player or the entity that a row is about.
func (w *Writer) AddSeries(name string, l *structlayout.Layout, memory []byte, key func(row int) uint32) {
	w.rows = resized(w.rows, len(memory)/l.Size)
	// A counting sort: next has the length of each series at first, and then where its next row goes.
	next := map[uint32]int{}
	for row := range w.rows {
		next[key(row)]++
	}
	w.series = w.series[:0]
	start := 0
	for _, k := range slices.Sorted(maps.Keys(next)) {
		length := next[k]
		w.series = append(w.series, length)
		next[k] = start
		start += length
	}
	for row := range w.rows {
		k := key(row)
		w.rows[next[k]] = row
		next[k]++
	}
	w.addSorted(name, l, memory)
}

func resized[T any](items []T, length int) []T { return slices.Grow(items[:0], length)[:length] }

// addSorted leaves out any column of zeros, as a reader takes a missing column for zeros.
func (w *Writer) addSorted(name string, l *structlayout.Layout, memory []byte) {
	var columns []flatbuffers.UOffsetT
	w.values = resized(w.values, len(w.rows))
	for i := range l.Fields {
		f, used := &l.Fields[i], uint64(0)
		for at, row := range w.rows {
			w.values[at] = f.Load(memory[row*l.Size:])
			used |= w.values[at]
		}
		if used != 0 {
			columns = append(columns, w.addColumn(name, f))
		}
	}
	var lengths []byte
	for _, length := range w.series {
		lengths = binary.AppendUvarint(lengths, uint64(length))
	}
	b := w.builder
	title := b.CreateString(name)
	series := b.CreateByteVector(lengths)
	vector := b.CreateVectorOfTables(columns)
	schema.ReplayTableStart(b)
	schema.ReplayTableAddName(b, title)
	schema.ReplayTableAddSeries(b, series)
	schema.ReplayTableAddColumns(b, vector)
	w.tables = append(w.tables, schema.ReplayTableEnd(b))
}

// addColumn tries every predictor only now and then, as that takes several times as long.
func (w *Writer) addColumn(table string, f *structlayout.Field) flatbuffers.UOffsetT {
	const retryUses = 32
	encode := func(out []byte, predictor schema.ReplayPredictor) []byte {
		c := newEncoder(out[:0])
		codeColumn(&c, w.values, w.series, f.Size, predictor)
		return c.finish()
	}
	chosen := w.choices[columnName{table, f.Name}]
	w.best = encode(w.best, chosen.predictor)
	chosen.uses++
	if bits.OnesCount(uint(chosen.uses)) == 1 || chosen.uses%retryUses == 0 {
		for predictor := range predictors {
			w.other = encode(w.other, predictor)
			if len(w.other) < len(w.best) {
				w.best, w.other = w.other, w.best
				chosen.predictor = predictor
			}
		}
	}
	w.choices[columnName{table, f.Name}] = chosen
	b := w.builder
	residuals := b.CreateByteVector(w.best)
	name := b.CreateString(f.Name)
	schema.ReplayColumnStart(b)
	schema.ReplayColumnAddName(b, name)
	schema.ReplayColumnAddValue(b, valueOf(f))
	schema.ReplayColumnAddWidth(b, byte(f.Size))
	schema.ReplayColumnAddPredictor(b, chosen.predictor)
	schema.ReplayColumnAddResiduals(b, residuals)
	return schema.ReplayColumnEnd(b)
}

// Finish returns the block and starts another. annotations and state are the block's vectors of those
// names, made with Builder, or zero for none.
func (w *Writer) Finish(annotations, state flatbuffers.UOffsetT) []byte {
	b := w.builder
	tables := b.CreateVectorOfTables(w.tables)
	schema.ReplayBlockStart(b)
	schema.ReplayBlockAddTables(b, tables)
	schema.ReplayBlockAddAnnotations(b, annotations)
	schema.ReplayBlockAddState(b, state)
	b.Finish(schema.ReplayBlockEnd(b))
	block := slices.Clone(b.FinishedBytes())
	b.Reset()
	w.tables = w.tables[:0]
	return block
}
