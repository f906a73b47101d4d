package link_test

import (
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/gdext/internal/link"
	"github.com/salient-net/salient/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func join(t *testing.T, maps client.MapStore) *link.Link {
	t.Helper()
	s, err := server.Start(server.Config{Listen: "127.0.0.1:0", Map: "courtyard"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	l := link.Open(s.Addr().String(), dial.Options{Name: "Ann", Maps: maps})
	t.Cleanup(l.Close)
	return l
}

func pollUntil(t *testing.T, l *link.Link, done func(*link.Frame) bool) *link.Frame {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		if f := l.Poll(); done(f) {
			return f
		} else if f.Err != nil || time.Now().After(deadline) {
			t.Fatalf("gave up at %+v", f)
		}
	}
}

func TestAFrameReportsTheDownloadAndTheBandwidth(t *testing.T) {
	l := join(t, nil)
	time.Sleep(300 * time.Millisecond) // The download is over before the first poll.
	f := pollUntil(t, l, func(f *link.Frame) bool {
		l.SetControls(client.Controls{Forward: 1})
		return f.DownKbps > 0
	})
	if f.TotalBytes == 0 || f.ReceivedBytes != f.TotalBytes {
		t.Errorf("downloaded %d of %d bytes", f.ReceivedBytes, f.TotalBytes)
	}
	if f.DownKbps < 2 || f.DownKbps > 190 || f.UpKbps < 2 || f.UpKbps > 190 {
		t.Errorf("%.1f kbps down and %.1f up, for one player alone", f.DownKbps, f.UpKbps)
	}
	if name := l.Member(f.ID).Name; name != "Ann" {
		t.Errorf("the local player is called %q", name)
	}
}

func TestG2FiftyLinksLeakNoGoroutine(t *testing.T) {
	s, err := server.Start(server.Config{Listen: "127.0.0.1:0", Map: "courtyard"})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	for i := range 50 {
		l := link.Open(s.Addr().String(), dial.Options{Name: "Ann"})
		if i%10 == 0 {
			pollUntil(t, l, func(f *link.Frame) bool { return f.ID != 0 })
		}
		time.Sleep(time.Duration(i%10) * time.Millisecond) // Each stage of a join gets its turn.
		l.Close()
	}
}

// A hookedStore has no maps, and runs a function inside the step that asks for one.
type hookedStore func()

func (hook hookedStore) Load([32]byte) *level.Level      { hook(); return nil }
func (hookedStore) Store([32]byte, []byte, *level.Level) {}

func TestLoadingAMapDoesNotStallTheGame(t *testing.T) {
	loading := make(chan struct{})
	l := join(t, hookedStore(func() { close(loading); time.Sleep(time.Second) }))
	<-loading
	started := time.Now()
	l.Poll()
	l.SetControls(client.Controls{})
	l.Member(1)
	if took := time.Since(started); took > 500*time.Millisecond {
		t.Errorf("a frame took %v", took)
	}
}

func TestAPanicOnTheNetworkGoroutineEndsOnlyTheLink(t *testing.T) {
	l := join(t, hookedStore(func() { panic("on purpose") }))
	if f := pollUntil(t, l, func(f *link.Frame) bool { return f.Err != nil }); !strings.Contains(f.Err.Error(), "on purpose") {
		t.Errorf("the link ended with %q", f.Err)
	}
}
