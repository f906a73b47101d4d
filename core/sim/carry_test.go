package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

// onDeck has slot 0 on a deck that has been moving for a second, 4 m from its centre.
func onDeck(t *testing.T, deck level.Mover) *match {
	t.Helper()
	var s scene.Scene
	s.Floor(100, 50)
	deck.Block = s.Block(v(-5, 3, -5), v(5, 3.3, 5))
	deck.Seconds = 4
	s.Fixtures.Movers = []level.Mover{deck}
	g := alone(t, &s, v(4, 3.35, 1))
	g.arm("rifleman", 1)
	g.commands = append(g.commands, sim.Command{Kind: sim.Switch, Entity: g.entities(sim.Mover)[0].ID, Open: true})
	g.run(sim.TickRate)
	return g
}

// groundVelocity runs a tick, and returns how fast slot 0 moved through the world.
func (g *match) groundVelocity() geom.Vec3 {
	before := g.player(0).Feet
	g.tick()
	return g.player(0).Feet.Sub(before).Scale(sim.TickRate)
}

func requireJumpKeepsVelocity(t *testing.T, name string, g *match, slackMps float32) {
	t.Helper()
	riding := g.groundVelocity()
	g.inputs[0].Buttons = sim.Jump
	r := &g.world.Rules().Movement
	for tick := range 2 {
		flying := g.groundVelocity().Raised(float32(tick+1)*r.GravityMps2/sim.TickRate - r.JumpSpeedMps)
		if riding.Length() < 0.8 || g.player(0).Grounded || flying.Sub(riding).Length() > slackMps {
			t.Errorf("%s: rode at %v, and took %v into tick %d of the jump", name, riding, flying, tick)
		}
	}
}

func TestAJumpKeepsTheVelocityOfThePointStoodOn(t *testing.T) {
	for name, deck := range map[string]level.Mover{
		"sliding":             {Travel: v(0, 0, -12)},
		"turning left":        {SwingDeg: 180},
		"turning right":       {SwingDeg: -170},
		"hinged, and sliding": {SwingDeg: 90, Hinge: v(-5, 0, 2), Travel: v(4, 2, 0)},
		"tilting":             {TiltDeg: -60, Hinge: v(0, 0, -5)},
	} {
		requireJumpKeepsVelocity(t, name, onDeck(t, deck), 0.12)
	}
}

func TestAJumpOffASpinningVehicleKeepsTheVelocityOfThePointStoodOn(t *testing.T) {
	var s scene.Scene
	s.Floor(100, 50)
	s.Fixtures.Vehicles = []level.VehicleSpawn{{Vehicle: "truck"}}
	g := alone(t, &s, v(20, 0, 0))
	g.run(90)
	roof := g.world.Bounds(g.car(0)).Max
	g.commands = append(g.commands, sim.Command{Kind: sim.Teleport, Player: id(0), Feet: g.car(0).Position.Add(v(0, roof.Y+0.1, 1.2))})
	g.run(60)
	truck := &g.Newest().Entities[0]
	truck.Spin = v(0, 3, 0)
	truck.Resting = false
	truck.Timer = 0
	requireJumpKeepsVelocity(t, "truck", g, 0.8)
}

func TestAGrenadeKeepsTheVelocityOfWhatItsThrowerStandsOn(t *testing.T) {
	g := onDeck(t, level.Mover{SwingDeg: 180})
	riding := g.groundVelocity()
	thrown := first(g.pull(v(0, 50, 0)), sim.Launched)
	own := thrown.Direction.Scale(g.world.Rules().Projectiles[0].SpeedMps)
	if got := g.entities(sim.Projectile)[0].Velocity.Sub(own); got.Sub(riding).Length() > 0.12 {
		t.Errorf("rode at %v, and the grenade got %v", riding, got)
	}
}

func TestATurningCarrierTurnsARiderWhoGivesNoAim(t *testing.T) {
	g := onDeck(t, level.Mover{SwingDeg: 180})
	before := g.player(0).Yaw
	for range 2 * sim.TickRate {
		next, current := g.Push()
		g.world.Advance(next, current, nil, nil)
	}
	if off := (g.player(0).Yaw - before - geom.QuarterTurn).Signed(); max(off, -off) > geom.Degrees(1).Signed() {
		t.Errorf("a quarter turn of the deck turned the rider by %v", (g.player(0).Yaw - before).Radians())
	}
}
