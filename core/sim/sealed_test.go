package sim_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

const usualRooms = 48

var (
	rooms     = flag.Uint64("rooms", usualRooms, "how many sealed rooms to besiege")
	firstRoom = flag.Uint64("first-room", 1, "the seed of the first sealed room")
)

const (
	// The first slots are the residents, who stay in the room and never fire.
	residents, besiegers = 3, 10
	siegeTicks           = 30 * sim.TickRate
)

// A siege is a scenario in which players attack a sealed room with random actions.
type siege struct {
	*match
	room   *sealedRoom
	random *geom.Random
	rules  *rules.Rules
	plans  [residents + besiegers]plan
	// insideVehicle is a vehicle in the room, or zero, and parkedM how much of the room's width it takes.
	insideVehicle sim.ID
	parkedM       float32
	// counts has how often each thing was done while the room was sealed.
	counts map[string]int
}

// A plan is what a player does until a tick: hold an input, and face a player, an entity or else a point.
type plan struct {
	until  sim.Tick
	input  sim.Input
	target sim.ID
	point  geom.Vec3
}

func TestNoOneGetsIntoASealedRoomOrIsHurtInAClosedOne(t *testing.T) {
	counts, g := map[string]int{}, vaultingGame(t)
	for seed := *firstRoom; seed < *firstRoom+*rooms; seed++ {
		s := newSiege(t, g, seed, counts)
		if breach := s.run(); breach != "" {
			t.Errorf("-first-room %d -rooms 1, tick %d: %s\n%s", seed, s.Newest().Tick, breach, strings.Join(s.room.sides, "\n"))
		}
	}
	t.Log(counts)
	if *rooms >= usualRooms {
		requireEverythingWasTried(t, counts, int(*rooms))
	}
}

// requireEverythingWasTried fails unless each kind of action happened often enough, so that idle players cannot pass
// the test.
func requireEverythingWasTried(t *testing.T, counts map[string]int, rooms int) {
	// The least count of each action, for every ten rooms.
	least := map[string]int{
		"ticks with no opening": 3 * siegeTicks, "ticks with an opening": 3 * siegeTicks,
		"wall": 5, "slab": 1, "fence": 2, "slit": 2, "door": 2, "destructible": 2,
		"got out": 50, "spawned at a spawn point": 20, "destroyed": 2, "hurt through an opening": 10,
		"shots from a seat": 20, "ticks prone at the room": 500, "ticks on a ladder": 100, "ticks driving at the room": 500,
		"changed seats": 20, "shots with the muzzle in the room": 10, "ticks with a barrel out of the room": 100,
		"ticks leaning at the room": 500, "vaulted or mantled": 10,
	}
	r := rules.Default()
	for _, w := range r.Weapons {
		least["used "+w.Name] = 10
	}
	for _, v := range r.Vehicles {
		least["boarded "+v.Name] = 20
		for _, turret := range v.Turrets {
			for _, gun := range turret.Guns {
				least[gun.Weapon+" on a turret"] = 3
			}
		}
	}
	for button := sim.Buttons(1); button < sim.AllButtons; button <<= 1 {
		least[fmt.Sprint("button ", button)] = 100
	}
	for what, want := range least {
		want = want * rooms / 10
		if counts[what] < want {
			t.Errorf("%s: %d times, want at least %d", what, counts[what], want)
		}
	}
}

// siegeRules has every weapon in some loadout. None of them penetrates, as none does in a file of version 1.
func siegeRules() rules.Rules {
	r := rules.Default()
	var unused []string
	for i := range r.Weapons {
		w := &r.Weapons[i]
		w.PenetrationM = 0
		if !slices.ContainsFunc(r.Loadouts, func(l rules.Loadout) bool { return slices.Contains(l.Weapons, w.Name) }) {
			unused = append(unused, w.Name)
		}
	}
	for weapons := range slices.Chunk(unused, 3) {
		r.Loadouts = append(r.Loadouts, rules.Loadout{Named: rules.Named{Name: weapons[0]}, Weapons: weapons})
	}
	return r
}

// vaultingGame is the built-in game with the library's vault.
func vaultingGame(t *testing.T) *game.Game {
	files, err := library.With(nil, "vault")
	if err != nil {
		t.Fatal(err)
	}
	g, err := scripted.Compile(nil, files)
	if err != nil {
		t.Fatal(err)
	}
	return g.Game
}

func newSiege(t *testing.T, g *game.Game, seed uint64, counts map[string]int) *siege {
	random := geom.Random(seed)
	room := newSealedRoom(&random)
	room.addNests()
	parkedM := room.parkInside()
	world, err := g.NewWorld(room.Bake(t), siegeRules(), 1)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(world.Close)
	s := &siege{match: &match{world: world}, room: room, random: &random, rules: world.Rules(), parkedM: parkedM, counts: counts}
	s.Reset(world.NewFrame(0))
	if entities := s.Newest().Entities; parkedM > 0 {
		s.insideVehicle = entities[len(entities)-1].ID
	}
	for slot := range s.plans {
		team := sim.TeamA
		if slot < residents {
			team = sim.TeamB
		}
		s.commands = append(s.commands, sim.Command{Kind: sim.Join, Player: id(slot), Team: team})
	}
	s.tick()
	for _, material := range room.materials {
		counts[material]++
	}
	return s
}

// run plays until the room is no longer sealed, and describes the first thing that must not happen.
func (s *siege) run() (breach string) {
	for range siegeTicks {
		s.supplyVehicles()
		for slot := range s.plans {
			s.respawn(slot)
			s.act(slot)
		}
		events := s.tick()
		if s.doorIsOpen() {
			s.counts["unsealed"]++
			return ""
		}
		// A destroyed entity is removed only when the tick ends, so it must still have blocked everything in this tick.
		if breach := s.findIntruder() + s.findHarm(events); breach != "" {
			return breach
		}
		s.count(events)
		if s.entities(sim.Destructible) < len(s.room.Fixtures.Destructibles) {
			s.counts["unsealed"]++
			return ""
		}
	}
	return ""
}

func (s *siege) entities(kind sim.EntityKind) (n int) {
	for _, e := range s.Newest().Entities {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

func (s *siege) doorIsOpen() bool {
	for _, door := range s.Newest().Entities[:s.room.doors] {
		if door.Progress > 0 {
			return true
		}
	}
	return false
}

func (s *siege) findIntruder() string {
	for slot := range s.plans {
		p := s.player(slot)
		waist := s.room.holds(p.Feet.Raised(0.45))
		eye := s.room.holds(s.world.Eye(p))
		switch {
		case !p.Alive():
		case slot >= residents && (waist || eye):
			return fmt.Sprintf("slot %d is inside, at %v: %+v", slot, s.room.Local(p.Feet), *p)
		case slot < residents && (!waist || !eye && !s.room.hasOpening): // the top of a head fits into a gap in the roof
			return fmt.Sprintf("resident %d is outside, at %v: %+v", slot, s.room.Local(p.Feet), *p)
		}
	}
	for _, e := range s.Newest().Entities {
		if (e.Kind == sim.Buildable || e.Kind == sim.Vehicle && e.Fixture == 0) && s.room.holds(e.Position) {
			return fmt.Sprintf("an entity is inside, at %v: %+v", s.room.Local(e.Position), e)
		}
	}
	return ""
}

func (s *siege) findHarm(events []sim.Event) string {
	for _, event := range events {
		switch inside := event.Target == s.insideVehicle || event.Target.Slot() < residents; {
		case event.Kind != sim.Hit || !inside:
		case s.room.hasOpening:
			s.counts["hurt through an opening"]++
		default:
			return fmt.Sprintf("slot %d was hurt inside: %+v", event.Target.Slot(), events)
		}
	}
	return ""
}

func (s *siege) count(events []sim.Event) {
	if s.room.hasOpening {
		s.counts["ticks with an opening"]++
	} else {
		s.counts["ticks with no opening"]++
	}
	for _, event := range events {
		switch event.Kind {
		case sim.Shot, sim.Launched, sim.Built:
			p := s.player(event.Actor.Slot())
			s.counts["used "+s.world.Weapon(p).Name]++
			s.countIf(p.Vehicle != 0, "shots from a seat")
			s.countIf(p.OnGun(), s.world.Weapon(p).Name+" on a turret")
			s.countIf(p.OnGun() && s.room.holds(s.tipOfGun(s.Newest().Entity(p.Vehicle))), "shots with the muzzle in the room")
		case sim.Destroyed:
			s.counts["destroyed"]++
		default:
			s.countIf(event.Kind >= decl.FirstEvent, "vaulted or mantled")
		}
	}
	f := s.Newest()
	if e := f.Entity(s.insideVehicle); e != nil && len(s.rules.Vehicles[e.Variant].Turrets) > 0 {
		tip := s.room.Local(s.tipOfGun(e))
		s.countIf(s.room.outer.Nearest(tip) != tip, "ticks with a barrel out of the room")
	}
	for slot := residents; slot < len(s.plans); slot++ {
		p, was := s.player(slot), &s.At(f.Tick - 1).Players[slot]
		if vehicle := f.Entity(p.Vehicle); vehicle != nil && was.Vehicle == 0 {
			s.counts["boarded "+s.rules.Vehicles[vehicle.Variant].Name]++
		}
		feet := s.room.Local(p.Feet)
		near := p.Alive() && s.room.outer.Nearest(feet).Sub(feet).Length() < 2.5
		s.countIf(p.Alive() && p.Life == was.Life && p.Vehicle == 0 && was.Vehicle != 0, "got out")
		s.countIf(near && p.Stance == sim.Lying, "ticks prone at the room")
		s.countIf(near && p.Driving() && !p.OnGun(), "ticks driving at the room")
		s.countIf(near && p.Lean != 0, "ticks leaning at the room")
		s.countIf(p.Vehicle != 0 && p.Vehicle == was.Vehicle && p.Seat != was.Seat, "changed seats")
		s.countIf(game.Ladder.Of(p).Number != 0, "ticks on a ladder")
	}
}

// tipOfGun returns the muzzle of a vehicle's first gun.
func (s *siege) tipOfGun(e *sim.Entity) geom.Vec3 {
	turret := &s.rules.Vehicles[e.Variant].Turrets[0]
	_, gun := sim.TurretPoses(e, 0, turret.Pivot)
	return gun.World(turret.Guns[0].Muzzle)
}

func (s *siege) countIf(happened bool, what string) {
	if happened {
		s.counts[what]++
	}
}

// supplyVehicles keeps a few vehicles in the yard.
func (s *siege) supplyVehicles() {
	if s.entities(sim.Vehicle) >= 5+nests || s.random.Below(30) != 0 {
		return
	}
	feet, yaw := s.room.spotOutside(3.5, 14)
	for _, e := range s.Newest().Entities {
		if e.Kind == sim.Vehicle && e.Position.Sub(feet).Length() < 7 {
			return
		}
	}
	if variant := s.random.Below(len(s.rules.Vehicles)); !s.rules.Vehicles[variant].Fixed {
		s.commands = append(s.commands, sim.Command{Kind: sim.Place, What: sim.Vehicle, Variant: uint8(variant), Feet: feet, Yaw: yaw})
	}
}

// respawn brings back the dead, and now and then gives a besieger on foot a new loadout. They use a built spawn
// point if they come upon one, as the server has them do.
func (s *siege) respawn(slot int) {
	p := s.player(slot)
	if p.Alive() && (slot < residents || p.Vehicle != 0 || s.random.Below(6*sim.TickRate) != 0) {
		return
	}
	c := sim.Command{Kind: sim.Spawn, Player: id(slot), Variant: uint8(s.random.Below(len(s.rules.Loadouts)))}
	if slot < residents {
		c.Feet = s.room.spotInside()
		for s.insideVehicle != 0 && s.room.Local(c.Feet).X < s.room.inner.Min.X+s.parkedM+0.5 {
			c.Feet = s.room.spotInside()
		}
	} else {
		c.Feet, c.Yaw = s.room.spotOutside(0.5, 5)
	}
	for _, e := range s.Newest().Entities {
		if slot < residents || e.Kind != sim.Buildable || !s.rules.Buildables[e.Variant].Spawns || s.random.Below(2) == 0 {
			continue
		}
		if feet, ok := s.world.SpawnBeside(&e, s.random.Angle()); ok {
			c.Feet = feet
			s.counts["spawned at a spawn point"]++
			break
		}
	}
	s.commands = append(s.commands, c)
}

// act sets a player's input for the next tick.
func (s *siege) act(slot int) {
	f := s.Newest()
	p := s.player(slot)
	w := &s.plans[slot]
	random := s.random
	if f.Tick >= w.until {
		*w = s.newPlan(slot)
	}
	target := w.point
	if other := f.Player(w.target); other != nil {
		target = other.Feet.Add(w.point)
	} else if e := f.Entity(w.target); e != nil {
		target = e.Position
	}
	in := w.input
	in.Yaw, in.Pitch = geom.Aim(target.Sub(s.world.Eye(p)))
	in.Seed = uint32(random.Uint64())
	if random.Below(2) == 0 { // any view that a client could claim
		in.ViewTime = sim.ViewTime{Age: uint8(random.Below(45)), Span: uint8(random.Below(16)), Known: uint8(random.Below(16)), Blend: uint16(random.Below(2000))}
	}
	if random.Below(8) == 0 { // a held button acts only once
		in.Buttons &^= sim.Fire | sim.Jump
	}
	if vehicle := f.Entity(p.Vehicle); vehicle != nil {
		if random.Below(3*sim.TickRate) == 0 {
			in.Buttons |= sim.Use
		} else {
			in.Buttons &^= sim.Use
		}
		if p.OnGun() && random.Below(sim.TickRate) != 0 { // a gun takes time to draw and to turn
			in.Buttons &^= sim.SwitchSeat
		}
		pose := vehicle.Pose()
		in.Right = int8(geom.Clamp(100*pose.Local(s.room.Origin).X, -127, 127))
	}
	if slot < residents {
		in.Buttons &^= sim.Fire
		if p.Vehicle != 0 || in.Buttons&sim.Use != 0 { // damage from a crash would be self-inflicted
			in.Forward = 0
			in.Right = 0
		}
	}
	s.inputs[slot] = in
}

func (s *siege) newPlan(slot int) plan {
	f, random := s.Newest(), s.random
	w := plan{until: f.Tick.Add(10 + random.Below(80)), point: s.room.within(s.room.outer)}
	w.input = sim.Input{Forward: 127, Slot: s.inputs[slot].Slot}
	if random.Below(3) == 0 {
		w.input.Forward, w.input.Right = int8(random.Uint64()), int8(random.Uint64())
	}
	if random.Below(2) == 0 {
		w.input.Slot = uint8(random.Below(3))
	}
	for button := sim.Buttons(1); button < sim.AllButtons; button <<= 1 {
		odds := 5
		if button == sim.Fire || button == sim.Use {
			odds = 2
		}
		if random.Below(odds) == 0 {
			w.input.Buttons |= button
			s.counts[fmt.Sprint("button ", button)]++
		}
	}
	switch choice := random.Below(5); {
	case slot < residents:
		w.point = s.room.within(s.room.outer.Grown(3))
	case choice < 2:
		w.target, w.point = id(random.Below(residents)), v(random.Between(-0.4, 0.4), random.Between(0.1, 1.7), random.Between(-0.4, 0.4))
	case choice == 2:
		w.target = s.nearestVehicle(s.player(slot).Feet)
	}
	return w
}

// nearestVehicle leaves out the nests, which players come upon anyway.
func (s *siege) nearestVehicle(feet geom.Vec3) (nearest sim.ID) {
	leastM := float32(math.MaxFloat32)
	for _, e := range s.Newest().Entities {
		if distanceM := e.Position.Sub(feet).Length(); e.Kind == sim.Vehicle && !s.rules.Vehicles[e.Variant].Fixed && distanceM < leastM {
			nearest, leastM = e.ID, distanceM
		}
	}
	return nearest
}
