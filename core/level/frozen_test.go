package level_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/schema"
)

// frozen lists the files in testdata that every later version must open. Never write one again: a new
// field or version gets a new file.
var frozen = []struct {
	name, sha256 string
	source       level.Source
}{
	{"version1.smap", "d549be2c5d27fdac0d1f24e27601c780775591553a245446afc01debb3a52e9d", sample()},
	{"version1-fixtures.smap", "1a2689594542b3ab7c606a5c6d2da0b2885fd4537774a5515e5d711245411b03", furnished()},
	{"version1-sectors.smap", "5bf84bc4eb8aecf48f2c00224b89d7de614a3f08b9f56bf4c4d89b7d0589cd4f", contested()},
	{"version1-spawns.smap", "942e19054dd4fd3e433b07b78c2144892020dd0293ae5766c0df65f4a04a0cd1", named()},
	{"version2.smap", "68e665b13a68d5643a70af3dbebf733f47b411dab277b29216ce94954113a184", landscaped()},
}

// sample is what testdata/version1.smap was baked from.
func sample() level.Source {
	var s scene.Scene
	s.Floor(4, 1)
	s.Box(v(1, 0, 1), v(2, 1.5, 3))
	for i := range s.Faces[128:] {
		s.Faces[128+i].Surface = 1
	}
	return level.Source{
		Name: "Hof am Fluß", Faces: s.Faces,
		Surfaces: []level.Surface{{Name: "grass", Color: 0x336622}, {Name: "crate", Color: 0x996633}},
		Spawns:   []level.Spawn{{Feet: v(-3, 0, 0), Yaw: 49152, Team: 1}, {Feet: v(3, 0, 0), Yaw: 16384, Team: 2}, {}},
	}
}

// furnished is what testdata/version1-fixtures.smap was baked from. No two fields of a fixture
// have the same value, so that a swap shows.
func furnished() level.Source {
	s := sample()
	s.Fixtures = level.Fixtures{
		Ladders:  []level.Ladder{{Foot: v(1, 0, 2), Yaw: 49152, HeightM: 1.5, WidthM: 0.75}},
		Triggers: []level.Trigger{{Name: "Tor", Block: level.Block{Center: v(-1, 2, 3), Half: v(4, 5, 6), Yaw: 7}}},
		Movers: []level.Mover{{
			Name: "Brücke", Block: level.Block{Center: v(-2, 0.5, 1), Half: v(1.5, 0.125, 2), Yaw: 900}, Color: 0x123456,
			Travel: v(0.25, 3, -1), Hinge: v(0.375, -0.125, 1.75), SwingDeg: -20, TiltDeg: 65, Seconds: 4, Usable: true, PauseS: 2.5,
		}},
		Destructibles: []level.Destructible{{
			Name: "Mauer", Block: level.Block{Center: v(0, 1, -3), Half: v(2, 0.75, 0.25), Yaw: 60000}, Color: 0x654321, Health: 300,
		}},
		Vehicles: []level.VehicleSpawn{{Vehicle: "jeep", Ground: v(-2.5, 0, -2), Yaw: 16384}},
	}
	return s
}

// named is what testdata/version1-spawns.smap was baked from.
func named() level.Source {
	s := sample()
	s.Spawns[0].Name = "Tor am Fluß"
	s.Spawns = append(s.Spawns, level.Spawn{Feet: v(0, 0, -2), Team: level.MaxTeams, Name: "mill"})
	return s
}

// contested is what testdata/version1-sectors.smap was baked from.
func contested() level.Source {
	s := furnished()
	s.Fixtures.Sectors = []level.Sector{{Name: "Mühle", Order: 9, Block: level.Block{Center: v(1, 2, -3), Half: v(6, 5, 4), Yaw: 77}}}
	return s
}

// landscaped is what testdata/version2.smap was baked from. That file also has frozenNavigation.
func landscaped() level.Source {
	s := contested()
	s.Origin = geom.Vec3d{X: 512_000, Y: -20, Z: 5_403_000}
	s.Fixtures.Waters = []level.Water{{Name: "Teich", Block: level.Block{Center: v(9, -2, 8), Half: v(7, 1, 5), Yaw: 123}, Color: 0x2468ac}}
	s.Fixtures.Triggers[0].Values = []level.Value{
		{Name: "exit", Kind: level.PointValue, Vector: v(1, 2, 3)}, {Name: "item", Kind: level.TextValue, Text: "Schlüssel"},
		{Name: "once", Kind: level.BoolValue, Number: 1}, {Name: "push", Kind: level.VectorValue, Vector: v(-4, 9000, 6)},
		{Name: "seconds", Number: 0.1},
	}
	ground := level.HeightField{
		Columns: 11, Rows: 6, Corner: geom.Vec3d{X: 5, Z: -7}, ColumnStep: geom.Vec3d{X: 1.5, Z: 0.25}, RowStep: geom.Vec3d{X: -0.125, Z: 2},
	}
	for i := range ground.Columns * ground.Rows {
		ground.Heights = append(ground.Heights, float32(i*i%37)/16-float32(i%7)/4096)
	}
	ground.Heights[25] = hole
	for i := range 10 * 5 {
		ground.Surfaces = append(ground.Surfaces, uint8(i%3%2))
	}
	s.HeightFields = []level.HeightField{ground}
	return s
}

const frozenNavigation = "any bytes"

func TestTheFrozenMapOfVersion2KeepsItsNavigationMesh(t *testing.T) {
	l, err := level.Decode(readFrozen(t, "version2.smap"))
	if err != nil || string(l.Navigation()) != frozenNavigation {
		t.Errorf("it is lost: %v", err)
	}
}

func readFrozen(t *testing.T, name string) []byte {
	t.Helper()
	file, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestEveryFrozenMapOpensWhole(t *testing.T) {
	for _, f := range frozen {
		t.Run(f.name, func(t *testing.T) {
			file := readFrozen(t, f.name)
			if fmt.Sprintf("%x", sha256.Sum256(file)) != f.sha256 {
				t.Fatal("the file has changed; restore it")
			}
			checkWhole(t, file, f.source)
			checkWhole(t, bake(t, f.source).Encode(), f.source)
		})
	}
}

func checkWhole(t *testing.T, file []byte, want level.Source) {
	t.Helper()
	l, err := level.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.Fixtures, *l.Fixtures()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(want.HeightFields, l.HeightFields(), cmpopts.EquateNaNs()); diff != "" || l.Origin() != want.Origin {
		t.Error(diff, l.Origin())
	}
	if l.Name() != want.Name || !slices.Equal(l.Spawns(), want.Spawns) || l.MeshTriangleCount() != len(want.Faces) {
		t.Errorf("%q has %d triangles and spawns %v", l.Name(), l.TriangleCount(), l.Spawns())
	}
	for _, face := range want.Faces {
		middle := face.A.Add(face.B).Add(face.C).Scale(1.0 / 3)
		normal := face.Normal()
		found := false
		for i := range l.TriangleCount() {
			found = found || l.Triangle(i) == face.Triangle && l.Surface(i) == want.Surfaces[face.Surface]
		}
		if !found || !l.Blocked(middle.AddScaled(normal, 0.01), middle.AddScaled(normal, -0.01)) {
			t.Errorf("%v is missing, or stops no ray", face)
		}
	}
}

// A map's hash names it to clients and in replays, so a new field must take no bytes where it is unused.
func TestAFrozenMapIsSavedWithTheSameBytes(t *testing.T) {
	for _, f := range frozen[1:] { // the first lacks lists that are now always written
		file := readFrozen(t, f.name)
		if l, err := level.Decode(file); err != nil || !bytes.Equal(l.Encode(), file) {
			t.Errorf("%s: the bytes differ: %v", f.name, err)
		}
	}
}

func TestTheFrozenMapsUseEveryFieldAndTheCurrentVersion(t *testing.T) {
	used := map[string]bool{}
	var walk func(path string, value reflect.Value)
	walk = func(path string, value reflect.Value) {
		used[path] = used[path] || !value.IsZero()
		if value.Kind() == reflect.Slice {
			for _, item := range value.Seq2() {
				walk(path, item)
			}
		} else if value.Kind() == reflect.Struct {
			for field, inner := range value.Fields() {
				walk(path+"."+field.Name, inner)
			}
		}
	}
	for _, f := range frozen {
		walk("Source", reflect.ValueOf(f.source))
		current := schema.GetRootAsMap(readFrozen(t, f.name), 0).Version() == schema.MapVersionCurrent
		used["the current version"] = used["the current version"] || current
	}
	for path, isUsed := range used {
		// One axis of a vector may be zero.
		if !isUsed && !slices.Contains([]string{".X", ".Y", ".Z"}, path[len(path)-2:]) {
			t.Errorf("no frozen map has %s; add one that does", path)
		}
	}
}

func TestANewerMapIsRefusedWithBothVersions(t *testing.T) {
	file := bake(t, sample()).Encode()
	schema.GetRootAsMap(file, 0).MutateVersion(schema.MapVersionCurrent + 1)
	want := fmt.Sprintf("format version %d, and this build reads up to version %d; update", schema.MapVersionCurrent+1, schema.MapVersionCurrent)
	if _, err := level.Decode(resealed(file)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}
