package dial

import (
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// filesUnder returns the paths of all but folders, and their total size.
func filesUnder(t *testing.T, top string) (paths []string, bytes int64) {
	check(t, fs.WalkDir(os.DirFS(top), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		paths, bytes = append(paths, path), bytes+info.Size()
		return err
	}))
	return paths, bytes
}

type discardSender struct{}

func (discardSender) Send(transport.Peer, transport.Channel, []byte) {}
func (discardSender) Disconnect(transport.Peer)                      {}

func TestNoNameOrHashFromAServerLeadsOutOfTheCache(t *testing.T) {
	top := t.TempDir()
	t.Chdir(top)
	s, err := client.NewSession(client.Config{Name: "test", Maps: NewMapCache(filepath.Join(top, "a", "b", "cache"))}, discardSender{})
	check(t, err)
	say := func(m wire.Message) {
		channel, data := new(wire.Encoder).Encode(m)
		s.Handle(0, transport.Event{Kind: transport.Received, Channel: channel, Data: data})
		s.Update(0)
	}
	s.Handle(0, transport.Event{Kind: transport.Connected, Peer: transport.ServerPeer})
	var floor scene.Scene
	floor.Floor(1, 1)
	file := floor.Bake(t).Encode()
	hash, stream, _ := wire.PackMap(file)
	say(&wire.Welcome{Rules: rules.Default(), MapName: "../../out.smap", MapHash: hash, MapStreamBytes: len(stream), MapFileBytes: len(file)})
	say(&wire.StreamFragment{Data: stream})
	world, err := game.NewWorld(floor.Bake(t), rules.Default(), 1)
	check(t, err)
	baselines := snapshot.NewBaselines(world)
	baselines.Add(&sim.Frame{Players: []sim.Player{{Generation: 1, Team: sim.TeamA}}})
	_, first := new(snapshot.Encoder).Encode(snapshot.NewDeltaCache(baselines), 0, &snapshot.Interest{Entities: &snapshot.EntitySet{}}, 1000)
	say(&wire.Snapshot{Entities: first})

	names := []string{"..", "../../out", "/out", `..\..\out`, `C:\out`, `\\host\out`, "CON", "nul.txt", "out:stream", "out. ", "~/out"}
	var offers wire.Offers
	var streams [][]byte
	for _, name := range names {
		hash, stream, _ := wire.Pack([]byte(name))
		offers.Offers = append(offers.Offers, wire.Offer{Name: name, Hash: hash, StreamBytes: len(stream), FileBytes: len(name)})
		streams = append(streams, stream)
	}
	// The last offer has a hash that looks like a path, and its download is interrupted.
	offers.Offers = append(offers.Offers, wire.Offer{Name: "part", Hash: wire.Hash([]byte("././././././././././../../../out")), StreamBytes: 9, FileBytes: 9})
	say(&offers)
	for i, stream := range append(streams, []byte("half")) {
		check(t, s.Fetch(offers.Offers[i].Name))
		s.Update(0)
		say(&wire.StreamFragment{Data: stream})
	}
	s.Leave()
	paths, _ := filesUnder(t, top)
	strays := slices.ContainsFunc(paths, func(path string) bool {
		name, inside := strings.CutPrefix(path, "a/b/cache/")
		return !inside || !ownName.MatchString(name)
	})
	if strays || len(paths) != 1+len(offers.Offers) {
		t.Errorf("wrote %q", paths)
	}
}

func TestLinksInTheCacheAreNotFollowed(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "precious")
	where := t.TempDir()
	data := []byte("precious")
	check(t, os.WriteFile(outside, data, 0o600))
	c, hash := NewMapCache(where), sha256.Sum256(data)
	for _, suffix := range []string{mapSuffix, blobSuffix, partSuffix} {
		check(t, os.Symlink(outside, filepath.Join(where, fileName(hash, suffix))))
	}
	if _, found := c.LoadBlob(hash); found || c.LoadPart(hash) != nil {
		t.Error("a file outside was read")
	}
	c.StorePart(hash, 1, []byte("spoiled"))
	c.StorePart(hash, 0, []byte("spoiled"))
	c.StoreBlob(hash, []byte("spoiled"))
	if now, err := os.ReadFile(outside); string(now) != "precious" {
		t.Errorf("the file outside holds %q, %v", now, err)
	}
}

func TestDownloadsThatBreakOffStayWithinTheLimits(t *testing.T) {
	const limit = 4 << 20
	where := t.TempDir()
	step := make([]byte, wire.StreamStepBytes)
	c := &MapCache{storage: &folder{where, limit}}
	abandoned := filepath.Join(where, fileName([32]byte{9}, mapSuffix)+".ABC.tmp")
	check(t, os.WriteFile(abandoned, make([]byte, limit/2), 0o600))
	check(t, os.Chtimes(abandoned, time.Time{}, time.Unix(1000, 0)))
	for part := range byte(3) {
		for offset := 0; offset < 3<<20; offset += len(step) {
			c.StorePart([32]byte{part}, offset, step)
			if _, bytes := filesUnder(t, where); bytes > limit {
				t.Fatalf("the cache holds %d bytes", bytes)
			}
		}
	}
	if part := c.LoadPart([32]byte{2}); len(part) != 3<<20 {
		t.Errorf("the newest part has %d bytes", len(part))
	}

	inMemory := NewMapCache("")
	for i := range maxFiles + 10 {
		hash := [32]byte{byte(i), byte(i >> 8), 1}
		check(t, os.WriteFile(filepath.Join(where, fileName(hash, partSuffix)), []byte{1}, 0o600))
		inMemory.StorePart(hash, 0, []byte{1})
	}
	c.StorePart([32]byte{}, 0, []byte{1})
	if paths, _ := filesUnder(t, where); len(paths) != maxFiles || len(inMemory.storage.(*memory).files) != maxFiles {
		t.Errorf("%d files on disk, and %d in memory", len(paths), len(inMemory.storage.(*memory).files))
	}
}
