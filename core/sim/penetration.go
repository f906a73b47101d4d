package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

// A bullet that penetrates goes straight on from where it comes out, with less strength. A level is only triangles, so
// a body is what lies between a face that the bullet enters and one that faces the other way. Wherever that is not
// clear, as at a face with no back, the bullet stops.

const (
	// maxPasses is how many things a bullet passes through in one tick.
	maxPasses = 4
	// maxFacesInBody is how many faces it may cross within one of them, where bodies overlap.
	maxFacesInBody = 8
	// faceGapM is how near two faces must be to count as one place. It is well above the rounding of a position.
	faceGapM = 0.002
)

// A pass is a bullet's way through one thing.
type pass struct {
	entry, exit contact
	// entity is zero for the level.
	entity ID
	// strength is what the bullet has left afterwards.
	strength float32
}

// A penetration is the passes of one ray, in order. They are found before players are tested, so a ray that hits one
// may not have reached them all.
type penetration struct {
	// strength is what the ray starts with.
	strength float32
	count    int
	passes   [maxPasses]pass
}

// newPenetration returns the next of the tick's penetrations, for which there must be room.
func (w *World) newPenetration(strength float32) *penetration {
	w.penetrations = w.penetrations[:len(w.penetrations)+1]
	p := &w.penetrations[len(w.penetrations)-1]
	p.strength = strength
	p.count = 0
	return p
}

// passesBefore returns the passes that a ray begins before a distance.
func (b *bullet) passesBefore(distanceM float32) []pass {
	if b.penetration == nil {
		return nil
	}
	passes := b.penetration.passes[:b.penetration.count]
	for len(passes) > 0 && passes[len(passes)-1].entry.distanceM >= distanceM {
		passes = passes[:len(passes)-1]
	}
	return passes
}

// passed returns from where a ray is clear of all that it has entered before a distance, and its strength there. It
// has started with the given strength.
func (b *bullet) passed(distanceM, strength float32) (clearM, left float32) {
	passes := b.passesBefore(distanceM)
	if len(passes) == 0 {
		return 0, strength
	}
	last := &passes[len(passes)-1]
	return last.exit.distanceM + faceGapM, last.strength
}

// penetrate takes a ray that has been traced against the level and the entities through all that it can pass.
func (w *World) penetrate(b *bullet) {
	p := b.penetration
	clearM, strength := float32(0), p.strength
	for b.stopped() && p.count < maxPasses {
		next, costM, ok := w.passThrough(b, clearM, float32(strength*b.weapon.PenetrationM))
		strength -= costM / b.weapon.PenetrationM
		if !ok || strength <= 0 || w.isObstructedWithin(b, &next) {
			return
		}
		next.strength = strength
		p.passes[p.count] = next
		p.count++
		clearM = next.exit.distanceM + faceGapM
		b.distanceM = b.rangeM
		b.target = 0
		if rest := b.part(clearM, b.rangeM); rest.rangeM > 0 {
			w.traceObstacles(&rest)
			if rest.stopped() {
				b.distanceM = min(clearM+rest.distanceM, b.rangeM-faceGapM)
				b.target = rest.target
			}
		}
	}
}

// passThrough finds the way through what has stopped a ray, which was clear from clearM on. budgetM and costM are in
// metres of wood.
func (w *World) passThrough(b *bullet, clearM, budgetM float32) (through pass, costM float32, ok bool) {
	if b.target == 0 {
		return w.passThroughLevel(b, clearM, budgetM)
	}
	e := w.seenEntity(b, b.target)
	if e.Kind == Vehicle {
		return pass{}, 0, false
	}
	through = pass{entry: w.entityContact(b, &e), entity: e.ID}
	// The hull is convex, so the exit is where a ray from beyond it comes in.
	body := solid.Place(w.targetOf(&e), e.Pose())
	beyondM := float32(2*body.Hull.RadiusM()) + faceGapM
	backM, normal, hit := body.Raycast(b.at(b.distanceM+beyondM), b.direction.Neg(), beyondM+faceGapM)
	thicknessM := max(beyondM-backM, 0)
	through.exit = contact{b.distanceM + thicknessM, normal, through.entry.surface}
	return through, float32(thicknessM * w.rules.Surfaces[through.entry.surface].Resistance), hit
}

func (w *World) passThroughLevel(b *bullet, clearM, budgetM float32) (through pass, costM float32, ok bool) {
	entry, triangle := w.levelContact(b, clearM)
	if triangle < 0 || triangle >= w.level.MeshTriangleCount() { // a height field has no other side
		return pass{}, 0, false
	}
	through.entry = entry
	surface := &w.rules.Surfaces[entry.surface]
	if surface.SheetM > 0 {
		through.exit = contact{entry.distanceM, entry.normal.Neg(), entry.surface}
		return through, float32(surface.SheetM * surface.Resistance), true
	}

	// Meshes differ in their winding, so the first face says which way one that is entered faces.
	inward := w.facesAlong(triangle, b.direction)
	resistance, atM := float32(0), entry.distanceM
	depth := 0
	for range maxFacesInBody {
		faces, known := w.facesAt(b, atM, triangle, inward)
		depth += faces.depthChange
		resistance = max(resistance, faces.resistance)
		switch {
		case !known || depth <= 0 && atM == entry.distanceM:
			return pass{}, 0, false
		case depth == 0:
			return through, costM, true
		}
		hit, found := w.level.Raycast(b.at(atM+faceGapM), b.direction, (budgetM-costM)/resistance)
		if !found {
			break
		}
		triangle = hit.Triangle
		atM += faceGapM + hit.DistanceM
		through.exit = contact{atM, hit.Normal.Neg(), w.SurfaceOf(triangle)}
		costM += float32((faceGapM + hit.DistanceM) * resistance)
		if costM >= budgetM {
			break
		}
	}
	return pass{}, 0, false
}

func (w *World) facesAlong(triangle int, direction geom.Vec3) bool {
	return w.level.Triangle(triangle).Normal().Dot(direction) > 0
}

// crossedFaces sums up the faces that a ray crosses at one place.
type crossedFaces struct {
	// depthChange is 1 if it enters a body, -1 if it leaves one, and 0 if it does both, as where two bodies touch.
	depthChange int
	// resistance is the greatest of those that it enters.
	resistance float32
}

// facesAt returns the faces that a ray crosses at a distance, where it meets a triangle. inward is what facesAlong says
// of one that is entered. It reports false if one of them is of a height field.
func (w *World) facesAt(b *bullet, distanceM float32, met int, inward bool) (faces crossedFaces, ok bool) {
	from, to := b.at(distanceM-faceGapM), b.at(distanceM+faceGapM)
	var buffer [64]uint32
	var enters, leaves int
	for _, index := range w.level.AppendTriangles(append(buffer[:0], uint32(met)), geom.EmptyBox().With(from).With(to).Grown(faceGapM)) {
		switch triangle := int(index); {
		case triangle != met && !crosses(from, to, w.level.Triangle(triangle)):
		case triangle >= w.level.MeshTriangleCount():
			return faces, false
		case w.facesAlong(triangle, b.direction) == inward:
			enters = 1
			faces.resistance = max(faces.resistance, w.rules.Surfaces[w.SurfaceOf(triangle)].Resistance)
		default:
			leaves = 1
		}
	}
	faces.depthChange = enters - leaves
	return faces, true
}

// crosses reports whether the line between two points goes through a triangle.
func crosses(from, to geom.Vec3, t geom.Triangle) bool {
	along := to.Wide().Sub(from.Wide())
	a := t.A.Wide().Sub(from.Wide())
	b := t.B.Wide().Sub(from.Wide())
	c := t.C.Wide().Sub(from.Wide())
	sides := geom.Vec3d{X: along.Dot(a.Cross(b)), Y: along.Dot(b.Cross(c)), Z: along.Dot(c.Cross(a))}
	if min(sides.X, sides.Y, sides.Z) < 0 && max(sides.X, sides.Y, sides.Z) > 0 {
		return false
	}
	share := a.Dot(b.Cross(c)) / (sides.X + sides.Y + sides.Z)
	return share >= 0 && share <= 1
}

// isObstructedWithin reports whether something else lies inside what a ray would pass through.
func (w *World) isObstructedWithin(b *bullet, through *pass) bool {
	inside := b.part(through.entry.distanceM, through.exit.distanceM-faceGapM)
	inside.skip = through.entity
	switch {
	case through.entity != 0 && w.level.Blocked(inside.from, b.at(through.exit.distanceM+faceGapM+faceGapM)):
		return true
	case inside.rangeM > 0:
		w.traceEntities(&inside)
	}
	return inside.target != 0
}
