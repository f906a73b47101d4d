package level_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
)

func bake(t *testing.T, source level.Source) *level.Level {
	t.Helper()
	l, err := level.Bake(source)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestEncodingALoadedMapGivesTheSameFile(t *testing.T) {
	file := bake(t, furnished()).Encode()
	if l, err := level.Decode(file); err != nil || !bytes.Equal(l.Encode(), file) {
		t.Errorf("the file changed (%v)", err)
	}
}

func resealed(file []byte) []byte {
	body := slices.Clone(file[:len(file)-4])
	return binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body))
}

func TestABrokenFileIsAnErrorAndNeverAPanic(t *testing.T) {
	file := bake(t, landscaped()).Encode()
	for length := range file {
		if _, err := level.Decode(file[:length]); err == nil {
			t.Fatalf("the first %d bytes loaded", length)
		}
	}
	refused := 0
	for i := range len(file) - 4 {
		for _, flip := range []byte{0x01, 0x80, 0xff} {
			changed := slices.Clone(file)
			changed[i] ^= flip
			if _, err := level.Decode(changed); err == nil {
				t.Fatalf("a change in byte %d loaded", i)
			}
			// A right checksum is no reason to trust a file. What does load must be safe to use.
			l, err := level.Decode(resealed(changed))
			if err != nil {
				refused++
				continue
			}
			for _, triangle := range bvh.Of(l).AppendOverlapping(nil, l.Bounds()) {
				l.Surface(int(triangle))
			}
			l.Raycast(v(0, 3, 0), v(0.6, -0.8, 0), 100)
			if err := l.Fixtures().Check(); err != nil {
				t.Fatalf("a change in byte %d loaded, although %v", i, err)
			}
		}
	}
	if refused < len(file) {
		t.Errorf("only %d changes were refused", refused)
	}
}

func TestBakeWeldsAndDropsWhatAddsNothing(t *testing.T) {
	a := v(0, 0, 0)
	b := v(1, 0, 0)
	c := v(0, 0, 1)
	d := v(1, 0, 1)
	var s scene.Scene
	s.Triangle(a, b, c)
	s.Triangle(c, b, a)
	s.Triangle(a, a, d)
	s.Triangle(b.Raised(0.00005), d, c)
	l := bake(t, level.Source{Faces: s.Faces})
	if l.TriangleCount() != 2 || l.Bounds() != (geom.Box{Max: d}) {
		t.Errorf("%d triangles within %v", l.TriangleCount(), l.Bounds())
	}
}

func TestBakeNamesWhatIsWrong(t *testing.T) {
	for want, spoil := range map[string]func(s *level.Source){
		"no triangles":                  func(s *level.Source) { s.Faces = nil },
		"face 3, at (5000, ":            func(s *level.Source) { s.Faces[3].B.X = 5000 },
		"face 4, at (NaN, ":             func(s *level.Source) { s.Faces[4].C.X = float32(math.NaN()) },
		"has surface 2":                 func(s *level.Source) { s.Faces[0].Surface = 2 },
		`name "a\tb"`:                   func(s *level.Source) { s.Name = "a\tb" },
		"spawn point 1 is for team 17":  func(s *level.Source) { s.Spawns[1].Team = 17 },
		"spawn point 1: its spawn name": func(s *level.Source) { s.Spawns[1].Name = "north\ngate" },
		`"grass": its colour is`:        func(s *level.Source) { s.Surfaces[0].Color = 1 << 24 },
		"257 surfaces":                  func(s *level.Source) { s.Surfaces = make([]level.Surface, 257) },
		"4097 spawn points":             func(s *level.Source) { s.Spawns = make([]level.Spawn, 4097) },
	} {
		source := sample()
		spoil(&source)
		if _, err := level.Bake(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
