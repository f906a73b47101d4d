package figure

import "github.com/salient-net/salient/core/geom"

// InstanceFloats is the length of one instance in a Batch.
const InstanceFloats = 20

// A Batch holds the parts of many figures, as the buffers of two instanced meshes. An instance is a transform of three
// rows of four, a colour, and four numbers for its shape:
//
//   - The transform has no scale. Its origin is the part's From, and its Y axis points to To.
//   - The colour's alpha is one more than the team whose colour multiplies it, or zero.
//   - The shape is the length, and then the two radii and the depth of a capsule, or half the width and the height of a
//     box.
type Batch struct{ Capsules, Boxes []float32 }

// Clear empties the batch, and keeps its memory.
func (b *Batch) Clear() {
	b.Capsules = b.Capsules[:0]
	b.Boxes = b.Boxes[:0]
}

// A Placement says where a figure stands, and how it is tinted.
type Placement struct {
	Feet geom.Vec3
	Yaw  geom.Angle
	Team int
	// Shade multiplies every colour.
	Shade float32
}

// Add appends a model.
func (b *Batch) Add(m *Model, at *Placement) {
	sin, cos := at.Yaw.SinCos()
	turn := func(v geom.Vec3) geom.Vec3 { return geom.V(v.X*cos+v.Z*sin, v.Y, v.Z*cos-v.X*sin) }
	instance := func(buffer []float32, from, to geom.Vec3, paint Paint, a, b, c float32) []float32 {
		y := unit(to.Sub(from), up)
		z := unit(right.Cross(y), forward.Neg())
		y, z = turn(y), turn(z)
		x := y.Cross(z)
		origin := at.Feet.Add(turn(from))
		var team float32
		if paint.Team {
			team = float32(at.Team + 1)
		}
		return append(buffer,
			x.X, y.X, z.X, origin.X, x.Y, y.Y, z.Y, origin.Y, x.Z, y.Z, z.Z, origin.Z,
			paint.R*at.Shade, paint.G*at.Shade, paint.B*at.Shade, team, to.Sub(from).Length(), a, b, c)
	}
	for i := range m.Body {
		c := &m.Body[i]
		b.Capsules = instance(b.Capsules, c.From, c.To, c.Paint, c.FromRadiusM, c.ToRadiusM, c.Depth)
	}
	for i := range m.Gear {
		box := &m.Gear[i]
		b.Boxes = instance(b.Boxes, box.From, box.To, box.Paint, box.WidthM/2, box.HeightM/2, 0)
	}
}
