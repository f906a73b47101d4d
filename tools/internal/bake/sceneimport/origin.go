package sceneimport

import (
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

// chooseOrigin sets the origin so that the map holds the whole scene. On an axis along which the scene is too long, as
// one with a sky dome may be, it keeps the part round the spawn points, or without those round the most of its nodes.
func (s *Scene) chooseOrigin(f *file, parts []placedPart) error {
	all, spawns := emptyExtent(), emptyExtent()
	var places []vec
	work := 0
	for _, p := range parts {
		for i := 0; i < p.instances() && !p.endless && work < maxExamined; i++ {
			at := p.transform(i, s.scale, vec{})
			places = append(places, at.origin)
			work += 1 + p.extend(&all, at, maxExamined-work)
		}
	}
	for _, m := range f.Markers {
		all.add(m.At.Scale(s.scale))
		if m.Kind == "spawn" {
			spawns.add(m.At.Scale(s.scale))
		}
	}
	for _, n := range f.Named {
		for i := range n.corners.len() / 3 {
			all.add(n.corners.vec(i).Scale(s.scale))
		}
	}
	if all.low.X > all.high.X {
		return nil
	}
	core := median(places)
	if spawns.low.X <= spawns.high.X {
		core = spawns.low.Lerp(spawns.high, 0.5)
	}
	keep := func(low, high *float64, core float64) {
		if *high-*low > 2*level.MaxCoordinateM {
			*low, *high = core, core
		}
	}
	keep(&all.low.X, &all.high.X, core.X)
	keep(&all.low.Y, &all.high.Y, core.Y)
	keep(&all.low.Z, &all.high.Z, core.Z)
	s.Origin = level.OriginFor(all.low, all.high)
	// A glTF file is only data, but a scene is also drawn where it is.
	if !f.GLTF && !s.Origin.Within(level.MaxOffsetM) {
		return fmt.Errorf("%s is round (%.0f, %.0f, %.0f), where Godot's 32 bits cannot hold a position; move it to within %d km of the origin",
			label.Printable(f.Name), s.Origin.X, s.Origin.Y, s.Origin.Z, level.MaxOffsetM/1000)
	}
	return nil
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

// median returns the median of each axis.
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
		return values[len(values)/2]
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
