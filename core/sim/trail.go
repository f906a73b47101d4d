package sim

import (
	"math"

	"github.com/salient-net/salient/core/geom"
)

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
		w.crowd.places[slot].feet = w.crowd.places[slot].feet.With(mark.feet)
	}
	f.trails[slot][f.past(0)] = mark
}

// span returns the bounds of the feet in some footprints, back from the newest, and a bit for each
// posture among them, less one. The dead count for neither.
func (t *trail) span(newest uint32, count uint8) (feet geom.Box, postures uint8) {
	// As these integers, floats keep their order, and the least and greatest are found without a branch.
	order := func(bits int32) int32 { return bits ^ bits>>31&math.MaxInt32 }
	value := func(ordered int32) float32 { return math.Float32frombits(uint32(order(ordered))) }
	lowX, lowY, lowZ := int32(math.MaxInt32), int32(math.MaxInt32), int32(math.MaxInt32)
	highX, highY, highZ := ^lowX, ^lowY, ^lowZ
	for at := newest; count > 0; at, count = at-1, count-1 {
		if at >= trailTicks {
			at = trailTicks - 1
		}
		if mark := &t[at]; mark.posture != 0 {
			x, y, z := order(int32(math.Float32bits(mark.feet.X))), order(int32(math.Float32bits(mark.feet.Y))), order(int32(math.Float32bits(mark.feet.Z)))
			lowX, lowY, lowZ, highX, highY, highZ = min(lowX, x), min(lowY, y), min(lowZ, z), max(highX, x), max(highY, y), max(highZ, z)
			postures |= 1 << ((mark.posture - 1) % 8)
		}
	}
	return geom.Box{Min: geom.V(value(lowX), value(lowY), value(lowZ)), Max: geom.V(value(highX), value(highY), value(highZ))}, postures
}

// seenAt returns how a clamped sight shows a player, unless that was in another life.
func (f *Frame) seenAt(slot int, s Sight) (_ Figure, there bool) {
	from, to := &f.trails[slot][f.past(s.Age)], &f.trails[slot][f.past(s.Age-s.Span)]
	if life := f.Players[slot].Life; from.posture == 0 || to.posture == 0 || from.life != life || to.life != life {
		return Figure{}, false
	}
	return s.Between(from.figure(), to.figure()), true
}
