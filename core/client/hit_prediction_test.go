package client

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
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

func TestPelletsThatHitSeveralPlayersClaimEachOnce(t *testing.T) {
	var claims hitClaims
	own := sim.ViewTime{Age: 9, Span: 3, Blend: 50}
	claim := func(target uint16, age uint8) sim.ViewTime {
		return sim.ViewTime{Age: age, Span: 3, Blend: 50, ClaimedTarget: target}
	}
	for _, hit := range []sim.ViewTime{claim(7, 12), claim(2, 9), claim(7, 12), claim(3, 9), claim(2, 9), claim(4, 9), claim(5, 9)} {
		claims.add(own, hit)
	}
	if want := (hitClaims{2, [...]sim.ViewTime{claim(7, 12), claim(3, 9), claim(4, 9)}}); claims != want {
		t.Errorf("got %+v", claims)
	}
}

func TestFollowingPelletsInFlightAllocatesNothing(t *testing.T) {
	s := facingAnEnemy(t, Interpolated)
	r := rules.Default()
	r.Weapons[0].Pellets = 8
	r.Weapons[0].MuzzleSpeedMps = 100
	r.Weapons[0].PenetrationM = 1
	world, err := game.NewWorld(s.world.Level(), r, 1)
	if err != nil {
		t.Fatal(err)
	}
	hits := hitPredictor{world: world, events: &s.events, effects: &s.effects}
	predicted := s.predictor.newest()
	aim := aimContext{drawn: &s.views.drawn, tick: predicted.Tick}
	shot := sim.Event{Actor: s.ID(), Weapon: 1, From: geom.V(0, 1.2, 0), Direction: geom.V(0, 0, -1)}
	claimed := 0
	run := func() {
		for range 100 {
			aim.tick++
			predicted.Tick = aim.tick
			hits.fire(predicted, &shot, 1)
			if claims, _ := hits.trace(s.remote(), aim, predicted); claims.target == 2 {
				claimed++
			}
			s.effects.cancelAll()
			s.Events()
		}
	}
	run()
	run()
	run()
	// The count is the whole process's, so another goroutine may add to one of the two.
	if allocations := min(testing.AllocsPerRun(1, run), testing.AllocsPerRun(1, run)); allocations != 0 || claimed < 560 {
		t.Errorf("%v allocations, with %d claims", allocations, claimed)
	}
}
