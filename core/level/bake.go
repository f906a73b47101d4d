package level

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// weldGrid merges vertices that round to the same quarter millimetre, so that triangles meant to
// share an edge share it exactly. The vertex that came first keeps its position.
const weldGrid geom.Grid = 4096

// A Face is a triangle to bake.
type Face struct {
	geom.Triangle
	// Surface is an index into Source.Surfaces.
	Surface uint8
}

// A Source is a map before baking.
type Source struct {
	Name         string
	Faces        []Face
	HeightFields []HeightField
	// Surfaces may be empty, which makes every face plain grey.
	Surfaces []Surface
	Spawns   []Spawn
	Fixtures Fixtures
	// Origin is where the zero of all the above is in the level's own coordinates, in whole metres. See OriginFor.
	Origin geom.Vec3d
}

// Bake welds a source's vertices, drops faces that repeat or have collapsed, and builds the BVH.
// One source gives one level, on every platform.
func Bake(source Source) (*Level, error) {
	if err := checkTriangleCount(len(source.Faces), len(source.HeightFields)); err != nil {
		return nil, err
	}
	welded, surfaceOf, err := weld(source.Faces)
	if err != nil {
		return nil, err
	}
	if err := checkTriangleCount(len(welded.Corners), len(source.HeightFields)); err != nil {
		return nil, err
	}
	if err := checkHeightFields(source.HeightFields, max(len(source.Surfaces), 1)); err != nil {
		return nil, err
	}
	for i := range source.HeightFields {
		welded.Fields = append(welded.Fields, source.HeightFields[i].baked())
	}
	shape, order, patches := bvh.Plan(welded)
	l := &Level{
		name:      source.Name,
		surfaceOf: make([]uint8, len(order)),
		surfaces:  slices.Clone(source.Surfaces),
		spawns:    slices.Clone(source.Spawns),
		fixtures:  source.Fixtures.clone(),
		origin:    source.Origin,
	}
	if len(l.surfaces) == 0 {
		l.surfaces = []Surface{{Name: "default", Color: 0xa0a0a0}}
	}
	ordered := bvh.Mesh{Vertices: welded.Vertices, Corners: make([][3]uint32, len(order)), Fields: welded.Fields, Patches: patches}
	for i, triangle := range order {
		l.surfaceOf[i] = surfaceOf[triangle]
		ordered.Corners[i] = welded.Corners[triangle]
	}
	if err := l.checkMetadata(); err != nil {
		return nil, err
	}
	if err := l.setTree(ordered, shape); err != nil {
		return nil, err
	}
	return l, nil
}

func weld(faces []Face) (mesh bvh.Mesh, surfaceOf []uint8, err error) {
	indexOf := make(map[[3]int32]uint32, len(faces)/2)
	seen := make(map[[3]uint32]struct{}, len(faces))
	for i, face := range faces {
		var corners [3]uint32
		for c, p := range [3]geom.Vec3{face.A, face.B, face.C} {
			if err := checkPoint("a corner of face", i, p); err != nil {
				return mesh, nil, err
			}
			cell := [3]int32{weldGrid.Index(p.X), weldGrid.Index(p.Y), weldGrid.Index(p.Z)}
			index, known := indexOf[cell]
			if !known {
				index = uint32(len(mesh.Vertices))
				indexOf[cell] = index
				mesh.Vertices = append(mesh.Vertices, p)
			}
			corners[c] = index
		}
		sorted := corners
		slices.Sort(sorted[:])
		if _, repeat := seen[sorted]; repeat || sorted[0] == sorted[1] || sorted[1] == sorted[2] {
			continue
		}
		seen[sorted] = struct{}{}
		mesh.Corners = append(mesh.Corners, corners)
		surfaceOf = append(surfaceOf, face.Surface)
	}
	return mesh, surfaceOf, nil
}
