package gdext

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/salient-net/salient/gdext/internal/godottest"
	"github.com/salient-net/salient/server"
)

func TestAFrozenGameIsToldThatItTimedOutAndComesBack(t *testing.T) {
	run := play(t, emptyProject(t), "freeze.gd", serve(t, server.Config{Map: duelMap(t)}).Addr())
	pid, err := strconv.Atoi(run.Await("process:"))
	must(t, err)
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	time.Sleep(12 * time.Second)
	must(t, syscall.Kill(pid, syscall.SIGCONT))
	run.Await("done")
	run.Finish()
}

// One port serves the lobby over TLS at 127.0.0.3. At 127.0.0.2 it is silent, and at 127.0.0.4 it is a proxy with
// no lobby behind it. Godot has a hosts file of its own, which the script rewrites.
func TestNetLobbyFindsItsAddressAndSendsNothingInClear(t *testing.T) {
	proxy := httputil.NewSingleHostReverseProxy(startLobby(t).url)
	silent, err := net.Listen("tcp4", "127.0.0.2:0")
	must(t, err)
	defer silent.Close()
	port := strconv.Itoa(silent.Addr().(*net.TCPAddr).Port)
	secure := serveTLS(t, "127.0.0.3:"+port, func(w http.ResponseWriter, r *http.Request) {
		if r.Host != "example.com:"+port || r.TLS.ServerName != "example.com" {
			t.Errorf("a request is for the host %q, and its handshake for %q", r.Host, r.TLS.ServerName)
		}
		proxy.ServeHTTP(w, r)
	})
	serveTLS(t, "127.0.0.4:"+port, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })

	// 0.0.0.0 is no loopback address, and yet leads to this machine.
	plain := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/refused") {
			t.Errorf("%s %s was sent in clear", r.Method, r.URL)
		}
		proxy.ServeHTTP(w, r)
	}))
	defer plain.Close()

	project := emptyProject(t)
	project.Write("lobby.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})))
	useOwnHostsFile(t, project)
	run := play(t, project, "addresses.gd", netip.MustParseAddrPort(plain.Listener.Addr().String()), port)
	run.Await("done")
	run.Finish()
}

// serveTLS has a certificate for example.com.
func serveTLS(t *testing.T, address string, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	listener, err := net.Listen("tcp4", address)
	must(t, err)
	s := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)}}
	s.StartTLS()
	t.Cleanup(s.Close)
	return s
}

// useOwnHostsFile has Godot look names up in the project's file "hosts", and nowhere else. The system must allow
// user namespaces.
func useOwnHostsFile(t *testing.T, project *godottest.Project) {
	t.Helper()
	project.Write("hosts", "")
	project.Write("nsswitch.conf", "hosts: files\n")
	const script = `#!/bin/sh
exec unshare --map-root-user --mount sh -c '
	mount --bind hosts /etc/hosts && mount --bind nsswitch.conf /etc/nsswitch.conf && exec "$0" "$@"' %q "$@"
`
	wrapper := filepath.Join(t.TempDir(), "godot")
	must(t, os.WriteFile(wrapper, fmt.Appendf(nil, script, godottest.Binary(t)), 0o700))
	t.Setenv("GODOT", wrapper)
	t.Setenv("GODOT_SILENCE_ROOT_WARNING", "1")
	t.Setenv("RESOLV_MULTI", "on")
}
