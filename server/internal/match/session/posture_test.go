//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

func TestSeenHitsOnLeaningTargetsAreConfirmed(t *testing.T) {
	t.Parallel()
	views, leaning := 0, 0
	score := (&shootingRange{
		weapon: "rifle", rules: rapid("rifle"), distancesM: []float32{10, 25, 50, 90},
		dodge: func(random *geom.Random, c *client.Controls) {
			c.Buttons |= sim.LeanLeft << random.Below(2)
			c.Yaw += geom.Degrees(random.Between(-30, 30))
		},
		aim: func(view *client.View, _ geom.Vec3, _ *client.Controls) {
			for i := range view.Others {
				if o := &view.Others[i]; o.Team != view.Local.Team {
					views++
					leaning += min(int(o.Lean)*int(o.Lean), 1)
				}
			}
		},
	}).run(t)
	score.require(t, 0.999)
	if leaning < views*9/10 {
		t.Errorf("the targets were drawn leaning %d times of %d", leaning, views)
	}
}

func TestLeaningAndSwimmingArePredicted(t *testing.T) {
	t.Parallel()
	// The water is at first waist deep, and beyond 10 m it is over the head.
	lake := furnished(t, 20, level.Fixtures{Waters: []level.Water{
		{Name: "ford", Block: level.Block{Center: geom.V(0, 0, -107), Half: geom.V(90, 0.9, 3)}},
		{Name: "lake", Block: level.Block{Center: geom.V(0, 0, -200), Half: geom.V(90, 5, 90)}},
	}})
	m := newMatch(t, setup{level: lake})
	p := m.join(typical)
	m.run(time.Second)
	m.server.Order(sim.Command{Kind: sim.Teleport, Player: p.ID(), Feet: geom.V(0, 0, -100)})
	m.run(time.Second)
	before := p.Stats().Corrections
	var leaned, swam, dived bool
	for _, buttons := range []sim.Buttons{sim.LeanLeft, sim.LeanRight | sim.Sprint, 0, sim.Jump, sim.Crouch, 0} {
		p.hold(client.Controls{Forward: 1, Buttons: buttons})
		m.run(2 * time.Second)
		confirmed, _ := p.Confirmed()
		leaned = leaned || confirmed.Lean == -sim.MaxLean
		swam = swam || confirmed.Swimming
		dived = dived || confirmed.BreathTicks > sim.TickRate
	}
	if corrections := p.Stats().Corrections - before; corrections > 0 || !leaned || !swam || !dived {
		t.Errorf("%d corrections; leaned %v, swam %v, dived %v", corrections, leaned, swam, dived)
	}
}
