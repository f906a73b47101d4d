package interest

import (
	"fmt"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func randomOffset(random *geom.Random, lengthM float32) geom.Vec3 {
	return geom.Direction(random.Angle(), geom.Degrees(random.Between(-90, 90))).Scale(lengthM)
}

func TestWhatACloudHidesItHidesFromEverywhereInReach(t *testing.T) {
	random, hidden := geom.Random(1), 0
	for range 20_000 {
		drawn := sim.Cloud{RadiusM: random.Between(2, 15), Density: min(random.Between(0.2, 2), 1)}
		c := cloud{radiusM: drawn.RadiusM, depthM: sim.SmokeDepthM / drawn.Density}
		from := sphere{randomOffset(&random, random.Between(0, 40)), random.Between(0, 5)}
		to := sphere{randomOffset(&random, random.Between(0, 20)), random.Between(0, 5)}
		if !c.hides(from, to) {
			continue
		}
		hidden++
		for range 20 {
			eye, part := from.center.Add(randomOffset(&random, from.radiusM)), to.center.Add(randomOffset(&random, to.radiusM))
			if opacity := drawn.Opacity(eye, part); opacity < 0.999 {
				t.Fatalf("%+v has an opacity of %v from %v in %v, to %v in %v", drawn, opacity, eye, from, part, to)
			}
		}
	}
	if hidden < 2000 {
		t.Errorf("only %d were hidden", hidden)
	}
}

// addCloud adds a cloud of the default rules at its full size.
func (w *fixture) addCloud(ground geom.Vec3) {
	variant := uint8(rules.Index(w.scene.world.Rules().Projectiles, "smoke_grenade"))
	id := sim.NewID(sim.FirstEntitySlot+len(w.frame.Entities), 1)
	w.frame.Entities = append(w.frame.Entities, sim.Entity{
		ID: id, Kind: sim.Projectile, Variant: variant, Team: sim.TeamB, Position: ground, Open: true, Resting: true, Timer: 15 * sim.TickRate,
	})
}

// crowd puts players and clouds on the near side of the wall, within 200 m of each other.
func (w *fixture) crowd(players, clouds int) {
	random := geom.Random(3)
	place := func() geom.Vec3 { return geom.V(random.Between(-150, 0), 0, random.Between(-150, 0)) }
	w.frame.Players = w.frame.Players[:0]
	for slot := range players {
		w.frame.Players = append(w.frame.Players, sim.Player{
			Team: sim.TeamA + sim.Team(slot%2), Health: 1, Generation: 2, Feet: place(), Velocity: geom.Direction(random.Angle(), 0).Scale(float32(slot % 3 * 3)),
		})
	}
	for range clouds {
		w.addCloud(place())
	}
}

func TestLookingUpCloudsByBearingMissesNoneThatHidesAStillPlayer(t *testing.T) {
	w := newFixture(t)
	w.crowd(64, 12)
	for slot := range w.frame.Players {
		w.frame.Players[slot].Velocity = geom.Vec3{}
	}
	w.scene.Fill(&w.frame)
	hidden := 0
	for slot := range w.frame.Players {
		var o Observer
		o.Update(&w.interest, w.scene, Viewpoint{Slot: slot})
		got := ^o.outOfSmoke(w.scene, 0, 1<<64-1, 0)
		for other, sweep := range w.scene.sweeps {
			want := w.scene.smokeHides(slot, sweep.center, sweep.radiusM)
			hidden += int(bit(want, 0))
			if got>>other&1 != 0 != want {
				t.Fatalf("from slot %d, slot %d is hidden: %v", slot, other, want)
			}
		}
	}
	if hidden < 500 {
		t.Errorf("only %d were hidden", hidden)
	}
}

func TestSmokeHidesOnlyEnemiesOutOfHearingAndIsAlwaysSent(t *testing.T) {
	for name, c := range map[string]struct {
		playerZ, cloudZ float32
		team            sim.Team
		fires, relevant bool
	}{
		"an enemy":                    {-40, -20, sim.TeamB, false, false},
		"a teammate":                  {-40, -20, sim.TeamA, false, true},
		"footsteps":                   {-14, -8, sim.TeamB, false, true},
		"gunfire":                     {-40, -20, sim.TeamB, true, true},
		"distant gunfire":             {-50, -20, sim.TeamB, true, false},
		"in a cloud beyond the range": {-249, -250.5, sim.TeamB, false, false},
	} {
		w := newFixture(t)
		w.frame.Players[1].Feet = geom.V(0, 0, c.playerZ)
		w.frame.Players[1].Team = c.team
		w.frame.Players[1].Shots += uint8(bit(c.fires, 0))
		w.addCloud(geom.V(0, 0, c.cloudZ))
		if w.run(1) != c.relevant || len(w.listed()) != 1 {
			t.Errorf("%s: relevant are %+v, and the entities %v", name, w.interest.Players, w.listed())
		}
	}
}

func TestAnEnvelopeHasRoomForALeanAndForTheTopOfAVehicle(t *testing.T) {
	w := newFixture(t)
	world, p := w.scene.world, &w.frame.Players[0]
	upright := w.scene.reachOf(0)
	p.Lean = sim.MaxLean
	if leaning := w.scene.reachOf(0); leaning.reachM < upright.reachM+world.Eye(p).Flat().Length()-1e-3 {
		t.Errorf("the reach is %v m upright, and %v m leaning", upright.reachM, leaning.reachM)
	}
	r := world.Rules()
	variant := rules.Index(r.Vehicles, "tank")
	r.Vehicles[variant].Turrets[0].Pivot.Y += 3
	r.Vehicles[variant].Turrets[0].Guns[0].Muzzle.Z = -8
	tank := sim.Entity{ID: sim.NewID(sim.FirstEntitySlot, 1), Kind: sim.Vehicle, Variant: uint8(variant), Position: geom.V(-20, 1, 0), Rotation: geom.Quat{W: 1}}
	w.frame.Entities = append(w.frame.Entities, tank)
	p.Vehicle = tank.ID
	p.Feet = world.SeatOf(&tank, 0)
	w.scene.Fill(&w.frame)
	reach, turret := w.scene.reachOf(0), &r.Vehicles[variant].Turrets[0]
	for _, point := range append([]geom.Vec3{turret.Guns[0].Muzzle}, turret.Hull...) {
		if offset := tank.Position.Add(turret.Pivot).Add(point).Sub(p.Feet); offset.Y > reach.heightM+1e-3 || offset.Flat().Length() > reach.reachM {
			t.Errorf("the turret's point %v is beyond %+v", offset, reach)
		}
	}
}

// BenchmarkSmoke times a tick of interest for 128 players in the open, with and without clouds among them.
func BenchmarkSmoke(b *testing.B) {
	for _, clouds := range []int{0, 5, 50} {
		b.Run(fmt.Sprint(clouds), func(b *testing.B) {
			w := newFixture(b)
			w.crowd(sim.DefaultPlayers, clouds)
			observers := make([]Observer, sim.DefaultPlayers)
			b.ReportAllocs()
			for tick := 0; b.Loop(); tick++ {
				w.scene.Fill(&w.frame)
				for slot := tick % snapshot.Interval; slot < len(observers); slot += snapshot.Interval {
					observers[slot].Update(&w.interest, w.scene, Viewpoint{Slot: slot, Input: sim.Input{Yaw: geom.Angle(slot * 5000)}, LagTicks: 12})
					w.scene.Share(&observers[slot])
				}
			}
		})
	}
}
