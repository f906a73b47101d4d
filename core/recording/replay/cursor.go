package replay

import (
	"sort"
)

// A Cursor is a place in a replay. It holds one scene, and never runs the simulation.
type Cursor struct {
	reader *Reader
	scene  *scene
	tick   int
	state  State
	// ahead is nil unless ReadAhead has started on the next scene.
	ahead *sceneAhead
}

// Seek returns a cursor at the tick nearest to one, at the cost of decoding one scene.
func (r *Reader) Seek(tick int) (*Cursor, error) {
	tick = min(max(tick, r.First()), r.Last())
	c := &Cursor{reader: r}
	if err := c.enter(tick); err != nil {
		return nil, err
	}
	c.tick, c.state = c.scene.first, c.scene.opening.clone()
	return c, c.Advance(tick, func(*Update) {})
}

// enter loads the scene that goes on from a tick, or else the last.
func (c *Cursor) enter(tick int) error {
	at := c.reader.sceneAfter(tick)
	read := c.ahead.result(at)
	if read == nil {
		s, err := c.reader.readScene(at)
		read = &sceneRead{s, err}
	}
	if read.err == nil {
		c.scene = read.scene
		c.ahead = nil
	}
	return read.err
}

// sceneAfter returns the scene that goes on from a tick, or else the last.
func (r *Reader) sceneAfter(tick int) located {
	return r.scenes[sort.Search(len(r.scenes)-1, func(i int) bool { return r.scenes[i].last > tick })]
}

// Tick returns where the cursor is.
func (c *Cursor) Tick() int { return c.tick }

// State returns the state at the cursor, which the caller must not change.
func (c *Cursor) State() *State { return &c.state }

// Advance moves on to a tick, or as far as the replay goes. It calls each for every tick that it
// passes, once State includes it. After an error the cursor is at the last good tick.
func (c *Cursor) Advance(to int, each func(*Update)) error {
	for {
		if c.scene.moment(c.tick+1) == nil && c.tick < c.reader.Last() {
			if err := c.enter(c.tick); err != nil {
				return err
			}
		}
		m := c.scene.moment(c.tick + 1)
		if m == nil || c.tick >= to {
			return nil
		}
		c.tick++
		c.state.apply(m)
		each(m)
	}
}

// Snapshots returns the last picture up to the cursor, and the next. Where the scene has no next, they
// are the same.
func (c *Cursor) Snapshots() (older, newer *Snapshot) {
	pictures := c.scene.pictures
	next := sort.Search(len(pictures), func(i int) bool { return pictures[i].Tick > c.tick })
	return &pictures[next-1], &pictures[min(next, len(pictures)-1)]
}
