//go:build cgo

package server_test

import (
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/salient-net/salient/server"
)

func TestADelayAloneDoesNotShowALockedMatchToEveryone(t *testing.T) {
	for _, c := range []struct {
		password, watchPassword, given string
		want                           int
	}{
		{"", "", "", http.StatusOK},
		{"play", "", "", http.StatusUnauthorized},
		{"play", "", "play", http.StatusOK},
		{"play", "watch", "play", http.StatusUnauthorized},
	} {
		free, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		must(t, free.Close())
		start(t, server.Config{Password: c.password, Watch: free.Addr().String(), WatchPassword: c.watchPassword, WatchDelay: time.Millisecond})
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+free.Addr().String(), nil)
		must(t, err)
		if c.given != "" {
			request.SetBasicAuth("spectator", c.given)
		}
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		response.Body.Close()
		if response.StatusCode != c.want {
			t.Errorf("%+v: got %d", c, response.StatusCode)
		}
	}
}

func TestThePlayersPasswordDoesNotOpenALiveView(t *testing.T) {
	s, err := server.Start(server.Config{Listen: "127.0.0.1:0", Map: "courtyard", Password: "play", Watch: "127.0.0.1:0"})
	if err == nil {
		must(t, s.Close())
		t.Error("it started with neither a delay nor a password for spectators")
	}
}
