package client

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/wire"
)

// showOwn turns what a predicted tick did for the local player into an event for the game.
func (s *Session) showOwn(record *sentInput, e sim.Event) {
	event := Event{Actor: s.predictor.id, From: e.From}
	switch e.Kind {
	case sim.Shot:
		event.Kind = Shot
		event.Target, event.To = s.traceShot(e)
		if s.stats.Shots++; event.Target != 0 && event.Target.IsPlayer() {
			record.struck = event.Target
			s.stats.HitsSeen++
		}
	case sim.Launched:
		event.Kind = Launched
	case sim.Built:
		event.Kind = Built
	case sim.Exploded:
		event.Kind, event.RadiusM = Exploded, e.DistanceM
		p := &s.predictor
		copy(p.blasts[1:], p.blasts[:])
		p.blasts[0] = blast{true, record.tick, e.From}
	default:
		return
	}
	s.events.add(event)
}

// traceShot tests a predicted bullet against the last view, as the server will.
func (s *Session) traceShot(shot sim.Event) (struck sim.ID, at geom.Vec3) {
	local, _ := s.Predicted()
	view, reach := &s.viewer.view, shot.DistanceM
	struck = shot.Target
	for i := range view.Entities {
		e := &view.Entities[i]
		if distance, hit := s.world.RayEntity(shot.From, shot.Direction, reach, e); hit && e.ID != local.Vehicle {
			reach, struck = distance, e.ID
		}
	}
	for i := range view.Others {
		if o := &view.Others[i]; o.Alive && s.world.Hostile(local.Team, o.Team) {
			if distance, _, hit := s.world.RayPlayer(shot.From, shot.Direction, o.Figure); hit && distance < reach {
				reach, struck = distance, o.ID
			}
		}
	}
	return struck, shot.From.AddScaled(shot.Direction, reach)
}

func (s *Session) confirmHit(hit wire.Event) {
	if record := s.predictor.record(hit.Tick); record != nil && hit.Actor == s.predictor.id && record.struck == hit.Target {
		record.struck = 0
		s.stats.HitsConfirmed++
	}
}

type blast struct {
	shown bool
	tick  sim.Tick
	at    geom.Vec3
}

// foresaw reports whether an explosion has been shown already, near enough in time and place.
func (s *Session) foresaw(e wire.Event) bool {
	const nearTicks, nearM = 6, 3
	for i := range s.predictor.blasts {
		b := &s.predictor.blasts[i]
		if late := e.Tick.Since(b.tick); b.shown && e.Actor == s.predictor.id && max(late, -late) <= nearTicks && b.at.Sub(e.Place).Within(nearM) {
			b.shown = false
			return true
		}
	}
	return false
}

// announceTriggers compares where the player is with what the game was last told. So entering and
// leaving take turns whatever is replayed, and cost nothing on the wire.
func (s *Session) announceTriggers() {
	p := &s.predictor
	for i, was := range p.inside {
		if p.inside[i] = s.world.InTrigger(p.player(p.history.Newest()), i); p.inside[i] != was {
			event := Event{Kind: TriggerEntered, Actor: p.id, Name: s.world.Level().Fixtures().Triggers[i].Name}
			if was {
				event.Kind = TriggerLeft
			}
			s.events.add(event)
		}
	}
}
