//go:build cgo && unix

package cli

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/common/texttable"
	"github.com/salient-net/salient/core/dial"
)

// eventually polls until done. Its deadline only keeps a failing test from hanging.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

// A hosted is a running salient-server, with its addresses from its log.
type hosted struct {
	*exec.Cmd
	t                   *testing.T
	logPath             string
	address, key, admin string
}

func host(t *testing.T, binary string, args ...string) *hosted {
	t.Helper()
	return hostWith(t, binary, func(*exec.Cmd) {}, args...)
}

// hostWith is host for a command that is changed before it starts.
func hostWith(t *testing.T, binary string, change func(*exec.Cmd), args ...string) *hosted {
	t.Helper()
	h := &hosted{t: t, logPath: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(h.logPath)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	h.Cmd = exec.CommandContext(t.Context(), binary, append([]string{"--listen", "127.0.0.1:0", "--map", "courtyard"}, args...)...)
	h.Stdout = log
	h.Stderr = log
	change(h.Cmd)
	if err := h.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.Wait() })
	h.address = h.logged(`msg=listening address=(\S+)`)
	h.key = h.logged(` key=(\w{64})`)
	h.admin = h.logged(`admin API" at=(\S+)`)
	return h
}

func (h *hosted) log() string {
	text, _ := os.ReadFile(h.logPath)
	return string(text)
}

func (h *hosted) logged(pattern string) string {
	h.t.Helper()
	var found []string
	eventually(h.t, "the log has "+pattern, func() bool {
		if strings.Contains("\n"+h.log(), "\nsalient-server: ") {
			h.t.Fatal(h.log())
		}
		found = regexp.MustCompile(pattern).FindStringSubmatch(h.log())
		return found != nil
	})
	return found[1]
}

func (h *hosted) do(args ...string) string {
	h.t.Helper()
	status, stdout, stderr := salient(append([]string{"admin", "--server", h.admin}, args...)...)
	if status != 0 {
		h.t.Fatalf("%q: %s", args, stderr)
	}
	return stdout
}

func (h *hosted) get(path string) string {
	h.t.Helper()
	response, err := http.Get("http://" + h.logged(`metrics" at=(\S+)`) + path)
	if err != nil {
		h.t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

// A guest is a client that stands still.
type guest struct {
	*dial.Conn
	t     *testing.T
	began time.Time
}

// join returns once the guest is in, or has been refused.
func (h *hosted) join(options dial.Options) guest {
	h.t.Helper()
	conn, err := dial.Open(h.t.Context(), h.address, options)
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(func() { conn.Close() })
	g := guest{conn, h.t, time.Now()}
	g.until("it is in or out", func() bool { return g.Session().State() == client.Playing || g.Session().Ending() != nil })
	return g
}

func (g guest) until(what string, done func() bool) {
	g.t.Helper()
	eventually(g.t, what, func() bool {
		g.Session().SetControls(time.Since(g.began), client.Controls{})
		g.Step(time.Since(g.began))
		return done()
	})
}

func (g guest) wantEnding(text string) {
	g.t.Helper()
	g.until("it has ended with "+text, func() bool { return g.Session().Ending() != nil })
	if got := g.Session().Ending().Error(); !strings.Contains(got, text) {
		g.t.Errorf("it ended with %q, want %q", got, text)
	}
}

func wantAll(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			t.Errorf("no %s in:\n%s", pattern, text)
		}
	}
}

func TestServersInOneFolderShareAKeyAndBansThatOutlastThem(t *testing.T) {
	binary := buildServer(t)
	t.Chdir(t.TempDir())
	first, second := host(t, binary), host(t, binary)
	if first.admin != first.address {
		first.logged("(not on the game's port number)") // another program has that port
	}
	here := first.join(dial.Options{Name: "pest", ServerKey: first.key})
	there := second.join(dial.Options{Name: "pest", ServerKey: first.key})
	wantAll(t, first.do("ban", "pest", "team killing", "--for", "7d"), `^banned +127.0.0.1/32 +20`, `^kicked +\d+ +pest`)
	here.wantEnding("UTC: team killing")
	there.wantEnding("UTC: team killing")
	if err := first.Process.Kill(); err != nil {
		t.Fatal(err)
	}

	third := host(t, binary)
	third.join(dial.Options{Name: "another name", ServerKey: first.key}).wantEnding("banned from this server")
	wantAll(t, third.do("bans"), `^127.0.0.1/32 .* pest +team killing`)
	third.do("unban", "127.0.0.1")
	back := third.join(dial.Options{Name: "pest"})
	third.do("kick", "pest", "once more")
	back.wantEnding("once more")
	_, _, refusal := salient("bots", "--server", third.address, "--count", "1", "--server-key", strings.Repeat("0", 64))
	wantAll(t, refusal, "key is not the expected one")

	third.do("drain")
	if err := third.Wait(); err != nil {
		t.Errorf("after a drain: %v\n%s", err, third.log())
	}
	if litter, _ := os.ReadDir("."); len(litter) > 0 {
		t.Errorf("the working folder has %v", litter)
	}
}

func TestAHostConfiguresWatchesAdministersAndStopsAServer(t *testing.T) {
	const password, token = "secret-password", "secret-token-of-some-length"
	promtool, err := exec.Command("../scripts/find-promtool").Output()
	if err != nil {
		t.Fatal("no promtool:", err)
	}
	manual, _ := os.ReadFile("../../docs/reference/server.md")
	binary := buildServer(t)
	inFolderWith(t, map[string]string{
		"s.toml": "name = 'Zoë \"1\"'\npassword = '" + password + "'\nfill_bots = 3\nmetrics = '127.0.0.1:0'\nrecord = 'm.replay'\nverbose = true",
		"wrong":  "secret-token-of-other-length",
	})
	manager, err := net.ListenPacket("unixgram", "notify")
	if err != nil {
		t.Fatal(err)
	}
	defer manager.Close()
	folder, _ := os.Getwd()
	t.Setenv("NOTIFY_SOCKET", filepath.Join(folder, "notify"))
	t.Setenv("SALIENT_ADMIN_TOKEN", token)
	h := host(t, binary, "--config", "s.toml")
	for _, want := range []string{"READY=1", "WATCHDOG=1"} {
		buf := make([]byte, 64)
		_ = manager.SetDeadline(time.Now().Add(time.Minute))
		if n, _, err := manager.ReadFrom(buf); string(buf[:n]) != want {
			t.Errorf("the service manager got %q, %v", buf[:n], err)
		}
	}
	wantAll(t, h.get("/healthz")+h.get("/metrics"), `^ok$`, `^salient_idle 1$`, `^salient_tick_seconds_count 0$`)

	h.join(dial.Options{Name: "stranger", Password: "secret-guess"}).wantEnding("password")
	if status, _, stderr := salient("bots", "--server", h.address, "--count", "1", "--duration", "100ms", "--password", password, "--server-key", h.key); status != 0 {
		t.Error(stderr)
	}
	g := h.join(dial.Options{Name: "walker", Password: password})
	var status string
	g.until("the query shows it", func() bool {
		time.Sleep(100 * time.Millisecond) // stay under the rate limit on queries
		_, status, _ = salient("status", h.address)
		return strings.Contains(status, "3 of 128, with 2")
	})
	wantAll(t, status, `^name +Zoë "1"$`, `^map +courtyard$`, `^password +true$`)
	wantAll(t, h.do("status"), `^key +`+h.key)
	wantAll(t, h.do("players"), `127.0.0.1:\d+ .* walker$`)
	wantRefusal(t, "token is missing or wrong", "admin", "--server", h.admin, "--token-file", "wrong", "drain")
	wantRefusal(t, `no player has the id or name "walk"`, "admin", "--server", h.admin, "kick", "walk")
	wantRefusal(t, "courtyard", "admin", "--server", h.admin, "map", "vally")

	h.do("say", "hello", "all")
	h.do("teleport", "walker", "--to", "-1.5,20,-2")
	g.until("it has moved", func() bool {
		me, _ := g.Session().Confirmed()
		return me.Feet.X == -1.5 && me.Feet.Z == -2
	})

	metrics := h.get("/metrics")
	check := exec.Command(strings.TrimSpace(string(promtool)), "check", "metrics")
	check.Stdin = strings.NewReader(metrics)
	if out, err := check.CombinedOutput(); err != nil {
		t.Errorf("promtool: %v\n%s", err, out)
	}
	wantAll(t, metrics, `^salient_idle 0$`, `^salient_players{kind="client"} 1$`, `^salient_admin_refusals_total 1$`, `^salient_tick_seconds_count [1-9]`,
		`^salient_tick_system_seconds_total{system="movement"} .*[1-9]`, `^salient_network_bytes_total{direction="sent"} [1-9]`,
		`^salient_round_trip_seconds{rank="worst"} `, `^salient_loss_ratio`)
	for _, name := range regexp.MustCompile(`# TYPE (salient_\w+)`).FindAllStringSubmatch(metrics, -1) {
		if !strings.Contains(string(manual), "`"+name[1]+"`") {
			t.Errorf("docs/reference/server.md lacks %s", name[1])
		}
	}

	// The command waits for the map to load, and on a busy machine a client that waited with it would time out.
	var changing sync.WaitGroup
	changing.Go(func() { h.do("map", "valley") })
	g.until("it plays on the next map", func() bool {
		return g.Session().State() == client.Playing && g.Session().Level().Name() == "valley"
	})
	changing.Wait()
	var answer struct{ Map string }
	if json.Unmarshal([]byte(h.do("status", "--json")), &answer) != nil || answer.Map != "valley" {
		t.Errorf("the map is %q", answer.Map)
	}

	if err := h.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	g.wantEnding("shutting down")
	if err := h.Wait(); err != nil || strings.Contains(h.log()+metrics, "secret-") {
		t.Errorf("it ended with %v, and logged:\n%s", err, h.log())
	}
	wantAll(t, h.log(), `msg=admin route=/v1/say .*hello all`, `msg=stopping`)
}

func TestAServerWithNowhereToKeepStateWarnsAndPlays(t *testing.T) {
	binary := buildServer(t)
	t.Setenv("XDG_STATE_HOME", binary) // a file, which not even root can make a folder in
	t.Setenv("SALIENT_ADMIN_TOKEN", "a-token-for-the-tests")
	h := host(t, binary)
	h.logged("(there is no state folder)")
	g := h.join(dial.Options{Name: "pest"})
	wantAll(t, h.do("ban", "127.0.0.0/8", "--json"), "its bans end with it")
	g.wantEnding("banned")
}

func TestStatusAndAdminRefuseBadInputInOneLine(t *testing.T) {
	silent, err := net.ListenPacket("udp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	address := silent.LocalAddr().String()
	wantRefusal(t, "no answer", "status", address, "--timeout", "50ms")
	wantRefusal(t, "HOST:PORT", "status", "127.0.0.1")
	wantRefusal(t, "no admin token", "admin", "--server", address, "status")
	wantRefusal(t, "HOST:PORT", "admin", "--server", "7777", "status")
	wantRefusal(t, "--to", "admin", "--server", address, "teleport", "1", "--to", "2,3,up")
	if _, err := new(adminClient).token(t.Context(), &url.URL{Host: "192.0.2.1"}); err == nil || !strings.Contains(err.Error(), "not on loopback") {
		t.Errorf("the token for another host: %v", err)
	}
	if got := texttable.Escape("a\x1b[2Jb"); got != `"a\x1b[2Jb"` {
		t.Errorf("a server's text is shown as %q", got)
	}
}
