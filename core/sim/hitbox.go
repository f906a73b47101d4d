package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

// A Zone is a part of the body.
type Zone uint8

// The zones. Damage that has none counts as Torso.
const (
	Torso Zone = iota
	Head
	Limb
)

// A Figure is all of a player that decides where their hitboxes are.
type Figure struct {
	Feet   geom.Vec3
	Yaw    geom.Angle
	Stance Stance
	Lean   int8
	// Enclosed is set for a player in an enclosed seat, who has no hitboxes and is not drawn.
	Enclosed bool
	// interpolationOffset is how far interpolation has moved Feet from their position in the snapshot that gave the
	// stance.
	interpolationOffset geom.Vec3
}

// Figure returns the position, facing, stance and lean of the player's hitboxes.
func (p *Player) Figure() Figure {
	return Figure{Feet: p.Feet, Yaw: p.Yaw + p.BodyTurn, Stance: p.Stance, Lean: p.Lean, Enclosed: p.Enclosed}
}

type hitbox struct {
	zone           Zone
	from, axis     geom.Vec3d
	length, radius float64
}

func newHitbox(box rules.Hitbox) hitbox {
	return hitbox{zone: Zone(slices.Index(rules.Zones(), box.Zone)), radius: float64(box.RadiusM)}.between(box.From, box.To)
}

// between returns the hitbox with other ends.
func (h hitbox) between(from, to geom.Vec3) hitbox {
	span := to.Wide().Sub(from.Wide())
	return hitbox{h.zone, from.Wide(), span.Unit(), span.Length(), h.radius}
}

// RayPlayer returns how far along a unit direction a ray meets the nearest hitbox of a figure, and which zone that is.
// A ray that starts inside one hits at once. The ray ignores any part of a hitbox that sticks out through a wall of the
// level.
func (w *World) RayPlayer(from, direction geom.Vec3, figure Figure) (distanceM float32, zone Zone, hit bool) {
	return w.rayPlayerBehind(nil, from, direction, figure)
}

// rayPlayerBehind is RayPlayer, but also ignores the parts that stick out through the entities that walls tests.
func (w *World) rayPlayerBehind(walls wallTest, from, direction geom.Vec3, figure Figure) (distanceM float32, zone Zone, hit bool) {
	return w.sweepPlayer(walls, from, direction, 0, figure)
}

// sweepPlayer is rayPlayerBehind for a sphere.
func (w *World) sweepPlayer(walls wallTest, from, direction geom.Vec3, radiusM float32, figure Figure) (distanceM float32, zone Zone, hit bool) {
	s := &w.stances[figure.Stance]
	origin := from.Wide().Sub(figure.Feet.Wide())
	along := direction.Wide()
	if _, near := raySphere(origin, along, float64(s.reachM+radiusM)); !near || figure.Enclosed {
		return 0, Torso, false
	}
	sin, cos := figure.Yaw.SinCos()
	x := geom.V(cos, 0, -sin).Wide()
	z := geom.V(sin, 0, cos).Wide()
	origin = geom.Vec3d{X: origin.Dot(x), Y: origin.Y, Z: origin.Dot(z)}
	along = geom.Vec3d{X: along.Dot(x), Y: along.Y, Z: along.Dot(z)}
	for i := range s.hitboxes {
		box := &s.hitboxes[i]
		if figure.Lean != 0 {
			box = new(box.between(s.leaned(s.Hitboxes[i], figure.Lean)))
		}
		distance, ok := box.ray(origin, along, box.radius+float64(radiusM))
		if ok && (!hit || float32(distance) < distanceM) && w.connectedToBody(from.AddScaled(direction, float32(distance)), &figure, walls) {
			distanceM = float32(distance)
			zone = box.zone
			hit = true
		}
	}
	return distanceM, zone, hit
}

func (h *hitbox) ray(from, direction geom.Vec3d, radius float64) (float64, bool) {
	// Seen along its axis, the capsule is a circle. Where the ray enters that tells which part it meets.
	from = from.Sub(h.from)
	start, climb := from.Dot(h.axis), direction.Dot(h.axis)
	distance, hit := raySphere(from.AddScaled(h.axis, -start), direction.AddScaled(h.axis, -climb), radius)
	if !hit {
		return 0, false
	}
	height := start + float64(climb*distance)
	end := geom.Clamp(height, 0, h.length)
	if end == height {
		return distance, true
	}
	return raySphere(from.AddScaled(h.axis, -end), direction, radius)
}

// raySphere tests the sphere round the origin, for a direction of any length.
func raySphere(from, direction geom.Vec3d, radius float64) (float64, bool) {
	outside := from.Dot(from) - float64(radius*radius)
	closing := -from.Dot(direction)
	if outside <= 0 {
		return 0, true
	}
	discriminant := float64(closing*closing) - float64(direction.Dot(direction)*outside)
	if closing <= 0 || discriminant < 0 {
		return 0, false
	}
	return outside / (closing + geom.Sqrt(discriminant)), true
}
