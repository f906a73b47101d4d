package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/level"
)

// A vehicle collides with its hull and with the body of each rider. Impulses and a push out of its contacts
// settle most collisions. What is here makes sure of the rest: a move that would end deep in a wall, or take
// a rider through one, is not made.

const (
	// maxDepthM is how deep in a wall a move may leave a vehicle. It must be well over restingDepthM, or
	// vehicles would catch on what they scrape.
	maxDepthM = 0.01
	// riderSkinM is kept round a rider. It covers maxDepthM, and the grid that a resting vehicle is put on.
	riderSkinM = 0.03
	// smallPushM is a push that cannot take a vehicle to maxDepthM in something that it did not touch.
	smallPushM = 0.004
	// centerRadiusM is a sphere round a vehicle's centre, which the rules keep well inside the hull.
	centerRadiusM = 0.05
)

// riderLiftM is how much of a rider's legs does not collide, so that they do not scrape the ground under a low
// seat. What is left holds the eye, the core and the smallest body.
func (w *World) riderLiftM() float32 {
	r := &w.rules
	return max(min(w.coreHeightM()-r.Body.RadiusM, r.Crouch.HeightM-r.Prone.HeightM, r.Crouch.EyeHeightM-handRadiusM), 0)
}

// riderBody returns what collides of the rider in a seat. It stays upright however the vehicle lies, as the
// eye and the hitboxes do.
func (w *World) riderBody(vehicle *geom.Pose, seat geom.Vec3) level.Capsule {
	liftM := w.riderLiftM()
	return level.Capsule{Feet: vehicle.World(seat).Raised(liftM), RadiusM: w.rules.Body.RadiusM, HeightM: w.rules.Crouch.HeightM - liftM}
}

// riderBounds holds the riders of a vehicle at a pose.
func (w *World) riderBounds(e *Entity, pose *geom.Pose) geom.Box {
	box := geom.EmptyBox()
	for i, seat := range w.vehicles[e.Variant].Seats {
		if e.Seats>>i&1 != 0 {
			box = box.Union(w.riderBody(pose, seat).Bounds().Grown(riderSkinM))
		}
	}
	return box
}

// riderReach returns how far out of any hull a rider can be.
func (w *World) riderReach() (reachM float32) {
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

// wallsIn returns the faces in a box, but for those of vehicles.
func (w *World) wallsIn(box geom.Box, skip int) *solid.Obstacles {
	s := &w.scratch[0]
	s.obstacles.Reset(box.Center())
	for _, face := range s.probe.Faces(w.space, box, skip) {
		if !w.isVehicle(face.Owner) {
			s.obstacles.Add(face)
		}
	}
	return &s.obstacles
}

// findContacts lists where the vehicle at an index would touch something, at a pose.
func (c *vehicleSolver) findContacts(w *World, index int, pose *geom.Pose) {
	e := &w.frame.Entities[index]
	v := &w.vehicles[e.Variant]
	body := solid.Place(v.hull, *pose)
	c.contacts = c.contacts[:0]
	for _, face := range w.scratch[0].probe.Faces(w.space, body.Bounds, index) {
		c.contacts = body.AppendContacts(c.contacts, face)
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
			c.contacts = walls.AppendContacts(c.contacts, rider, pose.Turn(seat))
		}
	}
}

// keepWallContacts drops the contacts with other vehicles, which can give way.
func (c *vehicleSolver) keepWallContacts(w *World) {
	c.contacts = slices.DeleteFunc(c.contacts, func(contact solid.Contact) bool { return w.isVehicle(contact.Owner) })
}

// depthAfter returns what a move would leave of the deepest contact.
func (c *vehicleSolver) depthAfter(move geom.Vec3) (depthM float32) {
	for i := range c.contacts {
		depthM = max(depthM, c.contacts[i].DepthM-c.contacts[i].Normal.Dot(move))
	}
	return depthM
}

// wallDepth returns how deep in a wall the vehicle at an index would be, at a pose.
func (c *vehicleSolver) wallDepth(w *World, index int, pose *geom.Pose) float32 {
	c.findContacts(w, index, pose)
	c.keepWallContacts(w)
	return c.depthAfter(geom.Vec3{})
}

// separate moves a vehicle out of the contacts that have been found, and returns how deep in a wall it still is.
// If that led into a wall, or there was no way out of all, it tries again with the walls alone.
func (c *vehicleSolver) separate(w *World, index int) (depthM float32) {
	e := &w.frame.Entities[index]
	for range 2 {
		out := c.depenetration()
		e.Position = e.Position.Add(out)
		depthM = c.depthAfter(out)
		if depthM > maxDepthM || !out.Within(smallPushM) {
			depthM = c.wallDepth(w, index, new(e.Pose()))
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
		if e.Seats>>i&1 != 0 && walls.Stop(w.riderBody(from, seat), to.World(seat).Sub(from.World(seat))) {
			return true
		}
	}
	center := level.Capsule{Feet: from.Origin.Raised(-centerRadiusM), RadiusM: centerRadiusM}
	return touched && walls.Stop(center, to.Origin.Sub(from.Origin))
}

// finishStep moves a vehicle that has come from a pose out of its contacts, and reports whether it may stay
// there. One that was already deep in a wall, as a command can place it, may go anywhere but deeper.
func (c *vehicleSolver) finishStep(w *World, index int, from *geom.Pose) bool {
	touched := len(c.contacts) > 0
	depthM := c.separate(w, index)
	if depthM > maxDepthM && depthM > c.wallDepth(w, index, from) {
		return false
	}
	return !w.crossedWall(index, from, touched)
}

// depthIn returns how deep the vehicle at an index is in another solid.
func (c *vehicleSolver) depthIn(w *World, index, other int) float32 {
	c.findContacts(w, index, &w.space.Solid(index).Pose)
	c.contacts = slices.DeleteFunc(c.contacts, func(contact solid.Contact) bool { return contact.Owner != other })
	return c.depthAfter(geom.Vec3{})
}

// displaceVehicles wakes the vehicles near the mover at an index, which is leaving from, and pushes aside those
// in its way. It reports false if one has nowhere to go. The mover's solid stays where it was.
func (w *World) displaceVehicles(mover int, from *solid.Solid) bool {
	to := w.solidOf(&w.frame.Entities[mover])
	w.nearVehicles = w.nearVehicles[:0]
	w.space.Each(new(to.Bounds.Grown(max(w.riderReachM, 1))), func(index int) {
		if w.isVehicle(index) {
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

// depenetrateVehicle moves the vehicle at an index out of what it is in, if it and the players round it have the room.
func (w *World) depenetrateVehicle(index int) bool {
	e, from := &w.frame.Entities[index], *w.space.Solid(index)
	w.vehicleSolver.findContacts(w, index, &from.Pose)
	if w.vehicleSolver.separate(w, index) <= maxDepthM && !w.crossedWall(index, &from.Pose, true) && w.moveSolid(index, &from) {
		return true
	}
	e.Position = from.Pose.Origin
	return false
}
