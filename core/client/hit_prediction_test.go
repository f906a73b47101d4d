package client

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

// facingAnEnemy returns a session whose player has an enemy 5 m straight ahead, and has drawn them.
func facingAnEnemy(t *testing.T, mode Mode) *scriptedServer {
	s := playing(t)
	s.setOthers(mode)
	s.frame.Players[0].Rounds[0] = 30
	s.frame.Players[1].Team = sim.TeamB
	s.frame.Players[1].Feet.Z = -5
	for range 6 {
		s.wait(50 * ms)
		s.snapshot(wire.Snapshot{})
		s.View(s.now)
	}
	s.wait(ms)
	s.View(s.now)
	s.Events()
	return s
}

func TestAHitIsClaimedInWhatIsSentAndNotInTheRecordedInput(t *testing.T) {
	for _, mode := range []Mode{Interpolated, Predicted} {
		s := facingAnEnemy(t, mode)
		s.SetControls(s.now, Controls{Buttons: sim.Fire})
		s.wait(17 * ms)
		packet := s.inputs[len(s.inputs)-1]
		sent := packet.Inputs[len(packet.Inputs)-1]
		if sent.ViewTime.ClaimedTarget != 2 || s.Session.inputs.at(packet.Tick).ViewTime != sent.ViewTime {
			t.Errorf("mode %d sent %+v, and a rollback would run %+v", mode, sent, s.Session.inputs.at(packet.Tick))
		}
		if recorded := s.Session.inputs.find(packet.Tick).input; recorded.ViewTime.ClaimedTarget != 0 {
			t.Errorf("mode %d changed the simulated input to %+v", mode, recorded)
		}
		if events := s.Events(); len(events) != 4 || events[3].Kind != PredictedHit || events[3].Target != sim.NewID(1, 1) {
			t.Errorf("mode %d showed %+v", mode, events)
		}
	}
}

type discardSender struct{}

func (discardSender) Send(transport.Peer, transport.Channel, []byte) {}
func (discardSender) Disconnect(transport.Peer)                      {}

func TestPredictingDrawingAndFiringAllocateNothing(t *testing.T) {
	for _, mode := range []Mode{Interpolated, Predicted} {
		s := facingAnEnemy(t, mode)
		s.outbox.transport = discardSender{}
		for range sim.HistoryFrames { // until every frame of the history has been used
			s.wait(50 * ms)
			s.snapshot(wire.Snapshot{})
		}
		// Each run fires twice or more. Its effects are cancelled, so that the lists of them keep one size.
		run := func() {
			for range 15 {
				s.SetControls(s.now, Controls{Buttons: sim.Fire})
				s.wait(time.Second / sim.TickRate)
				s.View(s.now)
			}
			s.effects.cancelAll()
			s.Events()
		}
		s.events.waiting = make([]Event, 0, 64)
		s.events.taken = make([]Event, 0, 64)
		if allocations := testing.AllocsPerRun(2, run); allocations != 0 || s.Stats().Shots < 6 {
			t.Errorf("mode %d: %v allocations in each run, with %d shots in all", mode, allocations, s.Stats().Shots)
		}
	}
}
