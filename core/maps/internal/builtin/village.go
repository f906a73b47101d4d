package builtin

import "github.com/salient-net/salient/core/geom"

// squareM is half the width of the paved square where a village's two streets cross.
const squareM = 16

// village builds houses along four arms of street, round a square with a fountain and a tower.
func (v *valley) village(name string, centre geom.Vec3) {
	r := &v.random
	s := v.at(centre, 0)
	s.trigger(name, 60, 20)
	s.sector(name, 50, 50, 20)
	fountain(s)
	v.taken.take(centre, 5)
	towerArm := geom.Angle(r.Below(4))
	for arm := range geom.Angle(4) {
		street := s.at(geom.Vec3{}, arm*geom.QuarterTurn)
		for _, x := range []float32{27, 42, 57} {
			for _, side := range []site{street.at(geom.V(x, 0, 0), 0), street.at(geom.V(x, 0, 0), geom.HalfTurn)} {
				if x < 30 || r.Below(4) > 0 {
					v.house(side.at(geom.V(0, 0, -times(21+r.Below(4), 0.5)), 0))
				}
			}
		}
		if corner := street.at(geom.V(24, 0, 24), 0); arm == towerArm {
			tower(corner, sandstone, 3, 17)
			v.taken.take(corner.origin, 4)
		}
		v.house(street.at(geom.V(r.Between(38, 44), 0, r.Between(38, 44)), r.Angle()))
		sandbags(street.at(geom.V(13, 0, r.Between(-9, 9)), 3*geom.QuarterTurn), r)
		if gate := street.at(geom.V(66, 0, pick[float32](r, -3, 3)), 3*geom.QuarterTurn); ditch(gate.origin) == 0 {
			sandbags(gate, r)
		}
		crates(street.at(geom.V(r.Between(30, 54), 0, pick[float32](r, -2.5, 2.5)), r.Angle()), r)
	}
	v.taken.take(centre, squareM)
	v.scatter(centre, villageRadiusM, villageRadiusM, 170, stackedCrates, crates, barrels, lowWall, lowWall, ruin, haystack, broadleaf, broadleaf, broadleaf)
}

func (v *valley) house(s site) {
	h := randomHouse(&v.random)
	h.shut = nearestVillage(s.origin.X).X == 0
	h.build(s)
	v.taken.take(s.origin, h.halfX+2)
}
