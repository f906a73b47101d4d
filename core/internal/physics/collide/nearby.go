package collide

import (
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

const width = bvh.BatchSize

// A Nearby is the triangles round a capsule. It rules out eight at a time, in 32 bits, and prepares
// for an exact test only those that are left. A triangle's index is its batch's times eight, plus its
// lane. The zero value is ready, for one goroutine at a time.
//
// For each triangle it keeps a fence: a plane that has the whole triangle behind it, with a margin for
// rounding. Whatever stays in front of a fence cannot touch its triangle. A fence holds for any
// capsule, and is tightest near the one that it was built for.
type Nearby struct {
	batches []bvh.Batch
	origin  geom.Vec3

	fenced   Vec // the base of the capsule
	fences   []fence
	prepared []Triangle
	suspects []Suspect
}

// A fence belongs to a batch.
type fence struct {
	// A point p, relative to the base of the fenced capsule, is in front if normal·p < offset.
	normal [3][width]float32
	offset [width]float32
	// The last sift set these, for the lanes in crossed.
	earliest [width]float32
	crossed  uint32
	// prepared has a bit for each triangle that has been, flat for those of them with no area, and
	// marked for those that the caller has marked.
	prepared, flat, marked uint8
}

// A query is a capsule and a motion, as the kernels read them.
type query struct {
	origin, base, motion geom.Vec3
	length, radius       float32
	// floor is the gap below which a fence is crossed.
	floor float32
}

// A Suspect is a triangle that a capsule may hit.
type Suspect struct {
	Index int32
	// Earliest is a fraction of the motion, before which it cannot.
	Earliest float32
}

// Reset takes some triangles, which must stay as they are, and fences them for a capsule. Every point
// is relative to origin.
func (n *Nearby) Reset(batches []bvh.Batch, origin geom.Vec3, c *Capsule) {
	n.batches = batches
	n.origin = origin
	n.fences = slices.Grow(n.fences[:0], len(batches))[:len(batches)]
	n.prepared = slices.Grow(n.prepared[:0], width*len(batches))[:width*len(batches)]
	for i := range n.fences {
		n.fences[i].prepared = 0
		n.fences[i].flat = 0
		n.fences[i].marked = 0
	}
	n.build(c)
}

// Refence moves the fences to where they are tightest for another capsule.
func (n *Nearby) Refence(c *Capsule) {
	if c.Base != n.fenced {
		n.build(c)
	}
}

func (n *Nearby) build(c *Capsule) {
	n.fenced = c.Base
	if len(n.batches) > 0 {
		var q query
		q.origin = n.origin
		q.base = c.Base.Narrow()
		q.length = float32(c.Length)
		buildFences(n.fences, n.batches, &q)
	}
}

// Suspects lists in order the marked triangles, and those into which a moving capsule may sink
// deeper than slop. The list is valid until the next.
func (n *Nearby) Suspects(c *Capsule, motion Vec, slop float64) []Suspect {
	if len(n.batches) == 0 {
		return nil
	}
	var q query
	q.base, q.motion = c.Base.Sub(n.fenced).Narrow(), motion.Narrow()
	q.length = float32(c.Length)
	q.radius = float32(c.Radius)
	q.floor = float32(-slop)
	sift(n.fences, n.batches, &q)
	suspects := n.suspects[:0]
	for i := range n.fences {
		f := &n.fences[i]
		for lanes := uint8(f.crossed) | f.marked; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros8(lanes) % width
			s := Suspect{int32(i*width + lane), f.earliest[lane]}
			if f.marked>>lane&1 != 0 {
				s.Earliest = 0
			}
			suspects = append(suspects, s)
		}
	}
	n.suspects = suspects
	return suspects
}

// Triangle returns one, or nil if it has no area.
func (n *Nearby) Triangle(index int32) *Triangle {
	batch, lane := uint32(index)/width, uint32(index)%width
	f, t := &n.fences[batch], &n.prepared[index]
	if f.prepared>>lane&1 == 0 {
		b, origin := &n.batches[batch], n.origin.Wide()
		if !t.set(b.Corner(0, int(lane)).Wide().Sub(origin), b.Corner(1, int(lane)).Wide().Sub(origin), b.Corner(2, int(lane)).Wide().Sub(origin)) {
			f.flat |= 1 << lane
		}
		f.prepared |= 1 << lane
	}
	if f.flat>>lane&1 != 0 {
		return nil
	}
	return t
}

// Mark makes a triangle a suspect of every query.
func (n *Nearby) Mark(index int32) { n.fences[index/width].marked |= 1 << (uint32(index) % width) }

// Marked reports whether a triangle is.
func (n *Nearby) Marked(index int32) bool {
	return n.fences[index/width].marked>>(uint32(index)%width)&1 != 0
}

// MarkAll marks every triangle, or none.
func (n *Nearby) MarkAll(marked bool) {
	for i := range n.fences {
		n.fences[i].marked = 0
		if marked {
			n.fences[i].marked = uint8(n.batches[i].Lanes)
		}
	}
}

// Prepared counts the triangles that have needed an exact test since Reset.
func (n *Nearby) Prepared() (count int) {
	for i := range n.fences {
		count += bits.OnesCount8(n.fences[i].prepared)
	}
	return count
}
