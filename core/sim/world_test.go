package sim_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A game is a world with a history, and inputs that hold until they are changed.
type game struct {
	sim.History
	world    *sim.World
	inputs   [sim.MaxPlayers]sim.Input
	commands []sim.Command
}

func newGame(t testing.TB, s *scene.Scene, r rules.Rules, workers int) *game {
	g := &game{world: newWorld(t, s.Bake(t), r, workers)}
	g.Reset(&sim.Frame{})
	return g
}

func id(slot int) sim.ID { return sim.NewID(slot, 1) }

func (g *game) add(slot int, team sim.Team, feet geom.Vec3) {
	g.commands = append(g.commands, sim.Command{Kind: sim.Join, Player: id(slot), Team: team}, sim.Command{Kind: sim.Spawn, Player: id(slot), Feet: feet})
}

func (g *game) tick() []sim.Event {
	next, current := g.Push()
	events := g.world.Advance(next, current, g.inputs[:], g.commands)
	g.commands = g.commands[:0]
	return events
}

func (g *game) run(ticks int) (events []sim.Event) {
	for range ticks {
		events = append(events, g.tick()...)
	}
	return events
}

func (g *game) player(slot int) *sim.Player { return &g.Newest().Players[slot] }

// brawl fills a room with rubble and players, and returns what plays one tick of chaos in it.
func brawl(t testing.TB, workers int) (*game, func() []sim.Event) {
	random := geom.Random(1)
	var s scene.Scene
	s.Box(v(-15, 0, -15), v(15, 9, 15))
	s.Rubble(&random, 80, 15, 1)
	g := newGame(t, &s, rules.Default(), workers)
	for slot := range sim.MaxPlayers {
		g.commands = append(g.commands, sim.Command{Kind: sim.Join, Player: id(slot), Team: sim.TeamA + sim.Team(slot%2)})
	}
	g.tick()
	return g, func() []sim.Event {
		frame := g.Newest()
		for slot := range frame.Players {
			// Inputs depend on the tick alone, so a replay gets the same ones.
			slow, fast := geom.Random(sim.Seed(1, id(slot), frame.Tick/20)), geom.Random(sim.Seed(2, id(slot), frame.Tick))
			g.inputs[slot] = sim.Input{
				Buttons: sim.Buttons(slow.Uint64()) &^ sim.Reload, Right: int8(slow.Uint64()), Forward: int8(slow.Uint64()),
				Yaw: slow.Angle() + fast.Angle()/64, Pitch: fast.Angle()/32 - 1024, Seed: uint32(fast.Uint64()),
				Sight: sim.Sight{Age: uint8(fast.Below(50)), Span: uint8(fast.Below(20)), Blend: uint8(fast.Uint64())},
			}
			if !frame.Players[slot].Alive() && fast.Below(30) == 0 {
				g.commands = append(g.commands, sim.Command{Kind: sim.Spawn, Player: id(slot), Feet: v(fast.Between(-14, 14), 4, fast.Between(-14, 14))})
			}
		}
		return g.tick()
	}
}

// Changing this means that old and new builds can no longer play together: raise sim.Version.
const pinnedVersion, pinnedBrawl = 1, 0xbfda84b9974815d0

func TestAnyNumberOfWorkersGivesThePinnedFrames(t *testing.T) {
	for _, workers := range []int{1, 2, 8} {
		g, tick := brawl(t, workers)
		hash, kills := uint64(0), 0
		for range 600 {
			for _, event := range tick() {
				hash = hash*31 + uint64(event.Actor)<<32 + uint64(event.Target) + uint64(math.Float32bits(event.DistanceM))
				if event.Kind == sim.Killed {
					kills++
				}
			}
			hash = hash*31 + g.Newest().Hash()
		}
		if hash != pinnedBrawl || sim.Version != pinnedVersion || kills < 100 {
			t.Errorf("%d workers gave %#x in version %d, with %d kills", workers, hash, sim.Version, kills)
		}
	}
}

func TestAFrameAloneIsEnoughToReplayFrom(t *testing.T) {
	g, tick := brawl(t, 1)
	other, otherTick := brawl(t, 2)
	for round := range 8 {
		var saved sim.Frame
		saved.CopyFrom(g.Newest())
		for range 45 + round {
			tick()
		}
		want := g.Newest().Hash()
		other.Reset(&saved)
		g.Rewind(saved.Tick)
		for range 45 + round {
			tick()
			otherTick()
		}
		if g.Newest().Hash() != want || other.Newest().Hash() != want || want == saved.Hash() {
			t.Fatalf("replaying from tick %d gave another frame", saved.Tick)
		}
	}
}

func TestAdvanceAllocatesNothing(t *testing.T) {
	for _, workers := range []int{1, 4} {
		_, tick := brawl(t, workers)
		for range 300 {
			tick()
		}
		if allocs := testing.AllocsPerRun(100, func() { tick() }); allocs != 0 {
			t.Errorf("%d workers: %v allocations a tick", workers, allocs)
		}
	}
}

func BenchmarkAdvance128Players(b *testing.B) {
	_, tick := brawl(b, 1)
	for b.Loop() {
		tick()
	}
}

// dataBytes returns the size of a type's fields, and fails on any that is not a plain value.
func dataBytes(t *testing.T, typ reflect.Type) (size uintptr) {
	switch kind := typ.Kind(); {
	case kind == reflect.Struct:
		for field := range typ.Fields() {
			size += dataBytes(t, field.Type)
		}
		return size
	case kind == reflect.Array:
		return uintptr(typ.Len()) * dataBytes(t, typ.Elem())
	case kind > reflect.Float64 || kind == reflect.Int || kind == reflect.Uint || kind == reflect.Uintptr:
		t.Errorf("a frame holds a %v", typ)
	}
	return typ.Size()
}

func TestFramesHoldPlainValuesWithNoPadding(t *testing.T) {
	for field := range reflect.TypeFor[sim.Frame]().Fields() {
		typ := field.Type
		if typ.Kind() == reflect.Slice {
			typ = typ.Elem()
		}
		if data := dataBytes(t, typ); data != typ.Size() {
			t.Errorf("%v has %d bytes of padding, which would reach the hash", typ, typ.Size()-data)
		}
	}
}

func TestHistoryFindsTheLast60FramesByTickAndByTime(t *testing.T) {
	var s scene.Scene
	s.Floor(1, 1)
	g := newGame(t, &s, rules.Default(), 1)
	const first = sim.Tick(math.MaxUint32 - 99)
	g.Reset(&sim.Frame{Tick: first})
	g.run(120)
	age := func(f *sim.Frame) int {
		if f == nil {
			return -1
		}
		return int(f.Age)
	}
	for ticks, want := range map[int]int{0: -1, 60: -1, 61: 61, 100: 100, 120: 120, 121: -1} {
		if got := age(g.At(first.Add(ticks))); got != want {
			t.Errorf("tick %d gave frame %d", ticks, got)
		}
	}
	for ms, want := range map[int64]int{-1: -1, 1016: -1, 1017: 61, 1500: 90, 1516: 90, 1517: 91, 2016: 120, 2017: -1, math.MaxInt64: -1} {
		if got := age(g.AtMillis(ms)); got != want {
			t.Errorf("%d ms gave frame %d, want %d", ms, got, want)
		}
	}
	g.Rewind(first.Add(110))
	if got := []int{age(g.Newest()), age(g.At(first.Add(111))), age(g.At(first.Add(61))), age(g.At(first.Add(60)))}; !slices.Equal(got, []int{110, -1, 61, -1}) {
		t.Errorf("after a rewind: %v", got)
	}
}

func ExampleWorld_Advance() {
	floor := geom.Triangle{A: geom.V(-50, 0, 50), B: geom.V(50, 0, 50), C: geom.V(0, 0, -50)}
	l, _ := level.Bake(level.Source{Faces: []level.Face{{Triangle: floor}}})
	world, _ := sim.NewWorld(l, rules.Default(), 1)

	var history sim.History
	history.Reset(&sim.Frame{})
	player := sim.NewID(0, 1)
	commands := []sim.Command{{Kind: sim.Join, Player: player, Team: sim.TeamA}, {Kind: sim.Spawn, Player: player}}
	for range sim.TickRate {
		next, current := history.Push()
		world.Advance(next, current, []sim.Input{{Forward: sim.MaxAxis}}, commands)
		commands = nil
	}
	fmt.Printf("%.1f m in the first second\n", history.Newest().Player(player).Feet.Length())
	// Output: 4.3 m in the first second
}
