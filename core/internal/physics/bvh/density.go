package bvh

import "github.com/salient-net/salient/core/geom"

// maxPasses limits how many times the search tests each box. Narrowing down one spot of the largest level takes about
// 80.
const maxPasses = 128

// FindDenseCube looks for a cube, at most sizeM across, in which a query would meet more than limit triangles and
// nodes. It counts the whole of each leaf whose box reaches the cube. A tree also counts as dense if it comes near the
// limit so often that the search runs out of passes.
func (t *Tree) FindDenseCube(limit int, sizeM float32) (at geom.Vec3, dense bool) {
	if t.Triangles+t.FieldTriangles+len(t.nodes) <= limit {
		return at, false
	}
	children := make([]weightedChild, 0, len(t.nodes)+t.Triangles/4)
	for i := range t.nodes {
		for lane, child := range t.nodes[i].children {
			if m := (weightedChild{parentLink(i*width + lane), 1}); child != root && child&cellsBit == 0 {
				if child&leafBit != 0 {
					m.weight = t.leaf(child).count()
				} else if t.nodes[child].isPatch() {
					m.weight = patchTriangles
				}
				children = append(children, m)
			}
		}
	}
	c := densitySearch{t, limit, sizeM, maxPasses * len(children)}
	return c.search(t.Bounds, children)
}

// A weightedChild is a node, which counts as one, or a leaf or a patch, which counts as its triangles.
type weightedChild struct {
	link   parentLink
	weight uint32
}

type densitySearch struct {
	*Tree
	limit     int
	sizeM     float32
	testsLeft int
}

// search splits a box in half, recursively, while it holds more than the limit. It reorders the children.
func (c *densitySearch) search(box geom.Box, children []weightedChild) (geom.Vec3, bool) {
	inside, weight := 0, 0
	for i, m := range children {
		if box.Overlaps(c.nodes[m.link/width].boxes.box(uint(m.link % width))) {
			children[i] = children[inside]
			children[inside] = m
			inside, weight = inside+1, weight+int(m.weight)
		}
	}
	c.testsLeft -= len(children)
	size, middle := box.Max.Sub(box.Min), box.Center()
	if weight <= c.limit || size.Within(c.sizeM) || c.testsLeft < 0 {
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
	if at, dense := c.search(lower, children[:inside]); dense {
		return at, true
	}
	return c.search(upper, children[:inside])
}
