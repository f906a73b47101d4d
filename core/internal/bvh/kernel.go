package bvh

import "github.com/salient-net/salient/core/geom"

// crossedPortable returns a bit for each child whose box the ray crosses within limit, and sets
// entries to where it enters those.
func crossedPortable(n *node, r *Ray, limit float32, entries *[width]float32) (mask uint32) {
	for i := range width {
		entry, exit := float32(0), limit
		for axis, near := range r.near {
			if d := float32((n.sides[near][i] - r.origin[axis]) * r.inverse[axis]); d > entry {
				entry = d
			}
			if d := float32((n.sides[(near+3)%6][i] - r.origin[axis]) * r.inverse[axis]); d < exit {
				exit = d
			}
		}
		entries[i] = entry
		if entry <= exit {
			mask |= 1 << i
		}
	}
	return mask
}

// overlappedPortable returns a bit for each child whose box overlaps box.
func overlappedPortable(n *node, box *geom.Box) (mask uint32) {
	s := &n.sides
	for i := range width {
		if box.Overlaps(geom.Box{Min: geom.V(s[0][i], s[1][i], s[2][i]), Max: geom.V(s[3][i], s[4][i], s[5][i])}) {
			mask |= 1 << i
		}
	}
	return mask
}
