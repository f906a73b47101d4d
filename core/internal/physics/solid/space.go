package solid

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/level"
)

// None is the index of no solid. It is the owner of the level's own triangles, and as a solid to skip it skips nothing.
const None = -1

// roundingM pads a solid's broadphase bounds, to cover rounding far from the origin.
const roundingM = 0.03

// A Space is a level and the solids in it, which are indexed as the caller likes, with gaps. Any
// number of goroutines may query it between changes. No result depends on which other solids are
// there, so a client that knows only the near ones gets the server's bits.
type Space struct {
	level *level.Level
	tree  *bvh.Tree

	// entries are in index order, and entryOf maps an index to its entry, or to None for a gap. Beyond the length of
	// entries lie those from before the last Clear, which Add reuses.
	entries []entry
	solids  []Solid // indexed like entries
	entryOf []int32
	changed []int32 // indices into entries
	bounds  bvh.Set // indexed like entries
}

// NewSpace returns a level with no solids in it yet.
func NewSpace(l *level.Level) *Space { return &Space{level: l, tree: bvh.Of(l)} }

// Shorten cuts each ray's limit to where it hits the level. It ignores the solids.
func (s *Space) Shorten(rays []bvh.Segment) { s.tree.Shorten(rays) }

type entry struct {
	index int
	// key identifies the hull and the pose that the solid was made from. While it stays the same, Add has no work to
	// do.
	key poseKey
}

// A poseKey compares floats by their bits, so that 0 and -0 differ.
type poseKey struct {
	hull                *Hull
	x, y, z, i, j, k, w uint32
}

// Clear begins the list of solids again. Each Add and a Fit must follow before the next query. Adding a solid that has
// not changed since the last time costs almost nothing.
func (s *Space) Clear() {
	s.entries = s.entries[:0]
	s.entryOf = s.entryOf[:0]
}

// AddGap leaves the next index without a solid.
func (s *Space) AddGap() { s.entryOf = append(s.entryOf, None) }

// Add gives the next index a hull at a pose.
func (s *Space) Add(h *Hull, origin geom.Vec3, q geom.Quat) {
	at, bits := len(s.entries), math.Float32bits
	if at == cap(s.entries) {
		s.entries = append(s.entries, entry{})
	}
	if at == len(s.solids) {
		s.solids = append(s.solids, Solid{})
	}
	s.entries = s.entries[:at+1]
	m := &s.entries[at]
	m.index = len(s.entryOf)
	s.entryOf = append(s.entryOf, int32(at))
	if p := &m.key; at >= s.bounds.Len() || p.hull != h || p.x != bits(origin.X) || p.y != bits(origin.Y) || p.z != bits(origin.Z) ||
		p.i != bits(q.X) || p.j != bits(q.Y) || p.k != bits(q.Z) || p.w != bits(q.W) {
		*p = poseKey{h, bits(origin.X), bits(origin.Y), bits(origin.Z), bits(q.X), bits(q.Y), bits(q.Z), bits(q.W)}
		s.solids[at] = Place(h, geom.NewPose(origin, q))
		s.changed = append(s.changed, int32(at))
	}
}

// Fit finishes the list of solids, and readies the space for queries.
func (s *Space) Fit() {
	s.bounds.Resize(len(s.entries))
	for _, at := range s.changed {
		s.put(int(at), s.solids[at].Bounds)
	}
	s.changed = s.changed[:0]
	s.bounds.Fit()
}

func (s *Space) put(at int, box geom.Box) {
	box = box.Grown(roundingM)
	s.bounds.Put(at, box.Min, box.Max)
}

// Solid returns the solid at an index, which must not be a gap. Only Move may change it.
func (s *Space) Solid(index int) *Solid { return &s.solids[s.entryOf[index]] }

// Move replaces the solid at an index.
func (s *Space) Move(index int, to *Solid) {
	at := int(s.entryOf[index])
	s.solids[at] = *to
	s.entries[at].key = poseKey{}
	s.put(at, to.Bounds)
}

// Widen grows the bounds by which rays find a solid to include a box, until it is next added or moved.
func (s *Space) Widen(index int, box geom.Box) {
	at := int(s.entryOf[index])
	s.entries[at].key = poseKey{}
	s.put(at, box.Union(s.solids[at].Bounds))
}

// Each visits, in no fixed order, the solids whose bounds overlap a box.
func (s *Space) Each(box *geom.Box, visit func(index int)) {
	s.bounds.EachOverlapping(box, func(at int) {
		if s.solids[at].Bounds.Overlaps(*box) {
			visit(s.entries[at].index)
		}
	})
}

// EachAlong visits, for each of up to 64 rays and in no fixed order, every solid that it meets, and some others.
func (s *Space) EachAlong(rays []bvh.Segment, visit func(ray, index int)) {
	s.bounds.EachCrossedBy(rays, 1<<len(rays)-1, func(ray, at int) { visit(ray, s.entries[at].index) })
}

// EachCrossed is EachAlong for one ray.
func (s *Space) EachCrossed(ray *bvh.Segment, visit func(index int)) {
	s.bounds.EachCrossed(ray, func(at int) { visit(s.entries[at].index) })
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
	s.bounds.EachCrossed(&ray, func(at int) {
		index := s.entries[at].index
		if index == skip {
			return
		}
		distance, normal, hit := s.solids[at].Raycast(from, direction, rangeM)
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
