package sim_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A match is a world with a history, and inputs that hold until they are changed.
type match struct {
	sim.History
	world    *sim.World
	inputs   [sim.DefaultPlayers]sim.Input
	commands []sim.Command
}

func newMatch(t testing.TB, s *scene.Scene, r rules.Rules, workers int) *match {
	g := &match{world: newWorld(t, s.Bake(t), r, workers)}
	g.Reset(g.world.NewFrame(0))
	return g
}

func id(slot int) sim.ID { return sim.NewID(slot, 1) }

func (g *match) add(slot int, team sim.Team, feet geom.Vec3) {
	g.commands = append(g.commands, sim.Command{Kind: sim.Join, Player: id(slot), Team: team}, sim.Command{Kind: sim.Spawn, Player: id(slot), Feet: feet})
}

func (g *match) tick() []sim.Event {
	next, current := g.Push()
	events := g.world.Advance(next, current, g.inputs[:], g.commands)
	g.commands = g.commands[:0]
	return events
}

func (g *match) run(ticks int) (events []sim.Event) {
	for range ticks {
		events = append(events, g.tick()...)
	}
	return events
}

func (g *match) player(slot int) *sim.Player { return &g.Newest().Players[slot] }

// brawl fills a room with rubble, fixtures and players, and returns a function that plays one tick of random inputs in
// it.
func brawl(t testing.TB, seed uint64, workers int) (*match, func() []sim.Event) {
	random := geom.Random(seed)
	var s scene.Scene
	s.Box(v(-25, 0, -25), v(25, 12, 25))
	s.Rubble(&random, 80, 25, 1)
	s.Fixtures = level.Fixtures{
		Ladders:  []level.Ladder{{Foot: v(0, 0, -25), HeightM: 8, WidthM: 4}},
		Triggers: []level.Trigger{{Name: "middle", Block: s.Block(v(-5, 0, -5), v(5, 3, 5))}},
		Movers: []level.Mover{
			{Block: s.Block(v(5, 0, 5), v(9, 0.2, 9)), Travel: v(0, 11, 0), Seconds: 3, PauseS: 0.2},
			{Block: s.Block(v(-24.9, 0, 5), v(-22, 2.2, 5.1)), Hinge: v(-1.45, 0, 0), SwingDeg: 100, Seconds: 1, PauseS: 0.3, Usable: true},
			{Block: s.Block(v(-9, 0, 8), v(-6, 0.3, 14)), Hinge: v(0, 0, 3), TiltDeg: 70, Seconds: 3, Usable: true},
		},
		Destructibles: []level.Destructible{{Block: s.Block(v(10, 0, -9), v(14, 2, -8.7)), Health: 300}},
		Vehicles:      []level.VehicleSpawn{{Vehicle: "jeep", Ground: v(-10, 5, -10)}, {Vehicle: "truck", Ground: v(15, 5, 15)}},
	}
	g := newMatch(t, &s, rules.Default(), workers)
	for slot := range sim.DefaultPlayers {
		g.commands = append(g.commands, sim.Command{Kind: sim.Join, Player: id(slot), Team: sim.TeamA + sim.Team(slot%2)})
	}
	g.tick()
	return g, func() []sim.Event {
		frame := g.Newest()
		for slot := range frame.Players {
			// Inputs depend on the tick alone, so a rollback gets the same ones.
			slow := geom.Random(sim.Seed(seed, id(slot), frame.Tick/20))
			fast := geom.Random(sim.Seed(^seed, id(slot), frame.Tick))
			g.inputs[slot] = sim.Input{
				Buttons: sim.Buttons(slow.Uint64() & (slow.Uint64() >> 1)), Right: int8(slow.Uint64()), Forward: int8(slow.Uint64()),
				Yaw: slow.Angle() + fast.Angle()/64, Pitch: fast.Angle()/32 - 1024, Seed: uint32(fast.Uint64()), Slot: uint8((slot + int(frame.Tick)/200) % 4),
				ViewTime: sim.ViewTime{Age: uint8(fast.Below(50)), Span: uint8(fast.Below(20)), Known: uint8(fast.Below(20)), Blend: uint16(fast.Below(1000))},
			}
			if !frame.Players[slot].Alive() && fast.Below(30) == 0 {
				feet := v(fast.Between(-24, 24), 4.1, fast.Between(-24, 24))
				g.commands = append(g.commands, sim.Command{Kind: sim.Spawn, Player: id(slot), Feet: feet, Variant: uint8(fast.Below(5))})
			}
		}
		return g.tick()
	}
}

func TestAnyNumberOfWorkersGivesTheSameFramesAndEvents(t *testing.T) {
	one, tickOne := brawl(t, 1, 1)
	many, tickMany := brawl(t, 1, 8)
	for tick := range 900 {
		if !slices.Equal(tickOne(), tickMany()) || one.Newest().Hash() != many.Newest().Hash() {
			t.Fatalf("tick %d differs", tick)
		}
	}
}

func TestChaosKeepsEveryoneFiniteAndOutOfEverything(t *testing.T) {
	happened := map[sim.EventKind]int{}
	for seed := range uint64(4) {
		g, tick := brawl(t, seed, 2)
		l := g.world.Level()
		for range 1500 {
			for _, event := range tick() {
				happened[event.Kind]++
			}
			f := g.Newest()
			before := g.At(f.Tick - 1)
			for slot := range f.Players {
				p, was := &f.Players[slot], &before.Players[slot]
				if !sim.Internal.ValidPlayer(g.world, p) {
					t.Fatalf("seed %d, tick %d: %+v", seed, f.Tick, *p)
				}
				// A player who spawns inside a lift is exempt from this check until they are out of it.
				if !p.Alive() || p.Vehicle != 0 || was.Vehicle != 0 || p.Life != was.Life || g.stuck(before, was) {
					continue
				}
				if g.stuck(f, p) || l.Blocked(was.Feet.Raised(0.4), p.Feet.Raised(0.4)) {
					t.Fatalf("seed %d, tick %d: slot %d went into or through something\nfrom %+v\nto   %+v", seed, f.Tick, slot, *was, *p)
				}
			}
			for i := range f.Entities {
				if e := &f.Entities[i]; !sim.Internal.ValidEntity(g.world, e) || e.Kind != sim.Mover && l.Bounds().Nearest(e.Position) != e.Position {
					t.Fatalf("seed %d, tick %d: %+v", seed, f.Tick, *e)
				}
			}
		}
	}
	for kind := sim.Shot; kind <= sim.TriggerLeft; kind++ {
		if happened[kind] == 0 {
			t.Errorf("no event of kind %d happened", kind)
		}
	}
}

// stuck reports whether a player overlaps the level or, by over a centimetre, an entity.
func (g *match) stuck(f *sim.Frame, p *sim.Player) bool {
	c := g.world.Capsule(p)
	for i := range f.Entities {
		if e := &f.Entities[i]; e.Kind != sim.Projectile && e.Position.Sub(p.Feet).Within(9) {
			for _, up := range []float32{c.RadiusM, c.HeightM / 2, c.HeightM - c.RadiusM} {
				for _, offset := range []geom.Vec3{v(1, 0, 0), v(-1, 0, 0), v(0, 1, 0), v(0, -1, 0), v(0, 0, 1), v(0, 0, -1)} {
					if _, hit := g.world.RayEntity(p.Feet.Raised(up), offset, c.RadiusM-0.01, e); hit {
						return true
					}
				}
			}
		}
	}
	return g.world.Level().Overlaps(c)
}

func TestFiveThousandEntitiesAdvanceAndRollBackWithoutAllocating(t *testing.T) {
	var s scene.Scene
	s.Floor(200, 20)
	r := rules.Default()
	r.Projectiles[0].FuseS = 100
	g, random := newMatch(t, &s, r, 2), geom.Random(1)
	for slot := range sim.DefaultPlayers {
		g.add(slot, sim.TeamA, v(random.Between(-150, 150), 3, random.Between(-150, 150)))
		g.inputs[slot] = sim.Input{Forward: 127, Yaw: random.Angle(), Buttons: sim.Fire}
	}
	for i := range 5000 {
		c := sim.Command{Kind: sim.Place, What: sim.Buildable, Feet: v(float32(i%71)*5-175, 0, float32(i/71)*5-175), Yaw: random.Angle()}
		if i%2 == 0 {
			c.What = sim.Projectile
			c.Feet = c.Feet.Raised(5)
			c.Velocity = geom.Direction(random.Angle(), 9000).Scale(20)
		} else if i%50 == 1 {
			c.What = sim.Vehicle
		}
		g.commands = append(g.commands, c)
	}
	g.run(sim.HistoryFrames + 1)
	if allocs := testing.AllocsPerRun(30, func() { g.tick() }); allocs != 0 || len(g.Newest().Entities) != 5000 {
		t.Errorf("%v allocations a tick with %d entities", allocs, len(g.Newest().Entities))
	}
	want := g.Newest().Hash()
	g.Rewind(g.Newest().Tick - 40)
	g.run(40)
	if g.Newest().Hash() != want {
		t.Error("the rollback gave another frame")
	}
}

func TestAFrameAloneIsEnoughToRollBackTo(t *testing.T) {
	g, tick := brawl(t, 5, 1)
	other, otherTick := brawl(t, 5, 2)
	for attempt := range 8 {
		var saved sim.Frame
		saved.CopyFrom(g.Newest())
		for range 45 + attempt {
			tick()
		}
		want := g.Newest().Hash()
		other.Reset(&saved)
		g.Rewind(saved.Tick)
		for range 45 + attempt {
			tick()
			otherTick()
		}
		if g.Newest().Hash() != want || other.Newest().Hash() != want || want == saved.Hash() {
			t.Fatalf("rolling back to tick %d gave another frame", saved.Tick)
		}
	}
}

func TestAdvanceAllocatesNothing(t *testing.T) {
	for _, workers := range []int{1, 4} {
		_, tick := brawl(t, 1, workers)
		for range 900 {
			tick()
		}
		if allocs := testing.AllocsPerRun(100, func() { tick() }); allocs != 0 {
			t.Errorf("%d workers: %v allocations a tick", workers, allocs)
		}
	}
}

func BenchmarkAdvance128Players(b *testing.B) {
	_, tick := brawl(b, 1, 1)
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
	g := newMatch(t, &s, rules.Default(), 1)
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
	world, _ := game.NewWorld(l, rules.Default(), 1)

	var history sim.History
	history.Reset(world.NewFrame(0))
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
