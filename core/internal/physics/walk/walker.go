// Package walk is the character controller: it moves an upright capsule through a collision space. It knows only
// geometry, and nothing of inputs, speeds or players.
//
// A move has a horizontal part and a vertical part. The horizontal part lifts the capsule's legs by the step height,
// slides what is left along walls, and then lowers the legs to find the ground. So floors, seams, ramps and stairs
// never touch the sliding shape, and cannot slow or deflect it.
package walk

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/collide"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

const (
	// SkinM is kept between the capsule and the level. Thinner, and slop and rounding would put
	// the capsule inside walls; thicker, and it would not fit through gaps that it should.
	SkinM = 0.005
	// A horizontal motion may sink into the skin by wallSlopM, and each move starts no deeper than restM. A vertical
	// one may sink by floorSlopM, which must be more, or a fall along a wall would land on its seams. The difference is
	// the slowest approach, per tick, that climbs a step.
	wallSlopM  = 0.00025
	restM      = 0.0003
	floorSlopM = collide.SlopM
	// roundingM is the margin round the gathered triangles.
	roundingM = 0.005
	// stepSlackM lets a step of exactly the step height pass despite rounding.
	stepSlackM = 0.002
)

type vec = collide.Vec

// A Shape is a capsule's size and what it can walk on.
type Shape struct {
	// HeightM is at least twice RadiusM plus StepM.
	RadiusM, HeightM, StepM float32
	// SlopeLimit is the steepest ground; anything steeper is a wall.
	SlopeLimit geom.Angle
}

// A Body is the state that a move changes.
type Body struct {
	Feet, Velocity geom.Vec3
	Grounded       bool
	// Ground is set by a move that ends Grounded: the solid underfoot, or solid.None.
	Ground int
}

// A Walker holds the scratch space of a move, and nothing that one move passes to the next. The
// zero value is ready, for one goroutine at a time.
type Walker struct {
	space *solid.Space
	// origin is where the feet started. Every other point is relative to it.
	origin                 vec
	radius, length, step   float64
	slopeSine, slopeCosine float64
	slopeLimit             geom.Angle

	// nearby has the triangles within the box gathered. A triangle is marked once stepDown has rejected it, and the
	// legs are then not lifted over it.
	nearby      solid.Probe
	gathered    geom.Box
	hasGathered bool
	// ground is the owner of the last triangle that held the feet.
	ground int
}

// none is a triangle index that means no triangle.
const none = -1

// Move advances a body by its velocity, and removes the part of the velocity that collisions blocked.
func (w *Walker) Move(space *solid.Space, shape Shape, body *Body, seconds float32) {
	w.begin(space, shape, body.Feet)
	velocity := body.Velocity.Wide()
	motion := velocity.Scale(float64(seconds))
	reach := motion.Flat().Length()

	// In the air, this usually gathers enough triangles for the vertical move too.
	w.gather(vec{}, reach+float64(math.Abs(motion.Y)*0.5), w.step)
	feet := w.depenetrate(reach)
	grounded := false
	switch {
	case body.Grounded:
		feet, grounded = w.moveHorizontally(feet, motion.Flat(), w.step, &velocity)
	case reach > 0:
		feet, grounded = w.moveHorizontally(feet, motion.Flat(), 0, &velocity)
		grounded = grounded && motion.Y <= 0
	}
	if !body.Grounded && !grounded {
		var walls collide.Planes
		feet, grounded = w.moveVertically(feet, motion.Y, &walls)
		velocity = deflect(velocity, &walls)
	}
	if grounded {
		velocity.Y = 0
	}
	body.Feet = w.origin.Add(feet).Narrow()
	body.Velocity = velocity.Narrow()
	body.Grounded = grounded
	body.Ground = w.ground
}

// Depenetrate returns the nearest position to feet at which a body overlaps nothing. If there is none nearby, the body
// still overlaps at the result.
func (w *Walker) Depenetrate(space *solid.Space, shape Shape, feet geom.Vec3) geom.Vec3 {
	w.begin(space, shape, feet)
	w.gather(vec{}, 0, w.step)
	return w.origin.Add(w.depenetrate(0)).Narrow()
}

func (w *Walker) begin(space *solid.Space, shape Shape, feet geom.Vec3) {
	w.space = space
	w.origin = feet.Wide()
	w.ground = solid.None
	w.hasGathered = false
	w.radius = float64(shape.RadiusM) + SkinM
	w.length = float64(shape.HeightM) - float64(shape.RadiusM) - float64(shape.RadiusM)
	w.step = float64(shape.StepM) + stepSlackM
	if shape.SlopeLimit != w.slopeLimit || w.slopeCosine == 0 {
		sine, cosine := shape.SlopeLimit.SinCos()
		// The slack makes a slope built at exactly the limit walkable despite rounding.
		w.slopeLimit = shape.SlopeLimit
		w.slopeSine = float64(sine) + 1e-3
		w.slopeCosine = float64(cosine) - 1e-3
	}
}

// capsule returns the body with its skin, standing at feet, with the legs drawn up by lift.
func (w *Walker) capsule(feet vec, lift float64) *collide.Capsule {
	return &collide.Capsule{Base: feet.Raised(w.radius + lift), Length: w.length - lift, Radius: w.radius}
}

// gather collects what the capsule could touch within the given distances of feet.
func (w *Walker) gather(feet vec, sideways, vertical float64) {
	side := w.radius + sideways
	at := w.origin.Add(feet)
	low := at.Sub(vec{X: side, Y: vertical, Z: side}).Narrow()
	high := at.Add(vec{X: side, Y: w.radius + w.length + w.radius + vertical, Z: side}).Narrow()
	margin := geom.V(roundingM, roundingM, roundingM)
	have := &w.gathered
	if w.hasGathered && have.Min.Min(low.AddScaled(margin, -0.5)) == have.Min && have.Max.Max(high.AddScaled(margin, 0.5)) == have.Max {
		w.nearby.MarkAll(false)
		w.nearby.Recenter(w.capsule(feet, 0))
		return
	}
	have.Min = low.Sub(margin)
	have.Max = high.Add(margin)
	w.hasGathered = true
	w.nearby.Gather(w.space, have, solid.None, w.origin.Narrow(), w.capsule(feet, 0))
}

// cast sweeps the capsule, sets hit to its first contact, and returns that triangle or none. The legs are lifted for
// all but the marked triangles.
func (w *Walker) cast(feet, motion vec, lift, slop float64, hit *collide.Hit) int32 {
	hit.Fraction = 1
	first, lifted := int32(none), w.capsule(feet, lift)
	for _, candidate := range w.nearby.Candidates(lifted, motion, slop) {
		if float64(candidate.Earliest) >= hit.Fraction {
			continue
		}
		c := lifted
		if w.nearby.Marked(candidate.Index) {
			c = w.capsule(feet, 0)
		}
		if t := w.nearby.Triangle(candidate.Index); t != nil && t.Cast(*c, motion, slop, hit.Fraction, hit) {
			first = candidate.Index
		}
	}
	return first
}

// depenetrate returns the nearest position to the origin at which the capsule overlaps nothing, and to which it can go
// straight. It leaves the triangles gathered for a horizontal move of the given reach from there.
func (w *Walker) depenetrate(reach float64) (feet vec) {
	var planes collide.Planes
	for {
		normal, offset, found := w.deepestOverlap(feet)
		if !found && !feet.Within(roundingM/2) {
			normal, offset, found = w.firstObstacle(feet)
			w.gather(feet, reach, w.step)
		}
		if !found {
			return feet
		}
		room := planes.Add(normal, offset)
		free, ok := planes.Nearest(vec{})
		// With no free position nearby the capsule stays where it is, as leaving one obstacle would enter another. It
		// can still walk out, since only going deeper is a hit.
		if !room || !ok || free.Length() > w.radius+w.length {
			w.gather(vec{}, reach, w.step)
			return vec{}
		}
		feet = free
		if !feet.Within(roundingM / 2) {
			w.gather(feet, reach, w.step)
		}
	}
}

// deepestOverlap returns the plane that keeps the feet out of what the capsule is deepest in.
func (w *Walker) deepestOverlap(feet vec) (normal vec, offset float64, found bool) {
	const embeddedM = restM + 1e-6
	c := w.capsule(feet, 0)
	deepest := collide.Contact{Gap: -embeddedM}
	for _, candidate := range w.nearby.Candidates(c, vec{}, embeddedM) {
		if t := w.nearby.Triangle(candidate.Index); t != nil && t.PlaneGap(*c) < deepest.Gap {
			if contact := t.Contact(*c); contact.Gap < deepest.Gap {
				deepest = contact
			}
		}
	}
	if deepest.Gap == -embeddedM {
		return vec{}, 0, false
	}
	return deepest.Normal, deepest.Normal.Dot(feet) - deepest.Gap - restM, true
}

// firstObstacle returns the plane that stops the feet at the first triangle between the origin and feet. Without it,
// depenetration from one thing could push the capsule through a thin wall.
func (w *Walker) firstObstacle(feet vec) (normal vec, offset float64, found bool) {
	w.gather(vec{}, feet.Flat().Length(), math.Abs(feet.Y))
	var hit collide.Hit
	if w.cast(vec{}, feet, 0, floorSlopM, &hit) == none {
		return vec{}, 0, false
	}
	return hit.Normal, hit.Normal.Dot(feet.Scale(hit.Fraction)), true
}

// deflect turns a velocity along the walls of a fall, but never makes it rise faster: that would
// let a run at a steep slope climb it.
func deflect(velocity vec, walls *collide.Planes) vec {
	clipped := walls.Clip(velocity)
	clipped.Y = min(clipped.Y, max(velocity.Y, 0))
	return clipped
}
