package gdext

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/godottest"
	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/mode"
)

func TestAPlayerWalksAndRestsAtTheServersPositionBitForBit(t *testing.T) {
	s := serve(t, server.Config{Map: duelMap(t)})
	project := emptyProject(t)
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
	for _, want := range []string{"bad port", "bad port", "link-local", "no answer"} {
		if reason := run.Await("reason:"); !strings.Contains(reason, want) {
			t.Errorf("connection_failed(%q) does not say %q", reason, want)
		}
	}
	run.Await("done")
	run.Finish(
		`connect_to_server.*Cannot convert argument 1 from int to String`,
		`select_weapon.*expected 1 argument`,
		`set_input.*Cannot convert argument 1 from String to Vector2`,
		`NetClient.set_input: .*finite`,
		`NetClient.select_weapon: not in a match`,
		`NetClient.send_chat: not in a match`,
		`NetClient.send_message: not in a match`,
		`NetClient.connect_to_server: .* in the tree`,
	)
}

func TestHandlersMayDisconnectReconnectAndFreeTheNode(t *testing.T) {
	finish(t, emptyProject(t), "lifecycle.gd", serve(t, server.Config{Map: duelMap(t)}))
}

func TestFiftyVisitsLeaveNothingBehind(t *testing.T) {
	s := serve(t, server.Config{Map: duelMap(t)})
	finish(t, emptyProject(t), "visits.gd", s)

	// The deadline is far shorter than a time-out, so the match empties only if the quitting engine disconnects
	// properly.
	deadline := time.Now().Add(2 * time.Second)
	for slices.ContainsFunc(s.Frame().Players, func(p sim.Player) bool { return p.Present() }) {
		if time.Now().After(deadline) {
			t.Fatal("a player is still in the match after Godot quit")
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func TestABlockedMainThreadDropsNoOne(t *testing.T) {
	finish(t, emptyProject(t), "blocked.gd", serve(t, server.Config{Map: duelMap(t)}))
}

func TestNoGoPointerEscapesUnderConstantCollection(t *testing.T) {
	project := emptyProject(t)
	library := libraryPath(t, project)
	build := exec.CommandContext(t.Context(), "go", "build", "-buildmode=c-shared", "-ldflags=-s", "-o", library+".checked", "./cmd/libsalient")
	build.Env = append(os.Environ(), "GOEXPERIMENT=cgocheck2")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if err := os.Rename(library+".checked", library); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOGC", "1")
	finish(t, project, "messages.gd", serveEcho(t), messageErrors...)
}

func TestAnyFrameRateMovesAlikeAndLosesNoTap(t *testing.T) {
	finish(t, emptyProject(t), "rates.gd", serve(t, server.Config{Map: duelMap(t)}))
}

func TestTheDefaultsPlayWithNoCodeAndEachTurnsOff(t *testing.T) {
	finish(t, emptyProject(t), "defaults.gd", serve(t, server.Config{Map: duelMap(t)}))
}

func TestAssignedScenesAndLevelNodesFollowTheMatch(t *testing.T) {
	quick := rules.Default()
	quick.Projectiles[0].FuseS = 1
	finish(t, emptyProject(t), "scenes.gd", serve(t, server.Config{Map: duelMap(t), Rules: &quick}))
}

func TestABadNetworkShowsInTheFiguresAndTheDebugViews(t *testing.T) {
	finish(t, emptyProject(t), "debug.gd", serve(t, server.Config{Map: duelMap(t)}))
}

func TestCosmeticsMarkersEffectsAndPredictedOthers(t *testing.T) {
	// The third to join is a teammate of the first, and is put far out of sight.
	far := scripted(func(m *mode.Match) {
		if p := m.Frame.Players; len(p) >= 3 && p[2].Alive() && p[2].Feet.Z >= -100 {
			m.Teleport(m.Frame.ID(2), geom.V(0, 0.05, -350), 0)
		}
	})
	finish(t, emptyProject(t), "others.gd", serve(t, server.Config{Map: duelMap(t), Mode: far}))
}

func TestASilentServerIsJoinedAgain(t *testing.T) {
	finish(t, emptyProject(t), "silence.gd", serve(t, server.Config{Map: duelMap(t)}))
}

func TestWarningsSayWhatToFix(t *testing.T) {
	run := play(t, emptyProject(t), "warnings.gd", netip.AddrPort{})
	run.Await("done")
	run.Finish()
}

func TestChatMessagesAndScoresReachScripts(t *testing.T) {
	finish(t, emptyProject(t), "messages.gd", serveEcho(t), messageErrors...)
}

func TestTheGamesFilesAreCheckedAndBlobsAreFetched(t *testing.T) {
	project, listed := emptyProject(t), manifest.Manifest{}
	for i := range 300 {
		name := fmt.Sprintf("art/%d.txt", i)
		project.Write(name, name)
		listed[name] = sha256.Sum256([]byte(name))
	}
	blob := make([]byte, 8000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(blob)
	project.Write("blob.bin", string(blob))
	finish(t, project, "files.gd", serve(t, server.Config{Map: duelMap(t), Manifest: listed, Blobs: map[string][]byte{"next map": blob}}),
		`NetClient.fetch_blob: .*nothing called "other"`)
}

var messageErrors = []string{`NetClient.send_chat: .*limit is 256`, `NetClient.send_message: .*1024`}

// serveEcho sends each game message back to everyone, and announces its name in chat.
func serveEcho(t *testing.T) *server.Server {
	t.Helper()
	return serve(t, server.Config{Map: duelMap(t), Mail: func(post server.Post, received []server.Message) {
		for _, m := range received {
			if m.Kind != server.GameMessage {
				continue
			}
			if err := errors.Join(post.Send(server.Everyone(), m.Name, m.Data), post.Say(server.Everyone(), m.Name)); err != nil {
				t.Error(err)
			}
		}
	}})
}

// finish plays a script to its end.
func finish(t *testing.T, project *godottest.Project, script string, s *server.Server, wantErrors ...string) {
	t.Helper()
	run := play(t, project, script, s.Addr())
	run.Await("done")
	run.Finish(wantErrors...)
}
