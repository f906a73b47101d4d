package obj

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/label"
)

const (
	corners = "v 0 0 0\nv 0 0 2\nv 1.5 0 2\nv 1.5 0 0\n"
	square  = corners + "f 1 2 3 4\n"
)

var unmoved geom.Vec3d

func quiet(_, _ string) {}

func parse(t *testing.T, text string) level.Source {
	t.Helper()
	source, err := read(strings.NewReader(text), "a.obj", 1, unmoved, quiet)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	a := geom.V(0, 0, 0)
	b := geom.V(0, 0, 2)
	c := geom.V(1.5, 0, 2)
	d := geom.V(1.5, 0, 0)
	want := []level.Face{{Triangle: geom.Triangle{A: a, B: b, C: c}}, {Triangle: geom.Triangle{A: a, B: c, C: d}}}
	for name, text := range map[string]string{
		"plain":            square,
		"triangles":        corners + "f 1 2 3\nf 1 3 4\n",
		"CRLF":             strings.ReplaceAll(square, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(square, "\n", "\r"),
		"byte order mark":  "\ufeff" + square,
		"tabs and padding": " " + strings.NewReplacer(" ", " \t", "\n", " \n\n\t").Replace(square),
		"UTF-16":           utf16Of(square, true),
		"UTF-16 BE":        utf16Of(square, false),
		"a loose edge":     square + "f 1 3\n",
		"a far stray":      square + "v 1e9 0 1e300\nl 1 5\n",
		"no-break spaces":  strings.ReplaceAll(square, " ", "\u00a0"),
		"no last line end": strings.TrimSpace(square),
		"comments":         "# from C:\\levels\\\n" + strings.ReplaceAll(square, "\n", " # caf\xe9\n"),
		"negative indices": corners + "f -4 -3 -2 -1\n",
		"v/vt/vn":          corners + "vt 0 0\nvn 0 1 0\nf 1/1/1 2//1 3/1 4/1/1\n",
		"colours":          strings.ReplaceAll(corners, "\n", " 0.5 0.5 0.5\n") + "f 1 2 3 4\n",
		"weights":          strings.ReplaceAll(corners, "\n", " 1.0\n") + "f 1 2 3 4\n",
		"exponents":        strings.ReplaceAll(square, "1.5", "+15E-1"),
		"continued lines":  corners + "f 1 \\\r\n 2\\\n3 \\ \n4\n",
		"other statements": "mtllib gone.mtl\no Floor\ng a b\ns off\nl 1 2\ncstype bspline\n" + square + "\x1a",
	} {
		// One byte at a time puts the end of the buffer at every place in a line.
		for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			got, err := read(r, "a.obj", 1, unmoved, quiet)
			if diff := cmp.Diff(want, got.Faces); err != nil || diff != "" {
				t.Errorf("%s: %v\n%s", name, err, diff)
			}
		}
	}
}

func TestErrorsNameFileLineAndCause(t *testing.T) {
	for _, c := range []struct{ text, where, cause string }{
		{"", "a.obj:", "no faces"},
		{corners, "a.obj:", "no faces"},
		{"\r\n\r\nv 1,5 0 0", "a.obj:3:", "comma"},
		{"v nan 0 0", "a.obj:1:", "not a finite number"},
		{"v 1e999 0 0", "a.obj:1:", "not a finite number"},
		{"v 1 two 3", "a.obj:1:", `"two" is not a number`},
		{"v 1 \\\n2 3\nv 1 \\\n2", "a.obj:3:", "3 coordinates"},
		{"v 0 0 -1.#IND00", "a.obj:1:", `"-1.#IND00" is not a number`},
		{"v,1,2,3", "a.obj:1:", "needs a space"},
		{corners + "f1 2 3", "a.obj:5:", "needs a space"},
		{square + "v 0 0 50000\nf 1 2 5\n", "a.obj:7:", "50000 m across; give a --scale"},
		{square + "o spawn\nv 1e300 0 0\n", "a.obj:7:", "the level is 1e+30 m across"},
		{"v 5e8 0 0\nv 500000200 0 0\nv 5e8 0 80\nf 1 2 3\n", "a.obj:4:", "over 100000 km from the origin; move the level nearer"},
		{corners + "f 1 2 5", "a.obj:5:", "vertex 5, but only 4"},
		{corners + "f 1 2 -5", "a.obj:5:", "vertex -5"},
		{corners + "f 0 1 2", "a.obj:5:", "count from 1"},
		{corners + "f 1 2 /3", "a.obj:5:", "not a vertex number"},
		{corners + "f 1 2", "a.obj:5:", "3 corners"},
		{corners + "f" + strings.Repeat(" 1", maxCorners+1), "a.obj:5:", "more than 1024 corners"},
		{"\n" + strings.Repeat("x", maxLineBytes+1), "a.obj:2:", "bytes long"},
		{strings.Repeat("x\\\n", maxLineBytes), "a.obj:1:", "bytes long"},
		{strings.Repeat("o spawn\n", level.MaxSpawns+1), "a.obj:4097:", "spawn points"},
		{"V 0 0 0", "a.obj:1:", "lower case"},
		{"v\x00 \x00", "a.obj:", "UTF-16"},
		{"\x00v\x00 ", "a.obj:", "UTF-16"},
		{"glTF\x02\x00\x00\x00", "a.obj:", "glTF"},
		{"\x7fELF\x00\x00", "a.obj:", "binary"},
	} {
		_, err := read(strings.NewReader(c.text), "a.obj", 1, unmoved, quiet)
		if err == nil || !strings.HasPrefix(err.Error(), c.where+" ") || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.40q: got %v, want %s and %q", c.text, err, c.where, c.cause)
		}
	}
}

func TestScaleAppliesBeforeTheLimit(t *testing.T) {
	source, err := read(strings.NewReader("v 0 0 0\nv 50000 0 0\nv 0 0 100\nf 1 2 3"), "a.obj", 0.01, unmoved, quiet)
	if err != nil || source.Faces[0].B != geom.V(500, 0, 0) {
		t.Errorf("got %v, %v", source.Faces, err)
	}
}

func TestConcavePolygonsAreCoveredExactly(t *testing.T) {
	for name, c := range map[string]struct {
		outline [][2]float32
		area    float64
	}{
		"dart":            {[][2]float32{{0, 0}, {2, 1}, {4, 0}, {2, 4}}, 6},
		"U":               {[][2]float32{{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}, 7},
		"corners in line": {[][2]float32{{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}}, 3},
		"hole and slit":   {[][2]float32{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}}, 12},
	} {
		for start := range c.outline {
			for _, mirror := range []float32{1, -1} {
				var polygon []geom.Vec3
				for i := range c.outline {
					p := c.outline[(start+i)%len(c.outline)]
					polygon = append(polygon, geom.V(7, p[0]*mirror, p[1]))
				}
				covered := 0.0
				for _, piece := range new(splitter).split(polygon) {
					covered += area(piece.A, piece.B, piece.C).Length() / 2
				}
				if math.Abs(covered-c.area) > 1e-9 {
					t.Errorf("%s from corner %d, mirror %v: the triangles cover %v, want %v", name, start, mirror, covered, c.area)
				}
			}
		}
	}
}

func TestASpiralOfTheMostCornersIsCoveredInFewTrials(t *testing.T) {
	spiral, want := make([]geom.Vec3, maxCorners), 0.0
	for i := range maxCorners / 2 {
		outward := geom.Direction(geom.Angle(i*1000), 0)
		radiusM := 2 + float32(i)/20
		spiral[i] = outward.Scale(radiusM)
		spiral[maxCorners-1-i] = outward.Scale(radiusM + 1)
	}
	for i := 2; i < maxCorners; i++ {
		want += area(spiral[0], spiral[i-1], spiral[i]).Y
	}
	var s splitter
	covered := 0.0
	for _, piece := range s.split(spiral) {
		covered += area(piece.A, piece.B, piece.C).Length()
	}
	if math.Abs(covered-math.Abs(want)) > 1e-6 || s.trials > 3*maxCorners {
		t.Errorf("the triangles cover %v of %v, after %d trials", covered, want, s.trials)
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	read int
}

func (e *endless) Read(to []byte) (int, error) {
	n := copy(to, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func TestAFileThatNeverEndsIsRefusedInBoundedMemory(t *testing.T) {
	for _, c := range []struct {
		start, repeated, cause string
		maxMiB                 uint64
	}{
		{"", "0123456789", "bytes long", 4},
		{"", "1 \\\n", "bytes long", 8},
		{"", "o spawn\n", "spawn points", 4},
		{"", "g salient_trigger\n", "fixtures", 8},
		{corners + "o salient_door\n", "f" + strings.Repeat(" 1", 1000) + "\n", "more than 4000000 corners", 320},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read(io.MultiReader(strings.NewReader(c.start), &endless{text: c.repeated}), "a.obj", 1, unmoved, quiet)
		runtime.ReadMemStats(&after)
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; err == nil || !strings.Contains(err.Error(), c.cause) || used > c.maxMiB {
			t.Errorf("%.20q: got %v after %d MiB", c.repeated, err, used)
		}
	}
}

func TestMaterialsTakeTheirColoursFromALibraryBesideTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"côte nord.OBJ": "mtllib C:\\art\\my colours.mtl\nmtllib gone.mtl\n" + square +
			"usemtl unused\nusemtl Material #25\nf 1 2 3\nusemtl grey\nf 1 2 3\nusemtl unknown\nf 1 2 3\n",
		"my colours.mtl": "newmtl Material #25\r\n\tKd 1 0.5 0\r\nnewmtl grey\r\nKd 0.2\r\nnewmtl unknown\r\nKd spectral x.rfl\r\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	source, err := Load(filepath.Join(".", "côte nord.OBJ"), 1, quiet)
	want := []level.Surface{
		{Name: "default", Color: label.PlainColor}, {Name: "Material #25", Color: 0xff8000}, {Name: "grey", Color: 0x333333},
		parse(t, "usemtl unknown\n"+square).Surfaces[0],
	}
	if diff := cmp.Diff(want, source.Surfaces); err != nil || diff != "" || source.Name != "côte nord" {
		t.Errorf("%q, %v\n%s", source.Name, err, diff)
	}
}

func TestAColourWithDecimalCommasWarnsOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	const library = "newmtl unused\nKd 0,1\nnewmtl grass\nKd 0,2 0,6 0,1\nnewmtl stone\nKd 0,5\nnewmtl red\nKd 1 0 0\n"
	if err := os.WriteFile("a.mtl", []byte(library), 0o600); err != nil {
		t.Fatal(err)
	}
	var warnings []string
	text := "mtllib a.mtl\nusemtl red\n" + square + "usemtl grass\nf 1 2 3\nusemtl stone\nf 1 2 3\n"
	source, err := read(strings.NewReader(text), "a.obj", 1, unmoved, func(location, text string) { warnings = append(warnings, location+": "+text) })
	if err != nil || source.Surfaces[0].Color != 0xff0000 {
		t.Fatalf("%v, %v", source.Surfaces, err)
	}
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], `a.mtl:4: "grass"`) || !strings.Contains(warnings[0], `"0,2" has a comma`) {
		t.Errorf("got %q", warnings)
	}
}

func TestAnyNumberOfMaterialsWithAnyNamesBakes(t *testing.T) {
	var text strings.Builder
	for i := range 300 {
		fmt.Fprintf(&text, "usemtl %d\xff\x7f%s\nv %d 0 0\nv %[3]d 1 0\nv %[3]d 0 1\nf -1 -2 -3\n", i, strings.Repeat("é", 40), i)
	}
	source := parse(t, text.String())
	if _, err := level.Bake(source); err != nil || source.Surfaces[source.Faces[299].Surface].Name != spareName {
		t.Errorf("got %v, and the surface %v", err, source.Surfaces[source.Faces[299].Surface])
	}
}

func TestMarkersBecomeSpawnsAndAreNotCollision(t *testing.T) {
	source := parse(t, `o Spawn_A.001
v -11 1 -1
v -9 1 1
v -10 3 0
g Spawn_A.001_Material
f 1 2 3
o floor
g default
v 9 0 -1
v 11 0 1
v 10 2 0
g level spawn_b2
f 4 5 6
g default
v 50 50 50
g floor
f 1 2 7
o spawn_bridge
v 0 5 8
o spawn_empty
`)
	want := []level.Spawn{
		{Feet: geom.V(-10, 1, 0), Team: 1}, {Feet: geom.V(10, 0, 0), Team: 2}, {Feet: geom.V(0, 5, 8)},
	}
	want[0].Yaw, _ = geom.Aim(geom.V(15, 0, 4))
	want[1].Yaw, _ = geom.Aim(geom.V(-15, 0, 4))
	if diff := cmp.Diff(want, source.Spawns); diff != "" || len(source.Faces) != 1 {
		t.Errorf("%d faces\n%s", len(source.Faces), diff)
	}
}

func TestAMarkersNameGivesAnyTeamAndASpawnName(t *testing.T) {
	source := parse(t, "v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n"+
		"o spawn_team16_at_North_gate.002\nv 1 0 0\no spawn_b_at_mill\nv 2 0 0\no spawn_c\nv 3 0 0\no Spawn_Team3\nv 4 0 0\n")
	var got []string
	for _, spawn := range source.Spawns {
		got = append(got, fmt.Sprintf("%d %s", spawn.Team, spawn.Name))
	}
	if diff := cmp.Diff([]string{"16 North_gate", "2 mill", "0 ", "3 "}, got); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkRead(b *testing.B) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, "v %d.25 -12.3456789 %d.5\nf %d %d 1\nf 1 %[3]d %d\n", i%1000, i/1000, i+1, i/2+1, i/3+1)
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		if _, err := read(strings.NewReader(text.String()), "a.obj", 1, unmoved, quiet); err != nil {
			b.Fatal(err)
		}
	}
}

func utf16Of(text string, little bool) string {
	order := unicode.BigEndian
	if little {
		order = unicode.LittleEndian
	}
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}
