package stream

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salient-net/salient/server/internal/match/evidence"
)

var roomy = Limits{MaxBytes: 64 << 20}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, folder string, limits Limits) *Stream {
	t.Helper()
	s, err := Open(folder, limits, slog.New(slog.DiscardHandler))
	must(t, err)
	return s
}

func read(t *testing.T, s *Stream, q Query) Page {
	t.Helper()
	page, err := s.Read(context.Background(), q)
	must(t, err)
	return page
}

// chat reports some lines, of which every thousandth is a ban, and waits until they are written.
func chat(s *Stream, count int) {
	for i := range count {
		e := evidence.Event{Kind: evidence.Chat, Text: fmt.Sprint("line ", i)}
		if i%1000 == 0 {
			e = evidence.Event{Kind: evidence.Sanction, Target: evidence.Person{Identity: fmt.Sprint("key:", i)}}
		}
		s.Report(e)
		if i%1000 == 999 || i == count-1 {
			time.Sleep(time.Second)
		}
	}
}

func cursors(page Page) (all []uint64) {
	for _, r := range page.Records {
		all = append(all, r.Cursor)
	}
	return all
}

func folderBytes(t *testing.T, folder string) (total int64) {
	entries, err := os.ReadDir(folder)
	must(t, err)
	for _, entry := range entries {
		info, err := entry.Info()
		must(t, err)
		total += info.Size()
	}
	return total
}

func TestAReaderGetsEveryRecordOnceAcrossFilesMemoryAndARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder, limits := t.TempDir(), Limits{MaxBytes: 2 << 20}
		s := open(t, folder, limits)
		chat(s, 3000)
		s.Close()
		s = open(t, folder, limits)
		defer s.Close()
		chat(s, 6000)
		var next uint64
		for page := read(t, s, Query{Limit: 777}); len(page.Records) > 0; page = read(t, s, Query{After: page.Next, Limit: 777}) {
			for _, r := range page.Records {
				next++
				if r.Cursor != next || page.Missed {
					t.Fatalf("record %d has the cursor %d, and missed is %t", next, r.Cursor, page.Missed)
				}
			}
		}
		if next != 9000 {
			t.Errorf("read %d records", next)
		}
		bans := []evidence.Kind{evidence.Sanction}
		for _, c := range []struct {
			query Query
			want  []uint64
			next  uint64
		}{
			{Query{Kinds: bans, Limit: 2, After: 1}, []uint64{1001, 2001}, 2001},
			{Query{Kinds: bans, Limit: 7, Last: true}, []uint64{2001, 3001, 4001, 5001, 6001, 7001, 8001}, 9000},
			{Query{Identity: "key:2000"}, []uint64{2001, 5001}, 9000},
			{Query{Identity: "key:200"}, nil, 9000},
		} {
			if page := read(t, s, c.query); !slices.Equal(cursors(page), c.want) || page.Next != c.next {
				t.Errorf("%+v gives %v and then %d", c.query, cursors(page), page.Next)
			}
		}
	})
}

func TestTheFolderStaysWithinItsLimitAndAReaderHearsWhatItMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := t.TempDir()
		s := open(t, folder, Limits{MaxBytes: 1 << 20})
		defer s.Close()
		chat(s, 20_000)
		if size := folderBytes(t, folder); size > 1<<20 || size < 900<<10 {
			t.Errorf("the folder has %d bytes", size)
		}
		if page := read(t, s, Query{After: 5}); !page.Missed || page.Records[0].Cursor < 5000 {
			t.Errorf("missed is %t, and the first is %d", page.Missed, page.Records[0].Cursor)
		}
		if page := read(t, s, Query{After: 1 << 40}); !page.Missed || len(page.Records) == 0 {
			t.Error("a cursor of some other stream does not start again")
		}
	})
}

func TestOldEvidenceIsDeletedFromDiskAndMemoryAndTheCursorGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder, limits := t.TempDir(), Limits{MaxBytes: 1 << 20, MaxAge: time.Hour}
		s := open(t, folder, limits)
		chat(s, 10)
		time.Sleep(61 * time.Minute)
		if page := read(t, s, Query{}); len(page.Records) != 0 || folderBytes(t, folder) != int64(len(header)) {
			t.Errorf("%d records and %d bytes are left", len(page.Records), folderBytes(t, folder))
		}
		s.Close()
		s = open(t, folder, limits)
		defer s.Close()
		chat(s, 1)
		if got := cursors(read(t, s, Query{After: 10})); !slices.Equal(got, []uint64{11}) {
			t.Errorf("the next records are %v", got)
		}
	})
}

func TestWhatTheDiskRefusesIsSavedOnceItWorks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := t.TempDir()
		s := open(t, folder, roomy)
		obstacle := filepath.Join(folder, fileName(1))
		must(t, os.Mkdir(obstacle, 0o700))
		chat(s, 5)
		if len(read(t, s, Query{}).Records) != 5 || !s.Counters().Failing {
			t.Errorf("while the disk fails: %+v", s.Counters())
		}
		must(t, os.Remove(obstacle))
		time.Sleep(2 * upkeepInterval)
		if got := s.Counters(); got.Failing || got.Lost != 0 {
			t.Errorf("afterwards: %+v", got)
		}
		s.Close()
		s = open(t, folder, roomy)
		defer s.Close()
		if got := cursors(read(t, s, Query{})); len(got) != 5 {
			t.Errorf("the disk has %v", got)
		}
	})
}

func TestANearlyFullDiskIsLeftToBansAndAReaderHearsOfWhatWasNeverSaved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := t.TempDir()
		s := open(t, folder, roomy)
		defer s.Close()
		var free atomic.Int64
		free.Store(maxFloorBytes)
		s.files.space = func(string) (int64, int64, error) { return free.Load(), 1 << 40, nil }
		chat(s, 10)
		before := folderBytes(t, folder)
		free.Add(-1)
		chat(s, recentRecords+5)
		if got := s.Counters(); !got.Failing || got.Lost != 5 || folderBytes(t, folder) != before {
			t.Errorf("%+v, and the folder grew from %d bytes to %d", got, before, folderBytes(t, folder))
		}
		for _, when := range []string{"while the disk is full", "afterwards"} {
			for after, want := range map[uint64]bool{5: false, 9: true, 14: true, 15: false} {
				if page := read(t, s, Query{After: after, Limit: 2}); page.Missed != want {
					t.Errorf("%s, %d is followed by %v, and missed is %t", when, after, cursors(page), page.Missed)
				}
			}
			free.Add(1)
			time.Sleep(2 * upkeepInterval)
			chat(s, 100)
		}
	})
}

func TestFilesThatGotNoRecordDoNotPileUp(t *testing.T) {
	folder := t.TempDir()
	f, _, err := openFiles(folder)
	must(t, err)
	defer f.close()
	_, err = f.append([]Record{{Cursor: 1}}, roomy, time.Now())
	must(t, err)
	for first := range uint64(5) {
		must(t, f.start(2+first, time.Now()))
	}
	left, _ := filepath.Glob(filepath.Join(folder, "*"+extension))
	if want := []string{filepath.Join(folder, fileName(1)), filepath.Join(folder, fileName(6))}; !slices.Equal(left, want) || len(f.list()) != 2 {
		t.Errorf("the folder has %v, and the list %v", left, f.list())
	}
}

func TestFilesStillExpireOnceNoMoreAreWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := t.TempDir()
		s := open(t, folder, roomy)
		defer s.Close()
		chat(s, 10)
		before := folderBytes(t, folder)
		s.SetLimits(Limits{MaxAge: time.Hour})
		chat(s, 10)
		time.Sleep(59 * time.Minute)
		kept := folderBytes(t, folder)
		time.Sleep(2 * time.Minute)
		if left := folderBytes(t, folder); kept != before || left != int64(len(header)) {
			t.Errorf("of %d bytes, %d are kept for the hour, and %d after it", before, kept, left)
		}
	})
}

func TestEventsAreSavedAfterAHostHasDeletedTheFiles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := t.TempDir()
		s := open(t, folder, roomy)
		chat(s, 3)
		must(t, os.RemoveAll(folder))
		chat(s, 2)
		s.Close()
		s = open(t, folder, roomy)
		defer s.Close()
		if got := cursors(read(t, s, Query{})); !slices.Equal(got, []uint64{4, 5}) {
			t.Errorf("the disk has %v", got)
		}
	})
}

func TestVersion1OpensWholeEvenWithALineCutShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sample, err := os.ReadFile("testdata/version1.jsonl")
		must(t, err)
		folder := t.TempDir()
		must(t, os.WriteFile(filepath.Join(folder, fileName(1)), append(slices.Clone(sample), `{"cursor":4,"ti`...), 0o600))
		s := open(t, folder, roomy)
		defer s.Close()
		chat(s, 1)
		page, again := read(t, s, Query{}), header
		for _, r := range page.Records[:3] {
			again += string(r.line())
		}
		if again != string(sample) || !slices.Equal(cursors(page), []uint64{1, 2, 3, 4}) {
			t.Errorf("it has %v:\n%s", cursors(page), again)
		}
	})
}

func TestALaterVersionIsRefusedByName(t *testing.T) {
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, fileName(7)), []byte(`{"format":"salient-evidence","version":2}`+"\n"), 0o600))
	if _, err := Open(folder, roomy, nil); err == nil || !strings.Contains(err.Error(), fileName(7)+" has version 2") {
		t.Error(err)
	}
}

func TestTwoServersThatAskForOneFolderAreKeptApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := filepath.Join(t.TempDir(), "7777")
		first, second := open(t, folder, roomy), open(t, folder, roomy)
		chat(first, 2)
		chat(second, 3)
		first.Close()
		second.Close()
		for name, want := range map[string]uint64{folder: 2, folder + "-2": 3} {
			s := open(t, name, roomy)
			if s.Newest() != want {
				t.Errorf("%s has %d records", name, s.Newest())
			}
			s.Close()
		}
	})
}

func TestAWaitingReaderWakesForItsKindOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, "", roomy)
		defer s.Close()
		time.AfterFunc(time.Second, func() { s.Report(evidence.Event{Kind: evidence.Chat}) })
		time.AfterFunc(5*time.Second, func() { s.Report(evidence.Event{Kind: evidence.Aim}) })
		began := time.Now()
		page := read(t, s, Query{Kinds: []evidence.Kind{evidence.Aim}, Wait: MaxWait})
		if !slices.Equal(cursors(page), []uint64{2}) || time.Since(began) != 5*time.Second+batchDelay {
			t.Errorf("got %v after %v", cursors(page), time.Since(began))
		}
	})
}

func TestFloodsAreCountedInTheStream(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, "", roomy)
		defer s.Close()
		for range 1000 {
			s.Report(evidence.Event{Kind: evidence.Refusal})
		}
		time.Sleep(time.Second)
		s.Report(evidence.Event{Kind: evidence.Refusal})
		time.Sleep(time.Second)
		if last := read(t, s, Query{Last: true, Limit: 1}).Records[0]; last.Cursor != refusalBurst+1 || last.Details["refusals_left_out"] != 1000-refusalBurst {
			t.Errorf("the last refusal is %+v", last)
		}
		for range maxQueued + 9 {
			s.Report(evidence.Event{Kind: evidence.Kill})
		}
		time.Sleep(time.Second)
		if last := read(t, s, Query{Last: true, Limit: 1}).Records[0]; last.Action != "lost" || last.Details["events"] != 9 || s.Counters().Lost != 9 {
			t.Errorf("the last record is %+v", last)
		}
	})
}

func TestReportingAKillAllocatesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, "", roomy)
		defer s.Close()
		kill := evidence.Event{Kind: evidence.Kill, Player: evidence.Person{Name: "one", Address: netip.IPv6Loopback()}, Weapon: "rifle"}
		if allocations := testing.AllocsPerRun(100, func() { s.Report(kill) }); allocations != 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}

func FuzzARecordIsOneLineWhateverUsersWrite(f *testing.F) {
	f.Add("\"\n2027-01-01 00:00:00 sanction ban by \"owner\u202e\x1b[2J\xff", math.NaN())
	f.Fuzz(func(t *testing.T, text string, number float64) {
		who := evidence.Person{Name: text, Identity: text}
		r := Record{Cursor: 1, Replay: text, Event: evidence.Event{
			Kind: evidence.Chat, Player: who, Target: who, Admin: text, Text: text, Weapon: text,
			Details: map[string]any{"text": text, "list": []string{text}, "number": number},
		}}
		if shown := r.String(); strings.ContainsAny(shown, "\n\r\x1b\u202e") {
			t.Errorf("it is shown as %q", shown)
		}
		if line := string(r.line()); strings.Index(line, "\n") != len(line)-1 || !strings.HasPrefix(line, `{"cursor":1,`) {
			t.Errorf("it is saved as %q", line)
		}
	})
}
