package solid

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/level"
)

// None is the owner of the level's own triangles, and the solid to skip when none is.
const None = -1

// roundingM widens the bounds by which a solid is found, to be sure of it far from the origin.
const roundingM = 0.03

// A Space is a level and the solids in it, which are indexed as the caller likes, with gaps. Any
// number of goroutines may query it between changes. No result depends on which other solids are
// there, so a client that knows only the near ones gets the server's bits.
type Space struct {
	level *level.Level
	tree  *bvh.Tree

	// members are in index order, and ranks gives for each index its place among them, or None. What
	// lies beyond the length of members is from before the last Clear.
	members []member
	solids  []Solid // by rank
	ranks   []int32
	changed []int32 // ranks
	bounds  bvh.Set // by rank
}

// NewSpace returns a level with no solids in it yet.
func NewSpace(l *level.Level) *Space { return &Space{level: l, tree: bvh.Of(l)} }

// Shorten ends each ray at the level. It takes no notice of solids.
func (s *Space) Shorten(rays []bvh.Segment) { s.tree.Shorten(rays) }

type member struct {
	index int
	// placing is what Add made the solid from.
	placing placing
}

// A placing has bits and not numbers, so that one zero does not stand in for the other.
type placing struct {
	hull                *Hull
	x, y, z, i, j, k, w uint32
}

// Clear begins the list of solids again. Each Add and a Fit must follow before the next query. A
// solid that is added as it was the last time costs next to nothing.
func (s *Space) Clear() {
	s.members = s.members[:0]
	s.ranks = s.ranks[:0]
}

// AddGap leaves the next index without a solid.
func (s *Space) AddGap() { s.ranks = append(s.ranks, None) }

// Add gives the next index a hull at a pose.
func (s *Space) Add(h *Hull, origin geom.Vec3, q geom.Quat) {
	rank, bits := len(s.members), math.Float32bits
	if rank == cap(s.members) {
		s.members = append(s.members, member{})
	}
	if rank == len(s.solids) {
		s.solids = append(s.solids, Solid{})
	}
	s.members = s.members[:rank+1]
	m := &s.members[rank]
	m.index = len(s.ranks)
	s.ranks = append(s.ranks, int32(rank))
	if p := &m.placing; rank >= s.bounds.Len() || p.hull != h || p.x != bits(origin.X) || p.y != bits(origin.Y) || p.z != bits(origin.Z) ||
		p.i != bits(q.X) || p.j != bits(q.Y) || p.k != bits(q.Z) || p.w != bits(q.W) {
		*p = placing{h, bits(origin.X), bits(origin.Y), bits(origin.Z), bits(q.X), bits(q.Y), bits(q.Z), bits(q.W)}
		s.solids[rank] = Place(h, geom.NewPose(origin, q))
		s.changed = append(s.changed, int32(rank))
	}
}

// Fit ends the list of solids.
func (s *Space) Fit() {
	s.bounds.Resize(len(s.members))
	for _, rank := range s.changed {
		s.put(int(rank), s.solids[rank].Bounds)
	}
	s.changed = s.changed[:0]
	s.bounds.Fit()
}

func (s *Space) put(rank int, box geom.Box) {
	box = box.Grown(roundingM)
	s.bounds.Put(rank, box.Min, box.Max)
}

// Solid returns the one at an index that is no gap. Only Move may change it.
func (s *Space) Solid(index int) *Solid { return &s.solids[s.ranks[index]] }

// Move replaces the solid at an index.
func (s *Space) Move(index int, to *Solid) {
	rank := int(s.ranks[index])
	s.solids[rank] = *to
	s.members[rank].placing = placing{}
	s.put(rank, to.Bounds)
}

// Widen has EachAlong find a solid anywhere in a box as well, until it is next added or moved.
func (s *Space) Widen(index int, box geom.Box) {
	rank := int(s.ranks[index])
	s.members[rank].placing = placing{}
	s.put(rank, box.Union(s.solids[rank].Bounds))
}

// Each visits, in no useful order, the solids whose bounds overlap a box.
func (s *Space) Each(box *geom.Box, visit func(index int)) {
	s.bounds.EachOverlapping(box, func(rank int) {
		if s.solids[rank].Bounds.Overlaps(*box) {
			visit(s.members[rank].index)
		}
	})
}

// EachAlong visits, for each of up to 64 rays and in no useful order, every solid that it meets, and some
// others.
func (s *Space) EachAlong(rays []bvh.Segment, visit func(ray, index int)) {
	s.bounds.EachCrossedBy(rays, 1<<len(rays)-1, func(ray, rank int) { visit(ray, s.members[rank].index) })
}

// EachCrossed is EachAlong for one ray.
func (s *Space) EachCrossed(ray *bvh.Segment, visit func(index int)) {
	s.bounds.EachCrossed(ray, func(rank int) { visit(s.members[rank].index) })
}

// A Hit is where a ray, a sphere or a capsule meets the level or a solid.
type Hit struct {
	DistanceM float32
	Normal    geom.Vec3
	Owner     int
}

// Raycast finds the nearest thing along a unit direction. Ties go to the level, then to the lowest
// solid.
func (s *Space) Raycast(from, direction geom.Vec3, rangeM float32, skip int) (Hit, bool) {
	best := Hit{DistanceM: rangeM, Owner: None}
	static, found := s.level.Raycast(from, direction, rangeM)
	if found {
		best.DistanceM = static.DistanceM
		best.Normal = static.Normal
	}
	var ray bvh.Segment
	ray.Origin = from
	ray.Direction = direction
	ray.Limit = best.DistanceM
	s.bounds.EachCrossed(&ray, func(rank int) {
		index := s.members[rank].index
		if index == skip {
			return
		}
		distance, normal, hit := s.solids[rank].Raycast(from, direction, rangeM)
		if hit && (distance < best.DistanceM || distance == best.DistanceM && index < best.Owner) {
			best, found = Hit{distance, normal, index}, true
		}
	})
	return best, found
}

// Blocked reports whether anything but the skipped solid lies between two points.
func (s *Space) Blocked(from, to geom.Vec3, skip int) bool {
	_, hit := s.Raycast(from, to.Sub(from).Unit(), to.Sub(from).Length(), skip)
	return hit
}
