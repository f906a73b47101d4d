package geom

// BatchSize is how many triangles a Batch has room for.
const BatchSize = 8

// A Batch keeps a few triangles side by side, one to a lane, for code that tests them all at once.
type Batch struct {
	// Corners is indexed by corner, axis and lane.
	Corners [3][3][BatchSize]float32
	// Lanes has a bit for each that is in use.
	Lanes uint32
	_     [BatchSize - 1]uint32 // so that no row of a slice of batches straddles two cache lines
}

// Corner returns A, B or C of one triangle.
func (b *Batch) Corner(corner, lane int) Vec3 {
	c := &b.Corners[corner]
	return Vec3{c[0][lane], c[1][lane], c[2][lane]}
}

// Triangle returns the one in a lane.
func (b *Batch) Triangle(lane int) Triangle {
	return Triangle{b.Corner(0, lane), b.Corner(1, lane), b.Corner(2, lane)}
}

// Set puts a triangle in a lane.
func (b *Batch) Set(lane int, t *Triangle) {
	for corner, p := range [...]*Vec3{&t.A, &t.B, &t.C} {
		b.Corners[corner][0][lane], b.Corners[corner][1][lane], b.Corners[corner][2][lane] = p.X, p.Y, p.Z
	}
	b.Lanes |= 1 << lane
}
