package level_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
)

var hole = float32(math.NaN())

// grounds returns height fields of every placement and kind, by name.
func grounds(t *testing.T) map[string]*level.Level {
	random := geom.Random(7)
	holed := func(x, z float32) float32 {
		if random.Below(20) == 0 || x > 3 && x < 30 && z > 0 {
			return hole
		}
		return scene.Hills(x, z)
	}
	levels := map[string]*level.Level{}
	add := func(name string, s scene.Scene, half, cell float32, height func(x, z float32) float32, change func(*scene.Scene)) {
		s.HeightField(half, cell, height)
		if change != nil {
			change(&s)
		}
		levels[name] = s.Bake(t)
	}
	flat := func(_, _ float32) float32 { return 0 }
	add("hills", scene.Scene{}, 64, 1, scene.Hills, nil)
	add("one cell", scene.Scene{}, 1000, 2000, scene.Hills, nil)
	add("flat", scene.Scene{}, 16, 1, flat, nil)
	add("holes", scene.Scene{}, 37, 1, holed, nil)
	add("spikes", scene.Scene{}, 2, 0.0625, func(_, _ float32) float32 { return random.Between(-30, 30) }, nil)
	add("turned and far out", scene.Scene{Origin: v(-3911.3, 3017.7, 3899.1), Yaw: 7777}, 28, 0.7, holed, nil)
	add("mirrored and sheared", scene.Scene{}, 900, 20, scene.Hills, func(s *scene.Scene) {
		s.HeightFields[0].RowStep = geom.Vec3d{X: 9.1, Z: -3.3}
	})
	add("chunks under rubble", scene.Scene{}, 8, 1, flat, func(s *scene.Scene) {
		s.Rubble(&random, 200, 24, 2)
		for i := 1; i < 9; i++ {
			s.Origin = v(float32(i%3*16), 0, float32(i/3*16))
			s.HeightField(8, 1, func(x, z float32) float32 { return scene.Hills(x+s.Origin.X, z+s.Origin.Z) / 9 })
		}
	})
	return levels
}

func asTriangles(t testing.TB, l *level.Level) *level.Level {
	t.Helper()
	mesh, err := scene.AsTriangles(l)
	if err != nil {
		t.Fatal(err)
	}
	return mesh
}

// aimedRay returns a ray at a corner, an edge or the face of a random triangle. Some run along an axis or a diagonal of
// the grid, or graze the ground.
func aimedRay(l *level.Level, random *geom.Random) bvh.Segment {
	t := l.Triangle(random.Below(l.TriangleCount()))
	target := [4]geom.Vec3{t.A, t.A.Lerp(t.B, 0.5), t.B.Lerp(t.C, random.Float()), t.A.Lerp(t.B.Lerp(t.C, 0.3), 0.6)}[random.Below(4)]
	direction := [5]geom.Vec3{
		geom.Direction(random.Angle(), random.Angle()), geom.Direction(random.Angle(), geom.Degrees(random.Between(-9, 9))),
		v(0, -1, 0), v(float32(random.Below(3)-1), -0.25, float32(random.Below(3)-1)), v(1, 0, 0),
	}[random.Below(5)]
	before := [3]float32{0.5, 8, 200}[random.Below(3)]
	return bvh.Segment{Origin: target.AddScaled(direction, -before), Direction: direction, Limit: before * random.Between(0.8, 3)}
}

func TestAHeightFieldStopsRaysExactlyAsItsTrianglesWould(t *testing.T) {
	for name, l := range grounds(t) {
		mesh, space := asTriangles(t, l), solid.NewSpace(l)
		random, hits := geom.Random(1), 0
		var hint uint32
		const rays = 30_000
		for range rays {
			r := aimedRay(l, &random)
			got, hit := l.Raycast(r.Origin, r.Direction, r.Limit)
			want, wantHit := mesh.Raycast(r.Origin, r.Direction, r.Limit)
			// Two triangles at the same distance may come in either order. In a triangle's own plane, a ray meets it
			// nowhere in particular.
			sameFace := hit && wantHit && l.Triangle(got.Triangle) == mesh.Triangle(want.Triangle)
			if hit != wantHit || got.DistanceM != want.DistanceM || sameFace && got.Normal != want.Normal {
				if isAlong := func(h level.Hit, ok bool) bool { return ok && h.Normal.Dot(r.Direction) > -1e-3 }; isAlong(got, hit) || isAlong(want, wantHit) {
					continue
				}
				t.Fatalf("%s: %+v gives %+v, and as triangles %+v", name, r, got, want)
			}
			batch := []bvh.Segment{r}
			space.Shorten(batch)
			if reach := l.Reach(r.Origin, r.Direction, r.Limit); reach != batch[0].Limit || hit && reach != got.DistanceM {
				t.Fatalf("%s: %+v reaches %v alone and %v in a batch, and hits %+v", name, r, reach, batch[0].Limit, got)
			}
			end := r.Origin.AddScaled(r.Direction, r.Limit)
			blocked := mesh.Blocked(r.Origin, end)
			wild := uint32(random.Uint64())
			if l.Blocked(r.Origin, end) != blocked || l.BlockedBy(r.Origin, end, &hint) != blocked ||
				l.BlockedBy(r.Origin, end, &hint) != blocked || l.BlockedBy(r.Origin, end, &wild) != blocked {
				t.Fatalf("%s: %+v should be blocked: %v", name, r, blocked)
			}
			if hit {
				hits++
			}
		}
		if hits < rays/3 {
			t.Errorf("%s: only %d rays hit", name, hits)
		}
	}
}

func TestACapsuleMeetsAHeightFieldAsItWouldItsTriangles(t *testing.T) {
	for name, l := range grounds(t) {
		mesh, space := asTriangles(t, l), solid.NewSpace(l)
		random, overlaps := geom.Random(2), 0
		var probe solid.Probe
		for range 300 {
			at := l.Triangle(random.Below(l.TriangleCount())).A.AddScaled(geom.Direction(random.Angle(), random.Angle()), 0.5)
			c := level.Capsule{Feet: at, RadiusM: 0.35, HeightM: 1.8}
			want := mesh.Overlaps(c)
			if l.Overlaps(c) != want || probe.Fits(space, c) == want {
				t.Fatalf("%s: %+v should overlap: %v", name, c, want)
			}
			if want {
				overlaps++
				continue
			}
			direction := geom.Direction(random.Angle(), geom.Degrees(random.Between(-90, 0)))
			got, _ := l.Sweep(c, direction, 6)
			wantHit, _ := mesh.Sweep(c, direction, 6)
			if math.Abs(float64(got.DistanceM-wantHit.DistanceM)) > 1e-4 {
				t.Fatalf("%s: %+v along %v gives %+v, and as triangles %+v", name, c, direction, got, wantHit)
			}
		}
		if overlaps == 0 {
			t.Errorf("%s: no capsule overlapped", name)
		}
	}
}

func TestNoRaySlipsThroughAHeightFieldOrBetweenTwo(t *testing.T) {
	for _, s := range []scene.Scene{{}, {Origin: v(-2711, 17.7, 2699)}} {
		middle := s.Origin
		for i := range 4 {
			shift := v(float32(i%2*16-8), 0, float32(i/2*16-8))
			s.Origin = middle.Add(shift)
			s.HeightField(8, 0.5, func(x, z float32) float32 { return scene.Hills(x+shift.X, z+shift.Z) })
		}
		l, random := s.Bake(t), geom.Random(3)
		for i := range l.TriangleCount() {
			tri := l.Triangle(i)
			for _, point := range []geom.Vec3{tri.A, tri.A.Lerp(tri.B, 0.5), tri.B.Lerp(tri.C, random.Float()), tri.C.Lerp(tri.A, random.Float())} {
				for _, direction := range []geom.Vec3{v(0, -1, 0), v(0, 1, 0), v(random.Between(-0.4, 0.4), -1, random.Between(-0.4, 0.4))} {
					if point.Sub(middle).Flat().Within(15.9) && !l.Blocked(point.AddScaled(direction, -9), point.AddScaled(direction, 9)) {
						t.Fatalf("the ray through %v along %v got past", point, direction)
					}
				}
			}
		}
	}
}

func TestAHoleRemovesTheTrianglesThatTouchItAndCellsHaveSurfaces(t *testing.T) {
	l := bake(t, level.Source{
		Surfaces: []level.Surface{{Name: "grass"}, {Name: "mud"}, {Name: "rock"}},
		HeightFields: []level.HeightField{{
			Columns: 3, Rows: 2, ColumnStep: geom.Vec3d{X: 1}, RowStep: geom.Vec3d{Z: 1},
			Heights: []float32{hole, 0, 0, 0, 0, 4}, Surfaces: []uint8{1, 2},
		}},
	})
	for _, c := range []struct {
		x, z, y float32
		surface string
	}{{0.25, 0.25, 0, ""}, {0.75, 0.75, 0, "mud"}, {1.25, 0.5, 0, "rock"}, {1.75, 0.75, 2, "rock"}} {
		hit, ok := l.Raycast(v(c.x, 8, c.z), v(0, -1, 0), 20)
		if ok != (c.surface != "") || ok && (hit.DistanceM != 8-c.y || l.Surface(hit.Triangle).Name != c.surface || l.Triangle(hit.Triangle).Normal().Y <= 0) {
			t.Errorf("%+v: %+v, %v", c, hit, ok)
		}
	}
	if got := l.AppendTriangles(nil, l.Bounds().Grown(1e9)); !slices.Equal(got, []uint32{1, 2, 3}) {
		t.Errorf("the triangles are %v", got)
	}
}

func TestAHeightFieldIsSavedWhole(t *testing.T) {
	levels := grounds(t)
	var s scene.Scene
	s.HeightField(4, 1, func(x, z float32) float32 { return float32(int(x+z+8)%2*2-1) * level.MaxCoordinateM })
	levels["from the lowest to the highest"] = s.Bake(t)
	for name, l := range levels {
		file := l.Encode()
		again, err := level.Decode(file)
		if err != nil || !bytes.Equal(again.Encode(), file) || again.TriangleCount() != l.TriangleCount() || again.Bounds() != l.Bounds() {
			t.Fatalf("%s: it differs: %v", name, err)
		}
		for i := range l.TriangleCount() {
			if again.Triangle(i) != l.Triangle(i) {
				t.Fatalf("%s: triangle %d is %v, and was %v", name, i, again.Triangle(i), l.Triangle(i))
			}
		}
	}
	if size := len(levels["hills"].Encode()); size > 129*129*11/8 {
		t.Errorf("rough hills take %d bytes, which is over 11 bits a sample", size)
	}
}

func TestAHeightFieldPastALimitIsRefusedWithTheCause(t *testing.T) {
	type fields = *[]level.HeightField
	for cause, change := range map[string]func(fields){
		"1 by 3 samples":            func(f fields) { (*f)[0].Columns = 1 },
		"8 heights for 3 by 3":      func(f fields) { (*f)[0].Heights = make([]float32, 8) },
		"2 surfaces for 4 cells":    func(f fields) { (*f)[0].Surfaces = []uint8{0, 0} },
		"has surface 1":             func(f fields) { (*f)[0].Surfaces = []uint8{0, 0, 1, 0} },
		"a Y of zero":               func(f fields) { (*f)[0].RowStep.Y = 1 },
		"cells are 0.005 m wide":    func(f fields) { (*f)[0].RowStep.Z = 0.005 },
		"cells are NaN m wide":      func(f fields) { (*f)[0].RowStep.Z = math.NaN() },
		"nothing but holes":         func(f fields) { (*f)[0].Heights = slices.Repeat([]float32{hole}, 9) },
		"to (1, +Inf, 1), and must": func(f fields) { (*f)[0].Heights[4] = float32(math.Inf(1)) },
		"to (4097, 0, 1), and must": func(f fields) { (*f)[0].Corner.X = 4095 },
		"its corner is at (NaN":     func(f fields) { (*f)[0].Corner.X = math.NaN() },
		"1025 height fields":        func(f fields) { *f = slices.Repeat(*f, 1025) },
		"across one cubic metre": func(f fields) {
			(*f)[0].Columns, (*f)[0].Rows = 21, 21
			(*f)[0].ColumnStep.X, (*f)[0].RowStep.Z = 0.02, 0.02
			(*f)[0].Heights = make([]float32, 21*21)
			*f = slices.Repeat(*f, 200)
		},
	} {
		var s scene.Scene
		s.HeightField(1, 1, func(_, _ float32) float32 { return 0 })
		change(&s.HeightFields)
		if _, err := level.Bake(level.Source{HeightFields: s.HeightFields}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v; want %q", err, cause)
		}
	}
}
