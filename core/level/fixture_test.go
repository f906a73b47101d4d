package level_test

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/schema"
)

func TestBakeKeepsNoReferenceToTheFixtures(t *testing.T) {
	source := contested()
	l := bake(t, source)
	f := source.Fixtures
	clear(f.Ladders)
	clear(f.Triggers)
	clear(f.Movers)
	clear(f.Destructibles)
	clear(f.Vehicles)
	clear(f.Sectors)
	if diff := cmp.Diff(contested().Fixtures, *l.Fixtures()); diff != "" {
		t.Error(diff)
	}
}

func TestBakeNamesTheFixtureFieldAndLimit(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	type fixtures = *level.Fixtures
	for want, spoil := range map[string]func(f fixtures){
		"1025 ladders; the limit is 1024":       func(f fixtures) { f.Ladders = slices.Repeat(f.Ladders, 1025) },
		"257 triggers; the limit is 256":        func(f fixtures) { f.Triggers = slices.Repeat(f.Triggers, 257) },
		"1025 movers; the limit is 1024":        func(f fixtures) { f.Movers = slices.Repeat(f.Movers, 1025) },
		"4097 destructibles; the limit is 4096": func(f fixtures) { f.Destructibles = slices.Repeat(f.Destructibles, 4097) },
		"257 vehicle spawns; the limit is 256":  func(f fixtures) { f.Vehicles = slices.Repeat(f.Vehicles, 257) },
		"65 sectors; the limit is 64":           func(f fixtures) { f.Sectors = slices.Repeat(f.Sectors, 65) },

		"ladder 0: its foot is (NaN, 0, 2), and must be from -4096 to 4096 m": func(f fixtures) { f.Ladders[0].Foot.X = nan },
		"ladder 1: its height is 0, and must be from 0.002 to 4096 m":         func(f fixtures) { f.Ladders = append(f.Ladders, level.Ladder{}) },

		"ladder 0: its width is -1":                    func(f fixtures) { f.Ladders[0].WidthM = -1 },
		`trigger 0 ("a\nb"): its name`:                 func(f fixtures) { f.Triggers[0].Name = "a\nb" },
		`trigger 0 ("Tor"): its centre is (-1, 5000, `: func(f fixtures) { f.Triggers[0].Center.Y = 5000 },
		`mover 0 ("Brücke"): its half size is (0, `:    func(f fixtures) { f.Movers[0].Half.X = 0 },
		"at most 64 bytes":                             func(f fixtures) { f.Movers[0].Name = strings.Repeat("a", 65) },
		"after its travel is (-1.75, +Inf, 0)":         func(f fixtures) { f.Movers[0].Travel.Y = inf },
		"its hinge is (NaN, ":                          func(f fixtures) { f.Movers[0].Hinge.X = nan },
		"swing is 181, and must be from -180 to 180°":  func(f fixtures) { f.Movers[0].SwingDeg = 181 },
		"tilt is -181":                                 func(f fixtures) { f.Movers[0].TiltDeg = -181 },
		"seconds is 0, and must be from 0.1 to 120":    func(f fixtures) { f.Movers[0].Seconds = 0 },
		"seconds is 121":                               func(f fixtures) { f.Movers[0].Seconds = 121 },
		"pause is 601, and must be from 0 to 600 s":    func(f fixtures) { f.Movers[0].PauseS = 601 },
		"pause is -1":                                  func(f fixtures) { f.Movers[0].PauseS = -1 },
		"the limit is 12 m/s":                          func(f fixtures) { f.Movers[0].Seconds = 0.5 },
		`destructible 0 ("Mauer"): its health is 0`:    func(f fixtures) { f.Destructibles[0].Health = 0 },
		"its colour is 0x1000000":                      func(f fixtures) { f.Destructibles[0].Color = 1 << 24 },
		"its half size is (2, 0.75, +Inf)":             func(f fixtures) { f.Destructibles[0].Half.Z = inf },
		`sector 0 ("Mühle"): its half size`:            func(f fixtures) { f.Sectors[0].Half.Y = 0 },
		"vehicle spawn 0: it names no vehicle":         func(f fixtures) { f.Vehicles[0].Vehicle = "" },
		`vehicle spawn 0 ("jeep"): its ground is (`:    func(f fixtures) { f.Vehicles[0].Ground.Z = -inf },
	} {
		source := contested()
		spoil(&source.Fixtures)
		if _, err := level.Bake(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAMoversSpeedCountsItsTravelAndItsTurns(t *testing.T) {
	// The far corner is 4 m from the hinge's upright axis, 3 m from its X axis, and 4.39 m from the hinge.
	block := level.Mover{Block: level.Block{Half: v(1.6, 1.8, 1.2)}, Hinge: v(-1.6, 0, 1.2)}
	const radian = 180 / math.Pi
	for _, c := range []struct{ riseM, swingDeg, tiltDeg, pathM float32 }{
		{6, 0, 0, 6}, {0, -radian, 0, 4}, {0, 0, radian, 3}, {-6, radian, 0, 10}, {0, radian, -radian, 7.39},
	} {
		m := block
		m.Travel.Y = c.riseM
		m.SwingDeg = c.swingDeg
		m.TiltDeg = c.tiltDeg
		for speed, allowed := range map[float32]bool{11.9: true, 12.1: false} {
			m.Seconds = c.pathM / speed
			if (m.Check() == nil) != allowed {
				t.Errorf("%+v at %g m/s: %v", c, speed, m.Check())
			}
		}
	}
}

func TestLoadingChecksFixturesAsBakingDoes(t *testing.T) {
	for want, spoil := range map[string]func(m *schema.Map){
		`mover 0 ("Brücke"): its fastest point`: func(m *schema.Map) {
			var mover schema.MapMover
			m.Movers(&mover, 0)
			mover.MutateSeconds(0.25)
		},
		"4000000 ladders": func(m *schema.Map) {
			var first schema.MapLadder
			m.Ladders(&first, 0)
			// A list's length comes just before its first item.
			binary.LittleEndian.PutUint32(first.Table().Bytes[first.Table().Pos-4:], 4_000_000)
		},
	} {
		file := bake(t, furnished()).Encode()
		spoil(schema.GetRootAsMap(file, 0))
		if _, err := level.Decode(resealed(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
