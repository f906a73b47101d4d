package game_test

import (
	"math"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func near(a, b float32) bool { return math.Abs(float64(a-b)) < 0.02 }

// asking returns a game, and a function that runs one tick with a question in the hook of the first player.
func asking(point sim.Point) (*game.Game, func(*gametest.Match, func(*game.Player))) {
	g := game.New("acme")
	var question func(*game.Player)
	g.OnPlayer(point, func(p *game.Player) {
		if question != nil && p.ID.Slot() == 0 {
			question(p)
		}
	})
	return g, func(m *gametest.Match, q func(*game.Player)) {
		question = q
		m.Run(1)
		question = nil
	}
}

func TestAQueryMeetsPlayersAndEntitiesWhereThePlayerSawThem(t *testing.T) {
	for _, point := range []sim.Point{game.BeforeMove, game.AfterMove, game.AfterWeapons} {
		g, ask := asking(point)
		drone := g.Kind("drone", game.Traits{Motion: game.Kinematic, Variant: game.Variant{SizeM: v(0.4, 0.4, 0.4), Health: 5}})
		m := onYard(t, g)
		me, runner := m.Add(sim.TeamA, geom.Vec3{}), m.Add(sim.TeamB, v(0, 0, -5))
		m.Commands = []sim.Command{{Kind: sim.Place, What: drone.Number(), Feet: v(0, 1, 5), Velocity: v(4, 0, 0)}}
		m.Input(runner).Right = sim.MaxAxis
		m.Run(24)
		m.Input(me).ViewTime = sim.ViewTime{Age: 24, Span: 3, Blend: 100}
		for direction, want := range map[geom.Vec3]sim.ID{v(0, 0, -1): runner, v(0, 0, 1): m.Frame.Entities[0].ID} {
			ask(m, func(p *game.Player) {
				from := p.Feet.Raised(1.2)
				ray, _ := p.Raycast(from, direction, 10, sim.Targets)
				sweep, _ := p.Sweep(from, direction, 10, 0.25, sim.Targets)
				if _, now := p.Sweep(from, direction, 10, 0.25, sim.Targets|sim.Present); now || sweep.Target != want || direction.Z < 0 && ray.Target != want {
					t.Errorf("%v: the ray met %+v and the sweep %+v; in the present, %v", point, ray, sweep, now)
				}
				spot := from.AddScaled(direction, 5)
				if then := p.Near(spot, 0.3, sim.Targets); len(then) != 1 || then[0].ID != want || len(p.Near(spot, 0.3, sim.Targets|sim.Present)) != 0 {
					t.Errorf("%v: near are %+v", point, then)
				}
			})
			if !sim.Internal.UsedViewTime(m.World, 0) || sim.Internal.UsedViewTime(m.World, 1) {
				t.Errorf("%v: the use of the view time is not reported", point)
			}
			m.Input(me).ViewTime.Age++
		}
	}
}

func TestAMaskChoosesWhatAQueryMeetsAndAWallStopsIt(t *testing.T) {
	g, ask := asking(game.AfterMove)
	box := g.Kind("box", game.Traits{Solid: true, Variant: game.Variant{SizeM: v(1, 2, 1)}})
	m := onYard(t, g)
	m.Add(3, geom.Vec3{})
	friend, enemy := m.Add(3, v(0, 0, -3)), m.Add(sim.TeamA, v(0, 0, -6))
	m.Add(sim.TeamB, v(0, 0, -20.4))
	m.Commands = []sim.Command{{Kind: sim.Place, What: box.Number(), Feet: v(0, 0, -10)}}
	m.Run(3)
	placed := m.Frame.Entities[0].ID
	ask(m, func(p *game.Player) {
		from, ahead := p.Feet.Raised(1.2), v(0, 0, -1)
		for mask, want := range map[sim.Mask]sim.ID{sim.Targets | sim.Teammates: friend, sim.Targets: enemy, sim.Obstacles: placed, sim.Terrain: 0} {
			if hit, ok := p.Sweep(from, ahead, 30, 0.2, mask); !ok || hit.Target != want {
				t.Errorf("mask %b met %+v", mask, hit)
			}
		}
		if hit, _ := p.Sweep(v(0, 1.2, -15), ahead, 30, 0.5, sim.Targets); hit.Target != 0 || !near(hit.DistanceM, 4.5) || hit.Normal.Z < 0.99 {
			t.Errorf("the wall is %+v", hit)
		}
		if hit, _ := p.SweepCapsule(p.Capsule(), v(0, 0, -30)); hit.Target != placed || !near(hit.Point.Z, -9.5+p.Capsule().RadiusM) {
			t.Errorf("the capsule met %+v", hit)
		}
		var ids []sim.ID
		for _, n := range p.Near(from, 10, sim.Targets|sim.Teammates) {
			ids = append(ids, n.ID)
		}
		if !slices.Equal(ids, []sim.ID{friend, enemy, placed}) {
			t.Errorf("near are %v", ids)
		}
	})
}

func TestASweepWithoutTerrainMeetsAnEntityBehindAWall(t *testing.T) {
	g, ask := asking(game.AfterMove)
	box := g.Kind("box", game.Traits{Variant: crate})
	m := onYard(t, g)
	m.Commands = []sim.Command{{Kind: sim.Place, What: box.Number(), Feet: v(0, 0, -21)}}
	m.Add(sim.TeamA, geom.Vec3{})
	ask(m, func(p *game.Player) {
		if hit, _ := p.Sweep(v(0, 0.5, -18), v(0, 0, -1), 10, 0.25, sim.NonSolids); hit.Target == 0 || !near(hit.DistanceM, 2.25) {
			t.Errorf("%+v", hit)
		}
	})
}

func TestAMovingSolidCarriesWhoeverStandsOnIt(t *testing.T) {
	g := game.New("acme")
	raft := g.Kind("raft", game.Traits{Solid: true, Motion: game.Kinematic, Prediction: game.WhenNear, Variant: game.Variant{SizeM: v(3, 0.5, 3)}})
	g.OnEntity(raft, game.BeforeMove, func(e *game.Entity) { e.Velocity = v(2, 0.5, 0) })
	m := gametest.New(t, g)
	m.Commands = []sim.Command{{Kind: sim.Place, What: raft.Number()}}
	id := m.Add(sim.TeamA, v(0, 0.55, 0))
	m.Run(120)
	if p, e := m.Player(id), m.Frame.Entities[0]; p.Carrier != e.ID || !near(p.Feet.Y, e.Position.Y+0.25) || p.Feet.X < 3.7 {
		t.Errorf("the player is at %v, and the raft at %v", p.Feet, e.Position)
	}
}

func TestABallisticEntityBouncesRestsAndCanBeShot(t *testing.T) {
	type Prize struct{ Points int32 }
	g := game.New("acme")
	ball := g.Kind("ball", game.Traits{Motion: game.Ballistic, Variant: game.Variant{SizeM: v(1, 1, 1), Health: 1, Bounce: 0.5, Slide: 0.5}})
	prize := game.EntityState[Prize](g, ball)
	won := game.EventOf[Prize](g, "won")
	g.OnEntity(ball, game.Died, func(e *game.Entity) { won.Emit(e, *prize.Of(e)) })
	m := gametest.New(t, g)
	id := m.Add(sim.TeamA, geom.Vec3{})
	fresh, _ := m.World.NewEntity(ball.Number(), 0, geom.Vec3{}, 0)
	fresh.ID = sim.LastPlaced
	m.Commands = append([]sim.Command{{Kind: sim.Place, What: ball.Number(), Feet: v(0, 3, -5)}}, prize.Change(&fresh, func(p *Prize) { p.Points = 7 })...)
	rose := false
	for range 300 {
		m.Tick()
		rose = rose || m.Frame.Entities[0].Velocity.Y > 1
	}
	if e := m.Frame.Entities[0]; !rose || !e.Resting || !near(e.Position.Y, 0.5) {
		t.Errorf("%+v", e)
	}
	m.Input(id).Pitch = geom.Degrees(-13)
	events := m.Named(m.Press(id, sim.Fire), "won")
	if len(events) != 1 || won.Arguments(&events[0].Words).Points != 7 || len(m.Frame.Entities) != 0 {
		t.Errorf("%+v", events)
	}
}

func TestARayAndASweepMeetWhoeverIsInsideATurret(t *testing.T) {
	g, ask := asking(game.AfterWeapons)
	m := gametest.New(t, g)
	m.Add(sim.TeamA, v(20, 0, 0))
	m.Commands = []sim.Command{{Kind: sim.Place, What: sim.Vehicle, Variant: uint8(rules.Index(m.World.Rules().Vehicles, "tank"))}}
	m.Run(sim.TickRate)
	tank := m.Frame.Entities[0].ID
	inside, behind := m.Add(sim.TeamB, v(0, 1.8, -0.6)), m.Add(sim.TeamB, v(-1.5, 1.8, 0.8))
	m.Run(sim.TickRate)
	for target, want := range map[sim.ID]sim.ID{inside: inside, behind: tank} {
		point := m.Player(target).Feet.Add(v(0, 0.4, 0))
		ask(m, func(p *game.Player) {
			from := point.Add(v(10, 0, 0))
			ray, _ := p.Raycast(from, v(-1, 0, 0), 20, sim.Targets)
			sweep, _ := p.Sweep(from, v(-1, 0, 0), 20, 0.1, sim.Targets)
			short, _ := p.Raycast(from, v(-1, 0, 0), 9.3, sim.Targets)
			if ray.Target != want || sweep.Target != want || target == inside && short.Target != tank {
				t.Errorf("at %v, the ray met %+v, the sweep %+v, and a ray that falls short %+v", target, ray, sweep, short)
			}
		})
	}
}
