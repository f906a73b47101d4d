package client

import (
	"errors"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// This file wires the parts that run while a session is Playing: snapshots come in, the prediction is corrected and
// advanced, and inputs go out.

// remote returns the implementation of the present Mode. The session must be Playing.
func (s *Session) remote() remotePlayers { return s.remotes[s.config.Others] }

// start makes the parts of a match from its first snapshot.
func (s *Session) start(now time.Duration, id sim.ID, first *snapshot.Snapshot) {
	s.remotes[Interpolated] = &interpolatedPlayers{world: s.world, snapshots: &s.snapshots, roster: &s.roster}
	s.remotes[Predicted] = newPredictedPlayers(s.world, &s.snapshots, &s.roster)
	s.clock.restart(now, first.Tick, s.rtt.least)
	s.inputs.start(first.Tick)
	s.predictor = predictor{world: s.world, snapshots: &s.snapshots, remote: s.remote(), sent: &s.inputs, events: &s.predictedEvents, stats: &s.stats}
	s.predictor.start(id, first)
	s.hits = hitPredictor{world: s.world, events: &s.events, effects: &s.effects}
	s.triggers = newTriggerTracker(s.world, id, &s.events)
	s.views = viewBuilder{world: s.world, snapshots: &s.snapshots, roster: &s.roster, events: &s.events}
	s.views.start(now, first.Tick)
	s.effects.start(s.world, id, first)
	s.predictedEvents = predictedEvents{world: s.world, local: id, events: &s.events, effects: &s.effects}

	s.state = Playing
	s.events.add(Event{Kind: Entered})
	s.lives.start(id, &first.Local, &s.events)
	// The server runs these ticks before any input can reach it.
	for s.TickDue(now) {
		s.runTick(now, sim.Idle(&first.Local))
	}
}

// receiveSnapshot only stores a snapshot. The next Update corrects the prediction, once for a whole burst of them.
func (s *Session) receiveSnapshot(now time.Duration, m *wire.Snapshot) bool {
	// A snapshot of the previous match may still be on its way, even once the next has begun.
	stale := s.welcome != nil && m.Tick.Since(s.welcome.Match) < 0 && (s.state != Playing || m.Tick.Since(s.predictor.confirmed) < 0)
	if stale || s.state != Joining && s.state != Playing {
		return stale
	}
	decoded, err := s.snapshots.Decode(s.world, m.Tick, m.BaselineAge, m.Entities)
	if err != nil {
		if !errors.Is(err, snapshot.ErrStale) && !errors.Is(err, snapshot.ErrNoBaseline) {
			s.dropUnreadable(now, schema.KindSnapshot, err)
		}
		return true
	}
	id := sim.NewID(decoded.LocalSlot, decoded.Local.Generation)
	if id.Generation() == 0 || s.state == Playing && id != s.ID() {
		s.End(Ending{Dismissed, "the server sent a snapshot of another player"})
		return false
	}
	s.watchdog.feed(now)
	s.stats.countSnapshot(m, decoded)
	if s.state == Joining {
		s.start(now, id, decoded)
		return true
	}

	s.views.receiveSnapshot(now, decoded)
	if sentAt, ok := s.inputs.receiveArrival(m.Tightest, s.clock.rate.batchTicks()); ok {
		s.clock.observeArrival(now, sentAt, m.Tightest)
	}
	ticks := m.Tick.Since(s.predictor.confirmed)
	if ticks > snapshot.Interval {
		s.clock.observeLoss(now)
	}
	if ticks > 0 {
		s.stats.ServerTicks += uint64(ticks)
		s.predictor.confirmed = m.Tick
		s.inputs.acknowledge(m.Tick.Add(m.InputsHeld))
		s.effects.expectEvents(m.Tick, m.EventsSent)
		if s.recordsPast() {
			s.killCam.record(s.world, decoded)
		}
	}
	return s.sounds.receive(now, m.Sounds, s.world.Rules())
}

func (s *Session) receiveRelay(m *wire.Relay) bool {
	if s.state == Playing {
		s.predictor.receiveRelay(m)
	}
	return s.welcome != nil
}

// correctPrediction applies the snapshot and the relayed inputs that have come, and hides the jump from the view.
func (s *Session) correctPrediction(now time.Duration) {
	if !s.predictor.beginCorrection(now, s.views.drawn.count) {
		return
	}
	s.views.smoother.before(s.predictor.framesAt(&s.clock.ticks, now))
	if s.predictor.hasNewSnapshot() {
		s.reconcile(now)
	} else {
		s.predictor.rollBackRelayed()
		s.lives.update(&s.predictor.history, s.predictor.checked)
	}
	s.views.smoother.after(now, s.predictor.framesAt(&s.clock.ticks, now))
}

// reconcile checks the prediction against the newest snapshot, and tells the game what follows from that.
func (s *Session) reconcile(now time.Duration) {
	truth := s.snapshots.Snapshot(s.predictor.confirmed)
	wasPredicted := s.predictor.reconcile(truth)
	// After a client stall, the input clock may be behind the server. It would then never send an input in time to get
	// the arrival report that corrects it.
	if !wasPredicted && s.clock.ticks.at(truth.Tick) > now {
		s.clock.restart(now, truth.Tick, s.rtt.least)
	}
	local := &truth.Local
	// Bullets that were fired only during a rollback, as when the trigger is held through a spawn, are shown late.
	for range min(s.effects.confirmShots(truth.Tick, local.Shots), maxTracers) {
		shot := sim.Event{Actor: s.ID(), From: s.world.Eye(local), Direction: geom.Direction(local.Aim())}
		s.views.tracers.show(s.world, &s.views.drawn, &s.events, local, shot)
	}
	s.lives.update(&s.predictor.history, truth.Tick)
	s.predictedEvents.expire(truth.Tick)
}

// predict steers the clock, runs the ticks that are due, and sends their inputs.
func (s *Session) predict(now time.Duration) {
	if s.TickDue(now) {
		s.clock.observeLateness(now, s.predictor.nextTick())
	}
	unsteered := s.clock.ticks
	jumped := s.clock.steer(now)
	if jumped {
		s.views.smoother.before(s.predictor.framesAt(&unsteered, now))
	}
	ran := 0
	for s.TickDue(now) {
		s.runTick(now, s.nextInput(now))
		ran++
	}
	if jumped {
		s.views.smoother.after(now, s.predictor.framesAt(&s.clock.ticks, now))
	}
	if ran == 0 {
		return
	}
	newest := s.predictor.newest()
	s.inputs.unsent += ran
	if s.inputs.unsent >= s.clock.rate.batchTicks() {
		s.sendInputs(now, newest.Tick)
	}
	s.triggers.update(localPlayer(newest))
}

// nextInput returns the input of the tick that is due. If that cannot reach the server in time, it is the server's own
// guess, so that no shot is shown in vain and a press waits for a later tick.
func (s *Session) nextInput(now time.Duration) sim.Input {
	tick := s.predictor.nextTick()
	if last := s.inputs.find(tick - 1); last != nil && s.clock.isTooLate(now, tick) {
		guess := last.input
		guess.Guessed = true
		return guess
	}
	return s.controls.take(now, localPlayer(s.predictor.newest()), sim.Buttons(s.world.Declaration().OneShotBits()))
}

func (s *Session) sendInputs(now time.Duration, newest sim.Tick) {
	m := s.inputs.packet(now, newest)
	m.HasAck = true
	m.Ack = s.predictor.confirmed
	m.AcksPrevious = s.snapshots.Snapshot(m.Ack.Add(-snapshot.Interval)) != nil
	m.Relay = s.remote().wantsRelay()
	s.outbox.send(m)
}

// runTick predicts a tick for the first time. The engine's effects are shown only here, never during a rollback.
func (s *Session) runTick(now time.Duration, in sim.Input) {
	tick := s.predictor.nextTick()
	s.views.advanceIfUndrawn(now)
	aim := aimContext{drawn: &s.views.drawn, tick: tick, base: s.predictor.checked}
	in.Buttons &= s.world.Buttons()
	clear(in.Axes[len(s.world.Declaration().Axes):])
	in.Seed = sim.Seed(s.welcome.MatchSeed, s.ID(), tick)
	in.ViewTime = s.remote().viewTime(aim, true)
	s.stats.PredictedTicks++

	for _, e := range s.predictor.step(in) {
		switch {
		case e.Actor != s.ID():
		case e.Kind == sim.Shot:
			s.hits.fire(s.predictor.newest(), &e, in.Seed)
		default:
			s.effects.show(tick, e)
		}
	}
	claims, traced := s.hits.trace(s.remote(), aim, s.predictor.newest())
	// The rest of the view time is left out only if the tick did not depend on it, so a rollback gives the same frame.
	if !s.predictor.takeWholeViewTime(&in) && !traced && in.Buttons&sim.Fire == 0 {
		in.ViewTime = s.remote().viewTime(aim, false)
	}
	s.inputs.add(tick, in, claims)
	s.lives.update(&s.predictor.history, s.predictor.checked)
}

// buildView implements View and Glance.
func (s *Session) buildView(now time.Duration, detail viewDetail) *View {
	if s.state == Playing {
		s.views.build(now, detail, s.predictor.framesAt(&s.clock.ticks, now), s.remote())
		s.releaseEvents()
	}
	return &s.views.drawn.view
}
