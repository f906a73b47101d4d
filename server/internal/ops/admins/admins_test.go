package admins

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/common/securehttp"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, folder string) *List {
	t.Helper()
	l, err := Open(folder, slog.New(slog.DiscardHandler))
	check(t, err)
	return l
}

func viewer(name string) Admin {
	return Admin{Name: name, Role: admincmd.Viewer, Verifier: securehttp.VerifierOf(securehttp.NewToken())}
}

func names(l *List) (all string) {
	l.Refresh()
	for _, a := range l.All() {
		all += a.Name + " "
	}
	return all
}

func TestTheFrozenSampleOpensAndKnowsItsTokens(t *testing.T) {
	since := time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)
	want := []Admin{
		{"ann", admincmd.Admin, "key:000102030405060708090a0b0c0d0e0f", "owner", since, securehttp.VerifierOf("salient_AAAAAAAAAAAAAAAAAAAAAAAAAA")},
		{"stats-bot", admincmd.Viewer, "", "ann", since, securehttp.VerifierOf("salient_BBBBBBBBBBBBBBBBBBBBBBBBBB")},
	}
	if diff := cmp.Diff(want, open(t, "testdata").All(), cmpopts.EquateComparable(securehttp.Verifier{})); diff != "" {
		t.Error(diff)
	}
}

func TestServersOfOneFolderLoseNoChangeOfAnothers(t *testing.T) {
	folder := t.TempDir()
	first, second := open(t, folder), open(t, folder)
	ann := viewer("ann")
	check(t, first.Add(ann))
	check(t, second.Add(viewer("bob")))
	raised := ann
	raised.Role = admincmd.Owner
	check(t, second.Replace(ann, raised))
	if first.Replace(ann, ann) == nil || first.Add(viewer("BOB")) == nil || names(first) != "ann bob " {
		t.Errorf("the list is %+v", first.All())
	}
	check(t, first.Remove(ann))
	if got := names(second); got != "bob " {
		t.Errorf("the other has %q", got)
	}
}

func TestARemovalHoldsUntilItCanBeSavedAndAnAdditionFails(t *testing.T) {
	folder := t.TempDir()
	l, ann := open(t, folder), viewer("ann")
	check(t, errors.Join(l.Add(ann), l.Add(viewer("bob"))))
	lock := filepath.Join(folder, "lock")
	check(t, errors.Join(os.Remove(lock), os.Symlink(filepath.Join("no", "such"), lock)))
	if l.Remove(ann) == nil || l.Add(viewer("cy")) == nil || names(l) != "bob " || names(open(t, folder)) != "ann bob " {
		t.Errorf("it has %q", names(l))
	}
	check(t, os.Remove(lock))
	if names(l) != "bob " || names(open(t, folder)) != "bob " {
		t.Error("the removal was not saved later")
	}
}

func TestADamagedFileLetsNoOneInAndIsNotReplaced(t *testing.T) {
	sample, err := os.ReadFile("testdata/admins.json")
	check(t, err)
	for _, c := range []struct{ from, to, want string }{
		{`"version": 1`, `"version": 2`, "version 2"},
		{`"admin",`, `"admin"`, "line 7"},
		{`"admin",`, `"root",`, `"root"`},
		{`"identity"`, `"identiti"`, "identiti"},
		{`"stats-bot"`, `"Ann"`, "already"},
		{string(sample), ``, "admins.json"},
	} {
		folder, damaged := t.TempDir(), strings.Replace(string(sample), c.from, c.to, 1)
		path := filepath.Join(folder, "admins.json")
		check(t, os.WriteFile(path, sample, 0o600))
		l := open(t, folder)
		check(t, os.WriteFile(path, []byte(damaged), 0o600))
		err := l.Add(viewer("cy"))
		kept, _ := os.ReadFile(path)
		if err == nil || !strings.Contains(err.Error(), c.want) || names(l) != "" || string(kept) != damaged {
			t.Errorf("%s: %v, with %q", c.to, err, names(l))
		}
		check(t, os.WriteFile(path, sample, 0o600))
		if got := names(l); got != "ann stats-bot " {
			t.Errorf("once it is mended: %q", got)
		}
	}
}

func FuzzFile(f *testing.F) {
	sample, _ := os.ReadFile("testdata/admins.json")
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text []byte) {
		if all, err := parse(text); err == nil && len(all) > 0 && (all[0].Role.String() == "" || IsBuiltIn(all[0].Name)) {
			t.Errorf("it has %+v", all)
		}
	})
}
