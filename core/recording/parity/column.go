package parity

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/internal/structlayout"
)

// A column is one field of every input, or of every command, as a trace describes it.
type column struct {
	Name string `json:"name"`
	// Kind is "bool", "int", "uint" or "float".
	Kind  string `json:"kind"`
	Bytes int    `json:"bytes"`
}

func columnOf(f *Field) column {
	c := column{f.Name, "uint", f.Size}
	switch {
	case f.Bool():
		c.Kind = "bool"
	case f.Float():
		c.Kind = "float"
	case f.Signed():
		c.Kind = "int"
	}
	return c
}

func columnsOf(l *layout) []column {
	columns := make([]column, len(l.Fields))
	for i := range l.Fields {
		columns[i] = columnOf(&l.Fields[i])
	}
	return columns
}

// find returns the field that takes a column's values. An integer may have grown since.
func (c column) find(l *layout) (*Field, error) {
	at := slices.IndexFunc(l.Fields, func(f Field) bool { return f.Name == c.Name })
	if at < 0 {
		return nil, fmt.Errorf("%w: it has the field %s, which is gone", ErrStale, c.Name)
	}
	now := columnOf(&l.Fields[at])
	if now != c && (now.Kind != c.Kind || c.Kind == "float" || c.Bytes < 1 || c.Bytes > now.Bytes) {
		return nil, fmt.Errorf("%w: the field %s has changed its type", ErrStale, c.Name)
	}
	return &l.Fields[at], nil
}

// A predictor guesses each value of a column from those before it. Of order 1 it expects the last
// value again, which suits a button; of order 2 it expects the last change again, which suits aim.
type predictor struct {
	order       byte
	last, slope uint64
}

const maxOrder = 2

func (p *predictor) guess() uint64 { return p.last + p.slope }

func (p *predictor) learn(value uint64) {
	if p.order == maxOrder {
		p.slope = value - p.last
	}
	p.last = value
}

// appendColumn writes the order, and then by how much each guess missed. The table holds lanes
// interleaved series, one for each player, and they are written one after another.
func appendColumn(out []byte, t *Table, f *Field, lanes int, order byte) []byte {
	out = append(out, order)
	for lane := range lanes {
		p := predictor{order: order}
		for row := lane; row < t.Rows; row += lanes {
			value := f.Load(t.row(row))
			out = binary.AppendVarint(out, structlayout.SignExtend(value-p.guess(), f.Size))
			p.learn(value)
		}
	}
	return out
}

var errColumn = errors.New("a column is malformed")

// read undoes appendColumn.
func (c column) read(in []byte, t *Table, f *Field, lanes int) error {
	if len(in) == 0 || in[0] < 1 || in[0] > maxOrder {
		return errColumn
	}
	order, in := in[0], in[1:]
	mask := ^uint64(0) >> (64 - 8*c.Bytes)
	isSigned := c.Kind == "int"
	isBool := c.Kind == "bool"
	for lane := range lanes {
		p := predictor{order: order}
		for row := lane; row < t.Rows; row += lanes {
			miss, size := binary.Varint(in)
			value := (p.guess() + uint64(miss)) & mask
			if size <= 0 || isBool && value > 1 {
				return errColumn
			}
			in = in[size:]
			p.learn(value)
			if isSigned {
				value = uint64(structlayout.SignExtend(value, c.Bytes))
			}
			f.Store(t.row(row), value)
		}
	}
	if len(in) > 0 {
		return errColumn
	}
	return nil
}
