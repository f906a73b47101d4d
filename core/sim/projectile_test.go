package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// weakRocket makes the rocket a weak one with a given blast, which flies straight.
func weakRocket(blastM float32) func(*rules.Rules) {
	return func(r *rules.Rules) {
		rocket := &r.Projectiles[rules.Index(r.Projectiles, "rocket")]
		rocket.Damage = 20
		rocket.StructureDamage = 33
		rocket.BlastM = blastM
		rocket.RadiusM = 0.1
		rocket.GravityFactor = 0
	}
}

// damageFromRocket sends slot 0's rocket at a point from 3 m along +Z, and sums what a target loses.
func (g *match) damageFromRocket(point geom.Vec3, target sim.ID) (lost int) {
	g.commands = append(g.commands, sim.Command{
		Kind: sim.Place, What: sim.Projectile, Variant: uint8(rules.Index(g.world.Rules().Projectiles, "rocket")),
		Player: id(0), Team: sim.TeamA, Feet: point.Add(v(0, 0, 3)), Velocity: v(0, 0, -50),
	})
	for _, e := range g.run(30) {
		if e.Kind == sim.Hit && e.Target == target {
			lost += int(e.Damage)
		}
	}
	return lost
}

func TestADirectHitOnAPlayerDoesItsWholeDamageOnce(t *testing.T) {
	for _, blastM := range []float32{0.1, 0.5, 5} {
		for _, c := range []struct {
			stance sim.Buttons
			point  geom.Vec3
		}{{0, v(0, 1.15, 0)}, {0, v(0, 1.68, 0)}, {0, v(0.11, 0.4, 0)}, {sim.Crouch, v(0, 0.6, 0)}, {sim.Prone, v(1.1, 0.15, 0)}} {
			g := duel(t, nil, weakRocket(blastM))
			g.inputs[1] = sim.Input{Buttons: c.stance, Yaw: geom.QuarterTurn}
			g.run(sim.TickRate)
			if lost := g.damageFromRocket(g.player(1).Feet.Add(c.point), id(1)); lost != 20 {
				t.Errorf("with a blast of %v m, %+v took %d", blastM, c, lost)
			}
		}
	}
}

func TestADirectHitOnAStructureDoesItsWholeDamageOnce(t *testing.T) {
	for _, blastM := range []float32{0.1, 5} {
		for _, kind := range []sim.EntityKind{sim.Vehicle, sim.Buildable} {
			g := duel(t, nil, weakRocket(blastM))
			g.commands = append(g.commands, sim.Command{Kind: sim.Place, What: kind, Team: sim.TeamB, Feet: v(12, 0, 0)})
			g.run(90)
			target := g.entities(kind)[0]
			if lost := g.damageFromRocket(target.Position, target.ID); lost != 33 {
				t.Errorf("with a blast of %v m, kind %d took %d", blastM, kind, lost)
			}
		}
	}
}

func TestAGrenadeForWhichThereIsNoRoomIsNotSpent(t *testing.T) {
	g := duel(t, nil)
	g.arm("rifleman", 1)
	for range sim.MaxEntities {
		g.commands = append(g.commands, sim.Command{Kind: sim.Place, What: sim.Projectile, Feet: v(15, 90, 15)})
	}
	before := *g.player(0)
	events := g.pull(v(0, 5, -20))
	if p := g.player(0); first(events, sim.Launched).Kind != 0 || p.Rounds != before.Rounds || p.CooldownTicks != 0 || p.RecoilPitch != 0 {
		t.Fatalf("with no room it gave %+v, and left %+v", events, *p)
	}
	g.tick()
	g.commands = append(g.commands, sim.Command{Kind: sim.Remove, Entity: g.Newest().Entities[0].ID})
	events = g.pull(v(0, 5, -20))
	if first(events, sim.Launched).Kind == 0 || g.player(0).Rounds[1] != before.Rounds[1]-1 || len(g.Newest().Entities) != sim.MaxEntities {
		t.Errorf("with room for one it gave %+v", events)
	}
}
