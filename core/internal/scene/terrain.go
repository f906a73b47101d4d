package scene

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// HeightField adds a square height field that reaches half each way, in cells of a given size. height takes and returns
// the scene's own coordinates, and NaN for a hole.
func (s *Scene) HeightField(half, cell float32, height func(x, z float32) float32) {
	side := int(2*half/cell+0.5) + 1
	f := level.HeightField{
		Columns: side, Rows: side, Corner: turn(geom.V(-half, 0, -half).Wide(), s.Yaw).Add(s.Origin.Wide()).Flat(),
		ColumnStep: turn(geom.V(cell, 0, 0).Wide(), s.Yaw), RowStep: turn(geom.V(0, 0, cell).Wide(), s.Yaw),
		Heights: make([]float32, side*side),
	}
	for i := range f.Heights {
		f.Heights[i] = s.Origin.Y + height(float32(i%side)*cell-half, float32(i/side)*cell-half)
	}
	s.HeightFields = append(s.HeightFields, f)
}

// Hills is the height of rough land: hills up to 100 m high, with ridges, gullies and bumps of every size down to 2 m.
func Hills(x, z float32) float32 {
	y, amplitudeM := 0.0, 45.0
	for wavelengthM := 512.0; wavelengthM >= 2; wavelengthM /= 2 {
		n := noise(uint64(wavelengthM), float64(x)/wavelengthM+0.37, float64(z)/wavelengthM+0.61)
		if wavelengthM == 256 || wavelengthM == 64 {
			n = 1 - 2*math.Abs(n)
		}
		y += amplitudeM * n
		amplitudeM *= 0.45
	}
	return float32(y)
}

// noise is smooth, and lies from -1 to 1.
func noise(seed uint64, x, z float64) float64 {
	left, near := math.Floor(x), math.Floor(z)
	corner := func(x, z float64) float64 {
		r := geom.Random(seed<<48 ^ uint64(uint16(int(x)))<<24 ^ uint64(uint16(int(z))))
		r = geom.Random(r.Uint64())
		return float64(r.Between(-1, 1))
	}
	mix := func(a, b, t float64) float64 { return a + (b-a)*t*t*(3-2*t) }
	return mix(mix(corner(left, near), corner(left+1, near), x-left), mix(corner(left, near+1), corner(left+1, near+1), x-left), z-near)
}

// AsTriangles returns a level with the same geometry as another, but no height field.
func AsTriangles(l *level.Level) (*level.Level, error) {
	source := level.Source{Name: l.Name(), Surfaces: l.Surfaces(), Spawns: l.Spawns(), Fixtures: *l.Fixtures()}
	for i := range l.TriangleCount() {
		source.Faces = append(source.Faces, level.Face{Triangle: l.Triangle(i), Surface: uint8(l.SurfaceIndex(i))})
	}
	return level.Bake(source)
}
