package solid

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// None is the owner of the level's own triangles, and the solid to skip when none is.
const None = -1

const (
	cellM   = 8
	buckets = 2048
	// A solid no larger than smallM is filed under the one cell that holds its origin. It may then
	// move by driftM before the next Clear.
	smallM = 4
	driftM = 2
	// fewSolids are quicker to try one by one than to file.
	fewSolids = 16
)

// A Space is a level and the solids in it. Any number of goroutines may query it between changes.
// No result depends on which other solids are there, so a client that knows only the near ones
// gets the server's bits.
type Space struct {
	Level *level.Level
	// Solids is indexed as the caller likes, with gaps. An entry may be replaced by a near pose, or
	// by nothing.
	Solids []Solid

	present, large []int32
	// filed links the small solids of each bucket, from heads; both count from one.
	filed []filing
	heads [buckets]int32
}

type filing struct{ solid, x, z, next int32 }

func cell(coordinate float32) int32 { return geom.Round(float32(coordinate / cellM)) }

func bucket(x, z int32) uint32 { return (uint32(x) + 61*uint32(z)) % buckets }

// Clear removes every solid.
func (s *Space) Clear() {
	for _, f := range s.filed {
		s.heads[bucket(f.x, f.z)] = 0
	}
	s.Solids, s.present, s.large, s.filed = s.Solids[:0], s.present[:0], s.large[:0], s.filed[:0]
}

// Add appends a solid, or a gap.
func (s *Space) Add(solid Solid) {
	index := int32(len(s.Solids))
	if s.Solids = append(s.Solids, solid); solid.Hull == nil {
		return
	}
	s.present = append(s.present, index)
	if len(s.present) <= fewSolids || solid.Hull.radiusM > smallM {
		s.large = append(s.large, index)
		return
	}
	x, z := cell(solid.Pose.Origin.X), cell(solid.Pose.Origin.Z)
	s.filed = append(s.filed, filing{index, x, z, s.heads[bucket(x, z)]})
	s.heads[bucket(x, z)] = int32(len(s.filed))
}

// Each visits, in no useful order, the solids whose bounds overlap a box.
func (s *Space) Each(box geom.Box, visit func(index int)) {
	try := func(index int32) {
		if solid := &s.Solids[index]; solid.Hull != nil && solid.Bounds.Overlaps(box) {
			visit(int(index))
		}
	}
	unfiled := s.large
	if len(s.filed) > 0 {
		reach := box.Grown(smallM + driftM)
		fromX, toX, fromZ, toZ := cell(reach.Min.X), cell(reach.Max.X), cell(reach.Min.Z), cell(reach.Max.Z)
		if (int64(toX)-int64(fromX)+1)*(int64(toZ)-int64(fromZ)+1) > int64(len(s.filed)) {
			unfiled, toZ = s.present, fromZ-1
		}
		for z := fromZ; z <= toZ; z++ {
			for x := fromX; x <= toX; x++ {
				for at := s.heads[bucket(x, z)]; at != 0; at = s.filed[at-1].next {
					if f := &s.filed[at-1]; f.x == x && f.z == z {
						try(f.solid)
					}
				}
			}
		}
	}
	for _, index := range unfiled {
		try(index)
	}
}

// A Hit is where a ray or a sphere meets the level or a solid.
type Hit struct {
	DistanceM float32
	Normal    geom.Vec3
	Owner     int
}

// Raycast finds the nearest thing along a unit direction. Ties go to the level, then to the lowest
// solid.
func (s *Space) Raycast(from, direction geom.Vec3, rangeM float32, skip int) (Hit, bool) {
	best := Hit{DistanceM: rangeM, Owner: None}
	static, found := s.Level.Raycast(from, direction, rangeM)
	if found {
		best.DistanceM, best.Normal = static.DistanceM, static.Normal
	}
	s.Each(geom.EmptyBox().With(from).With(from.AddScaled(direction, best.DistanceM)).Grown(flatM), func(index int) {
		distance, normal, hit := s.Solids[index].Raycast(from, direction, rangeM)
		if hit && index != skip && (distance < best.DistanceM || distance == best.DistanceM && index < best.Owner) {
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
