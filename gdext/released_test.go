package gdext

import (
	"net/netip"
	"testing"
)

func TestTheReleasesReplaysPlayAndItsGuestIsFound(t *testing.T) {
	project := emptyProject(t)
	for _, folder := range []string{"replays", "guests"} {
		project.Copy("../server/internal/fleet/endtoend/testdata/eba659b/"+folder, "released/"+folder)
	}
	run := play(t, project, "released.gd", netip.AddrPort{})
	run.Await("done")
	run.Finish()
}
