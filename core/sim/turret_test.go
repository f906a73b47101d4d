package sim_test

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// The slots of a crewed match.
const (
	// crewman is in the vehicle's first seat, and enemy stands 20 m in front of it.
	crewman, enemy = 0, 1
	// secondCrewman joins when a test boards them.
	secondCrewman = 2
)

// crewed is a duel in which slot 0 has boarded a vehicle at the origin, which faces -Z.
func crewed(t *testing.T, vehicle string, build func(s *scene.Scene), changes ...func(r *rules.Rules)) *match {
	t.Helper()
	g := duel(t, func(s *scene.Scene) {
		s.Fixtures.Vehicles = []level.VehicleSpawn{{Vehicle: vehicle, Ground: v(0, 0, 0)}}
		if build != nil {
			build(s)
		}
	}, changes...)
	g.board(t, crewman)
	return g
}

// board has a player of team A get into the first vehicle from its left.
func (g *match) board(t *testing.T, slot int) {
	t.Helper()
	g.add(slot, sim.TeamA, g.car(0).Position.Flat().Add(v(g.world.Bounds(g.car(0)).Min.X-0.6, 0, 0)))
	g.run(sim.TickRate)
	g.use(slot)
	if g.player(slot).Vehicle == 0 {
		t.Fatalf("could not board %+v", *g.car(0))
	}
	g.run(sim.TickRate)
}

func (g *match) press(slot int, button sim.Buttons) []sim.Event {
	g.inputs[slot].Buttons |= button
	events := g.run(1)
	g.inputs[slot].Buttons &^= button
	return append(events, g.run(1)...)
}

// inTurret is crewed with slot 0 in a tank's turret.
func inTurret(t *testing.T, build func(s *scene.Scene), changes ...func(r *rules.Rules)) *match {
	t.Helper()
	g := crewed(t, "tank", build, changes...)
	g.press(crewman, sim.SwitchSeat)
	g.run(sim.TickRate)
	return g
}

// train points the crewman's weapon at a point, and waits until it has turned there.
func (g *match) train(point geom.Vec3) {
	for range 10 {
		muzzle := g.world.Muzzle(g.player(crewman), g.Newest().Entity(g.player(crewman).Vehicle))
		g.inputs[crewman].Yaw, g.inputs[crewman].Pitch = geom.Aim(point.Sub(muzzle.From))
		g.run(sim.TickRate / 2)
	}
}

func (g *match) teleport(slot int, feet geom.Vec3) {
	g.commands = append(g.commands, sim.Command{Kind: sim.Teleport, Player: id(slot), Feet: feet})
	g.run(sim.TickRate)
}

func degrees(a geom.Angle) float32 { return float32(a.Signed()) * 180 / float32(geom.HalfTurn) }

func (g *match) requireTurretAt(t *testing.T, yawDeg, pitchDeg float32) {
	t.Helper()
	if yaw, pitch := g.car(0).TurretAim(0); abs(degrees(yaw)-yawDeg) > 0.3 || abs(degrees(pitch)-pitchDeg) > 0.3 {
		t.Fatalf("the turret is at %.1f, %.1f degrees, and should be at %v, %v", degrees(yaw), degrees(pitch), yawDeg, pitchDeg)
	}
}

func turretIn(r *rules.Rules, vehicle string) *rules.Turret {
	return &r.Vehicles[rules.Index(r.Vehicles, vehicle)].Turrets[0]
}

func TestATurretFollowsTheAimAtItsSpeedAndFiresWhereItPoints(t *testing.T) {
	g := inTurret(t, nil)
	g.inputs[crewman] = sim.Input{Yaw: geom.Degrees(100), Pitch: geom.Degrees(60), Slot: 1}
	g.run(sim.TickRate/2 - 1)
	g.inputs[crewman].Buttons = sim.Fire
	shot := first(g.run(1), sim.Shot)
	g.requireTurretAt(t, 20, 12.5)
	if want := geom.Direction(geom.Degrees(20), geom.Degrees(12.5)); shot.Direction.Sub(want).Length() > 0.005 {
		t.Errorf("fired along %v, and the gun points along %v", shot.Direction, want)
	}
	g.run(3 * sim.TickRate)
	g.requireTurretAt(t, 100, 25)
	g.inputs[crewman] = sim.Input{Yaw: geom.Degrees(-160), Pitch: geom.Degrees(-60)}
	g.run(3 * sim.TickRate) // enough only for the shorter way
	g.requireTurretAt(t, -160, -10)

	g.use(crewman)
	g.inputs[crewman] = sim.Input{}
	g.run(sim.TickRate)
	g.requireTurretAt(t, -160, -10)
}

func TestATurretStaysInItsArcAndGoesRoundTheGap(t *testing.T) {
	g := crewed(t, "machine_gun_nest", nil, func(r *rules.Rules) { turretIn(r, "machine_gun_nest").ArcDeg = 300 })
	g.inputs[crewman].Yaw = geom.Degrees(170)
	g.run(sim.TickRate)
	g.requireTurretAt(t, 150, 0)
	g.inputs[crewman].Yaw = geom.Degrees(-140)
	g.run(50)
	g.requireTurretAt(t, 0, 0)
	g.run(50)
	g.requireTurretAt(t, -140, 0)
}

func TestAGunHoldsItsAimWhileTheHullTurnsUntilItsLimitTakesItAlong(t *testing.T) {
	g := crewed(t, "tank", nil, func(r *rules.Rules) { turretIn(r, "tank").ArcDeg = 90 })
	g.board(t, secondCrewman)
	g.inputs[crewman].Right = sim.MaxAxis
	for range 3 * sim.TickRate {
		g.tick()
		heading, _ := geom.Aim(g.car(0).Pose().Z.Neg())
		if gun, want := degrees(g.player(secondCrewman).GunYaw), min(degrees(heading)+45, 0); abs(gun-want) > 0.1 {
			t.Fatalf("the hull heads %.1f degrees, and the gun %.1f", degrees(heading), gun)
		}
	}
	g.requireTurretAt(t, 45, 0)
}

func TestACannonAndACoaxialGunShareASeat(t *testing.T) {
	g := inTurret(t, nil)
	own := g.player(crewman).Rounds[0]
	g.inputs[crewman].Slot = 1
	g.train(v(0, 1.2, -20))
	if hit := first(g.press(crewman, sim.Fire), sim.Hit); hit.Target != id(enemy) || g.world.Rules().Weapons[hit.Weapon-1].Name != "coaxial_gun" {
		t.Errorf("the coaxial gun gave %+v", hit)
	}
	g.inputs[crewman].Slot = 0
	g.train(v(0, 1.2, -20))
	kill := first(append(g.press(crewman, sim.Fire), g.run(20)...), sim.Killed)
	if kill.Target != id(enemy) || kill.Actor != id(crewman) || g.world.Rules().Weapons[kill.Weapon-1].Name != "tank_cannon" {
		t.Errorf("the cannon gave %+v", kill)
	}
	g.use(crewman)
	if p := g.player(crewman); p.OnGun() || g.world.Weapon(p).Name != "rifle" || p.Rounds[0] != own {
		t.Errorf("got out as %+v", *p)
	}
}

// armedJeep gives the jeep's seats after the first a turret each, with one weapon.
func armedJeep(weapons ...string) func(r *rules.Rules) {
	return func(r *rules.Rules) {
		for i, weapon := range weapons {
			r.Vehicles[0].Turrets = append(r.Vehicles[0].Turrets, rules.Turret{
				Seat: i + 1, Pivot: r.Vehicles[0].Seats[i+1].Raised(0.95), ArcDeg: 360, UpDeg: 45, DownDeg: 45, TraverseDps: 180, ElevateDps: 180,
				Guns: []rules.Gun{{Weapon: weapon, Muzzle: v(0, 0, -1)}},
			})
		}
	}
}

func TestEveryWeaponThatDoesNotBuildWorksFromATurret(t *testing.T) {
	for i, weapon := range rules.Default().Weapons {
		if weapon.Builds != "" || weapon.Name == "smoke_grenade" {
			continue
		}
		g := crewed(t, "jeep", nil, armedJeep(weapon.Name), func(r *rules.Rules) { r.Projectiles[0].Impact = true })
		g.press(crewman, sim.SwitchSeat)
		g.teleport(enemy, v(1.5, 0, 0))
		g.train(v(1.5, 1.2, 0))
		events := append(g.press(crewman, sim.Fire), g.run(30)...)
		hurt := slices.ContainsFunc(events, func(e sim.Event) bool { return e.Kind == sim.Hit && e.Target == id(enemy) && int(e.Weapon) == i+1 })
		if fired := count(events, sim.Shot) + count(events, sim.Launched); !hurt || fired != weapon.BurstRounds {
			t.Errorf("%s: fired %d times, and hurt the enemy: %v", weapon.Name, fired, hurt)
		}
	}
}

func TestEachTurretHasItsOwnAimAndAmmunition(t *testing.T) {
	g := crewed(t, "jeep", nil, armedJeep("rifle", "rifle", "machine_gun"))
	for turret := range 3 {
		g.press(crewman, sim.SwitchSeat)
		g.inputs[crewman] = sim.Input{Yaw: geom.Degrees(float32(30 * (turret + 1))), Pitch: geom.Degrees(20)}
		g.run(sim.TickRate)
		for range turret + 1 {
			g.press(crewman, sim.Fire)
			g.run(10)
		}
	}
	g.press(crewman, sim.SwitchSeat)
	for turret, rounds := range []uint8{29, 28, 97} {
		if yaw, _ := g.car(0).TurretAim(turret); abs(degrees(yaw)-float32(30*(turret+1))) > 0.1 {
			t.Errorf("turret %d is at %v degrees", turret, degrees(yaw))
		}
		g.press(crewman, sim.SwitchSeat)
		if got := g.player(crewman).Rounds[sim.GunSlot]; got != rounds {
			t.Errorf("turret %d has %d rounds", turret, got)
		}
	}
}

func TestAShellLeavesTheBarrelEvenIfItsGunnerJumpsOutAtOnce(t *testing.T) {
	g := inTurret(t, nil)
	g.inputs[crewman] = sim.Input{Buttons: sim.Fire, Pitch: geom.Degrees(1)}
	events := g.run(1)
	g.inputs[crewman].Buttons = sim.Use
	events = append(events, g.run(5)...)
	if count(events, sim.Launched) != 1 || count(events, sim.Exploded) != 0 || g.player(crewman).Vehicle != 0 {
		t.Errorf("%+v", events)
	}
}

func TestNothingThatTheCrewDoesReloadsTheCannonSooner(t *testing.T) {
	const reloadTicks = 4 * sim.TickRate
	for name, trick := range map[string]func(g *match) (gunner int){
		"waiting": func(*match) int { return crewman },
		"the other gun": func(g *match) int {
			g.inputs[crewman].Slot = 1
			g.run(3 * sim.TickRate)
			g.inputs[crewman].Slot = 0
			return crewman
		},
		"changing seats": func(g *match) int {
			g.press(crewman, sim.SwitchSeat)
			g.press(crewman, sim.SwitchSeat)
			return crewman
		},
		"out and in": func(g *match) int {
			g.use(crewman)
			g.use(crewman)
			g.press(crewman, sim.SwitchSeat)
			return crewman
		},
		"another gunner": func(g *match) int {
			g.add(secondCrewman, sim.TeamA, v(-2.2, 0, 0))
			g.use(crewman)
			g.use(secondCrewman)
			g.press(secondCrewman, sim.SwitchSeat)
			return secondCrewman
		},
	} {
		g := inTurret(t, nil)
		firedAt := g.Newest().Tick + 1
		g.inputs[crewman].Buttons = sim.Fire
		fired := count(g.tick(), sim.Launched)
		g.inputs[crewman].Buttons = 0
		gunner := trick(g)
		for tries := 0; fired == 1 && tries < reloadTicks; tries++ {
			fired += count(g.press(gunner, sim.Fire), sim.Launched)
		}
		waited := g.Newest().Tick.Since(firedAt)
		if spare := g.player(gunner).Spare[sim.GunSlot]; fired != 2 || waited < reloadTicks || waited > reloadTicks+12 || spare != 28 {
			t.Errorf("%s: %d shells in %d ticks, with %d to spare", name, fired, waited, spare)
		}
	}
}

func TestAVehicleIsRearmedOnlyAfterStandingEmptyAtItsSpawn(t *testing.T) {
	const abandonTicks = 3 * sim.TickRate
	g := crewed(t, "machine_gun_nest", nil, func(r *rules.Rules) { r.Vehicles[rules.Index(r.Vehicles, "machine_gun_nest")].AbandonS = 3 })
	g.inputs[crewman].Yaw = geom.Degrees(40)
	g.press(crewman, sim.Fire)
	for _, c := range []struct{ awayTicks, rounds int }{{abandonTicks - 10, 199}, {abandonTicks, 200}} {
		g.run(2 * abandonTicks)
		g.use(crewman)
		g.run(c.awayTicks)
		g.use(crewman)
		if rounds := int(g.player(crewman).Rounds[sim.GunSlot]); rounds != c.rounds {
			t.Errorf("after %d ticks away the gun has %d rounds", c.awayTicks, rounds)
		}
	}
}

func TestAModeResuppliesTheSelectedGun(t *testing.T) {
	g := inTurret(t, nil)
	g.press(crewman, sim.Fire)
	g.run(5 * sim.TickRate)
	g.commands = append(g.commands, sim.Command{Kind: sim.Supply, Player: id(crewman), Slot: sim.GunSlot, Amount: 100})
	before := g.player(crewman).Spare[sim.GunSlot]
	g.tick()
	if after := g.player(crewman).Spare[sim.GunSlot]; before != 28 || after != 29 {
		t.Errorf("%d shells became %d", before, after)
	}
}

func TestChangingSeatsTakesTheNextFreeOne(t *testing.T) {
	g := crewed(t, "jeep", nil)
	g.board(t, secondCrewman)
	g.inputs[crewman].Forward = sim.MaxAxis
	for _, want := range []uint8{2, 3, 0} {
		g.inputs[crewman].Buttons = sim.SwitchSeat
		g.run(5) // holding the button changes seats once
		g.inputs[crewman].Buttons = 0
		g.tick()
		p, e := g.player(crewman), g.car(0)
		if p.Seat != want || e.Seats != 1<<want|2 || p.Feet != g.world.SeatOf(e, want) || (e.Throttle != 0) != (want == 0) {
			t.Fatalf("wanted seat %d, and got %+v in %+v", want, *p, *e)
		}
	}
}

func TestNoOneChangesSeatsThroughAWall(t *testing.T) {
	g := crewed(t, "jeep", func(s *scene.Scene) { s.Box(v(-5, 1.1, 0.47), v(5, 4, 0.48)) })
	for _, want := range []uint8{1, 0} {
		g.press(crewman, sim.SwitchSeat)
		if seat := g.player(crewman).Seat; seat != want {
			t.Fatalf("in seat %d, and should be in %d", seat, want)
		}
	}
}

func TestABarrelThatSticksThroughAWallDoesNotFireBeyondIt(t *testing.T) {
	for name, build := range map[string]func(s *scene.Scene){
		"at the tip":    func(s *scene.Scene) { s.Box(v(-9, 0, -3.21), v(9, 9, -3.2)) },
		"over the deck": func(s *scene.Scene) { s.Box(v(-9, 1.95, -0.61), v(9, 9, -0.6)) },
		"a door": func(s *scene.Scene) {
			s.Fixtures.Movers = []level.Mover{{Block: s.Block(v(-9, 0, -3.21), v(9, 9, -3.2)), Seconds: 1}}
		},
	} {
		g := duel(t, func(s *scene.Scene) {
			s.Fixtures.Vehicles = []level.VehicleSpawn{{Vehicle: "tank"}}
			build(s)
		}, func(r *rules.Rules) { r.Vehicles[rules.Index(r.Vehicles, "tank")].Seats[0] = v(0, 0.1, 1) })
		g.board(t, crewman)
		g.press(crewman, sim.SwitchSeat)
		g.train(v(0, 1.5, -20))
		for slot, kind := range []sim.EventKind{sim.Launched, sim.Shot} {
			g.inputs[crewman].Slot = uint8(slot)
			g.run(sim.TickRate)
			events := append(g.press(crewman, sim.Fire), g.run(30)...)
			if count(events, kind) != 1 || g.player(enemy).Health != 100 || first(events, sim.Exploded).From.Z < -3.2 {
				t.Errorf("%s: gun %d gave %+v", name, slot, events)
			}
		}
	}
}

func TestATurretIsHitWhereItsShooterSawIt(t *testing.T) {
	g := inTurret(t, nil)
	_, gun := sim.TurretPoses(g.car(0), 0, turretIn(g.world.Rules(), "tank").Pivot)
	tip, tank := gun.World(v(0, 0, -3.78)), g.car(0).ID
	g.teleport(enemy, v(20, 0, tip.Z))
	g.inputs[crewman].Yaw = geom.QuarterTurn
	g.run(30)
	aim := tip.Sub(g.world.Eye(g.player(enemy))).Unit()
	for _, c := range []struct {
		viewTime sim.ViewTime
		want     sim.ID
	}{{sim.ViewTime{}, 0}, {sim.ViewTime{Age: 33, Span: 3, Blend: 100}, tank}, {sim.ViewTime{Age: 6, Span: 3, Blend: 100}, 0}} {
		shots := g.world.AppendShots(nil, g.Newest(), []sim.Bullet{{Shooter: id(enemy), Direction: aim, ViewTime: c.viewTime}})
		if shots[0].Target != c.want {
			t.Errorf("at %+v the bullet hit %v, and should have hit %v", c.viewTime, shots[0].Target, c.want)
		}
	}
}

func TestACrewThatDrivesAimsAndFiresAllocatesNothing(t *testing.T) {
	g := crewed(t, "tank", nil)
	g.board(t, secondCrewman)
	g.inputs[crewman] = sim.Input{Forward: 40, Right: sim.MaxAxis}
	g.inputs[secondCrewman] = sim.Input{Buttons: sim.Fire, Slot: 1, ViewTime: sim.ViewTime{Age: 9, Span: 3, Blend: 99}}
	g.inputs[enemy] = sim.Input{Buttons: sim.Fire, Yaw: geom.HalfTurn, ViewTime: sim.ViewTime{Age: 9, Span: 3, Blend: 99}}
	g.inputs[secondCrewman].Pitch = geom.Degrees(10)
	play := func() {
		g.inputs[secondCrewman].Yaw += 50
		g.tick()
	}
	for range 2 * sim.HistoryFrames {
		play()
	}
	if allocs := testing.AllocsPerRun(50, play); allocs != 0 {
		t.Errorf("%v allocations a tick", allocs)
	}
}

// Such a player has nothing to draw on leaving a turret.
func TestAPlayerWithNoWeaponOfTheirOwnIsNotValid(t *testing.T) {
	g := inTurret(t, nil)
	p := *g.player(crewman)
	for slot := range g.world.Rules().Loadouts[0].Weapons {
		if !sim.Internal.ValidPlayer(g.world, &p) {
			t.Errorf("not valid with the weapons %v", p.Given)
		}
		p.Given[slot] = sim.NoWeapon
	}
	if sim.Internal.ValidPlayer(g.world, &p) {
		t.Errorf("valid with the weapons %v", p.Given)
	}
}

func TestATurretsSightsStayUpThroughAReload(t *testing.T) {
	g := inTurret(t, nil)
	g.inputs[crewman] = sim.Input{Buttons: sim.Aim, Pitch: geom.Degrees(20)}
	g.run(sim.TickRate)
	g.press(crewman, sim.Fire)
	g.run(sim.TickRate)
	if p := g.player(crewman); p.ReloadTicks == 0 || g.world.Aimed(p) != 1 {
		t.Errorf("a second after the shot: %+v", *p)
	}
}
