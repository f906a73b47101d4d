package vm

import "math/bits"

// lookupSteps is what finding a key costs, beside its probes and its bytes.
const lookupSteps = 8

// A Table is the content of a Dictionary. It keeps the order in which keys were added.
type Table struct {
	Type     *Type
	ReadOnly bool
	entries  []entry
	// erased counts the entries that are marked as erased, and version all removals so far.
	erased  int
	version uint64
	// slots is a hash table with linear probing. It holds positions in entries plus 1, and is at most half full. The
	// hashes are the same on every platform, so each probe can cost a step, which bounds keys that are made to collide.
	slots []int32
}

// An entry has been erased if the kind of its key is Void.
type entry struct {
	key, value Value
	hash       uint32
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
	for i := 0; i < len(t.entries); i++ { //nolint:intrange // yield may change the length
		if e := t.entries[i]; e.key.kind != Void && !yield(e.key, e.value) {
			return
		}
	}
}

// Find returns the value of a key, which stays in its place until the table changes, or nil.
func (m *Machine) Find(t *Table, key *Value) *Value {
	if key.kind != t.Type.Key.Kind && t.Type.Key.Kind != Variant || key.kind > StringName {
		converted := m.Convert(*key, t.Type.Key)
		return m.find(t, &converted).valueOrNil()
	}
	if len(t.slots) == 0 {
		return m.find(t, key).valueOrNil()
	}
	// Most keys are ints or short texts, and in their first slot. Finding those costs no steps.
	if key.kind == Int {
		if position := t.slots[firstSlot(mix(key.bits), t.slots)]; position != 0 {
			if e := &t.entries[position-1]; e.key.kind == Int && e.key.bits == key.bits {
				return &e.value
			}
		}
	} else if key.kind.IsText() {
		text, hash := key.Text(), key.knownHash()
		if position := t.slots[firstSlot(hash, t.slots)]; position != 0 && len(text) < bytesPerStep {
			if e := &t.entries[position-1]; e.hash == hash && e.key.kind.IsText() && e.key.Text() == text {
				return &e.value
			}
		}
	}
	return m.find(t, key).valueOrNil()
}

// Entry is Find for a key that must be there.
func (m *Machine) Entry(t *Table, key *Value) *Value {
	found := m.Find(t, key)
	if found == nil {
		m.Fail("the dictionary has no key %s; test with has(), or use get() with a default", describeKey(*key))
	}
	return found
}

func (e *entry) valueOrNil() *Value {
	if e == nil {
		return nil
	}
	return &e.value
}

// find returns the entry of a converted key, or nil.
func (m *Machine) find(t *Table, key *Value) *entry {
	var hash uint32
	if key.kind == Int {
		hash = mix(key.bits)
	} else {
		hash = m.hashKey(key)
	}
	if len(t.slots) == 0 {
		return nil
	}
	for slot := firstSlot(hash, t.slots); t.slots[slot] != 0; slot = (slot + 1) & (len(t.slots) - 1) {
		e := &t.entries[t.slots[slot]-1]
		if e.hash == hash && (key.kind == Int && e.key.kind == Int && key.bits == e.key.bits || m.sameKey(key, &e.key)) {
			return e
		}
		m.Spend(1)
	}
	return nil
}

// firstSlot takes the top bits of a hash.
func firstSlot(hash uint32, slots []int32) int { return int(uint64(hash) * uint64(len(slots)) >> 32) }

// Lookup returns the value of a key.
func (m *Machine) Lookup(t *Table, key Value) (Value, bool) {
	if found := m.Find(t, &key); found != nil {
		return *found, true
	}
	return Value{}, false
}

func (m *Machine) checkWritable(t *Table) {
	if t.ReadOnly {
		m.Fail("this dictionary is read-only; change a duplicate() of it")
	}
}

// Store is Put for values that are in registers.
func (m *Machine) Store(t *Table, key, value *Value) {
	if !t.ReadOnly && (value.kind == t.Type.Elem.Kind && value.kind <= StringName || t.Type.Elem.Kind == Variant) {
		if found := m.Find(t, key); found != nil {
			found.set(value)
			return
		}
	}
	m.Put(t, *key, *value)
}

// Put sets the value of a key.
func (m *Machine) Put(t *Table, key, value Value) {
	m.checkWritable(t)
	key, value = m.Convert(key, t.Type.Key), m.Convert(value, t.Type.Elem)
	if e := m.find(t, &key); e != nil {
		e.value = value
		return
	}
	m.Allocate(entryBytes)
	if 2*len(t.entries) >= len(t.slots) {
		t.slots = m.index(t.entries)
	}
	hash := m.hashKey(&key)
	t.slots[m.freeSlot(t.slots, t.entries, hash)] = int32(len(t.entries) + 1)
	t.entries = append(t.entries, entry{key, value, hash})
}

// freeSlot returns the first slot for a hash that is empty, or whose entry has been erased.
func (m *Machine) freeSlot(slots []int32, entries []entry, hash uint32) int {
	slot := firstSlot(hash, slots)
	for slots[slot] != 0 && entries[slots[slot]-1].key.kind != Void {
		m.Spend(1)
		slot = (slot + 1) & (len(slots) - 1)
	}
	return slot
}

// index returns new slots with room for one more entry. If it runs out of steps, the table is still as it was.
func (m *Machine) index(entries []entry) []int32 {
	slots := make([]int32, max(8, 2<<bits.Len(uint(len(entries)))))
	for i := range entries {
		if entries[i].key.kind != Void {
			slots[m.freeSlot(slots, entries, entries[i].hash)] = int32(i + 1)
		}
	}
	return slots
}

// Erase removes a key, and reports whether it was there.
func (m *Machine) Erase(t *Table, key Value) bool {
	m.checkWritable(t)
	key = m.Convert(key, t.Type.Key)
	e := m.find(t, &key)
	if e == nil {
		return false
	}
	*e = entry{key: Value{kind: Void}}
	t.erased++
	t.version++
	if t.erased > t.Len()+8 {
		m.compact(t)
	}
	return true
}

// compact drops the erased entries. Those who added the entries have paid for it.
func (m *Machine) compact(t *Table) {
	entries := make([]entry, 0, t.Len())
	for _, e := range t.entries {
		if e.key.kind != Void {
			entries = append(entries, e)
		}
	}
	t.slots = m.index(entries)
	t.entries, t.erased = entries, 0
}

// Clear removes every key.
func (m *Machine) Clear(t *Table) {
	m.checkWritable(t)
	*t = Table{Type: t.Type, version: t.version + 1}
}
