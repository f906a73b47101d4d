package parity

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

func bodyDrills() []drill { return []drill{leanDrill(), leanAtWallDrill(), fordDrill(), poolDrill()} }

// alone is the actors of a drill that needs only one.
var alone = []actor{{team: sim.TeamA}}

// leanDrill has two enemies lean the same way, and one fire straight ahead into the other's head.
func leanDrill() drill {
	return drill{
		name: "leaning", actors: duel("true_rifle", 10),
		play: func(s *stage) {
			for actor := range s.actors {
				s.hold(actor, sim.LeanLeft, second/2, 2*second)
			}
			s.press(0, sim.Fire, ready)
		},
		signs: []sign{{"a hit from a lean on a leaning player", func(o *outcome) bool {
			isLeaning := o.was(0).Lean == -sim.MaxLean && o.was(1).Lean == -sim.MaxLean
			return isLeaning && o.event(sim.Hit, 0, func(e sim.Event) bool { return e.Zone == sim.Head })
		}}},
	}
}

func leanAtWallDrill() drill {
	return drill{
		name: "leaning at a wall", actors: alone,
		build: func(p *plot) { p.box(stone, geom.V(0.55, 0, -2), geom.V(1, 3, 2)) },
		play: func(s *stage) {
			s.input(0).Yaw = geom.Degrees(10)
			s.hold(0, sim.LeanRight, second/2, 2*second)
		},
		signs: []sign{{"a lean that a wall stops", func(o *outcome) bool {
			lean := o.now(0).Lean
			return o.Number > 2*second && o.input(0).Buttons&sim.LeanRight != 0 && lean > 0 && lean < sim.MaxLean
		}}},
	}
}

func fordDrill() drill {
	return drill{
		name: "ford", actors: []actor{{team: sim.TeamA}, {team: sim.TeamA, feet: geom.V(5, 0, 0)}},
		build: func(p *plot) { p.water(-2, 0.9) },
		play: func(s *stage) {
			s.walk(0, 0, 3*second)
			s.aimAt(1, s.at(5, 0, -10))
			s.press(1, sim.Fire, ready)
		},
		signs: []sign{
			{"wading", func(o *outcome) bool {
				p := o.now(0)
				isSlowed := o.input(0).Forward == sim.MaxAxis && speedOf(p) > 0 && speedOf(p) < speedOf(o.was(0))
				return p.Grounded && !p.Swimming && o.World.ImmersionM(p) > 0 && isSlowed
			}},
			{"a splash", func(o *outcome) bool {
				return o.event(sim.Impact, 1, func(e sim.Event) bool { return e.Passage == sim.Splashed })
			}},
		},
	}
}

// poolDrill has one actor fall in, swim to a bank and climb out, and another dive until they drown.
func poolDrill() drill {
	const surfaceY, bankY = 4, 4.3
	return drill{
		name: "pool", actors: []actor{{team: sim.TeamA, feet: geom.V(0, 6, 0)}, {team: sim.TeamA, feet: geom.V(10, 2, 0)}},
		build: func(p *plot) {
			p.water(10, surfaceY)
			p.wall(stone, -4, 20, bankY)
		},
		play: func(s *stage) {
			s.walk(0, 0, 6*second)
			if s.player(0).Swimming {
				s.hold(0, sim.Jump, 2*second, drillTicks)
			}
			s.input(1).Pitch = geom.Degrees(-50)
			s.walk(1, 0, drillTicks)
		},
		signs: []sign{
			{"swimming", func(o *outcome) bool { return o.now(0).Swimming && speedOf(o.now(0)) > 1 }},
			{"climbing out of water", func(o *outcome) bool { return o.now(0).Grounded && o.now(0).Feet.Y > surfaceY && o.Number > second }},
			{"diving", func(o *outcome) bool { return o.now(1).Swimming && o.now(1).Feet.Y < 1 }},
			{"drowning", func(o *outcome) bool { return o.suffered(sim.Killed, 1, sim.ByDrowning) }},
		},
	}
}
