package vm

import "math"

// MaxStateWords limits the variables of one mechanic.
const MaxStateWords = 1024

// A Slot is the place of a mechanic's variable in its state.
type Slot struct {
	Type   *Type
	Offset int
	// Count is the size of an array.
	Count int
}

type openedArray struct {
	slot *Slot
	list *List
}

// Words returns how many words a value of a kind takes in a mechanic's state, or 0 if it cannot be kept there.
func (k Kind) Words() int {
	switch k {
	case Bool, StringName, Handle:
		return 1
	case Int, Float:
		return 2
	default:
		return k.Parts()
	}
}

// Decode reads a value from the start of some words. Any bits are safe: an unknown name reads as &"".
func (p *Program) Decode(t *Type, words []uint32) Value {
	switch t.Kind {
	case Bool:
		return BoolOf(words[0] != 0)
	case StringName:
		if words[0] >= uint32(len(p.Names)) {
			return p.Names[0]
		}
		return p.Names[words[0]]
	case Handle:
		if words[0] == 0 {
			return Value{}
		}
		return Value{kind: Handle, bits: uint64(words[0]), ref: t.Class}
	case Vector3, Vector3i:
		return IntVectorOf(t.Kind, int32(words[0]), int32(words[1]), int32(words[2]))
	case Vector2, Vector2i:
		return IntVectorOf(t.Kind, int32(words[0]), int32(words[1]), 0)
	default:
		return Value{kind: t.Kind, bits: uint64(words[0]) | uint64(words[1])<<32}
	}
}

// Encode writes a value at the start of some words. It writes &"" and returns false for a name that is not in Names.
func (p *Program) Encode(v Value, words []uint32) (known bool) {
	switch v.kind {
	case Nil, Bool, Handle:
		words[0] = uint32(v.bits)
		return true
	case StringName:
		words[0], known = p.nameIndex[v.Text()]
		return known
	case Float:
		v.bits = math.Float64bits(v.Float())
	case Vector2, Vector3:
		parts := v.Vec3()
		v.setVector(v.kind, parts.X, parts.Y, parts.Z)
	default:
	}
	if count := v.kind.Parts(); count > 0 {
		copy(words, v.words()[:count])
	} else {
		words[0], words[1] = uint32(v.bits), uint32(v.bits>>32)
	}
	return true
}

// AddName gives a StringName an index, if it has none yet.
func (p *Program) AddName(name string) {
	if p.nameIndex == nil {
		p.nameIndex = map[string]uint32{}
	}
	if _, known := p.nameIndex[name]; !known {
		p.nameIndex[name] = uint32(len(p.Names))
		p.Names = append(p.Names, TextOf(StringName, name))
	}
}

const unknownName = "&%.60q cannot be kept in a mechanic's variable; only names that are written in its script can"

func (m *Machine) store(v Value, words []uint32) {
	if v.kind == StringName {
		m.SpendOnBytes(len(v.Text()))
	}
	if !m.instance.Program.Encode(v, words) {
		m.Fail(unknownName, v.Text())
	}
}

// openArray returns an array of the state. It is one list for the whole call, so that every reference sees each change.
func (m *Machine) openArray(slot *Slot) *List {
	m.Spend(int64(len(m.scratch.opened)))
	for _, opened := range m.scratch.opened {
		if opened.slot == slot {
			return opened.list
		}
	}
	list := m.scratchList(slot.Type, slot.Count)
	for i := range list.Items {
		item := m.instance.Program.Decode(slot.Type.Elem, m.state[slot.Offset+i*slot.Type.Elem.Kind.Words():])
		list.Items[i] = m.Element(list, item)
	}
	m.scratch.opened = append(m.scratch.opened, openedArray{slot, list})
	return list
}

// closeArrays writes the opened arrays back to the state.
func (m *Machine) closeArrays() (err error) {
	for _, opened := range m.scratch.opened {
		for i, item := range opened.list.Items {
			words := m.state[opened.slot.Offset+i*opened.slot.Type.Elem.Kind.Words():]
			if !m.instance.Program.Encode(item, words) {
				err = m.errorf(unknownName, item.Text())
			}
		}
	}
	return err
}
