package walk

import (
	"math"

	"github.com/salient-net/salient/core/internal/physics/collide"
)

const (
	// maxRejections is how many triangles stepDown may reject one by one, before every triangle counts as a wall.
	maxRejections = 3
	// minRiseM is the height change below which the body is not moved, so that its position at rest stays
	// bit-identical.
	minRiseM = 1e-4
	// minMotionM is the remaining motion below which a move stops.
	minMotionM = 1e-7
)

// moveHorizontally makes the horizontal part of a move, following the ground up by a step and down by snap. If the legs
// land on a triangle that they cannot climb, that triangle becomes a wall and the move is tried again.
func (w *Walker) moveHorizontally(from, motion vec, snap float64, velocity *vec) (feet vec, grounded bool) {
	for attempt := 0; ; attempt++ {
		if attempt == maxRejections { // the last attempt climbs nothing, so it cannot be rejected
			w.nearby.MarkAll(true)
		}
		var walls collide.Planes
		lifted := w.slide(from, motion, &walls)
		feet, grounded, rejected := w.stepDown(lifted, snap)
		if rejected == none {
			*velocity = walls.Clip(velocity.Flat()).Raised(velocity.Y)
			return feet, grounded
		}
		w.nearby.Mark(rejected)
	}
}

// slide moves the capsule horizontally, with its legs lifted. Whatever it meets acts as an upright wall.
func (w *Walker) slide(feet, motion vec, walls *collide.Planes) vec {
	target := feet.Add(motion)
	for !motion.Within(minMotionM) {
		var hit collide.Hit
		first := w.cast(feet, motion, w.step, wallSlopM, &hit)
		feet = feet.AddScaled(motion, hit.Fraction)
		if first == none {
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

// stepDown lowers the lifted legs to the ground. It rejects the move, and returns the triangle, if they would land on
// something too high or too steep, or push the head into a ceiling.
func (w *Walker) stepDown(lifted vec, snap float64) (feet vec, grounded bool, rejected int32) {
	var hit collide.Hit
	rise, ground := w.findGround(lifted, snap, &hit)
	if ground == none {
		return lifted, false, none
	}
	feet, w.ground = lifted.Raised(rise), w.nearby.Owner(ground)
	supported := w.supports(&hit.Contact, feet, lifted.Y)
	switch {
	case rise > 0:
		if !supported || w.cast(lifted, vec{Y: rise}, w.step, floorSlopM, &hit) != none {
			return lifted, false, ground
		}
	case !supported: // a steep face, which may have ground at its foot
		feet, supported = w.moveVertically(feet, -rise-snap, &collide.Planes{})
	case w.leavesLedge(&hit.Contact, lifted, -rise):
		supported = false
	}
	if !supported {
		return lifted, false, none
	}
	return feet, true, none
}

// findGround returns the highest triangle under the legs, and how far it raises the feet: at most a step, and at least
// -snap. It sets hit to the contact.
func (w *Walker) findGround(lifted vec, snap float64, hit *collide.Hit) (rise float64, ground int32) {
	// tieMargin lets a cast find a triangle that is level with the best so far, as the lowest index wins.
	const tieMargin = 1e-9
	w.nearby.Recenter(w.capsule(lifted, 0))
	candidates := w.nearby.Candidates(w.capsule(lifted, w.step), vec{Y: -w.step - snap}, floorSlopM)
	// The likeliest triangle is tested first, as it usually rules out the rest.
	likeliest, least := 0, uint32(math.MaxUint32)
	for i := range candidates {
		if bits := math.Float32bits(candidates[i].Earliest) << 1; bits < least {
			likeliest, least = i, bits
		}
	}
	if likeliest > 0 {
		candidates[0], candidates[likeliest] = candidates[likeliest], candidates[0]
	}
	rise, ground = -snap, none
	for _, candidate := range candidates {
		if float64(float64(candidate.Earliest)*(w.step+snap)) > w.step-rise {
			continue
		}
		t, lift := w.nearby.Triangle(candidate.Index), w.step
		if w.nearby.Marked(candidate.Index) {
			lift = 0
		}
		var touch collide.Hit
		depth := lift + snap
		if t == nil || lift <= rise || !t.Cast(*w.capsule(lifted, lift), vec{Y: -depth}, floorSlopM, (lift-rise)/depth+tieMargin, &touch) {
			continue
		}
		if height := lift - float64(depth*touch.Fraction); height > rise || height == rise && candidate.Index < ground {
			*hit = touch
			rise = height
			ground = candidate.Index
		}
	}
	if math.Abs(rise) < minRiseM {
		rise = 0
	}
	return rise, ground
}

// moveVertically makes the vertical part of a move, sliding along whatever cannot be stood on.
func (w *Walker) moveVertically(feet vec, rise float64, walls *collide.Planes) (_ vec, grounded bool) {
	// Sliding turns at most half of a motion sideways.
	w.gather(feet, float64(math.Abs(rise)*0.5), math.Abs(rise))
	motion, target := vec{Y: rise}, feet.Raised(rise)
	for !motion.Within(minMotionM) {
		var hit collide.Hit
		first := w.cast(feet, motion, 0, floorSlopM, &hit)
		feet = feet.AddScaled(motion, hit.Fraction)
		if first == none {
			break
		}
		w.ground = w.nearby.Owner(first)
		if rise < 0 && w.supports(&hit.Contact, feet, feet.Y) {
			return feet, true
		}
		motion = redirect(walls, hit.Normal, feet, target)
		// Two steep faces that meet in a gentle crease count as ground. Otherwise a body could never jump out of it.
		if rise < 0 && walls.Clip(vec{Y: -1}).Length() < w.slopeSine {
			return feet, true
		}
	}
	return feet, false
}
