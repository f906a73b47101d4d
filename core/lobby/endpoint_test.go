package lobby

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestPlainHTTPStaysOnThisMachineUnlessTheURLSaysSo(t *testing.T) {
	for _, host := range []string{"192.0.2.1:7780", "10.0.0.1", "[2001:db8::1]", "[::ffff:192.0.2.1]"} {
		if _, err := NewEndpoint("HTTP://"+host, nil); err == nil || !strings.Contains(err.Error(), "use https://") {
			t.Errorf("%s: got %v", host, err)
		}
	}
	for address, want := range map[string]string{
		"http://localhost:7780/": "http://localhost:7780", "http://127.0.0.2": "http://127.0.0.2", "http://[::1]:1": "http://[::1]:1",
		"https://lobby.invalid/game": "https://lobby.invalid/game", "http+insecure://192.0.2.1:1": "http://192.0.2.1:1",
	} {
		var called string
		endpoint, err := NewEndpoint(address, direct(func(r *http.Request) (string, bool) {
			called = r.URL.String()
			return "{}", false
		}))
		if err != nil {
			t.Fatal(err)
		}
		if err := endpoint.Call(t.Context(), http.MethodGet, "/healthz", "", nil, nil); err != nil || called != want+"/healthz" {
			t.Errorf("%s: called %s, %v", address, called, err)
		}
	}
}

func TestANameThatLeadsTooFarIsNotCalledInClear(t *testing.T) {
	for _, c := range []struct {
		scheme, leadsTo string
		wantRefused     bool
	}{
		{"http", "127.0.0.1:80", false}, {"http", "10.0.0.1:80", true},
		{"http", "192.0.2.1:80", true},
		{"https", "192.0.2.1:443", false}, {InsecureScheme, "192.0.2.1:80", false},
	} {
		transport := NewTransport()
		transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return nil, cmp.Or(checkAddress(ctx, network, c.leadsTo, nil), net.ErrClosed)
		}
		endpoint, _ := NewEndpoint(c.scheme+"://lobby.invalid", transport)
		err := endpoint.Call(t.Context(), http.MethodGet, "/healthz", "secret", nil, nil)
		if err == nil || strings.Contains(err.Error(), "use https://") != c.wantRefused {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestAConnectionToALobbyThatCannotServeIsGivenUp(t *testing.T) {
	for status, want := range map[int]int64{http.StatusNotFound: 1, http.StatusServiceUnavailable: 3} {
		var connections atomic.Int64
		server := httptest.NewUnstartedServer(answering(status, "{}"))
		server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
			if state == http.StateNew {
				connections.Add(1)
			}
		}
		server.Start()
		endpoint, _ := NewEndpoint(server.URL, NewTransport())
		for range 3 {
			_ = endpoint.Call(t.Context(), http.MethodGet, "/healthz", "", nil, nil)
		}
		server.Close()
		if got := connections.Load(); got != want {
			t.Errorf("three answers of %d took %d connections, want %d", status, got, want)
		}
	}
}
