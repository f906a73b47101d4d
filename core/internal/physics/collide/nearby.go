package collide

import (
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

const width = bvh.BatchSize

// A Nearby is the triangles round a capsule. It culls eight at a time, in 32 bits, and prepares only those that are
// left for an exact test. A triangle's index is its batch's times eight, plus its lane. The zero value is ready, for
// one goroutine at a time.
//
// For each triangle it keeps a separator: a separating plane that has the whole triangle behind it, with a margin for
// rounding. Whatever stays in front of it cannot touch the triangle. A separator is valid for any capsule, and tightest
// near the one that it was built for.
type Nearby struct {
	batches []bvh.Batch
	origin  geom.Vec3

	builtFor   Vec // the base of the capsule that the separators were built for
	separators []separatorBatch
	prepared   []Triangle
	candidates []Candidate
}

// A separatorBatch has the separators of one batch of triangles.
type separatorBatch struct {
	// A point p, relative to Nearby.builtFor, is in front if normal·p < offset.
	normal [3][width]float32
	offset [width]float32
	// The last cull set crossed, with a bit for each separator that the motion crosses, and earliest for those lanes.
	earliest [width]float32
	crossed  uint32
	// These have a bit for each triangle that is prepared for exact tests, that has no area, and that the caller has
	// marked.
	prepared, degenerate, marked uint8
}

// A query is a capsule and a motion, as the kernels read them.
type query struct {
	origin, base, motion geom.Vec3
	length, radius       float32
	// floor is the gap below which a separator counts as crossed.
	floor float32
}

// A Candidate is a triangle that a capsule may hit.
type Candidate struct {
	Index int32
	// Earliest is the fraction of the motion before which it cannot be hit.
	Earliest float32
}

// Reset takes some triangles, which must not change, and builds their separators for a capsule. Every point is relative
// to origin.
func (n *Nearby) Reset(batches []bvh.Batch, origin geom.Vec3, c *Capsule) {
	n.batches = batches
	n.origin = origin
	n.separators = slices.Grow(n.separators[:0], len(batches))[:len(batches)]
	n.prepared = slices.Grow(n.prepared[:0], width*len(batches))[:width*len(batches)]
	for i := range n.separators {
		n.separators[i].prepared = 0
		n.separators[i].degenerate = 0
		n.separators[i].marked = 0
	}
	n.build(c)
}

// Recenter rebuilds the separators so that they are tightest for another capsule.
func (n *Nearby) Recenter(c *Capsule) {
	if c.Base != n.builtFor {
		n.build(c)
	}
}

func (n *Nearby) build(c *Capsule) {
	n.builtFor = c.Base
	if len(n.batches) > 0 {
		var q query
		q.origin = n.origin
		q.base = c.Base.Narrow()
		q.length = float32(c.Length)
		buildSeparators(n.separators, n.batches, &q)
	}
}

// Candidates lists, in order, the marked triangles and those into which a moving capsule may sink deeper than slop. The
// list is valid until the next call.
func (n *Nearby) Candidates(c *Capsule, motion Vec, slop float64) []Candidate {
	if len(n.batches) == 0 {
		return nil
	}
	var q query
	q.base, q.motion = c.Base.Sub(n.builtFor).Narrow(), motion.Narrow()
	q.length = float32(c.Length)
	q.radius = float32(c.Radius)
	q.floor = float32(-slop)
	cull(n.separators, n.batches, &q)
	const room = 128 // for all but the densest places, so that a steady tick does not allocate
	candidates := slices.Grow(n.candidates[:0], room)
	for i := range n.separators {
		f := &n.separators[i]
		for lanes := uint8(f.crossed) | f.marked; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros8(lanes) % width
			s := Candidate{int32(i*width + lane), f.earliest[lane]}
			if f.marked>>lane&1 != 0 {
				s.Earliest = 0
			}
			candidates = append(candidates, s)
		}
	}
	n.candidates = candidates
	return candidates
}

// Triangle returns a triangle prepared for exact tests, or nil if it has no area.
func (n *Nearby) Triangle(index int32) *Triangle {
	batch, lane := uint32(index)/width, uint32(index)%width
	f, t := &n.separators[batch], &n.prepared[index]
	if f.prepared>>lane&1 == 0 {
		b, origin := &n.batches[batch], n.origin.Wide()
		if !t.set(b.Corner(0, int(lane)).Wide().Sub(origin), b.Corner(1, int(lane)).Wide().Sub(origin), b.Corner(2, int(lane)).Wide().Sub(origin)) {
			f.degenerate |= 1 << lane
		}
		f.prepared |= 1 << lane
	}
	if f.degenerate>>lane&1 != 0 {
		return nil
	}
	return t
}

// Mark makes a triangle a candidate of every query.
func (n *Nearby) Mark(index int32) { n.separators[index/width].marked |= 1 << (uint32(index) % width) }

// Marked reports whether a triangle is marked.
func (n *Nearby) Marked(index int32) bool {
	return n.separators[index/width].marked>>(uint32(index)%width)&1 != 0
}

// MarkAll marks or unmarks every triangle.
func (n *Nearby) MarkAll(marked bool) {
	for i := range n.separators {
		n.separators[i].marked = 0
		if marked {
			n.separators[i].marked = uint8(n.batches[i].Lanes)
		}
	}
}

// Prepared counts the triangles that have needed an exact test since Reset.
func (n *Nearby) Prepared() (count int) {
	for i := range n.separators {
		count += bits.OnesCount8(n.separators[i].prepared)
	}
	return count
}
