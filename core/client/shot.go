package client

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// showShot tests a predicted bullet against the last view, as the server will.
func (s *Session) showShot(tick sim.Tick, shot sim.Event) {
	predicted := s.predictor.history.Newest()
	view := &s.viewer.view
	local := s.predictor.player(predicted)
	from := shot.From
	if ride := view.Entity(local.Vehicle); ride != nil && s.config.Others == Interpolated {
		from = sim.Internal.RiderMuzzle(s.world, local, ride, s.drawnCover)
	}
	reach := s.world.Weapon(local).RangeM
	struck := sim.ID(0)
	zone := sim.Torso
	if hit, ok := s.world.Level().Raycast(from, shot.Direction, reach); ok {
		reach = hit.DistanceM
	}
	for i := range view.Entities {
		e := &view.Entities[i]
		if e.ID == local.Vehicle {
			continue
		}
		// What is predicted has moved on with the shooter since it was drawn.
		if sim.Internal.IsPredicted(s.world, local, e) && predicted.Entity(e.ID) != nil {
			e = predicted.Entity(e.ID)
		}
		if distance, hit := s.world.RayEntity(from, shot.Direction, reach, e); hit && distance < reach {
			reach, struck = distance, e.ID
		}
	}
	for i := range view.Others {
		if o := &view.Others[i]; o.Alive && s.world.Hostile(local.Team, o.Team) {
			if distance, part, hit := s.rayOther(from, shot.Direction, o); hit && distance < reach {
				reach = distance
				struck = o.ID
				zone = part
			}
		}
	}
	s.stats.Shots++
	event := Event{Kind: Shot, Target: struck, Zone: zone, From: from, To: from.AddScaled(shot.Direction, reach)}
	s.foretell(tick, event)
	if struck != 0 && struck.IsPlayer() {
		sight := &s.predictor.record(tick).input.ViewTime
		if s.config.Others == Interpolated {
			*sight = s.sightOf(tick, s.viewer.poses[struck.Slot()])
		}
		sight.ClaimedTarget = uint16(struck.Slot() + 1)
		event.Kind = PredictedHit
		s.foretell(tick, event)
	}
}

// rayOther tests a ray against a player of the last view, behind the walls of the moment that they are drawn in.
func (s *Session) rayOther(from, direction geom.Vec3, o *Other) (distanceM float32, zone sim.Zone, hit bool) {
	cover := func(from, direction geom.Vec3, rangeM float32) bool {
		if s.config.Others == Predicted {
			return s.drawnCover(from, direction, rangeM)
		}
		return s.snapshotCover(s.viewer.poses[o.ID.Slot()], from, direction, rangeM)
	}
	return sim.Internal.RayPlayerBehind(s.world, cover, from, direction, o.Figure)
}

// drawnCover is the sim.Cover of the last view.
func (s *Session) drawnCover(from, direction geom.Vec3, rangeM float32) bool {
	for i := range s.viewer.view.Entities {
		if e := &s.viewer.view.Entities[i]; sim.Internal.IsWall(e) {
			if _, hit := s.world.RayEntity(from, direction, rangeM, e); hit {
				return true
			}
		}
	}
	return false
}

// snapshotCover is the sim.Cover of a blend of two snapshots.
func (s *Session) snapshotCover(drawn pose, from, direction geom.Vec3, rangeM float32) bool {
	older, later := s.snapshots.Snapshot(drawn.older), s.snapshots.Snapshot(drawn.older.Add(int(drawn.blend.Span)))
	if older == nil || later == nil {
		return s.drawnCover(from, direction, rangeM)
	}
	newer := later.Entities
	for i := range older.Entities {
		e := older.Entities[i].State
		if !sim.Internal.IsWall(&e) {
			continue
		}
		for len(newer) > 0 && newer[0].State.ID.Slot() < e.ID.Slot() {
			newer = newer[1:]
		}
		if len(newer) > 0 && newer[0].State.ID == e.ID {
			e = drawn.blend.Posed(&e, &newer[0].State)
		}
		if _, hit := s.world.RayEntity(from, direction, rangeM, &e); hit {
			return true
		}
	}
	return false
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
	shot := s.tracer(o.ID, s.world.Eye(&sim.Player{Feet: o.Feet, Stance: o.Stance}), geom.Direction(o.Yaw-o.BodyTurn, o.Pitch), o.Weapon.RangeM)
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
