package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/solid"
)

// A shoved is where a player will be if the solid that is moving may.
type shoved struct {
	slot int
	feet geom.Vec3
}

// shove moves an entity's solid to the entity's pose. It carries those who stand on it, and pushes
// aside those in its way. If anyone would have nowhere to go it changes nothing, and reports false.
// Either way w.shoved then lists who was in the way.
func (w *World) shove(index int, from *solid.Solid) bool {
	f, s := w.frame, &w.scratch[0]
	e, to := &f.Entities[index], w.solidOf(&f.Entities[index])
	w.space.Move(index, &to)
	w.shoved = w.shoved[:0]
	near, free := from.Bounds.Union(to.Bounds).Grown(w.rules.Body.RadiusM+0.1), true
	near.Min.Y -= w.rules.Stand.HeightM
	for _, slot := range w.crowd.near(s, &near) {
		p := &f.Players[slot]
		if near.Nearest(p.Feet) != p.Feet || !p.Alive() || p.Vehicle != 0 {
			continue
		}
		c, riding := w.Capsule(p), p.Carrier == e.ID
		if !riding && !s.probe.Overlaps(&to, c) {
			continue
		}
		// Someone who is only in the way is carried too, if pushing is not enough.
		carried := to.Pose.World(from.Pose.Local(p.Feet))
		starts, fits := [2]geom.Vec3{p.Feet, carried}, false
		if riding {
			starts = [2]geom.Vec3{carried, p.Feet}
		}
		for i := 0; i < len(starts) && !fits; i++ {
			c.Feet = s.walker.Separate(w.space, w.shape(p), starts[i])
			fits = s.probe.Fits(w.space, c) && !w.space.Blocked(p.Feet.Raised(c.RadiusM), c.Feet.Raised(c.RadiusM), index)
		}
		w.shoved, free = append(w.shoved, shoved{int(slot), c.Feet}), free && fits
	}
	if !free {
		w.space.Move(index, from)
		return false
	}
	for _, moved := range w.shoved {
		f.Players[moved.slot].Feet = moved.feet
		w.crowd.places[moved.slot].include(&f.Players[moved.slot])
		w.file(moved.slot)
	}
	return true
}

// carrierVelocity is what a player takes along on leaving a carrier.
func (w *World) carrierVelocity(space *solid.Space, carrier ID) geom.Vec3 {
	if carrier == 0 || space == w.bare {
		return geom.Vec3{}
	}
	switch e := w.frame.Entity(carrier); {
	case e == nil:
		return geom.Vec3{}
	case e.Kind == Mover:
		return w.moverVelocity(e)
	default:
		return e.Velocity
	}
}

// wake has the vehicles near a box look again at what holds them up.
func (w *World) wake(box geom.Box) {
	const marginM = 8 // more than a hull and its suspension reach from the centre
	box = box.Grown(marginM)
	for i := range w.frame.Entities {
		if e := &w.frame.Entities[i]; e.Kind == Vehicle && e.Resting && box.Nearest(e.Position) == e.Position {
			e.rouse()
		}
	}
}
