package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// intruder is the slot of a player of team A who lies on a tank's deck, inside its turret.
const intruder = 0

// withIntruder returns a duel with such a player, and a point of their torso.
func withIntruder(t *testing.T, build func(s *scene.Scene), changes ...func(r *rules.Rules)) (*match, geom.Vec3) {
	g := duel(t, func(s *scene.Scene) {
		s.Fixtures.Vehicles = []level.VehicleSpawn{{Vehicle: "tank", Ground: v(0, 0, 10)}}
		if build != nil {
			build(s)
		}
	}, changes...)
	g.inputs[intruder].Buttons = sim.Prone
	g.teleport(intruder, v(0, 1.8, 10.2))
	g.run(sim.TickRate)
	return g, g.player(intruder).Feet.Raised(0.2)
}

func TestATurretSheltersNoOneWhoLiesInsideIt(t *testing.T) {
	for _, weapon := range []string{"rifle", "machine_gun", "sniper_rifle", "shotgun", "rocket_launcher"} {
		// At some of these distances, one tick's flight of the sniper's round ends inside the turret.
		for awayM := float32(10); awayM < 25; awayM++ {
			g, torso := withIntruder(t, nil, straightRockets, func(r *rules.Rules) {
				r.Loadouts[0].Weapons = []string{weapon}
				r.Weapons[rules.Index(r.Weapons, "shotgun")].PelletSpreadDeg = 0
				r.Projectiles[rules.Index(r.Projectiles, "rocket")].BlastM = 0.1
			})
			g.shootAs("rifleman", 0, v(awayM, 0, torso.Z), torso)
			if g.player(intruder).Health == 100 {
				t.Errorf("unharmed by the %s from %v m", weapon, awayM)
			}
		}
	}
}

func TestAClientsRoundReachesWhoeverIsInsideATurretButNotItsCrew(t *testing.T) {
	g, torso := withIntruder(t, nil)
	tank, from := g.car(0).ID, torso.Add(v(20, 0, 0))
	for seatedIn, want := range map[sim.ID]sim.ID{0: id(intruder), tank: tank} {
		drawn := sim.DrawnWorld{DrawnScene: sim.DrawnScene{
			Entities: g.Newest().Entities,
			Players:  []sim.DrawnPlayer{{ID: id(intruder), Team: sim.TeamA, Figure: g.player(intruder).Figure(), Vehicle: seatedIn}},
		}}
		shot := sim.Event{Actor: id(enemy), From: from, Direction: v(-1, 0, 0), Weapon: 1}
		round := sim.Internal.AppendRounds(g.world, nil, g.player(enemy), &shot, 0)[0]
		if leg, _ := sim.Internal.TraceDrawn(g.world, &round, &drawn, nil); leg.Target != want {
			t.Errorf("with the player seated in %v, the round hit %v and not %v", seatedIn, leg.Target, want)
		}
	}
}

func TestATurretStillCoversThoseBehindItAndItsCrew(t *testing.T) {
	isUnharmed := func(name string, g *match, torso geom.Vec3) {
		shot := first(g.shootAs("rifleman", 0, v(20, 0, torso.Z), torso), sim.Shot)
		if shot.Target != g.car(0).ID || g.player(0).Health != 100 {
			t.Errorf("%s: %d health is left after %+v", name, g.player(0).Health, shot)
		}
	}
	g, _ := withIntruder(t, nil)
	g.inputs[intruder].Buttons = sim.Crouch
	g.teleport(intruder, v(-1.5, 1.8, 10.2))
	isUnharmed("behind it", g, g.player(intruder).Feet.Raised(0.6))

	g, torso := withIntruder(t, func(s *scene.Scene) { s.Box(v(0.7, 1.75, 5), v(0.72, 4, 15)) })
	isUnharmed("behind a wall that is inside it", g, torso)

	g = inTurret(t, nil, func(r *rules.Rules) { r.Vehicles[rules.Index(r.Vehicles, "tank")].EnclosedSeats = nil })
	isUnharmed("in an open seat inside it", g, g.player(crewman).Feet.Raised(0.8))
}
