package sceneimport

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/label"
)

// An extent is a box in the level's own coordinates.
type extent struct{ low, high vec }

func emptyExtent() extent {
	far := vec{X: math.MaxFloat64, Y: math.MaxFloat64, Z: math.MaxFloat64}
	return extent{far, far.Neg()}
}

// add ignores a point that no map could hold.
func (e *extent) add(p vec) {
	if p.Within(level.MaxOriginM) {
		e.low, e.high = e.low.Min(p), e.high.Max(p)
	}
}

func (e extent) isEmpty() bool { return e.low.X > e.high.X }

func (e extent) with(other extent) extent {
	return extent{e.low.Min(other.low), e.high.Max(other.high)}
}

func (e extent) fitsAMap() bool { return e.high.Sub(e.low).Within(2 * level.MaxCoordinateM) }

// from returns the way from a point to the nearest point of the extent.
func (e extent) from(p vec) vec { return p.Max(e.low).Min(e.high).Sub(p) }

// A partExtent is where all of a part's instances lie.
type partExtent struct {
	extent
	part *placedPart
}

// isBackdrop reports whether a part looks large from a point, as a sky dome or a mountain range does. A map may leave
// that out. Anything else, and any height map, is there to be played on.
func (p partExtent) isBackdrop(from vec) bool {
	const mostSizesAway = 20
	return p.part.heights == nil && p.from(from).Length() <= float64(mostSizesAway*p.high.Sub(p.low).Length())
}

// chooseOrigin sets the origin so that the map holds the whole scene. Of a scene that is too large it keeps the part
// round the spawn points, or without those round the most of its nodes, and leaves out only backdrops.
func (s *Scene) chooseOrigin(f *file, parts []placedPart) error {
	extents, places := s.measure(parts)
	kept := emptyExtent()
	var markers []extent
	var spawns []vec
	for _, m := range f.Markers {
		at := m.At.Scale(s.scale)
		markers = append(markers, extentOf(at))
		if m.Kind == "spawn" {
			spawns = append(spawns, at)
		}
	}
	for _, n := range f.Named {
		corners := emptyExtent()
		for i := range n.corners.len() / 3 {
			corners.add(n.corners.vec(i).Scale(s.scale))
		}
		markers = append(markers, corners)
	}
	for _, e := range markers {
		kept = kept.with(e)
	}
	for _, e := range extents {
		kept = kept.with(e.extent)
	}
	if kept.isEmpty() {
		return nil
	}
	if len(spawns) > 0 {
		places = spawns
	}
	middle := median(places)
	if !kept.fitsAMap() {
		kept = keptRound(middle, markers, extents)
	}
	s.Origin = level.OriginFor(kept.low, kept.high)
	// A glTF file is only data, but a scene is also drawn where it is.
	if !f.GLTF && !s.Origin.Within(level.MaxOffsetM) {
		return fmt.Errorf("%s is round (%.0f, %.0f, %.0f), where Godot's 32 bits cannot hold a position; move it to within %d km of the origin",
			label.Printable(f.Name), s.Origin.X, s.Origin.Y, s.Origin.Z, level.MaxOffsetM/1000)
	}
	for _, e := range extents {
		if !e.from(s.Origin).Within(level.MaxCoordinateM) && !e.isBackdrop(middle) {
			return fmt.Errorf("%s: it is %.0f m from the rest of the level, and a map is at most %d m across; "+
				"move it nearer, make it a scene of its own, or put it in the group salient_ignore",
				label.Printable(e.part.Path), e.from(middle).Length(), 2*level.MaxCoordinateM)
		}
	}
	return nil
}

func extentOf(p vec) extent {
	e := emptyExtent()
	e.add(p)
	return e
}

// measure returns the extent of each part that has one, and the place of each instance.
func (s *Scene) measure(parts []placedPart) (extents []partExtent, places []vec) {
	work := 0
	for n := range parts {
		p := partExtent{emptyExtent(), &parts[n]}
		for i := 0; i < p.part.instances() && !p.part.endless && work < maxExamined; i++ {
			at := p.part.transform(i, s.scale, vec{})
			places = append(places, at.origin)
			work += 1 + p.part.extend(&p.extent, at, maxExamined-work)
		}
		if !p.isEmpty() {
			extents = append(extents, p)
		}
	}
	return extents, places
}

// keptRound returns as much as a map holds of what is round a point. It takes markers and what is played on, the nearest
// first, and then the large parts that are over or under the point, such as the ground.
func keptRound(middle vec, markers []extent, parts []partExtent) extent {
	needed := slices.Clone(markers)
	var large []extent
	for _, p := range parts {
		if !p.isBackdrop(middle) {
			needed = append(needed, p.extent)
		} else if p.from(middle).Flat() == (vec{}) {
			large = append(large, p.extent)
		}
	}
	slices.SortStableFunc(needed, func(a, b extent) int { return cmp.Compare(a.from(middle).Length(), b.from(middle).Length()) })
	kept := extent{middle, middle}
	for _, e := range slices.Concat(needed, large) {
		if more := kept.with(e); more.fitsAMap() {
			kept = more
		}
	}
	return kept
}

// extend adds one instance of a part to an extent, and returns how many triangles it looked at, up to a limit.
func (p *placedPart) extend(e *extent, at transform, limit int) (work int) {
	if p.heights != nil && at.isUpright() {
		for _, corner := range p.heights.corners() {
			e.add(at.apply(corner))
		}
		return 0
	}
	for t := range p.triangulate(at) {
		if work == limit {
			break
		}
		work++
		e.add(t[0])
		e.add(t[1])
		e.add(t[2])
	}
	return work
}

// median returns the median of each axis. Of two in the middle, it takes the one nearer to zero.
func median(points []vec) vec {
	points = slices.DeleteFunc(points, func(p vec) bool { return !p.Within(level.MaxOriginM) })
	if len(points) == 0 {
		return vec{}
	}
	of := func(axis int) float64 {
		values := make([]float64, len(points))
		for i, p := range points {
			values[i] = p.Axis(axis)
		}
		slices.Sort(values)
		lower, upper := values[(len(values)-1)/2], values[len(values)/2]
		if math.Abs(lower) < math.Abs(upper) {
			return lower
		}
		return upper
	}
	return vec{X: of(0), Y: of(1), Z: of(2)}
}

// inMap returns where a point of the scene is in the map.
func (s *Scene) inMap(p vec) vec { return p.Scale(s.scale).Sub(s.Origin) }

// reach describes the part of the level's own space that the map can hold.
func (s *Scene) reach() string {
	if s.Origin == (vec{}) {
		return fmt.Sprintf("within %d m of the origin", level.MaxCoordinateM)
	}
	return fmt.Sprintf("within %d m of (%.0f, %.0f, %.0f)", level.MaxCoordinateM, s.Origin.X, s.Origin.Y, s.Origin.Z)
}
