package link_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/gdext/internal/link"
	"github.com/salient-net/salient/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// floorFile returns the path of a map that is not built in.
func floorFile(t *testing.T, name string) string {
	t.Helper()
	floor := level.Face{Triangle: geom.Triangle{A: geom.V(-400, 0, -400), B: geom.V(400, 0, -400), C: geom.V(0, 0, 400)}}
	baked, err := level.Bake(level.Source{Name: name, Faces: []level.Face{floor}, Spawns: []level.Spawn{{}}})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), name+".smap")
	if err := os.WriteFile(path, baked.Encode(), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func join(t *testing.T, maps client.MapStore) (*link.Link, *server.Server) {
	t.Helper()
	s, err := server.Start(server.Config{Listen: "127.0.0.1:0", Map: floorFile(t, "first")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	l := link.Open(s.Addr().String(), dial.Options{Name: "Ann", Maps: maps})
	t.Cleanup(l.Close)
	return l, s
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
	l, _ := join(t, nil)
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

func TestFiftyLinksLeakNoGoroutine(t *testing.T) {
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
		time.Sleep(time.Duration(i%10) * time.Millisecond) // Vary the delay, to cover each stage of a join.
		l.Close()
	}
}

// A hookedStore has no maps, and runs a function when it is asked for one.
type hookedStore func()

func (hook hookedStore) Load([32]byte) *level.Level {
	hook()
	return nil
}
func (hookedStore) Store([32]byte, []byte, *level.Level) {}

// A stuckDisk holds up each load from when it is armed until it is released.
type stuckDisk struct {
	armed, gaveUp     atomic.Bool
	loading, released chan struct{}
}

func (d *stuckDisk) load() {
	if !d.armed.Swap(false) {
		return
	}
	close(d.loading)
	select {
	case <-d.released:
	case <-time.After(10 * time.Second):
		d.gaveUp.Store(true)
	}
}

func TestTheGameNeverWaitsForAMapToLoad(t *testing.T) {
	for _, when := range []string{"at the join", "at a change of map"} {
		t.Run(when, func(t *testing.T) {
			disk := &stuckDisk{loading: make(chan struct{}), released: make(chan struct{})}
			defer close(disk.released)
			disk.armed.Store(when == "at the join")
			l, s := join(t, hookedStore(disk.load))
			if when == "at a change of map" {
				pollUntil(t, l, func(f *link.Frame) bool { return f.ID != 0 })
				disk.armed.Store(true)
				if err := s.ChangeMap(floorFile(t, "second")); err != nil {
					t.Fatal(err)
				}
			}
			<-disk.loading
			l.SetControls(client.Controls{})
			l.Member(1)
			if f := l.Poll(); f.ID != 0 || f.Err != nil {
				t.Errorf("while the map loads, a frame has the player %d and the error %v", f.ID, f.Err)
			}
			l.Close()
			if disk.gaveUp.Load() {
				t.Error("the game's goroutine waited for the load")
			}
		})
	}
}

func TestAPanicOnTheNetworkGoroutineEndsOnlyTheLink(t *testing.T) {
	l, _ := join(t, hookedStore(func() { panic("on purpose") }))
	if f := pollUntil(t, l, func(f *link.Frame) bool { return f.Err != nil }); !strings.Contains(f.Err.Error(), "on purpose") {
		t.Errorf("the link ended with %q", f.Err)
	}
}
