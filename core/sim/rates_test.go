package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// shotTicks holds or taps the trigger for 4 s, and returns the ticks on which bullets left.
func shotTicks(t *testing.T, rpm float32, automatic bool) (ticks []int) {
	g := duel(t, nil, func(r *rules.Rules) {
		r.Weapons[0].RoundsPerMinute = rpm
		r.Weapons[0].Automatic = automatic
		r.Weapons[0].Magazine = 255
	})
	g.inputs[0] = sim.Input{Yaw: geom.HalfTurn}
	for tick := range 4 * sim.TickRate {
		g.inputs[0].Buttons = 0
		if automatic || g.player(0).Held&sim.Fire == 0 {
			g.inputs[0].Buttons = sim.Fire
		}
		if first(g.tick(), sim.Shot).Kind != 0 {
			ticks = append(ticks, tick)
		}
	}
	return ticks
}

func TestAWeaponFiresAtTheRateOfItsRulesAndNeverAheadOfIt(t *testing.T) {
	for _, c := range []struct {
		rpm       float32
		automatic bool
	}{{600, true}, {660, true}, {790, true}, {1234.5, true}, {2500, true}, {3600, true}, {47, true}, {660, false}, {433, false}} {
		ticks := shotTicks(t, c.rpm, c.automatic)
		cycle := 60 * sim.TickRate / c.rpm
		if want := int((4*sim.TickRate-1)/cycle) + 1; len(ticks) != want {
			t.Errorf("%+v: %d bullets, want %d", c, len(ticks), want)
		}
		for shot, tick := range ticks {
			if late := float32(tick) - float32(shot)*cycle; late < -0.01 || late > 1.01 {
				t.Fatalf("%+v: round %d left %.2f ticks after its time", c, shot, late)
			}
		}
	}
}

func TestAPauseSavesUpNoPartOfATick(t *testing.T) {
	g := duel(t, nil, func(r *rules.Rules) { r.Weapons[0].RoundsPerMinute = 700 }) // 5.14 ticks
	g.pull(v(0, 50, 0))
	g.run(30)
	g.inputs[0].Buttons = sim.Fire
	g.tick()
	if early := first(g.run(5), sim.Shot); early.Kind != 0 {
		t.Error("the second bullet of a burst came after 5 ticks")
	}
}

func TestRecoilSettlesAtTheRateOfItsRules(t *testing.T) {
	for _, dps := range []float32{0.5, 0.8, 3.5, 11} {
		g := duel(t, nil, func(r *rules.Rules) {
			r.Weapons[0].RecoilRecoveryDps = dps
			r.Weapons[0].RecoilUpDeg = 15
		})
		g.pull(v(0, 50, 0))
		before := g.player(0).RecoilPitch
		g.run(sim.TickRate / 2)
		got := (before - g.player(0).RecoilPitch).Signed()
		want := geom.Degrees(dps / 2).Signed()
		if max(got-want, want-got) > 2 {
			t.Errorf("at %v degrees a second it settled by %d units in half a second, want %d", dps, got, want)
		}
	}
}

func TestTheStanceChangesAtTheSpeedOfItsRules(t *testing.T) {
	for _, mps := range []float32{0.6, 0.85, 0.95, 1.5, 2.6, 4} {
		g := duel(t, nil, func(r *rules.Rules) { r.Movement.StanceSpeedMps = mps })
		before := g.player(0).HeightCm
		g.inputs[0].Buttons = sim.Prone
		g.run(sim.TickRate / 5)
		if got := float32(before - g.player(0).HeightCm); abs(got-20*mps) > 1.5 {
			t.Errorf("at %v m/s the body sank by %v cm in a fifth of a second", mps, got)
		}
	}
}

func TestAnIdlePlayerKeepsTheirStance(t *testing.T) {
	for button, stance := range map[sim.Buttons]sim.Stance{0: sim.Standing, sim.Crouch: sim.Crouching, sim.Prone: sim.Lying} {
		g := duel(t, nil)
		g.inputs[0].Buttons = button
		g.run(30)
		g.inputs[0] = sim.Idle(g.player(0))
		g.run(30)
		if g.player(0).Stance != stance {
			t.Errorf("stance %d became %d", stance, g.player(0).Stance)
		}
	}
}
