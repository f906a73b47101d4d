package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

// AimAhead returns the point to aim a weapon at so that its bullet meets a target that keeps its velocity, and how long
// the bullet flies. Unless the weapon has a muzzle speed, that is the target itself.
func AimAhead(weapon *rules.Weapon, from, target, velocity geom.Vec3) (point geom.Vec3, seconds float32) {
	if !weapon.Flies() {
		return target, 0
	}
	return AimArc(weapon.MuzzleSpeedMps, weapon.DropMps2, from, target, velocity)
}

// AimArc is AimAhead for anything that leaves at a speed and then falls. Of the two arcs it takes the flatter. For a
// target that is out of reach, it gives a shot that falls short.
func AimArc(speedMps, dropMps2 float32, from, target, velocity geom.Vec3) (point geom.Vec3, seconds float32) {
	// Each step lessens the error by about the target's speed, or the speed of the fall, over that of the shot.
	const steps = 12
	point = target
	for range steps {
		seconds = min(point.Sub(from).Length()/speedMps, rules.MaxFlightS)
		point = target.AddScaled(velocity, seconds).Raised(float32(float32(dropMps2*seconds) * float32(seconds/2)))
	}
	return point, seconds
}
