package web

import (
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"testing"
	"time"
)

func TestConnectionsBeyondTheLimitAreClosedUntilOthersEnd(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer Serve(listener, http.NotFoundHandler(), slog.New(slog.DiscardHandler))()
	held := make([]net.Conn, maxConnections+1)
	for i := range held {
		held[i], err = net.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
	}
	// Any connection is closed at readTimeout, so the wait must end before that.
	last := held[maxConnections]
	_ = last.SetDeadline(time.Now().Add(readTimeout * 9 / 10))
	if _, err := last.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("one too many: %v", err)
	}
	for _, conn := range held {
		conn.Close()
	}
	for began := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		response, err := http.Get("http://" + listener.Addr().String())
		if err == nil {
			response.Body.Close()
			return
		}
		if time.Since(began) > time.Minute {
			t.Fatal(err)
		}
	}
}
