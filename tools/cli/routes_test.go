package cli

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/nav/navtrial"
)

// islands are two floors of 10 m, 8 m apart, with a team on each.
const islands = `v 0 0 0
v 0 0 10
v 10 0 10
v 10 0 0
f 1 2 3 4
v 18 0 0
v 18 0 10
v 30 0 10
v 30 0 0
f 5 6 7 8
o spawn_a
v 5 0 5
v 5 0 5.5
v 5.5 0 5
f 9 10 11
o spawn_b
v 25 0 5
v 25 0 5.5
v 25.5 0 5
f 12 13 14
`

func TestABakeNamesASpawnThatIsCutOffUnderItsRules(t *testing.T) {
	inFolderWith(t, map[string]string{"islands.obj": islands, "far.toml": "version = 2\n[movement]\njump_speed_mps = 10\nsprint_speed_mps = 12\n"})
	status, stdout, stderr := salient("bake", "islands.obj", "-o", "islands.smap")
	if status != 0 || !strings.Contains(stdout, " polygons, 0 links\n") || !strings.Contains(stderr, "the spawn point at (5.2, 0.0, 5.2) has no way") {
		t.Errorf("status %d, stdout %q, stderr %q", status, stdout, stderr)
	}
	status, stdout, stderr = salient("bake", "islands.obj", "-o", "islands.smap", "--rules", "far.toml")
	if status != 0 || strings.Contains(stdout, " 0 links\n") || strings.Contains(stderr, "no way") {
		t.Errorf("with longer jumps: status %d, stdout %q, stderr %q", status, stdout, stderr)
	}
	// The stored mesh is for the longer jumps, and must not be used without them.
	if err := os.Mkdir("game", 0o777); err != nil {
		t.Fatal(err)
	}
	for flag, jumps := range map[string]bool{"--rules=far.toml": true, "--game=game": false} {
		status, stdout, stderr = salient("routes", "islands.smap", "--pairs", "20", "--json", flag)
		var result navtrial.Result
		if err := json.Unmarshal([]byte(stdout), &result); err != nil || status != 0 || result.Arrived != 20 || result.Links["jump"] > 0 != jumps {
			t.Errorf("%s: status %d, stdout %q, stderr %q", flag, status, stdout, stderr)
		}
	}
}
