package columns

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/schema"
)

const (
	maxTables  = 64
	maxColumns = 4096
)

// A Block is a schema.ReplayBlock being read. After the first fault, which stays in Err, its methods do nothing.
type Block struct {
	Root schema.ReplayBlock
	Err  error

	unknownColumn error
	values        []uint64
}

// Read calls read with the block in data, which need not be trusted, and returns the first fault. A column that
// fits no field is skipped if unknownColumn is nil. Otherwise it gives an error that wraps unknownColumn.
func Read(data []byte, unknownColumn error, read func(*Block)) (err error) {
	defer schema.Guard(&err)
	b := &Block{unknownColumn: unknownColumn}
	b.Root.Init(schema.Root(data))
	if b.Within("tables", b.Root.TablesLength(), maxTables) {
		read(b)
	}
	return b.Err
}

// Within records an error if a count is over its limit, and reports whether the block is still free of errors.
func (b *Block) Within(what string, count, limit int) bool {
	if b.Err == nil && count > limit {
		b.Err = fmt.Errorf("it has %d %s; the limit is %d", count, what, limit)
	}
	return b.Err == nil
}

// ReadTable returns up to limit rows of a table, one series after another. A missing table has none.
func ReadTable[T any](b *Block, name string, limit int) (rows []T) {
	b.ReadRows(name, structlayout.Of[T](), limit, func(count int) []byte {
		rows = make([]T, count)
		return structlayout.Memory(rows)
	})
	return rows
}

// ReadRows is ReadTable for any layout. It decodes into the zeroed memory that allocate returns.
func (b *Block) ReadRows(name string, l *structlayout.Layout, limit int, allocate func(rows int) []byte) {
	var t schema.ReplayTable
	for i := range b.Root.TablesLength() {
		b.Root.Tables(&t, i)
		if b.Err != nil || string(t.Name()) != name {
			continue
		}
		series, rows := b.readSeries(name, t.SeriesBytes(), limit)
		if !b.Within("columns", t.ColumnsLength(), maxColumns) {
			return
		}
		memory := allocate(rows)
		b.values = resized(b.values, rows)
		unread := slices.Clone(l.Fields) // each field is removed once read, so that a column given twice is not decoded twice
		var c schema.ReplayColumn
		for j := 0; j < t.ColumnsLength() && b.Err == nil; j++ {
			t.Columns(&c, j)
			if at := slices.IndexFunc(unread, func(f structlayout.Field) bool { return accepts(&f, &c) }); at >= 0 {
				b.readColumn(&c, series, &unread[at], memory, l.Size)
				unread = slices.Delete(unread, at, at+1)
			} else if b.unknownColumn != nil {
				b.Err = b.refuse(&c, name, l)
			}
		}
		return
	}
}

// refuse returns the error for a column that no remaining field accepts.
func (b *Block) refuse(c *schema.ReplayColumn, table string, l *structlayout.Layout) error {
	if slices.ContainsFunc(l.Fields, func(f structlayout.Field) bool { return accepts(&f, c) }) {
		return fmt.Errorf("the column %s of %s is there twice", c.Name(), table)
	}
	return fmt.Errorf("%w: this build has no field like %.64q of %s", b.unknownColumn, c.Name(), table)
}

func (b *Block) readSeries(name string, in []byte, limit int) (series []int, rows int) {
	for len(in) > 0 && b.Err == nil {
		length, size := binary.Uvarint(in)
		if size <= 0 || length == 0 {
			b.Err = schema.ErrMalformed
		} else {
			rows += int(min(length, 1<<30))
			if b.Within("rows of "+name, rows, limit) {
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

// accepts reports whether a field can hold a column. An integer field may be wider than its column.
func accepts(f *structlayout.Field, c *schema.ReplayColumn) bool {
	width := int(c.Width())
	return f.Name == string(c.Name()) && valueOf(f) == c.Value() &&
		(width == f.Size || width >= 1 && width < f.Size && !f.Float())
}

func (b *Block) readColumn(c *schema.ReplayColumn, series []int, f *structlayout.Field, memory []byte, rowSize int) {
	in, width := newDecoder(c.ResidualsBytes()), int(c.Width())
	codeColumn(&in, b.values, series, width, c.Predictor())
	if in.truncated || len(in.data) > 0 || c.Predictor() >= predictors {
		b.Err = fmt.Errorf("the column %s does not match its rows", f.Name)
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
