package vm

import "github.com/salient-net/salient/core/script/internal/fmath"

// A List is the content of an array, a packed array or a struct.
type List struct {
	Type     *Type
	Items    []Value
	ReadOnly bool
}

// Value returns the list as a value.
func (l *List) Value() Value { return Value{kind: l.Type.Kind, ref: l} }

// NewList returns a list of nulls, which the caller fills. A mechanic's lasts until its call ends.
func (m *Machine) NewList(t *Type, size int) *List {
	if m.mechanic {
		return m.scratchList(t, size)
	}
	m.Allocate(headerBytes + int64(size)*valueBytes)
	// The capacity must be the same as a new list's, since it counts against the quota.
	if size < len(m.spare) && m.spare[size] != nil {
		l := m.spare[size]
		m.spare[size] = nil
		l.Type, l.Items = t, l.Items[:size]
		return l
	}
	return &List{Type: t, Items: make([]Value, size)}
}

// maxSpareItems is the capacity of the largest list that is kept for use again.
const maxSpareItems = 16

// recycle keeps a short list for NewList, which saves Go's collector most of the work on temporary arrays. Nothing but
// the register may refer to the list.
func (m *Machine) recycle(register *Value) {
	l := register.List()
	if room := cap(l.Items); room <= maxSpareItems && !m.mechanic {
		clear(l.Items[:room])
		l.Type = nil
		m.spare[room] = l
	}
	register.setScalar(&Value{})
}

// ListFrom returns a new list of values, each converted to the type of its elements.
func (m *Machine) ListFrom(t *Type, items []Value) *List {
	list := m.NewList(t, len(items))
	for i, item := range items {
		if t.Narrow != nil && item.kind != t.Elem.Kind {
			item = narrowed(item)
		}
		list.Items[i] = m.Element(list, item)
	}
	return list
}

// narrowed turns an int into a float of 32 bits, or a float into an int of 32 bits, in one step as Godot does.
func narrowed(v Value) Value {
	switch v.kind {
	case Int:
		return FloatOf(float64(float32(v.Int())))
	case Float:
		return IntOf(int64(fmath.ToInt32(v.Float())))
	default:
		return v
	}
}

// Element converts a value to what a list can hold, or fails.
func (m *Machine) Element(l *List, v Value) Value {
	v = m.Convert(v, l.Type.Elem)
	if l.Type.Narrow != nil {
		return l.Type.Narrow(v)
	}
	return v
}

// Writable returns a list that may be changed, or fails.
func (m *Machine) Writable(v Value) *List {
	l := v.List()
	if l.ReadOnly {
		m.Fail("this array is read-only; change a duplicate() of it")
	}
	return l
}

// Resize changes the length of a list. New elements are null, and the caller fills them.
func (m *Machine) Resize(l *List, size int) {
	if size <= len(l.Items) {
		clear(l.Items[size:])
	}
	if size > cap(l.Items) || size < cap(l.Items)/4 && cap(l.Items) > 16 {
		// The capacity is chosen here, and not by append, because it counts against the quota.
		capacity := size
		if size == len(l.Items)+1 {
			capacity = max(size+size/2, 4)
		}
		m.allocate(int64(capacity)*valueBytes, int64(cap(l.Items))*valueBytes)
		l.Items = append(make([]Value, 0, capacity), l.Items[:min(size, len(l.Items))]...)
	}
	l.Items = l.Items[:size]
}

// Append adds an element to a list.
func (m *Machine) Append(l *List, v Value) { m.AppendAsIs(l, m.Element(l, v)) }

// AppendAsIs is Append for a clean value that needs no conversion.
func (m *Machine) AppendAsIs(l *List, v Value) {
	size := len(l.Items)
	if size < cap(l.Items) {
		l.Items = l.Items[:size+1]
	} else {
		m.Resize(l, size+1)
	}
	l.Items[size] = v
}

// Place returns the position that an index means, where -1 is the last, or fails.
func (m *Machine) Place(index int64, size int) int {
	if index < -int64(size) || index >= int64(size) {
		m.Fail("index %d is out of range, since the size is %d", index, size)
	}
	if index < 0 {
		index += int64(size)
	}
	return int(index)
}

// SetItem replaces an element of a list.
func (m *Machine) SetItem(list Value, index int64, v Value) {
	l := m.Writable(list)
	l.Items[m.Place(index, len(l.Items))] = m.Element(l, v)
}

// Freeze makes a constant's collections read-only, with all those in them, so that goroutines can share it.
func Freeze(v Value) {
	switch {
	case v.kind.IsText():
		// A constant counts against no instance's pages.
		if t := v.ref.(*Text); t.page != 0 {
			t.page = 0
		}
		v.hashed()
	case v.kind.IsList() && !v.List().ReadOnly:
		v.List().ReadOnly = true
		for _, item := range v.Items() {
			Freeze(item)
		}
	case v.kind == Dictionary && !v.Table().ReadOnly:
		v.Table().ReadOnly = true
		for _, item := range v.Table().All {
			Freeze(item)
		}
	}
}
