package walk

import (
	"math"

	"github.com/salient-net/salient/core/internal/collide"
)

const (
	// strideAttempts is how many triangles the legs may refuse one by one, plus a last attempt
	// that refuses all.
	strideAttempts = 4
	// levelM is a change of height too small to make, so that a body at rest keeps its bits.
	levelM = 1e-4
	// arrivedM is a remaining motion too small to make.
	arrivedM = 1e-7
)

// stride makes the level part of a move, following the ground up by a step and down by snap.
func (w *Walker) stride(from, motion vec, snap float64, velocity *vec) (feet vec, grounded bool) {
	for attempt := range strideAttempts {
		if attempt == strideAttempts-1 {
			for i := range w.nearby {
				w.nearby[i].tall = true
			}
		}
		var walls collide.Planes
		over := w.slide(from, motion, &walls)
		feet, grounded, refused := w.lower(over, snap, motion.Length())
		if refused == nil {
			*velocity = walls.Clip(velocity.Flat()).Raised(velocity.Y)
			return feet, grounded
		}
		refused.tall = true
	}
	*velocity = vec{Y: velocity.Y}
	return from, snap > 0
}

// slide moves the capsule level, legs lifted. Whatever it meets acts as an upright wall.
func (w *Walker) slide(feet, motion vec, walls *collide.Planes) vec {
	target := feet.Add(motion)
	for !motion.Within(arrivedM) {
		hit, first := w.cast(feet, motion, w.step, 0)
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
func (w *Walker) lower(over vec, snap, travelled float64) (feet vec, grounded bool, refused *obstacle) {
	depth := w.step + snap
	hit, ground := w.cast(over, vec{Y: -depth}, w.step, w.step)
	if ground == nil {
		return over, false, nil
	}
	rise := w.step - float64(depth*hit.Fraction)
	if math.Abs(rise) < levelM {
		rise = 0
	}
	feet = over.Raised(rise)
	if rise > 0 {
		if _, ceiling := w.cast(over, vec{Y: rise}, w.step, w.step); ceiling != nil {
			return over, false, ground
		}
	}
	switch {
	case w.supports(hit.Contact, feet, over.Y):
		if w.leavesLedge(hit.Contact, over, -rise, travelled) {
			return over, false, nil
		}
		return feet, true, nil
	case rise > 0 && !ground.tall:
		return over, false, ground
	}
	// The legs are on a steep face that the body did not climb. There may be ground at its foot.
	if below, found := w.fall(feet, -rise-snap, &collide.Planes{}); found || rise > 0 {
		return below, found, nil
	}
	return over, false, nil
}

// fall makes the vertical part of a move, sliding along whatever cannot be stood on.
func (w *Walker) fall(feet vec, rise float64, walls *collide.Planes) (_ vec, grounded bool) {
	// Sliding turns at most half of a motion sideways.
	w.gather(feet, float64(math.Abs(rise)*0.5), math.Abs(rise))
	motion, target := vec{Y: rise}, feet.Raised(rise)
	for !motion.Within(arrivedM) {
		hit, first := w.cast(feet, motion, 0, 0)
		feet = feet.AddScaled(motion, hit.Fraction)
		if first == nil {
			break
		}
		if rise < 0 && w.supports(hit.Contact, feet, feet.Y) {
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
