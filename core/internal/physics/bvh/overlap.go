package bvh

import (
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// A search is the state of an overlap query. It walks the tree in order, and pauses at each leaf that has
// triangles whose bounds overlap a box.
type search struct {
	box geom.Box
	// leaf is where the search has stopped, and lanes has a bit for each such triangle of it. Then
	// batch has the leaf's corners.
	leaf  ref
	lanes uint32
	batch *Batch
	// path has, for the first depth entries, a node's index times 256 plus a bit for each of its
	// children that is still to be visited.
	depth uint32
	path  [maxDepth]uint32
}

// begin initializes a zero-valued search.
func (s *search) begin(box geom.Box) {
	// An unbounded box would overlap even the empty slots of a node.
	const boundM = 1e8
	s.box.Min, s.box.Max = box.Min.Max(geom.V(-boundM, -boundM, -boundM)), box.Max.Min(geom.V(boundM, boundM, boundM))
}

// AppendOverlapping appends the index of each triangle whose bounds overlap box. Those of the mesh come in rising
// order.
func (t *Tree) AppendOverlapping(indices []uint32, box geom.Box) []uint32 {
	s := search{batch: &Batch{}}
	for s.begin(box); t.advance(&s); {
		for lanes := s.lanes; lanes != 0; lanes &= lanes - 1 {
			indices = append(indices, t.indexIn(s.leaf, uint32(bits.TrailingZeros32(lanes))))
		}
	}
	return indices
}

// indexIn returns the index of the triangle in one lane of a leaf.
func (t *Tree) indexIn(leaf ref, lane uint32) uint32 {
	if leaf&cellsBit != 0 {
		return new(t.cells(leaf)).index(lane)
	}
	return t.leaf(leaf).first() + lane
}

// AppendBatches is AppendOverlapping for the triangles themselves.
func (t *Tree) AppendBatches(batches []Batch, box geom.Box) []Batch {
	var s search
	for s.begin(box); ; {
		batches = slices.Grow(batches, 1)
		more := batches[:len(batches)+1]
		s.batch = &more[len(batches)]
		if !t.advance(&s) {
			return batches
		}
		s.batch.Lanes = s.lanes
		batches = more
	}
}

// advancePortable goes on to the next leaf with an overlap, and reports whether there is one.
func (t *Tree) advancePortable(s *search, work *Work) bool {
	for begun := s.leaf != root; !begun || s.depth > 0; begun = true {
		at := root
		if begun {
			top := &s.path[s.depth-1]
			at = t.nodes[*top>>width].children[bits.TrailingZeros32(*top)]
			*top &= *top - 1
			if uint8(*top) == 0 {
				s.depth--
			}
		}
		if at&leafBit != 0 {
			work.Leaves++
			s.leaf = at
			if at&cellsBit != 0 {
				s.lanes = new(t.cells(at)).overlapping(&s.box, s.batch)
			} else {
				s.lanes = t.leaf(at).overlapping(&s.box, s.batch)
			}
			if s.lanes != 0 {
				return true
			}
			continue
		}
		work.Nodes++
		if lanes := t.nodes[at].boxes.overlapping(&s.box); lanes != 0 {
			s.path[s.depth] = uint32(at)<<width | lanes
			s.depth++
		}
	}
	return false
}

func (l leaf) overlapping(box *geom.Box, batch *Batch) uint32 {
	batch.Lanes = 0
	for lane := range l.count() {
		if t := l.triangle(lane); box.Overlaps(t.Bounds()) {
			batch.Set(int(lane), &t)
		}
	}
	return batch.Lanes
}
