package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// Hitboxes reach out of the collision capsule, and an interpolated pose may be one that the target never had. So either
// can stick through a wall. To prevent such hits, a hit counts only if an unobstructed line leads to it from a point
// that was certainly inside the target's body.

// wallOvershootM lengthens such a line, so that rounding cannot hide a wall at its very end.
const wallOvershootM = 0.002

// A wallTest reports whether a ray along a unit direction meets, within a range, an entity that is a wall. With a nil
// wallTest, only the level has walls.
type wallTest func(from, direction geom.Vec3, rangeM float32) bool

// coreHeightM is the height over the feet of a point that is deep inside the collision capsule in every stance, between
// stances, and in a seat.
func (w *World) coreHeightM() float32 { return w.rules.Prone.HeightM - w.rules.Body.RadiusM }

// wallBetween reports whether a wall lies between two points.
func (w *World) wallBetween(from, to geom.Vec3, walls wallTest) bool {
	if from == to {
		return false
	}
	offset := to.Sub(from)
	direction, rangeM := offset.Unit(), offset.Length()+wallOvershootM
	return w.level.Blocked(from, from.AddScaled(direction, rangeM)) || walls != nil && walls(from, direction, rangeM)
}

// connectedToBody reports whether a point on a hitbox is on the same side of every wall as the player's body. The line
// goes up the body and then out, so that an arm over a windowsill counts.
func (w *World) connectedToBody(point geom.Vec3, figure *Figure, walls wallTest) bool {
	core := figure.Feet.Sub(figure.interpolationOffset).Raised(w.coreHeightM())
	spine := figure.Feet.Raised(max(point.Y-figure.Feet.Y, w.coreHeightM()))
	return !w.wallBetween(core, spine, walls) && !w.wallBetween(spine, point, walls)
}

// riderMuzzle returns where a rider shoots from: the eye of their seat, with the vehicle at the pose that they saw. If
// a wall lies between that and their real eye, it is the real eye. A gunner shoots from the breech.
func (w *World) riderMuzzle(p *Player, seen *Entity, walls wallTest) geom.Vec3 {
	if p.OnGun() {
		return w.breech(p, seen, walls)
	}
	seated := *p
	seated.Feet = w.SeatOf(seen, p.Seat)
	if w.wallBetween(w.Eye(p), w.Eye(&seated), walls) {
		return w.Eye(p)
	}
	return w.Eye(&seated)
}

// protrudesThroughWall reports whether an entity is a vehicle, and a wall lies between its centre and a point on its
// hull. A hull may be a centimetre deep in a wall that is thinner than that.
func (w *World) protrudesThroughWall(e *Entity, point geom.Vec3) bool {
	return e.Kind == Vehicle && w.wallBetween(e.Position, point, w.currentWalls)
}

// currentWalls is the wallTest of the frame that is being advanced.
func (w *World) currentWalls(from, direction geom.Vec3, rangeM float32) (blocked bool) {
	w.space.EachCrossed(&bvh.Segment{Origin: from, Direction: direction, Limit: rangeM}, func(index int) {
		if !blocked && w.kinds[w.frame.Entities[index].Kind].IsWall() {
			_, _, blocked = w.space.Solid(index).Raycast(from, direction, rangeM)
		}
	})
	return blocked
}

// rewoundWalls is the wallTest at a clamped view time. It rewinds even a mover that the shooter predicts, or a rising
// lift would hide the rewound players who stand on it.
func (w *World) rewoundWalls(s *ViewTime, from, direction geom.Vec3, rangeM float32) (blocked bool) {
	w.space.EachCrossed(&bvh.Segment{Origin: from, Direction: direction, Limit: rangeM}, func(index int) {
		e := &w.frame.Entities[index]
		if blocked || !w.kinds[e.Kind].IsWall() || w.frame.spawnedAfter(e.ID, s) {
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

// rewoundBeyondWall reports whether a wall lies between a point of a rewound vehicle and where the vehicle really was.
func (w *World) rewoundBeyondWall(seen *Entity, point geom.Vec3, s *ViewTime) bool {
	walls := func(from, direction geom.Vec3, rangeM float32) bool {
		return w.rewoundWalls(s, from, direction, rangeM)
	}
	if t := findHistory(w.frame.vehicleHistories, seen.ID); t != nil && s.extrapolates() {
		if w.wallBetween(t.samples[w.frame.ringIndex(s.Age-s.Span)].position, seen.Position, walls) {
			return true
		}
	}
	return w.wallBetween(seen.Position, point, walls)
}
