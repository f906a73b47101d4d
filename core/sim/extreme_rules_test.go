package sim_test

import (
	"flag"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

var extremeRules = flag.Int("extremes", 4, "how many sets of extreme rules to play")

// pushToLimits flips some of the switches in a struct, and sets some of its numbers to an end of their range. It keeps
// each change that leaves the entry valid.
func pushToLimits(entry any, random *geom.Random, isValid func() bool) {
	value := reflect.ValueOf(entry).Elem()
	for i := range value.NumField() {
		if random.Below(4) != 0 {
			continue
		}
		field := value.Field(i)
		before := reflect.ValueOf(field.Interface())
		ends := strings.Split(value.Type().Field(i).Tag.Get("range"), ",")
		end, err := strconv.ParseFloat(ends[random.Below(len(ends))], 64)
		switch {
		case field.Kind() == reflect.Bool:
			field.SetBool(!field.Bool())
		case err == nil && (field.CanFloat() || field.CanInt()):
			field.Set(reflect.ValueOf(end).Convert(field.Type()))
		default:
			continue
		}
		if !isValid() {
			field.Set(before)
		}
	}
}

// rulesAtTheirLimits has an odd weapon in each slot and on each turret.
func rulesAtTheirLimits(random *geom.Random) rules.Rules {
	r := rules.Default()
	r.Weapons = slices.DeleteFunc(r.Weapons, func(w rules.Weapon) bool { return strings.HasSuffix(w.Name, "machine_gun") || w.Builds != "" })
	r.Loadouts = r.Loadouts[:1]
	r.Loadouts[0].Weapons = []string{"sniper_rifle", "shotgun", "burst_rifle", "knife", "rocket_launcher", "smoke_grenade"}
	entries := []any{&r.Body, &r.Water, turretIn(&r, "tank"), turretIn(&r, "machine_gun_nest"), &r.Surfaces[0], &r.Surfaces[1]}
	for i := range r.Weapons {
		entries = append(entries, &r.Weapons[i])
	}
	for i := range r.Projectiles {
		entries = append(entries, &r.Projectiles[i])
	}
	for _, entry := range entries {
		pushToLimits(entry, random, func() bool { return r.Validate() == nil })
	}
	return r
}

// floodedYard is a closed room with rubble, a deep and a shallow end, a ladder, a door and armed vehicles.
func floodedYard(random *geom.Random) *scene.Scene {
	s := &scene.Scene{}
	s.Box(v(-15, 0, -15), v(15, 12, 15))
	s.Rubble(random, 15, 15, 1)
	s.Fixtures = level.Fixtures{
		Waters: []level.Water{
			{Name: "deep", Block: s.Block(v(-15, -1, -15), v(15, 4, -8))}, {Name: "shallow", Block: s.Block(v(-15, -1, -8), v(15, 0.7, -2))},
		},
		Ladders:       []level.Ladder{{Foot: v(0, 0, -15), HeightM: 8, WidthM: 8}},
		Movers:        []level.Mover{{Name: "door", Block: s.Block(v(-14.9, 0, 5), v(-12, 2.2, 5.1)), Hinge: v(-1.45, 0, 0), SwingDeg: 100, Seconds: 1, Usable: true}},
		Destructibles: []level.Destructible{{Name: "fence", Block: s.Block(v(4, 0, 1), v(14, 2, 1.1)), Health: 3000}},
		Vehicles: []level.VehicleSpawn{
			{Vehicle: "tank", Ground: v(-6, 3, 6)}, {Vehicle: "machine_gun_nest", Ground: v(6, 0, 8)}, {Vehicle: "machine_gun_nest", Ground: v(6, 0, -10)},
		},
	}
	return s
}

// upset now and then has the player in a slot spawn, change team, or leave their slot to another.
func (g *match) upset(slot int, random *geom.Random) {
	f := g.Newest()
	player, team := f.ID(slot), sim.TeamA+sim.Team(random.Below(2))
	switch chance := random.Below(600); {
	case chance == 0:
		next := sim.NewID(slot, player.Generation()+1)
		g.commands = append(g.commands, sim.Command{Kind: sim.Leave, Player: player}, sim.Command{Kind: sim.Join, Player: next, Team: team})
	case chance == 1:
		g.commands = append(g.commands, sim.Command{Kind: sim.Enlist, Player: player, Team: team})
	case chance < 60 && !f.Players[slot].Alive():
		g.commands = append(g.commands, sim.Command{Kind: sim.Spawn, Player: player, Feet: v(random.Between(-13, 13), 4.1, random.Between(-13, 13))})
	}
}

func TestRulesAtTheirLimitsKeepEveryFrameValidAcrossTheWrapAndARollback(t *testing.T) {
	const players, ticks = 24, 600
	happened := map[sim.EventKind]int{}
	for seed := range uint64(*extremeRules) {
		random := geom.Random(seed)
		g := newMatch(t, floodedYard(&random), rulesAtTheirLimits(&random), 1)
		g.Reset(g.world.NewFrame(sim.Tick(0).Add(-ticks / 2)))
		for slot := range players {
			g.add(slot, sim.TeamA+sim.Team(slot%2), v(float32(slot)-12, 4.1, 7))
		}
		g.tick()
		play := func() {
			tick := g.Newest().Tick
			for slot := range players {
				slow := geom.Random(sim.Seed(seed, id(slot), tick/20))
				fast := geom.Random(sim.Seed(^seed, id(slot), tick))
				seen := func() sim.ViewTime {
					return sim.ViewTime{Age: uint8(fast.Below(50)), Span: uint8(fast.Below(20)), Blend: uint16(fast.Below(600)), ClaimedTarget: uint16(fast.Below(40))}
				}
				mask := slow.Uint64() // each button is then down a quarter of the time
				g.inputs[slot] = sim.Input{
					Buttons: sim.Buttons(mask & slow.Uint64()), Right: int8(slow.Uint64()), Forward: int8(slow.Uint64()), Yaw: slow.Angle(),
					Pitch: slow.Angle()/8 - 4096, Seed: uint32(fast.Uint64()), Slot: uint8((slot + int(tick/150)) % 8), ViewTime: seen(),
					Claims: [sim.MaxClaims]sim.ViewTime{seen(), seen()},
				}
				g.upset(slot, &fast)
			}
			for _, e := range g.tick() {
				happened[e.Kind]++
				if !e.From.Within(1e4) || !e.Direction.Within(1.01) {
					t.Fatalf("seed %d: %+v", seed, e)
				}
			}
			g.requireValidFrame(t, seed)
		}
		for range ticks {
			play()
		}
		want := g.Newest().Hash()
		g.Rewind(g.Newest().Tick - 30)
		for range 30 {
			play()
		}
		if g.Newest().Hash() != want {
			t.Errorf("seed %d: a rollback gave another frame", seed)
		}
	}
	for _, kind := range []sim.EventKind{sim.Shot, sim.Pellet, sim.Impact, sim.Killed, sim.Exploded} {
		if happened[kind] == 0 {
			t.Errorf("no event of kind %d happened", kind)
		}
	}
}

// requireValidFrame checks that a client would take the newest frame, and that seats and their players agree.
func (g *match) requireValidFrame(t *testing.T, seed uint64) {
	f := g.Newest()
	seats := map[sim.ID]uint8{}
	for slot := range f.Players {
		p := &f.Players[slot]
		seats[p.Vehicle] |= 1 << p.Seat
		isStray := p.Vehicle == 0 && (p.OnGun() || p.Enclosed) || !p.Alive() && (p.Vehicle != 0 || p.Lean != 0 || p.Swimming)
		if !sim.Internal.ValidPlayer(g.world, p) || isStray {
			t.Fatalf("seed %d, tick %d: %+v", seed, f.Tick, *p)
		}
	}
	for i := range f.Entities {
		if e := &f.Entities[i]; !sim.Internal.ValidEntity(g.world, e) || e.Seats != seats[e.ID] {
			t.Fatalf("seed %d, tick %d: %+v", seed, f.Tick, *e)
		}
	}
}
