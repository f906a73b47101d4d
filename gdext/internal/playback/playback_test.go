package playback

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/gdext/internal/link"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func sample(t *testing.T) []byte {
	t.Helper()
	file, err := os.ReadFile("../../../core/recording/replay/testdata/version1.srep")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// until plays one second of the replay in each frame, until a condition holds.
func until(t *testing.T, p *Playback, done func(*link.Frame) bool) *link.Frame {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		p.Play(1)
		if f := p.Poll(); done(f) {
			return f
		} else if f.Err != nil {
			t.Fatal(f.Err)
		}
	}
	t.Fatalf("stuck at %+v", p.Status())
	return nil
}

func failure(t *testing.T, address, password string) string {
	t.Helper()
	p := Open(address, password)
	defer p.Close()
	return until(t, p, func(f *link.Frame) bool { return f.Err != nil }).Err.Error()
}

func TestALiveMatchPlaysAsItComesAndCanBeRewound(t *testing.T) {
	file, more := sample(t), make(chan struct{})
	part := len(file) * 3 / 4
	identity, err := securehttp.NewIdentity("a key")
	if err != nil {
		t.Fatal(err)
	}
	guard := identity.Guard(securehttp.Spectators, "sesame")
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/", http.StatusFound)
		case r.URL.Path == "/page":
			_, _ = w.Write([]byte("<html></html>"))
		case r.URL.Path == "/broken":
			_, _ = w.Write(file[:part])
		case guard.Check(w, r) != nil:
			w.WriteHeader(http.StatusUnauthorized)
		default:
			_, _ = w.Write(file[:part])
			w.(http.Flusher).Flush()
			select {
			case <-more:
				_, _ = w.Write(file[part:])
			case <-r.Context().Done():
			}
		}
	}))
	server.Listener = identity.Listen(server.Listener)
	server.Config.ConnContext = securehttp.ConnContext
	server.Start()
	defer server.Close()

	p := Open(server.URL, "sesame")
	defer p.Close()
	f := until(t, p, func(*link.Frame) bool { return p.Status().Time == 9 })
	if s := p.Status(); s.End != 9 || s.Finished || !s.Live || len(f.Others) != 8 {
		t.Errorf("while waiting for more: %+v, with %d players", s, len(f.Others))
	}
	close(more)
	until(t, p, func(*link.Frame) bool { return p.Status().Finished })
	p.Seek(2)
	if f := p.Poll(); p.Status().Time != 2 || p.Status().End != 20 || f.Err != nil || len(f.Others) != 8 {
		t.Errorf("after a seek back: %+v: %v", p.Status(), f.Err)
	}

	for path, cause := range map[string]string{"/": "password", "/moved": "status 302", "/page": "not a replay", "/broken": "closed the stream"} {
		if got := failure(t, server.URL+path, "wrong"); !strings.Contains(got, cause) {
			t.Errorf("%s: %s", path, got)
		}
	}
}

func TestWhoeverAsksForThePasswordInPlainHTTPDoesNotGetIt(t *testing.T) {
	impostor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if given := r.Header.Get("Authorization"); given != "" {
			t.Errorf("it was sent %q", given)
		}
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer impostor.Close()
	if got := failure(t, impostor.URL, "sesame"); !strings.Contains(got, "does not speak TLS") {
		t.Error(got)
	}
	if got := failure(t, strings.Replace(impostor.URL, "//", "//:sesame@", 1), ""); !strings.Contains(got, "watch_password") || strings.Contains(got, "sesame") {
		t.Error(got)
	}
}

func TestAFileThatIsCutShortPlaysAndThenGrows(t *testing.T) {
	file := sample(t)
	path := filepath.Join(t.TempDir(), "m.srep")
	out, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	if got := failure(t, path, ""); !strings.Contains(got, "m.srep: the replay ends before") {
		t.Errorf("an empty file: %s", got)
	}
	part := len(file) * 3 / 4
	_, _ = out.Write(file[:part])
	p := Open(path, "")
	defer p.Close()
	until(t, p, func(*link.Frame) bool { return p.Status().Finished && p.Status().Time == 9 })
	_, _ = out.Write(file[part:])
	until(t, p, func(*link.Frame) bool { return p.Status().Time == 20 })
}
