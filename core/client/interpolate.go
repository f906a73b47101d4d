package client

import (
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
)

// interpolate fills the view's Others, and adds the Entities that are not predicted.
func (s *Session) interpolate(now time.Duration) {
	v, pictures := &s.viewer, s.snapshots.Pictures()
	at := v.advance(now, pictures)
	older, newer := pictures[at], pictures[min(at+1, len(pictures)-1)]
	v.blend = sim.Sight{}
	if span := newer.Tick.Since(older.Tick); span > 0 {
		v.blend = sim.Sight{Span: uint8(min(span, sim.MaxSightSpan)), Blend: uint8(min(256*v.fraction/float64(span), 255))}
	}

	v.views++
	v.view.Others = v.view.Others[:0]
	later := newer.Others
	for i := range older.Others {
		e := &older.Others[i]
		for len(later) > 0 && later[0].Slot() < e.Slot() {
			later = later[1:]
		}
		if e.Fresh && len(later) > 0 && later[0].Slot() == e.Slot() && later[0].Fresh {
			s.show(e.Slot(), &e.Player, &later[0].Player, v.blend)
		} else {
			s.showSparse(e.Slot(), pictures, at)
		}
	}
	s.showThings(older.Things, newer.Things)
}

func (s *Session) showThings(older, newer []snapshot.Thing) {
	view, t := &s.viewer.view, float32(s.viewer.blend.Blend)/256
	predicted := view.Entities
	for i := range older {
		e := &older[i].Entity
		for len(newer) > 0 && newer[0].Entity.ID.Slot() < e.ID.Slot() {
			newer = newer[1:]
		}
		for len(predicted) > 0 && predicted[0].ID.Slot() < e.ID.Slot() {
			predicted = predicted[1:]
		}
		if len(predicted) > 0 && predicted[0].ID == e.ID || e.Kind == sim.Projectile && (e.Owner == s.predictor.id || e.Timer == 0) {
			continue
		}
		view.Entities = append(view.Entities, *e)
		if shown := &view.Entities[len(view.Entities)-1]; len(newer) > 0 && newer[0].Entity.ID == e.ID {
			shown.Position, shown.Rotation = between(e, &newer[0].Entity, t)
		}
	}
}

// advance moves the drawn moment on, and returns the index of the last picture before it. The
// moment never goes back, nor past the newest picture.
func (v *viewer) advance(now time.Duration, pictures []*snapshot.Picture) (at int) {
	v.clock.steer(now, 0, jumpLater)
	moment := max(v.clock.ticksSince(v.older, now-InterpolationDelay), v.fraction)
	for at+1 < len(pictures) && float64(pictures[at+1].Tick.Since(v.older)) <= moment {
		at++
	}
	v.older, v.fraction = pictures[at].Tick, max(moment-float64(pictures[at].Tick.Since(v.older)), 0)
	if at == len(pictures)-1 {
		v.fraction = 0
	}
	return at
}

// showSparse draws a player that a snapshot left out, from the nearest ones that have it.
func (s *Session) showSparse(slot int, pictures []*snapshot.Picture, at int) {
	from, fromTick := nearestFresh(slot, pictures, at, -1)
	if from == nil {
		return
	}
	to, toTick := nearestFresh(slot, pictures, at+1, +1)
	if to == nil {
		s.show(slot, from, from, sim.Sight{})
		return
	}
	elapsed := float64(pictures[at].Tick.Since(fromTick)) + s.viewer.fraction
	s.show(slot, from, to, sim.Sight{Blend: uint8(min(256*elapsed/float64(toTick.Since(fromTick)), 255))})
}

// nearestFresh searches one way in time, for as long as the player stays relevant.
func nearestFresh(slot int, pictures []*snapshot.Picture, at, step int) (*sim.Player, sim.Tick) {
	for ; at >= 0 && at < len(pictures); at += step {
		e := pictures[at].Find(slot)
		if e == nil {
			break
		}
		if e.Fresh {
			return &e.Player, pictures[at].Tick
		}
	}
	return nil, 0
}

func (s *Session) show(slot int, from, to *sim.Player, blend sim.Sight) {
	if from.Generation != to.Generation || from.Life != to.Life {
		to = from
	}
	t, other := float32(blend.Blend)/256, otherOf(s.world, slot, from)
	other.Figure, other.Velocity, other.Pitch = blend.Between(from.Figure(), to.Figure()), from.Velocity.Lerp(to.Velocity, t), from.Pitch.Lerp(to.Pitch, t)
	// Those who share a predicted vehicle would otherwise trail behind it.
	if other.Vehicle != 0 {
		if ride := s.viewer.view.Entity(other.Vehicle); ride != nil && ride.Kind == sim.Vehicle {
			other.Feet = s.world.SeatOf(ride, other.Seat)
		}
	}
	s.viewer.view.Others = append(s.viewer.view.Others, other)
	s.showTracers(&other, from.Shots)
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
	last := v.shots[o.ID.Slot()]
	v.shots[o.ID.Slot()] = shotCount{o.ID, count, v.views}
	if last.id != o.ID || last.view != v.views-1 || last.count == count {
		return
	}
	from, direction, reach := s.world.Eye(&sim.Player{Feet: o.Feet, Stance: o.Stance}), geom.Direction(o.Yaw, o.Pitch), o.Weapon.RangeM
	if hit, ok := s.world.Level().Raycast(from, direction, reach); ok {
		reach = hit.DistanceM
	}
	for range min(count-last.count, maxTracers) {
		s.events.add(Event{Kind: Shot, Actor: o.ID, From: from, To: from.AddScaled(direction, reach)})
	}
}
