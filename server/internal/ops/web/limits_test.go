package web

import (
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
)

func TestHeadersBeyondTheLimitAreRefused(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer Serve(listener, http.NotFoundHandler(), slog.New(slog.DiscardHandler))()
	// net/http allows headers 4 KiB larger than its configured limit.
	for length, want := range map[int]int{maxHeaderBytes / 2: http.StatusNotFound, 2 * maxHeaderBytes: http.StatusRequestHeaderFieldsTooLarge} {
		response, err := http.Get("http://" + listener.Addr().String() + "/" + strings.Repeat("a", length))
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%d bytes: %s", length, response.Status)
		}
	}
}
