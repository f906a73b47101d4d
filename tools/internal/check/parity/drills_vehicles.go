package parity

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func vehicleDrills() []drill {
	return []drill{tankDrill(), armourDrill(), mountDrill(), passengerDrill(), floodDrill()}
}

// boarded is when the actors of a drill take their seats, which is after its vehicles have settled.
const boarded = second / 2

func parked(vehicle string) func(*plot) {
	return func(p *plot) { p.vehicle(vehicle, geom.Vec3{}) }
}

// beside returns an actor who stands within reach of a vehicle at the origin, of any of the default kinds.
func beside(z float32, weapon string) actor { return actor{sim.TeamA, geom.V(2.2, 0, z), weapon} }

// tankDrill has the first actor board, move on to the gun, and leave the driver's seat to the second.
func tankDrill() drill {
	const driven, coaxial = 2 * second, 4 * second
	return drill{
		name: "tank", build: parked("tank"), actors: []actor{beside(0, ""), beside(-1, "")},
		play: func(s *stage) {
			s.press(0, sim.Use, boarded)
			s.press(0, sim.SwitchSeat, boarded+10)
			s.press(1, sim.Use, boarded+20)
			s.aimAt(0, s.at(-8, 0, -20))
			s.press(0, sim.Fire, 3*second)
			if s.tick >= coaxial {
				s.input(0).Slot = 1
				s.hold(0, sim.Fire, coaxial+second, second/2)
			}
			if s.during(driven, 3*second) {
				s.input(1).Right = sim.MaxAxis
			}
			s.walk(1, coaxial, 2*second)
		},
		signs: []sign{
			{"a change of seat", func(o *outcome) bool { return o.was(0).Driving() && o.now(0).OnGun() }},
			{"a turret that traverses", func(o *outcome) bool {
				return o.was(0).OnGun() && o.now(0).GunYaw != o.was(0).GunYaw && o.now(0).GunYaw != o.now(0).Yaw
			}},
			{"a cannon", func(o *outcome) bool { return o.now(0).OnGun() && o.caused(sim.Launched, 0) }},
			{"a coaxial gun on a moving hull", func(o *outcome) bool {
				return o.now(0).OnGun() && o.caused(sim.Shot, 0) && o.entity(sim.Vehicle).Velocity.Length() > 1
			}},
			{"tracks that turn a vehicle on the spot", func(o *outcome) bool {
				tank := o.entity(sim.Vehicle)
				return tank.Throttle == 0 && tank.Spin.Y < -0.3 && tank.Velocity.Length() < 0.5
			}},
		},
	}
}

// armourDrill has enemies fire at each side of a tank and at its turret, and then a grenade go off on its crew's seat.
func armourDrill() drill {
	const front, side, rear, top, turret = 1, 2, 3, 4, 5
	gunner := func(x, y, z float32) actor { return actor{sim.TeamB, geom.V(x, y, z), "dart_gun"} }
	meets := func(shooter int, armour func(*rules.Vehicle) int) func(*outcome) bool {
		return func(o *outcome) bool {
			r, tank := o.World.Rules(), o.entity(sim.Vehicle)
			want := r.Projectiles[rules.Index(r.Projectiles, "dart")].StructureDamage - armour(&r.Vehicles[tank.Variant])
			return o.event(sim.Hit, shooter, func(e sim.Event) bool { return e.Target == tank.ID && int(e.Damage) == want })
		}
	}
	return drill{
		name:   "armour",
		actors: []actor{beside(0, ""), gunner(0, 0, -10), gunner(-10, 0, 0), gunner(0, 0, 10), gunner(-4, 8, 2), gunner(10, 0, 0)},
		build: func(p *plot) {
			p.vehicle("tank", geom.Vec3{})
			p.box(stone, geom.V(-5, 0, 1), geom.V(-3.9, 8, 3))
		},
		play: func(s *stage) {
			s.press(0, sim.Use, boarded)
			center := s.entityIn(s.frame, sim.Vehicle).Position
			for shooter := front; shooter <= turret; shooter++ {
				s.aimAt(shooter, center)
				s.press(shooter, sim.Fire, ready+10*shooter)
			}
			s.aimAt(top, center.Add(geom.V(0, 0.5, 2.2)))
			s.aimAt(turret, center.Raised(1))
			if s.tick == ready {
				s.order(sim.Command{Kind: sim.Place, What: sim.Projectile, Player: s.id(front), Team: sim.TeamB, Feet: center.Add(geom.V(-0.7, 0.8, -1.9))})
			}
		},
		signs: []sign{
			{"the armour of the front", meets(front, func(v *rules.Vehicle) int { return v.ArmourFront })},
			{"the armour of a side", meets(side, func(v *rules.Vehicle) int { return v.ArmourSide })},
			{"the armour of the rear", meets(rear, func(v *rules.Vehicle) int { return v.ArmourRear })},
			{"the armour of the top", meets(top, func(v *rules.Vehicle) int { return v.ArmourTop })},
			{"a hit on a turret", meets(turret, func(v *rules.Vehicle) int { return v.ArmourSide })},
			{"an enclosed seat that keeps out a blast", func(o *outcome) bool {
				crew := o.now(0)
				isNear := o.event(sim.Exploded, front, func(e sim.Event) bool { return e.DistanceM > 3 && e.From.Sub(crew.Feet).Length() < 2 })
				return isNear && crew.Enclosed && crew.Health == o.was(0).Health
			}},
		},
	}
}

func mountDrill() drill {
	return drill{
		name: "mount", build: parked("machine_gun_nest"), actors: []actor{beside(0, ""), {team: sim.TeamB, feet: geom.V(3, 0, -15)}},
		play: func(s *stage) {
			s.press(0, sim.Use, boarded)
			s.aimAt(0, s.chest(1))
			s.hold(0, sim.Fire, 2*second, second/4)
			if s.tick > 3*second {
				s.input(0).Yaw = geom.Degrees(150)
			}
		},
		signs: []sign{
			{"a hit from a fixed mount", func(o *outcome) bool { return o.now(0).OnGun() && o.suffered(sim.Hit, 1, sim.ByBullet) }},
			{"a turret at the end of its arc", func(o *outcome) bool {
				p := o.now(0)
				return p.OnGun() && o.Number > 5*second && p.GunYaw == o.was(0).GunYaw && p.GunYaw != p.Yaw
			}},
		},
	}
}

func passengerDrill() drill {
	return drill{
		name: "passenger", build: parked("jeep"), actors: []actor{beside(0, ""), beside(1, "slow_rifle")},
		play: func(s *stage) {
			s.press(0, sim.Use, boarded)
			s.press(1, sim.Use, boarded+10)
			s.walk(0, second, 2*second)
			s.hold(0, sim.Jump, 3*second, drillTicks)
			s.press(1, sim.Fire, 2*second)
		},
		signs: []sign{{"a round in flight from a seat", func(o *outcome) bool { return o.now(1).Vehicle != 0 && o.caused(sim.Shot, 1) }}},
	}
}

func floodDrill() drill {
	return drill{
		name: "flood", actors: []actor{beside(0, "")},
		build: func(p *plot) {
			p.vehicle("jeep", geom.Vec3{})
			p.water(-5, 1.2)
		},
		play: func(s *stage) {
			s.press(0, sim.Use, boarded)
			s.walk(0, second, drillTicks)
		},
		signs: []sign{{"water that stops a vehicle", func(o *outcome) bool {
			jeep := o.entity(sim.Vehicle)
			return o.now(0).Driving() && o.World.WaterDepthM(jeep.Position) > 0 && jeep.Velocity.Length() < 1
		}}},
	}
}
