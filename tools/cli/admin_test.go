//go:build cgo && unix

package cli

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/salient-net/salient/core/dial"
)

func TestInstancesShareNothingAndEachOnesTokenIsFound(t *testing.T) {
	binary := buildServer(t)
	usual, clan := host(t, binary), host(t, binary, "--instance", "clan", "--admin", "[::1]:0")
	clan.join(dial.Options{Name: "walker"})
	usual.do("ban", "127.0.0.1")
	token := regexp.MustCompile(`salient_\w+`).FindString(usual.do("add-admin", "ann", "owner"))
	if shared := clan.do("bans") + clan.do("admins"); usual.key == clan.key || strings.Count(shared, "\n") != 2 {
		t.Errorf("they share a key, or:\n%s", shared)
	}
	wantAll(t, clan.do("players"), "walker$")
	wantRefusal(t, "missing or wrong", "admin", "--server", clan.admin, "--token-file", filepath.Join(os.Getenv("XDG_STATE_HOME"), "salient", "admin.token"), "status")
	wantRefusal(t, "--for is empty", "admin", "--server", clan.admin, "ban", "walker", "--for", "")
	wantRefusal(t, "player is empty", "admin", "--server", clan.admin, "say", "psst", "--player", "")
	t.Setenv("SALIENT_ADMIN_TOKEN", token)
	wantAll(t, usual.do("help", "--json"), `"admin":"ann"`)
	wantRefusal(t, "missing or wrong", "admin", "--server", clan.admin, "status")
}

func TestAReloadReplacesTheOwnersToken(t *testing.T) {
	binary := buildServer(t)
	inFolderWith(t, map[string]string{"admin.token": "the-token-that-has-leaked", "old": "the-token-that-has-leaked"})
	t.Setenv("SALIENT_STATE", ".")
	h := host(t, binary)
	must(t, os.Remove("admin.token"))
	wantAll(t, h.do("--token-file", "old", "reload"), "admin_token")
	wantRefusal(t, "missing or wrong", "admin", "--server", h.admin, "--token-file", "old", "status")
	h.do("status")
}

func TestFollowPrintsEventsAsTheyHappen(t *testing.T) {
	h := host(t, buildServer(t))
	h.do("say", "before")
	printed, output := io.Pipe()
	go func() {
		run(nil, []string{"admin", "--server", h.admin, "events", "--follow", "--kind", "admin"}, console{output, output})
		output.Close()
	}()
	lines := bufio.NewScanner(printed)
	for _, step := range [][2]string{{`admin say by "owner".*"before"`, "say second"}, {`"second"`, "say third"}, {`"third"`, "stop"}} {
		lines.Scan()
		wantAll(t, lines.Text(), `^\d+ .*`+step[0])
		h.do(strings.Fields(step[1])...)
	}
	rest, _ := io.ReadAll(printed)
	wantAll(t, string(rest), `go on with --after \d+$`)
	must(t, h.Wait())
}

func TestAPanelWaitsForTheStartAndWritesCommands(t *testing.T) {
	input, panel, err := os.Pipe()
	must(t, err)
	defer input.Close()
	h := hostWith(t, buildServer(t), func(c *exec.Cmd) { c.Stdin = input })
	h.logged(`(msg="server started")`)
	_, err = io.WriteString(panel, "status\r\nnonsense\n")
	must(t, err)
	h.logged(`(?s)(\nmap +courtyard\n.*error: there is no command "nonsense")`)
	_, err = io.WriteString(panel, "stop\n")
	must(t, err)
	must(t, h.Wait())
	wantAll(t, h.log(), `route=/v1/stop .*admin=console`)
}

func TestAServerOutlastsItsInput(t *testing.T) {
	h := hostWith(t, buildServer(t), func(c *exec.Cmd) { c.Stdin = strings.NewReader("say last words") })
	h.logged(`(last words)`)
	wantAll(t, h.do("status"), "courtyard")
	must(t, h.Process.Signal(syscall.SIGTERM))
	must(t, h.Wait())
}
