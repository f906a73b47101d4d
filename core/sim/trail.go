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

// seenYaw rounds a yaw as snapshots do.
func seenYaw(yaw geom.Angle) geom.Angle {
	const step = 1 << (16 - SeenYawBits)
	return (yaw + step/2) / step * step
}

func footprintOf(p *Player) footprint {
	if !p.Alive() {
		return footprint{}
	}
	mark := footprint{geom.Centimetres.Snap(p.Feet), seenYaw(p.Yaw) + p.BodyTurn, p.Life, uint8(p.Stance) + 1}
	if p.Vehicle != 0 {
		mark.posture = seated
	}
	return mark
}

func (m *footprint) figure() Figure {
	if m.posture == seated {
		return Figure{Feet: m.feet, Yaw: m.yaw, Stance: Crouching}
	}
	return Figure{Feet: m.feet, Yaw: m.yaw, Stance: Stance(m.posture - 1)}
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
		w.crowd.places[slot].add(mark.feet, seated)
	}
	f.trails[slot][f.past(0)] = mark
}

// An extent is the bounds of some feet, padded for the kernel.
type extent struct {
	low  geom.Vec3
	_    float32
	high geom.Vec3
	_    float32
	// postures has a bit for each among them, less one.
	postures uint32
}

var noExtent = extent{low: geom.EmptyBox().Min, high: geom.EmptyBox().Max}

func (e *extent) add(feet geom.Vec3, posture uint8) {
	e.low = e.low.Min(feet)
	e.high = e.high.Max(feet)
	e.postures |= 1 << (posture - 1)
}

// stretchPortable adds all footprints but those of the dead.
func stretchPortable(e *extent, marks []footprint) {
	for i := range marks {
		if marks[i].posture != 0 {
			e.add(marks[i].feet, marks[i].posture)
		}
	}
}

// stretch adds a number of footprints, back from the newest.
func (t *trail) stretch(e *extent, newest uint32, count uint8) {
	first := int(newest) + 1 - int(count)
	if first < 0 {
		stretch(e, t[trailTicks+first:])
	}
	stretch(e, t[max(first, 0):newest+1])
}

// seenAt returns the footprints that a clamped sight blends, or nil if they are of another life.
func (f *Frame) seenAt(slot int, s *ViewTime) (older, newer *footprint) {
	from := &f.trails[slot][f.past(s.Age)]
	to := &f.trails[slot][f.past(s.Age-s.Span)]
	if life := f.Players[slot].Life; from.posture == 0 || to.posture == 0 || from.life != life || to.life != life {
		return nil, nil
	}
	return from, to
}
