package gdext

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/salient-net/salient/server"
)

func TestAPlayerKeepsTheirIdentityOverARestartAndWaitsInAQueue(t *testing.T) {
	s := serve(t, server.Config{Map: duelMap(t), MaxPlayers: 1, Admission: server.Admission{QueueLength: 4}})
	project := emptyProject(t)
	var identities [2]string
	for i, step := range []string{"queue", "restart"} {
		run := play(t, project, "admission.gd", s.Addr(), step)
		identities[i] = run.Await("key:")
		run.Await("done")
		run.Finish()
	}
	if identities[0] != identities[1] {
		t.Errorf("the game was %q, and then %q", identities[0], identities[1])
	}

	var damaged string
	must(t, filepath.WalkDir(project.Home, func(path string, _ os.DirEntry, err error) error {
		if filepath.Base(path) == "1.key" {
			damaged = path
		}
		return err
	}))
	must(t, os.Truncate(damaged, 200))
	run := play(t, project, "admission.gd", s.Addr(), "damage")
	if run.Await("key:") == identities[0] || len(readText(t, damaged+".old-1")) != 200 {
		t.Error("the damaged key is still in use, or was not kept")
	}
	run.Await("done")
	run.Finish()
}
