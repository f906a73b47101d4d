package cli

import (
	"encoding/binary"
	"encoding/json"
	"strings"
	"testing"
)

func TestBenchPhysics(t *testing.T) {
	floats := func(values ...float32) string {
		content, _ := binary.Append(nil, binary.LittleEndian, values)
		return string(content)
	}
	inFolderWith(t, map[string]string{
		"triangles.f32": floats(-50, 0, -50, 0, 0, 50, 50, 0, -50), "rays.f32": floats(0, 2, 0, 0, -1, 0),
		"hits.f32": floats(2), "spawns.f32": floats(0, 0.1, 0), "headings.f32": floats(1, 0),
	})
	_, stdout, stderr := salient("bench", "physics", ".", "--json")
	var result map[string]any
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		t.Fatal(err, stderr)
	}
	for _, key := range []string{"ray_ns", "hits", "move_ns", "grounded", "ray_mismatches"} {
		if _, ok := result[key].(float64); !ok {
			t.Errorf("%s is not a number in %s", key, stdout)
		}
	}
	if _, stdout, _ := salient("bench", "physics", "."); !strings.Contains(stdout, "1 of 1 hit, 0 differ") {
		t.Errorf("got %q", stdout)
	}
	wantRefusal(t, "gone is not a workload folder", "bench", "physics", "gone", "--json")
}
