package gdext

import (
	"net/netip"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/gdext/internal/godottest"
	"github.com/salient-net/salient/gdext/internal/testgame"
	"github.com/salient-net/salient/server"
)

// testGameProject returns a project whose library is that of testgame.Game. Its packages are compiled already, so that
// takes one more link.
func testGameProject(t *testing.T) *godottest.Project {
	t.Helper()
	project := emptyProject(t)
	build := exec.Command("go", "build", "-buildmode=c-shared", "-ldflags=-s", "-o", libraryPath(t, project), "./testdata/libtestgame")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return project
}

func TestAGamesDeclarationReachesGodotInAMatchAndInItsReplay(t *testing.T) {
	tuned, err := rules.Parse("rules.toml", []byte("[game.dash]\nspeed_mps = 4\nrecharge_s = 5\n"))
	if err != nil {
		t.Fatal(err)
	}
	recording := filepath.Join(t.TempDir(), "match.srep")
	s := serve(t, server.Config{Game: testgame.Game, Map: duelMap(t), Rules: &tuned, ModeSettings: atOnce(0), Record: recording})
	run := play(t, testGameProject(t), "declared.gd", s.Addr())
	run.Await("done")
	run.Finish(
		`NetPlayer.get_field: a player has no field "dash.cooldown"; it has ladder.number, .*dash.cooldown_ticks, `,
		`NetEntity.get_field: the kind mine has no field "code"; it has arming_ticks, armed$`,
		`NetClient.get_event: the game has no event "dash"; it has dashed, `,
		`NetClient.get_rule: the game has no rule "recharge_s"; it has dash.recharge_s, dash.speed_mps, `,
		`NetClient.get_button: the game has no button "lean"; it has dash, melee, lay_mine, ping$`,
	)
	s.Close()

	run = play(t, emptyProject(t), "declared_replay.gd", netip.AddrPort{}, "--replay", recording)
	run.Await("done")
	run.Finish()
}
