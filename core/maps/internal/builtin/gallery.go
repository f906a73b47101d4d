package builtin

import "github.com/salient-net/salient/core/geom"

// gallery stands against a wall at z = 0: two terraces with a drawbridge over the room between
// them. Each end has a lift and a ladder. It is shallow enough to stay out of every line between
// two spawn points.
func gallery(s site) {
	const heightM, depthM, halfLengthM, halfRoomM = 2.75, 5.5, 9, 2
	doorway := door(0)
	for n, side := range [2]float32{-1, 1} {
		inner := mul(side, halfRoomM)
		outer := mul(side, halfLengthM)
		jamb := mul(side, doorway.halfWidth)
		s.box(stone, geom.V(min(inner, outer), -0.5, 0), geom.V(max(inner, outer), heightM, depthM))
		s.box(sandstone, geom.V(min(inner, jamb), -0.5, depthM-wallM), geom.V(max(inner, jamb), heightM, depthM))

		outward := [2]geom.Angle{3 * geom.QuarterTurn, geom.QuarterTurn}[n]
		s.at(geom.V(outer, 0, depthM-1), outward).ladder(heightM)
		[2]func(site, float32){site.usableLift, site.cyclingLift}[n](s.at(geom.V(outer, 0, 2.125), outward), heightM)
	}
	s.box(sandstone, geom.V(-doorway.halfWidth, doorway.top, depthM-wallM), geom.V(doorway.halfWidth, heightM, depthM))
	s.at(geom.V(0, 0, depthM), 0).hingedDoor(darkWood, doorway)
	s.at(geom.V(halfRoomM-clearanceM, heightM, 2.25), geom.QuarterTurn).drawbridge(1.25, 2*(halfRoomM-clearanceM))
}
