package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/salient-net/salient/tools/internal/bake/roam"
)

// trap is a floor beside a funnel with steep sides, whose tip is at (6, -30, 0).
const trap = `v -3 0 -3
v -3 0 3
v 3 0 3
v 3 0 -3
f 1 2 3 4
v 9 0 -3
v 9 0 3
v 6 -30 0
f 4 3 7
f 3 6 7
f 6 5 7
f 5 4 7
`

func TestRoamTakesALevelAMapOrAName(t *testing.T) {
	bakeAndLoad(t, "a.OBJ", field)
	for _, args := range [][]string{{"a.OBJ", "--scale", "0.1"}, {"my map.smap"}, {"courtyard"}} {
		status, stdout, stderr := salient(append([]string{"roam", "--players", "3", "--duration", "20s"}, args...)...)
		if status != 0 || stderr != "" || !strings.Contains(stdout, "3 players for 20 s") || !strings.Contains(stdout, "faults   0\n") {
			t.Errorf("%q: status %d, stdout %q, stderr %q", args, status, stdout, stderr)
		}
	}
}

func TestRoamFailsAndSaysWhereOnAFault(t *testing.T) {
	inFolderWith(t, map[string]string{"trap.obj": trap})
	args := []string{"roam", "trap.obj", "--players", "4", "--duration", "1m"}
	status, stdout, stderr := salient(args...)
	if status != exitFailure || !strings.Contains(stdout, "wedged  at (6.00, -26.") || !strings.Contains(stderr, "trap.obj: faults found") {
		t.Errorf("status %d, stdout %q, stderr %q", status, stdout, stderr)
	}
	status, stdout, _ = salient(append(args, "--json")...)
	var report roam.Report
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || status != exitFailure || len(report.Locations) != 1 || report.Locations[0].Count != report.Faults {
		t.Errorf("status %d, stdout %q: %v", status, stdout, err)
	}
}

func TestRoamRefusals(t *testing.T) {
	inFolderWith(t, map[string]string{"a.obj": field, "broken.obj": field + "f 1 2 9\n"})
	wantRefusal(t, "--players", "roam", "a.obj", "--players", "0")
	wantRefusal(t, "--duration", "roam", "a.obj", "--duration", "-1s")
	wantRefusal(t, "--scale", "roam", "a.obj", "--scale", "0")
	wantRefusal(t, "only for an OBJ", "roam", "courtyard", "--scale", "2")
	wantRefusal(t, "broken.obj:8:", "roam", "broken.obj")
	wantRefusal(t, "bake it first", "roam", "a.glb")
	wantRefusal(t, "courtyard, valley", "roam", "vally")
}
