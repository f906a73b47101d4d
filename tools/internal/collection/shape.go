package collection

import (
	"iter"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// A shape is one of Godot's collision shapes, or one surface of a mesh.
type shape struct {
	Kind string
	// Numbers are a solid's size, a plane's normal and distance, a height map's rows, or a mesh's points.
	Numbers, Indices span
	// Width is how many heights a row has.
	Width int
}

// A triangulator gives a shape's triangles at one place in the world, clockwise seen from outside
// unless the place mirrors them.
type triangulator func(at transform) iter.Seq[triangle]

func (f *file) triangulator(s shape, planeReach geom.Box) (triangulator, error) {
	numbers, err := f.floats(s.Numbers, 1)
	switch {
	case err != nil:
		return nil, err
	case s.Kind == "box" && len(numbers) == 3:
		return placed(box(vecAt(numbers, 0).Scale(0.5))), nil
	case (s.Kind == "capsule" || s.Kind == "cylinder") && len(numbers) == 3:
		return func(at transform) iter.Seq[triangle] {
			return placed(round(s.Kind == "capsule", numbers[0]/2, numbers[1]/2, at.stretch()))(at)
		}, nil
	case s.Kind == "plane" && len(numbers) == 4:
		return func(at transform) iter.Seq[triangle] { return plane(vecAt(numbers, 0), numbers[3], at, planeReach) }, nil
	case s.Kind == "heights" && s.Width > 0 && len(numbers)%s.Width == 0:
		return placed(heightMap(numbers, s.Width)), nil
	case (s.Kind == "triangles" || s.Kind == "strip") && len(numbers)%3 == 0:
		indices, err := f.words(s.Indices, 1)
		if err != nil || slices.ContainsFunc(indices, func(i uint32) bool { return uint64(i) >= uint64(len(numbers)/3) }) {
			return nil, errDamaged
		}
		return placed(mesh(numbers, indices, s.Kind == "strip")), nil
	}
	return nil, errDamaged
}

func placed(local iter.Seq[triangle]) triangulator {
	return func(at transform) iter.Seq[triangle] {
		return func(yield func(triangle) bool) {
			local(func(t triangle) bool { return yield(triangle{at.apply(t[0]), at.apply(t[1]), at.apply(t[2])}) })
		}
	}
}

func box(half vec) iter.Seq[triangle] {
	var corners []float64
	for i := range 8 {
		corners = append(corners, half.X*float64(i&1*2-1), half.Y*float64(i&2-1), half.Z*float64(i&4/2-1))
	}
	return mesh(corners, []uint32{
		0, 2, 4, 2, 6, 4, 1, 5, 3, 3, 5, 7, // -X, +X
		0, 4, 1, 1, 4, 5, 2, 3, 6, 3, 7, 6, // -Y, +Y
		0, 1, 2, 1, 3, 2, 4, 6, 5, 5, 6, 7, // -Z, +Z
	}, false)
}

func mesh(points []float64, indices []uint32, strip bool) iter.Seq[triangle] {
	count, point := len(indices), func(i int) vec { return vecAt(points, int(indices[i])) }
	if count == 0 {
		count, point = len(points)/3, func(i int) vec { return vecAt(points, i) }
	}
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

// heightMap splits each cell along the diagonal that Godot's physics uses. A height that is NaN, or
// the largest float, makes a hole.
func heightMap(heights []float64, width int) iter.Seq[triangle] {
	depth := len(heights) / width
	point := func(x, z int) vec {
		return vec{X: float64(2*x-width+1) / 2, Y: heights[z*width+x], Z: float64(2*z-depth+1) / 2}
	}
	hole := func(p vec) bool { return !(p.Y < math.MaxFloat32) }
	return func(yield func(triangle) bool) {
		for z := range depth - 1 {
			for x := range width - 1 {
				a, b, c, d := point(x, z), point(x+1, z), point(x, z+1), point(x+1, z+1)
				for _, t := range [2]triangle{{a, b, c}, {b, d, c}} {
					if !slices.ContainsFunc(t[:], hole) && !yield(t) {
						return
					}
				}
			}
		}
	}
}
