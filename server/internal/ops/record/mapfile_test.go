package record_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/ops/record"
)

func TestALargeMapIsKeptOnceBesideItsReplays(t *testing.T) {
	succeed := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	source := level.Source{Name: "rubble"}
	random := geom.Random(1)
	for range 20_000 {
		at := geom.V(random.Between(-500, 500), random.Between(0, 50), random.Between(-500, 500))
		source.Faces = append(source.Faces, level.Face{Triangle: geom.Triangle{A: at, B: at.Raised(random.Between(1, 2)), C: at.Add(geom.V(1, 0, random.Float()))}})
	}
	rubble, err := level.Bake(source)
	succeed(err)
	valley, err := maps.Open("valley", rules.Default())
	succeed(err)

	folder := t.TempDir()
	recorder, err := record.Open(record.Config{Path: filepath.Join(folder, "m.srep")})
	succeed(err)
	for _, l := range []*level.Level{rubble, rubble, valley} {
		world, err := game.NewWorld(l, rules.Default(), 1)
		succeed(err)
		var history sim.History
		history.Reset(world.NewFrame(0))
		recorder.Begin(world, history.Newest(), replay.Match{Mode: "test", Seed: 1})
		for range 6 {
			next, current := history.Push()
			recorder.Tick(next, nil, nil, world.Advance(next, current, nil, nil), nil)
		}
	}
	succeed(recorder.Close())

	verify := func(name string) error {
		file, err := os.Open(filepath.Join(folder, name))
		succeed(err)
		defer file.Close()
		info, err := file.Stat()
		succeed(err)
		if info.Size() > 50_000 {
			t.Errorf("%s has %d bytes", name, info.Size())
		}
		reader, err := replay.Open(file, info.Size())
		succeed(err)
		_, err = reader.Verify(recording.BuildOf(nil), 0)
		return err
	}
	succeed(verify("m-0002.srep"))
	kept, _ := filepath.Glob(filepath.Join(folder, "*.srep-map"))
	if all, _ := os.ReadDir(folder); len(kept) != 2 || len(all) != 5 {
		t.Fatalf("the folder has %v", all)
	}
	for want, spoil := range []func(string) error{func(path string) error { return os.Truncate(path, 1000) }, os.Remove} {
		for _, path := range kept {
			succeed(spoil(path))
		}
		if err := verify("m.srep"); err == nil || !strings.Contains(err.Error(), []string{"cut short", "keep the two in one folder"}[want]) {
			t.Errorf("got %v", err)
		}
	}
	succeed(verify("m-0003.srep"))
}
