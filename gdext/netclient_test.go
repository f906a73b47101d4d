package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server"
)

func TestAPlayerWalksAndRestsAtTheServersPositionBitForBit(t *testing.T) {
	s, project := serve(t, server.Config{Map: "courtyard"}), emptyProject(t)
	run := play(t, project, "walk.gd", s.Addr())

	var id sim.ID
	var inGodot []byte
	if _, err := fmt.Sscanf(run.Await("at rest:"), "%d %x", &id, &inGodot); err != nil {
		t.Fatal(err)
	}
	player := s.Frame().Player(id)
	if player == nil {
		t.Fatalf("the server has no player %d", id)
	}
	if onServer, _ := binary.Append(nil, binary.LittleEndian, player.Feet); !bytes.Equal(inGodot, onServer) {
		t.Errorf("Godot has the position %x; the server has %x, which is %v", inGodot, onServer, player.Feet)
	}

	s.Close()
	if reason := run.Await("reason:"); !strings.Contains(reason, "shut") {
		t.Errorf("server_disconnected(%q) does not say that the server shut down", reason)
	}
	run.Await("done")
	run.Finish()
	if cached, _ := filepath.Glob(project.Home + "/data/godot/app_userdata/*/salient/maps/*.smap"); len(cached) != 1 {
		t.Errorf("the maps under user:// are %v, want one", cached)
	}
}

func TestMisuseAndFailedJoinsSayWhatIsWrong(t *testing.T) {
	run := play(t, emptyProject(t), "failures.gd", addrOf(listenSilently(t)))
	for _, want := range []string{"bad port", "bad port", "IPv6", "no answer"} {
		if reason := run.Await("reason:"); !strings.Contains(reason, want) {
			t.Errorf("connection_failed(%q) does not say %q", reason, want)
		}
	}
	run.Await("done")
	run.Finish(
		`connect_to_server.*Cannot convert argument 1 from int to String`,
		`connect_to_server.*expected 2 argument`,
		`set_input.*Cannot convert argument 1 from String to Vector2`,
		`NetClient.set_input: .*finite`,
		`NetClient.get_map_chunk_arrays: there is no chunk 0`,
	)
}

func TestHandlersMayDisconnectReconnectAndFreeTheNode(t *testing.T) {
	s := serve(t, server.Config{Map: duelMap(t)})
	t.Setenv("GOGC", "1")
	run := play(t, emptyProject(t), "lifecycle.gd", s.Addr())
	run.Await("done")
	run.Finish()

	// Far less than a timeout, so only a goodbye from the quitting engine empties the match.
	deadline := time.Now().Add(2 * time.Second)
	for slices.ContainsFunc(s.Frame().Players, func(p sim.Player) bool { return p.Present() }) {
		if time.Now().After(deadline) {
			t.Fatal("a player is still in the match after Godot quit")
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func TestABlockedMainThreadDropsNoOne(t *testing.T) {
	run := play(t, emptyProject(t), "blocked.gd", serve(t, server.Config{Map: duelMap(t)}).Addr())
	run.Await("done")
	run.Finish()
}
