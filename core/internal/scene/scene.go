// Package scene builds small levels for tests, in a few readable lines, at any position and yaw.
package scene

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// A Scene collects triangles given in its own coordinates. The zero value is at the world's origin.
type Scene struct {
	Origin       geom.Vec3
	Yaw          geom.Angle
	Faces        []level.Face
	HeightFields []level.HeightField
	// Fixtures are in the world's coordinates.
	Fixtures level.Fixtures
}

// World turns one of the scene's points into the world's.
func (s *Scene) World(p geom.Vec3) geom.Vec3 {
	return turn(p.Wide(), s.Yaw).Add(s.Origin.Wide()).Narrow()
}

// Local undoes World.
func (s *Scene) Local(p geom.Vec3) geom.Vec3 {
	return turn(p.Wide().Sub(s.Origin.Wide()), -s.Yaw).Narrow()
}

func turn(p geom.Vec3d, yaw geom.Angle) geom.Vec3d {
	sin, cos := yaw.SinCos()
	x := geom.V(cos, 0, -sin).Wide()
	z := geom.V(sin, 0, cos).Wide()
	return x.Scale(p.X).AddScaled(z, p.Z).Raised(p.Y)
}

// Triangle adds one triangle.
func (s *Scene) Triangle(a, b, c geom.Vec3) {
	s.Faces = append(s.Faces, level.Face{Triangle: geom.Triangle{A: s.World(a), B: s.World(b), C: s.World(c)}})
}

// Quad adds two triangles, given their corners in order round the edge.
func (s *Scene) Quad(a, b, c, d geom.Vec3) {
	s.Triangle(a, b, c)
	s.Triangle(a, c, d)
}

// Floor adds a level square at height 0 that reaches half each way, in tiles of a given size.
func (s *Scene) Floor(half, tile float32) {
	for x := -half; x < half; x += tile {
		for z := -half; z < half; z += tile {
			s.Quad(geom.V(x, 0, z), geom.V(x, 0, z+tile), geom.V(x+tile, 0, z+tile), geom.V(x+tile, 0, z))
		}
	}
}

// Box adds a closed box.
func (s *Scene) Box(low, high geom.Vec3) {
	s.Profile(low.X, high.X, [2]float32{low.Z, low.Y}, [2]float32{low.Z, high.Y}, [2]float32{high.Z, high.Y},
		[2]float32{high.Z, low.Y}, [2]float32{low.Z, low.Y})
	for _, x := range []float32{low.X, high.X} {
		s.Quad(geom.V(x, low.Y, low.Z), geom.V(x, high.Y, low.Z), geom.V(x, high.Y, high.Z), geom.V(x, low.Y, high.Z))
	}
}

// Block returns a box of the scene, for a fixture.
func (s *Scene) Block(low, high geom.Vec3) level.Block {
	return level.Block{Center: s.World(low.Lerp(high, 0.5)), Half: high.Sub(low).Scale(0.5), Yaw: s.Yaw}
}

// Profile adds the surface that a line of (z, y) points sweeps from one x to another.
func (s *Scene) Profile(fromX, toX float32, points ...[2]float32) {
	for i, p := range points[1:] {
		q := points[i]
		s.Quad(geom.V(fromX, q[1], q[0]), geom.V(toX, q[1], q[0]), geom.V(toX, p[1], p[0]), geom.V(fromX, p[1], p[0]))
	}
}

// Wall adds an upright rectangle between two points on the ground.
func (s *Scene) Wall(from, to geom.Vec3, height float32) {
	s.Quad(from, to, to.Raised(height), from.Raised(height))
}

// Rubble adds triangles of every size and tilt, within half of the origin.
func (s *Scene) Rubble(random *geom.Random, count int, half, height float32) {
	offset := func(size float32) geom.Vec3 {
		return geom.V(random.Between(-size, size), random.Between(-size, size), random.Between(-size, size))
	}
	for range count {
		at := offset(half).Flat().Raised(random.Between(0, height))
		size := random.Between(0.1, 3)
		s.Triangle(at, at.Add(offset(size)), at.Add(offset(size)))
	}
}

// Bake returns the level.
func (s *Scene) Bake(t testing.TB) *level.Level {
	t.Helper()
	l, err := level.Bake(level.Source{Name: "scene", Faces: s.Faces, HeightFields: s.HeightFields, Fixtures: s.Fixtures})
	if err != nil {
		t.Fatal(err)
	}
	return l
}
