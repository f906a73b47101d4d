//go:build cgo && unix

package cli

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/salient-net/salient/core/dial"
)

// These tests check that the real server, with its defaults, loses no data and leaks no secrets.

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAVariableWithASlipStopsTheStart(t *testing.T) {
	server := exec.CommandContext(t.Context(), buildServer(t), "--listen", "127.0.0.1:0", "--map", "courtyard", "--check")
	server.Env = append(os.Environ(), "SALIENT_PASWORD=x")
	if out, err := server.CombinedOutput(); err == nil || !strings.Contains(string(out), "did you mean SALIENT_PASSWORD?") {
		t.Errorf("%v: %.200s", err, out)
	}
}

func TestWhatAnswersInAServersPlaceGetsNoAdminToken(t *testing.T) {
	t.Setenv("SALIENT_ADMIN_TOKEN", "a-token-for-the-tests")
	impostor := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("it was sent %v", r.Header)
	}))
	defer impostor.Close()
	wantRefusal(t, "the secret was not sent", "admin", "--server", impostor.Listener.Addr().String(), "status")
	wantRefusal(t, "the secret was not sent", "admin", "--server", impostor.URL, "status")
}

func TestOnlyAnOpenServerTellsStrangersWhoPlays(t *testing.T) {
	binary := buildServer(t)
	for _, password := range []string{"", "sesame"} {
		t.Setenv("SALIENT_PASSWORD", password)
		h := host(t, binary)
		var status string
		h.join(dial.Options{Name: "walker", Password: password}).until("the query counts it", func() bool {
			time.Sleep(100 * time.Millisecond) // stay under the rate limit on queries
			_, status, _ = salient("status", h.address)
			return strings.Contains(status, "1 of 128") && !strings.Contains(status, "loading")
		})
		if strings.Contains(status, "walker") != (password == "") {
			t.Errorf("with the password %q:\n%s", password, status)
		}
	}
}

func TestAllThatAServerWritesIsForItsUserAlone(t *testing.T) {
	binary := buildServer(t)
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0))
	h := host(t, binary, "--state", "kept/state", "--record", "m.srep")
	h.join(dial.Options{Name: "walker"})
	h.do("--token-file", "kept/state/admin.token", "ban", "192.0.2.1")
	must(t, h.Process.Signal(syscall.SIGTERM))
	must(t, h.Wait())
	var found string
	must(t, filepath.Walk(".", func(path string, info fs.FileInfo, err error) error {
		found += path + "\n"
		if err == nil && path != "." && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
	wantAll(t, found, `^m.srep$`, `/bans.toml$`, `/server.key$`)
}

func TestNoOneIsBannedByASlip(t *testing.T) {
	h := host(t, buildServer(t))
	id := strconv.Itoa(int(h.join(dial.Options{Name: "innocent"}).Session().ID()))
	pest := h.join(dial.Options{Name: id})
	for _, command := range []string{"kick", "ban"} {
		wantRefusal(t, "ambiguous", "admin", "--server", h.admin, command, id)
	}
	wantRefusal(t, "only with force", "admin", "--server", h.admin, "ban", "203.0.113.0/2")
	if bans := h.do("bans"); strings.Count(bans, "\n") != 1 {
		t.Fatalf("the bans are:\n%s", bans)
	}
	h.do("kick", id, "not you again", "--by", "name")
	pest.wantEnding("not you again")
	wantAll(t, h.do("players")+h.do("ban", "203.0.113.0/2", "--force"), ` innocent$`, `^banned +192.0.0.0/2 `)
}

func TestABanHoldsWhileItCannotBeSavedAndIsSavedLater(t *testing.T) {
	binary := buildServer(t)
	t.Chdir(t.TempDir())
	t.Setenv("SALIENT_ADMIN_TOKEN", "a-token-for-the-tests")
	h := host(t, binary, "--state", "state", "--metrics", "127.0.0.1:0")
	pest := h.join(dial.Options{Name: "pest"})
	must(t, os.Rename("state", "away"))
	must(t, os.WriteFile("state", nil, 0o600)) // not even root can write under a file
	wantRefusal(t, "in force, but not saved yet", "admin", "--server", h.admin, "ban", "pest")
	pest.wantEnding("banned")
	h.join(dial.Options{Name: "pest"}).wantEnding("banned")
	eventually(t, "the folder is probed", func() bool { return strings.Contains(h.get("/healthz"), "the state folder cannot be written") })
	wantAll(t, h.get("/livez")+h.get("/metrics"), `^ok$`, `^salient_bans_unsaved 1$`, `^salient_state_writable 0$`)

	must(t, os.Remove("state")) // the server makes the folder again
	eventually(t, "it is healthy", func() bool { return h.get("/healthz") == "ok\n" })
	saved, err := os.ReadFile("state/bans.toml")
	must(t, err)
	wantAll(t, string(saved), `^address = '127.0.0.1/32'$`)
}

func TestABanKeepsTheFilesCommentsAndItsDeletionIsLogged(t *testing.T) {
	const typed = "# Ask before you lift any.\nversion = 1\n\n[[ban]]\naddress = \"192.0.2.1\" # appealed twice\n"
	binary := buildServer(t)
	inFolderWith(t, map[string]string{"bans.toml": typed})
	t.Setenv("SALIENT_STATE", ".")
	h := host(t, binary)
	h.do("ban", "192.0.2.2")
	if saved, _ := os.ReadFile("bans.toml"); !strings.HasPrefix(string(saved), strings.Replace(typed, "version = 1", "version = 2", 1)) {
		t.Errorf("the file has:\n%s", saved)
	}
	must(t, os.Remove("bans.toml"))
	h.logged(`(ban list was deleted.*192.0.2.1/32 192.0.2.2/32)`)
}

func TestADiskUnderItsFloorIsNotRecordedOnAndAMetricSaysSo(t *testing.T) {
	binary := buildServer(t)
	t.Chdir(t.TempDir())
	h := host(t, binary, "--record", "m.srep", "--record-min-free-mb", "100000000", "--metrics", "127.0.0.1:0")
	h.logged(`(recording stopped.*floor of free space)`)
	wantAll(t, h.get("/metrics"), `^salient_recording 0$`, `^salient_recording_stops_total 1$`, `^salient_recording_free_bytes [1-9]`)
	if litter, _ := os.ReadDir("."); len(litter) > 0 {
		t.Errorf("the folder has %v", litter)
	}
}
