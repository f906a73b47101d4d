package client

import (
	"errors"
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// startSlack is added to the margin until the server has reported on an input, as the link's
// jitter is not known yet.
const startSlack = 2 * time.Second / sim.TickRate

func (s *Session) receiveSnapshot(now time.Duration, m *wire.Snapshot) bool {
	// One of the match before may still be on its way, even once the next has begun.
	stale := s.welcome != nil && m.Tick.Since(s.welcome.Match) < 0 && (s.state != Playing || m.Tick.Since(s.predictor.confirmed) < 0)
	if stale || s.state != Joining && s.state != Playing {
		return stale
	}
	picture, err := s.snapshots.Decode(s.world, m.Tick, m.BaselineAge, m.Entities)
	if err != nil {
		if !errors.Is(err, snapshot.ErrStale) && !errors.Is(err, snapshot.ErrNoBaseline) {
			s.refuse(now, schema.KindSnapshot, err)
		}
		return true
	}
	p := &s.predictor
	id := sim.NewID(picture.LocalSlot, picture.Local.Generation)
	if id.Generation() == 0 || s.state == Playing && id != p.id {
		s.end(Ending{Dismissed, "the server sent a snapshot of another player"})
		return false
	}
	s.heardAt = now
	s.stats.countSnapshot(m, picture)
	if s.state == Joining {
		s.start(now, id, picture)
		return true
	}
	s.viewer.clock.observe(m.Tick, now)
	s.receiveMarkers(now, picture.Local.Team, picture.Markers)
	p.learnTiming(now, m)
	if m.Tick.Since(p.confirmed) > 0 {
		s.stats.ServerTicks += uint64(m.Tick.Since(p.confirmed))
		p.confirmed = m.Tick
		p.held = m.Tick.Add(m.InputsHeld)
		s.await(tally{m.Tick, m.EventsSent})
	}
	return true
}

func (s *Session) start(now time.Duration, id sim.ID, first *snapshot.Snapshot) {
	p := &s.predictor
	p.id = id
	p.confirmed = first.Tick
	p.held = first.Tick
	p.useful = wire.MaxInputs
	p.checked, p.inside = first.Tick, make([]bool, len(s.world.Level().Fixtures().Triggers))
	p.vicinity.known = false
	p.history.Reset(s.surroundings(first))
	s.startClock(now, first.Tick)
	s.viewer.start(now, first.Tick)
	s.state = Playing
	s.ledger.shots = first.Local.Shots
	s.events.add(Event{Kind: Entered})
	s.announceSpawn(&first.Local, false)
	// The server runs these ticks before any input can reach it.
	for s.TickDue(now) {
		s.runTick(now, sim.Idle(&first.Local))
	}
}

// startClock guesses when ticks are due, from a snapshot that has just come.
func (s *Session) startClock(now time.Duration, tick sim.Tick) {
	s.predictor.clock.start(now, tick, now-s.pulse.least-cleanMargin-startSlack)
}

// learnTiming turns the server's report on an input into the moment by which that input had to
// leave. That moment does not depend on when it did leave, so the clock cannot oscillate.
func (p *predictor) learnTiming(now time.Duration, m *wire.Snapshot) {
	if m.Tick.Since(p.confirmed) > snapshot.Interval {
		p.lossyUntil = now + lossMemory
	}
	if record := p.record(m.Tightest.Tick); m.Tightest.Valid && record != nil && record.headed {
		p.clock.observe(record.tick, record.at+m.Tightest.Early)
		p.useful = min(int(max(m.Tightest.Early, 0)*sim.TickRate/time.Second)+1, maxRepeats)
	}
}

// correct brings the prediction up to date with what has come. Only the newest of a burst of
// snapshots is worth a replay, and with others predicted there is at most one for each view.
func (s *Session) correct(now time.Duration) {
	p := &s.predictor
	if p.checked == p.confirmed && !p.stale ||
		s.config.Others == Predicted && p.replayedView == s.viewer.views && now-p.replayedAt < undrawnReplay {
		return
	}
	p.replayedAt = now
	p.replayedView = s.viewer.views
	s.eased(now, func() {
		if p.checked != p.confirmed {
			s.reconcile(now, s.snapshots.Snapshot(p.confirmed))
		} else if newest := p.history.Newest().Tick; p.history.Rewind(p.soundUntil) != nil {
			s.replay(newest)
		}
	})
	p.stale = false
}

// replayFrom takes the server's state, and runs the inputs since again.
func (s *Session) replayFrom(truth *snapshot.Snapshot) {
	p := &s.predictor
	p.checked = truth.Tick
	p.stale = false
	frame := s.surroundings(truth)
	newest := p.history.Newest().Tick
	if rewound := p.history.Rewind(truth.Tick); rewound != nil {
		rewound.CopyFrom(frame)
		s.replay(newest)
	} else {
		p.history.Reset(frame)
	}
}

func (s *Session) replay(until sim.Tick) {
	p := &s.predictor
	s.stats.Replays++
	for tick := p.nextTick(); tick.Since(until) <= 0; tick++ {
		s.advance(p.sent[tick%inputRing].input)
	}
}

// reconcile checks the prediction against the server, and replays on any difference.
func (s *Session) reconcile(now time.Duration, truth *snapshot.Snapshot) {
	p := &s.predictor
	guessed, _ := s.Predicted()
	predicted := p.history.At(truth.Tick)
	if predicted != nil {
		guessed = *p.player(predicted)
	}
	p.checked = truth.Tick
	differ, mispredicted := snapshot.Compare(&guessed, &truth.Local)
	withOthers := s.config.Others == Predicted || len(p.cast) > 0 // the frames have them until the first replay after a switch
	if predicted == nil || differ || withOthers || !sameEntities(predicted, s.surroundings(truth), truth.Vehicle.ID) {
		s.replayFrom(truth)
	}
	// After a stall of this side, a clock that is behind the server would never send the input that
	// could correct it.
	if predicted == nil && p.clock.at(truth.Tick) > now {
		s.startClock(now, truth.Tick)
	}
	s.confirmShots(truth.Tick, &truth.Local)
	if mispredicted {
		s.stats.countCorrection(&guessed, &truth.Local)
	}
	if guessed.Life != truth.Local.Life {
		s.announceSpawn(&truth.Local, guessed.Alive())
	}
}

func (s *Session) announceSpawn(p *sim.Player, wasAlive bool) {
	event := Event{Kind: Spawned, Actor: s.predictor.id, From: p.Feet, Yaw: p.SpawnYaw}
	if wasAlive {
		event.Kind = Teleported
	}
	if p.Alive() {
		s.events.add(event)
	}
}

// Confirmed returns the local player exactly as the server last reported them, and for which tick.
func (s *Session) Confirmed() (sim.Player, sim.Tick) {
	pictures := s.snapshots.Snapshots()
	if len(pictures) == 0 {
		return sim.Player{}, 0
	}
	newest := pictures[len(pictures)-1]
	return newest.Local, newest.Tick
}
