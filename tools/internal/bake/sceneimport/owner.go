package sceneimport

import (
	"math"
	"sort"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// A faceRun says that the faces from one index on are a node's, up to the next run.
type faceRun struct {
	first int
	path  string
}

// PathOf returns the path of the node that a triangle of the baked level came from. It searches every face.
func (s *Scene) PathOf(l *level.Level, triangle int) string {
	if rest := triangle - l.MeshTriangleCount(); rest >= 0 {
		for i, f := range l.HeightFields() {
			rest -= 2 * (f.Columns - 1) * (f.Rows - 1)
			if rest < 0 {
				return s.fieldParts[i].Path
			}
		}
	}
	// Baking reorders the faces, and may move a corner a little.
	t := l.Triangle(triangle)
	nearest, least := 0, float32(math.MaxFloat32)
	for i := range s.Faces {
		face := &s.Faces[i]
		if offset := face.A.Sub(t.A).Add(face.B.Sub(t.B)).Add(face.C.Sub(t.C)); offset.Dot(offset) < least {
			nearest, least = i, offset.Dot(offset)
		}
	}
	return s.faceRuns[sort.Search(len(s.faceRuns), func(i int) bool { return s.faceRuns[i].first > nearest })-1].path
}

// IsPaintedHole reports whether a point of the map is over a hole that a node draws, and that its own collider lacks.
func (s *Scene) IsPaintedHole(path string, at geom.Vec3) bool {
	for i, p := range s.fieldParts {
		if p.Path != path || !p.heights.hasPaintedHoles {
			continue
		}
		f := &s.HeightFields[i]
		column, row := onGrid(f, at.Wide())
		if column >= 0 && row >= 0 && column < float64(f.Columns-1) && row < float64(f.Rows-1) {
			_, solid := f.Triangle(int(column), int(row), int(column-math.Floor(column)+(row-math.Floor(row))))
			return !solid
		}
	}
	return false
}
