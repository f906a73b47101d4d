package client

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// showShot tests a predicted bullet against the last view, as the server will.
func (s *Session) showShot(tick sim.Tick, shot sim.Event) {
	predicted, view := s.predictor.history.Newest(), &s.viewer.view
	local := s.predictor.player(predicted)
	from := shot.From
	if ride := view.Entity(local.Vehicle); ride != nil && s.config.Others == Interpolated {
		seated := *local
		seated.Feet = s.world.SeatOf(ride, local.Seat)
		from = s.world.Eye(&seated)
	}
	reach, struck, zone := s.world.Weapon(local).RangeM, sim.ID(0), sim.Torso
	if hit, ok := s.world.Level().Raycast(from, shot.Direction, reach); ok {
		reach = hit.DistanceM
	}
	for i := range view.Entities {
		e := &view.Entities[i]
		if e.ID == local.Vehicle {
			continue
		}
		// What is predicted has moved on with the shooter since it was drawn.
		if s.world.Foreseen(local, e) && predicted.Entity(e.ID) != nil {
			e = predicted.Entity(e.ID)
		}
		if distance, hit := s.world.RayEntity(from, shot.Direction, reach, e); hit && distance < reach {
			reach, struck = distance, e.ID
		}
	}
	for i := range view.Others {
		if o := &view.Others[i]; o.Alive && s.world.Hostile(local.Team, o.Team) {
			if distance, part, hit := s.world.RayPlayer(from, shot.Direction, o.Figure); hit && distance < reach {
				reach, struck, zone = distance, o.ID, part
			}
		}
	}
	s.stats.Shots++
	event := Event{Kind: Shot, Target: struck, Zone: zone, From: from, To: from.AddScaled(shot.Direction, reach)}
	if s.foretell(tick, event); struck != 0 && struck.IsPlayer() {
		sight := &s.predictor.record(tick).input.Sight
		if s.config.Others == Interpolated {
			*sight = s.sightOf(tick, s.viewer.poses[struck.Slot()])
		}
		sight.Mark, event.Kind = uint16(struck.Slot()+1), Struck
		s.foretell(tick, event)
	}
}

type shotCount struct {
	id    sim.ID
	count uint8
	view  uint64
}

// maxTracers keeps a long frame from ending in a fan of them.
const maxTracers = 3

// showTracers gives a Shot for each round that another player fired since the last view. They
// are cosmetic: they follow the drawn aim, with no spread.
func (s *Session) showTracers(o *Other, count uint8) {
	v := &s.viewer
	if !v.focus.drawn {
		return
	}
	last := v.shots[o.ID.Slot()]
	v.shots[o.ID.Slot()] = shotCount{o.ID, count, v.views}
	if last.id != o.ID || last.view != v.views-1 || int8(count-last.count) <= 0 {
		return
	}
	shot := s.tracer(o.ID, s.world.Eye(&sim.Player{Feet: o.Feet, Stance: o.Stance}), geom.Direction(o.Yaw, o.Pitch), o.Weapon.RangeM)
	for range min(count-last.count, maxTracers) {
		s.events.add(shot)
	}
}

func (s *Session) tracer(by sim.ID, from, direction geom.Vec3, reachM float32) Event {
	if hit, ok := s.world.Level().Raycast(from, direction, reachM); ok {
		reachM = hit.DistanceM
	}
	return Event{Kind: Shot, Actor: by, From: from, To: from.AddScaled(direction, reachM)}
}
