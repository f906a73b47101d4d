package vm

// maxCarryDepth limits the nesting of what is carried over.
const maxCarryDepth = 1000

// A Carrier copies variables from an old instance to the running one, whose program is a later version. What was shared
// stays shared.
type Carrier struct {
	m   *Machine
	old *Instance
	// copies has the new value of each collection and object, and added the keys that the current variable has added.
	copies map[any]Value
	added  []any
	depth  int
}

// NewCarrier returns a Carrier for use inside Do.
func (m *Machine) NewCarrier(old *Instance) *Carrier {
	// Texts are shared and not copied, so the new instance starts with the old one's count.
	m.instance.counted += old.counted
	m.instance.pages = max(m.instance.pages, old.pages)
	return &Carrier{m: m, old: old, copies: map[any]Value{old.Self.ref: m.instance.Self}}
}

// Carry copies a variable of the main script, and reports whether it could.
func (c *Carrier) Carry(name string) bool {
	from, to := c.old.Program.Main.Find(name), c.m.instance.Program.Main.Find(name)
	if !sameVariable(from, to) {
		return false
	}
	c.added = c.added[:0]
	v, ok := c.value(*c.old.Variable(from))
	if !ok || !to.Type.Includes(v.Type()) {
		for _, key := range c.added {
			delete(c.copies, key)
		}
		return false
	}
	*c.m.instance.Variable(to) = v
	return true
}

func sameVariable(a, b *Member) bool {
	return a != nil && b != nil && a.Type != nil && b.Type != nil && a.Type.Name == b.Type.Name
}

// typ returns the new program's version of a type, or nil.
func (c *Carrier) typ(t *Type) *Type {
	switch {
	case t.Kind == Object && t.Class != nil:
		for _, class := range c.m.instance.Program.Classes {
			if class.Path == t.Class.Path {
				return class.Type
			}
		}
		return nil
	case t.Kind != Array && t.Kind != Dictionary:
		return t
	}
	elem := c.typ(t.Elem)
	switch {
	case elem == nil:
		return nil
	case t.Kind == Array:
		return ArrayOf(elem)
	case c.typ(t.Key) == nil:
		return nil
	}
	return DictionaryOf(c.typ(t.Key), elem)
}

func (c *Carrier) value(v Value) (Value, bool) {
	if v.kind <= StringName || v.kind == Handle || v.kind == Struct {
		c.m.Spend(1)
		return v, true
	}
	if known, ok := c.copies[v.ref]; ok && v.kind != Signal {
		return known, true
	}
	t := c.typ(v.Type())
	if t == nil || v.kind == Callable || v.kind == Signal || c.depth == maxCarryDepth {
		return v, false
	}
	c.depth++
	defer func() { c.depth-- }()
	switch v.kind {
	case Object:
		return c.record(v.Record(), t.Class)
	case Dictionary:
		return c.table(v.Table(), t)
	default:
		return c.list(v.List(), t)
	}
}

// as is value for a place that has a type.
func (c *Carrier) as(v Value, t *Type) (Value, bool) {
	v, ok := c.value(v)
	return v, ok && t.Includes(v.Type())
}

func (c *Carrier) remember(old any, v Value) Value {
	c.copies[old] = v
	c.added = append(c.added, old)
	return v
}

func (c *Carrier) list(old *List, t *Type) (Value, bool) {
	list := c.m.NewList(t, len(old.Items))
	list.ReadOnly = old.ReadOnly
	v := c.remember(old, list.Value())
	for i, item := range old.Items {
		item, ok := c.as(item, t.Elem)
		if !ok {
			return v, false
		}
		list.Items[i] = item
	}
	return v, true
}

func (c *Carrier) table(old *Table, t *Type) (Value, bool) {
	table := c.m.NewTable(t)
	v := c.remember(old, table.Value())
	for key, item := range old.All {
		key, keyOK := c.as(key, t.Key)
		item, itemOK := c.as(item, t.Elem)
		if !keyOK || !itemOK {
			return v, false
		}
		c.m.Put(table, key, item)
	}
	table.ReadOnly = old.ReadOnly
	return v, true
}

// record runs the new class's initializers, for the variables that the old one lacks, but not its _init.
func (c *Carrier) record(old *Record, class *Class) (Value, bool) {
	r := c.m.newRecord(class)
	v := c.remember(old, r.Value())
	c.m.setFields(class, v)
	for i, name := range class.FieldNames {
		from := old.Class.Find(name)
		if !sameVariable(from, class.Find(name)) || from.Static {
			continue
		}
		field, ok := c.as(old.Fields[from.Field], class.Fields[i])
		if !ok {
			return v, false
		}
		r.Fields[i] = field
	}
	return v, len(old.Connections) == 0
}
