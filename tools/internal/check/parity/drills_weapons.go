package parity

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

func weaponDrills() []drill {
	return []drill{
		pelletDrill(), magazineDrill(), meleeDrill(), rocketJumpDrill(), smokeDrill(),
		penetrationDrill("piercing_rifle"), penetrationDrill("slow_rifle"),
		rewindDrill("slow_rifle", sim.ByBullet), rewindDrill("dart_gun", sim.ByBlast),
	}
}

// duel returns an actor with a weapon, and an enemy at a distance ahead of them.
func duel(weapon string, distanceM float32) []actor {
	return []actor{{team: sim.TeamA, weapon: weapon}, {team: sim.TeamB, feet: geom.V(0, 0, -distanceM)}}
}

// shootOnce has the first actor fire at the second.
func shootOnce(s *stage) {
	s.aimAt(0, s.chest(1))
	s.press(0, sim.Fire, ready)
}

func pelletDrill() drill {
	return drill{
		name:   "pellets",
		actors: []actor{{sim.TeamA, geom.Vec3{}, "shotgun"}, {sim.TeamB, geom.V(-0.36, 0, -12), ""}, {sim.TeamB, geom.V(0.36, 0, -12), ""}},
		play: func(s *stage) {
			s.aimAt(0, s.at(0, 1.1, -12))
			s.press(0, sim.Fire, ready, ready+second, ready+2*second, ready+3*second)
			in := s.input(0)
			in.Claims[0] = viewTimeAt(12, s.frame)
			in.Claims[0].ClaimedTarget = uint16(s.id(2).Slot() + 1)
			in.ViewTime.ClaimedTarget = uint16(s.id(1).Slot() + 1)
		},
		signs: []sign{{"pellets that hit two players", func(o *outcome) bool {
			return o.caused(sim.Pellet, 0) && o.suffered(sim.Hit, 1, sim.ByBullet) && o.suffered(sim.Hit, 2, sim.ByBullet)
		}}},
	}
}

func magazineDrill() drill {
	return drill{
		name:   "magazines",
		actors: []actor{{sim.TeamA, geom.V(-3, 0, 0), "burst_rifle"}, {sim.TeamA, geom.Vec3{}, "endless_rifle"}, {sim.TeamA, geom.V(3, 0, 0), "belt_rifle"}},
		play: func(s *stage) {
			s.press(0, sim.Fire, ready, ready+second/4, ready+second)
			s.hold(1, sim.Fire, ready, second)
			s.hold(2, sim.Fire, ready, second/2)
		},
		signs: []sign{
			{"a burst", func(o *outcome) bool { return o.caused(sim.Shot, 0) && o.input(0).Buttons&sim.Fire == 0 }},
			{"a reload from endless ammunition", func(o *outcome) bool {
				return o.was(1).ReloadTicks > 0 && o.now(1).Rounds[0] > o.was(1).Rounds[0] && o.now(1).Spare == o.was(1).Spare
			}},
			{"a magazine that never empties", func(o *outcome) bool { return o.caused(sim.Shot, 2) && o.now(2).Rounds == o.was(2).Rounds }},
		},
	}
}

func meleeDrill() drill {
	return drill{
		name: "melee", actors: duel("knife", 1.2), play: shootOnce,
		signs: []sign{
			{"a melee blow", func(o *outcome) bool { return o.suffered(sim.Hit, 1, sim.ByMelee) }},
			{"knockback by a blow", func(o *outcome) bool { return o.now(1).Velocity.Z < -0.5 }},
		},
	}
}

func rocketJumpDrill() drill {
	return drill{
		name: "rocket jump", actors: []actor{{team: sim.TeamA, weapon: "rocket_launcher"}},
		play: func(s *stage) {
			s.aimAt(0, s.at(0, 0, -2.5))
			s.press(0, sim.Fire, ready)
		},
		signs: []sign{{"knockback by a blast", func(o *outcome) bool { return o.caused(sim.Exploded, 0) && o.now(0).Velocity.Z > 0.5 }}},
	}
}

// smokeDrill pings an enemy through a cloud, as a ping is how smoke comes to change an event.
func smokeDrill() drill {
	return drill{
		name: "smoke", actors: duel("smoke_grenade", 15),
		build: func(p *plot) { p.wall(stone, -17, 1, 4) },
		play: func(s *stage) {
			s.aimAt(0, s.chest(1))
			if s.tick < ready+second/4 {
				s.aimAt(0, s.at(0, 0, -2))
			}
			s.press(0, sim.Fire, ready)
			s.press(0, s.button("ping"), ready+second/2, ready+5*second/2)
		},
		signs: []sign{
			{"smoke that hides a player", func(o *outcome) bool {
				return o.signalled(0, "ping.pinged") && o.World.InSmoke(o.Next.Entities, o.World.Eye(o.now(0)), o.World.Eye(o.now(1)))
			}},
			{"smoke that clears", func(o *outcome) bool {
				return o.entityIn(o.Before, sim.Projectile).IsCloud() && o.entity(sim.Projectile).ID == 0
			}},
		},
	}
}

// penetrationDrill shoots through a pane, a plank and a crate. The plank lies across the end of the first tick of the
// slow rifle's flight.
func penetrationDrill(weapon string) drill {
	leaves := func(surface string, isEntity bool) func(*outcome) bool {
		return func(o *outcome) bool {
			return o.event(sim.Impact, 0, func(e sim.Event) bool {
				return e.Passage == sim.Exited && o.World.Rules().Surfaces[e.Surface].Name == surface && (e.Target != 0) == isEntity
			})
		}
	}
	d := drill{
		name: "penetration with the " + weapon, actors: duel(weapon, 12), play: shootOnce,
		build: func(p *plot) {
			p.wall(glass, -2, 0.005, 3)
			p.wall(wood, -4.85, 0.3, 3)
			crate := level.Destructible{Name: "crate", Health: 100, Block: p.block(geom.V(0, 1, -8), geom.V(1, 1, 0.1))}
			p.source.Fixtures.Destructibles = append(p.source.Fixtures.Destructibles, crate)
		},
		signs: []sign{
			{"a bullet through a sheet", leaves("glass", false)},
			{"a bullet through a wall", leaves("wood", false)},
			{"a bullet through an entity", leaves("wood", true)},
			{"a hit behind cover", func(o *outcome) bool { return o.suffered(sim.Hit, 1, sim.ByBullet) }},
		},
	}
	if weapon == "piercing_rifle" {
		d.signs = append(d.signs, sign{"knockback by a bullet", func(o *outcome) bool { return o.now(1).Velocity.Z < -0.2 }})
	}
	return d
}

// rewindDrill shoots at where a player is still drawn, who has since stepped aside.
func rewindDrill(weapon string, cause sim.Cause) drill {
	const viewAge, headStart, asideM = 33, 18, 0.8
	return drill{
		name: "lag compensation of the " + weapon, actors: duel(weapon, 9),
		play: func(s *stage) {
			s.aimAt(0, s.at(0, 1.15, -9))
			s.press(0, sim.Fire, ready)
			s.input(0).ViewTime = viewTimeAt(viewAge, s.frame)
			if s.during(ready-headStart, second) {
				s.input(1).Right = sim.MaxAxis
			}
		},
		signs: []sign{{"a hit after a flight, where the target was seen", func(o *outcome) bool {
			hasFlown := !o.caused(sim.Shot, 0) && !o.caused(sim.Launched, 0)
			return hasFlown && o.suffered(sim.Hit, 1, cause) && o.now(1).Feet.X > o.origin.X+asideM
		}}},
	}
}
