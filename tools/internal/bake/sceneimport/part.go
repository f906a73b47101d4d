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

// A placedPart is a part whose shape and transforms have been read.
type placedPart struct {
	part
	solid
	columns array
}

func (p *placedPart) instances() int { return p.columns.len() / 12 }

// transform returns that of one instance, in a map with a scale and an origin.
func (p *placedPart) transform(instance int, scale float64, origin vec) transform {
	column := func(c int) vec { return p.columns.vec(4*instance + c).Scale(scale) }
	return transform{column(0), column(1), column(2), column(3).Sub(origin)}
}

func (f *file) placedParts(planeBounds *geom.Box) (parts []placedPart, err error) {
	solids := make([]solid, len(f.Shapes))
	for i, shape := range f.Shapes {
		solids[i], err = f.solid(shape, planeBounds)
		if err != nil {
			return nil, err
		}
	}
	for _, p := range f.Parts {
		columns, err := f.array(p.Transforms, 12)
		if err != nil || p.Shape < 0 || p.Shape >= len(f.Shapes) || p.Surface < 0 || p.Surface >= len(f.Surfaces) {
			return nil, errDamaged
		}
		parts = append(parts, placedPart{p, solids[p.Shape], columns})
	}
	return parts, nil
}

func (s *Scene) addParts(f *file) error {
	// Infinite planes are added last, and clipped to the bounds of everything else.
	var planeBounds geom.Box
	parts, err := f.placedParts(&planeBounds)
	if err != nil {
		return err
	}
	if err := s.chooseOrigin(f, parts); err != nil {
		return err
	}
	for _, endless := range []bool{false, true} {
		planeBounds = s.planeBounds()
		for i := range parts {
			if parts[i].endless != endless {
				continue
			}
			if err := s.addPart(f, &parts[i]); err != nil {
				return fmt.Errorf("%s: %w", label.Printable(parts[i].Path), err)
			}
		}
	}
	return nil
}

// surfacesOf returns a part's surface, or one for each cell if it is a height map that has several. A texture that the
// height map does not list is the part's own surface.
func (s *Scene) surfacesOf(f *file, p *placedPart) []uint8 {
	listed := func(texture uint8) uint8 {
		if p.heights != nil && int(texture) < len(p.heights.surfaces) {
			return s.surface(f.Surfaces[p.heights.surfaces[texture]])
		}
		return s.surface(f.Surfaces[p.Surface])
	}
	if p.heights == nil || len(p.heights.cellSurfaces) == 0 {
		return []uint8{listed(0)}
	}
	var known [256]bool
	var surfaceOf [256]uint8
	surfaces := make([]uint8, len(p.heights.cellSurfaces))
	for cell, texture := range p.heights.cellSurfaces {
		if !known[texture] {
			known[texture], surfaceOf[texture] = true, listed(texture)
		}
		surfaces[cell] = surfaceOf[texture]
	}
	return surfaces
}

func (s *Scene) addPart(f *file, p *placedPart) error {
	surfaces := s.surfacesOf(f, p)
	s.faceRuns = append(s.faceRuns, faceRun{len(s.Faces), p.Path})
	outside := 0
	before := len(s.Faces) + len(s.HeightFields)
	for i := range p.instances() {
		at := p.transform(i, s.scale, s.Origin)
		whyTriangles := ""
		if p.heights != nil {
			whyTriangles = s.addHeightField(p, at, surfaces)
			if whyTriangles == "" {
				continue
			}
		}
		count, err := s.addTriangles(p, at, surfaces)
		if err != nil && whyTriangles != "" {
			return fmt.Errorf("it has too many cells to bake as triangles, and cannot be a height field, as %s", whyTriangles)
		} else if err != nil {
			return err
		}
		outside += count
	}
	switch {
	case outside > 0:
		s.warn(p.Path, "%d of its triangles are left out, as they are not %s; a map is at most %d m across", outside, s.reach(), 2*level.MaxCoordinateM)
	case p.instances() > 0 && len(s.Faces)+len(s.HeightFields) == before:
		s.warn(p.Path, "it has no surface within the map; check its size, scale and position")
	}
	return nil
}

// addTriangles adds one instance of a part, and returns how many of its triangles are outside the map.
func (s *Scene) addTriangles(p *placedPart, at transform, surfaces []uint8) (outside int, err error) {
	first := s.examined
	for t := range p.triangulate(at) {
		surface := surfaces[min((s.examined-first)/2, len(surfaces)-1)]
		s.examined++
		switch {
		case s.examined > maxExamined:
			return 0, fmt.Errorf("with it the scene has over %d triangles, counting those that are too far out or have no area; put it in the group salient_ignore",
				maxExamined)
		case slices.ContainsFunc(t[:], func(p vec) bool { return !p.Within(level.MaxCoordinateM) }):
			outside++
		case len(s.Faces) == level.MaxTriangles:
			return 0, fmt.Errorf("with it the map has over %d triangles; give it simpler collision, or put it in the group salient_ignore", level.MaxTriangles)
		case t[1].Sub(t[0]).Cross(t[2].Sub(t[0])) != vec{}:
			// Godot's front faces are clockwise. The search for spawn points needs one winding for all faces.
			if at.volume() > 0 {
				t[1], t[2] = t[2], t[1]
			}
			s.Faces = append(s.Faces, level.Face{Triangle: geom.Triangle{A: t[0].Narrow(), B: t[1].Narrow(), C: t[2].Narrow()}, Surface: surface})
		}
	}
	return outside, nil
}
