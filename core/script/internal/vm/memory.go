package vm

// What things count against the quota. The figures are near their real sizes, and the same on every platform.
const (
	valueBytes  = 32
	headerBytes = 64
	tableBytes  = 256
	entryBytes  = 128
	// bytesPerStep is how much memory one step allocates, copies or compares.
	bytesPerStep = 16
)

// SpendOnBytes charges the steps for reading or copying memory.
func (m *Machine) SpendOnBytes(bytes int) { m.Spend(int64(bytes / bytesPerStep)) }

// Allocate accounts for memory that is about to be allocated, or fails.
//
// An instance's count only grows, until it passes the quota. Then what is still reachable is measured. After that, at
// least a quarter of the quota can be allocated before the next measurement, which bounds the time that measuring
// takes, and lets the live memory pass the quota by that quarter at most.
func (m *Machine) Allocate(bytes int64) { m.allocate(bytes, 0) }

// allocate is Allocate for memory that replaces some other.
func (m *Machine) allocate(bytes, replaced int64) {
	if m.mechanic {
		m.Fail("a mechanic cannot make strings or dictionaries, or resize arrays; do this in the mode")
	}
	in, quota := m.instance, m.limits.MemoryBytes
	if in.counted+bytes > quota {
		live := in.counted
		if in.Program != nil {
			live = m.measure() - replaced
		}
		if live+bytes > quota {
			// No allocation pays for this measurement, and the next call may need another.
			const measuredBytesPerStep = 8
			m.steps = max(m.steps-live/measuredBytesPerStep, 0)
			m.FailMemory()
		}
		in.counted = min(live+bytes, quota-quota/4) - bytes
	}
	in.counted += bytes
	m.Spend(bytes / bytesPerStep)
}

// FailMemory stops the script for want of memory.
func (m *Machine) FailMemory() {
	m.Fail("this needs more memory than the %d KiB that a script may use; keep less", m.limits.MemoryBytes>>10)
}

// CheckSize fails if a text or an array that is being built is larger than the whole quota.
func (m *Machine) CheckSize(size int64) int {
	if size > m.limits.MemoryBytes-m.unfinished {
		m.FailMemory()
	}
	return int(size)
}

// SetAside adds to the size of the unfinished texts that wait for a call to return, or if negative takes from it.
func (m *Machine) SetAside(bytes int) { m.unfinished += int64(bytes) }

// Hold counts a value as live, until Release, while only Go code refers to it.
func (m *Machine) Hold(v Value) { m.held = append(m.held, v) }

// Release undoes the last Hold.
func (m *Machine) Release() {
	m.held[len(m.held)-1] = Value{}
	m.held = m.held[:len(m.held)-1]
}

// HostText returns a copy of a text of the host. A mechanic's lasts until its call ends.
func (m *Machine) HostText(kind Kind, s string) Value {
	if !m.mechanic {
		return m.NewText(kind, s)
	}
	m.reserveScratch(valueBytes + int64(len(s)))
	start := len(m.scratch.texts)
	m.scratch.texts = m.scratch.texts[:start+textWords(len(s))]
	return textIn(m.scratch.texts[start:], kind, s, CountCharacters(s))
}

// A census adds up what can be reached from some values.
type census struct {
	seen    map[any]struct{}
	pages   map[uint32]bool
	pending []any
	bytes   int64
}

func (m *Machine) measure() int64 {
	c := census{seen: map[any]struct{}{}, pages: map[uint32]bool{}}
	c.visit(m.instance.Self)
	c.visit(m.instance.statics...)
	c.visit(m.registers[:m.top]...)
	c.visit(m.held...)
	for len(c.pending) > 0 {
		last := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		c.count(last)
	}
	return c.bytes
}

func (c *census) visit(values ...Value) {
	for _, v := range values {
		if v.kind < String {
			continue
		}
		if _, seen := c.seen[v.ref]; !seen {
			c.seen[v.ref] = struct{}{}
			c.pending = append(c.pending, v.ref)
		}
	}
}

func (c *census) count(ref any) {
	switch ref := ref.(type) {
	case *Text:
		if ref.page == 0 {
			c.bytes += valueBytes + int64(ref.size)
		} else if !c.pages[ref.page] {
			c.pages[ref.page] = true
			c.bytes += pageBytes
		}
	case *List:
		c.bytes += headerBytes + int64(cap(ref.Items))*valueBytes
		c.visit(ref.Items...)
	case *Table:
		c.bytes += tableBytes + int64(len(ref.entries))*entryBytes
		for key, value := range ref.All {
			c.visit(key, value)
		}
	case *Record:
		c.bytes += headerBytes + int64(len(ref.Fields))*valueBytes + int64(len(ref.Connections))*headerBytes
		c.visit(ref.Fields...)
		for _, connection := range ref.Connections {
			c.visit(connection.Callable)
		}
	case *Closure:
		c.bytes += ref.bytes()
		c.visit(ref.Self)
		c.visit(ref.Captures...)
		c.visit(ref.Bound...)
		if ref.Unbound != nil {
			c.visit(ref.Unbound.Value())
		}
	}
}

// A scratch is the memory of one call of a mechanic. Its slices never outgrow their first capacity.
type scratch struct {
	bytes int64
	lists []List
	texts []uint32
	items []Value
	// opened are the arrays of the state that the call has read into lists.
	opened []openedArray
}

func newScratch(bytes int64) scratch {
	return scratch{
		lists:  make([]List, 0, bytes/headerBytes),
		texts:  make([]uint32, 0, bytes/4),
		items:  make([]Value, 0, bytes/valueBytes),
		opened: make([]openedArray, 0, MaxStateWords),
	}
}

func (s *scratch) reset() {
	s.bytes = 0
	s.lists, s.texts = s.lists[:0], s.texts[:0]
	s.items, s.opened = s.items[:0], s.opened[:0]
}

func (m *Machine) reserveScratch(bytes int64) {
	if m.scratch.bytes+bytes > m.limits.MemoryBytes {
		m.FailMemory()
	}
	m.scratch.bytes += bytes
	m.Spend(bytes / valueBytes)
}

func (m *Machine) scratchList(t *Type, size int) *List {
	m.reserveScratch(headerBytes + int64(size)*valueBytes)
	s := &m.scratch
	start := len(s.items)
	s.items = s.items[:start+size]
	clear(s.items[start:])
	s.lists = append(s.lists, List{Type: t, Items: s.items[start : start+size : start+size]})
	return &s.lists[len(s.lists)-1]
}
