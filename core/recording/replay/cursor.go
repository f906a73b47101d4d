package replay

import "sort"

// A Cursor is a position in a replay. It holds one decoded segment, and never runs the simulation.
type Cursor struct {
	reader  *Reader
	segment *segment
	tick    int
	state   State
	// ahead is nil unless ReadAhead has started on the next segment.
	ahead *segmentAhead
}

// Seek returns a cursor at a tick, clamped to the replay. It decodes one segment.
func (r *Reader) Seek(tick int) (*Cursor, error) {
	tick = min(max(tick, r.First()), r.Last())
	c := &Cursor{reader: r}
	if err := c.enter(tick); err != nil {
		return nil, err
	}
	c.tick = c.segment.first
	c.state = c.segment.initial.clone()
	return c, c.Advance(tick, func(*Update) {})
}

// enter loads the segment that segmentAfter finds.
func (c *Cursor) enter(tick int) error {
	at := c.reader.segmentAfter(tick)
	read := c.ahead.result(at)
	if read == nil {
		s, err := c.reader.readSegment(at)
		read = &segmentRead{s, err}
	}
	if read.err == nil {
		c.segment = read.segment
		c.ahead = nil
	}
	return read.err
}

// segmentAfter returns the segment that holds the tick after this one, or else the last segment.
func (r *Reader) segmentAfter(tick int) indexedRecord {
	return r.segments[sort.Search(len(r.segments)-1, func(i int) bool { return r.segments[i].last > tick })]
}

// Tick returns where the cursor is.
func (c *Cursor) Tick() int { return c.tick }

// State returns the state at the cursor, which the caller must not change.
func (c *Cursor) State() *State { return &c.state }

// Advance moves on to a tick, or as far as the replay goes. It calls each for every tick that it
// passes, once State includes it. After an error the cursor is at the last good tick.
func (c *Cursor) Advance(to int, each func(*Update)) error {
	for {
		if c.segment.update(c.tick+1) == nil && c.tick < c.reader.Last() {
			if err := c.enter(c.tick); err != nil {
				return err
			}
		}
		m := c.segment.update(c.tick + 1)
		if m == nil || c.tick >= to {
			return nil
		}
		c.tick++
		c.state.apply(m, c.reader.Scoring)
		each(m)
	}
}

// Snapshots returns the two snapshots to interpolate between: the last one at or before the cursor, and the next.
// If the segment has no next, both are the same.
func (c *Cursor) Snapshots() (older, newer *Snapshot) {
	snapshots := c.segment.snapshots
	next := sort.Search(len(snapshots), func(i int) bool { return snapshots[i].Tick > c.tick })
	return &snapshots[next-1], &snapshots[min(next, len(snapshots)-1)]
}
