package replay

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

const (
	maxTables  = 64
	maxColumns = 4096
)

// A block is a ReplayBlock being read. Its methods must run under schema.Guard. They do nothing
// after the first fault, which stays in err.
type block struct {
	root schema.ReplayBlock
	// exact refuses a column that this build has no place for. Otherwise it is skipped.
	exact  bool
	err    error
	values []uint64
}

// readBlock lets read take what it wants from a block.
func readBlock(data []byte, exact bool, read func(*block)) (err error) {
	defer schema.Guard(&err)
	b := &block{exact: exact}
	b.root.Init(schema.Root(data))
	if b.within("tables", b.root.TablesLength(), maxTables) {
		read(b)
	}
	return b.err
}

func (b *block) within(what string, count, limit int) bool {
	if b.err == nil && count > limit {
		b.err = fmt.Errorf("it has %d %s; the limit is %d", count, what, limit)
	}
	return b.err == nil
}

// readTable returns the rows of a table, series after series. A missing table has none.
func readTable[T any](b *block, name string, limit int) (rows []T) {
	b.readRows(name, structlayout.Of[T](), limit, func(count int) []byte {
		rows = make([]T, count)
		return structlayout.Memory(rows)
	})
	return rows
}

func (b *block) readRows(name string, l *structlayout.Layout, limit int, allocate func(rows int) []byte) {
	var t schema.ReplayTable
	for i := range b.root.TablesLength() {
		b.root.Tables(&t, i)
		if b.err != nil || string(t.Name()) != name {
			continue
		}
		series, rows := b.readSeries(name, t.SeriesBytes(), limit)
		if !b.within("columns", t.ColumnsLength(), maxColumns) {
			return
		}
		memory := allocate(rows)
		b.values = resized(b.values, rows)
		unread := slices.Clone(l.Fields) // so that a column given twice is not decoded twice
		var c schema.ReplayColumn
		for j := 0; j < t.ColumnsLength() && b.err == nil; j++ {
			t.Columns(&c, j)
			if at := slices.IndexFunc(unread, func(f structlayout.Field) bool { return takes(&f, &c) }); at >= 0 {
				b.readColumn(&c, series, &unread[at], memory, l.Size)
				unread = slices.Delete(unread, at, at+1)
			} else if b.exact {
				b.err = fmt.Errorf("%w: this one has no field like %.64q of %s", ErrOtherVersion, c.Name(), name)
			}
		}
		return
	}
}

func (b *block) readSeries(name string, in []byte, limit int) (series []int, rows int) {
	for len(in) > 0 && b.err == nil {
		length, size := binary.Uvarint(in)
		if size <= 0 || length == 0 {
			b.err = schema.ErrMalformed
		} else {
			rows += int(min(length, 1<<30))
			if b.within("rows of "+name, rows, limit) {
				series, in = append(series, int(length)), in[size:]
			}
		}
	}
	return series, rows
}

func valueOf(f *structlayout.Field) schema.ReplayValue {
	switch {
	case f.Bool():
		return schema.ReplayValueBool
	case f.Float():
		return schema.ReplayValueFloat
	case f.Signed():
		return schema.ReplayValueSigned
	}
	return schema.ReplayValueUnsigned
}

// takes reports whether a field can hold a column. An integer may have grown since.
func takes(f *structlayout.Field, c *schema.ReplayColumn) bool {
	width := int(c.Width())
	return f.Name == string(c.Name()) && valueOf(f) == c.Value() &&
		(width == f.Size || width >= 1 && width < f.Size && !f.Float())
}

func (b *block) readColumn(c *schema.ReplayColumn, series []int, f *structlayout.Field, memory []byte, rowSize int) {
	in, width := startReading(c.MissesBytes()), int(c.Width())
	codeColumn(&in, b.values, series, width, c.Guess())
	if in.short || len(in.data) > 0 || c.Guess() >= guesses {
		b.err = fmt.Errorf("the column %s does not match its rows", f.Name)
		return
	}
	kind := c.Value()
	for row, value := range b.values {
		switch kind {
		case schema.ReplayValueSigned:
			value = uint64(structlayout.SignExtend(value, width))
		case schema.ReplayValueBool:
			value &= 1
		default:
		}
		f.Store(memory[row*rowSize:], value)
	}
}

// readNotes skips those of a kind that this build does not know.
func (b *block) readNotes(count, limit int, get func(*schema.ReplayNote, int) bool) (notes []TimedAnnotation) {
	var t schema.ReplayNote
	for i, total := 0, 0; i < count && b.within("notes", count, limit); i++ {
		get(&t, i)
		total += len(t.DataBytes())
		if !b.within("bytes of a name", len(t.Name()), MaxNameBytes) || !b.within("bytes in a note", len(t.DataBytes()), MaxDataBytes) ||
			!b.within("bytes of notes", total, maxBlockBytes) {
			break
		}
		n := Annotation{AnnotationKind(t.Kind()), sim.ID(t.Player()), sim.Team(t.Team()), string(t.Name()), slices.Clone(t.DataBytes()), int(t.Amount())}
		if n.valid() {
			notes = append(notes, TimedAnnotation{int(t.Tick()), n})
		}
	}
	return notes
}
