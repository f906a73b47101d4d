package sim

import "github.com/salient-net/salient/core/geom"

// A NearMiss is a shot that came close to a player, and did not hit them.
type NearMiss struct {
	Shooter ID
	// Weapon is one more than an index into the rules.
	Weapon uint8
	// Point is where its nearest bullet came closest to the player's eye, and DistanceM how close that was.
	Point     geom.Vec3
	DistanceM float32
}

// NearMisses returns the shots of enemies that passed or stopped within a radius of the player's eye in this tick, on
// either side of any wall. It is for the point AfterWeapons, and the list is valid until the next call. Only the server
// has any.
func (p *PlayerStep) NearMisses(radiusM float32) []NearMiss {
	p.needSerial("NearMisses")
	return p.w.nearMisses(p.slot, radiusM)
}

func (w *World) nearMisses(slot int, radiusM float32) []NearMiss {
	w.nearMissList = w.nearMissList[:0]
	if len(w.bullets) == 0 {
		return nil
	}
	p, id := &w.frame.Players[slot], w.frame.ID(slot)
	eye := w.Eye(p)
	for i := 0; i < len(w.bullets); {
		shot := &w.rounds[i]
		nearest := NearMiss{DistanceM: radiusM}
		counts := shot.Shooter != id && !shot.Team.Allied(p.Team) && !w.bullets[i].weapon.Melee
		for ; i < len(w.bullets) && w.rounds[i].SameShot(shot); i++ {
			b := &w.bullets[i]
			counts = counts && b.target != id
			if !counts {
				continue
			}
			// A round in flight counts only in the tick in which it is closest.
			alongM, ownM := eye.Sub(b.from).Dot(b.direction), w.rounds[i].ownM(b)
			if alongM < 0 || alongM >= ownM && !b.stopped() {
				continue
			}
			if point := b.at(min(alongM, ownM)); point.Sub(eye).Within(nearest.DistanceM) {
				nearest = NearMiss{shot.Shooter, shot.Weapon, point, point.Sub(eye).Length()}
			}
		}
		if counts && nearest.Shooter != 0 {
			w.nearMissList = append(w.nearMissList, nearest)
		}
	}
	return w.nearMissList
}
