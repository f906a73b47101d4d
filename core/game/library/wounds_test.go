package library_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A fight has a victim at the origin, their teammate within reach, and an enemy to one side.
type fight struct {
	*played
	victim, mate, enemy sim.ID
}

func (s scene) fight(t *testing.T, names ...string) fight {
	m := s.play(t, names...)
	return fight{m, m.Add(sim.TeamA, geom.Vec3{}), m.Add(sim.TeamA, geom.V(-1.2, 0, 0)), m.Add(sim.TeamB, geom.V(8, 0, 0))}
}

// down shoots the victim until they are downed, and waits until they lie.
func (f fight) down() {
	f.t.Helper()
	f.hurt(f.victim, 90)
	equal(f.t, "downs", len(ofKind(f.shoot(f.enemy, f.victim), f.WentDown)), 1)
	f.Run(second)
	if !f.IsDowned(f.Player(f.victim)) {
		f.t.Fatalf("the victim has %d health, and is not downed", f.health(f.victim))
	}
}

func TestHealthComesBackAfterADelay(t *testing.T) {
	f := scene{}.fight(t, "regeneration")
	f.hurt(f.victim, 60)
	f.Run(5*second - 1)
	equal(t, "the health within the delay", f.health(f.victim), 40)
	f.Run(second)
	within(t, "the health a second later", f.health(f.victim), 59, 61)
	f.Run(3 * second)
	equal(t, "the health in the end", f.health(f.victim), 100)
}

func TestAWoundBleedsUntilItIsBandaged(t *testing.T) {
	f := scene{rules: "[game.bleeding]\nchance = 1\nstart_bandages = 1"}.fight(t, "bleeding", "regeneration")
	f.shoot(f.enemy, f.victim)
	f.Run(10 * second)
	equal(t, "the health after 10 s", f.health(f.victim), 50)
	f.hold(f.victim, f.BandageButton, 2*second)
	events := f.hold(f.victim, f.BandageButton|sim.Fire, 2*second)
	equal(t, "bleeding after two halves of a bandaging", f.IsBleeding(f.Player(f.victim)), true)
	equal(t, "shots while bandaging", len(ofKind(events, sim.Shot)), 0)
	f.hold(f.victim, f.BandageButton, 3*second+1)
	equal(t, "bleeding after a whole one", f.IsBleeding(f.Player(f.victim)), false)
	equal(t, "bandages", f.Bandages(f.Player(f.victim)), 0)
	attacker, _ := f.World.KillCredit(f.Frame, f.Player(f.victim))
	equal(t, "who is promised the kill", attacker, 0)

	f.shoot(f.enemy, f.victim)
	f.killedBy(f.hold(f.victim, f.BandageButton, 20*second), f.enemy)
}

func TestAFallWhileBleedingIsTheAttackersKill(t *testing.T) {
	f := scene{rules: "[game.bleeding]\nchance = 1"}.fight(t, "bleeding", "downed")
	f.shoot(f.enemy, f.victim)
	f.teleport(f.victim, geom.V(0, 30, 0))
	f.killedBy(f.Run(3*second), f.enemy)
}

func TestOneWhoBleedsOutIsDownedFirst(t *testing.T) {
	f := scene{rules: "[game.bleeding]\nchance = 1\nhealth_per_second = 50\n[game.downed]\nbleed_out_time = 5"}.fight(t, "bleeding", "downed")
	f.shoot(f.enemy, f.victim)
	f.Run(3 * second)
	equal(t, "downed", f.IsDowned(f.Player(f.victim)), true)
	equal(t, "the health", f.health(f.victim), 40)
	f.killedBy(f.Run(5*second), f.enemy)
}

func TestWhoeverDownedAPlayerGetsTheKill(t *testing.T) {
	for name, end := range map[string]func(f fight) []sim.Event{
		"bleeding out": func(f fight) []sim.Event {
			equal(f.t, "kills before the time is up", len(ofKind(f.Run(43*second), sim.Killed)), 0)
			return f.Run(2 * second)
		},
		"giving up":      func(f fight) []sim.Event { return f.hold(f.victim, sim.Jump, 2*second) },
		"a mode's order": func(f fight) []sim.Event { return f.hurt(f.victim, 255) },
		"falling off the map": func(f fight) []sim.Event {
			f.teleport(f.victim, geom.V(200, 0, 0))
			return f.Run(3 * second)
		},
		"being finished by another": func(f fight) []sim.Event {
			other := f.Add(sim.TeamB, geom.V(4, 0, 0.4))
			return append(f.shoot(other, f.victim), f.shoot(other, f.victim)...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := scene{}.fight(t, "downed", "regeneration")
			f.down()
			f.killedBy(end(f), f.enemy)
		})
	}
}

func TestAHeadShotKillsOutrightUnlessTheRulesSayNot(t *testing.T) {
	for rule, alive := range map[string]bool{"true": false, "false": true} {
		f := scene{rules: "[game.downed]\nheadshots_kill = " + rule}.fight(t, "downed")
		f.hurt(f.victim, 90)
		f.shootAt(f.enemy, geom.V(0, 1.66, 0))
		equal(t, "downed with headshots_kill = "+rule, f.IsDowned(f.Player(f.victim)), alive)
		equal(t, "alive with headshots_kill = "+rule, f.Player(f.victim).Alive(), alive)
	}
}

func TestABlastKillsOutrightUnlessTheRulesSayNot(t *testing.T) {
	bomb := gd("bomb.gd", `extends SalientMechanic
func _after_weapons(player: SalientPlayer, _delta: float) -> void:
	if player.just_pressed(&"reload"):
		explode(Vector3(0.5, 1, 0), 1.0, 500)
`)
	for rule, alive := range map[string]bool{"true": false, "false": true} {
		f := scene{own: bomb, rules: "[game.downed]\nblasts_kill = " + rule}.fight(t, "downed")
		f.Press(f.enemy, sim.Reload)
		equal(t, "downed with blasts_kill = "+rule, f.IsDowned(f.Player(f.victim)), alive)
		equal(t, "alive with blasts_kill = "+rule, f.Player(f.victim).Alive(), alive)
	}
}

func TestADamageThatTheModeCancelsDownsNoOne(t *testing.T) {
	f := scene{}.fight(t, "downed")
	f.hurt(f.victim, 90)
	sim.Internal.JudgeDamage(f.World, func(_ *sim.Frame, d *sim.PendingDamage) { d.Amount = 0 })
	f.shoot(f.enemy, f.victim)
	equal(t, "downed", f.IsDowned(f.Player(f.victim)), false)
	equal(t, "the health", f.health(f.victim), 10)
}

func TestOneWhoIsDownedCanOnlyCrawl(t *testing.T) {
	s := scene{boxes: []geom.Box{wall(1, 1, 1)}}
	s.fixtures.Ladders = []level.Ladder{{Foot: geom.V(0, 0, -1), WidthM: 1, HeightM: 1}}
	f := s.fight(t, "downed", "dash", "slide", "vault", "double_jump")
	f.Commands = append(f.Commands, sim.Command{Kind: sim.Place, What: sim.Vehicle, Feet: geom.V(0, 0, 4.2)})
	f.down()
	f.Input(f.victim).Forward = sim.MaxAxis
	for range 4 {
		for _, e := range f.hold(f.victim, f.World.Buttons()&^sim.StanceButtons, 40) {
			t.Errorf("the victim has caused %+v", e)
		}
		within(t, "the speed", f.speed(f.victim), 0, 0.6)
		within(t, "the height", f.Player(f.victim).Feet.Y, 0, 0.05)
	}
	*f.Input(f.victim) = sim.Input{Yaw: geom.HalfTurn}
	f.teleport(f.victim, geom.V(0, 0, 1))
	f.Run(10)
	f.hold(f.victim, sim.Use, 2)
	equal(t, "the vehicle", f.Player(f.victim).Vehicle, 0)

	f.teleport(f.mate, geom.V(-1.2, 0, 1))
	f.hold(f.mate, f.ReviveButton, 7*second)
	f.hold(f.victim, sim.Use, 2)
	equal(t, "in the vehicle once revived", f.Player(f.victim).Vehicle != 0, true)
}

func TestATeammateRevivesByHoldingTheButton(t *testing.T) {
	f := scene{}.fight(t, "downed")
	f.down()
	f.hold(f.mate, f.ReviveButton, 4*second)
	f.Input(f.mate).Buttons |= f.ReviveButton
	f.Run(1)
	events := f.hold(f.mate, sim.Fire, 6*second-3)
	equal(t, "downed just before the time", f.IsDowned(f.Player(f.victim)), true)
	equal(t, "shots while reviving", len(ofKind(events, sim.Shot)), 0)
	revives := ofKind(f.Run(second), f.Revived)
	if len(revives) != 1 || revives[0].Actor != f.mate || sim.ID(revives[0].Words[0]) != f.victim {
		t.Errorf("the revives are %+v", revives)
	}
	equal(t, "the stance", f.Player(f.victim).Stance, sim.Standing)
	equal(t, "the health", f.health(f.victim), 50)
	equal(t, "who gets a later death", ofKind(f.hurt(f.victim, 255), sim.Killed)[0].Actor, 0)
}

func TestNoOneRevivesAnEnemyOrThroughAWall(t *testing.T) {
	f := scene{boxes: []geom.Box{{Min: geom.V(-0.65, 0, -5), Max: geom.V(-0.6, 3, 5)}}}.fight(t, "downed")
	f.down()
	f.teleport(f.enemy, geom.V(1.2, 0, 0))
	f.Input(f.enemy).Buttons |= f.ReviveButton
	f.hold(f.mate, f.ReviveButton, 7*second)
	equal(t, "downed", f.IsDowned(f.Player(f.victim)), true)
}

func TestAMedicIsOneByLoadoutOrByWhatTheyHold(t *testing.T) {
	first := rules.Default().Loadouts[0].Name
	for rule, revives := range map[string]bool{"": false, `medic_loadouts = ["` + first + `"]`: true, `medic_item = "rifle"`: true} {
		f := scene{rules: "[game.downed]\nonly_medics = true\n" + rule}.fight(t, "downed")
		f.down()
		equal(t, "can revive with "+rule, f.CanRevive(f.Player(f.mate)), revives)
		f.hold(f.mate, f.ReviveButton, 3*second+1)
		equal(t, "revived in 3 s with "+rule, !f.IsDowned(f.Player(f.victim)), revives)
	}
}

func TestNearMissesShakeTheAimUntilTheyWearOff(t *testing.T) {
	f := scene{}.fight(t, "suppression")
	f.shootAt(f.enemy, geom.V(0, 1.65, 3))
	equal(t, "the amount after a wide miss", f.number(f.victim, "suppression.amount"), 0)
	f.shootAt(f.mate, geom.V(0, 1.65, 0.5))
	equal(t, "the amount after a teammate's shot", f.number(f.victim, "suppression.amount"), 0)
	f.shootAt(f.enemy, geom.V(0, 1.65, 1))
	within(t, "the amount after a miss by 1 m", f.number(f.victim, "suppression.amount"), 0.22, 0.23)
	f.Run(10)
	f.hold(f.enemy, sim.Fire, second)
	within(t, "the amount after a burst", f.number(f.victim, "suppression.amount"), 0.9, 1)
	var furthest int32
	for range second {
		f.Run(1)
		turn := f.Player(f.victim).RecoilYaw.Signed()
		furthest = max(furthest, turn, -turn)
	}
	within(t, "how far the aim is shaken, in degrees", float64(furthest)*180/float64(geom.HalfTurn), 0.2, 3)
	f.Run(3 * second)
	equal(t, "the amount in the end", f.number(f.victim, "suppression.amount"), 0)
	equal(t, "the shake in the end", f.Player(f.victim).RecoilYaw, 0)
}

func TestOneWhoIsDownedInAFordIsNoFasterThanACrawl(t *testing.T) {
	ford := level.Water{Name: "ford", Block: level.Block{Half: geom.V(50, 0.45, 50)}}
	f := scene{fixtures: level.Fixtures{Waters: []level.Water{ford}}}.fight(t, "downed")
	f.down()
	f.Input(f.victim).Forward = sim.MaxAxis
	f.Run(second)
	within(t, "the speed", f.speed(f.victim), 0.1, 0.6)
}

// bleedingDriver has the victim, whom the enemy has wounded, sit in a jeep. Another enemy stands by, whose reload key
// blows it up.
func bleedingDriver(t *testing.T) (f fight, other sim.ID) {
	bomb := gd("bomb.gd", `extends SalientMechanic
func _after_weapons(player: SalientPlayer, _delta: float) -> void:
	if player.just_pressed(&"reload"):
		for entity in entities_near(Vector3(0, 1, -3.5), 3.0):
			entity.damage(5000)
`)
	f = scene{own: bomb, rules: "[game.bleeding]\nchance = 1"}.fight(t, "bleeding", "downed")
	f.Commands = append(f.Commands, sim.Command{Kind: sim.Place, What: sim.Vehicle, Feet: geom.V(0, 0, -3.5)})
	f.teleport(f.mate, geom.V(-50, 0, 0))
	f.shoot(f.enemy, f.victim)
	f.teleport(f.enemy, geom.V(50, 0, 0))
	f.Run(second)
	f.hold(f.victim, sim.Use, 2)
	if p := f.Player(f.victim); p.Vehicle == 0 || !f.IsBleeding(p) {
		t.Fatalf("the victim is %+v", *p)
	}
	return f, f.Add(sim.TeamB, geom.V(0, 0, 50))
}

func TestWhoeverDestroysAVehicleGetsTheKillOfACrewmanWhoBleeds(t *testing.T) {
	f, other := bleedingDriver(t)
	kills := ofKind(append(f.Press(other, sim.Reload), f.Run(2)...), sim.Killed)
	if len(kills) != 1 || kills[0].Actor != other || kills[0].Cause != sim.ByBlast {
		t.Errorf("the kills are %+v, want one by the blast of %v", kills, other)
	}
}

func TestACrewmanWhoBleedsAndWrecksTheirOwnVehicleIsTheAttackersKill(t *testing.T) {
	f, _ := bleedingDriver(t)
	f.killedBy(f.hurt(f.Player(f.victim).Vehicle, 5000), f.enemy)
}

func TestWhoeverRunsOverAPlayerWhoBleedsGetsTheKillByTheirVehicle(t *testing.T) {
	f := scene{rules: "[game.bleeding]\nchance = 1"}.fight(t, "bleeding")
	f.Commands = append(f.Commands, sim.Command{Kind: sim.Place, What: sim.Vehicle, Feet: geom.V(0, 0, 50)})
	f.teleport(f.mate, geom.V(-50, 0, 0))
	f.shoot(f.enemy, f.victim)
	driver := f.Add(sim.TeamB, geom.V(-1.8, 0, 50))
	f.Run(second)
	f.hold(driver, sim.Use, 2)
	f.Input(driver).Forward = sim.MaxAxis
	kills := ofKind(f.Run(7*second), sim.Killed)
	if len(kills) != 1 || kills[0].Actor != driver || kills[0].Cause != sim.ByVehicle {
		t.Errorf("the kills are %+v, want one by the vehicle of %v", kills, driver)
	}
}
