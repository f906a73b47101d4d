package main

import (
	"net/netip"
	"path/filepath"
	"testing"
)

func sampleReplay(t *testing.T) string {
	t.Helper()
	path, err := filepath.Abs("../core/replay/testdata/version1.srep")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestNetReplayPlaysPausesSeeksAndFollows(t *testing.T) {
	run := play(t, emptyProject(t), "replay.gd", netip.AddrPort{}, "--replay", sampleReplay(t))
	run.Await("done")
	run.Finish()
}

func TestTheDemoOpensItsViewer(t *testing.T) {
	run := play(t, addAddon(t, cloneDemo(t)), "viewer.gd", netip.AddrPort{}, "--replay="+sampleReplay(t))
	run.Await("done")
	run.Finish()
}
