package sim_test

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// alone has slot 0 stand at a point of a scene.
func alone(t *testing.T, s *scene.Scene, feet geom.Vec3) *match {
	g := newMatch(t, s, rules.Default(), 1)
	g.add(0, sim.TeamA, s.World(feet))
	g.run(3)
	return g
}

func (g *match) use(slot int) {
	g.inputs[slot].Buttons |= sim.Use
	g.tick()
	g.inputs[slot].Buttons &^= sim.Use
	g.tick()
}

func TestARiderStaysOnAMoverThatReversesAt5mps(t *testing.T) {
	for _, travel := range []geom.Vec3{v(0, 5, 0), v(5, 0, 0), v(0, 3, -4)} {
		everywhere(t, func(t *testing.T, s *scene.Scene) {
			s.Floor(20, 10)
			s.Fixtures.Movers = []level.Mover{{Block: s.Block(v(-1, 0.5, -1), v(1, 0.7, 1)), Travel: s.World(travel).Sub(s.Origin), Seconds: 1}}
			g := alone(t, s, v(0.5, 0.7, 0))
			lift := g.Newest().Entities[0].ID
			offset := g.player(0).Feet.Sub(g.Newest().Entities[0].Position)
			furthest := float32(0)
			for tick := range 10 * sim.TickRate {
				if tick%37 == 0 {
					g.commands = []sim.Command{{Kind: sim.Switch, Entity: lift, Open: tick%74 == 0}}
				}
				g.tick()
				p := g.player(0)
				furthest = max(furthest, s.Local(p.Feet).Sub(v(0.5, 0.7, 0)).Length())
				if slip := p.Feet.Sub(g.Newest().Entity(lift).Position).Sub(offset).Length(); !p.Grounded || p.Carrier != lift || slip > 0.005 || p.Health != 100 {
					t.Fatalf("travel %v, tick %d: slipped %v; %+v", travel, tick, slip, *p)
				}
			}
			if furthest < 3 {
				t.Errorf("travel %v: carried only %v m", travel, furthest)
			}
		})
	}
}

func TestAMoverPushesAsideOrTurnsBackButNeverCrushes(t *testing.T) {
	for name, build := range map[string]func(s *scene.Scene) level.Mover{
		"sliding door": func(s *scene.Scene) level.Mover {
			s.Wall(v(0.6, 0, -3), v(0.6, 0, 3), 3)
			return level.Mover{Block: s.Block(v(-3.4, 0, -0.1), v(-1.4, 2.5, 0.1)), Travel: s.World(v(2, 0, 0)).Sub(s.Origin)}
		},
		"hinged door": func(s *scene.Scene) level.Mover {
			s.Wall(v(-3, 0, -0.7), v(3, 0, -0.7), 3)
			return level.Mover{Block: s.Block(v(-0.64, 0, -0.6), v(-0.56, 2.2, 0.6)), Hinge: v(0, 0, -0.6), SwingDeg: 90}
		},
		"lift from above": func(s *scene.Scene) level.Mover {
			return level.Mover{Block: s.Block(v(-1, 3, -1), v(1, 3.2, 1)), Travel: v(0, -3, 0)}
		},
		"lift into a ceiling": func(s *scene.Scene) level.Mover {
			s.Box(v(-3, 3, -3), v(3, 4, 3))
			return level.Mover{Block: s.Block(v(-1, -0.3, -1), v(1, -0.1, 1)), Travel: v(0, 3, 0)}
		},
	} {
		t.Run(name, func(t *testing.T) {
			everywhere(t, func(t *testing.T, s *scene.Scene) {
				s.Floor(20, 10)
				mover := build(s)
				for _, seconds := range []float32{0.3, 1, 8} {
					mover.Seconds = seconds
					mover.PauseS = 0.1
					s.Fixtures.Movers = []level.Mover{mover}
					for _, feet := range []geom.Vec3{v(0, 0, 0), v(0.1, 0, 0.3), v(-0.15, 0, -0.2), v(0.2, 0, 0.05)} {
						g := alone(t, s, feet)
						for range int(3 * seconds * sim.TickRate) {
							g.tick()
							if g.stuck(g.Newest(), g.player(0)) || s.Local(g.player(0).Feet).Y < -0.001 {
								t.Fatalf("in %v s, from %v: the player is inside something at %v", seconds, feet, s.Local(g.player(0).Feet))
							}
						}
						if g.Newest().Entities[0].Epoch == 0 && s.Local(g.player(0).Feet).Sub(feet).Length() < 0.01 {
							t.Fatalf("in %v s, from %v: they never met", seconds, feet)
						}
					}
				}
			})
		})
	}
}

func TestTheUseKeySwitchesADoorOncePerPressAndNotThroughAWall(t *testing.T) {
	var s scene.Scene
	s.Floor(20, 10)
	s.Wall(v(-3, 0, 1.5), v(3, 0, 1.5), 3)
	s.Fixtures.Movers = []level.Mover{{Block: s.Block(v(-0.6, 0, -0.04), v(0.6, 2.2, 0.04)), Hinge: v(-0.6, 0, 0), SwingDeg: 90, Seconds: 0.5, Usable: true}}
	for z, opens := range map[float32]bool{1: true, 1.9: false, -4: false} {
		g := alone(t, &s, v(0, 0, z))
		g.inputs[0] = sim.Input{Buttons: sim.Use}
		g.run(45)
		door := g.Newest().Entities[0]
		if door.Open != opens || opens && door.Position.Sub(v(-0.6, 1.1, -0.6)).Length() > 0.001 {
			t.Errorf("from z = %v: %+v", z, door)
		}
		g.inputs[0].Forward = 127
		g.run(60)
		if z == 1 && g.player(0).Feet.Z > -2 {
			t.Errorf("the open door stopped the player at %v", g.player(0).Feet)
		}
	}
}

func tower(s *scene.Scene) {
	s.Floor(20, 10)
	s.Box(v(-3, 0, -6), v(3, 4, 0))
	s.Fixtures.Ladders = []level.Ladder{{Foot: s.World(v(0, 0, 0)), Yaw: s.Yaw, HeightM: 4, WidthM: 0.8}}
}

func TestALadderLeadsOntoTheLedgeAndBackDown(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		tower(s)
		for _, aside := range []float32{0, 25} {
			g := alone(t, s, v(0.1, 0, 0.8))
			g.inputs[0] = sim.Input{Forward: 127, Yaw: s.Yaw + geom.Degrees(aside), Buttons: sim.Fire}
			g.run(30)
			if shots := count(g.run(60), sim.Shot); shots != 0 || game.Ladder.Of(g.player(0)).Number != 1 {
				t.Fatalf("%d shots from %+v", shots, *g.player(0))
			}
			for s.Local(g.player(0).Feet).Z > -0.6 && g.Newest().Tick < 200 {
				g.tick()
			}
			g.inputs[0] = sim.Input{}
			g.run(30)
			if !g.player(0).Grounded || abs(s.Local(g.player(0).Feet).Y-4) > 0.001 || game.Ladder.Of(g.player(0)).Number != 0 {
				t.Fatalf("ended at %v", s.Local(g.player(0).Feet))
			}
			g.commands = []sim.Command{{Kind: sim.Teleport, Player: id(0), Feet: s.World(v(0, 4, -1))}}
			g.inputs[0] = sim.Input{Forward: -127, Yaw: s.Yaw}
			changes := 0
			for range 60 {
				was := game.Ladder.Of(g.player(0)).Number
				g.tick()
				if game.Ladder.Of(g.player(0)).Number != was {
					changes++
				}
			}
			if changes != 1 {
				t.Fatalf("backing off the top changed grip %d times, and led to %v", changes, s.Local(g.player(0).Feet))
			}
			g.run(120)
			if !g.player(0).Grounded || g.player(0).Health != 100 || s.Local(g.player(0).Feet).Z < 1 {
				t.Fatalf("came down to %+v", *g.player(0))
			}
		}
	})
}

func TestNoOneHoldsALadderThroughAWallOrAfterDying(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		tower(s)
		g := alone(t, s, v(0, 0, 0.5))
		g.inputs[0] = sim.Input{Forward: 127, Yaw: s.Yaw}
		g.run(60)
		g.inputs[0].Forward = 0
		g.commands = []sim.Command{{Kind: sim.Place, What: sim.Projectile, Variant: 1, Feet: s.World(v(0, 3, 1)), Velocity: s.World(v(0, 0, -9)).Sub(s.Origin)}}
		g.run(90)
		if g.player(0).Alive() || game.Ladder.Of(g.player(0)).Number != 0 || abs(s.Local(g.player(0).Feet).Y) > 0.001 {
			t.Fatalf("after the rocket: %+v", *g.player(0))
		}
		g.commands = []sim.Command{{Kind: sim.Spawn, Player: id(0), Feet: s.World(v(0, 0, 9))}}
		g.inputs[0].Forward = 127
		g.run(30)
		if !g.player(0).Grounded || abs(s.Local(g.player(0).Feet).Z-6.9) > 0.1 {
			t.Fatalf("respawned and went to %v", s.Local(g.player(0).Feet))
		}

		s.Wall(v(-3, 0, 0.1), v(3, 0, 0.1), 3)
		g = alone(t, s, v(0, 0, 0.6))
		g.inputs[0] = sim.Input{Forward: 127, Yaw: s.Yaw, Buttons: sim.Use}
		g.run(60)
		if game.Ladder.Of(g.player(0)).Number != 0 || !g.player(0).Grounded {
			t.Fatalf("through the wall: %+v", *g.player(0))
		}
	})
}

func TestFallsHurtByTheirSpeed(t *testing.T) {
	var s scene.Scene
	s.Floor(20, 10)
	for height, want := range map[float32]uint8{1: 100, 3.5: 100, 7: 54, 13: 0} {
		g := alone(t, &s, v(0, height, 0))
		g.run(120)
		if g.player(0).Health < want-min(want, 2) || g.player(0).Health > want+2 {
			t.Errorf("from %v m: health %d", height, g.player(0).Health)
		}
	}
}

func TestPlayersAtOneSpotDriftApartButNotIntoAWall(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		s.Floor(20, 10)
		s.Wall(v(-9, 0, -0.4), v(9, 0, -0.4), 3)
		g := newMatch(t, s, rules.Default(), 1)
		for slot := range 5 {
			g.add(slot, sim.TeamA, s.World(v(0, 0, 0)))
			g.inputs[slot].Seed = sim.Seed(1, id(slot), 0)
		}
		g.run(5 * sim.TickRate)
		for slot, p := range g.Newest().Players {
			for _, other := range g.Newest().Players[:slot] {
				if apart := p.Feet.Sub(other.Feet).Length(); apart < 0.69 || p.Velocity.Length() != 0 || s.Local(p.Feet).Z < -0.05 {
					t.Fatalf("two are %v apart, one at %v", apart, s.Local(p.Feet))
				}
			}
		}
	})
}

func TestTriggersReportEachEntryAndExitOnce(t *testing.T) {
	var s scene.Scene
	s.Floor(20, 10)
	s.Fixtures.Triggers = []level.Trigger{{Block: s.Block(v(-1, 0, -3.01), v(1, 2, -3))}, {Block: s.Block(v(8, 0, 8), v(12, 3, 12))}}
	g := alone(t, &s, v(0, 0, 0))
	g.inputs[0] = sim.Input{Forward: 127, Buttons: sim.Sprint}
	events := g.run(60)
	g.inputs[0], g.commands = sim.Input{}, []sim.Command{{Kind: sim.Teleport, Player: id(0), Feet: v(10, 0, 10), Yaw: 99}}
	events = append(events, g.run(9)...)
	if p := g.player(0); p.Feet != v(10, 0, 10) || p.SpawnYaw != 99 || p.Life != 2 {
		t.Errorf("after the teleport: %+v", *p)
	}
	g.commands = []sim.Command{{Kind: sim.Leave, Player: id(0)}}
	events = append(events, g.run(9)...)
	if want := []sim.Event{
		{Kind: sim.TriggerEntered, Actor: id(0)}, {Kind: sim.TriggerLeft, Actor: id(0)},
		{Kind: sim.TriggerEntered, Actor: id(0), Trigger: 1}, {Kind: sim.TriggerLeft, Actor: id(0), Trigger: 1},
	}; !slices.Equal(events, want) {
		t.Errorf("events: %+v", events)
	}
}
