package sanctions

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/fleet/results"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

const ann, bob, source = "account:ann", "account:bob", "host:a"

// A fixture is a stand-in for a lobby, which gives one sanction to a page, and a folder for its servers.
type fixture struct {
	*testing.T
	folder string

	mu sync.Mutex
	// fault is how the lobby fails: down, hung, or "lossy", which takes changes and answers nothing.
	fault   string
	ahead   time.Duration
	history []lobbyclient.Sanction
	seen    []string
	log     strings.Builder
}

func play(t *testing.T, test func(*fixture)) {
	synctest.Test(t, func(t *testing.T) { test(&fixture{T: t, folder: filepath.Join(t.TempDir(), "sanctions")}) })
}

func (f *fixture) do(work func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	work()
}

func (f *fixture) fail(fault string) { f.do(func() { f.fault = fault }) }

func (f *fixture) Write(line []byte) (n int, err error) {
	f.do(func() { n, err = f.log.Write(line) })
	return n, err
}

func (f *fixture) failure(ctx context.Context) (fault string, err error) {
	f.do(func() { fault = f.fault })
	if fault == "hung" {
		<-ctx.Done()
	}
	if fault != "" {
		err = errors.New(fault)
	}
	return fault, err
}

func (f *fixture) ChangeSanctions(ctx context.Context, changes lobbyclient.Changes) (outcomes []lobbyclient.Outcome, err error) {
	fault, err := f.failure(ctx)
	f.do(func() {
		for _, change := range changes.Items {
			outcomes = append(outcomes, lobbyclient.Done)
			if (fault == "" || fault == "lossy") && !slices.Contains(f.seen, change.ID) {
				change.Source = source
				f.seen = append(f.seen, change.ID)
				f.history = append(f.history, change.Sanction)
			}
		}
	})
	return outcomes, err
}

func (f *fixture) Sanctions(ctx context.Context, cursor string) (page lobbyclient.SanctionPage, err error) {
	_, err = f.failure(ctx)
	f.do(func() {
		from, _ := strconv.Atoi(cursor)
		to := min(from+1, len(f.history))
		page = lobbyclient.SanctionPage{
			Source: source, Reset: cursor == "", Items: f.history[from:to], Cursor: strconv.Itoa(to), More: to < len(f.history),
			Version: strconv.Itoa(len(f.history)), Now: time.Now().Add(f.ahead),
		}
	})
	return page, err
}

func (f *fixture) open(credential string) *List {
	return Open(Config{
		Lobby: f, Destination: results.To("https://lobby.example.com", credential), Folder: f.folder,
		ServerName: func() string { return "Night shift" }, Log: slog.New(slog.NewTextHandler(f, nil)),
	})
}

func (f *fixture) start(credential string) *List {
	l := f.open(credential)
	l.Start()
	f.Cleanup(func() { kill(l) })
	f.heartbeat(l)
	return l
}

func (f *fixture) heartbeat(l *List) {
	var version int
	f.do(func() { version = len(f.history) })
	l.Heard(strconv.Itoa(version))
	synctest.Wait()
}

// kill ends a list with no last attempt to send or to save.
func kill(l *List) {
	l.stop()
	synctest.Wait()
}

func (f *fixture) operatorBans(identity string, until time.Time) {
	f.do(func() {
		f.history = append(f.history, lobbyclient.Sanction{Entry: bans.Entry{Kind: bans.Ban, Identity: identity, Until: until, Source: "operator"}})
	})
}

func (f *fixture) ban(l *List, identity string) {
	f.Helper()
	if err := l.Add(bans.Entry{Kind: bans.Ban, Identity: identity, Reason: "cheating"}); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) expect(l *List, want ...string) {
	f.Helper()
	var found, listed []string
	for _, identity := range []string{ann, bob} {
		if _, ok := l.Find(bans.Ban, identity, time.Now()); ok {
			found = append(found, identity)
		}
	}
	for _, e := range l.All(bans.Ban, time.Now()) {
		listed = append(listed, e.Identity)
	}
	slices.Sort(listed)
	if !slices.Equal(found, want) || !slices.Equal(slices.Compact(listed), want) {
		f.Errorf("it finds %v and lists %v, want %v", found, listed, want)
	}
}

func TestABanAndItsEndReachEveryServer(t *testing.T) {
	play(t, func(f *fixture) {
		here, there := f.start("a"), f.start("b")
		f.ban(here, ann)
		f.expect(here, ann)
		synctest.Wait()
		f.heartbeat(there)
		f.expect(there, ann)
		if err := there.Lift(bans.Ban, ann, "olga"); err != nil {
			t.Fatal(err)
		}
		f.expect(there)
		synctest.Wait()
		f.heartbeat(here)
		f.expect(here)
		if err := here.Lift(bans.Ban, ann, ""); !errors.Is(err, bans.ErrNotListed) || len(here.folder.listChanges()) > 0 {
			t.Errorf("got %v, with the files %v", err, here.folder.listChanges())
		}
	})
}

func TestAnotherSourcesBanCannotBeLiftedAndEndsByTheLobbysClock(t *testing.T) {
	play(t, func(f *fixture) {
		f.ahead = 24 * time.Hour
		f.operatorBans(ann, time.Now().Add(f.ahead+time.Hour))
		l := f.start("a")
		f.ban(l, ann)
		for range 2 {
			if err := l.Lift(bans.Ban, ann, ""); !errors.Is(err, ErrNotOurs) || !strings.Contains(err.Error(), "operator") {
				t.Errorf("got %v", err)
			}
			f.expect(l, ann)
		}
		if allocations := testing.AllocsPerRun(10, func() { l.Find(bans.Ban, ann, time.Now()) }); allocations > 0 {
			t.Errorf("Find allocates %v times", allocations)
		}
		time.Sleep(time.Hour)
		f.expect(l)
	})
}

func TestNothingIsLostWhileTheLobbyIsDownEvenIfTheServerIsKilled(t *testing.T) {
	for _, fault := range []string{"down", "hung", "lossy"} {
		play(t, func(f *fixture) {
			f.operatorBans(ann, time.Time{})
			l := f.start("a")
			f.fail(fault)
			f.ban(l, bob)
			synctest.Wait()
			_ = l.Lift(bans.Ban, bob, "")
			f.ban(l, bob)
			synctest.Wait()
			kill(l)

			f.fail("down")
			l = f.start("a")
			f.expect(l, ann, bob)
			if got := l.Counters(); got != (Counters{Queued: 3}) {
				t.Errorf("%s: %+v", fault, got)
			}
			f.fail("")
			time.Sleep(lobbyclient.HeartbeatInterval)
			synctest.Wait()
			f.expect(l, ann, bob)
			if got := l.Counters(); got != (Counters{Synced: true}) || len(f.history) != 4 || len(l.folder.listChanges()) > 0 {
				t.Errorf("%s: %+v, after %+v", fault, got, f.history)
			}
			f.expect(f.open("a"), ann, bob)
		})
	}
}

func TestAServerSendsWhatAnotherOfItsSourceHasLeftAndNothingOfAnothers(t *testing.T) {
	play(t, func(f *fixture) {
		killed, sibling := f.start("a"), f.start("renewed")
		f.fail("down")
		stranger := f.start("b")
		f.ban(killed, ann)
		f.ban(stranger, bob)
		synctest.Wait()
		kill(killed)
		kill(stranger)
		f.fail("")
		time.Sleep(scanInterval + saveInterval)
		synctest.Wait()
		f.expect(sibling, ann)
		f.expect(f.start("b"), ann, bob)
	})
}

func TestAChangeThatCanBeNeitherSentNorSavedIsLoggedAtTheEnd(t *testing.T) {
	play(t, func(f *fixture) {
		if err := os.WriteFile(f.folder, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		f.fail("hung")
		l := f.start("a")
		f.ban(l, ann)
		l.Close()
		f.expect(l, ann)
		if want := "make it again\" kind=ban identity=" + ann; !strings.Contains(f.log.String(), want) {
			t.Errorf("the log lacks %s:\n%s", want, &f.log)
		}
	})
}

// Never change the samples: every later version must open them.
func TestABanThatIsGivenWhileTheServerStopsIsKept(t *testing.T) {
	play(t, func(f *fixture) {
		stopping := f.start("one")
		stopping.Close()
		f.ban(stopping, ann)
		f.expect(f.start("one"), ann)
		f.folder = ""
		f.expect(f.start("one"), ann)
	})
}

func TestTheFilesOfVersion1AreRead(t *testing.T) {
	play(t, func(f *fixture) {
		if err := os.CopyFS(f.folder, os.DirFS("testdata/version1")); err != nil {
			t.Fatal(err)
		}
		const want = "[{ban account:ann invalid Prefix Ann cheating  1999-12-31 00:00:00 +0000 UTC 0001-01-01 00:00:00 +0000 UTC operator} " +
			"{ban account:bob invalid Prefix Bob team-killing olga 2000-01-01 00:00:00 +0000 UTC 2000-01-08 00:00:00 +0000 UTC host:a}]"
		if got := fmt.Sprint(f.open("a").All(bans.Ban, time.Now())); got != want || f.log.Len() > 0 {
			t.Errorf("got %s\n%s", got, &f.log)
		}
	})
}

func FuzzFiles(f *testing.F) {
	samples, _ := filepath.Glob("testdata/version1/*")
	for _, path := range samples {
		data, _ := os.ReadFile(path)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s := &fixture{T: t, folder: t.TempDir()}
		for _, path := range samples {
			if err := os.WriteFile(filepath.Join(s.folder, filepath.Base(path)), data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for _, e := range s.open("a").All(bans.Ban, time.Time{}) {
			if e.Check() != nil || e.Identity == "" || e.Source == "" {
				t.Errorf("it has taken %+v", e)
			}
		}
	})
}

func TestAnAdminIsToldOfWhatTheLobbyWouldRefuse(t *testing.T) {
	l := (&fixture{T: t}).open("a")
	full := &lobbyCopy{source: source, entries: map[key][]bans.Entry{}}
	for i := range lobbyclient.MaxSanctions {
		full.entries[key{bans.Ban, fmt.Sprint("account:", i)}] = []bans.Entry{{Source: source}}
	}
	l.replaceCopy(full)
	if err := l.Add(bans.Entry{Kind: bans.Ban, Identity: ann}); !errors.Is(err, ErrFull) {
		t.Errorf("one more: %v", err)
	}
	replacement := bans.Entry{Kind: bans.Ban, Identity: "account:1"}
	if err := l.Add(replacement); err != nil {
		t.Errorf("a replacement: %v", err)
	}
	replacement.Until = time.Now().AddDate(10_000, 0, 0)
	if l.Add(replacement) == nil {
		t.Error("it takes an end that JSON cannot hold")
	}
}
