package results

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/common/atomicfile"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

var (
	home   = To("https://lobby.example.com", "a-credential-of-some-length")
	errOut = errors.New("connection refused")
)

func sample(number int) lobby.Match {
	return lobby.Match{
		ID: fmt.Sprintf("%032x", number), ServerName: "Night shift", Region: "eu", Mode: "warfare", Map: "valley",
		EndedAt: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), DurationS: 1200, Winner: 2, Scores: []int{2, 3},
		Lines: []lobby.Line{
			{PlayerID: "p1", Name: "Zoë", Team: 2, Tally: lobby.Tally{Kills: 7, Deaths: 1, Score: 9, PlayedS: 1200}},
			{Name: "guest", Team: 1, Tally: lobby.Tally{Kills: 1, Deaths: 7, Score: -2, PlayedS: 300}},
		},
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A fixture is a folder, a lobby and a log.
type fixture struct {
	t      *testing.T
	folder string

	mu     sync.Mutex
	answer func(lobby.Match) error
	stored map[string]lobby.Match
	calls  int
	log    strings.Builder
}

func play(t *testing.T, test func(s *fixture)) {
	folder := filepath.Join(t.TempDir(), "results")
	synctest.Test(t, func(t *testing.T) { test(&fixture{t: t, folder: folder, stored: map[string]lobby.Match{}}) })
}

func (s *fixture) answers(answer func(lobby.Match) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

func down(lobby.Match) error { return errOut }

func (s *fixture) report(_ context.Context, match lobby.Match) (lobbyclient.Receipt, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls++
	if s.answer != nil {
		if err := s.answer(match); err != nil {
			return lobbyclient.Receipt{}, err
		}
	}
	s.stored[match.ID] = match
	return lobbyclient.Receipt{ID: match.ID}, nil
}

func (s *fixture) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(line)
}

func (s *fixture) start(to Destination) *Queue {
	q := New(Config{Folder: s.folder, Lobby: to, Report: s.report, Log: slog.New(slog.NewJSONHandler(s, nil))})
	q.Start()
	s.t.Cleanup(func() {
		q.stop()
		q.workers.Wait()
	})
	return q
}

func (s *fixture) files(pattern string) []string {
	found, _ := filepath.Glob(filepath.Join(s.folder, pattern))
	return found
}

func (s *fixture) want(stored, waiting, aside int) {
	s.t.Helper()
	synctest.Wait()
	if len(s.stored) != stored || len(s.files("*.json*")) != waiting || len(s.files("set-aside/*")) != aside {
		s.t.Fatalf("%d stored, %q waiting, %q aside; the log:\n%s", len(s.stored), s.files("*.json*"), s.files("set-aside/*"), &s.log)
	}
}

func (s *fixture) put(name string, data []byte) {
	must(s.t, os.MkdirAll(s.folder, 0o700))
	must(s.t, os.WriteFile(filepath.Join(s.folder, name), data, 0o600))
	must(s.t, os.Chtimes(filepath.Join(s.folder, name), time.Now(), time.Now()))
}

func TestTheFrozenFileIsSentAsItWasWritten(t *testing.T) {
	frozen, err := os.ReadFile("testdata/v1.json")
	must(t, err)
	play(t, func(s *fixture) {
		s.put("a.json", frozen)
		s.put("saved on Windows.JSON", append([]byte("\ufeff"), frozen...))
		s.start(home)
		s.want(1, 0, 0)
		if diff := cmp.Diff(sample(1), s.stored[sample(1).ID]); diff != "" {
			t.Error(diff)
		}
	})
}

func TestTheFrozenFileOfAnUnfinishedMatchIsSentWithItsMark(t *testing.T) {
	frozen, err := os.ReadFile("testdata/v2.json")
	must(t, err)
	want := sample(1)
	want.Unfinished = true
	want.Winner = 0
	play(t, func(s *fixture) {
		s.put("a.json", frozen)
		s.start(home)
		s.want(1, 0, 0)
		if diff := cmp.Diff(want, s.stored[want.ID]); diff != "" {
			t.Error(diff)
		}
	})
}

func TestTheFrozenFileOfAFreeForAllIsSentWithItsWinnerAndItsGame(t *testing.T) {
	frozen, err := os.ReadFile("testdata/v3.json")
	must(t, err)
	want := sample(1)
	want.GameName = "acme"
	want.GameHash = "0123456789abcdef"
	want.Winner = 0
	want.WinnerName = "Zoë"
	want.Scores = []int{}
	want.Lines[0].Winner = true
	for i := range want.Lines {
		want.Lines[i].Team = sim.Solo
	}
	play(t, func(s *fixture) {
		s.put("a.json", frozen)
		s.start(home)
		s.want(1, 0, 0)
		if diff := cmp.Diff(want, s.stored[want.ID]); diff != "" {
			t.Error(diff)
		}
	})
}

func TestAResultIsOnDiskWhileTheLobbyHangsAndTheNextStartSendsIt(t *testing.T) {
	play(t, func(s *fixture) {
		first := New(Config{Folder: s.folder, Lobby: home, Log: slog.New(slog.NewTextHandler(s, nil)), Report: func(ctx context.Context, _ lobby.Match) (lobbyclient.Receipt, error) {
			<-ctx.Done()
			return lobbyclient.Receipt{}, ctx.Err()
		}})
		first.Start()
		for number := range 3 {
			<-first.Add(sample(number))
			s.want(0, number+1, 0)
		}
		if want := "match=" + sample(2).ID + " lines=2 kills=8 deaths=8 score=7 played_s=1500 winner=2 saved=true"; !strings.Contains(s.log.String(), want) {
			t.Errorf("the log lacks %s:\n%s", want, &s.log)
		}
		if began := time.Now(); first.Flush(3*time.Second) || time.Since(began) != 3*time.Second {
			t.Errorf("the flush took %v", time.Since(began))
		}
		first.Close()

		next, neighbour := s.start(home), s.start(home)
		if !next.Flush(time.Second) || !neighbour.Flush(time.Second) {
			t.Error("some are left")
		}
		s.want(3, 0, 0)
	})
}

func TestAResultIsKeptUntilAcknowledgedAndHoldsUpNoOther(t *testing.T) {
	play(t, func(s *fixture) {
		s.answers(func(lobby.Match) error { return &lobby.Error{Code: "unauthorized", Status: 401} })
		q := s.start(home)
		q.Add(sample(1))
		q.Add(sample(2))
		time.Sleep(time.Hour)
		s.want(0, 2, 0)
		if s.calls < 360 || s.calls > 730 || q.Counters() != (Counters{Queued: 2}) {
			t.Errorf("%d calls in an hour; %+v", s.calls, q.Counters())
		}
		s.answers(func(m lobby.Match) error {
			if m.ID == sample(1).ID {
				return &lobby.Error{Code: "internal", Status: 500}
			}
			return nil
		})
		time.Sleep(2 * retryLimit)
		s.want(1, 1, 0)
		time.Sleep(time.Minute)
		s.answers(nil)
		if !q.Flush(100*time.Millisecond) || q.Counters() != (Counters{Sent: 2}) {
			t.Errorf("a flush did not cut the back-off short: %+v", q.Counters())
		}
	})
}

func TestBadFilesAreSetAsideAndOtherServersAreLeftAlone(t *testing.T) {
	play(t, func(s *fixture) {
		encode := func(to Destination, number int) []byte { return store{lobby: to}.encode(new(sample(number))) }
		whole := encode(home, 1)
		s.put("1-torn.json", whole[:len(whole)/2])
		s.put("2-empty.json", nil)
		s.put("3-other.json", []byte(`{"name": "something else"}`))
		s.put("4-rejected.json", encode(home, 4))
		s.put("5-newer.json", []byte(`{"format": "salient-result", "version": 4, "match": []}`))
		s.put("6-elsewhere.json", encode(To("https://other.example.com", "another"), 6))
		s.put("7-moved.json", encode(To("https://old.example.com", "a-credential-of-some-length"), 7))
		s.put("8-rekeyed.json", encode(To(home.URL, "an old credential"), 8))
		s.put(".9-never-renamed.json-123", encode(home, 9))
		s.answers(func(m lobby.Match) error {
			if m.ID == sample(4).ID {
				return &lobby.Error{Code: "invalid", Message: "lines[0].team is wrong", Status: 400}
			}
			return nil
		})
		s.start(home)
		s.want(2, 3, 4)
		s.put("1-torn.json", nil)
		time.Sleep(abandonedAfter + 2*scanInterval)
		s.want(3, 2, 5)
		kept, _ := os.ReadFile(filepath.Join(s.folder, asideFolder, "1-torn.json"))
		if log := s.log.String(); len(kept) != len(whole)/2 || !strings.Contains(log, "lines[0].team is wrong") || strings.Count(log, "left where it is") != 2 {
			t.Errorf("%d bytes are kept; the log:\n%s", len(kept), log)
		}
	})
}

func TestADiskThatFailsLosesNothing(t *testing.T) {
	play(t, func(s *fixture) {
		breakDisk := func() { must(t, errors.Join(os.RemoveAll(s.folder), os.WriteFile(s.folder, nil, 0o600))) }
		breakDisk()
		q := s.start(home)
		<-q.Add(sample(1))
		s.want(1, 0, 0)

		s.answers(func(m lobby.Match) error {
			if m.ID == sample(3).ID {
				return &lobby.Error{Code: "invalid"}
			}
			return errOut
		})
		q.Add(sample(2))
		q.Add(sample(3))
		time.Sleep(time.Minute)
		if q.Counters() != (Counters{Queued: 2, Unsaved: 2, Sent: 1}) {
			t.Errorf("got %+v", q.Counters())
		}
		must(t, os.Remove(s.folder))
		time.Sleep(2 * rewriteInterval)
		s.want(1, 1, 1)

		s.answers(down)
		breakDisk()
		<-q.Add(sample(4))
		q.Close()
		must(t, os.Remove(s.folder))
		for line := range strings.Lines(s.log.String()) {
			var logged struct{ File, Msg string }
			must(t, json.Unmarshal([]byte(line), &logged))
			if strings.Contains(logged.Msg, "may be lost") {
				s.put("rescued.json", []byte(logged.File))
			}
		}
		s.answers(nil)
		s.start(home)
		s.want(2, 0, 0)
		if !cmp.Equal(s.stored[sample(4).ID], sample(4)) {
			t.Errorf("from the log came %+v", s.stored)
		}
	})
}

func TestAWholeResultThatAKilledWriterLeftIsSent(t *testing.T) {
	play(t, func(s *fixture) {
		must(t, os.MkdirAll(s.folder, 0o700))
		var temporary string
		must(t, atomicfile.Fill(filepath.Join(s.folder, "1.json"), 0o600, func(file *os.File) error {
			temporary = filepath.Base(file.Name())
			return nil
		}))
		must(t, os.Remove(filepath.Join(s.folder, "1.json")))
		s.put(temporary, store{lobby: home}.encode(new(sample(1))))
		s.start(home)
		s.want(0, 1, 0)
		time.Sleep(abandonedAfter + 2*scanInterval)
		s.want(1, 0, 0)
	})
}
