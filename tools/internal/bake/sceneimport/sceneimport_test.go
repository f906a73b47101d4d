package sceneimport

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/level"
)

var identity = []float32{1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}

// one returns a collection of one instance of one shape. fields is further JSON for the shape.
func one(kind, fields string, numbers, place []float32) []byte {
	content := fmt.Appendf(nil, `%s{"shapes":[{"kind":%q,"numbers":[48,%d]%s}],"surfaces":[{}],"parts":[{"path":"A/B","places":[0,48]}]}`+"\n",
		format, kind, 48+4*len(numbers), fields)
	content, _ = binary.Append(content, binary.LittleEndian, append(place[:12:12], numbers...))
	return content
}

func parse(t *testing.T, content []byte) *Scene {
	t.Helper()
	s, err := Parse(content, 1)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestABallsFacetsFaceOutAndSagNoMoreThanStated(t *testing.T) {
	for _, radius := range []float32{0.05, 0.5, 3, 50} {
		for _, mirror := range []float32{1, -1} {
			place := []float32{mirror * radius, 0, 0, 0, radius, 0, 0, 0, radius, 0, 0, 0}
			for _, face := range parse(t, one("capsule", "", []float32{2, 2, 2}, place)).Faces {
				a := face.A.Wide()
				b := face.B.Wide()
				c := face.C.Wide()
				if sag := float64(radius) - b.Sub(a).Cross(c.Sub(a)).Unit().Dot(a); sag < 0 || sag > 0.008 {
					t.Fatalf("at a radius of %g m, %v lies %g m inside", radius, face, sag)
				}
			}
		}
	}
}

func TestSurfacesBeyondTheLimitShareTheLast(t *testing.T) {
	var s Scene
	for color := range uint32(300) {
		if got := s.surface(level.Surface{Color: color}); uint32(got) != min(color, 255) {
			t.Fatalf("colour %d is surface %d", color, got)
		}
	}
	if s.surface(level.Surface{Color: 7}) != 7 || s.Surfaces[255].Name != "other" {
		t.Errorf("the surfaces are %v", s.Surfaces)
	}
}

func TestADamagedCollectionIsRefused(t *testing.T) {
	whole := one("triangles", "", []float32{0, 0, 0, 1, 0, 0, 0, 0, 1}, identity)
	parse(t, whole)
	for length := range whole {
		if _, err := Parse(whole[:length], 1); err == nil {
			t.Fatalf("the first %d bytes were taken", length)
		}
	}
	for _, change := range [][2]string{
		{"collection 1", "collection 2"}, {"triangles", "torus"}, {"[48,", "[-4,"}, {`"places"`, `"shape":1,"places"`},
		{`"places"`, `"surface":-1,"places"`}, {`"kind"`, `"indices":[0,12],"kind"`},
	} {
		if _, err := Parse([]byte(strings.Replace(string(whole), change[0], change[1], 1)), 1); err == nil {
			t.Errorf("%s was taken", change[1])
		}
	}
}

func TestASceneIsRefusedBeforeItCostsFarMoreThanItsSize(t *testing.T) {
	content := one("heights", `,"width":3`, slices.Repeat([]float32{float32(math.NaN())}, 9), identity)
	if _, err := Parse(bytes.Replace(content, []byte(`"parts":[`), []byte(`"parts":[{"places":[0,48]},`), 1), 1); !errors.Is(err, errDamaged) {
		t.Errorf("arrays that overlap gave %v", err)
	}
	wordy := []byte(format + `{"markers":[` + strings.Repeat("{},", maxValues+1) + "{}]}")
	if allocations := testing.AllocsPerRun(1, func() {
		if _, err := Parse(wordy, 1); err == nil || !strings.Contains(err.Error(), "the limit is 4000000") {
			t.Errorf("too many values gave %v", err)
		}
	}); allocations > 20 {
		t.Errorf("too many values took %v allocations", allocations)
	}

	// Holes add no faces, but still count towards the limit on work.
	f := file{Shapes: []shape{{Kind: "heights", Width: 3, Numbers: span{48, 84}}}, Surfaces: make([]level.Surface, 1), numbers: content[len(content)-84:]}
	f.Parts = []part{{Path: "Hills", Transforms: span{0, 48}}}
	s := Scene{examined: maxExamined - 7, scale: 1}
	if err := s.addParts(&f); err == nil || !strings.HasPrefix(err.Error(), "Hills: it has too many cells to bake as triangles") {
		t.Errorf("got %v", err)
	}
}
