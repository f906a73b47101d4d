package gdext

import (
	"bufio"
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salient-net/salient/core/lobby"
)

// The Godot runs share one lobby and its servers, which are the real programs.
func TestNetLobby(t *testing.T) {
	f := startLobby(t)
	f.serve(t, "north", "--listen", "127.0.0.1:0", "--state", "north")
	f.serve(t, "south", "--listen", "127.0.0.1:0", "--state", "south", "--password", "sesame")
	target := f.url

	t.Run("plays", func(t *testing.T) {
		project := emptyProject(t)
		secure := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(target))
		secure.Config.ErrorLog = log.New(io.Discard, "", 0) // one handshake is meant to fail
		secure.StartTLS()
		defer secure.Close()
		project.Write("lobby.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})))
		faulty := httptest.NewServer(faultyLobbies(target))
		defer faulty.Close()

		run := play(t, project, "lobby.gd", netip.AddrPort{}, target.String(), secure.URL, faulty.URL)
		run.Await("done")
		run.Finish("TLS handshake error")
	})
	t.Run("in the demo", func(t *testing.T) {
		run := play(t, addAddon(t, cloneDemo(t)), "browser.gd", netip.AddrPort{}, "--lobby", target.String(), "--name", "[b]Ann[/b]")
		run.Await("done")
		run.Finish()
	})
	t.Run("after a restart", func(t *testing.T) { testRestartThroughTheLobby(t, f) })
}

const serverCredential = "ssssssssssssssssssssssssssssssss"

// A fleet is a lobby, and the folder of the programs.
type fleet struct {
	dir      string
	url      *url.URL
	endpoint *lobby.Endpoint
}

func startLobby(t *testing.T) *fleet {
	t.Helper()
	f := &fleet{dir: t.TempDir()}
	build := exec.CommandContext(t.Context(), "go", "build", "-o", f.dir, "../server/cmd/salient-lobby", "../server/cmd/salient-server")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Setenv("SALIENT_LOBBY_SERVER_CREDENTIAL", serverCredential)
	t.Setenv("SALIENT_LOBBY_STUDIO_CREDENTIAL", strings.Repeat("t", 32))

	var listening struct{ URL string }
	_, logs := f.start(t, "salient-lobby", os.Environ(), "--listen", "localhost:0", "--log-format", "json")
	for lines := bufio.NewScanner(logs); listening.URL == ""; {
		if !lines.Scan() || json.Unmarshal(lines.Bytes(), &listening) != nil {
			t.Fatalf("the lobby did not start: %s", lines.Text())
		}
	}
	var err error
	f.endpoint, err = lobby.NewEndpoint(listening.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	f.url, _ = url.Parse(listening.URL) // NewEndpoint has checked it
	return f
}

func (f *fleet) start(t *testing.T, program string, env []string, args ...string) (_ *exec.Cmd, logs io.Reader) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), filepath.Join(f.dir, program), args...)
	cmd.Dir = f.dir
	cmd.Env = env
	logs, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the error is ignored, as the process is killed
	return cmd, logs
}

// serve starts the only server of a region, and returns once the lobby lists it.
func (f *fleet) serve(t *testing.T, region string, args ...string) (*exec.Cmd, lobby.Server) {
	t.Helper()
	cmd, _ := f.start(t, "salient-server", []string{"SALIENT_LOBBY_CREDENTIAL=" + serverCredential}, append(args, "--admin", "off",
		"--map", duelMap(t), "--max-players", "8", "--workers", "1", "--lobby", f.url.String(), "--region", region, "--name", "[i]"+region)...)
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		page, err := (&lobby.Client{Endpoint: f.endpoint}).Servers(t.Context(), url.Values{"region": {region}})
		if len(page.Items) == 1 {
			return cmd, page.Items[0]
		}
		if time.Now().After(deadline) {
			t.Fatalf("the lobby lists %d servers in the %s: %v", len(page.Items), region, err)
		}
	}
}

// faultyLobbies serves a different kind of faulty lobby under each path.
func faultyLobbies(target *url.URL) http.Handler {
	mux := http.NewServeMux()
	var requests atomic.Int32
	mux.HandleFunc("/shaky/", func(w http.ResponseWriter, r *http.Request) {
		switch requests.Add(1) {
		case 1:
			panic(http.ErrAbortHandler)
		case 2:
			http.Error(w, `{"code": "too_often", "error": "too many requests"}`, http.StatusTooManyRequests)
		default:
			w.Header().Set("Connection", "close")
			http.StripPrefix("/shaky", httputil.NewSingleHostReverseProxy(target)).ServeHTTP(w, r)
		}
	})
	// This one accepts a request for seats and loses the response, and refuses the same request a second time.
	var wishes sync.Map
	mux.HandleFunc("/lossy/", func(w http.ResponseWriter, r *http.Request) {
		proxy := http.StripPrefix("/lossy", httputil.NewSingleHostReverseProxy(target))
		if r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/queue") && !strings.HasSuffix(r.URL.Path, "/join") {
			proxy.ServeHTTP(w, r)
		} else if _, again := wishes.LoadOrStore(r.URL.Path, true); again {
			http.Error(w, `{"code": "invalid", "error": "asked twice"}`, http.StatusBadRequest)
		} else {
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		}
	})
	mux.HandleFunc("/strict/", func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Header.Get("Content-Length") == "" {
			w.WriteHeader(http.StatusLengthRequired)
			return
		}
		http.StripPrefix("/strict", httputil.NewSingleHostReverseProxy(target)).ServeHTTP(w, r)
	})
	mux.HandleFunc("/down/", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	mux.Handle("/moved/", http.RedirectHandler(target.String()+"/v1/guests", http.StatusFound))
	for name, body := range map[string]string{
		"page":  "<html>",
		"types": `{"token": 7, "profile": [], "secret": null, "items": [{"id": {}}]}`,
		"deep":  strings.Repeat("[", 1<<16),
		"huge":  `{"items": []}` + strings.Repeat(" ", 1<<20),
	} {
		mux.HandleFunc("/"+name+"/", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(body)) })
	}
	return mux
}
