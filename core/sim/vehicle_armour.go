package sim

import (
	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

const (
	// levelNormalY is how upright the normal of a face must be for it to count as the top or the bottom: within 25
	// degrees. With less, a sloped front plate would have the top's armour.
	levelNormalY = 0.9
	// standOffM is how far back along its way a hit is taken to be, so that it is outside the face that it met.
	standOffM = 0.05
)

// Armour returns how much damage an entity's armour takes off a hit at a point just outside it, or off a blast there.
// The side is that of the nearest face. A turret has its own front and rear.
func (w *World) Armour(e *Entity, point geom.Vec3) int {
	if e.Kind != Vehicle {
		return 0
	}
	hull := w.solidOf(e)
	normal, leastM := hull.NearestFace(point)
	w.eachTurretPart(e, func(part solid.Solid) {
		if facing, aboveM := part.NearestFace(point); aboveM < leastM {
			normal, leastM = facing, aboveM
		}
	})
	switch v := &w.vehicles[e.Variant]; {
	case normal.Y > levelNormalY:
		return v.ArmourTop
	case normal.Y < -levelNormalY:
		return v.ArmourBottom
	case math32.Abs(normal.X) > math32.Abs(normal.Z):
		return v.ArmourSide
	case normal.Z > 0:
		return v.ArmourRear
	default:
		return v.ArmourFront
	}
}
