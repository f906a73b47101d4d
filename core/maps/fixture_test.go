package maps

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

var down = geom.V(0, -1, 0)

// fixtureBlocks returns a block for each fixture of a map, by kind.
func fixtureBlocks(l *level.Level) map[string][]level.Block {
	kinds, f := map[string][]level.Block{}, l.Fixtures()
	add := func(kind string, b level.Block) { kinds[kind] = append(kinds[kind], b) }
	for _, ladder := range f.Ladders {
		add("ladder", level.Block{Center: ladder.Foot, Half: geom.V(ladder.WidthM/2, 0, 0), Yaw: ladder.Yaw})
	}
	for _, trigger := range f.Triggers {
		add("trigger", trigger.Block)
	}
	for _, m := range f.Movers {
		add(m.Name, m.Block)
	}
	for _, d := range f.Destructibles {
		add("destructible", d.Block)
	}
	for _, v := range f.Vehicles {
		if half, drives := map[string]geom.Vec3{"jeep": geom.V(0.9, 1, 1.9), "truck": geom.V(1.2, 1, 3), "tank": geom.V(1.6, 1, 3)}[v.Vehicle]; drives {
			add("vehicle", level.Block{Center: v.Ground, Half: half, Yaw: v.Yaw})
		} else {
			add("mount", level.Block{Center: v.Ground, Half: geom.V(1, 1, 1), Yaw: v.Yaw})
		}
	}
	return kinds
}

// gapM is the distance from a point to a block, seen from above.
func gapM(b level.Block, p geom.Vec3) float32 {
	offset := p.Sub(b.Center)
	local := geom.V(offset.Dot(geom.Direction(b.Yaw-geom.QuarterTurn, 0)), 0, offset.Dot(geom.Direction(b.Yaw, 0)))
	return local.Max(local.Neg()).Sub(b.Half).Max(geom.Vec3{}).Flat().Length()
}

func TestEachTeamRunsPastEveryKindOfFixture(t *testing.T) {
	for _, name := range Names() {
		l := open(t, name)
		w, kinds := newWorld(t, l), fixtureBlocks(l)
		var paths [2][]geom.Vec3
		for _, s := range l.Spawns() {
			p := sim.Player{Feet: s.Feet}
			for tick := range 30 * sim.TickRate {
				w.Move(&p, sim.Input{Forward: sim.MaxAxis, Yaw: s.Yaw})
				if tick%20 == 0 {
					paths[s.Team-1] = append(paths[s.Team-1], p.Feet)
				}
			}
		}
		for _, kind := range []string{"ladder", "trigger", "door", "lift", "hoist", "drawbridge", "destructible", "vehicle"} {
			for team, path := range paths {
				if !slices.ContainsFunc(kinds[kind], func(b level.Block) bool {
					return slices.ContainsFunc(path, func(p geom.Vec3) bool { return gapM(b, p) < 4 })
				}) {
					t.Errorf("%s: no one of team %d came within 4 m of a %s", name, team+1, kind)
				}
			}
		}
	}
}

func TestNoSpawnPointIsInOrOnAFixture(t *testing.T) {
	for _, name := range Names() {
		l := open(t, name)
		for kind, blocks := range fixtureBlocks(l) {
			for _, b := range blocks {
				for _, s := range l.Spawns() {
					if gapM(b, s.Feet) < 1 {
						t.Errorf("%s: spawn %v is at the %s %v", name, s.Feet, kind, b)
					}
				}
			}
		}
	}
}

func TestVehiclesStandOnLevelGroundNearPlayersWithRoomToDriveOff(t *testing.T) {
	for _, name := range Names() {
		l := open(t, name)
		for _, b := range fixtureBlocks(l)["vehicle"] {
			ground, ok := l.Raycast(b.Center.Raised(1), down, 1.1)
			if !ok || ground.DistanceM < 0.9 || ground.Normal.Y < 0.985 {
				t.Errorf("%s: the ground under the vehicle at %v is %+v", name, b.Center, ground)
			}
			if !slices.ContainsFunc(l.Spawns(), func(s level.Spawn) bool { return s.Feet.Sub(b.Center).Length() < 15 }) {
				t.Errorf("%s: no one starts near the vehicle at %v", name, b.Center)
			}
			forward := geom.Direction(b.Yaw, 0)
			way := forward.AddScaled(ground.Normal, -forward.Dot(ground.Normal)).Unit()
			tail := level.Capsule{Feet: b.Center.AddScaled(way, b.Half.X-b.Half.Z).Raised(0.3), RadiusM: b.Half.X, HeightM: 3}
			if hit, blocked := l.Sweep(tail, way, 12); blocked || l.Overlaps(tail) || forward.X*b.Center.X >= 0 {
				t.Errorf("%s: the vehicle at %v faces %v, and meets %+v", name, b.Center, forward, hit)
			}
		}
	}
}

func TestNestsStandOnTheGroundWithRoomRoundThemAndAFieldOfFire(t *testing.T) {
	for name, want := range map[string]int{"courtyard": 2, "valley": 10} {
		l := open(t, name)
		nests := fixtureBlocks(l)["mount"]
		if len(nests) != want {
			t.Errorf("%s has %d nests", name, len(nests))
		}
		for _, b := range nests {
			ground, ok := l.Raycast(b.Center.Raised(1), down, 1.1)
			if !ok || ground.DistanceM < 0.9 || l.Overlaps(level.Capsule{Feet: b.Center.Raised(0.1), RadiusM: 1.9}) {
				t.Errorf("%s: the nest at %v is in something, or on %+v", name, b.Center, ground)
			}
			if hit, blocked := l.Raycast(b.Center.Raised(1.25), geom.Direction(b.Yaw, 0), 20); blocked {
				t.Errorf("%s: the nest at %v fires into %+v", name, b.Center, hit)
			}
		}
	}
}

func TestBuiltInMapsStartWithRulesThatHaveNoTanks(t *testing.T) {
	for _, document := range []string{"", "version = 2\nonly.vehicles = ['jeep', 'truck']"} {
		r, err := rules.Parse("", []byte(document))
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]int{"courtyard": 2, "valley": 10} {
			w, err := game.NewWorld(open(t, name), r, 1)
			if err != nil {
				t.Fatal(err)
			}
			vehicles := slices.DeleteFunc(w.NewFrame(0).Entities, func(e sim.Entity) bool { return e.Kind != sim.Vehicle })
			if len(vehicles) != want {
				t.Errorf("%s has %d vehicles with the rules %q", name, len(vehicles), document)
			}
		}
	}
}
