package sim

import "github.com/salient-net/salient/core/geom"

// A trail is a ring of one player's recent figures, as snapshots show them, indexed by Frame.Age.
type trail [trailTicks]footprint

type footprint struct {
	feet geom.Vec3
	yaw  geom.Angle
	life uint8
	// posture is zero for the dead, seated in a vehicle, and else Player.Stance plus one.
	posture uint8
}

const seated = stanceCount + 1

func footprintOf(p *Player) footprint {
	if !p.Alive() {
		return footprint{}
	}
	const step = 1 << (16 - SeenYawBits)
	mark := footprint{geom.Centimetres.Snap(p.Feet), (p.Yaw + step/2) / step * step, p.Life, uint8(p.Stance) + 1}
	if p.Vehicle != 0 {
		mark.posture = seated
	}
	return mark
}

func (m *footprint) figure() Figure {
	if m.posture == seated {
		return Figure{m.feet, m.yaw, Crouching}
	}
	return Figure{m.feet, m.yaw, Stance(m.posture - 1)}
}

func (w *World) leaveTrail(slot int) {
	f := w.frame
	if slot >= len(f.trails) { // a client's prediction keeps none
		return
	}
	p := &f.Players[slot]
	mark := footprintOf(p)
	if ride := f.Entity(p.Vehicle); ride != nil && ride.Kind == Vehicle {
		seen := rutOf(ride).restored(*ride)
		mark.feet = w.SeatOf(&seen, p.Seat)
	}
	f.trails[slot][f.past(0)] = mark
}

// seenAt returns how a clamped sight shows a player, unless that was in another life.
func (f *Frame) seenAt(slot int, s Sight) (_ Figure, there bool) {
	from, to := &f.trails[slot][f.past(s.Age)], &f.trails[slot][f.past(s.Age-s.Span)]
	if life := f.Players[slot].Life; from.posture == 0 || to.posture == 0 || from.life != life || to.life != life {
		return Figure{}, false
	}
	return s.Between(from.figure(), to.figure()), true
}
