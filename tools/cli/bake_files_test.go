package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
)

// An export is a way to write one level: an L-shaped floor 24 m across, with four boxes on it.
type export struct {
	// move transforms each vertex. face returns the vertex numbers to write for a face, given how many vertices
	// have been written so far.
	move func(geom.Vec3) geom.Vec3
	face func(corners []int, count int) []int
}

func (e export) String() string {
	var text strings.Builder
	count := 0
	prism := func(low, high float32, outline ...[2]float32) {
		n, first := len(outline), count+1
		var faces [][]int
		var top []int
		for i, p := range outline {
			for _, y := range []float32{low, high} {
				v := geom.V(p[0], y, p[1])
				if e.move != nil {
					v = e.move(v)
				}
				fmt.Fprintf(&text, "v %.3f %.3f %.3f\n", v.X, v.Y, v.Z)
			}
			a, b := first+2*i, first+2*((i+1)%n)
			faces = append(faces, []int{a, b, b + 1, a + 1})
			top = append(top, a+1)
			count += 2
		}
		for _, face := range append(faces, top) {
			if e.face != nil {
				face = e.face(face, count)
			}
			fmt.Fprintln(&text, "f", strings.Trim(fmt.Sprint(face), "[]"))
		}
	}
	text.WriteString("o yard\n")
	prism(-1, 0, [2]float32{24, 12}, [2]float32{24, 0}, [2]float32{0, 0}, [2]float32{0, 24}, [2]float32{12, 24}, [2]float32{12, 12})
	for i := range 4 {
		x := float32(2 + 5*i)
		prism(0, 0.5+float32(i), [2]float32{x, 4}, [2]float32{x, 6}, [2]float32{x + 2, 6}, [2]float32{x + 2, 4})
	}
	return text.String()
}

// bakeText returns the map of a level, and the warnings.
func bakeText(t *testing.T, name, text string, flags ...string) (*level.Level, string) {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "mes cartes d'été")
	from := filepath.Join(folder, name)
	to := filepath.Join(folder, "Cour Été.SMAP")
	if err := os.Mkdir(folder, 0o700); err != nil || os.WriteFile(from, []byte(text), 0o600) != nil {
		t.Fatal("cannot write", from)
	}
	status, _, stderr := salient(append([]string{"bake", from, "-o", to}, flags...)...)
	l, err := maps.Open(to, rules.Default())
	if status != 0 || err != nil {
		t.Fatal(stderr, err)
	}
	return l, stderr
}

func replaced(text, pattern, with string) string {
	return regexp.MustCompile("(?m)"+pattern).ReplaceAllString(text, with)
}

func TestAnOBJGivesTheSameMapHoweverItIsSaved(t *testing.T) {
	clean := export{}.String()
	corners := func(form string) string {
		return regexp.MustCompile(`(?m)^f.*`).ReplaceAllStringFunc(clean, func(face string) string { return replaced(face, `\d+`, form) })
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	want, _ := bakeText(t, "côte nord.obj", clean)
	for name, text := range map[string]string{
		"CRLF and a BOM": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR and tabs":    strings.NewReplacer("\n", "\r", " ", "\t").Replace(clean),
		"UTF-16":         wide,
		"negative indices": export{face: func(corners []int, count int) []int {
			for i := range corners {
				corners[i] -= count + 1
			}
			return corners
		}}.String(),
		"v/vt/vn":           "vt 0 0\nvn 0 1 0\n" + corners("$0/1/1"),
		"v//vn":             "vn 0 1 0\n" + corners("$0//1"),
		"continued lines":   corners("\\\n$0"),
		"colours":           replaced(clean, `^v.*`, "$0 0.8 0.2 0.1"),
		"weights":           replaced(clean, `^v.*`, "$0 1.0"),
		"exponents":         replaced(clean, `(\d+)\.(\d+)`, "${1}${2}E-003"),
		"faces twice":       replaced(clean, `^f.*`, "$0\n$0"),
		"degenerate faces":  clean + "f 1 1 1\nf 1 2 1\nf 1 2\n",
		"lines and curves":  clean + "v 9000 0 0\np 1\nl 1 2 -1\nvp 0.5\ncstype bspline\ndeg 3\ncurv 0 1 1 2 3 -1\nparm u 0 1\nend\n",
		"a missing library": "mtllib C:\\Users\\Zoë\\côte nord.mtl\n" + clean,
		"names":             strings.Replace(clean, "o yard", "o Cour d'été #2\ng caf\xe9 du nord\ns off", 1),
	} {
		if got, warnings := bakeText(t, "côte nord.OBJ", text); !bytes.Equal(got.Encode(), want.Encode()) || warnings != "" {
			t.Errorf("%s gives another map, or warns: %s", name, warnings)
		}
	}
}

func TestWindingPlaceAndScaleChangeNothingThatPlayersMeet(t *testing.T) {
	reverse := func(every int) func([]int, int) []int {
		return func(corners []int, _ int) []int {
			if corners[0]/2%every == 0 {
				slices.Reverse(corners)
			}
			return corners
		}
	}
	far := geom.V(4000, -3000, -4000)
	want, _ := bakeText(t, "a.obj", export{}.String())
	for name, c := range map[string]struct {
		export
		offset geom.Vec3
		scale  string
	}{
		"clockwise":     {export{face: reverse(1)}, geom.Vec3{}, "1"},
		"mixed winding": {export{face: reverse(2)}, geom.Vec3{}, "1"},
		"far out":       {export{move: far.Add}, far, "1"},
		"millimetres":   {export{move: func(v geom.Vec3) geom.Vec3 { return v.Scale(1000) }}, geom.Vec3{}, "0.001"},
	} {
		got, warnings := bakeText(t, "a.obj", c.String(), "--scale", c.scale)
		if warnings != "" || len(got.Spawns()) != len(want.Spawns()) {
			t.Errorf("%s: %d spawns, want %d; %s", name, len(got.Spawns()), len(want.Spawns()), warnings)
		}
		for _, spawn := range got.Spawns() {
			if y := spawn.Feet.Y - c.offset.Y; y < 0 || y > 0.01 {
				t.Errorf("%s: a spawn at %v is off the floor", name, spawn.Feet)
			}
		}
		random := geom.Random(1)
		for range 500 {
			from := geom.V(float32(random.Below(96))/4, 5, float32(random.Below(96))/4)
			direction := geom.Direction(random.Angle(), geom.Degrees(random.Between(-80, -20)))
			if off := got.Reach(from.Add(c.offset), direction, 50) - want.Reach(from, direction, 50); max(off, -off) > 0.001 {
				t.Errorf("%s: from %v along %v a ray goes %g m further", name, from, direction, off)
			}
		}
	}
}

func TestWhatLooksLikeAMistakeIsNamedWithItsRemedy(t *testing.T) {
	clean := export{}.String()
	centimetres := func(v geom.Vec3) geom.Vec3 { return v.Scale(100) }
	zUp := func(v geom.Vec3) geom.Vec3 { return geom.V(v.X, -v.Z, v.Y) }
	const spawn = "o spawn\nv 1 0 1\n"
	for want, text := range map[string]string{
		`a.obj: it looks too large, as it is 2400 m across .* give --scale 0.01 `: export{move: centimetres}.String() + spawn,
		`a.obj: it looks to have Z up, .* export it with Y up`:                    export{move: zUp}.String() + spawn,
		`a.obj: its materials get colours by their names, as "a.mtl" cannot be`:   "mtllib a.mtl\nusemtl stone\n" + clean,
		`a.obj:1: a free-form surface has no collision`:                           "surf 0 1 0 1 1 2 3 4\n" + clean,
		`a.obj:\d+: "SpawnRoom" is over 5 m across, .* rename it`:                 clean + "o SpawnRoom\nf 1 3 5\n",
	} {
		if _, warnings := bakeText(t, "a.obj", text); !regexp.MustCompile(`^warning: .*` + want + `.*\n$`).MatchString(warnings) {
			t.Errorf("got %q, want %s", warnings, want)
		}
	}
	for want, text := range map[string]string{
		`a.obj:2: "24,000" has a comma`:  strings.ReplaceAll(clean, ".", ","),
		"24000 m across; give a --scale": export{move: func(v geom.Vec3) geom.Vec3 { return v.Scale(1000) }}.String(),
	} {
		inFolderWith(t, map[string]string{"a.obj": text})
		wantRefusal(t, want, "bake", "a.obj", "-o", "a.smap")
	}
	door := "o salient_door_vault_2s\nv 0 0 0\nv 120 0 0\nv 120 210 10\nv 0 210 10\nf -1 -2 -3 -4\n"
	inFolderWith(t, map[string]string{"a.obj": export{move: centimetres}.String() + door})
	if status, _, stderr := salient("bake", "a.obj", "-o", "a.smap"); status == 0 || !strings.Contains(stderr, "--scale 0.01") {
		t.Errorf("a door in centimetres gave the status %d and %q", status, stderr)
	}
}

func TestALevelFromMapDataBakesWhereItIsToTheMillimetre(t *testing.T) {
	for _, c := range []struct {
		x, z    float64
		origin  geom.Vec3d
		summary string
	}{
		{312_345.678, -250_020.125, geom.Vec3d{X: 312_000, Z: -250_000}, "origin     (312000, 0, -250000)\n"},
		{691_607.861, 5_334_760.393, geom.Vec3d{X: 692_000, Z: 5_335_000}, "so Godot and scripts see it as zero"},
	} {
		vertex := func(x, y, z float64) string { return fmt.Sprintf("v %.3f %.3f %.3f\n", c.x+x, y, c.z+z) }
		text := vertex(0, 520, 0) + vertex(0, 520, 30) + vertex(30, 520, 30) + vertex(30, 520, 0) + "f 1 2 3 4\no spawn\n" + vertex(1.001, 520, 2.002)
		inFolderWith(t, map[string]string{"a.obj": text})
		status, summary, stderr := salient("bake", "a.obj", "-o", "a.smap")
		file, _ := os.ReadFile("a.smap")
		l, err := level.Decode(file)
		if status != 0 || err != nil || l.Origin() != c.origin || !strings.Contains(summary, c.summary) {
			t.Fatal(summary, stderr, err)
		}
		corner := geom.Vec3d{X: c.x, Y: 520, Z: c.z}
		if l.Bounds().Min.Wide().Add(l.Origin()).Sub(corner).Length() > 1e-4 ||
			l.Spawns()[0].Feet.Wide().Add(l.Origin()).Sub(corner).Sub(geom.Vec3d{X: 1.001, Z: 2.002}).Length() > 1e-4 {
			t.Errorf("it is at %v, with a spawn point at %v", l.Bounds(), l.Spawns()[0].Feet)
		}
	}
}
