package sim

import "github.com/salient-net/salient/core/geom"

// A poseHistory is a ring of one player's recent figures, as snapshots show them, indexed by Frame.Age.
type poseHistory [poseHistoryTicks]poseSample

type poseSample struct {
	feet geom.Vec3
	yaw  geom.Angle
	life uint8
	// posture is zero for the dead, seated in a vehicle, and else Player.Stance plus one.
	posture uint8
}

const postureSeated = stanceCount + 1

// quantizeYaw rounds a yaw as snapshots do.
func quantizeYaw(yaw geom.Angle) geom.Angle {
	const step = 1 << (16 - SeenYawBits)
	return (yaw + step/2) / step * step
}

func poseSampleOf(p *Player) poseSample {
	if !p.Alive() {
		return poseSample{}
	}
	mark := poseSample{geom.Centimetres.Snap(p.Feet), quantizeYaw(p.Yaw) + p.BodyTurn, p.Life, uint8(p.Stance) + 1}
	if p.Vehicle != 0 {
		mark.posture = postureSeated
	}
	return mark
}

func (m *poseSample) figure() Figure {
	if m.posture == postureSeated {
		return Figure{Feet: m.feet, Yaw: m.yaw, Stance: Crouching}
	}
	return Figure{Feet: m.feet, Yaw: m.yaw, Stance: Stance(m.posture - 1)}
}

func (w *World) recordPlayerPose(slot int) {
	f := w.frame
	if slot >= len(f.playerHistories) { // a client's prediction keeps none
		return
	}
	p := &f.Players[slot]
	mark := poseSampleOf(p)
	if ride := f.Entity(p.Vehicle); ride != nil && ride.Kind == Vehicle {
		seen := vehiclePoseOf(ride).applyTo(*ride)
		mark.feet = w.SeatOf(&seen, p.Seat)
		w.broadphase.proxies[slot].add(mark.feet, postureSeated)
	}
	f.playerHistories[slot][f.ringIndex(0)] = mark
}

// An feetBounds is the bounds of some feet, padded for the kernel.
type feetBounds struct {
	low  geom.Vec3
	_    float32
	high geom.Vec3
	_    float32
	// postures has a bit for each among them, less one.
	postures uint32
}

var emptyFeetBounds = feetBounds{low: geom.EmptyBox().Min, high: geom.EmptyBox().Max}

func (e *feetBounds) add(feet geom.Vec3, posture uint8) {
	e.low = e.low.Min(feet)
	e.high = e.high.Max(feet)
	e.postures |= 1 << (posture - 1)
}

// addSamplesPortable adds all footprints but those of the dead.
func addSamplesPortable(e *feetBounds, marks []poseSample) {
	for i := range marks {
		if marks[i].posture != 0 {
			e.add(marks[i].feet, marks[i].posture)
		}
	}
}

// addTo adds a number of footprints, back from the newest.
func (t *poseHistory) addTo(e *feetBounds, newest uint32, count uint8) {
	first := int(newest) + 1 - int(count)
	if first < 0 {
		addSamples(e, t[poseHistoryTicks+first:])
	}
	addSamples(e, t[max(first, 0):newest+1])
}

// rewoundSamples returns the footprints that a clamped sight blends, or nil if they are of another life.
func (f *Frame) rewoundSamples(slot int, s *ViewTime) (older, newer *poseSample) {
	from := &f.playerHistories[slot][f.ringIndex(s.Age)]
	to := &f.playerHistories[slot][f.ringIndex(s.Age-s.Span)]
	if life := f.Players[slot].Life; from.posture == 0 || to.posture == 0 || from.life != life || to.life != life {
		return nil, nil
	}
	return from, to
}
