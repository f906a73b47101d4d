package collection

import (
	"fmt"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/label"
)

type (
	vec      = geom.Vec3d
	triangle = [3]vec
)

func vecAt(numbers []float64, i int) vec {
	return vec{X: numbers[3*i], Y: numbers[3*i+1], Z: numbers[3*i+2]}
}

// A transform is Godot's Transform3D. It may scale, shear and mirror.
type transform struct{ x, y, z, origin vec }

func (t transform) turn(p vec) vec  { return t.x.Scale(p.X).AddScaled(t.y, p.Y).AddScaled(t.z, p.Z) }
func (t transform) apply(p vec) vec { return t.origin.Add(t.turn(p)) }
func (t transform) volume() float64 { return t.x.Cross(t.y).Dot(t.z) }

// stretch bounds how much it lengthens anything, and is exact unless it shears.
func (t transform) stretch() (most float64) {
	for _, axis := range [3]vec{t.x, t.y, t.z} {
		most = max(most, math.Abs(axis.Dot(t.x))+math.Abs(axis.Dot(t.y))+math.Abs(axis.Dot(t.z)))
	}
	return math.Sqrt(most)
}

func (f *file) places(p part, scale float64) ([]transform, error) {
	numbers, err := f.floats(p.Places, 12)
	var places []transform
	for columns := range slices.Chunk(numbers, 12) {
		column := func(i int) vec { return vecAt(columns, i).Scale(scale) }
		places = append(places, transform{column(0), column(1), column(2), column(3)})
	}
	return places, err
}

func (s *Scene) addParts(f *file, scale float64) error {
	var finite, endless []part
	for _, p := range f.Parts {
		switch {
		case p.Shape < 0 || p.Shape >= len(f.Shapes) || p.Surface < 0 || p.Surface >= len(f.Surfaces):
			return errDamaged
		case f.Shapes[p.Shape].Kind == "plane":
			endless = append(endless, p)
		default:
			finite = append(finite, p)
		}
	}
	for _, p := range finite {
		if err := s.addPart(f, p, scale, geom.Box{}); err != nil {
			return err
		}
	}
	reach := s.planeReach()
	for _, p := range endless {
		if err := s.addPart(f, p, scale, reach); err != nil {
			return err
		}
	}
	return nil
}

func (s *Scene) addPart(f *file, p part, scale float64, planeReach geom.Box) error {
	places, err := f.places(p, scale)
	if err != nil {
		return err
	}
	triangulate, err := f.triangulator(f.Shapes[p.Shape], planeReach)
	if err != nil {
		return err
	}
	surface, outside, empty := s.surface(f.Surfaces[p.Surface]), 0, 0
	for _, at := range places {
		before := len(s.Faces)
		for t := range triangulate(at) {
			switch {
			case slices.ContainsFunc(t[:], func(p vec) bool { return !p.Within(level.MaxCoordinateM) }):
				outside++
			case len(s.Faces) == level.MaxTriangles:
				return fmt.Errorf("%s: with it the map has over %d triangles; give it simpler collision, or put it in the group salient_ignore",
					label.Printable(p.Path), level.MaxTriangles)
			case t[1].Sub(t[0]).Cross(t[2].Sub(t[0])) != vec{}:
				// Godot's front faces are clockwise. The search for spawn points wants them all alike.
				if at.volume() > 0 {
					t[1], t[2] = t[2], t[1]
				}
				s.Faces = append(s.Faces, level.Face{Triangle: geom.Triangle{A: t[0].Narrow(), B: t[1].Narrow(), C: t[2].Narrow()}, Surface: surface})
			}
		}
		if len(s.Faces) == before {
			empty++
		}
	}
	switch {
	case outside > 0:
		s.warn(p.Path, "%d of its triangles are left out, as they are not within %d m of the origin", outside, level.MaxCoordinateM)
	case empty > 0 && empty == len(places):
		s.warn(p.Path, "it has no surface within the map; check its size, scale and position")
	}
	return nil
}
