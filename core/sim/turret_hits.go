package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

// A turret's body and barrels stop bullets and projectiles, and the vehicle takes the damage. They are not in the
// collision space, as nothing that walks or drives collides with them.

// reachM returns how far from its vehicle's centre any part of the turret can be, or 0 if it has none.
func (t *turretType) reachM() (reachM float32) {
	if t.hull != nil {
		reachM = t.Pivot.Length() + t.hull.RadiusM()
	}
	for i := range t.guns {
		if g := &t.guns[i]; g.barrel != nil {
			reachM = max(reachM, t.Pivot.Length()+g.middle.Length()+g.barrel.RadiusM())
		}
	}
	return reachM
}

// turretReachM returns how far from an entity's centre a part of a turret can be, or 0 if it has none.
func (w *World) turretReachM(e *Entity) float32 {
	if e.Kind != Vehicle {
		return 0
	}
	return w.vehicles[e.Variant].turretReachM
}

// eachTurretPart visits the bodies and the barrels of an entity's turrets, as they are aimed.
func (w *World) eachTurretPart(e *Entity, visit func(part solid.Solid)) {
	if w.turretReachM(e) == 0 {
		return
	}
	turrets := w.vehicles[e.Variant].turrets
	for i := range turrets {
		t := &turrets[i]
		body, gun := TurretPoses(e, i, t.Pivot)
		if t.hull != nil {
			visit(solid.Place(t.hull, body))
		}
		for j := range t.guns {
			if g := &t.guns[j]; g.barrel != nil {
				visit(solid.Place(g.barrel, geom.Pose{Origin: gun.World(g.middle), X: gun.X, Y: gun.Y, Z: gun.Z}))
			}
		}
	}
}

// passesTurrets reports whether a sphere that moves along a unit direction stays clear of all that an entity's turrets
// can reach.
func (w *World) passesTurrets(e *Entity, from, direction geom.Vec3, rangeM, radiusM float32) bool {
	reachM := w.turretReachM(e)
	if reachM == 0 {
		return true
	}
	distanceM, near := raySphere(from.Wide().Sub(e.Position.Wide()), direction.Wide(), float64(reachM+radiusM))
	return !near || float32(distanceM) > rangeM
}

// rayParts returns where a ray along a unit direction first meets an entity within a range: its hull, which is body, or
// a part of a turret.
func (w *World) rayParts(e *Entity, body *solid.Solid, from, direction geom.Vec3, rangeM float32) (distanceM float32, normal geom.Vec3, hit bool) {
	distanceM, normal, hit = body.Raycast(from, direction, rangeM)
	if w.passesTurrets(e, from, direction, rangeM, 0) {
		return distanceM, normal, hit
	}
	w.eachTurretPart(e, func(part solid.Solid) {
		if alongM, facing, met := part.Raycast(from, direction, rangeM); met && (!hit || alongM < distanceM) {
			distanceM = alongM
			normal = facing
			hit = true
		}
	})
	return distanceM, normal, hit
}

// A sphereSweep is a sphere that makes a motion, and the first thing that it has been found to touch.
type sphereSweep struct {
	center, motion geom.Vec3
	radiusM        float32
	first          solid.Hit
	hit            bool
}

// sweepTurrets ends a sweep at the parts of an entity's turrets, if one comes first. owner goes into that Hit. A part
// lets out a sphere that starts in it, as a shell does whose gunner leaves the seat before it has left the barrel.
func (w *World) sweepTurrets(probe *solid.Probe, s *sphereSweep, e *Entity, owner int) {
	const insideM = 0.01 // less than the radius of any projectile
	if w.passesTurrets(e, s.center, s.motion.Unit(), s.motion.Length(), s.radiusM) {
		return
	}
	w.eachTurretPart(e, func(part solid.Solid) {
		if _, aboveM := part.NearestFace(s.center); aboveM < insideM {
			return
		}
		if touch, met := probe.SweepSphereAgainst(&part, s.center, s.motion, s.radiusM); met && (!s.hit || touch.DistanceM < s.first.DistanceM) {
			s.first = touch
			s.first.Owner = owner
			s.hit = true
		}
	})
}

// sweepParts is rayParts for a sphere that makes a motion.
func (w *World) sweepParts(probe *solid.Probe, e *Entity, body *solid.Solid, center, motion geom.Vec3, radiusM float32) (solid.Hit, bool) {
	s := sphereSweep{center: center, motion: motion, radiusM: radiusM}
	s.first, s.hit = probe.SweepSphereAgainst(body, center, motion, radiusM)
	w.sweepTurrets(probe, &s, e, solid.None)
	return s.first, s.hit
}

// sweepSphere is Probe.SweepSphere, but in the frame's own collision space it meets turrets too.
func (w *World) sweepSphere(probe *solid.Probe, space *solid.Space, center, motion geom.Vec3, radiusM float32, skip int) (solid.Hit, bool) {
	s := sphereSweep{center: center, motion: motion, radiusM: radiusM}
	s.first, s.hit = probe.SweepSphere(space, center, motion, radiusM, skip)
	if space != w.space {
		return s.first, s.hit
	}
	for _, index := range w.armedIndices {
		if index != skip {
			w.sweepTurrets(probe, &s, &w.frame.Entities[index], index)
		}
	}
	return s.first, s.hit
}
