package bvh

import "github.com/salient-net/salient/core/geom"

// BatchSize is how many triangles a Batch has room for.
const BatchSize = width

// A Batch keeps a few triangles side by side, one to a SIMD lane, for code that tests them all at once.
type Batch struct {
	// Corners is indexed by corner, axis and lane.
	Corners [3][3][BatchSize]float32
	// Lanes has a bit for each lane that is in use.
	Lanes uint32
	_     [BatchSize - 1]uint32 // so that no row of a slice of batches straddles two cache lines
}

// Corner returns A, B or C of one triangle.
func (b *Batch) Corner(corner, lane int) geom.Vec3 {
	c := &b.Corners[corner]
	return geom.Vec3{X: c[0][lane], Y: c[1][lane], Z: c[2][lane]}
}

// Triangle returns the triangle in a lane.
func (b *Batch) Triangle(lane int) geom.Triangle {
	return geom.Triangle{A: b.Corner(0, lane), B: b.Corner(1, lane), C: b.Corner(2, lane)}
}

// Set puts a triangle in a lane.
func (b *Batch) Set(lane int, t *geom.Triangle) {
	for corner, p := range [...]*geom.Vec3{&t.A, &t.B, &t.C} {
		b.Corners[corner][0][lane] = p.X
		b.Corners[corner][1][lane] = p.Y
		b.Corners[corner][2][lane] = p.Z
	}
	b.Lanes |= 1 << lane
}
