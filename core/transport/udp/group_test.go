package udp

import (
	"runtime"
	"testing"
	"time"
)

func TestAGroupFindsTheSocketsThatHaveSomething(t *testing.T) {
	server, busy := pair(t, openNative)
	_, idle := pair(t, openNative)
	_, closed := pair(t, openNative)
	var group Group
	for _, s := range []*Socket{closed, idle, busy} {
		group.Add(s)
		s.Receive(0, nil)
	}
	closed.Close()
	const count = 20 // more than one batch
	for range count {
		server.Send(0, busy.Addr(), nil)
	}
	if _, _, ok := busy.Receive(1, nil); ok {
		t.Error("a socket that had run dry was read before a check")
	}
	// Reading one datagram after each check leaves the rest of a batch in our buffers, where poll cannot see it.
	for got, began := 0, time.Now(); got < count; runtime.Gosched() {
		group.Check()
		if idle.Waiting() || closed.Waiting() || time.Since(began) > 10*time.Second {
			t.Fatalf("after %d datagrams: idle %v, closed %v", got, idle.Waiting(), closed.Waiting())
		}
		if _, _, ok := busy.Receive(time.Since(began), nil); ok {
			got++
		}
	}
}
