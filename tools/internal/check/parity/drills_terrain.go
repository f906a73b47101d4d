package parity

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

func terrainDrills() []drill {
	return []drill{hillsDrill("height field", 1, 0, "jeep"), hillsDrill("turned height field", 0.9, geom.Degrees(33), "tank")}
}

// hillsDrill does on a height field all that meets the ground. A floor lies under it, for what goes through its hole.
func hillsDrill(name string, cellM float64, yaw geom.Angle, vehicle string) drill {
	const walker, faller, rifleman, sniper, grenadier, rocketeer, driver = 0, 1, 2, 3, 4, 5, 6
	const samples, floorY, nearM = 45, -4, 0.3
	on := func(x, z float32, weapon string) actor { return actor{sim.TeamA, geom.V(x, hillM+0.1, z), weapon} }
	return drill{
		name: name, ownGround: true,
		actors: []actor{
			on(-5, 10, ""), on(holeX, holeZ+8, ""), on(holeX+3, holeZ, "true_rifle"), on(-2, 12, "slow_rifle"), on(0, 12, "grenade"),
			on(-8, 10, "rocket_launcher"), on(10.2, 8, ""),
		},
		build: func(p *plot) {
			p.floor(floorY)
			p.hills(samples, cellM, yaw)
			p.vehicle(vehicle, geom.V(8, hillM, 8))
		},
		play: func(s *stage) {
			s.walk(walker, 0, 6*second)
			s.press(walker, sim.Jump, 2*second)
			s.hold(walker, sim.Prone, 3*second, 3*second)
			s.walk(faller, 2*second, 2*second)
			s.aimAt(rifleman, s.at(holeX, 0, holeZ))
			if s.tick > 2*second {
				s.aimAt(rifleman, s.at(0, 0, -14))
			}
			s.press(rifleman, sim.Fire, ready, 3*second)
			s.aimAt(sniper, s.at(-2, -hillM, -8))
			s.aimAt(grenadier, s.at(0, 0, 9))
			s.aimAt(rocketeer, s.at(-9, 0, 2))
			s.press(sniper, sim.Fire, ready)
			s.press(grenadier, sim.Fire, ready)
			s.press(rocketeer, sim.Fire, 5*second)
			s.press(driver, sim.Use, second)
			s.walk(driver, ready, 2*second)
			s.hold(driver, sim.Jump, ready+2*second, drillTicks)
			s.input(driver).Right = -sim.MaxAxis / 8
		},
		signs: []sign{
			{"walking", func(o *outcome) bool {
				p := o.now(walker)
				return p.Grounded && speedOf(p) > 3 && o.onHills(p.Feet, nearM)
			}},
			{"crawling", func(o *outcome) bool {
				p := o.now(walker)
				return p.Stance == sim.Lying && speedOf(p) > 0.5 && o.onHills(p.Feet, nearM)
			}},
			{"a fall through a hole", func(o *outcome) bool { return o.now(faller).Grounded && o.now(faller).Feet.Y < floorY+1 }},
			{"a ray that stops", func(o *outcome) bool {
				return o.event(sim.Shot, rifleman, func(e sim.Event) bool { return o.onHills(endOf(e), nearM) })
			}},
			{"a ray through a hole", func(o *outcome) bool {
				return o.event(sim.Shot, rifleman, func(e sim.Event) bool { return endOf(e).Y < floorY+nearM })
			}},
			{"a round in flight that lands", func(o *outcome) bool {
				return o.event(sim.Impact, sniper, func(e sim.Event) bool { return o.onHills(e.From, nearM) })
			}},
			{"a grenade that bounces", func(o *outcome) bool {
				grenade, was := o.entity(sim.Projectile), o.entityIn(o.Before, sim.Projectile)
				return grenade.Owner == o.id(grenadier) && was.Velocity.Y < -1 && grenade.Velocity.Y > 0 && o.onHills(grenade.Position, nearM)
			}},
			{"a rocket that lands", func(o *outcome) bool {
				return o.event(sim.Exploded, rocketeer, func(e sim.Event) bool { return o.onHills(e.From, nearM) })
			}},
			{"driving", func(o *outcome) bool {
				e := o.entity(sim.Vehicle)
				return o.now(driver).Driving() && e.Velocity.Flat().Length() > 3 && o.onHills(e.Position, 2)
			}},
		},
	}
}
