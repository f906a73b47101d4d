package rules_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A knob is one number or switch of the rules, with the range of its tag.
type knob struct {
	value     reflect.Value
	low, high float64
}

func knobsOf(v reflect.Value, span string) (knobs []knob) {
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			own, tagged := field.Tag.Lookup("range")
			if !tagged {
				own = span
			}
			knobs = append(knobs, knobsOf(value, own)...)
		}
	case reflect.Slice:
		for i := range v.Len() {
			knobs = append(knobs, knobsOf(v.Index(i), span)...)
		}
	case reflect.String, reflect.Pointer:
	default:
		var low, high float32
		_, _ = fmt.Sscanf(span, "%g,%g", &low, &high) // a switch has none
		knobs = []knob{{v, float64(low), float64(high)}}
	}
	return knobs
}

// turn sets the knob, most often to what breaks arithmetic: either end of its range, or just above the lower.
func (k knob) turn(to byte) {
	value := k.low + (k.high-k.low)*float64(to)/255
	switch to % 8 {
	case 0, 1:
		value = k.low
	case 2, 3:
		value = k.high
	case 4:
		value = min(max(k.low, 0)+1e-40, k.high)
	}
	switch {
	case k.value.CanFloat():
		k.value.SetFloat(value)
	case k.value.CanInt():
		k.value.SetInt(int64(value))
	default:
		k.value.SetBool(to%2 == 0)
	}
}

// yard is small, so that everything in it meets.
func yard(t testing.TB) *level.Level {
	var s scene.Scene
	s.Floor(40, 40)
	s.Box(geom.V(-8, 0, -9), geom.V(8, 3, -7))
	s.Profile(-8, 8, [2]float32{5, 0}, [2]float32{9, 2}, [2]float32{9, 0})
	s.Fixtures = level.Fixtures{
		Ladders:       []level.Ladder{{Foot: geom.V(0, 0, -7), HeightM: 3, WidthM: 8}},
		Triggers:      []level.Trigger{{Name: "pit", Block: s.Block(geom.V(-2, 0, -2), geom.V(2, 2, 2))}},
		Movers:        []level.Mover{{Block: s.Block(geom.V(4, 0, -1), geom.V(6, 0.3, 1)), Travel: geom.V(-3, 2, 0), Seconds: 0.5, PauseS: 0.1}},
		Destructibles: []level.Destructible{{Block: s.Block(geom.V(-6, 0, -2), geom.V(-5, 2, 2)), Health: 50}},
	}
	return s.Bake(t)
}

// brawl simulates a player of each loadout, with random inputs, among one of every entity that the rules name.
func brawl(t *testing.T, world *sim.World, random geom.Random) {
	r := world.Rules()
	frame := world.NewFrame(0)
	spare := &sim.Frame{}
	somewhere := func() geom.Vec3 { return geom.V(random.Between(-6, 6), random.Between(0, 1), random.Between(-6.5, 5)) }
	var commands []sim.Command
	for kind, count := range []int{sim.Projectile: len(r.Projectiles), sim.Vehicle: len(r.Vehicles), sim.Buildable: len(r.Buildables)} {
		for variant := range count {
			commands = append(commands, sim.Command{Kind: sim.Place, What: sim.EntityKind(kind), Variant: uint8(variant), Feet: somewhere()})
		}
	}
	inputs := make([]sim.Input, max(len(r.Loadouts), 2))
	for tick := range 2 * sim.TickRate {
		for slot := range inputs {
			id := sim.NewID(slot, 1)
			if p := frame.Player(id); p == nil || !p.Alive() {
				commands = append(commands, sim.Command{Kind: sim.Join, Player: id, Team: sim.TeamA + sim.Team(slot%2)},
					sim.Command{Kind: sim.Spawn, Player: id, Feet: somewhere(), Variant: uint8(slot % len(r.Loadouts))})
			}
			if bits := random.Uint64(); tick%40 == 0 {
				inputs[slot] = sim.Input{Right: int8(bits), Forward: int8(bits >> 8), Yaw: geom.Angle(bits >> 16), Pitch: -geom.Angle(bits >> 52), Slot: uint8(bits>>32) % 3}
			} else if bits%4 == 0 {
				inputs[slot].Buttons = sim.Buttons(bits>>8&(bits>>16|1)) & sim.AllButtons
				inputs[slot].Seed = uint32(bits >> 32)
			}
		}
		world.Advance(spare, frame, inputs, commands)
		frame, spare = spare, frame
		commands = nil
		for i := range frame.Players {
			if !sim.Internal.ValidPlayer(world, &frame.Players[i]) {
				t.Fatalf("tick %d has a player that a client would refuse: %+v", tick, frame.Players[i])
			}
		}
		for i := range frame.Entities {
			if !sim.Internal.ValidEntity(world, &frame.Entities[i]) {
				t.Fatalf("tick %d has an entity that a client would refuse: %+v", tick, frame.Entities[i])
			}
		}
	}
}

// A client runs whatever rules a server sends it. Each three bytes of turns pick a knob and its value, as
// changes to the text seldom stay within the ranges.
func FuzzValidRulesCanBePlayed(f *testing.F) {
	f.Add(rules.Default().TOML(), []byte{}, uint64(1))
	f.Add([]byte("version = 1\r\nbody = { health = 1.0 }\r\n[weapons.x]\r\nbuilds = 'sandbags'\r\n[loadouts.y]\r\nweapons = ['x']"), []byte{0, 20, 2}, uint64(2))
	f.Add([]byte("[vehicles.cart]\nhull = [[1,-1,1], [-1,-1,1], [0,-1,-1], [0,1,0]]\nwheels = [[0,0,0], [0,0,0], [0,0,0]]"), []byte{}, uint64(3))
	f.Add([]byte("version = 2\nloadouts.x.weapons = ['rifle']\nonly = { weapons = ['rifle'], projectiles = [], buildables = [], vehicles = [] }"), []byte{}, uint64(4))
	for random := range geom.Random(40) {
		turns := make([]byte, 3*12)
		for i := range turns {
			turns[i] = byte(random.Below(256))
		}
		f.Add([]byte{}, turns, random.Uint64())
	}
	l := yard(f)
	f.Fuzz(func(t *testing.T, document, turns []byte, seed uint64) {
		r, err := rules.Parse("rules.toml", document)
		if err != nil {
			return
		}
		for knobs := knobsOf(reflect.ValueOf(&r).Elem(), ""); len(turns) >= 3; turns = turns[3:] {
			knobs[(int(turns[0])<<8|int(turns[1]))%len(knobs)].turn(turns[2])
		}
		if r.Validate() != nil {
			return
		}
		sent, err := rules.ParseWhole(r.ShortTOML())
		if err != nil || !reflect.DeepEqual(sent, r) {
			t.Fatalf("they do not cross the wire: %v\n%s", err, r.TOML())
		}
		world, err := game.NewWorld(l, sent, 1)
		if err != nil {
			t.Fatal(err)
		}
		brawl(t, world, geom.Random(seed))
	})
}
