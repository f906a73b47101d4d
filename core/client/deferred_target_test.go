package client

import (
	"testing"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// deferOther sends snapshots that list the other player, but leave out their state.
func (s *scriptedServer) deferOther(snapshots int) {
	s.encoder.Ack(s.frame.Tick)
	for range snapshots {
		s.wait(50 * ms)
		for range snapshot.Interval {
			s.frame.Tick++
			s.baselines.Add(&s.frame)
		}
		m := wire.Snapshot{Tick: s.frame.Tick}
		interest := snapshot.Interest{Players: []snapshot.Relevant{{Slot: 1, Weight: 1, Idle: true}}, Entities: &snapshot.EntitySet{}}
		m.BaselineAge, m.Entities = s.encoder.Encode(snapshot.NewDeltaCache(s.baselines), 0, &interest, 1000)
		s.say(&m)
		s.View(s.now)
	}
}

// claimedShot fires at the other player, and returns the view time that is sent and the tick of its older snapshot.
func (s *scriptedServer) claimedShot() (sim.ViewTime, sim.Tick) {
	s.t.Helper()
	s.SetControls(s.now, Controls{Buttons: sim.Fire})
	s.SetControls(s.now, Controls{})
	s.wait(17 * ms)
	packet := s.inputs[len(s.inputs)-1]
	for i, in := range packet.Inputs {
		for _, claim := range [...]sim.ViewTime{in.ViewTime, in.Claims[0]} {
			if claim.ClaimedTarget == 2 {
				return claim, packet.Tick.Add(i + 1 - len(packet.Inputs) - int(claim.Age))
			}
		}
	}
	s.t.Fatalf("no hit is claimed in %+v", packet)
	return sim.ViewTime{}, 0
}

func TestAnEnemyWhoWasLongDeferredIsDrawnWhereTheServerCanRewindThem(t *testing.T) {
	s := facingAnEnemy(t, Interpolated)
	enemy := &s.frame.Players[1]
	before := s.frame.Tick
	enemy.Feet.Z = -6
	s.deferOther(5)
	enemy.Feet.Z = -7
	s.wait(50 * ms)
	s.snapshot(wire.Snapshot{})
	drawn := s.View(s.now).Others[0].Feet
	if viewTime, older := s.claimedShot(); older != s.frame.Tick || viewTime.Span != 0 || drawn != enemy.Feet {
		t.Errorf("with states at the ticks %d and %d, drew %v and claimed %+v from %d", before, s.frame.Tick, drawn, viewTime, older)
	}
}

func TestAnEnemyWhoHasJustSpawnedIsClaimedInTheirNewLife(t *testing.T) {
	s := facingAnEnemy(t, Interpolated)
	s.frame.Players[1].Life++
	s.wait(49 * ms)
	s.snapshot(wire.Snapshot{})
	s.wait(125 * ms) // the next snapshots are lost, so the view runs past this one
	s.View(s.now)
	if viewTime, older := s.claimedShot(); older != s.frame.Tick {
		t.Errorf("claimed %+v from the tick %d, and the life began at %d", viewTime, older, s.frame.Tick)
	}
}

func TestAHitOnAnEnemyWhoDiedWhileDeferredIsAHitOnTheDead(t *testing.T) {
	s := facingAnEnemy(t, Interpolated)
	diedAt := s.frame.Tick + 1
	s.frame.Players[1].Health = 0
	s.deferOther(4)
	s.claimedShot()
	s.effects.confirm(diedAt, &Event{Kind: Killed, Target: sim.NewID(1, 1)})
	for range 8 {
		s.wait(50 * ms)
		s.snapshot(wire.Snapshot{})
	}
	if stats := s.Stats(); stats.HitsOnTheDead != 1 || stats.HitsSeen != 0 {
		t.Errorf("%+v", stats)
	}
}
