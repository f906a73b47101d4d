package bvh

import (
	"math/bits"

	"github.com/salient-net/salient/core/geom"
)

// AppendOverlapping appends, in rising order, each triangle whose bounds overlap box.
func (t *Tree) AppendOverlapping(found []uint32, box geom.Box) []uint32 {
	// An unbounded box would overlap even the empty slots of a node.
	box = geom.Box{Min: box.Min.Max(t.Bounds.Min), Max: box.Max.Min(t.Bounds.Max)}
	var stack [stackSize]ref
	for top := 1; top > 0; {
		top--
		next := stack[top]
		if next&leafBit != 0 {
			for i, end := next.triangles(); i < end; i++ {
				c := &t.Corners[i]
				if !apart(&box, &t.Vertices[c[0]], &t.Vertices[c[1]], &t.Vertices[c[2]]) {
					found = append(found, i)
				}
			}
			continue
		}
		n := &t.nodes[next]
		for mask := overlapped(n, &box); mask != 0; top++ {
			last := (bits.Len32(mask) - 1) % width
			mask &^= 1 << last
			stack[top] = n.children[last]
		}
	}
	return found
}

func apart(box *geom.Box, a, b, c *geom.Vec3) bool {
	return beyond(box.Min.X, box.Max.X, a.X, b.X, c.X) || beyond(box.Min.Z, box.Max.Z, a.Z, b.Z, c.Z) ||
		beyond(box.Min.Y, box.Max.Y, a.Y, b.Y, c.Y)
}

func beyond(low, high, a, b, c float32) bool {
	return a < low && b < low && c < low || a > high && b > high && c > high
}
