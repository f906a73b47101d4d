package sceneimport

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

var tilted = []float32{1, 0, 0, 0.01, 1, 0, 0, 0, 1, 0, 0, 0}

func baked(t *testing.T, s *Scene) *level.Level {
	t.Helper()
	l, err := level.Bake(s.Source)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestAHeightMapHasHolesWhereGodotsHas(t *testing.T) {
	for _, hole := range []float32{float32(math.NaN()), math.MaxFloat32} {
		for _, place := range [][]float32{identity, tilted} {
			s := parse(t, one("heights", `,"width":3`, []float32{0, 0, 0, 0, hole, 0, 0, 0, 0}, place))
			if l := baked(t, s); len(l.AppendTriangles(nil, l.Bounds())) != 2 || len(s.Diagnostics) != 0 {
				t.Errorf("got %v and the notes %v", s.Source, s.Diagnostics)
			}
		}
	}
}

func TestAHeightMapIsTheSameGroundAsAFieldOrAsTriangles(t *testing.T) {
	random := geom.Random(1)
	heights := make([]float32, 7*5)
	for i := range heights {
		heights[i] = random.Between(-2, 2)
	}
	for name, c := range map[string]struct {
		place   []float32
		isField bool
	}{
		"scaled unevenly": {[]float32{0.3, 0, 0, 0, 5, 0, 0, 0, 2, 7, 8, 9}, true},
		"turned":          {[]float32{0.8, 0, -0.6, 0, 1, 0, 0.6, 0, 0.8, 0, 0, 0}, true},
		"mirrored":        {[]float32{-1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, true},
		"sheared":         {[]float32{1, 0.5, 0.25, 0, 1, 0, 0, -0.25, 1, 0, 0, 0}, true},
		"tilted":          {tilted, false},
		"upside down":     {[]float32{1, 0, 0, 0, -1, 0, 0, 0, -1, 0, 0, 0}, false},
	} {
		s := parse(t, one("heights", `,"width":7`, heights, c.place))
		l := baked(t, s)
		if len(l.HeightFields()) == 1 != c.isField || l.TriangleCount() != 48 {
			t.Fatalf("%s: it has %d height fields and %d triangles", name, len(l.HeightFields()), l.TriangleCount())
		}
		axis := func(i int) vec { return geom.V(c.place[3*i], c.place[3*i+1], c.place[3*i+2]).Wide() }
		at := transform{axis(0), axis(1), axis(2), axis(3)}
		for want := range (&heightMap{width: 7, depth: 5, heights: heights}).triangles() {
			middle := at.apply(want[0].Add(want[1]).Add(want[2]).Scale(1.0 / 3)).Narrow()
			if !l.Blocked(middle.Raised(0.001), middle.Raised(-0.001)) {
				t.Fatalf("%s: there is no ground at %v", name, middle)
			}
		}
	}
}

// instanced returns a collection of one shape in several places. rest is further JSON for the whole.
func instanced(kind, fields, rest string, numbers []float32, places ...geom.Vec3) []byte {
	size := 48 * len(places)
	content := fmt.Appendf(nil, `%s{"shapes":[{"kind":%q,"numbers":[%d,%d]%s}],"surfaces":[{}],"parts":[{"path":"A/B","places":[0,%d]}]%s}`+"\n",
		format, kind, size, size+4*len(numbers), fields, size, rest)
	for _, p := range places {
		content, _ = binary.Append(content, binary.LittleEndian, append(identity[:9:9], p.X, p.Y, p.Z))
	}
	content, _ = binary.Append(content, binary.LittleEndian, numbers)
	return content
}

func TestChunksThatRoundingSetApartShareTheirEdge(t *testing.T) {
	const side, chunks = 9, 3
	random := geom.Random(1)
	for trial := range 200 {
		sin, cos := (random.Angle() * geom.Angle(min(trial%5, 1))).SinCos()
		across, down := geom.V(cos, 0, -sin).Scale(0.7), geom.V(sin, 0, cos).Scale([2]float32{0.7, -1.3}[trial%2])
		first := geom.V(random.Between(-1, 1), 0, random.Between(-1, 1)).Scale([4]float32{0, 30, 3000, 200_000}[trial/2%4])
		places := make([]geom.Vec3, chunks*chunks)
		for i := range places {
			places[i] = first.Wide().AddScaled(across.Wide(), float64(i%chunks*(side-1))).AddScaled(down.Wide(), float64(i/chunks*(side-1))).Narrow()
		}
		content := instanced("heights", `,"width":9`, "", make([]float32, side*side), places...)
		upright, _ := binary.Append(nil, binary.LittleEndian, identity[:9])
		turned, _ := binary.Append(nil, binary.LittleEndian, []geom.Vec3{across, {Y: 1}, down})
		points := map[geom.Vec3]bool{}
		for _, f := range baked(t, parse(t, bytes.ReplaceAll(content, upright, turned))).HeightFields() {
			for i := range f.Heights {
				points[f.Vertex(i%side, i/side)] = true
			}
		}
		if want := chunks*(side-1) + 1; len(points) != want*want {
			t.Fatalf("chunks at %v along %v and %v have %d samples, want %d", first, across, down, len(points), want*want)
		}
	}
}

func TestHeightMapsPastTheLimitOnFieldsBecomeTriangles(t *testing.T) {
	var places []geom.Vec3
	for i := range level.MaxHeightFields + 3 {
		places = append(places, geom.V(float32(i), 0, 0))
	}
	if l := baked(t, parse(t, instanced("heights", `,"width":2`, "", make([]float32, 4), places...))); l.MeshTriangleCount() != 6 {
		t.Errorf("it has %d triangles beside %d fields", l.MeshTriangleCount(), len(l.HeightFields()))
	}
}

func TestAHeightMapThatCanBeNeitherIsRefusedWithTheWayOut(t *testing.T) {
	content := one("heights", `,"width":3`, make([]float32, 9), tilted)
	f := file{Shapes: []shape{{Kind: "heights", Width: 3, Numbers: span{48, 84}}}, Surfaces: make([]level.Surface, 1), numbers: content[len(content)-84:]}
	f.Parts = []part{{Path: "Hills", Transforms: span{0, 48}}}
	s := Scene{examined: maxExamined - 7, scale: 1}
	if err := s.addParts(&f); err == nil || !strings.HasPrefix(err.Error(), "Hills: ") || !strings.HasSuffix(err.Error(), "turn it only about Y") {
		t.Errorf("got %v", err)
	}
}

func TestASceneIsBakedWhereverItLies(t *testing.T) {
	const markers = `,"markers":[{"kind":"spawn","at":{"x":%[1]v,"y":1,"z":-7}},` +
		`{"kind":"trigger","at":{"x":%[1]v},"size":{"x":1,"y":1,"z":1},"values":[{"name":"a","kind":3,"vector":{"x":%[1]v}},{"name":"b","kind":4,"vector":{"x":5}}]}]`
	for _, c := range []struct {
		places  []geom.Vec3
		originX float64
		warning string
	}{
		{[]geom.Vec3{{X: 4000}, {X: -4000}}, 0, ""},
		{[]geom.Vec3{{X: 300_100}}, 300_000, ""},
		{[]geom.Vec3{{X: 100}, {X: 8100}}, 4100, ""},
		{[]geom.Vec3{{X: 100}, {X: 9000}}, 0, "not within 4096 m of the origin"},
		{[]geom.Vec3{{X: -700_200}, {}}, -700_000, "not within 4096 m of (-700000, 0, 0)"},
	} {
		x := c.places[0].X
		s := parse(t, instanced("box", "", fmt.Sprintf(markers, x), []float32{2, 2, 2}, c.places...))
		l, inMap := baked(t, s), x-float32(c.originX)
		values := l.Fixtures().Triggers[0].Values
		if l.Origin() != (vec{X: c.originX}) || l.Spawns()[0].Feet != geom.V(inMap, 1, -7) || values[0].Vector.X != inMap || values[1].Vector.X != 5 ||
			l.Reach(geom.V(inMap, 5, 0), geom.V(0, -1, 0), 9) != 4 {
			t.Errorf("%v: the origin is %v, with %v and %v", c.places, l.Origin(), l.Spawns(), values)
		}
		if notes := fmt.Sprint(s.Diagnostics); !strings.Contains(notes, c.warning) || c.warning == "" && len(s.Diagnostics) > 0 {
			t.Errorf("%v: the notes are %s", c.places, notes)
		}
	}
	far := instanced("box", "", `,"gltf":false`, []float32{2, 2, 2}, geom.V(5e6, 0, 0))
	if _, err := Parse(far, 1); err == nil || !strings.Contains(err.Error(), "move it to within 1000 km") {
		t.Errorf("a scene that Godot cannot draw gave %v", err)
	}
	if s := parse(t, bytes.Replace(far, []byte("false"), []byte("true"), 1)); s.Origin.X != 5e6 {
		t.Errorf("a glTF file has the origin %v", s.Origin)
	}
}

func TestACellTakesTheTextureThatWeighsMost(t *testing.T) {
	h := heightMap{width: 4, depth: 2, heights: make([]float32, 8)}
	rest := make(array, 4*5)
	h.paintSplats(slices.Concat(array{200, 55, 0, 0, 0, 0, 9, 0, 0, 0, 0, 100}, rest, array{0, 0, 0, 0, 0, 0, 0, 0, 0, 155, 0, 0}, rest))
	if !slices.Equal(h.cellSurfaces, []uint8{0, 2, 5}) {
		t.Errorf("splat maps give %v", h.cellSurfaces)
	}
	h.paintIndexed(slices.Repeat(array{7, 8, 9, 0}, 8), append(array{200, 0, 0, 0, 50, 150, 0, 0, 60, 60, 0, 0}, rest...))
	if !slices.Equal(h.cellSurfaces, []uint8{7, 8, 9}) {
		t.Errorf("an index map gives %v", h.cellSurfaces)
	}
}
