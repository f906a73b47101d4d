package sim

import "github.com/salient-net/salient/core/geom"

// A Round is a bullet to follow, without firing it.
type Round struct {
	// Shooter has it leave their eye, with the range of the weapon that they hold.
	Shooter ID
	// Direction is a unit vector.
	Direction geom.Vec3
	Sight     Sight
}

// AppendShots appends, for each round of a living player, the Shot that it would be in a frame: where
// it stops and in whom, by the same rules and lag compensation as in Advance. It changes nothing.
func (w *World) AppendShots(shots []Event, f *Frame, rounds []Round) []Event {
	oldest := uint8(0)
	for i := range rounds {
		oldest = max(oldest, rounds[i].Sight.Age)
	}
	w.frame, w.previous = f, f
	w.gatherEntities()
	w.gatherCrowd(0, oldest)
	w.widenTracked()
	for i := range rounds {
		r := &rounds[i]
		if p := f.Player(r.Shooter); p != nil && p.Alive() {
			shots = append(shots, Event{})
			shot := &shots[len(shots)-1]
			shot.Actor, shot.From, shot.Direction = r.Shooter, w.Eye(p), r.Direction
			w.hitscan(p, &r.Sight, shot)
		}
	}
	w.frame, w.previous = nil, nil
	return shots
}

// hitscan follows a bullet through the world as the shooter saw it. Other slots are being written
// meanwhile, so of them it reads only the teams, the lives and the trails.
func (w *World) hitscan(shooter *Player, claimed *Sight, shot *Event) {
	f, sight := w.frame, new(*claimed)
	sight.clamp()
	if ride := f.Entity(shooter.Vehicle); ride != nil && ride.Kind == Vehicle {
		// A passenger cannot foresee the driver, so sees and shoots from the seat as it was.
		seen, seated := w.seenEntity(shot.Actor, shooter, ride, sight), *shooter
		seated.Feet = w.SeatOf(&seen, shooter.Seat)
		shot.From = w.Eye(&seated)
	}
	shot.Kind, shot.DistanceM = Shot, w.level.Reach(shot.From, shot.Direction, w.held(shooter).RangeM)
	w.scanEntities(shooter, sight, shot)
	if mark := int(sight.Mark) - 1; mark >= 0 && mark < len(f.trails) && w.scanPlayer(shooter, sight, shot, mark) {
		return
	}
	if !sight.extrapolates() {
		w.eachTarget(shooter.Team, shot.From, shot.Direction, shot.DistanceM, func(slot int) { w.scanPlayer(shooter, sight, shot, slot) })
		return
	}
	for slot := range f.trails {
		w.scanPlayer(shooter, sight, shot, slot)
	}
}

// scanPlayer reports whether a player stops a bullet short of where it had got to. Ties go to the
// lowest slot.
func (w *World) scanPlayer(shooter *Player, sight *Sight, shot *Event, slot int) bool {
	f := w.frame
	if target := &f.Players[slot]; slot >= len(f.trails) || !target.Alive() || target == shooter || !w.Hostile(shooter.Team, target.Team) {
		return false
	}
	figure, there := f.seenAt(slot, sight)
	if !there {
		return false
	}
	distance, zone, hit := w.RayPlayer(shot.From, shot.Direction, figure)
	tied := distance == shot.DistanceM && shot.Target.IsPlayer() && slot < shot.Target.Slot()
	if hit = hit && (distance < shot.DistanceM || tied); hit {
		shot.DistanceM, shot.Target, shot.Zone = distance, f.ID(slot), zone
	}
	return hit
}

// scanEntities stops a bullet at the nearest solid. Ties go to the level, then to the lowest slot.
func (w *World) scanEntities(shooter *Player, sight *Sight, shot *Event) {
	f, rangeM := w.frame, shot.DistanceM
	w.space.EachAlong(shot.From, shot.Direction, rangeM, func(index int) { w.scanEntity(shooter, sight, shot, rangeM, index) })
	if !sight.extrapolates() {
		return
	}
	// What has moved may have been anywhere.
	for i := range f.ruts {
		w.scanEntity(shooter, sight, shot, rangeM, f.indexOf(f.ruts[i].id))
	}
	for i := range f.phases {
		w.scanEntity(shooter, sight, shot, rangeM, f.indexOf(f.phases[i].id))
	}
}

func (w *World) scanEntity(shooter *Player, sight *Sight, shot *Event, rangeM float32, index int) {
	if index < 0 {
		return
	}
	f := w.frame
	e, body := &f.Entities[index], w.space.Solid(index)
	if e.ID == shooter.Vehicle || e.Owner != shot.Actor && f.unborn(e.ID, sight) {
		return
	}
	if trackOf(f.ruts, e.ID) != nil || trackOf(f.phases, e.ID) != nil {
		seen := w.seenEntity(shot.Actor, shooter, e, sight)
		body = new(w.solidOf(&seen))
	}
	distance, _, hit := body.Raycast(shot.From, shot.Direction, rangeM)
	if hit && (distance < shot.DistanceM || distance == shot.DistanceM && e.ID.Slot() < shot.Target.Slot()) {
		shot.DistanceM, shot.Target = distance, e.ID
	}
}
