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

func TestNeitherSideCountsAHitOnAnArmThroughADoor(t *testing.T) {
	for name, test := range map[string]struct {
		heightM float32
		hurts   bool
	}{"a door": {3, false}, "a gate that the arms reach over": {1.1, true}} {
		block := level.Block{Center: geom.V(0, test.heightM/2, -6), Half: geom.V(5, test.heightM/2, 0.01)}
		m := newMatch(t, setup{level: furnished(t, 9, level.Fixtures{Movers: []level.Mover{{Block: block, Travel: geom.V(0, 3, 0), Seconds: 2}}}), rules: harmless})
		shooter, victim := m.join(typical), m.join(typical)
		victim.hold(client.Controls{Yaw: geom.HalfTurn, Forward: 1})
		m.run(2 * time.Second)
		hand := m.frame().Player(victim.ID()).Feet.Add(geom.V(0.1, 1.35, 0.42))
		aim := client.Controls{Buttons: sim.Aim}
		aim.Yaw, aim.Pitch = geom.Aim(hand.Sub(m.world.Eye(m.frame().Player(shooter.ID()))))
		for range 5 {
			aim.Buttons = sim.Aim
			shooter.hold(aim)
			m.run(500 * ms)
			aim.Buttons |= sim.Fire
			shooter.hold(aim)
			m.run(50 * ms)
		}
		shooter.hold(client.Controls{})
		m.run(time.Second)
		if s := shooter.Stats(); s.Shots != 5 || s.HitsSeen != s.HitsConfirmed || s.HitsSeen > 0 != test.hurts {
			t.Errorf("%s: of %d shots, %d were seen to hit and %d confirmed", name, s.Shots, s.HitsSeen, s.HitsConfirmed)
		}
	}
}
