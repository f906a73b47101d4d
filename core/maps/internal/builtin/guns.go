package builtin

import "github.com/salient-net/salient/core/geom"

// guns gives each team a tank in front of its start line, and each village a machine-gun nest on either side of its
// square, which covers the road.
func (v *valley) guns() {
	const tankZ, aheadM = 80, 8
	for _, side := range [2]float32{-1, 1} {
		z := mul(side, tankZ)
		p := vertexGrid.Snap(onGround(vertexGrid.Snap(geom.V(mul(side, frontX(z)-aheadM), 0, z))))
		v.park(v.at(p, advanceYaw(p)), "tank")

		outward, _ := geom.Aim(geom.V(side, 0, 0))
		for n := -villagesPerSide; n <= villagesPerSide; n++ {
			square := v.at(nearestVillage(times(n, villageSpacingM)), outward)
			square.at(geom.V(5.5, 0, -9.5), 0).vehicle("machine_gun_nest")
		}
	}
}
