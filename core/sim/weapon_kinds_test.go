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

// holding has players start with one of the rules' weapons.
func holding(name string) func(*rules.Rules) {
	return func(r *rules.Rules) { r.Loadouts[0].Weapons = []string{name, "rifle"} }
}

func TestPelletsFillTheirConeAndDealOneHitToEachTarget(t *testing.T) {
	g := duel(t, nil, rifle(func(w *rules.Weapon) {
		w.Pellets = 32
		w.PelletSpreadDeg = 8
		w.Damage = 2
	}), func(r *rules.Rules) {
		r.Body.LimbFactor = 1
		r.Body.HeadFactor = 1
	})
	g.moveTarget(v(-0.3, 0, -4))
	g.add(2, sim.TeamB, v(0.45, 0, -4))
	g.run(2)
	aim := v(0, 1.35, -4)
	events := g.pull(aim)
	pellets, widest := map[sim.ID]int{}, float32(1)
	for _, e := range events {
		if e.Kind == sim.Shot || e.Kind == sim.Pellet {
			pellets[e.Target]++
			widest = min(widest, e.Direction.Dot(aim.Sub(e.From).Unit()))
		}
	}
	_, cos7 := geom.Degrees(7.5).SinCos()
	_, cos8 := geom.Degrees(8.05).SinCos()
	if count(events, sim.Shot) != 1 || count(events, sim.Pellet) != 31 || widest > cos7 || widest < cos8 || g.player(0).Rounds[0] != 29 {
		t.Fatalf("the widest has a cosine of %v, among %+v", widest, events)
	}
	for _, target := range []sim.ID{id(1), id(2)} {
		if hits, damage := hitsOn(events, target); pellets[target] < 2 || hits != 1 || damage != 2*pellets[target] {
			t.Errorf("%d pellets dealt %d in %d hits", pellets[target], damage, hits)
		}
	}
}

func TestEachClaimedTargetIsRewoundToItsOwnMoment(t *testing.T) {
	for claimed, want := range map[bool]int{true: 1, false: 0} {
		g := duel(t, nil, rifle(func(w *rules.Weapon) {
			w.Pellets = 32
			w.PelletSpreadDeg = 8
			w.Damage = 1
		}))
		g.moveTarget(v(-0.35, 0, -5))
		g.add(2, sim.TeamB, v(0.4, 0, -5))
		g.run(5)
		g.inputs[2].Right = sim.MaxAxis
		g.run(25)
		g.inputs[0].ViewTime = sim.ViewTime{Age: 3, ClaimedTarget: 2}
		if claimed {
			g.inputs[0].Claims[0] = sim.ViewTime{Age: 27, ClaimedTarget: 3}
		}
		events := g.pull(v(0, 1.2, -5))
		onFirst, _ := hitsOn(events, id(1))
		if onSecond, _ := hitsOn(events, id(2)); onFirst != 1 || onSecond != want {
			t.Errorf("claimed %v: %d and %d hits", claimed, onFirst, onSecond)
		}
	}
}

// shotTicks runs some ticks, and returns those of them that have a Shot.
func (g *match) shotTicks(ticks int) (fired []int) {
	for tick := range ticks {
		if count(g.tick(), sim.Shot) > 0 {
			fired = append(fired, tick)
		}
	}
	return fired
}

func TestABurstFiresItsRoundsAndThenPauses(t *testing.T) {
	burst := func(automatic bool, magazine int) *match {
		g := duel(t, nil, rifle(func(w *rules.Weapon) {
			w.BurstRounds = 3
			w.BurstPauseS = 0.5
			w.Automatic = automatic
			w.Magazine = magazine
		}))
		g.inputs[0] = sim.Input{Buttons: sim.Fire, Yaw: geom.HalfTurn}
		return g
	}
	expect := func(what string, got []int, want ...int) {
		if !slices.Equal(got, want) {
			t.Errorf("%s fired at %v, want %v", what, got, want)
		}
	}
	expect("a held trigger", burst(false, 30).shotTicks(90), 0, 6, 12)
	expect("an automatic", burst(true, 30).shotTicks(80), 0, 6, 12, 42, 48, 54)
	expect("a short magazine", burst(false, 2).shotTicks(200), 0, 6)

	g := burst(false, 30)
	g.tick()
	g.inputs[0].Buttons = sim.Reload
	expect("a tap", g.shotTicks(90), 5, 11)

	g = burst(false, 30)
	g.tick()
	g.inputs[0] = sim.Input{Slot: 1}
	g.tick()
	g.inputs[0].Slot = 0
	expect("a switch", g.shotTicks(90))
}

func TestEndlessAmmunitionReloadsFromNothingOrNeverEmpties(t *testing.T) {
	for reloadS, want := range map[float32]int{0: 60, 1: 26} {
		g := duel(t, nil, rifle(func(w *rules.Weapon) {
			w.EndlessAmmo = true
			w.Magazine = 6
			w.SpareRounds = 0
			w.ReloadS = reloadS
		}))
		g.inputs[0] = sim.Input{Buttons: sim.Fire, Yaw: geom.HalfTurn}
		if shots := len(g.shotTicks(6 * sim.TickRate)); shots < want-2 || shots > want || g.player(0).Spare[0] != 0 {
			t.Errorf("with a reload of %v s it fired %d, and has %d spare", reloadS, shots, g.player(0).Spare[0])
		}
	}
}

func TestABlowHasAReachAndAWidthAndNoAmmunition(t *testing.T) {
	for feet, want := range map[geom.Vec3]int{v(0, 0, -1.9): 1, v(0, 0, -2.2): 0, v(0.45, 0, -1.2): 1, v(0.7, 0, -1.2): 0, v(0, 0, 0.72): 0} {
		g := duel(t, nil, holding("knife"))
		g.moveTarget(feet)
		g.run(2)
		before := g.player(0).Rounds
		events := g.pull(v(0, 1.2, -1.8))
		if hits, damage := hitsOn(events, id(1)); hits != want || damage != 55*want || g.player(0).Rounds != before {
			t.Errorf("at %v: %+v", feet, events)
		}
		if want > 0 && (first(events, sim.Hit).Cause != sim.ByMelee || g.player(1).Velocity.Z > -1.5) {
			t.Errorf("at %v it gave %+v, and a speed of %v", feet, events, g.player(1).Velocity)
		}
	}
}

func TestABlowDoesNotReachThroughAWallInFrontOrBeside(t *testing.T) {
	for name, c := range map[string]struct{ low, high, target geom.Vec3 }{
		"in front": {v(-3, 0, -0.41), v(3, 3, -0.4), v(0, 0, -0.8)},
		"beside":   {v(0.36, 0, -3), v(0.37, 3, 3), v(0.73, 0, -1)},
	} {
		for material, build := range map[string]func(*scene.Scene){
			"nothing": nil,
			"wall":    func(s *scene.Scene) { s.Box(c.low, c.high) },
			"block": func(s *scene.Scene) {
				s.Fixtures.Destructibles = []level.Destructible{{Block: s.Block(c.low, c.high), Health: 999}}
			},
		} {
			g := duel(t, build, holding("knife"), func(r *rules.Rules) { r.Weapons[rules.Index(r.Weapons, "knife")].MeleeWidthM = 1.2 })
			g.moveTarget(c.target)
			g.inputs[1].Yaw = geom.HalfTurn
			g.run(2)
			if hits, _ := hitsOn(g.pull(v(0, 1.3, -1.8)), id(1)); hits > 0 != (build == nil) {
				t.Errorf("with %s %s: %d hits", material, name, hits)
			}
		}
	}
}

func TestABulletKnocksBackAlongItsWay(t *testing.T) {
	g := duel(t, nil, rifle(func(w *rules.Weapon) { w.KnockbackMps = 10 }))
	g.pull(v(0, 1.65, -20))
	if velocity := g.player(1).Velocity; !velocity.Sub(v(0, 0, -10)).Within(0.01) {
		t.Errorf("the target has %v", velocity)
	}
}

func TestABlastThrowsItsOwnerAndEnemiesButNoTeammate(t *testing.T) {
	g := duel(t, nil, holding("rocket_launcher"), func(r *rules.Rules) {
		rocket := &r.Projectiles[rules.Index(r.Projectiles, "rocket")]
		rocket.Damage = 50
		rocket.SelfDamageFactor = 0
	})
	g.moveTarget(v(0, 0, -2))
	g.add(2, sim.TeamA, v(2, 0, 0))
	g.run(2)
	events := append(g.pull(v(0, 0, -0.2)), g.run(2)...)
	owner := g.player(0)
	enemy := g.player(1)
	teammate := g.player(2)
	if count(events, sim.Exploded) != 1 || owner.Velocity.Y < 6 || enemy.Velocity.Z > -3 || teammate.Velocity.Length() != 0 {
		t.Errorf("they have %v, %v and %v", owner.Velocity, enemy.Velocity, teammate.Velocity)
	}
	if owner.Health != 100 || enemy.Health == 100 {
		t.Errorf("the owner has %d health, and the enemy %d", owner.Health, enemy.Health)
	}
}

func TestARocketAndItsBlastMeetPlayersWhereTheOwnerSeesThem(t *testing.T) {
	for name, heightM := range map[string]float32{"a direct hit": 1.15, "a blast at the feet": 0} {
		for age, want := range map[uint8]int{20: 1, 0: 0} {
			g := duel(t, nil, holding("rocket_launcher"), weakRocket(0.9))
			g.inputs[1].Right = sim.MaxAxis
			g.run(40)
			g.inputs[0].ViewTime.Age = age
			seen := &g.At(g.Newest().Tick - 19).Players[1]
			point, _ := sim.AimArc(70, 0, g.world.Eye(g.player(0)), seen.Feet.Add(v(0, heightM, -1.3)), seen.Velocity)
			if hits, _ := hitsOn(append(g.pull(point), g.run(30)...), id(1)); hits != want {
				t.Errorf("%s, seen %d ticks ago: %d hits", name, age, hits)
			}
		}
	}
}

func TestDamageToAVehicleSaysWhereOnItsPresentHullItLanded(t *testing.T) {
	g := duel(t, nil)
	g.commands = append(g.commands, sim.Command{Kind: sim.Place, What: sim.Vehicle, Feet: v(0, 0, -10), Yaw: geom.QuarterTurn})
	g.run(60)
	jeep := g.entities(sim.Vehicle)[0].ID
	g.commands = append(g.commands, sim.Command{Kind: sim.Push, Entity: jeep, Velocity: v(-15, 0, 0)})
	g.run(25)
	var point, direction geom.Vec3
	sim.Internal.JudgeDamage(g.world, func(f *sim.Frame, d *sim.PendingDamage) {
		pose := f.Entity(d.Target).Pose()
		point = pose.Local(d.Point)
		direction = pose.Unturn(d.Direction)
	})
	g.inputs[0].ViewTime.Age = 20
	g.pull(g.At(g.Newest().Tick - 19).Entity(jeep).Position.Raised(0.1))
	if abs(point.X+0.9) > 0.02 || abs(point.Z) > 0.3 || direction.X < 0.9 {
		t.Errorf("it landed at %v, along %v", point, direction)
	}
}
