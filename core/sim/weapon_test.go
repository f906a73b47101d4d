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

func first(events []sim.Event, kind sim.EventKind) sim.Event {
	if i := slices.IndexFunc(events, func(e sim.Event) bool { return e.Kind == kind }); i >= 0 {
		return events[i]
	}
	return sim.Event{}
}

// arm respawns slot 0 with a loadout, and waits until one of its slots is ready.
func (g *match) arm(loadout string, slot uint8) {
	variant := uint8(rules.Index(g.world.Rules().Loadouts, loadout))
	g.commands = append(g.commands, sim.Command{Kind: sim.Spawn, Player: id(0), Feet: g.player(0).Feet, Variant: variant})
	g.inputs[0] = sim.Input{Slot: slot}
	g.run(sim.TickRate)
}

// pull has slot 0 pull the trigger once, and returns that tick's events.
func (g *match) pull(point geom.Vec3) []sim.Event {
	in := &g.inputs[0]
	in.Yaw, in.Pitch = geom.Aim(point.Sub(g.world.Eye(g.player(0))))
	in.Buttons |= sim.Fire
	events := g.run(1)
	in.Buttons &^= sim.Fire
	return events
}

func (g *match) entities(kind sim.EntityKind) (found []sim.Entity) {
	for _, e := range g.Newest().Entities {
		if e.Kind == kind {
			found = append(found, e)
		}
	}
	return found
}

func TestZonesFollowTheStanceAndScaleTheDamage(t *testing.T) {
	for _, c := range []struct {
		stance sim.Buttons
		point  geom.Vec3
		zone   sim.Zone
		damage uint16
	}{
		{0, v(0, 1.66, 0), sim.Head, 75}, {0, v(0, 1.1, 0), sim.Torso, 30}, {0, v(0.11, 0.4, 0), sim.Limb, 21},
		{sim.Crouch, v(0, 1.66, 0), 0, 0}, {sim.Crouch, v(0, 1.1, 0), sim.Head, 75}, {sim.Crouch, v(0, 0.6, 0), sim.Torso, 30},
		// Lying and facing -X, the legs reach out along +X.
		{sim.Prone, v(0, 1.1, 0), 0, 0}, {sim.Prone, v(-0.15, 0.38, 0), sim.Head, 75}, {sim.Prone, v(1.2, 0.11, 0), sim.Limb, 21}, {sim.Prone, v(-1.2, 0.11, 0), 0, 0},
	} {
		g := duel(t, nil)
		g.inputs[1].Buttons = c.stance
		if c.stance == sim.Prone {
			g.inputs[1].Yaw = geom.QuarterTurn
		}
		g.run(30)
		if hit := first(g.pull(c.point.Add(v(0, 0, -20))), sim.Hit); hit.Zone != c.zone || hit.Damage != c.damage {
			t.Errorf("%+v gave %+v", c, hit)
		}
	}
}

func TestDamageFallsOffWithDistance(t *testing.T) {
	for distance, want := range map[float32]uint16{10: 22, 42.7: 16, 60: 12} {
		g := duel(t, nil)
		g.commands = []sim.Command{{Kind: sim.Teleport, Player: id(1), Feet: v(0, 0, -distance)}}
		g.arm("assault", 0)
		if hit := first(g.pull(v(0, 1.1, -distance)), sim.Hit); hit.Damage != want {
			t.Errorf("at %v m: %d, want %d", distance, hit.Damage, want)
		}
	}
}

func TestFriendlyFireIsARule(t *testing.T) {
	for _, on := range []bool{false, true} {
		g := duel(t, nil, func(r *rules.Rules) { r.Match.FriendlyFire = on })
		g.add(2, sim.TeamA, v(0, 0, -10))
		g.run(5)
		if hit := first(g.pull(v(0, 1.2, -20)), sim.Hit); hit.Target != map[bool]sim.ID{false: id(1), true: id(2)}[on] {
			t.Errorf("friendly fire %v: %+v", on, hit)
		}
	}
}

func TestSwitchingTakesTimeCancelsAReloadAndNeverHastensAShot(t *testing.T) {
	g := duel(t, nil)
	g.arm("sniper", 0)
	g.inputs[0] = sim.Input{Buttons: sim.Fire, Yaw: geom.HalfTurn}
	if shots := count(g.run(200), sim.Shot); shots != 1 {
		t.Errorf("holding the trigger of a sniper rifle fired %d", shots)
	}
	g.inputs[0].Buttons = sim.Reload
	g.run(10)
	g.inputs[0].Buttons = sim.Fire
	g.inputs[0].Slot = 1
	if shots := count(g.run(20), sim.Shot); shots != 0 || count(g.run(1), sim.Shot) != 1 || g.player(0).Rounds != [7]uint8{4, 31} {
		t.Errorf("after the switch: %d early shots, %+v", shots, *g.player(0))
	}
	shots := 0
	for tick := range 240 {
		g.inputs[0] = sim.Input{Buttons: sim.Fire * sim.Buttons(tick%2), Yaw: geom.HalfTurn}
		if g.player(0).CooldownTicks > 70 {
			g.inputs[0].Slot = 1
		}
		shots += count(g.tick(), sim.Shot)
	}
	if shots != 3 {
		t.Errorf("switching after each shot fired %d in four seconds", shots)
	}
}

func TestSightsAndStanceNarrowTheSpreadAndRecoilClimbsAndSettles(t *testing.T) {
	g := duel(t, nil, func(r *rules.Rules) { *r = rules.Default() })
	for buttons, want := range map[sim.Buttons]float32{0: 1.2, sim.Aim: 0.15, sim.Aim | sim.Prone: 0.06} {
		g.inputs[0].Buttons = buttons
		g.run(20)
		if abs(g.world.SpreadDeg(g.player(0))-want) > 1e-4 {
			t.Errorf("buttons %b: spread %v", buttons, g.world.SpreadDeg(g.player(0)))
		}
	}
	var last sim.Event
	for tick := range 120 {
		g.inputs[0] = sim.Input{Buttons: sim.Fire | sim.Aim, Yaw: geom.HalfTurn, Seed: sim.Seed(1, id(0), sim.Tick(tick))}
		if shot := first(g.tick(), sim.Shot); shot.Kind != 0 {
			last = shot
		}
	}
	g.inputs[0] = sim.Input{}
	g.run(90)
	if last.Direction.Y < tan(1.5) || g.player(0).RecoilPitch != 0 || g.player(0).RecoilYaw != 0 {
		t.Errorf("the last bullet left along %v; then %+v", last.Direction, *g.player(0))
	}
}

func TestAThinWallStopsAFastGrenadeAndItsBlast(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		s.Floor(40, 20)
		s.Box(v(-40, 0, -0.01), v(0, 40, 0))
		s.Fixtures.Destructibles = []level.Destructible{{Block: s.Block(v(0, 0, -0.01), v(40, 40, 0)), Health: 60000}}
		g := newMatch(t, s, rules.Default(), 1)
		random := geom.Random(1)
		g.add(0, sim.TeamA, s.World(v(-3, 0, -0.4)))
		g.add(1, sim.TeamA, s.World(v(3, 0, -0.4)))
		for i := range 200 {
			from := v(random.Between(-4, 4), random.Between(0.1, 2), random.Between(0.1, 3))
			offset := s.World(v(random.Between(-1, 1), random.Between(-1, 0.3), -1)).Sub(s.Origin).Unit()
			speed := []float32{100, 300, 1, 8}[i%4]
			g.commands = append(g.commands, sim.Command{Kind: sim.Place, What: sim.Projectile, Variant: uint8(i / 100), Feet: s.World(from), Velocity: offset.Scale(speed)})
		}
		near := 0
		for range 7 * sim.TickRate {
			for _, event := range g.tick() {
				if at := s.Local(event.From); event.Kind == sim.Exploded && at.Z < 1 {
					near++
				}
			}
			for _, e := range g.entities(sim.Projectile) {
				if at := s.Local(e.Position); at.Z < 0 && abs(at.X) < 39 && at.Y < 39 && at.Y > 0 || at.Y < 0 && at.Flat().Within(39) {
					t.Fatalf("a projectile got to %v", at)
				}
			}
		}
		if near < 60 || g.player(0).Health != 100 || g.player(1).Health != 100 {
			t.Errorf("%d explosions by the wall left %d and %d health", near, g.player(0).Health, g.player(1).Health)
		}
	})
}

func TestAGrenadeBouncesRestsAndHurtsLessWithDistance(t *testing.T) {
	g := duel(t, nil)
	g.arm("rifleman", 1)
	if launched := first(g.pull(v(0, 0, -4)), sim.Launched); launched.Actor != id(0) {
		t.Fatal("nothing was thrown")
	}
	thrown, bounced := g.entities(sim.Projectile)[0], false
	for range 178 {
		g.tick()
		bounced = bounced || g.entities(sim.Projectile)[0].Velocity.Y > 1
	}
	rest := g.entities(sim.Projectile)[0]
	sim.Internal.Extrapolate(g.world, &thrown, 178)
	if !bounced || !rest.Resting || abs(rest.Position.Y-0.06) > 0.002 || thrown != rest {
		t.Fatalf("bounced %v; the grenade is %+v, and extrapolates to %+v", bounced, rest, thrown)
	}
	for i, distance := range []float32{1, 4, 6.5, 7.5} {
		g.add(2+i, sim.TeamB, rest.Position.Flat().Add(v(distance, 0, 0)))
	}
	g.add(6, sim.TeamA, rest.Position.Flat().Add(v(-1, 0, 0)))
	g.run(2)
	var health []uint8
	for slot := 2; slot <= 6; slot++ {
		health = append(health, g.player(slot).Health)
	}
	if !slices.Equal(health, []uint8{0, 32, 89, 100, 100}) || len(g.entities(sim.Projectile)) != 0 {
		t.Errorf("health: %v", health)
	}
}

func TestARocketExplodesOnAPlayer(t *testing.T) {
	g := duel(t, nil)
	g.arm("anti_tank", 1)
	g.pull(v(0, 1.3, -20))
	if events := g.run(20); first(events, sim.Exploded).From.Sub(v(0, 1.2, -19.8)).Length() > 0.3 || first(events, sim.Killed).Actor != id(0) {
		t.Errorf("events: %+v", events)
	}
}

func TestStructuresBlockMovementBulletsAndBlastsUntilDestroyed(t *testing.T) {
	for name, build := range map[string]func() *match{
		"wall": func() *match {
			return duel(t, func(s *scene.Scene) {
				s.Fixtures.Destructibles = []level.Destructible{{Block: s.Block(v(-1, 0, -19), v(1, 1, -18.5)), Health: 500}}
			})
		},
		"sandbags": func() *match {
			g := duel(t, nil)
			g.inputs[1] = sim.Input{Slot: 2, Yaw: geom.HalfTurn, Buttons: sim.Fire}
			if built := first(g.run(30), sim.Built); built.From != v(0, 0.5, -18.7) {
				t.Fatalf("built %+v", built)
			}
			return g
		},
	} {
		g := build()
		blast := sim.Command{Kind: sim.Place, What: sim.Projectile, Variant: 0, Feet: v(0, 0.1, -18), Team: sim.TeamA}
		g.inputs[1] = sim.Input{Buttons: sim.Prone, Yaw: geom.HalfTurn, Forward: 127}
		g.run(60)
		if hit := first(g.pull(v(0, 0.3, -19.4)), sim.Hit); hit.Target.IsPlayer() || hit.Damage != 4 || g.player(1).Feet.Z > -19.3 {
			t.Errorf("%s: %+v, with the player at %v", name, hit, g.player(1).Feet)
		}
		g.commands = []sim.Command{blast, blast, blast, blast}
		if events := g.run(180); count(events, sim.Destroyed) != 1 || g.player(1).Health != 100 || len(g.Newest().Entities) != 0 {
			t.Errorf("%s: health %d after %+v", name, g.player(1).Health, events)
		}
		g.run(90)
		if g.player(1).Feet.Z < -18 || first(g.pull(g.player(1).Feet.Raised(0.3)), sim.Hit).Target != id(1) {
			t.Errorf("%s: the player is still covered, at %v", name, g.player(1).Feet)
		}
	}
}

func TestNothingIsBuiltWithoutRoomAndTheOldestMakesWay(t *testing.T) {
	g := duel(t, func(s *scene.Scene) { s.Wall(v(0.3, 0, 1), v(0.3, 0, 2), 2) })
	g.add(2, sim.TeamB, v(1.4, 0, 0))
	g.arm("assault", 2)
	for _, blocked := range []geom.Vec3{v(9, 1, 0), v(1, 1, 9)} {
		g.run(60)
		if count(g.pull(blocked), sim.Built) != 0 || g.player(0).Rounds[2] != 1 {
			t.Errorf("built towards %v", blocked)
		}
	}
	for _, free := range []geom.Vec3{v(-9, 1, 0), v(0, 1, -9)} {
		g.arm("assault", 2)
		g.pull(free)
	}
	points := g.entities(sim.Buildable)
	if len(points) != 1 || points[0].Position.Z > -1 {
		t.Fatalf("spawn points: %+v", points)
	}
	g.tick()
	if feet, ok := g.world.SpawnBeside(&points[0], 0); !ok || abs(feet.Y) > 0.001 || g.stuck(g.Newest(), &sim.Player{Feet: feet}) {
		t.Errorf("spawned at %v (%v)", feet, ok)
	}
	g.run(120 * sim.TickRate)
	if len(g.entities(sim.Buildable)) != 0 {
		t.Error("it outlived its lifetime")
	}
}
