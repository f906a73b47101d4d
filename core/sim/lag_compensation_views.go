package sim

// A projectile, and a rider's muzzle, are part of the prediction, so both sides need the same poses for them. The
// server takes those from the pose histories, and a client rebuilds them from its snapshots.

// predictedScene returns what the player in a slot saw in this tick, in their own client's prediction, or nil.
func (w *World) predictedScene(slot int) *DrawnScene {
	if !w.frame.partial || slot != 0 || w.sceneSource == nil {
		return nil
	}
	a := &w.actions[slot]
	a.usedViewTime = true
	if viewTime := a.input.ViewTime.Clamped(); viewTime.Age > 0 {
		return w.sceneSource(w.frame.Tick, viewTime)
	}
	return nil
}

// seenVehicle returns the vehicle of the player in a slot at the pose that they saw, or nil. A passenger cannot predict
// the driver, so they see the vehicle in the past. The result is kept in seen.
func (w *World) seenVehicle(slot int, seen *Entity) *Entity {
	p, a := &w.frame.Players[slot], &w.actions[slot]
	vehicle := w.frame.Entity(p.Vehicle)
	if vehicle == nil || vehicle.Kind != Vehicle {
		return nil
	}
	id := w.frame.ID(slot)
	*seen = w.rewoundEntity(id, p, vehicle, new(a.input.ViewTime.Clamped()))
	if w.isPredicted(id, p, vehicle) {
		return seen
	}
	if scene := w.predictedScene(slot); scene != nil {
		if drawn := (&Frame{Entities: scene.Entities}).Entity(vehicle.ID); drawn != nil {
			seen.Position = drawn.Position
			seen.Rotation = drawn.Rotation
		}
	}
	return seen
}
