package interest

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
)

const (
	// How many hidden projectiles and structures one snapshot looks for. More take turns.
	projectileGlances = 12
	structureGlances  = 2
	// besideM is how near a known player must be to what they threw or built, to give it away.
	besideM = 12
	// scopeHoldTicks is how long what only a scope reaches is kept, as fetching it again costs.
	scopeHoldTicks = 5 * sim.TickRate
	// What is settled is surveyed in one of surveyRounds snapshots, or of scopeRounds through a scope,
	// and after a move of surveyM. So it may come that much late into range, or earshot.
	surveyRounds, scopeRounds = 8, 2
	surveyM                   = 4
)

// things is an observer's memory of entities.
type things struct {
	// scopedUntil is when what is listed must be in range again.
	scopedUntil int64
	scopeRangeM float32

	surveyed     bool
	surveyedFrom geom.Vec3
	// Of the hidden projectiles, one in stride gets a glance.
	hidden, stride int
	// spotted is the slots of the structures that the last Update found, and glancedAt the last that it tried.
	spotted   []int
	glancedAt int
	// unfound is the hidden structures that were in range at the last survey.
	listed, unfound snapshot.Set
}

func (o *Observer) chooseEntities(interest *snapshot.Interest, s *Scene, f *field) {
	period := surveyRounds
	if f.scopeRangeM > 0 {
		o.scopedUntil, o.scopeRangeM, period = s.now+scopeHoldTicks, f.scopeRangeM, scopeRounds
	}
	keptM := f.keptM
	if s.now < o.scopedUntil {
		keptM = max(keptM, o.scopeRangeM)
	}
	o.listed.Keep(&s.alive)
	o.spotted = o.spotted[:0]
	o.followLively(s, f, keptM)
	if !o.surveyed || (int(o.round)+o.slot/snapshot.Interval)%period == 0 || !f.eye.Sub(o.surveyedFrom).Within(surveyM) {
		o.survey(s, f, keptM)
	}
	o.glanceAtStructures(s)
	interest.Entities, interest.Eye = &o.listed, f.eye
}

func (o *Observer) followLively(s *Scene, f *field, keptM float32) {
	o.hidden, o.stride = 0, o.hidden/projectileGlances+1
	for _, index := range s.lively {
		e := &s.frame.Entities[index]
		distance, along := f.locate(e.Position)
		var relevant bool
		if e.Kind == sim.Vehicle && e.Seats != 0 { // it gives its crew away, so goes with them
			relevant = distance <= keptM+SlackM && o.knowsCrew(s, e.ID)
		} else {
			relevant = distance <= keptM && o.Knows(e.ID) || f.reaches(distance, along) && o.finds(s, e, distance)
		}
		if relevant {
			o.listed.Add(e.ID.Slot())
		} else {
			o.listed.Remove(e.ID.Slot())
		}
	}
}

func (o *Observer) knowsCrew(s *Scene, vehicle sim.ID) bool {
	for _, rider := range s.riders {
		if rider.vehicle == vehicle && (rider.slot == o.slot || o.knows(rider.slot)) {
			return true
		}
	}
	return false
}

func (o *Observer) survey(s *Scene, f *field, keptM float32) {
	o.surveyed, o.surveyedFrom = true, f.eye
	o.unfound.Clear()
	team := uint8(1) << s.team(o.slot)
	for i := range s.settled {
		at := &s.settled[i]
		slot := int(at.slot)
		switch distance, along := f.locate(at.position); {
		case distance > keptM:
			o.listed.Remove(slot)
		case !f.reaches(distance, along):
		case at.hiddenFrom&team == 0:
			o.listed.Add(slot)
		case o.isPlain(s, &s.frame.Entities[s.lot(slot).index], distance):
			o.spot(slot)
		default:
			o.unfound.Add(slot)
		}
	}
}

// finds reports whether the observer learns of a lively entity that is in range.
func (o *Observer) finds(s *Scene, e *sim.Entity, distanceM float32) bool {
	const aheadS = 0.2
	switch {
	case hiddenFrom(e, s.lot(e.ID.Slot()))>>s.team(o.slot)&1 == 0:
		return true
	case e.Kind == sim.Projectile:
		if o.isPlain(s, e, distanceM) {
			return true
		}
		o.hidden++
		return (o.hidden+int(o.round))%o.stride == 0 && (s.sees(o.slot, e.Position) ||
			!e.Resting && s.sees(o.slot, s.reach(e.Position, e.Velocity.Unit(), e.Velocity.Length()*aheadS)))
	case o.isPlain(s, e, distanceM):
		o.spot(e.ID.Slot())
		return true
	}
	o.unfound.Add(e.ID.Slot())
	return false
}

// isPlain reports whether something hidden needs no line of sight.
func (o *Observer) isPlain(s *Scene, e *sim.Entity, distanceM float32) bool {
	if distanceM <= s.rules.FootstepsM {
		return true
	}
	return o.Knows(e.Owner) && s.frame.Player(e.Owner) != nil && s.frame.Player(e.Owner).Feet.Sub(e.Position).Within(besideM)
}

func (o *Observer) glanceAtStructures(s *Scene) {
	o.unfound.Keep(&s.alive)
	for glance := range structureGlances {
		slot, ok := o.unfound.After(o.glancedAt)
		if !ok || glance > 0 && slot == o.glancedAt {
			return
		}
		o.glancedAt = slot
		switch e := &s.frame.Entities[s.lot(slot).index]; {
		case e.Kind != sim.Buildable || o.listed.Has(slot):
			o.unfound.Remove(slot)
		case s.sees(o.slot, e.Position.Raised(s.world.Bounds(e).Max.Y)):
			o.spot(slot)
		}
	}
}

func (o *Observer) spot(slot int) {
	o.unfound.Remove(slot)
	o.listed.Add(slot)
	o.spotted = append(o.spotted, slot)
}
