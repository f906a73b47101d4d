//go:build cgo && unix

package guide

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// buildMode follows the guide in an empty folder, and returns that.
func buildMode(t *testing.T) string {
	t.Helper()
	page, folder := read(t, root+"/docs/modes.md"), t.TempDir()
	block := func(language string) string {
		return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(page)[1]
	}
	checkout, err := filepath.Abs(root)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(folder, "main.go"), []byte(block("go")), 0o600))
	build := exec.CommandContext(t.Context(), "bash", "-ec", block("sh"))
	build.Dir, build.Env = folder, append(os.Environ(), "SALIENT="+checkout, "GOWORK=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return folder
}

func TestTheGuidesModeBuildsInItsOwnModuleAndIsPlayedToAWin(t *testing.T) {
	folder := buildMode(t)
	must(t, os.WriteFile(filepath.Join(folder, "hill.toml"), []byte("version = 1\n[match]\nmin_players = 1\nwarmup_s = 0\nscore_limit = 2\n"), 0o600))
	server := exec.CommandContext(t.Context(), "./hill", "--mode", "hill", "--map", "courtyard", "--listen", "127.0.0.1:0", "--config", "hill.toml", "--state", "state")
	server.Dir = folder
	log, err := server.StderrPipe()
	must(t, err)
	must(t, server.Start())
	address, text := "", ""
	for lines := bufio.NewScanner(log); address == "" && lines.Scan(); text += lines.Text() + "\n" {
		if found := regexp.MustCompile(`msg=listening address=(\S+)`).FindStringSubmatch(lines.Text()); found != nil {
			address = found[1]
		}
	}
	if address == "" {
		t.Fatal(text)
	}

	conn, err := dial.Open(t.Context(), address, dial.Options{Name: "climber"})
	must(t, err)
	defer conn.Close()
	session, random := conn.Session(), geom.Random(1)
	var aside geom.Angle
	// The deadline only keeps a failure from hanging.
	for began, step := time.Now(), 0; session.Match().Phase != match.Results; step++ {
		if session.State() == client.Closed || time.Since(began) > 3*time.Minute {
			t.Fatalf("still at %+v; ending: %v", session.Match(), session.Ending())
		}
		if step%250 == 0 { // to get round the cover
			aside = geom.Degrees(random.Between(-60, 60))
		}
		own, _ := session.Predicted()
		yaw, _ := geom.Aim(own.Feet.Neg())
		session.SetControls(time.Since(began), client.Controls{Forward: 1, Yaw: yaw + aside, Buttons: sim.Sprint})
		conn.Step(time.Since(began))
		time.Sleep(2 * time.Millisecond)
	}
	if state := session.Match(); state.Mode != "hill" || state.Winner != sim.TeamA || state.Scores != [2]int{2, 0} {
		t.Errorf("%+v", state)
	}
	must(t, server.Process.Signal(syscall.SIGTERM))
	_, _ = io.Copy(io.Discard, log)
	must(t, server.Wait())
}
