//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/netsim"
)

// The hook keeps what its queries found in the player's state. So any bit in which the client's scene differs from the
// server's, in a first prediction or in a rollback, is a correction.
func TestAHooksQueriesMeetTheSamePosesOnBothSides(t *testing.T) {
	type Radar struct {
		Found     [4]sim.ID
		Positions [4]geom.Vec3
		RangeM    float32
	}
	type Flight struct {
		Angle geom.Angle `net:"shown,stepped"`
	}
	g := game.New("radar")
	radar, on := game.PlayerState[Radar](g), g.Button("radar", game.Held)
	box := game.Variant{SizeM: geom.V(1, 1, 1)}
	for _, drone := range []struct {
		name   string
		traits game.Traits
		ground geom.Vec3
	}{
		{"unpredicted", game.Traits{Motion: game.Kinematic, Variant: box}, geom.V(3, 1, -5)},
		{"predicted_and_far", game.Traits{Motion: game.Kinematic, Prediction: game.WhenNear, Solid: true, Variant: box}, geom.V(-4, 3, -10)},
		{"predicted_and_near", game.Traits{Motion: game.Kinematic, Prediction: game.WhenNear, Variant: box}, geom.V(-2, 3, -2)},
	} {
		kind := g.Kind(drone.name, drone.traits)
		flight := game.EntityState[Flight](g, kind)
		g.OnMatch(game.BeforeMove, func(s *game.Step) {
			if len(s.Entities(kind.Number())) == 0 {
				kind.Spawn(s, drone.ground, 0)
			}
		})
		g.OnEntity(kind, game.BeforeMove, func(e *game.Entity) {
			flight.Of(e).Angle += 1024
			e.Velocity = geom.Direction(flight.Of(e).Angle, 0).Scale(3.3)
			e.Rotation = geom.YawQuat(flight.Of(e).Angle)
		})
	}
	g.OnPlayer(game.AfterMove, func(p *game.Player) {
		if !p.Pressed(on) {
			return
		}
		state := radar.Of(p)
		for i, found := range p.Near(p.Feet, 60, sim.Targets) {
			state.Found[i] = found.ID
			state.Positions[i] = found.Position
			state.RangeM += found.DistanceM
		}
	})

	for name, link := range map[string]netsim.Conditions{"200 ms": {Latency: 200 * ms}, "80 ms and 2% loss": typical} {
		m := newMatch(t, setup{game: g, level: field(t, 15)})
		p, runner := m.join(link), m.join(link)
		runner.playByTick(func(tick int, _ *client.View) client.Controls {
			return client.Controls{Forward: 1, Yaw: geom.Angle(tick * 500)}
		})
		m.settle(p)
		before := p.Stats()
		p.hold(client.Controls{Buttons: on})
		m.run(8 * time.Second)
		after, found := p.Stats(), radar.Of(m.frame().Player(p.ID())).Found
		if after.Corrections != before.Corrections || after.Rollbacks < before.Rollbacks+100 || found[3] == 0 {
			t.Errorf("%s: %d corrections in %d rollbacks, having found %v", name, after.Corrections-before.Corrections, after.Rollbacks-before.Rollbacks, found)
		}
	}
}
