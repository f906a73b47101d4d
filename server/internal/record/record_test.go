package record

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/salient-net/salient/core/replay"
	"github.com/salient-net/salient/core/replay/replaytest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) count(words string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Count(l.text.String(), words)
}

func open(t testing.TB, config Config) (*Recorder, *logBuffer) {
	t.Helper()
	log := &logBuffer{}
	config.Log = slog.New(slog.NewTextHandler(log, nil))
	r, err := Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	return r, log
}

func begin(t testing.TB, r *Recorder, mode string) *replaytest.Match {
	m := replaytest.New(t, "courtyard", 4)
	r.Begin(m.World, m.Frame, mode, replaytest.Seed)
	return m
}

func play(r *Recorder, m *replaytest.Match, ticks int) {
	for range ticks {
		s := m.Step()
		r.Tick(s.Frame, s.Inputs, s.Commands, s.Events, s.Notes)
	}
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func read(data []byte) (*replay.Reader, error) {
	return replay.Open(bytes.NewReader(data), int64(len(data)))
}

func verified(t *testing.T, path string) *replay.Reader {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	r, err := read(data)
	if err != nil {
		t.Fatal(err)
	}
	if done, err := r.Verify(0, 1); err != nil || done.Last != r.Last() || done.Hashes < r.Last()/replay.PictureTicks {
		t.Fatalf("%s: verified %+v of %d ticks: %v", path, done, r.Last(), err)
	}
	return r
}

func TestEachMatchGetsAFileAndNoneIsOverwritten(t *testing.T) {
	dir := t.TempDir()
	taken := filepath.Join(dir, "m-0002.srep")
	if err := os.WriteFile(taken, []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	r, log := open(t, Config{Path: filepath.Join(dir, "m.srep")})
	play(r, begin(t, r, "first"), 400)
	r.End()
	play(r, replaytest.New(t, "courtyard", 1), 3) // outside any match
	play(r, begin(t, r, "second"), 200)
	play(r, begin(t, r, "third"), 31)
	r.Close()
	for name, want := range map[string]struct {
		mode  string
		ticks int
	}{"m.srep": {"first", 400}, "m-0003.srep": {"second", 200}, "m-0004.srep": {"third", 31}} {
		if got := verified(t, filepath.Join(dir, name)); got.Mode != want.mode || got.Last() != want.ticks || !got.Whole() {
			t.Errorf("%s has %d ticks of %q, whole: %v; want %v", name, got.Last(), got.Mode, got.Whole(), want)
		}
	}
	if kept, _ := os.ReadFile(taken); string(kept) != "mine" || log.count("WARN") > 0 {
		t.Errorf("the file that was there has %q, and the log %s", kept, log.text.String())
	}
}
