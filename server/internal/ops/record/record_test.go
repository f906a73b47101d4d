package record

import (
	"bytes"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/recording/replay/replaytest"
	"github.com/salient-net/salient/core/sim"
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

func identity(t testing.TB) *securehttp.Identity {
	t.Helper()
	id, err := securehttp.NewIdentity("a key")
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func open(t testing.TB, config Config) (*Recorder, *logBuffer) {
	t.Helper()
	log := &logBuffer{}
	config.Log = slog.New(slog.NewTextHandler(log, nil))
	config.Identity = identity(t)
	r, err := Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	return r, log
}

func begin(t testing.TB, r *Recorder, mode string) *replaytest.Match {
	m := replaytest.New(t, "courtyard", 4)
	r.Begin(m.World, m.Frame, replay.Match{Mode: mode, Seed: replaytest.Seed, Teams: 2})
	return m
}

func play(r *Recorder, m *replaytest.Match, ticks int) {
	for range ticks {
		s := m.Step()
		r.Tick(s.Frame, s.Inputs, s.Commands, s.Events, s.Annotations)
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
	if done, err := r.Verify(recording.BuildOf(nil), 0); err != nil || done.Last != r.Last() || done.Hashes < r.Last()/replay.SnapshotTicks {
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

// What is in the file before Close is what a killed server leaves.
func TestTheFileIsNeverMoreThanAFewSecondsBehind(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.srep")
	r, _ := open(t, Config{Path: path})
	play(r, begin(t, r, "idle"), 250)
	await(t, "the ticks of an unfinished segment are written", func() bool {
		data, _ := os.ReadFile(path)
		written, err := read(data)
		return err == nil && written.Last() == 250
	})
	if verified(t, path).Whole() {
		t.Error("the file claims to be whole")
	}
}

func TestOpenRefusesAPathThatCannotBeWrittenAndLeavesNoEmptyFile(t *testing.T) {
	dir := t.TempDir()
	for path, cause := range map[string]string{dir: "is a folder", filepath.Join(dir, "nowhere", "m.srep"): "nowhere"} {
		if _, err := Open(Config{Path: path}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", path, err)
		}
	}
	r, _ := open(t, Config{Path: filepath.Join(dir, "m.srep")})
	r.Close()
	if _, err := os.Stat(filepath.Join(dir, "m.srep")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with no match, the file gives %v", err)
	}
}

// stalled returns a recorder whose encoder does not run.
func stalled(bytes int) *Recorder {
	return &Recorder{wake: make(chan struct{}, 1), filling: &batch{steps: replay.NewBatch(bytes)}}
}

func TestATickAllocatesNothing(t *testing.T) {
	r := stalled(batchBytes)
	s := begin(t, r, "quiet").Step()
	if len(s.Annotations) == 0 || len(s.Commands) == 0 {
		t.Fatalf("the step is too plain: %+v", s)
	}
	allocations := testing.AllocsPerRun(100, func() {
		for range replay.SnapshotTicks {
			r.Tick(s.Frame, s.Inputs, s.Commands, s.Events, s.Annotations)
		}
	})
	if allocations != 0 || !r.recording {
		t.Errorf("%v allocations; recording: %v", allocations, r.recording)
	}
}

func TestAnEncoderThatFallsBehindEndsOnlyThatRecording(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.srep")
	log := &logBuffer{}
	r := stalled(1 << 20)
	r.encoder.log = slog.New(slog.NewTextHandler(log, nil))
	var err error
	r.encoder.files, err = newFileWriter(path, Limits{}, r.encoder.log)
	if err != nil {
		t.Fatal(err)
	}
	go r.encoder.files.run()
	play(r, begin(t, r, "long"), 3000)
	r.encoder.encode(r.filling, time.Now())
	play(r, begin(t, r, "short"), 30)
	r.End()
	r.encoder.encode(r.filling, time.Now())
	r.encoder.files.close()
	if long := verified(t, path); long.Whole() || long.Last() >= 3000 || log.count("too slow to encode") != 1 {
		t.Errorf("%d ticks were recorded, and the log has %s", long.Last(), log.text.String())
	}
	if short := verified(t, strings.Replace(path, "m.srep", "m-0002.srep", 1)); !short.Whole() || short.Last() != 30 {
		t.Errorf("the next match has %d ticks", short.Last())
	}
}

// BenchmarkFullMatch gives what a tick of 128 fighting bots costs the tick's goroutine, and the encoder's.
func BenchmarkFullMatch(b *testing.B) {
	r := stalled(batchBytes)
	m := replaytest.New(b, "valley", sim.DefaultPlayers)
	r.Begin(m.World, m.Frame, m.Info)
	var ticking, encoding time.Duration
	for b.Loop() {
		s, start := m.Step(), time.Now()
		r.Tick(s.Frame, s.Inputs, s.Commands, s.Events, s.Annotations)
		copied := time.Now()
		r.encoder.encode(r.filling, start)
		ticking += copied.Sub(start)
		encoding += time.Since(copied)
	}
	b.ReportMetric(float64(ticking.Microseconds())/float64(b.N), "tick-µs")
	b.ReportMetric(float64(encoding.Microseconds())/float64(b.N), "encode-µs")
}
