package walk

import (
	"math"

	"github.com/salient-net/salient/core/internal/collide"
)

const (
	// refusals is how many triangles the legs may refuse one by one, before they refuse all.
	refusals = 3
	// levelM is a change of height too small to make, so that a body at rest keeps its bits.
	levelM = 1e-4
	// arrivedM is a remaining motion too small to make.
	arrivedM = 1e-7
)

// stride makes the level part of a move, following the ground up by a step and down by snap.
func (w *Walker) stride(from, motion vec, snap float64, velocity *vec) (feet vec, grounded bool) {
	for attempt := 0; ; attempt++ {
		if attempt == refusals { // with nothing to climb, this attempt cannot be refused
			for i := range w.nearby {
				w.nearby[i].tall = true
			}
		}
		var walls collide.Planes
		over := w.slide(from, motion, &walls)
		feet, grounded, refused := w.lower(over, snap)
		if refused == nil {
			*velocity = walls.Clip(velocity.Flat()).Raised(velocity.Y)
			return feet, grounded
		}
		refused.tall = true
	}
}

// slide moves the capsule level, legs lifted. Whatever it meets acts as an upright wall.
func (w *Walker) slide(feet, motion vec, walls *collide.Planes) vec {
	target := feet.Add(motion)
	for !motion.Within(arrivedM) {
		hit, first := w.cast(feet, motion, w.step, wallSlopM)
		feet = feet.AddScaled(motion, hit.Fraction)
		if first == nil {
			break
		}
		motion = redirect(walls, hit.Normal.Flat().Unit(), feet, target)
	}
	return feet
}

// redirect adds a wall through feet, and returns the motion that is left towards target.
func redirect(walls *collide.Planes, normal, feet, target vec) vec {
	if !walls.Add(normal, normal.Dot(feet)) {
		return vec{}
	}
	goal, ok := walls.Nearest(target)
	if !ok {
		return vec{}
	}
	return goal.Sub(feet)
}

// lower puts the lifted legs down at over. It refuses, naming the triangle, when they would land
// on something too high or too steep, or push the head into a ceiling.
func (w *Walker) lower(over vec, snap float64) (feet vec, grounded bool, refused *obstacle) {
	contact, rise, ground := w.findGround(over, snap)
	if ground == nil {
		return over, false, nil
	}
	feet, w.ground = over.Raised(rise), ground.owner
	supported := w.supports(contact, feet, over.Y)
	switch {
	case rise > 0:
		if _, ceiling := w.cast(over, vec{Y: rise}, w.step, floorSlopM); ceiling != nil || !supported {
			return over, false, ground
		}
	case !supported: // a steep face, which may have ground at its foot
		feet, supported = w.fall(feet, -rise-snap, &collide.Planes{})
	case w.leavesLedge(contact, over, -rise):
		supported = false
	}
	if !supported {
		return over, false, nil
	}
	return feet, true, nil
}

// findGround returns the highest triangle under the legs, and how far up from over it puts the
// feet: at most a step, and at least -snap.
func (w *Walker) findGround(over vec, snap float64) (contact collide.Contact, rise float64, ground *obstacle) {
	rise = -snap
	for i := range w.nearby {
		o, lift := &w.nearby[i], w.step
		if o.tall {
			lift = 0
		}
		var hit collide.Hit
		depth := lift + snap
		if lift > rise && o.Cast(w.capsule(over, lift), vec{Y: -depth}, floorSlopM, (lift-rise)/depth, &hit) {
			contact, rise, ground = hit.Contact, lift-float64(depth*hit.Fraction), o
		}
	}
	if math.Abs(rise) < levelM {
		rise = 0
	}
	return contact, rise, ground
}

// fall makes the vertical part of a move, sliding along whatever cannot be stood on.
func (w *Walker) fall(feet vec, rise float64, walls *collide.Planes) (_ vec, grounded bool) {
	// Sliding turns at most half of a motion sideways.
	w.gather(feet, float64(math.Abs(rise)*0.5), math.Abs(rise))
	motion, target := vec{Y: rise}, feet.Raised(rise)
	for !motion.Within(arrivedM) {
		hit, first := w.cast(feet, motion, 0, floorSlopM)
		feet = feet.AddScaled(motion, hit.Fraction)
		if first == nil {
			break
		}
		if w.ground = first.owner; rise < 0 && w.supports(hit.Contact, feet, feet.Y) {
			return feet, true
		}
		motion = redirect(walls, hit.Normal, feet, target)
		// Steep faces that meet in a gentle crease hold a body too; else it could never jump out.
		if rise < 0 && walls.Clip(vec{Y: -1}).Length() < w.slopeSine {
			return feet, true
		}
	}
	return feet, false
}
