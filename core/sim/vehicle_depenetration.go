package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/level"
)

// A vehicle collides with its hull and with a capsule for each rider. Impulses and depenetration resolve most
// collisions. This file handles the rest: it rejects any move that would end deep in a wall, or take a rider through
// one.

const (
	// maxDepthM is how deep in a wall a move may leave a vehicle. It must be well over restingDepthM, or
	// vehicles would catch on what they scrape.
	maxDepthM = 0.01
	// riderSkinM is the margin round a rider's capsule. It covers maxDepthM, and the quantization of a resting vehicle.
	riderSkinM = 0.03
	// smallPushM is a depenetration so small that it cannot take a vehicle maxDepthM into a wall that it did not touch.
	smallPushM = 0.004
	// centerRadiusM is a sphere round a vehicle's centre, which the rules keep well inside the hull.
	centerRadiusM = 0.05
)

// riderLiftM is how much of a rider's legs does not collide, so that they do not scrape the ground under a low seat.
// The rest of the capsule still holds the eye, the point at coreHeightM, and a prone capsule.
func (w *World) riderLiftM() float32 {
	r := &w.rules
	return max(min(w.coreHeightM()-r.Body.RadiusM, r.Crouch.HeightM-r.Prone.HeightM, r.Crouch.EyeHeightM-handRadiusM), 0)
}

// riderBody returns the capsule of the rider in a seat. It stays upright however the vehicle is tilted, as the eye and
// the hitboxes do.
func (w *World) riderBody(vehicle *geom.Pose, seat geom.Vec3) level.Capsule {
	liftM := w.riderLiftM()
	return level.Capsule{Feet: vehicle.World(seat).Raised(liftM), RadiusM: w.rules.Body.RadiusM, HeightM: w.rules.Crouch.HeightM - liftM}
}

// riderBounds returns a box round the riders of a vehicle at a pose.
func (w *World) riderBounds(e *Entity, pose *geom.Pose) geom.Box {
	box := geom.EmptyBox()
	for i, seat := range w.vehicles[e.Variant].Seats {
		if e.Seats>>i&1 != 0 {
			box = box.Union(w.riderBody(pose, seat).Bounds().Grown(riderSkinM))
		}
	}
	return box
}

// maxRiderReachM returns how far out of any hull a rider can be.
func (w *World) maxRiderReachM() (reachM float32) {
	for i := range w.vehicles {
		for _, seat := range w.vehicles[i].Seats {
			reachM = max(reachM, w.vehicles[i].hull.Bounds.Nearest(seat).Sub(seat).Length())
		}
	}
	return reachM + w.rules.Crouch.HeightM + riderSkinM
}

func (w *World) isVehicle(owner int) bool {
	return owner != solid.None && w.frame.Entities[owner].Kind == Vehicle
}

// isMobile reports whether the solid at an index is a vehicle that can give way. A fixed one counts as a wall.
func (w *World) isMobile(owner int) bool {
	return w.isVehicle(owner) && !w.vehicles[w.frame.Entities[owner].Variant].Fixed
}

// wallsIn returns the faces in a box, except those of mobile vehicles.
func (w *World) wallsIn(box geom.Box, skip int) *solid.Obstacles {
	s := &w.scratch[0]
	s.obstacles.Reset(box.Center())
	for _, face := range s.probe.Faces(w.space, box, skip) {
		if !w.isMobile(face.Owner) {
			s.obstacles.Add(face)
		}
	}
	return &s.obstacles
}

// findContacts lists where the vehicle at an index would touch something, at a pose.
func (s *vehicleSolver) findContacts(w *World, index int, pose *geom.Pose) {
	e := &w.frame.Entities[index]
	v := &w.vehicles[e.Variant]
	body := solid.Place(v.hull, *pose)
	s.contacts = s.contacts[:0]
	for _, face := range w.scratch[0].probe.Faces(w.space, body.Bounds, index) {
		s.contacts = body.AppendContacts(s.contacts, face)
	}
	if e.Seats == 0 {
		return
	}
	walls := w.wallsIn(w.riderBounds(e, pose), index)
	for i, seat := range v.Seats {
		if e.Seats>>i&1 != 0 && !walls.Empty() {
			rider := w.riderBody(pose, seat)
			rider.Feet.Y -= riderSkinM
			rider.RadiusM += riderSkinM
			rider.HeightM += 2 * riderSkinM
			s.contacts = walls.AppendContacts(s.contacts, rider, pose.Turn(seat))
		}
	}
}

// keepWallContacts drops the contacts with other vehicles, which can give way.
func (s *vehicleSolver) keepWallContacts(w *World) {
	s.contacts = slices.DeleteFunc(s.contacts, func(contact solid.Contact) bool { return w.isMobile(contact.Owner) })
}

// depthAfter returns the depth of the deepest contact after a move.
func (s *vehicleSolver) depthAfter(move geom.Vec3) (depthM float32) {
	for i := range s.contacts {
		depthM = max(depthM, s.contacts[i].DepthM-s.contacts[i].Normal.Dot(move))
	}
	return depthM
}

// wallDepth returns how deep in a wall the vehicle at an index would be, at a pose.
func (s *vehicleSolver) wallDepth(w *World, index int, pose *geom.Pose) float32 {
	s.findContacts(w, index, pose)
	s.keepWallContacts(w)
	return s.depthAfter(geom.Vec3{})
}

// depenetrate moves a vehicle out of the contacts that have been found, and returns how deep in a wall it still is. If
// that led into a wall, or could not resolve every contact, it tries again with the walls alone.
func (s *vehicleSolver) depenetrate(w *World, index int) (depthM float32) {
	e := &w.frame.Entities[index]
	for range 2 {
		out := s.depenetration()
		e.Position = e.Position.Add(out)
		depthM = s.depthAfter(out)
		if depthM > maxDepthM || !out.Within(smallPushM) {
			depthM = s.wallDepth(w, index, new(e.Pose()))
		}
		if depthM <= maxDepthM {
			break
		}
	}
	return depthM
}

// crossedWall reports whether a rider, or the centre of the vehicle at an index, would have entered a wall on the
// way from a pose. The centre can only if the hull has touched something.
func (w *World) crossedWall(index int, from *geom.Pose, touched bool) bool {
	e := &w.frame.Entities[index]
	if !touched && e.Seats == 0 {
		return false
	}
	to := e.Pose()
	box := w.riderBounds(e, from).Union(w.riderBounds(e, &to))
	if touched {
		box = box.Union(geom.EmptyBox().With(from.Origin).With(to.Origin).Grown(centerRadiusM))
	}
	walls := w.wallsIn(box, index)
	if walls.Empty() {
		return false
	}
	for i, seat := range w.vehicles[e.Variant].Seats {
		if e.Seats>>i&1 != 0 && walls.Blocks(w.riderBody(from, seat), to.World(seat).Sub(from.World(seat))) {
			return true
		}
	}
	center := level.Capsule{Feet: from.Origin.Raised(-centerRadiusM), RadiusM: centerRadiusM}
	return touched && walls.Blocks(center, to.Origin.Sub(from.Origin))
}

// finishSubstep depenetrates a vehicle that has moved from a pose, and reports whether the move is allowed. A vehicle
// that was already deep in a wall, where a command can put it, may move anywhere but deeper.
func (s *vehicleSolver) finishSubstep(w *World, index int, from *geom.Pose) bool {
	touched := len(s.contacts) > 0
	depthM := s.depenetrate(w, index)
	if depthM > maxDepthM && depthM > s.wallDepth(w, index, from) {
		return false
	}
	return !w.crossedWall(index, from, touched)
}

// depthIn returns how deep the vehicle at an index is in another solid.
func (s *vehicleSolver) depthIn(w *World, index, other int) float32 {
	s.findContacts(w, index, &w.space.Solid(index).Pose)
	s.contacts = slices.DeleteFunc(s.contacts, func(contact solid.Contact) bool { return contact.Owner != other })
	return s.depthAfter(geom.Vec3{})
}

// displaceVehicles wakes the vehicles near the mover at an index, and pushes aside those in the way of its new pose. It
// reports false if one would be crushed. It leaves the mover's solid at the old pose, from.
func (w *World) displaceVehicles(mover int, from *solid.Solid) bool {
	to := w.solidOf(&w.frame.Entities[mover])
	w.nearVehicles = w.nearVehicles[:0]
	w.space.Each(new(to.Bounds.Grown(max(w.riderReachM, 1))), func(index int) {
		if w.isMobile(index) {
			w.nearVehicles = append(w.nearVehicles, index)
		}
	})
	slices.Sort(w.nearVehicles)
	for _, index := range w.nearVehicles {
		w.frame.Entities[index].wake()
		allowedM := max(w.vehicleSolver.depthIn(w, index, mover), maxDepthM)
		w.space.Move(mover, &to)
		free := w.vehicleSolver.depthIn(w, index, mover) <= allowedM || w.depenetrateVehicle(index)
		w.space.Move(mover, from)
		if !free {
			return false
		}
	}
	return true
}

// depenetrateVehicle moves the vehicle at an index out of what it overlaps, if it and the players round it have room.
func (w *World) depenetrateVehicle(index int) bool {
	e, from := &w.frame.Entities[index], *w.space.Solid(index)
	w.vehicleSolver.findContacts(w, index, &from.Pose)
	if w.vehicleSolver.depenetrate(w, index) <= maxDepthM && !w.crossedWall(index, &from.Pose, true) && w.moveSolid(index, &from) {
		return true
	}
	e.Position = from.Pose.Origin
	return false
}
