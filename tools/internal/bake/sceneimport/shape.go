package sceneimport

import (
	"iter"

	"github.com/salient-net/salient/core/geom"
)

// A shape is one of Godot's collision shapes, or one surface of a mesh.
type shape struct {
	Kind string
	// Numbers are a solid's size, a plane's normal and distance, a height map's rows, or a mesh's points.
	Numbers, Indices span
	// Width is how many heights a row has.
	Width int
	// A height map may have several of the file's Surfaces. Paint has, by name, the images that choose among them.
	Surfaces []int
	Paint    map[string]span
}

// A triangulator returns a shape's triangles under a transform. They are clockwise seen from outside, unless the
// transform mirrors.
type triangulator func(at transform) iter.Seq[triangle]

// A solid is a shape that has been read.
type solid struct {
	triangulate triangulator
	// heights is set for a height map, and endless for a plane.
	heights *heightMap
	endless bool
}

// solid reads a shape. planeBounds is read only later, when a plane is triangulated.
func (f *file) solid(s shape, planeBounds *geom.Box) (solid, error) {
	numbers, err := f.array(s.Numbers, 1)
	if err != nil {
		return solid{}, err
	}
	if s.Kind == "heights" && s.Width > 0 && numbers.len()%s.Width == 0 {
		h, err := f.heightMap(s, numbers)
		if err != nil {
			return solid{}, err
		}
		return solid{triangulate: transformed(h.triangles()), heights: h}, nil
	}
	triangulate, err := f.triangulator(s, numbers, planeBounds)
	return solid{triangulate: triangulate, endless: s.Kind == "plane"}, err
}

func (f *file) triangulator(s shape, numbers array, planeBounds *geom.Box) (triangulator, error) {
	switch count := numbers.len(); {
	case s.Kind == "box" && count == 3:
		return transformed(box(numbers.vec(0).Scale(0.5))), nil
	case (s.Kind == "capsule" || s.Kind == "cylinder") && count == 3:
		return func(at transform) iter.Seq[triangle] {
			return transformed(revolve(s.Kind == "capsule", numbers.float(0)/2, numbers.float(1)/2, at.stretch()))(at)
		}, nil
	case s.Kind == "plane" && count == 4:
		return func(at transform) iter.Seq[triangle] {
			return plane(numbers.vec(0), numbers.float(3), at, *planeBounds)
		}, nil
	case (s.Kind == "triangles" || s.Kind == "strip") && count%3 == 0:
		return f.mesh(numbers, s.Indices, s.Kind == "strip")
	}
	return nil, errDamaged
}

func (f *file) mesh(points array, at span, strip bool) (triangulator, error) {
	indices, err := f.array(at, 1)
	if err != nil {
		return nil, err
	}
	if indices.len() == 0 {
		return transformed(triangles(points.len()/3, points.vec, strip)), nil
	}
	for i := range indices.len() {
		if uint64(indices.word(i)) >= uint64(points.len()/3) {
			return nil, errDamaged
		}
	}
	return transformed(triangles(indices.len(), func(i int) vec { return points.vec(int(indices.word(i))) }, strip)), nil
}

func transformed(local iter.Seq[triangle]) triangulator {
	return func(at transform) iter.Seq[triangle] {
		return func(yield func(triangle) bool) {
			local(func(t triangle) bool { return yield(triangle{at.apply(t[0]), at.apply(t[1]), at.apply(t[2])}) })
		}
	}
}

// boxCorners has a bit for each axis on which a corner is at the upper end.
var boxCorners = [...]int{
	0, 2, 4, 2, 6, 4, 1, 5, 3, 3, 5, 7, // -X, +X
	0, 4, 1, 1, 4, 5, 2, 3, 6, 3, 7, 6, // -Y, +Y
	0, 1, 2, 1, 3, 2, 4, 6, 5, 5, 6, 7, // -Z, +Z
}

func box(half vec) iter.Seq[triangle] {
	return triangles(len(boxCorners), func(i int) vec {
		c := boxCorners[i]
		return vec{X: half.X * float64(c&1*2-1), Y: half.Y * float64(c&2-1), Z: half.Z * float64(c&4/2-1)}
	}, false)
}

func triangles(count int, point func(int) vec, strip bool) iter.Seq[triangle] {
	step := 3
	if strip {
		step = 1
	}
	return func(yield func(triangle) bool) {
		for i := 0; i+2 < count; i += step {
			t := triangle{point(i), point(i + 1), point(i + 2)}
			if strip && i%2 == 1 {
				t[0], t[1] = t[1], t[0]
			}
			if !yield(t) {
				return
			}
		}
	}
}
