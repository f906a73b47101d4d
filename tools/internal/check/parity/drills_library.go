package parity

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// libraryDrills need no sign for a signal or a variable: the check of coverage names each of those that is unused.
func libraryDrills() []drill {
	return []drill{abilityDrill(), vaultDrill(), woundDrill(), reviveDrill(), suppressionDrill(), travelDrill(), pickupDrill(), flagDrill()}
}

func abilityDrill() drill {
	return drill{
		name: "abilities", actors: []actor{{team: sim.TeamA}, {team: sim.TeamA, feet: geom.V(5, 0, 0)}},
		play: func(s *stage) {
			s.press(0, sim.Jump, second/2, second/2+15)
			s.press(0, s.button("dash"), 3*second)
			s.walk(1, 0, drillTicks)
			s.hold(1, sim.Sprint, 0, drillTicks)
			s.hold(1, sim.Crouch, 3*second/4, second/2)
		},
	}
}

func vaultDrill() drill {
	ledges := []float32{-2, -7}
	return drill{
		name: "vaulting", actors: alone,
		build: func(p *plot) {
			p.wall(stone, ledges[0], 0.4, 1.1)
			p.wall(stone, ledges[1], 2, 1.8)
		},
		play: func(s *stage) {
			s.walk(0, 0, drillTicks)
			p := s.player(0)
			if p.Grounded && s.tick%2 == 0 && slices.ContainsFunc(ledges, func(z float32) bool { return p.Feet.Z > z && p.Feet.Z < z+0.7 }) {
				s.input(0).Buttons = sim.Jump
			}
		},
	}
}

func woundDrill() drill {
	return drill{
		name: "wound", actors: duel("true_rifle", 10),
		play: func(s *stage) {
			shootOnce(s)
			s.hold(1, s.button("bandage"), ready+second+10, second)
		},
		signs: []sign{
			{"bleeding", func(o *outcome) bool { return o.suffered(sim.Hit, 1, sim.ByGame) }},
			{"regeneration", func(o *outcome) bool {
				return o.was(1).Alive() && o.now(1).Health > o.was(1).Health && !o.isSet(o.was(1), "bleeding.is_bleeding")
			}},
		},
	}
}

// reviveDrill downs three players. One is revived, one gives up, and one crawls until they bleed out.
func reviveDrill() drill {
	const revived, quitter, crawler, mate = 1, 2, 3, 4
	enemy := func(x float32) actor { return actor{team: sim.TeamB, feet: geom.V(x, 0, -10)} }
	return drill{
		name: "revive", actors: []actor{{team: sim.TeamA, weapon: "true_rifle"}, enemy(0), enemy(-5), enemy(5), enemy(1)},
		play: func(s *stage) {
			for victim := revived; victim <= crawler; victim++ {
				shot := ready + 15*victim
				if s.tick == shot-1 {
					s.order(sim.Command{Kind: sim.Damage, Entity: s.id(victim), Amount: uint16(s.player(victim).Health - 5)})
				}
				if s.during(shot, 2) {
					s.aimAt(0, s.chest(victim))
					s.press(0, sim.Fire, shot)
				}
			}
			s.hold(mate, s.button("revive"), ready+second, second)
			s.hold(quitter, sim.Jump, ready+second, second)
			s.walk(crawler, ready+second, drillTicks)
		},
		signs: []sign{
			{"getting up", func(o *outcome) bool {
				return o.now(revived).Alive() && o.isSet(o.was(revived), "downed.is_downed") && !o.isSet(o.now(revived), "downed.is_downed")
			}},
			{"giving up", func(o *outcome) bool {
				return o.isSet(o.was(quitter), "downed.progress") && !o.now(quitter).Alive() && o.was(quitter).Alive()
			}},
			{"crawling while downed", func(o *outcome) bool {
				return o.isSet(o.now(crawler), "downed.is_downed") && speedOf(o.now(crawler)) > 0.1
			}},
			{"bleeding out", func(o *outcome) bool {
				return o.isSet(o.was(crawler), "downed.is_downed") && o.event(sim.Killed, 0, func(e sim.Event) bool { return e.Target == o.id(crawler) })
			}},
		},
	}
}

func suppressionDrill() drill {
	return drill{
		name: "suppression", actors: duel("true_rifle", 10),
		play: func(s *stage) {
			s.aimAt(0, s.at(0.9, 1.6, -10))
			s.hold(0, sim.Fire, ready, second/2)
		},
		signs: []sign{{"an aim that near misses shake", func(o *outcome) bool { return o.now(1).RecoilYaw != 0 }}},
	}
}

// travelDrill walks onto a pad, which throws the actor at a teleporter, which leads to a pad that has no target.
func travelDrill() drill {
	return drill{
		name: "pads and teleporters", actors: alone,
		build: func(p *plot) {
			p.trigger("jump_pad", -2, p.point("target", geom.V(0.7, 0, -10)))
			p.trigger("teleporter", -12, p.point("exit", geom.V(0, 1, -30)), level.Value{Name: "exit_drop", Number: 2}, level.Value{Name: "exit_yaw", Number: 0.3})
			p.trigger("jump_pad", -33)
		},
		play: func(s *stage) { s.walk(0, 0, drillTicks) },
		signs: []sign{
			{"a pad with a target", func(o *outcome) bool { return o.isSet(o.now(0), "jump_pad_flight.is_aimed") && o.now(0).Velocity.X > 0 }},
			{"a pad with no target", func(o *outcome) bool { return o.now(0).Feet.Z < -30 && o.now(0).Velocity.Y > 5 }},
			{"a teleporter", func(o *outcome) bool { return o.now(0).Feet.Z < o.was(0).Feet.Z-10 }},
		},
	}
}

func pickupDrill() drill {
	const health, ammunition, weapon = 0, 1, 2
	kind := func(number float64) level.Value { return level.Value{Name: "kind", Number: number} }
	return drill{
		name: "zones and pickups", actors: alone,
		build: func(p *plot) {
			p.trigger("damage_zone", -2)
			p.trigger("pickup", -5, kind(health), level.Value{Name: "respawn_time", Number: 1})
			p.trigger("pickup", -8, kind(ammunition))
			p.trigger("pickup", -11, kind(weapon), level.Value{Name: "weapon", Kind: level.TextValue, Text: "shotgun"})
		},
		play: func(s *stage) {
			s.walk(0, 0, 4*second)
			if s.tick == 1 {
				s.order(sim.Command{Kind: sim.Load, Player: s.id(0), Value: 5, Amount: 5})
			}
		},
		signs: []sign{
			{"a damage zone", func(o *outcome) bool { return o.suffered(sim.Hit, 0, sim.ByGame) }},
			{"a pickup of health", func(o *outcome) bool { return o.was(0).Alive() && o.now(0).Health > o.was(0).Health+1 }},
			{"a pickup of ammunition", func(o *outcome) bool { return o.was(0).Alive() && o.now(0).Spare[0] > o.was(0).Spare[0] }},
			{"a pickup of a weapon", func(o *outcome) bool { return o.was(0).Alive() && o.now(0).Given != o.was(0).Given }},
		},
	}
}

// flagDrill gives the actor a flag, as the mode capture_the_flag would. A mode itself runs only on the server.
func flagDrill() drill {
	flagKind := func(w *sim.World) sim.EntityKind {
		return sim.EntityKind(slices.IndexFunc(w.Declaration().Kinds, func(k decl.Kind) bool { return k.Name == "flag" }))
	}
	return drill{
		name: "flag", actors: alone,
		play: func(s *stage) {
			s.walk(0, 0, 3*second)
			if s.tick == second/2 {
				s.order(sim.Command{Kind: sim.Place, What: flagKind(s.world), Player: s.id(0), Team: sim.TeamB, Feet: s.origin})
			}
		},
		signs: []sign{{"a flag that follows its carrier", func(o *outcome) bool {
			carrier := o.now(0)
			return carrier.Feet.Z < -5 && o.entity(flagKind(o.World)).Position.Sub(carrier.Feet).Flat().Length() < 0.5
		}}},
	}
}
