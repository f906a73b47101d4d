package bvh

import "github.com/salient-net/salient/core/geom"

// maxPasses bounds the search for a crowd, in looks at each box. To close in on one spot of the
// largest level takes about 80.
const maxPasses = 128

// Crowded looks for a cube, at most sizeM across, in which a query would meet more than limit triangles
// and nodes. It counts the whole of each leaf whose box reaches the cube. A tree that comes near the limit
// in so many places that the search cannot end in time is crowded too.
func (t *Tree) Crowded(limit int, sizeM float32) (at geom.Vec3, crowded bool) {
	if t.Triangles+len(t.nodes) <= limit {
		return at, false
	}
	members := make([]member, 0, len(t.nodes)*width)
	for i := range t.nodes {
		for lane, child := range t.nodes[i].children {
			if m := (member{seat(i*width + lane), 1}); child != root {
				if child&leafBit != 0 {
					m.weight = t.leaf(child).count()
				}
				members = append(members, m)
			}
		}
	}
	c := census{t, limit, sizeM, maxPasses * len(members)}
	return c.search(t.Bounds, members)
}

// A member is a node or a leaf, and what it adds to a crowd.
type member struct {
	seat   seat
	weight uint32
}

type census struct {
	*Tree
	limit     int
	sizeM     float32
	looksLeft int
}

// search halves a box for as long as it holds too much. It reorders the members.
func (c *census) search(box geom.Box, members []member) (geom.Vec3, bool) {
	inside, weight := 0, 0
	for i, m := range members {
		if box.Overlaps(c.nodes[m.seat/width].sides.box(uint(m.seat % width))) {
			members[i] = members[inside]
			members[inside] = m
			inside, weight = inside+1, weight+int(m.weight)
		}
	}
	c.looksLeft -= len(members)
	size, middle := box.Max.Sub(box.Min), box.Center()
	if weight <= c.limit || size.Within(c.sizeM) || c.looksLeft < 0 {
		return middle, weight > c.limit
	}
	lower, upper := box, box
	switch max(size.X, size.Y, size.Z) {
	case size.X:
		lower.Max.X, upper.Min.X = middle.X, middle.X
	case size.Z:
		lower.Max.Z, upper.Min.Z = middle.Z, middle.Z
	default:
		lower.Max.Y, upper.Min.Y = middle.Y, middle.Y
	}
	if at, crowded := c.search(lower, members[:inside]); crowded {
		return at, true
	}
	return c.search(upper, members[:inside])
}
