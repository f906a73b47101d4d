package agones

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/lobby"
)

func TestAnAllocationNamesTheKindAndSaysWhyItFailed(t *testing.T) {
	requests := make(chan string, attempts)
	answers := make(chan string, attempts)
	cluster := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- fmt.Sprint(r.Method, " ", r.URL.Path, " ", r.Header.Get("Authorization"), " ", string(body))
		answer := <-answers
		w.WriteHeader(map[bool]int{true: http.StatusForbidden, false: http.StatusCreated}[strings.Contains(answer, "Failure")])
		fmt.Fprint(w, answer)
	}))
	defer cluster.Close()
	account := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(account, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	host, port, _ := net.SplitHostPort(cluster.Listener.Addr().String())
	environ := []string{"KUBERNETES_SERVICE_HOST=" + host, "KUBERNETES_SERVICE_PORT=" + port}
	for _, file := range [][2]string{
		{"ca.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cluster.Certificate().Raw}))}, {"namespace", "games"}, {"token", "old"},
	} {
		if _, err := NewAllocator(environ, account, ""); err == nil || !strings.Contains(err.Error(), file[0]) {
			t.Errorf("with no %s: %v", file[0], err)
		}
		write(file[0], file[1])
	}
	if _, err := NewAllocator(nil, account, ""); err == nil || !strings.Contains(err.Error(), "not a Kubernetes pod") {
		t.Errorf("outside a cluster: %v", err)
	}
	a, err := NewAllocator(environ, account, "")
	if err != nil {
		t.Fatal(err)
	}
	write("token", "new\n")
	allocate := func(script ...string) (last string, err error) {
		for _, answer := range script {
			answers <- answer
		}
		err = a.Allocate(t.Context(), lobby.Search{Mode: "warfare", Version: lobby.Version{Protocol: 1, Simulation: 7}})
		if len(requests) != len(script) {
			t.Fatalf("%d requests for %q", len(requests), script)
		}
		for range script {
			last = <-requests
		}
		return last, err
	}
	const want = `POST /apis/allocation.agones.dev/v1/namespaces/games/gameserverallocations Bearer new ` +
		`{"apiVersion":"allocation.agones.dev/v1","kind":"GameServerAllocation","spec":{"scheduling":"Packed","selectors":[{"gameServerState":"Ready","matchLabels":{` +
		`"agones.dev/sdk-salient-engine":"1.7","agones.dev/sdk-salient-game":"","agones.dev/sdk-salient-locked":"false","agones.dev/sdk-salient-mode":"warfare"}}]}}`
	if got, err := allocate(`{"status": {"state": "Contention"}}`, `{"status": {"state": "Allocated"}}`); err != nil || got != want {
		t.Errorf("%v after\n%s", err, got)
	}
	const none = `{"status": {"state": "UnAllocated"}}`
	if _, err := allocate(none, none, none); !errors.Is(err, errNoneReady) {
		t.Errorf("with none ready: %v", err)
	}
	for answer, want := range map[string]string{
		`{"status": {"state": "Novel"}}`: "Novel", `{"status": "Failure", "message": "cannot create"}`: "cannot create", "<html>": "not a GameServerAllocation",
	} {
		if _, err := allocate(answer); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", answer, err)
		}
	}
}

func TestAnyTextMakesALabelOfItsOwn(t *testing.T) {
	seen := map[string]bool{}
	for _, text := range []string{"", "eu-west", "1.2.0", "1.2.0+7", "1.2.0 7", "-a", "Süd"} {
		value := labelValue(text)
		if seen[value] || len(value) > 63 || strings.ContainsAny(value, "+ ü") || strings.HasPrefix(value, "-") {
			t.Errorf("%q gave %q", text, value)
		}
		seen[value] = true
	}
}
