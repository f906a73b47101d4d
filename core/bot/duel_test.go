package bot_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A duel pins a bot and an enemy to their positions and keeps both alive, so that only the bot's aim counts.
type duel struct {
	*match
	rangeM float32
	// stance is the buttons that the enemy holds.
	stance sim.Buttons
}

func newDuel(t *testing.T, s *scene.Scene, loadout string, rangeM float32) *duel {
	s.Floor(200, 200)
	d := &duel{match: matchOn(t, s.Bake(t), 2, 1), rangeM: rangeM}
	d.bots = d.bots[:1]
	d.advance(
		sim.Command{Kind: sim.Spawn, Player: d.now.ID(0), Variant: uint8(rules.Index(d.Rules().Loadouts, loadout))},
		sim.Command{Kind: sim.Spawn, Player: d.now.ID(1)},
	)
	return d
}

func (d *duel) advance(commands ...sim.Command) []sim.Event {
	d.now, d.before = d.before, d.now
	events := d.Advance(d.now, d.before, d.inputs, commands)
	d.now.Players[0].Feet = geom.Vec3{}
	d.now.Players[1].Feet = geom.V(0, 0, -d.rangeM)
	d.now.Players[0].Health = 100
	d.now.Players[1].Health = 100
	return events
}

// run calls each with every event of the bot's.
func (d *duel) run(seconds int, each func(e sim.Event)) {
	for range seconds * sim.TickRate {
		d.think()
		d.inputs[0].Right = 0
		d.inputs[0].Forward = 0
		d.inputs[0].Buttons &^= sim.Jump
		d.inputs[1] = sim.Input{Yaw: 2 * geom.QuarterTurn, Buttons: d.stance}
		for _, e := range d.advance() {
			if e.Actor == d.now.ID(0) {
				each(e)
			}
		}
	}
}

func TestABotHitsEveryStanceDespiteRecoil(t *testing.T) {
	for name, stance := range map[string]sim.Buttons{"standing": 0, "crouching": sim.Crouch, "lying": sim.Prone} {
		d := newDuel(t, &scene.Scene{}, "anti_tank", 25)
		shots := 0
		hits := 0
		d.stance = stance
		d.run(30, func(e sim.Event) {
			if e.Kind == sim.Shot {
				shots++
				if e.Target == d.now.ID(1) {
					hits++
				}
			}
		})
		if shots < 60 || hits < shots/3 {
			t.Errorf("%s: %d hits of %d shots", name, hits, shots)
		}
	}
}

func TestASniperTakesTheGunForTheRangeUnlessItIsEmpty(t *testing.T) {
	for _, c := range []struct {
		rangeM float32
		empty  bool
		want   string
	}{{80, false, "sniper_rifle"}, {10, false, "submachine_gun"}, {80, true, "submachine_gun"}} {
		d := newDuel(t, &scene.Scene{}, "sniper", c.rangeM)
		shots := 0
		if p := &d.now.Players[0]; c.empty {
			p.Rounds[0] = 0
			p.Spare[0] = 0
		}
		d.run(10, func(e sim.Event) {
			if e.Kind != sim.Shot {
				return
			}
			shots++
			if d.Weapon(&d.now.Players[0]).Name != c.want {
				t.Fatalf("%+v: fired the other gun", c)
			}
		})
		if shots < 3 {
			t.Errorf("%+v: %d shots", c, shots)
		}
	}
}

func TestAnEnemyBehindSandbagsGetsGrenadesAndNoBullets(t *testing.T) {
	d, hits := newDuel(t, &scene.Scene{}, "rifleman", 22), 0
	d.stance = sim.Prone
	d.inputs[1].Buttons = sim.Prone
	d.advance(sim.Command{Kind: sim.Place, What: sim.Buildable, Team: sim.TeamA, Feet: geom.V(0, 0, -20)})
	d.run(30, func(e sim.Event) {
		if e.Kind == sim.Shot {
			t.Fatalf("fired a bullet on tick %d", d.now.Tick)
		}
		if e.Kind == sim.Hit && e.Target == d.now.ID(1) {
			hits++
		}
	})
	if hits == 0 {
		t.Error("no grenade hurt the enemy")
	}
}

func TestARocketHitsWhatTheEnemyHasBuilt(t *testing.T) {
	d := newDuel(t, &scene.Scene{}, "anti_tank", 100)
	destroyed := false
	d.advance(sim.Command{Kind: sim.Place, What: sim.Buildable, Team: sim.TeamB, Feet: geom.V(20, 0, -40)})
	d.run(30, func(e sim.Event) { destroyed = destroyed || e.Kind == sim.Destroyed })
	if !destroyed {
		t.Error("the sandbags still stand")
	}
}
