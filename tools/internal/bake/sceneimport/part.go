package sceneimport

import (
	"fmt"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/label"
)

// maxExamined bounds the work on a scene whose triangles are mostly left out.
const maxExamined = 4 * level.MaxTriangles

type (
	vec      = geom.Vec3d
	triangle = [3]vec
)

// A transform is Godot's Transform3D. It may scale, shear and mirror.
type transform struct{ x, y, z, origin vec }

func (t transform) turn(p vec) vec  { return t.x.Scale(p.X).AddScaled(t.y, p.Y).AddScaled(t.z, p.Z) }
func (t transform) apply(p vec) vec { return t.origin.Add(t.turn(p)) }
func (t transform) volume() float64 { return t.x.Cross(t.y).Dot(t.z) }

// stretch returns an upper bound on the transform's scale. It is exact unless the transform shears.
func (t transform) stretch() (most float64) {
	for _, axis := range [3]vec{t.x, t.y, t.z} {
		most = max(most, math.Abs(axis.Dot(t.x))+math.Abs(axis.Dot(t.y))+math.Abs(axis.Dot(t.z)))
	}
	return math.Sqrt(most)
}

func (s *Scene) addParts(f *file, scale float64) (err error) {
	// Infinite planes are added last, and clipped to the bounds of everything else.
	var planeBounds geom.Box
	triangulators := make([]triangulator, len(f.Shapes))
	for i, shape := range f.Shapes {
		triangulators[i], err = f.triangulator(shape, &planeBounds)
		if err != nil {
			return err
		}
	}
	for _, endless := range []bool{false, true} {
		planeBounds = s.planeBounds()
		for _, p := range f.Parts {
			if p.Shape < 0 || p.Shape >= len(f.Shapes) || p.Surface < 0 || p.Surface >= len(f.Surfaces) {
				return errDamaged
			}
			if (f.Shapes[p.Shape].Kind == "plane") != endless {
				continue
			}
			if err := s.addPart(f, p, triangulators[p.Shape], scale); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Scene) addPart(f *file, p part, triangulate triangulator, scale float64) error {
	columns, err := f.array(p.Transforms, 12)
	if err != nil {
		return err
	}
	surface := s.surface(f.Surfaces[p.Surface])
	instances := columns.len() / 12
	outside := 0
	before := len(s.Faces)
	for i := range instances {
		column := func(c int) vec { return columns.vec(4*i + c).Scale(scale) }
		at := transform{column(0), column(1), column(2), column(3)}
		for t := range triangulate(at) {
			s.examined++
			switch {
			case s.examined > maxExamined:
				return fmt.Errorf("%s: with it the scene has over %d triangles, counting those that are too far out or have no area; put it in the group salient_ignore",
					label.Printable(p.Path), maxExamined)
			case slices.ContainsFunc(t[:], func(p vec) bool { return !p.Within(level.MaxCoordinateM) }):
				outside++
			case len(s.Faces) == level.MaxTriangles:
				return fmt.Errorf("%s: with it the map has over %d triangles; give it simpler collision, or put it in the group salient_ignore",
					label.Printable(p.Path), level.MaxTriangles)
			case t[1].Sub(t[0]).Cross(t[2].Sub(t[0])) != vec{}:
				// Godot's front faces are clockwise. The search for spawn points needs one winding for all faces.
				if at.volume() > 0 {
					t[1], t[2] = t[2], t[1]
				}
				s.Faces = append(s.Faces, level.Face{Triangle: geom.Triangle{A: t[0].Narrow(), B: t[1].Narrow(), C: t[2].Narrow()}, Surface: surface})
			}
		}
	}
	switch {
	case outside > 0:
		s.warn(p.Path, "%d of its triangles are left out, as they are not within %d m of the origin", outside, level.MaxCoordinateM)
	case instances > 0 && len(s.Faces) == before:
		s.warn(p.Path, "it has no surface within the map; check its size, scale and position")
	}
	return nil
}
