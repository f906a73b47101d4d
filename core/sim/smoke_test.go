package sim_test

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// launchSmoke has slot 0 send a projectile with smoke from a point.
func (g *match) launchSmoke(name string, from, velocity geom.Vec3) {
	variant := uint8(rules.Index(g.world.Rules().Projectiles, name))
	g.commands = append(g.commands, sim.Command{Kind: sim.Place, What: sim.Projectile, Variant: variant, Player: id(0), Team: sim.TeamA, Feet: from, Velocity: velocity})
	g.tick()
}

func TestSmokeGrowsLastsAndThinsAsClientsExtrapolateIt(t *testing.T) {
	g := duel(t, nil)
	g.launchSmoke("smoke_grenade", v(0, 9, -9), v(0, 12, -0.3)) // it is still in the air when its fuse ends
	extrapolated := g.Newest().Entities[0]
	var last sim.Cloud
	smoking, hiding := 0, 0
	for {
		if events := g.tick(); len(events) > 0 {
			t.Fatalf("%+v", events)
		}
		sim.Internal.Extrapolate(g.world, &extrapolated, 1)
		entities := g.Newest().Entities
		if len(entities) == 0 {
			break
		}
		extrapolated.Epoch = entities[0].Epoch
		if extrapolated != entities[0] {
			t.Fatalf("a client has %+v for %+v", extrapolated, entities[0])
		}
		cloud, ok := g.world.Cloud(&entities[0])
		if !ok {
			continue
		}
		if grown := cloud.RadiusM - last.RadiusM; grown < 0 || grown > 0.11 || smoking > 0 && (cloud.Density > last.Density || cloud.Density < last.Density-0.01) {
			t.Fatalf("%+v follows %+v", cloud, last)
		}
		last = cloud
		smoking++
		if g.world.InSmoke(entities, g.world.Eye(g.player(0)), g.world.Eye(g.player(1))) {
			hiding++
		}
	}
	if smoking != 25*sim.TickRate || hiding < 22*sim.TickRate || hiding > 24*sim.TickRate || last.RadiusM != 8 || last.Center.Y > 1.5 || extrapolated.Timer != 0 {
		t.Errorf("it smoked for %d ticks and hid for %d, and ended as %+v", smoking, hiding, last)
	}
}

func TestAShellWithSmokeExplodesOnceAndLeavesItsCloudWhereItHit(t *testing.T) {
	g := duel(t, nil, weakRocket(1), func(r *rules.Rules) {
		rocket := &r.Projectiles[rules.Index(r.Projectiles, "rocket")]
		rocket.SmokeM = 5
		rocket.KnockbackMps = 0
	})
	g.launchSmoke("rocket", v(0, 1.2, -15), v(0, 0, -50))
	explosions := slices.DeleteFunc(g.run(300), func(e sim.Event) bool { return e.Kind != sim.Exploded })
	entities := g.Newest().Entities
	if len(explosions) != 1 || g.player(1).Health != 80 || len(entities) != 1 || !entities[0].IsCloud() || entities[0].Position != explosions[0].From {
		t.Errorf("%+v left %+v, and a health of %d", explosions, entities, g.player(1).Health)
	}
}

func TestACloudsOpacityIsByTheLengthInsideIt(t *testing.T) {
	cloud := sim.Cloud{Center: v(0, 0, -10), RadiusM: 5, Density: 1}
	for _, c := range []struct {
		from, to geom.Vec3
		want     float32
	}{
		{v(0, 0, 0), v(0, 0, -20), 1}, {v(0, 0, 0), v(0, 0, -5), 0}, {v(0, 0, 0), v(0, 0, -6.5), 0.5}, {v(0, 0, -10), v(0, 0, -11.5), 0.5},
		{v(5.1, 0, 0), v(5.1, 0, -20), 0}, {v(0, 0, -16), v(0, 0, -30), 0}, {v(0, 0, -10), v(0, 0, -10), 0},
	} {
		if got := cloud.Opacity(c.from, c.to); got != c.want || cloud.Opacity(c.to, c.from) != c.want {
			t.Errorf("%+v: %v", c, got)
		}
	}
}

func TestAHookCanAskAboutSmoke(t *testing.T) {
	var hidden, beside bool
	smoky := game.New("smoky")
	smoky.OnPlayer(game.AfterWeapons, func(s *sim.PlayerStep) {
		hidden = s.InSmoke(v(0, 1, 0), v(0, 1, -20))
		beside = s.InSmoke(v(9, 1, 0), v(9, 1, -20))
	})
	var s scene.Scene
	s.Floor(64, 32)
	world, err := smoky.NewWorld(s.Bake(t), rules.Default(), 1)
	if err != nil {
		t.Fatal(err)
	}
	g := &match{world: world}
	g.Reset(world.NewFrame(0))
	g.add(0, sim.TeamA, v(0, 0, 0))
	g.launchSmoke("smoke_grenade", v(0, 0.1, -10), geom.Vec3{})
	before := hidden
	g.run(5 * sim.TickRate)
	if before || !hidden || beside {
		t.Errorf("hidden before: %v, then: %v, beside it: %v", before, hidden, beside)
	}
}
