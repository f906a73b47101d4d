package nav

// An indexTable numbers the ids that are added to it, from zero. Clearing it takes time only for those. The zero value
// is empty.
type indexTable struct {
	// slots has one more than an index of ids, or zero. Its length is a power of two.
	slots []int32
	ids   []int32
}

func (t *indexTable) slotOf(id int32) int {
	mask := len(t.slots) - 1
	slot := int(uint64(uint32(id))*0x9e3779b97f4a7c15>>40) & mask
	for t.slots[slot] != 0 && t.ids[t.slots[slot]-1] != id {
		slot = (slot + 1) & mask
	}
	return slot
}

// add returns an id's index, and whether it is new.
func (t *indexTable) add(id int32) (index int32, isNew bool) {
	if 2*len(t.ids) >= len(t.slots) {
		t.slots = make([]int32, max(2*len(t.slots), 256))
		for i, old := range t.ids {
			t.slots[t.slotOf(old)] = int32(i + 1)
		}
	}
	slot := t.slotOf(id)
	if t.slots[slot] != 0 {
		return t.slots[slot] - 1, false
	}
	t.ids = append(t.ids, id)
	t.slots[slot] = int32(len(t.ids))
	return t.slots[slot] - 1, true
}

func (t *indexTable) clear() {
	// In reverse, as the search for an id passes over those that came before it.
	for i := len(t.ids) - 1; i >= 0; i-- {
		t.slots[t.slotOf(t.ids[i])] = 0
	}
	t.ids = t.ids[:0]
}
