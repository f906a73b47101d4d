package gdext

import (
	"net"
	"net/netip"
	"path/filepath"
	"testing"

	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/mode"
)

func sampleReplay(t *testing.T) string {
	t.Helper()
	path, err := filepath.Abs("../core/recording/replay/testdata/version1.srep")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestNetReplayPlaysPausesSeeksAndFollows(t *testing.T) {
	run := play(t, emptyProject(t), "replay.gd", netip.AddrPort{}, "--replay", sampleReplay(t), "--tick", "600", "--follow=65537")
	run.Await("done")
	run.Finish()
}

func TestTheDemoOpensItsViewer(t *testing.T) {
	run := play(t, addAddon(t, cloneDemo(t)), "viewer.gd", netip.AddrPort{}, "--replay="+sampleReplay(t))
	run.Await("done")
	run.Finish()
}

func TestASpectatorWatchesLiveAndGoesOnToTheNextMap(t *testing.T) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	project, settings := emptyProject(t), mode.DefaultSettings()
	settings.WarmupS = 0
	settings.LengthS = 4
	settings.ResultsS = 1
	s := serve(t, server.Config{
		Rotation: []string{duelMap(t), "courtyard"}, ModeSettings: &settings, FillBots: 4, Watch: free.Addr().String(), WatchPassword: "sesame",
	})
	run := play(t, project, "spectator.gd", s.Addr(), "--replay", free.Addr().String())
	run.Await("done")
	run.Finish()
}
