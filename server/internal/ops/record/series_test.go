package record

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/recording/replay"
)

// A smallDisk is a folder of a size, and a recorder for it that runs on the test's goroutine.
type smallDisk struct {
	t          *testing.T
	folder     string
	totalBytes int64
	recorder   *Recorder
	log        *logBuffer
}

func newSmallDisk(t *testing.T, totalBytes int64, limits Limits) *smallDisk {
	t.Helper()
	s := &smallDisk{t: t, folder: t.TempDir(), totalBytes: totalBytes, recorder: stalled(batchBytes), log: &logBuffer{}}
	log := slog.New(slog.NewTextHandler(s.log, nil))
	d, err := newFileWriter(filepath.Join(s.folder, "m.srep"), limits, log)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.closeFile)
	d.series.space = func(string) (free, total int64, err error) { return s.totalBytes - s.usedBytes(), s.totalBytes, nil }
	s.recorder.encoder.log = log
	s.recorder.encoder.files = d
	return s
}

func (s *smallDisk) names() (names []string) {
	entries, _ := os.ReadDir(s.folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (s *smallDisk) usedBytes() (sum int64) {
	for _, name := range s.names() {
		if info, err := os.Stat(filepath.Join(s.folder, name)); err == nil {
			sum += info.Size()
		}
	}
	return sum
}

func (s *smallDisk) record(ticks int) {
	r := s.recorder
	play(r, begin(s.t, r, "test"), ticks)
	r.End()
	r.encoder.encode(r.filling, time.Now())
	for d := r.encoder.files; len(d.queue) > 0; {
		d.writeOrGiveUp(<-d.queue)
	}
}

func (s *smallDisk) put(name string, data []byte, age time.Duration) {
	s.t.Helper()
	path := filepath.Join(s.folder, name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		s.t.Fatal(err)
	}
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-age)); err != nil {
		s.t.Fatal(err)
	}
}

// matchBytes returns the size of a replay of so many ticks.
func matchBytes(t *testing.T, ticks int) int64 {
	s := newSmallDisk(t, 1<<30, Limits{})
	s.record(ticks)
	return s.usedBytes()
}

func TestRecordingStopsAboveTheFloorDeletesNothingAndLeavesOnlyFilesThatPlay(t *testing.T) {
	size := matchBytes(t, 400)
	// The free-space limit is reached at each stage of the second match in turn.
	for _, room := range []int64{size + 100, size * 3 / 2, size * 9 / 5, size*2 - 500} {
		s := newSmallDisk(t, room*10/9, Limits{})
		for range 4 {
			s.record(400)
		}
		status, _ := s.recorder.Status()
		if s.usedBytes() > room || !status.Stopped || status.Stops != 3 || status.FreeBytes < s.totalBytes/10 || s.log.count("floor of free space") != 3 {
			t.Errorf("%d bytes of %d are used; %+v\n%s", s.usedBytes(), room, status, &s.log.text)
		}
		for _, name := range s.names() {
			if r := verified(t, filepath.Join(s.folder, name)); r.Last() == 0 || r.Whole() != (name == "m.srep") {
				t.Errorf("%s has %d ticks", name, r.Last())
			}
		}
		s.totalBytes *= 10
		s.record(400)
		if status, _ := s.recorder.Status(); status.Stopped || s.log.count("replay saved") != 2 {
			t.Errorf("once there is room: %+v\n%s", status, &s.log.text)
		}
	}
}

func TestAMatchWithNoTickLeavesNoFile(t *testing.T) {
	s := newSmallDisk(t, 1<<30, Limits{})
	s.record(0)
	s.record(10)
	s.record(0)
	if status, _ := s.recorder.Status(); !slices.Equal(s.names(), []string{"m.srep"}) || status.Stops > 0 || verified(t, filepath.Join(s.folder, "m.srep")).Last() != 10 {
		t.Errorf("the folder has %v; %+v", s.names(), status)
	}
}

func TestALimitOfAgeDeletesOnlyOldReplaysOfThatPathThatNoOneWrites(t *testing.T) {
	const day = 24 * time.Hour
	for maxAge, deleted := range map[time.Duration][]string{0: nil, 7 * day: {"m.srep", "m-0007.srep"}} {
		s := newSmallDisk(t, 1<<30, Limits{MaxAge: maxAge})
		for _, name := range []string{"m.srep", "m-0007.srep", "m-0008.srep", "m-final.srep", "m-0007.srep.bak", "other.srep"} {
			s.put(name, replay.Signature(), 8*day)
		}
		s.put("m-0009.srep", []byte("no replay"), 8*day)
		s.put("m-0010.srep", replay.Signature(), 6*day)
		written := fileLock(filepath.Join(s.folder, "m-0008.srep"))
		if err := written.RLock(); err != nil {
			t.Fatal(err)
		}
		want := slices.DeleteFunc(s.names(), func(name string) bool { return slices.Contains(deleted, name) })
		s.recorder.encoder.files.series.prune(0, time.Now())
		written.Close()
		if !slices.Equal(s.names(), want) || s.log.count("old replay deleted") != len(deleted) {
			t.Errorf("with a limit of %v the folder has %v", maxAge, s.names())
		}
	}
}

func TestALimitOfSizeDeletesTheOldestAndNeverTheMatchInHand(t *testing.T) {
	limit := matchBytes(t, 200) * 5 / 2
	s := newSmallDisk(t, 1<<30, Limits{MaxBytes: limit})
	for range 5 {
		s.record(200)
	}
	if !slices.Equal(s.names(), []string{"m-0004.srep", "m-0005.srep"}) || s.log.count("WARN") > 0 {
		t.Errorf("the folder has %v\n%s", s.names(), &s.log.text)
	}
	s.recorder.SetLimits(Limits{MaxBytes: matchBytes(t, 400)})
	s.record(1200)
	if !slices.Equal(s.names(), []string{"m-0006.srep"}) || verified(t, filepath.Join(s.folder, "m-0006.srep")).Whole() || !strings.Contains(s.log.text.String(), "limit of size") {
		t.Errorf("after a match over the limit the folder has %v\n%s", s.names(), &s.log.text)
	}
}
