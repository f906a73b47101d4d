package physbench

import (
	"encoding/binary"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type files map[string][]float32

// write makes a workload with some files changed, or left out where they are nil. In two seconds
// one player crosses a floor and back, and the other walks off its edge halfway through.
func write(t *testing.T, changes files) string {
	t.Helper()
	all := files{
		"triangles.f32": {-20, 0, -20, -20, 0, 20, 20, 0, 20, -20, 0, -20, 20, 0, 20, 20, 0, -20},
		"rays.f32":      {0, 2, 0, 0, -1, 0, 0, 3, 0, 0, -1, 0, 0, 251, 0, 0, -1, 0, 0, 2, 0, 0, 1, 0},
		"hits.f32":      {2.005, 3.02, 251, -1},
		"spawns.f32":    {12, 0.01, 0, 15, 0.01, 0},
		"headings.f32":  {1, 0, 1, 0, -1, 0, 1, 0},
	}
	maps.Copy(all, changes)
	folder := t.TempDir()
	for name, floats := range all {
		if floats == nil {
			continue
		}
		content, err := binary.Append(nil, binary.LittleEndian, floats)
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), content, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestRunCounts(t *testing.T) {
	r, err := Run(write(t, nil))
	if err != nil {
		t.Fatal(err)
	}
	if r.Triangles != 2 || r.Rays != 4 || r.Hits != 2 || *r.RayMismatches != 2 || r.Moves != 240 || math.Abs(r.Grounded-0.75) > 0.03 {
		t.Errorf("got %+v with %d mismatches", r, *r.RayMismatches)
	}
}

func TestWithoutDistancesNothingIsCompared(t *testing.T) {
	if r, err := Run(write(t, files{"hits.f32": nil})); err != nil || r.RayMismatches != nil {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestBrokenWorkloads(t *testing.T) {
	for want, changes := range map[string]files{
		"rays.f32: file does not exist":   {"rays.f32": nil},
		"spawns.f32 is 0 bytes":           {"spawns.f32": {}},
		"triangles.f32 is 8 bytes":        {"triangles.f32": {1, 2}},
		"hits.f32 has 1 distances for 4":  {"hits.f32": {1}},
		"headings.f32 has 1 headings":     {"headings.f32": {1, 0}},
		"spawns.f32: record 0 holds +Inf": {"spawns.f32": {0, float32(math.Inf(1)), 0}},
	} {
		if _, err := Run(write(t, changes)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
