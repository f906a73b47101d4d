package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

const (
	// buildGapM is the gap between a builder and what they build.
	buildGapM = 0.7
	// groundToleranceM is how far uneven ground may rise into a buildable.
	groundToleranceM = 0.3
)

func (w *World) newBuildable(variant uint8, ground geom.Vec3, yaw geom.Angle) Entity {
	r := &w.rules.Buildables[variant]
	e := Entity{
		Kind: Buildable, Variant: variant, Health: uint16(r.Health), Timer: ticksIn(r.LifetimeS),
		Position: ground.Raised(float32(r.SizeM.Y / 2)), Rotation: geom.YawQuat(yaw),
	}
	e.putToRest()
	return e
}

// buildAccessPoint returns the point that the builder must be able to reach, which prevents building through a wall. It
// is under the buildable's centre, just above uneven ground. For a buildable that is thinner than a player and is no
// spawn point, it is enough that the capsule could touch its far side.
func (w *World) buildAccessPoint(e *Entity) (feet geom.Vec3) {
	r, pose := &w.rules.Buildables[e.Variant], e.Pose()
	feet.Y = groundToleranceM - float32(r.SizeM.Y/2)
	if !r.Spawns {
		feet.Z = max(w.rules.Body.RadiusM-float32(r.SizeM.Z/2), 0)
	}
	return pose.World(feet)
}

// build puts a buildable in front of a player, if the ground there is walkable level geometry, free, and reachable.
func (w *World) build(id ID, p *Player, variant uint8) {
	body, r := &w.rules.Body, &w.rules.Buildables[variant]
	eye := w.Eye(p)
	over := eye.AddScaled(geom.Direction(p.Yaw, 0), body.RadiusM+buildGapM+float32(r.SizeM.Z/2))
	ground, found := w.space.Raycast(over, geom.V(0, -1, 0), eye.Y-p.Feet.Y+1, solid.None)
	_, flattest := geom.Degrees(body.SlopeLimitDeg).SinCos()
	if !found || ground.Owner != solid.None || ground.Normal.Y < flattest || p.Vehicle != 0 || !w.hasEntityCapacity() {
		return
	}
	e := w.newBuildable(variant, over.Raised(-ground.DistanceM), p.Yaw)
	e.Owner = id
	e.Team = p.Team
	if !w.isPlacementFree(w.solidOf(&e), solid.None) || !w.canGoTo(w.space, p, w.buildAccessPoint(&e), solid.None) {
		return
	}
	w.consumeAmmo(p)
	w.removeOldestOverLimit(&e, r.Limit)
	w.pendingSpawns = append(w.pendingSpawns, e)
	w.events = append(w.events, Event{Kind: Built, Actor: id, From: e.Position})
}

// isPlacementFree reports whether a new solid would overlap no player, no solid but the one at index skip, and none of
// the level but the ground under it.
func (w *World) isPlacementFree(body solid.Solid, skip int) bool {
	f, s := w.frame, &w.scratch[0]
	for slot := range f.Players {
		if p := &f.Players[slot]; p.Alive() && s.probe.Overlaps(&body, w.Capsule(p)) {
			return false
		}
	}
	for i := range w.pendingSpawns {
		if other := w.solidOf(&w.pendingSpawns[i]); other.Hull != nil && other.Bounds.Overlaps(body.Bounds) {
			return false
		}
	}
	body.Pose.Origin.Y += groundToleranceM
	lifted := solid.Place(body.Hull, body.Pose)
	for _, face := range s.probe.Faces(w.space, lifted.Bounds, skip) {
		w.vehicleSolver.contacts = lifted.AppendContacts(w.vehicleSolver.contacts[:0], face)
		if len(w.vehicleSolver.contacts) > 0 {
			return false
		}
	}
	return true
}

// removeOldestOverLimit makes way for a new buildable if its owner already has as many of that variant as the limit.
func (w *World) removeOldestOverLimit(spawned *Entity, limit int) {
	var maxAge *Entity
	for i := range w.frame.Entities {
		if e := &w.frame.Entities[i]; e.Kind == Buildable && e.Variant == spawned.Variant && e.Owner == spawned.Owner {
			limit--
			if maxAge == nil || e.Timer < maxAge.Timer {
				maxAge = e
			}
		}
	}
	if limit <= 0 && !w.frame.partial {
		w.remove(maxAge)
	}
}

// SpawnBeside finds a free spawn position beside an entity, such as a built spawn point, with no wall in between. The
// entity must be of the frame that was last advanced. The search starts in the direction turn.
func (w *World) SpawnBeside(e *Entity, turn geom.Angle) (feet geom.Vec3, ok bool) {
	const tries = 8
	own, body := solid.None, w.solidOf(e)
	if body.Hull == nil {
		return feet, false
	}
	w.space.Each(&geom.Box{Min: e.Position, Max: e.Position}, func(index int) {
		if w.space.Solid(index).Pose.Origin == e.Position && (own == solid.None || index < own) {
			own = index
		}
	})
	distance := body.Hull.Bounds.Max.Flat().Length() + w.rules.Body.RadiusM + 0.5
	from := e.Position.Raised(body.Hull.Bounds.Min.Y + groundToleranceM)
	for i := range geom.Angle(tries) {
		spot := from.AddScaled(geom.Direction(turn+i*(1<<16/tries), 0), distance)
		feet, ok = w.findExit(own, from, spot, Standing)
		if ok && w.space.Blocked(feet.Raised(0.1), feet.Raised(-0.5), solid.None) {
			return feet, true
		}
	}
	return feet, false
}
