package parity

import (
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/sim"
)

// The names of the tables that are not slices of a frame.
const (
	frameTable    = "Frame"
	eventsTable   = "Events"
	inputsTable   = "Inputs"
	commandsTable = "Commands"
)

// The layouts are computed on first use.
var (
	frameLayout   = lazyLayout[sim.Frame](true)
	eventLayout   = lazyLayout[sim.Event](false)
	inputLayout   = lazyLayout[sim.Input](false)
	commandLayout = lazyLayout[sim.Command](false)
)

// lazyLayout panics if the type has a slice and maySlice is false, as only a frame's slices are stored.
func lazyLayout[T any](maySlice bool) func() *layout {
	return sync.OnceValue(func() *layout {
		l := layoutOf(structlayout.Of[T]())
		if len(l.Lists) > 0 && !maySlice {
			panic(fmt.Sprintf("the field %s is a slice, which only a frame may have", l.Lists[0].Name))
		}
		return l
	})
}

// A Table shows a slice of structs as rows of fields. It shares the slice's memory.
type Table struct {
	Name string
	Rows int

	layout *layout
	memory []byte
}

func tableOf[T any](name string, l *layout, rows []T) Table {
	return Table{name, len(rows), l, structlayout.Memory(rows)}
}

// appendTables adds one row of a struct's own values, and then each of its slices.
func appendTables[T any](tables []Table, name string, l *layout, value *T) []Table {
	tables = append(tables, Table{name, 1, l, structlayout.Own(value)})
	for i, row := range l.rows {
		memory := structlayout.Rows(value, &l.Lists[i])
		tables = append(tables, Table{l.Lists[i].Name, len(memory) / row.Size, row, memory})
	}
	return tables
}

// Fields returns the table's columns, which the caller must not change.
func (t *Table) Fields() []Field { return t.layout.fields }

// Bits returns one value, extended with zeros. It is zero for a field that the row's kind lacks.
func (t *Table) Bits(row, field int) uint64 {
	if !t.has(row, field) {
		return 0
	}
	return t.layout.fields[field].Load(t.row(row))
}

func (t *Table) has(row, field int) bool {
	kind := t.layout.fields[field].kind
	return kind == 0 || kind == t.row(row)[t.layout.kindOffset]
}

// Path names a field of any row, such as "Players.Feet.X".
func (t *Table) Path(field int) string {
	return structlayout.Join(t.Name, unindexed(t.layout.fields[field].Name))
}

func (t *Table) row(row int) []byte { return t.memory[row*t.layout.Size:][:t.layout.Size] }

func (t *Table) rowName(row int) string {
	if t.Name == frameTable {
		return t.Name
	}
	return fmt.Sprintf("%s[%d]", t.Name, row)
}

// hashTables leaves names out, so that renaming a field is no change to the simulation.
func hashTables(tables []Table) uint64 {
	var digest xxhash.Digest
	digest.Reset()
	var rows [4]byte
	for i := range tables {
		t := &tables[i]
		binary.LittleEndian.PutUint32(rows[:], uint32(t.Rows))
		_, _ = digest.Write(rows[:]) // cannot fail
		for row := range t.Rows {
			for _, s := range t.layout.spans {
				_, _ = digest.Write(t.row(row)[s.from:s.to])
			}
		}
	}
	return digest.Sum64()
}

// A Value is one field of one entity, as text.
type Value struct{ Entity, Field, Text string }

// Path names the value, such as "Players[17].Feet.X".
func (v Value) Path() string { return structlayout.Join(v.Entity, v.Field) }

func dump(tables []Table) []Value {
	var values []Value
	for i := range tables {
		t := &tables[i]
		for row := range t.Rows {
			entity := t.rowName(row)
			for j, field := range t.layout.fields {
				if t.has(row, j) {
					values = append(values, Value{entity, field.Name, format(&field, t.Bits(row, j))})
				}
			}
		}
	}
	return values
}
