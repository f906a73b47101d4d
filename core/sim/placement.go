package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

// groundToleranceM is how far uneven ground may rise into something that is placed on it.
const groundToleranceM = 0.3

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

// SpawnBeside finds a free spawn position beside an entity, such as a built spawn point, with no wall in between. The
// entity must be of the frame that was last advanced. The search starts in the direction turn.
func (w *World) SpawnBeside(e *Entity, turn geom.Angle) (feet geom.Vec3, ok bool) {
	const tries = 8
	own, hull := solid.None, w.shapeOf(e)
	if hull == nil {
		return feet, false
	}
	w.space.Each(&geom.Box{Min: e.Position, Max: e.Position}, func(index int) {
		if w.space.Solid(index).Pose.Origin == e.Position && (own == solid.None || index < own) {
			own = index
		}
	})
	distance := hull.Bounds.Max.Flat().Length() + w.rules.Body.RadiusM + 0.5
	from := e.Position.Raised(hull.Bounds.Min.Y + groundToleranceM)
	for i := range geom.Angle(tries) {
		spot := from.AddScaled(geom.Direction(turn+i*(1<<16/tries), 0), distance)
		feet, ok = w.findExit(own, from, spot, Standing)
		if ok && w.space.Blocked(feet.Raised(0.1), feet.Raised(-0.5), solid.None) {
			return feet, true
		}
	}
	return feet, false
}
