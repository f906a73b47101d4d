package vm

import (
	"math"
	"slices"
)

// A Table is the content of a Dictionary. It keeps the order in which keys were added. Its Go maps only find entries,
// and are never walked.
type Table struct {
	Type     *Type
	ReadOnly bool
	entries  []entry
	// erased counts the entries that are marked as erased, and version all removals so far.
	erased  int
	version uint64
	ints    map[int64]int32
	texts   map[string]int32
	others  map[otherKey]int32
}

// An entry has been erased if the kind of its key is Void.
type entry struct{ key, value Value }

// An otherKey is a key that is neither an int nor a text, in a form in which equal keys have equal bits.
type otherKey struct {
	bits   uint64
	z      uint32
	kind   Kind
	record *Record
	class  *Class
}

// NewTable returns an empty dictionary.
func (m *Machine) NewTable(t *Type) *Table {
	m.Allocate(tableBytes)
	return &Table{Type: t}
}

// Value returns the table as a value.
func (t *Table) Value() Value { return Value{kind: Dictionary, ref: t} }

// Len returns the number of keys.
func (t *Table) Len() int { return len(t.entries) - t.erased }

// All yields each key and its value, in order.
func (t *Table) All(yield func(key, value Value) bool) {
	for i := 0; i < len(t.entries); i++ {
		if e := t.entries[i]; e.key.kind != Void && !yield(e.key, e.value) {
			return
		}
	}
}

func (m *Machine) otherKey(v Value) otherKey {
	key := otherKey{bits: v.bits, kind: v.kind}
	switch v.kind {
	case Nil, Bool, Vector2i:
	case Vector3i:
		key.z = v.z
	case Float:
		key.bits = math.Float64bits(v.Float())
		if v.float() == 0 {
			key.bits = 0
		}
	case Vector2, Vector3:
		parts := v.Vec3()
		key.bits = uint64(keyBits(parts.X)) | uint64(keyBits(parts.Y))<<32
		key.z = keyBits(parts.Z)
	case Object:
		key.record = v.Record()
	case Handle:
		key.class, _ = v.ref.(*Class)
	default:
		m.Fail("%s cannot be the key of a dictionary; use a number, a string, a vector or an object", v.Type())
	}
	return key
}

func keyBits(x float32) uint32 {
	if x == 0 {
		return 0
	}
	return math.Float32bits(x)
}

// find returns the position of a converted key, or -1. The maps hold positions plus 1.
func (m *Machine) find(t *Table, key Value) int {
	switch key.kind {
	case Int:
		return int(t.ints[key.Int()]) - 1
	case String, StringName:
		m.SpendOnBytes(len(key.Text()))
		return int(t.texts[key.Text()]) - 1
	default:
		return int(t.others[m.otherKey(key)]) - 1
	}
}

// index records the position of a key, or forgets the key if that is -1.
func (m *Machine) index(t *Table, key Value, position int) {
	switch key.kind {
	case Int:
		setIndex(&t.ints, key.Int(), position)
	case String, StringName:
		setIndex(&t.texts, key.Text(), position)
	default:
		setIndex(&t.others, m.otherKey(key), position)
	}
}

func setIndex[K comparable](index *map[K]int32, key K, position int) {
	if position < 0 {
		delete(*index, key)
		return
	}
	if *index == nil {
		*index = map[K]int32{}
	}
	(*index)[key] = int32(position + 1)
}

// Lookup returns the value of a key.
func (m *Machine) Lookup(t *Table, key Value) (Value, bool) {
	if key.kind != Int || t.Type.Key.Kind != Int {
		key = m.Convert(key, t.Type.Key)
	}
	i := m.find(t, key)
	if i < 0 {
		return Value{}, false
	}
	return t.entries[i].value, true
}

func (m *Machine) checkWritable(t *Table) {
	if t.ReadOnly {
		m.Fail("this dictionary is read-only; change a duplicate() of it")
	}
}

// Put sets the value of a key.
func (m *Machine) Put(t *Table, key, value Value) {
	m.checkWritable(t)
	key, value = m.Convert(key, t.Type.Key), m.Convert(value, t.Type.Elem)
	if i := m.find(t, key); i >= 0 {
		t.entries[i].value = value
		return
	}
	m.Allocate(entryBytes)
	m.index(t, key, len(t.entries))
	t.entries = append(t.entries, entry{key, value})
}

// Erase removes a key, and reports whether it was there.
func (m *Machine) Erase(t *Table, key Value) bool {
	m.checkWritable(t)
	key = m.Convert(key, t.Type.Key)
	i := m.find(t, key)
	if i < 0 {
		return false
	}
	m.index(t, key, -1)
	t.entries[i] = entry{key: Value{kind: Void}}
	t.erased++
	t.version++
	if t.erased > t.Len()+8 {
		m.compact(t)
	}
	return true
}

// compact drops the erased entries. Those who added the entries have paid for it.
func (m *Machine) compact(t *Table) {
	entries := slices.Clone(slices.DeleteFunc(t.entries, func(e entry) bool { return e.key.kind == Void }))
	*t = Table{Type: t.Type, entries: entries, version: t.version}
	bytes := 0
	for i, e := range entries {
		m.index(t, e.key, i)
		if e.key.kind.IsText() {
			bytes += len(e.key.Text())
		}
	}
	m.SpendOnBytes(bytes)
}

// Clear removes every key.
func (m *Machine) Clear(t *Table) {
	m.checkWritable(t)
	*t = Table{Type: t.Type, version: t.version + 1}
}
