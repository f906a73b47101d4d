package level_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
)

var v = geom.V

// ball adds a closed, lumpy mesh round the scene's origin.
func ball(s *scene.Scene, radius float32) {
	const rings, sectors = 16, 32
	at := func(ring, sector int) geom.Vec3 {
		if ring == 0 || ring == rings {
			sector = 0
		}
		lump := geom.Random(ring*sectors + sector%sectors)
		direction := geom.Direction(geom.Angle(sector*65536/sectors), geom.Angle(ring*32768/rings)-geom.QuarterTurn)
		return direction.Scale(radius * lump.Between(0.9, 1))
	}
	for ring := range rings {
		for sector := range sectors {
			s.Quad(at(ring, sector), at(ring, sector+1), at(ring+1, sector+1), at(ring+1, sector))
		}
	}
}

func TestNoRaySlipsThroughAClosedMesh(t *testing.T) {
	shapes := map[string]func(s *scene.Scene, size float32){
		"ball": ball,
		"box":  func(s *scene.Scene, size float32) { s.Box(v(-size, -size, -size), v(size, size, size)) },
	}
	for name, shape := range shapes {
		for _, size := range []float32{0.25, 8, 900} {
			for _, s := range []scene.Scene{{}, {Origin: v(1000, 64, -1000)}, {Origin: v(-2711.3, 17.7, 2699.1), Yaw: 7777}} {
				shape(&s, size)
				l, random := s.Bake(t), geom.Random(1)
				cast := func(origin, direction geom.Vec3) {
					_, hit := l.Raycast(origin, direction.Unit(), 4*size)
					if !hit || !l.Blocked(origin, origin.AddScaled(direction.Unit(), 4*size)) {
						t.Fatalf("%s of size %v: the ray from %v along %v got out", name, size, origin, direction)
					}
				}
				for i := range l.TriangleCount() {
					tri := l.Triangle(i)
					for _, edge := range [][2]geom.Vec3{{tri.A, tri.B}, {tri.B, tri.C}, {tri.C, tri.A}} {
						for _, along := range []float32{0, 0.5, random.Float()} {
							point := edge[0].Lerp(edge[1], along)
							inside := s.Origin.AddScaled(v(random.Float(), random.Float(), -random.Float()), size/3)
							cast(s.Origin, point.Sub(s.Origin))
							cast(inside, point.Sub(inside))
							// Along each axis, exactly in line with the point.
							for _, axis := range []geom.Vec3{v(1, 0, 0), v(0, 1, 0), v(0, 0, 1)} {
								out := point.Sub(s.Origin).Dot(axis)
								if origin := point.AddScaled(axis, -out); origin.Sub(s.Origin).Length() < 0.8*size {
									cast(origin, axis.Scale(out))
								}
							}
						}
					}
				}
			}
		}
	}
}

func TestARayGivesDistanceAndFacingNormalFromEitherSide(t *testing.T) {
	var s scene.Scene
	s.Floor(4, 1)
	l := s.Bake(t)
	for _, side := range []float32{1, -1} {
		hit, ok := l.Raycast(v(0.3, 3*side, 0), v(0, -0.6*side, 0.8), 5.001)
		if !ok || math.Abs(float64(hit.DistanceM)-5) > 1e-5 || hit.Normal != v(0, side, 0) {
			t.Errorf("from side %v: %+v, %v", side, hit, ok)
		}
	}
	nan := float32(math.NaN())
	for _, miss := range []struct {
		origin, direction geom.Vec3
		rangeM            float32
	}{{v(0, 1, 0), v(0, -1, 0), 0.99}, {v(0, 1, 0), v(0, 1, 0), 9}, {v(0, 1, 0), v(0, 0, 0), 9}, {v(nan, 1, 0), v(0, -1, 0), 9}, {v(0, 1, 0), v(0, -1, 0), nan}} {
		if hit, ok := l.Raycast(miss.origin, miss.direction, miss.rangeM); ok {
			t.Errorf("%+v hit %+v", miss, hit)
		}
		rays := slices.Repeat([]bvh.Segment{{Origin: v(0, 2, 0), Direction: v(0, -1, 0), Limit: 9}}, 20)
		rays[10] = bvh.Segment{Origin: miss.origin, Direction: miss.direction, Limit: miss.rangeM}
		bvh.Of(l).Shorten(rays)
		if rays[9].Limit != 2 || rays[11].Limit != 2 || math.Float32bits(rays[10].Limit) != math.Float32bits(miss.rangeM) {
			t.Errorf("%+v among others gave %v", miss, rays)
		}
	}
}

// gap measures the distance from a capsule to a level by sampling, sharing no code with it.
func gap(l *level.Level, c level.Capsule) float32 {
	const samples = 150
	least := float32(math.MaxFloat32)
	tri := l.Triangle(0)
	for i := range samples + 1 {
		for j := range samples + 1 - i {
			p := tri.A.AddScaled(tri.B.Sub(tri.A), float32(i)/samples).AddScaled(tri.C.Sub(tri.A), float32(j)/samples).Sub(c.Feet)
			least = min(least, p.Raised(-geom.Clamp(p.Y, c.RadiusM, c.HeightM-c.RadiusM)).Length()-c.RadiusM)
		}
	}
	return least
}

func TestASweepStopsAtTheFirstTouch(t *testing.T) {
	random, hits := geom.Random(1), 0
	for range 400 {
		var s scene.Scene
		s.Rubble(&random, 1, 0.5, 1)
		l := s.Bake(t)
		direction := geom.Direction(random.Angle(), random.Angle())
		start := level.Capsule{Feet: direction.Scale(-9).Add(v(random.Float(), -random.Float(), 0)), RadiusM: 0.35, HeightM: random.Between(0.7, 1.8)}
		at := func(distance float32) level.Capsule {
			return level.Capsule{Feet: start.Feet.AddScaled(direction, distance), RadiusM: start.RadiusM, HeightM: start.HeightM}
		}
		hit, ok := l.Sweep(start, direction, 18)
		free := float32(18)
		if ok {
			hits, free = hits+1, hit.DistanceM
			if g := gap(l, at(free)); g < -1e-4 || g > 0.02 || hit.Normal.Dot(direction) >= 0 {
				t.Fatalf("%+v along %v: %+v leaves a gap of %v", start, direction, hit, g)
			}
		}
		for distance := float32(0); distance < free; distance += 0.02 {
			if l.Overlaps(at(distance)) {
				t.Fatalf("%+v along %v overlaps at %v, before %v", start, direction, distance, free)
			}
		}
		if g := gap(l, at(9)); g < -0.001 && !l.Overlaps(at(9)) || g > 0.02 && l.Overlaps(at(9)) {
			t.Fatalf("%+v has a gap of %v, and Overlaps disagrees", at(9), g)
		}
	}
	if hits < 150 || hits > 380 {
		t.Errorf("%d of 400 sweeps hit", hits)
	}
}

func ExampleLevel_Raycast() {
	floor := geom.Triangle{A: geom.V(-10, 0, 10), B: geom.V(10, 0, 10), C: geom.V(0, 0, -10)}
	l, err := level.Bake(level.Source{Name: "floor", Faces: []level.Face{{Triangle: floor}}})
	if err != nil {
		panic(err)
	}
	hit, ok := l.Raycast(geom.V(0, 2, 0), geom.V(0, -1, 0), 100)
	fmt.Println(ok, hit.DistanceM, hit.Normal.Y)
	// Output: true 2 1
}
