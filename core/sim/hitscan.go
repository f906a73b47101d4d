package sim

import "github.com/salient-net/salient/core/geom"

// hitscan follows a bullet through the world as the shooter saw it. Other slots are being written
// meanwhile, so of them it reads only the teams, the lives and the trails.
func (w *World) hitscan(shooter *Player, sight Sight, shot *Event) {
	f := w.frame
	if ride := f.Entity(shooter.Vehicle); ride != nil && ride.Kind == Vehicle {
		// A passenger cannot foresee the driver, so sees and shoots from the seat as it was.
		seen, seated := w.seenEntity(shot.Actor, shooter, ride, sight), *shooter
		seated.Feet = w.SeatOf(&seen, shooter.Seat)
		shot.From = w.Eye(&seated)
	}
	shot.Kind, shot.DistanceM = Shot, w.held(shooter).RangeM
	if hit, ok := w.level.Raycast(shot.From, shot.Direction, shot.DistanceM); ok {
		shot.DistanceM = hit.DistanceM
	}
	w.scanEntities(shooter, sight, shot)
	if mark := int(sight.Mark) - 1; mark >= 0 && mark < len(f.trails) && w.scanPlayer(shooter, sight, shot, mark) {
		return
	}
	for slot := range f.trails {
		w.scanPlayer(shooter, sight, shot, slot)
	}
}

// scanPlayer reports whether a player stops a bullet short of where it had got to.
func (w *World) scanPlayer(shooter *Player, sight Sight, shot *Event, slot int) bool {
	f := w.frame
	if target := &f.Players[slot]; !target.Alive() || target == shooter || !w.Hostile(shooter.Team, target.Team) {
		return false
	}
	figure, there := f.seenAt(slot, sight)
	if !there {
		return false
	}
	distance, zone, hit := w.RayPlayer(shot.From, shot.Direction, figure)
	if hit = hit && distance < shot.DistanceM; hit {
		shot.DistanceM, shot.Target, shot.Zone = distance, f.ID(slot), zone
	}
	return hit
}

// scanEntities stops a bullet at the nearest solid. Ties go to the level, then to the lowest slot.
func (w *World) scanEntities(shooter *Player, sight Sight, shot *Event) {
	f, rangeM := w.frame, shot.DistanceM
	try := func(e *Entity) {
		if e == nil || e.ID == shooter.Vehicle || e.Owner != shot.Actor && f.unborn(e.ID, sight) {
			return
		}
		seen := w.seenEntity(shot.Actor, shooter, e, sight)
		distance, hit := w.RayEntity(shot.From, shot.Direction, rangeM, &seen)
		if hit && (distance < shot.DistanceM || distance == shot.DistanceM && e.ID.Slot() < shot.Target.Slot()) {
			shot.DistanceM, shot.Target = distance, e.ID
		}
	}
	const roundingM = 0.01
	path := geom.EmptyBox().With(shot.From).With(shot.From.AddScaled(shot.Direction, rangeM))
	w.space.Each(path.Grown(roundingM), func(index int) {
		if body := &w.space.Solids[index]; body.Hull.Near(body.Pose.Origin, shot.From, shot.Direction, rangeM) {
			try(&f.Entities[index])
		}
	})
	// What has moved may have been anywhere.
	for i := range f.ruts {
		try(f.Entity(f.ruts[i].id))
	}
	for i := range f.phases {
		try(f.Entity(f.phases[i].id))
	}
}
