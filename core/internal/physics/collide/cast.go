package collide

const (
	// SlopM is the deepest that a cast may be told to graze a triangle. Callers keep a thicker skin.
	SlopM = 0.0005

	// touchM is the gap at which conservative advancement counts as a contact.
	touchM = 1e-6
	// headOnSineSquared is the squared sine of the shallowest approach that is sure to sink deeper than SlopM, even
	// into the rounded end of the thinnest capsule.
	headOnSineSquared = 0.04
	// maxAdvances limits the iterations of a cast. It is several times what a grazing approach needs.
	maxAdvances = 32
)

// A Hit is the first touch of a moving capsule.
type Hit struct {
	Contact
	// Fraction is the part of the motion before the touch.
	Fraction float64
}

// Cast moves c by motion and reports whether it hits t before the fraction limit. Sinking in
// by less than slop is no hit, or a capsule would catch on each seam of the wall it slides along.
// One that starts deeper hits only by going deeper still.
//
// The gap is a convex function of the fraction, so following its tangent never overshoots, and a
// tangent that ends clear proves a miss.
func (t *Triangle) Cast(c Capsule, motion Vec, slop, limit float64, hit *Hit) bool {
	normal, end, near, _ := t.facing(c)
	if gap := near - c.Radius; gap > -slop {
		closing := -normal.Dot(motion)
		if gap-closing > -slop || gap > 0 && gap >= float64(closing*limit) {
			return false
		}
		if gap > 0 && float64(closing*closing) > float64(headOnSineSquared*motion.Dot(motion)) { // the common case: the capsule hits the face, not an edge
			fraction := gap / closing
			end = end.AddScaled(motion, fraction)
			if t.containsProjection(end) {
				hit.Point = end.AddScaled(normal, -c.Radius)
				hit.Normal = normal
				hit.Gap = 0
				hit.OnFace = true
				hit.Fraction = fraction
				return true
			}
		}
	}
	start := c.Base
	fraction := 0.0
	floor := -slop
	var touch Hit
	touched := false
	for range maxAdvances {
		contact := t.Contact(c)
		if fraction == 0 && contact.Gap < floor+touchM {
			floor = contact.Gap - touchM
		}
		closing := -contact.Normal.Dot(motion)
		if contact.Gap-float64(closing*(1-fraction)) >= floor {
			return false
		}
		if !touched {
			touch = Hit{contact, fraction}
			touched = contact.Gap <= touchM
		}
		target := 0.0
		if touched {
			// A shallow touch is a hit only if the capsule would go on to sink past the slop.
			if contact.Gap <= floor+2*touchM || float64(closing*closing) > float64(headOnSineSquared*motion.Dot(motion)) {
				break
			}
			target = floor
		}
		fraction += (contact.Gap - target) / closing
		if !touched && fraction >= limit {
			return false
		}
		c.Base = start.AddScaled(motion, fraction)
	}
	if touch.Fraction >= limit {
		return false
	}
	*hit = touch
	return true
}
