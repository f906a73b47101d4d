package sim

import "github.com/salient-net/salient/core/geom"

// RayPlayer returns how far along a unit direction a ray meets the hitbox of a player with these
// feet. A ray that starts inside hits at once.
func (w *World) RayPlayer(from, direction, feet geom.Vec3) (distanceM float32, hit bool) {
	body := &w.rules.Body
	radius := float64(body.RadiusM)
	length := float64(body.HeightM) - radius - radius
	distance, hit := rayUprightCapsule(from.Wide().Sub(feet.Wide().Raised(radius)), direction.Wide(), length, radius)
	return float32(distance), hit
}

// rayUprightCapsule tests the capsule whose segment rises from the origin.
func rayUprightCapsule(from, direction geom.Vec3d, length, radius float64) (float64, bool) {
	// Seen from above, the capsule is a circle. Where the ray enters that tells which part it meets.
	distance, hit := raySphere(from.Flat(), direction.Flat(), radius)
	if !hit {
		return 0, false
	}
	height := from.Y + float64(direction.Y*distance)
	end := geom.Clamp(height, 0, length)
	if end == height {
		return distance, true
	}
	return raySphere(from.Raised(-end), direction, radius)
}

// raySphere tests the sphere round the origin, for a direction of any length.
func raySphere(from, direction geom.Vec3d, radius float64) (float64, bool) {
	outside, closing := from.Dot(from)-float64(radius*radius), -from.Dot(direction)
	if outside <= 0 {
		return 0, true
	}
	discriminant := float64(closing*closing) - float64(direction.Dot(direction)*outside)
	if closing <= 0 || discriminant < 0 {
		return 0, false
	}
	return outside / (closing + geom.Sqrt(discriminant)), true
}
