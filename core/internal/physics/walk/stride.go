package walk

import (
	"math"

	"github.com/salient-net/salient/core/internal/physics/collide"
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
			w.nearby.MarkAll(true)
		}
		var walls collide.Planes
		over := w.slide(from, motion, &walls)
		feet, grounded, refused := w.lower(over, snap)
		if refused == none {
			*velocity = walls.Clip(velocity.Flat()).Raised(velocity.Y)
			return feet, grounded
		}
		w.nearby.Mark(refused)
	}
}

// slide moves the capsule level, legs lifted. Whatever it meets acts as an upright wall.
func (w *Walker) slide(feet, motion vec, walls *collide.Planes) vec {
	target := feet.Add(motion)
	for !motion.Within(arrivedM) {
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

// lower puts the lifted legs down at over. It refuses, naming the triangle, when they would land
// on something too high or too steep, or push the head into a ceiling.
func (w *Walker) lower(over vec, snap float64) (feet vec, grounded bool, refused int32) {
	var hit collide.Hit
	rise, ground := w.findGround(over, snap, &hit)
	if ground == none {
		return over, false, none
	}
	feet, w.ground = over.Raised(rise), w.nearby.Owner(ground)
	supported := w.supports(&hit.Contact, feet, over.Y)
	switch {
	case rise > 0:
		if !supported || w.cast(over, vec{Y: rise}, w.step, floorSlopM, &hit) != none {
			return over, false, ground
		}
	case !supported: // a steep face, which may have ground at its foot
		feet, supported = w.fall(feet, -rise-snap, &collide.Planes{})
	case w.leavesLedge(&hit.Contact, over, -rise):
		supported = false
	}
	if !supported {
		return over, false, none
	}
	return feet, true, none
}

// findGround returns the highest triangle under the legs, and how far up from over it puts the
// feet: at most a step, and at least -snap. It sets hit to the touch.
func (w *Walker) findGround(over vec, snap float64, hit *collide.Hit) (rise float64, ground int32) {
	// tieShare lets a cast find a triangle that is level with the best so far, as the lowest index wins.
	const tieShare = 1e-9
	w.nearby.Refence(w.capsule(over, 0))
	suspects := w.nearby.Suspects(w.capsule(over, w.step), vec{Y: -w.step - snap}, floorSlopM)
	// The likeliest goes first, and most often rules out the rest.
	likeliest, least := 0, uint32(math.MaxUint32)
	for i := range suspects {
		if bits := math.Float32bits(suspects[i].Earliest) << 1; bits < least {
			likeliest, least = i, bits
		}
	}
	if likeliest > 0 {
		suspects[0], suspects[likeliest] = suspects[likeliest], suspects[0]
	}
	rise, ground = -snap, none
	for _, suspect := range suspects {
		if float64(float64(suspect.Earliest)*(w.step+snap)) > w.step-rise {
			continue
		}
		t, lift := w.nearby.Triangle(suspect.Index), w.step
		if w.nearby.Marked(suspect.Index) {
			lift = 0
		}
		var touch collide.Hit
		depth := lift + snap
		if t == nil || lift <= rise || !t.Cast(*w.capsule(over, lift), vec{Y: -depth}, floorSlopM, (lift-rise)/depth+tieShare, &touch) {
			continue
		}
		if height := lift - float64(depth*touch.Fraction); height > rise || height == rise && suspect.Index < ground {
			*hit = touch
			rise = height
			ground = suspect.Index
		}
	}
	if math.Abs(rise) < levelM {
		rise = 0
	}
	return rise, ground
}

// fall makes the vertical part of a move, sliding along whatever cannot be stood on.
func (w *Walker) fall(feet vec, rise float64, walls *collide.Planes) (_ vec, grounded bool) {
	// Sliding turns at most half of a motion sideways.
	w.gather(feet, float64(math.Abs(rise)*0.5), math.Abs(rise))
	motion, target := vec{Y: rise}, feet.Raised(rise)
	for !motion.Within(arrivedM) {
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
		// Steep faces that meet in a gentle crease hold a body too; else it could never jump out.
		if rise < 0 && walls.Clip(vec{Y: -1}).Length() < w.slopeSine {
			return feet, true
		}
	}
	return feet, false
}
