//go:build cgo && unix

package guide

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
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
	page, folder := read(t, root+"/docs/tutorials/writing-a-mode.md"), t.TempDir()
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
	const token = "a-token-for-this-test"
	server := exec.CommandContext(t.Context(), "./hill", "--mode", "hill", "--map", "courtyard",
		"--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--config", "hill.toml", "--state", "state")
	server.Dir, server.Env = folder, append(os.Environ(), "SALIENT_ADMIN_TOKEN="+token)
	log, err := server.StderrPipe()
	must(t, err)
	must(t, server.Start())
	var addresses []string
	pattern := regexp.MustCompile(`(?s)msg=listening address=(\S+).*admin API" at=(\S+)`)
	text := ""
	for lines := bufio.NewScanner(log); addresses == nil && lines.Scan(); {
		text += lines.Text() + "\n"
		addresses = pattern.FindStringSubmatch(text)
	}
	if addresses == nil {
		t.Fatal(text)
	}

	conn, err := dial.Open(t.Context(), addresses[1], dial.Options{Name: "climber"})
	must(t, err)
	defer conn.Close()
	session, began := conn.Session(), time.Now()
	// The deadline only keeps a failure from hanging.
	until := func(phase match.Phase) {
		for ; session.ID() == 0 || session.Match().Phase != phase; time.Sleep(2 * time.Millisecond) {
			conn.Step(time.Since(began))
			if session.State() == client.Closed || time.Since(began) > time.Minute {
				t.Fatalf("still at %+v; ending: %v", session.Match(), session.Ending())
			}
		}
	}
	until(match.Playing)
	order := fmt.Sprintf(`{"player": %d, "feet": [5, 1, 5]}`, session.ID())
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+addresses[2]+"/v1/teleport", strings.NewReader(order))
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Fatal(response.Status)
	}
	until(match.Results)
	if state := session.Match(); state.Mode != "hill" || state.Winner != sim.TeamA || state.Scores != [sim.MaxTeams]int{2} {
		t.Errorf("%+v", state)
	}
	must(t, server.Process.Signal(syscall.SIGTERM))
	_, _ = io.Copy(io.Discard, log)
	must(t, server.Wait())
}
