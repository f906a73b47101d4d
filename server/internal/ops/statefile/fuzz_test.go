package statefile_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/fleet/results"
	"github.com/salient-net/salient/server/internal/ops/bans"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/internal/ops/statefile"
	"github.com/salient-net/salient/server/mode"
)

// smallFiles are those that a server reads. Each reads the file at a path, and checks that what it accepts is valid.
var smallFiles = []struct {
	name, sample string
	read         func(t *testing.T, path string) error
}{
	{"server.toml", "../settings/testdata/v1.toml", settingsPrintAsTheyRead},
	{"bans.toml", "../bans/testdata/bans.toml", bansOutlastARewrite},
	{"game.manifest", "../../../../core/manifest/testdata/version1.manifest", aManifestEncodesAsItReads},
	{"result.json", "../../fleet/results/testdata/v1.json", aResultIsSentOrKept},
	{"server.key", "testdata/server.key", func(_ *testing.T, path string) error {
		_, err := statefile.Key(filepath.Dir(path))
		return err
	}},
}

func put(t *testing.T, path string, data []byte) {
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func settingsPrintAsTheyRead(t *testing.T, path string) error {
	load := func() (*settings.Request, error) {
		usual := settings.Settings{Name: "n", Listen: "127.0.0.1:0", Map: "valley", MaxPlayers: 128, DownKbps: 180, DownloadMbps: 32, BotSkill: "normal", LogFormat: "text", Match: mode.DefaultSettings()}
		return settings.Load(usual, mode.Builtin(), []string{"--config", path}, nil, io.Discard)
	}
	first, err := load()
	if err != nil {
		return err
	}
	// Secrets are not printed, so clear the settings that would be invalid without theirs.
	first.Watch = ""
	first.Lobby = ""
	first.LobbyCA = ""
	first.LobbyCredentialFile = ""
	first.Password = ""
	first.WatchPassword = ""
	first.AdminToken = ""
	first.LobbyCredential = ""
	var printed strings.Builder
	_ = first.Print(&printed) // writing to a builder cannot fail
	put(t, path, []byte(printed.String()))
	second, err := load()
	if err != nil {
		t.Fatalf("%v\n%s", err, &printed)
	}
	if diff := cmp.Diff(first, second, sameSettings); diff != "" {
		t.Fatal(diff)
	}
	return nil
}

// sameSettings compares the values of the settings, with those of every mode, but not where each was set.
var sameSettings = cmp.Options{
	cmp.Exporter(func(reflect.Type) bool { return true }),
	cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".origins" }, cmp.Ignore()),
	cmpopts.IgnoreTypes(mode.Kind{}),
	// An entry of the rotation is compared by its Own, as its Settings also have the secrets.
	cmpopts.IgnoreFields(settings.Entry{}, "Settings"),
	cmpopts.IgnoreFields(settings.Settings{}, "ownSettings"),
	cmpopts.EquateEmpty(),
	cmp.Transformer("values", func(table reflect.Value) any {
		if !table.IsValid() {
			return nil
		}
		return table.Interface()
	}),
}

func bansOutlastARewrite(t *testing.T, path string) error {
	list, err := bans.Open(filepath.Dir(path), slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	address, _ := bans.ParseAddress("192.0.2.1")
	if err := errors.Join(list.Add(bans.Entry{Kind: bans.Ban, Address: address}, time.Time{}), list.Save(time.Time{})); err != nil {
		t.Fatal(err)
	}
	again, err := bans.Open(filepath.Dir(path), slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	before := list.All(bans.Ban, time.Time{})
	after := again.All(bans.Ban, time.Time{})
	for i, ban := range before {
		if len(after) != len(before) || after[i].Address != ban.Address || after[i].Notice() != ban.Notice() || after[i].Name != ban.Name {
			t.Fatalf("%v became %v", before, after)
		}
	}
	return nil
}

func aManifestEncodesAsItReads(t *testing.T, path string) error {
	file, _ := os.ReadFile(path)
	m, err := manifest.Parse(path, file)
	if err != nil {
		return err
	}
	if again, err := manifest.Parse(path, m.Encode()); err != nil || !maps.Equal(m, again) || m.Validate() != nil {
		t.Fatalf("%v\n%s", err, m.Encode())
	}
	return nil
}

func aResultIsSentOrKept(t *testing.T, path string) (err error) {
	synctest.Test(t, func(t *testing.T) {
		queue := results.New(results.Config{
			Folder: filepath.Dir(path), Lobby: results.Destination{URL: "https://lobby.example.com"}, Log: slog.New(slog.DiscardHandler),
			Report: func(_ context.Context, m lobby.Match) (lobbyclient.Receipt, error) {
				return lobbyclient.Receipt{ID: m.ID}, nil
			},
		})
		queue.Start()
		defer queue.Close()
		if !queue.Flush(time.Second) {
			t.Fatal("it holds up the queue")
		}
		_, err = os.Stat(path)
		if count := queue.Counters(); (err == nil) == (count.Sent+count.SetAside == 1) {
			t.Fatalf("%+v, and the file: %v", count, err)
		} else {
			err = nil
			if count.Sent == 0 {
				err = &os.PathError{Op: "send", Path: path, Err: os.ErrInvalid}
			}
		}
	})
	return err
}

func FuzzASmallFileIsReadOrNamed(f *testing.F) {
	samples := map[string]bool{}
	for kind, file := range smallFiles {
		sample, err := os.ReadFile(file.sample)
		samples[file.name+string(sample)] = true
		if err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(kind), sample)
		f.Add(uint8(kind), append([]byte("\ufeff"), strings.ReplaceAll(string(sample), "\n", " \r\n")...))
	}
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		file := smallFiles[int(kind)%len(smallFiles)]
		path := filepath.Join(t.TempDir(), file.name)
		put(t, path, data)
		if err := file.read(t, path); err != nil && (samples[file.name+string(data)] || !strings.Contains(err.Error(), file.name)) {
			t.Fatalf("a sample is refused, or the error does not name its file: %v", err)
		}
	})
}
