package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func TestLeaningMovesTheEyeAndTheHeadAndNotTheLegs(t *testing.T) {
	var s scene.Scene
	s.Floor(20, 40)
	for buttons, side := range map[sim.Buttons]float32{sim.LeanRight: 1, sim.LeanLeft | sim.Crouch: -1, sim.LeanLeft | sim.LeanRight: 0, sim.LeanLeft | sim.Prone: 0} {
		g := newMatch(t, &s, rules.Default(), 1)
		g.add(0, sim.TeamA, v(0, 0, 0))
		g.inputs[0].Buttons = buttons
		g.run(30)
		p := g.player(0)
		eye := g.world.Eye(p)
		if abs(eye.X-0.4*side) > 1e-5 || p.Feet.X != 0 {
			t.Errorf("with buttons %b the eye is at %v", buttons, eye)
		}
		if _, zone, hit := g.world.RayPlayer(v(eye.X, eye.Y, -5), v(0, 0, 1), p.Figure()); !hit || zone != sim.Head {
			t.Errorf("with buttons %b the head is not at the eye", buttons)
		}
		if _, _, hit := g.world.RayPlayer(v(0, eye.Y, -5), v(0, 0, 1), p.Figure()); hit != (side == 0) {
			t.Errorf("with buttons %b, a ray at the upright head hit: %v", buttons, hit)
		}
		if _, _, hit := g.world.RayPlayer(v(-0.11, 0.15, -5), v(0, 0, 1), p.Figure()); !hit {
			t.Errorf("with buttons %b the legs have moved", buttons)
		}
	}
}

func TestALeanTakesItsTimeAndVersion1RulesHaveNone(t *testing.T) {
	var s scene.Scene
	s.Floor(20, 40)
	old, _ := rules.Parse("", nil)
	for _, r := range []rules.Rules{rules.Default(), old} {
		g := newMatch(t, &s, r, 1)
		g.add(0, sim.TeamA, v(0, 0, 0))
		g.inputs[0].Buttons = sim.LeanRight
		for tick := 1; tick <= 13; tick++ {
			g.tick()
			if lean := g.player(0).Lean; (lean == sim.MaxLean) != (tick >= 12 && r.Body.LeanM > 0) || (lean == 0) != (r.Body.LeanM == 0) {
				t.Errorf("with lean_m = %v the lean is %d after %d ticks", r.Body.LeanM, lean, tick)
			}
		}
	}
}

func TestALeaningEyeNeverNearsAWall(t *testing.T) {
	random := geom.Random(3)
	var s scene.Scene
	s.Floor(20, 40)
	s.Box(v(-1, -1, -1), v(1, 1.9, 1))
	r := rules.Default()
	r.Body.LeanM = 0.8
	g := newMatch(t, &s, r, 1)
	g.add(0, sim.TeamA, v(0, 0, 0))
	stopped := 0
	for tick := range 3000 {
		if tick%20 == 0 {
			g.inputs[0] = sim.Input{Buttons: sim.Buttons(random.Uint64()) & (sim.LeanLeft | sim.LeanRight | sim.Crouch | sim.Jump), Right: int8(random.Uint64())}
		}
		g.inputs[0].Yaw = random.Angle()
		g.tick()
		eye := g.world.Eye(g.player(0))
		outM := max(abs(eye.X), abs(eye.Z))
		if outM > 0.657 {
			t.Fatalf("tick %d: the eye is at %v", tick, eye)
		}
		if outM > 0.6 {
			stopped++
		}
	}
	if stopped < 50 {
		t.Errorf("a wall stopped only %d leans", stopped)
	}
}

func TestAShotMeetsALeanAsItWasSeen(t *testing.T) {
	var s scene.Scene
	s.Floor(40, 80)
	s.Box(v(-3, 0, -9.4), v(0.2, 3, -9.3))
	g := newMatch(t, &s, rules.Default(), 1)
	g.add(0, sim.TeamA, v(0.4, 0, 0))
	g.add(1, sim.TeamB, v(0, 0, -10))
	g.inputs[1] = sim.Input{Buttons: sim.LeanLeft, Yaw: geom.HalfTurn}
	g.run(30)
	g.inputs[1].Buttons = 0
	g.run(20)
	for age, want := range map[uint8]sim.ID{0: 0, 25: id(1)} {
		shots := g.world.AppendShots(nil, g.Newest(), []sim.Bullet{{Shooter: id(0), Direction: v(0, 0, -1), ViewTime: sim.ViewTime{Age: age}}})
		if shots[0].Target != want || want != 0 && shots[0].Zone != sim.Head {
			t.Errorf("%d ticks back: %+v", age, shots[0])
		}
	}
}
