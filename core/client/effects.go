package client

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

const (
	// graceTicks is how far apart the two sides may place one effect, as after a late input.
	graceTicks = 6
	// sameBlastM is how far apart they may place one explosion.
	sameBlastM = 3
	// maxEffects wait for a verdict at most; far more than a second of any weapon gives.
	maxEffects = 512
)

// An effect is something that was shown before the server had spoken.
type effect struct {
	number uint32
	kind   EventKind
	tick   sim.Tick
	place  geom.Vec3
	// Of Struck: who was, and the tick from which they were drawn.
	target sim.ID
	seen   sim.Tick
}

// A ledger sees to it that each effect gets exactly one verdict.
type ledger struct {
	pending []effect
	issued  uint32
	// shots is the player's count of rounds in the last snapshot that was checked.
	shots uint8

	// events counts those received, with wrap. Once it reaches awaited.events, every event up to
	// awaited.tick has come.
	events  uint16
	awaited tally
	waiting bool
	// deaths is the last of each slot.
	deaths [sim.MaxPlayers]death
}

type tally struct {
	tick   sim.Tick
	events uint16
}

type death struct {
	id   sim.ID
	tick sim.Tick
}

// showOwn turns what a predicted tick did for the local player into events for the game.
func (s *Session) showOwn(tick sim.Tick, e sim.Event) {
	event := Event{From: e.From}
	switch e.Kind {
	case sim.Shot:
		s.showShot(tick, e)
		return
	case sim.Launched:
		event.Kind = Launched
	case sim.Built:
		event.Kind = Built
	case sim.Exploded:
		// A correction can move a fuse's end past a tick that has already shown it.
		event.Kind = Exploded
		event.RadiusM = e.DistanceM
		if s.ledger.find(Exploded, tick, e.From) >= 0 {
			return
		}
	default:
		return
	}
	s.foretell(tick, event)
}

func (s *Session) foretell(tick sim.Tick, event Event) {
	l := &s.ledger
	if len(l.pending) == maxEffects {
		s.judge(0, Cancelled)
	}
	l.issued = max(l.issued+1, 1)
	event.Actor = s.predictor.id
	event.Effect = l.issued
	l.pending = append(l.pending, effect{l.issued, event.Kind, tick, event.From, event.Target, s.viewer.older})
	s.events.add(event)
}

func (s *Session) judge(index int, verdict EventKind) {
	e := s.ledger.pending[index]
	s.ledger.pending = slices.Delete(s.ledger.pending, index, index+1)
	s.events.add(Event{Kind: verdict, Actor: s.predictor.id, Effect: e.number, Of: e.kind})
}

func (l *ledger) find(kind EventKind, tick sim.Tick, place geom.Vec3) int {
	return slices.IndexFunc(l.pending, func(e effect) bool {
		late := tick.Since(e.tick)
		return e.kind == kind && max(late, -late) <= graceTicks && (kind != Exploded || e.place.Sub(place).Within(sameBlastM))
	})
}

// confirm reports whether an event from the server has been shown already, as an effect.
func (s *Session) confirm(kind EventKind, e wire.Event) bool {
	at := s.ledger.find(kind, e.Tick, e.Position)
	if at < 0 || e.Actor != s.predictor.id {
		return false
	}
	s.judge(at, Confirmed)
	return true
}

func (s *Session) confirmHit(hit wire.Event) {
	at := slices.IndexFunc(s.ledger.pending, func(e effect) bool { return e.kind == PredictedHit && e.tick == hit.Tick && e.target == hit.Target })
	if at >= 0 && hit.Actor == s.predictor.id {
		s.stats.HitsSeen++
		s.stats.HitsConfirmed++
		s.judge(at, Confirmed)
	}
}

// confirmShots needs no events: a snapshot says how many rounds the server has let go.
func (s *Session) confirmShots(tick sim.Tick, truth *sim.Player) {
	l, shots := &s.ledger, truth.Shots
	for i := 0; i < len(l.pending); {
		switch e := &l.pending[i]; {
		case e.kind != Shot || e.tick.Since(tick) > 0:
			i++
		case l.shots != shots:
			l.shots++
			s.judge(i, Confirmed)
		case tick.Since(e.tick) >= graceTicks:
			s.judge(i, Cancelled)
		default:
			i++
		}
	}
	// The rest were fired on ticks that have only been replayed, as when a trigger is held through a spawn.
	for range min(shots-l.shots, maxTracers) {
		s.events.add(s.tracer(s.predictor.id, s.world.Eye(truth), geom.Direction(truth.Aim()), s.world.Weapon(truth).RangeM))
	}
	l.shots = shots
}

// await takes a snapshot's count of events, and cancels what can no longer be confirmed.
func (s *Session) await(latest tally) {
	l := &s.ledger
	if !l.waiting || int16(l.events-latest.events) >= 0 {
		l.awaited = latest
		l.waiting = true
	}
	s.cancelOverdue()
}

func (s *Session) cancelOverdue() {
	l := &s.ledger
	if !l.waiting || int16(l.events-l.awaited.events) < 0 {
		return
	}
	l.waiting = false
	for i := 0; i < len(l.pending); {
		e := &l.pending[i]
		if age := l.awaited.tick.Since(e.tick); e.kind == Shot || age < 0 || age < graceTicks && e.kind != PredictedHit {
			i++
			continue
		}
		// Rounds of one tick are all fired before any lands, so only the target can die too soon in it.
		switch {
		case e.kind != PredictedHit:
		case l.diedBetween(e.target, e.seen, e.tick) || l.diedBetween(s.predictor.id, e.seen, e.tick-1):
			s.stats.HitsOnTheDead++
		default:
			s.stats.HitsSeen++
		}
		s.judge(i, Cancelled)
	}
}

func (l *ledger) diedBetween(id sim.ID, after, until sim.Tick) bool {
	d := l.deaths[id.Slot()]
	return d.id == id && d.tick.Since(after) > 0 && d.tick.Since(until) <= 0
}

func (s *Session) cancelAll() {
	for len(s.ledger.pending) > 0 {
		s.judge(0, Cancelled)
	}
}
