package builtin

import "github.com/salient-net/salient/core/geom"

// outposts adds the structures that each team passes on its way to the middle village.
func (v *valley) outposts() {
	for _, side := range [2]float32{-1, 1} {
		// ahead returns a site some distance in front of the team's spawn line, with -Z in the direction of advance.
		ahead := func(aheadM, z float32) site {
			p := onGround(vertexGrid.Snap(geom.V(mul(side, frontX(z)-aheadM), 0, z)))
			return v.at(vertexGrid.Snap(p), advanceYaw(p))
		}
		v.park(ahead(7, roadZ(mul(side, 105))), "truck")
		for _, z := range []float32{-72, -24, 24, 72} {
			v.park(ahead(6, z), "jeep")
		}
		for _, z := range []float32{-140, -92, -44, 44, 92, 140} {
			s := ahead(20, z)
			watchtower(s)
			v.taken.take(s.origin, 5)
		}
		for n, z := range []float32{-160, -120, -104, -56, -34, -13, 13, 34, 56, 104, 120, 160} {
			s := ahead(26+times(n%2, 6), z)
			s.weakWall(2, 2.25)
			v.taken.take(s.origin, 3)
		}

		// Lifts and a bridge need level ground, which the village has. Here too, -Z points towards the village.
		inward, _ := geom.Aim(geom.V(-side, 0, 0))
		village := v.at(nearestVillage(0), inward)
		for _, x := range []float32{-27, 27} {
			s := village.at(geom.V(x, 0, 59), 0)
			depot(s)
			v.taken.take(s.origin, 7)
			village.at(geom.V(mul(x, 0.25), 0, 18), 0).weakWall(2, 2.25)
		}
		v.crossing(village.at(geom.V(0, 0, ditchX), 0))
	}
}

// park reserves the ground under a vehicle and in front of it, so that nothing is built there.
func (v *valley) park(s site, vehicle string) {
	s.vehicle(vehicle)
	for n := range 6 {
		v.taken.take(s.world(geom.V(0, 0, times(n, -4))), 3)
	}
}

// platform is a solid block behind a wall at z = 0. Its flat top has a parapet on the other three sides.
func platform(s site, of surface, halfWidthM, heightM float32) {
	const parapetM, thicknessM = 1, 0.25
	depthM, top := halfWidthM+halfWidthM, heightM+parapetM
	s.box(of, geom.V(-halfWidthM, -buriedM, -depthM), geom.V(halfWidthM, heightM, 0))
	s.box(darkWood, geom.V(-halfWidthM, heightM, -depthM), geom.V(halfWidthM, top, thicknessM-depthM))
	s.box(darkWood, geom.V(-halfWidthM, heightM, thicknessM-depthM), geom.V(thicknessM-halfWidthM, top, 0))
	s.box(darkWood, geom.V(halfWidthM-thicknessM, heightM, thicknessM-depthM), geom.V(halfWidthM, top, 0))
}

// watchtower has the foot of its ladder at the origin, and looks out towards -Z.
func watchtower(s site) {
	const heightM = 4.5
	platform(s, wood, 1.75, heightM)
	s.ladder(heightM)
}

// depot is a platform with a ladder between two lifts, all on its +Z side.
func depot(s site) {
	const heightM = 4
	platform(s, stone, 4, heightM)
	s.ladder(heightM)
	s.at(geom.V(-2.5, 0, 0), 0).usableLift(heightM)
	s.at(geom.V(2.5, 0, 0), 0).cyclingLift(heightM)
}

// crossing carries the road over a ditch that runs along X. The bridge is hinged on the -Z bank.
func (v *valley) crossing(ditch site) {
	const halfSpanM, halfWidthM = cellM + 0.25, 2.5
	bank := ditch.at(geom.V(0, 1.0/16, -halfSpanM), geom.HalfTurn)
	bank.drawbridge(halfWidthM, 2*halfSpanM)
	for _, x := range []float32{-halfWidthM - 0.625, halfWidthM + 0.625} {
		bank.at(geom.V(x, 0, 0.5), 0).mound(stone, rectangle(0.5, -buriedM, 0.5), rectangle(0.5, 3.5, 0.5), rectangle(0, 4.5, 0))
	}
	for x := float32(-ditchHalfLengthM); x <= ditchHalfLengthM; x += cellM {
		v.taken.take(ditch.world(geom.V(x, 0, 0)), cellM)
	}
}
