package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

// Players do not collide with turrets, so one can lie inside a turret's body. It does not shelter them: a bullet, a
// hook's ray or a projectile that it stops still reaches whoever is inside it, unless they are of its vehicle's crew.

// touchesTurret reports whether a point is inside a part of an entity's turrets, or within a gap of one.
func (w *World) touchesTurret(e *Entity, point geom.Vec3, gapM float32) (touches bool) {
	w.eachTurretPart(e, func(part solid.Solid) {
		_, aboveM := part.NearestFace(point)
		touches = touches || aboveM <= gapM
	})
	return touches
}

// searchedM returns how far along a ray a player can be hit, once it has been traced against all but the players.
func (w *World) searchedM(b *bullet) float32 {
	if b.target == 0 {
		return b.distanceM
	}
	return b.distanceM + float32(2*w.turretReachM(w.frame.Entity(b.target)))
}

// reachesIntoTurret reports whether a ray meets a player, at a distance beyond its obstacle, inside a turret of that
// obstacle and with nothing else in the way. A round in flight may so go a little further than its tick's range.
func (w *World) reachesIntoTurret(b *bullet, p *DrawnPlayer, distanceM float32) bool {
	if b.obstacle == 0 || b.obstacle == p.Vehicle || distanceM > b.rangeM && !b.weapon.flies {
		return false
	}
	e := w.seenEntity(b, b.obstacle)
	if !w.touchesTurret(&e, b.at(distanceM), b.weapon.radiusM) {
		return false
	}
	within := b.part(b.obstacleM, distanceM)
	within.skip = e.ID
	w.traceObstacles(&within)
	hull := w.solidOf(&e)
	_, _, meetsHull := hull.Raycast(b.from, b.direction, distanceM)
	return !within.stopped() && !meetsHull
}

// reachesIntoTurret is that of a bullet, for a hook's ray or sweep.
func (c *cast) reachesIntoTurret(p *DrawnPlayer, distanceM float32) bool {
	e := &c.obstacle
	if distanceM > c.rangeM || e.ID == p.Vehicle || !c.w.touchesTurret(e, c.from.AddScaled(c.direction, distanceM), c.radiusM) {
		return false
	}
	again := cast{
		Step: c.Step, from: c.from, direction: c.direction, radiusM: c.radiusM, mask: c.mask, passesTurretsOf: e.ID,
		hit: RayHit{DistanceM: distanceM},
	}
	again.meetObstacles()
	return !again.found
}

// isInHitTurret reports whether a projectile has hit a turret, and a point of a player is inside one of that vehicle's.
func (w *World) isInHitTurret(x *explosion, p *Player, point geom.Vec3) bool {
	e := w.frame.Entity(x.directHit)
	if e == nil || w.turretReachM(e) == 0 || e.ID == p.Vehicle {
		return false
	}
	seen := w.entitySeenBy(x, e)
	return w.touchesTurret(&seen, x.center, x.RadiusM+standOffM) && w.touchesTurret(&seen, point, 0)
}
