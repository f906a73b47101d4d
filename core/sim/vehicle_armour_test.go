package sim_test

import (
	"cmp"
	"math"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// shootAs has the enemy pull the trigger of a slot's weapon once, and returns what follows in the next second.
func (g *match) shootAs(loadout string, slot uint8, feet, point geom.Vec3) []sim.Event {
	variant := uint8(rules.Index(g.world.Rules().Loadouts, loadout))
	g.commands = append(g.commands, sim.Command{Kind: sim.Spawn, Player: id(enemy), Feet: feet, Variant: variant})
	g.inputs[enemy] = sim.Input{Slot: slot}
	g.run(2 * sim.TickRate)
	g.inputs[enemy].Yaw, g.inputs[enemy].Pitch = geom.Aim(point.Sub(g.world.Eye(g.player(enemy))))
	return append(g.press(enemy, sim.Fire), g.run(sim.TickRate)...)
}

func straightRockets(r *rules.Rules) {
	r.Projectiles[rules.Index(r.Projectiles, "rocket")].GravityFactor = 0
}

func TestArmourDependsOnTheSideThatIsHit(t *testing.T) {
	for name, c := range map[string]struct {
		feet, point geom.Vec3
		turretDeg   float32
		damage      uint16
	}{
		"front":             {v(0, 0, -20), v(1, 1, 0), 0, 250},
		"sloped front":      {v(1, 0, -20), v(1, 1.4, -2.6), 0, 250},
		"left":              {v(-20, 0, 0), v(0, 1, 0), 0, 400},
		"right, from ahead": {v(8, 0, -20), v(1.6, 1, 1), 0, 400},
		"rear":              {v(0, 0, 20), v(0, 1, 0), 0, 600},
		"top":               {v(0, 12, 8), v(0, 1.6, 2.1), 0, 550},
		"turret's side":     {v(-20, 0, 0), v(0, 2.1, 0), 0, 400},
		"turret's rear":     {v(-20, 0, 0), v(0, 2.1, 0), -90, 600},
	} {
		g := inTurret(t, func(s *scene.Scene) { s.Box(v(-0.2, 11, 8), v(0.2, 12, 8.5)) }, straightRockets)
		g.inputs[crewman].Yaw = geom.Degrees(c.turretDeg)
		g.run(2 * sim.TickRate)
		for _, loadout := range []string{"rifleman", "gunner", "sniper"} {
			if events := g.shootAs(loadout, 0, c.feet, c.point); cmp.Or(first(events, sim.Shot).Target, first(events, sim.Impact).Target) != g.car(0).ID || count(events, sim.Hit) != 0 {
				t.Errorf("%s: a %s's bullet gave %+v", name, loadout, events)
			}
		}
		events := g.shootAs("anti_tank", 1, c.feet, c.point)
		if hit := first(events, sim.Hit); count(events, sim.Hit) != 1 || hit.Target != g.car(0).ID || hit.Damage != c.damage {
			t.Errorf("%s: a rocket should take %d, and gave %+v", name, c.damage, events)
		}
	}
}

func TestABlastUnderATankMeetsTheArmourOfItsBottom(t *testing.T) {
	g := crewed(t, "tank", nil, func(r *rules.Rules) { r.Vehicles[rules.Index(r.Vehicles, "tank")].ArmourBottom = 7 })
	g.commands = append(g.commands, sim.Command{Kind: sim.Place, What: sim.Projectile, Team: sim.TeamB, Feet: v(0, 0.1, 0)})
	if hit := first(g.run(4*sim.TickRate), sim.Hit); hit.Target != g.car(0).ID || hit.Damage < 220 || hit.Damage > 243 {
		t.Errorf("a grenade gave %+v", hit)
	}
}

func TestAnEnclosedSeatKeepsOutBulletsAndBlastsAndKeepsInHandWeapons(t *testing.T) {
	for _, enclosed := range []bool{false, true} {
		g := crewed(t, "jeep", nil, straightRockets, func(r *rules.Rules) {
			r.Vehicles[0].Health = math.MaxUint16
			r.Projectiles[rules.Index(r.Projectiles, "rocket")].Damage = 20
			if enclosed {
				r.Vehicles[0].EnclosedSeats = []int{1}
			}
		})
		g.press(crewman, sim.SwitchSeat)
		g.inputs[crewman].Yaw = geom.HalfTurn
		got := map[string]bool{"fired": count(g.press(crewman, sim.Fire), sim.Shot) > 0}
		hurts := func(loadout string, slot uint8, offset geom.Vec3) bool {
			before := g.player(crewman).Health
			g.shootAs(loadout, slot, v(0, 0, -20), g.world.Eye(g.player(crewman)).Add(offset))
			return g.player(crewman).Health < before
		}
		got["shot"] = hurts("rifleman", 0, v(0, -0.35, 0))
		before := g.player(crewman).Health
		g.commands = append(g.commands, sim.Command{Kind: sim.Place, What: sim.Projectile, Team: sim.TeamB, Feet: v(6, 0.1, 0)})
		g.run(4 * sim.TickRate)
		got["blasted"] = g.player(crewman).Health < before
		got["hit by a rocket"] = hurts("anti_tank", 1, v(0, 0, 0))
		for what, happened := range got {
			if happened == enclosed {
				t.Errorf("enclosed %v: %s is %v", enclosed, what, happened)
			}
		}
	}
}

func TestATanksCrewDiesWithIt(t *testing.T) {
	g := inTurret(t, nil, straightRockets)
	g.board(t, secondCrewman)
	events := append(g.shootAs("anti_tank", 1, v(0, 0, 20), v(0, 1, 0)), g.shootAs("anti_tank", 1, v(0, 0, 20), g.car(0).Position)...)
	if p := g.player(crewman); count(events, sim.Killed) != 2 || first(events, sim.Killed).Actor != id(enemy) || p.Enclosed || p.OnGun() {
		t.Errorf("%+v\n%+v", events, *p)
	}
}

func TestEachPelletMeetsTheArmourByItself(t *testing.T) {
	for damage, want := range map[int]int{20: 0, 23: 9 * 3} {
		g := crewed(t, "machine_gun_nest", nil, rifle(func(w *rules.Weapon) {
			w.Pellets = 9
			w.PelletSpreadDeg = 0.5
			w.StructureDamage = damage
		}))
		if _, got := hitsOn(g.shootAs("rifleman", 0, v(0, 0, -5), v(0.5, 0.4, -1)), g.car(0).ID); got != want {
			t.Errorf("9 pellets of %d took %d through an armour of 20, want %d", damage, got, want)
		}
	}
}

func TestATurretsArmourIsThatOfTheSideThatItsShooterSaw(t *testing.T) {
	g := inTurret(t, nil, rifle(func(w *rules.Weapon) { w.StructureDamage = 500 }), func(r *rules.Rules) { turretIn(r, "tank").TraverseDps = 3600 })
	g.teleport(enemy, v(0, 0, 20))
	g.inputs[crewman].Yaw = geom.HalfTurn
	g.run(5)
	g.inputs[enemy].Yaw, g.inputs[enemy].Pitch = geom.Aim(v(0.5, 2.1, 0).Sub(g.world.Eye(g.player(enemy))))
	g.inputs[enemy].ViewTime.Age = 15
	if _, damage := hitsOn(g.press(enemy, sim.Fire), g.car(0).ID); damage != 400 {
		t.Errorf("a hit on the rear as it was seen took %d", damage)
	}
}
