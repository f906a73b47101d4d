package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// Hitboxes reach out of the capsule that collides, and a pose that is blended from two snapshots may be
// one that nothing ever had. So either can be beyond a wall. A hit counts only if an unbroken line leads
// to it from a place that the target's body is known to have filled.

// wallOvershootM lengthens such a line, so that rounding cannot hide a wall at its very end.
const wallOvershootM = 0.002

// A wallTest reports whether an entity that isWall meets a ray within a range. The direction is a unit
// vector. With a nil Cover, only the level has walls.
type wallTest func(from, direction geom.Vec3, rangeM float32) bool

// isWall reports whether an entity parts what is on its two sides. A vehicle does not: it has its riders in it.
func (e *Entity) isWall() bool {
	return e.Kind == Mover || e.Kind == Destructible || e.Kind == Buildable
}

// coreHeightM is that of a point over the feet which is deep inside what collides: in every stance, between
// stances, and in a seat.
func (w *World) coreHeightM() float32 { return w.rules.Prone.HeightM - w.rules.Body.RadiusM }

// wallBetween reports whether a wall lies between two points.
func (w *World) wallBetween(from, to geom.Vec3, cover wallTest) bool {
	if from == to {
		return false
	}
	way := to.Sub(from)
	direction, rangeM := way.Unit(), way.Length()+wallOvershootM
	return w.level.Blocked(from, from.AddScaled(direction, rangeM)) || cover != nil && cover(from, direction, rangeM)
}

// connectedToBody reports whether a point of a figure is on its owner's side of every wall. The line goes up the body
// and then out, so that an arm over a windowsill counts.
func (w *World) connectedToBody(point geom.Vec3, figure *Figure, cover wallTest) bool {
	core := figure.Feet.Sub(figure.interpolationOffset).Raised(w.coreHeightM())
	spine := figure.Feet.Raised(max(point.Y-figure.Feet.Y, w.coreHeightM()))
	return !w.wallBetween(core, spine, cover) && !w.wallBetween(spine, point, cover)
}

// riderMuzzle returns where a rider shoots from who sees their vehicle at a pose: the eye of that seat. With a
// wall between there and where they really are, it is their real eye.
func (w *World) riderMuzzle(p *Player, seen *Entity, cover wallTest) geom.Vec3 {
	seated := *p
	seated.Feet = w.SeatOf(seen, p.Seat)
	if w.wallBetween(w.Eye(p), w.Eye(&seated), cover) {
		return w.Eye(p)
	}
	return w.Eye(&seated)
}

// protrudesThroughWall reports whether an entity is a vehicle, and a point at its hull is beyond a wall from its centre.
// A hull may be a centimetre deep in a wall that is thinner than that.
func (w *World) protrudesThroughWall(e *Entity, point geom.Vec3) bool {
	return e.Kind == Vehicle && w.wallBetween(e.Position, point, w.currentWalls)
}

// currentWalls is the Cover of the frame that is being advanced.
func (w *World) currentWalls(from, direction geom.Vec3, rangeM float32) (blocked bool) {
	w.space.EachCrossed(&bvh.Segment{Origin: from, Direction: direction, Limit: rangeM}, func(index int) {
		if !blocked && w.frame.Entities[index].isWall() {
			_, _, blocked = w.space.Solid(index).Raycast(from, direction, rangeM)
		}
	})
	return blocked
}

// rewoundWalls is the Cover of the moment that a clamped sight shows other players in. That holds also for a
// mover which the shooter predicts, or a rising lift would hide those whom it carries.
func (w *World) rewoundWalls(s *ViewTime, from, direction geom.Vec3, rangeM float32) (blocked bool) {
	w.space.EachCrossed(&bvh.Segment{Origin: from, Direction: direction, Limit: rangeM}, func(index int) {
		e := &w.frame.Entities[index]
		if blocked || !e.isWall() || w.frame.spawnedAfter(e.ID, s) {
			return
		}
		body := *w.space.Solid(index)
		if t := findHistory(w.frame.moverHistories, e.ID); t != nil {
			body = w.solidOf(new(w.rewoundMover(e, t, s)))
		}
		_, _, blocked = body.Raycast(from, direction, rangeM)
	})
	return blocked
}

// rewoundBeyondWall reports whether a point of a vehicle, as a clamped sight shows it, is beyond a wall from where
// the vehicle really was.
func (w *World) rewoundBeyondWall(seen *Entity, point geom.Vec3, s *ViewTime) bool {
	cover := func(from, direction geom.Vec3, rangeM float32) bool {
		return w.rewoundWalls(s, from, direction, rangeM)
	}
	if t := findHistory(w.frame.vehicleHistories, seen.ID); t != nil && s.extrapolates() {
		if w.wallBetween(t.samples[w.frame.ringIndex(s.Age-s.Span)].position, seen.Position, cover) {
			return true
		}
	}
	return w.wallBetween(seen.Position, point, cover)
}
