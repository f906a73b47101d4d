//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/sim"
)

func TestAGameThatHitchesStopsItsPlayerAndKeepsTheirStance(t *testing.T) {
	for button, stance := range map[sim.Buttons]sim.Stance{sim.Crouch: sim.Crouching, sim.Prone: sim.Lying} {
		for _, wholeProcess := range []bool{false, true} {
			m := newMatch(t, setup{level: field(t, 10)})
			p := m.join(delayed)
			p.hold(client.Controls{Buttons: button, Forward: 1})
			m.run(time.Second)
			m.onTick = func(frame *sim.Frame) {
				if got := frame.Player(p.ID()).Stance; got != stance {
					t.Fatalf("stance %d became %d", stance, got)
				}
			}
			p.drive = nil
			p.frozen = wholeProcess
			m.run(2 * time.Second)
			p.frozen = false
			m.run(time.Second)
			if speed := m.frame().Player(p.ID()).Velocity.Length(); speed != 0 {
				t.Errorf("the player still moves at %v m/s", speed)
			}
		}
	}
}
