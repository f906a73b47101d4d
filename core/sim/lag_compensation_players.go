package sim

import "github.com/salient-net/salient/core/geom"

// A poseHistory is a ring of one player's recent poses, one for each tick. Frame.ringIndex finds a tick in it.
type poseHistory [poseHistoryTicks]poseSample

// A poseSample is a player's pose at one tick, quantized as in snapshots, so that it equals what clients drew from.
type poseSample struct {
	feet geom.Vec3
	// yaw has the lean in its low bits, which quantizing leaves free. A seated player cannot lean, and has
	// enclosedBit there instead.
	yaw  geom.Angle
	life uint8
	// posture is zero for a dead player, postureSeated for one in a vehicle, and otherwise Player.Stance plus one.
	posture uint8
}

const (
	postureSeated = stanceCount + 1
	// leanBits is how many bits of a sample's yaw hold the lean, as a signed number.
	leanBits    = 16 - SeenYawBits
	leanMask    = 1<<leanBits - 1
	enclosedBit = 1
)

// quantizeYaw rounds a yaw as snapshots do.
func quantizeYaw(yaw geom.Angle) geom.Angle {
	const step = 1 << (16 - SeenYawBits)
	return (yaw + step/2) / step * step
}

func poseSampleOf(p *Player) poseSample {
	if !p.Alive() {
		return poseSample{}
	}
	yaw := quantizeYaw(p.Yaw) + quantizeYaw(p.BodyTurn)
	switch {
	case p.Enclosed:
		yaw |= enclosedBit
	case p.Vehicle == 0:
		yaw |= geom.Angle(p.Lean) & leanMask
	}
	return poseSample{geom.Centimetres.Snap(p.Feet), yaw, p.Life, postureOf(p)}
}

func postureOf(p *Player) uint8 {
	switch {
	case !p.Alive():
		return 0
	case p.Vehicle != 0:
		return postureSeated
	}
	return uint8(p.Stance) + 1
}

func (s *poseSample) figure() Figure {
	figure := Figure{Feet: s.feet, Yaw: s.yaw &^ leanMask, Stance: Stance(s.posture - 1), Lean: int8(s.yaw) << (8 - leanBits) >> (8 - leanBits)}
	if s.posture == postureSeated {
		figure.Stance = Crouching
		figure.Lean = 0
		figure.Enclosed = s.yaw&enclosedBit != 0
	}
	return figure
}

func (w *World) recordPlayerPose(slot int) {
	f := w.frame
	if slot >= len(f.playerHistories) { // a client's prediction keeps no history
		return
	}
	sample := w.poseSampleIn(f, &f.Players[slot])
	if sample.posture == postureSeated {
		w.broadphase.proxies[slot].add(sample.feet, postureSeated)
	}
	f.playerHistories[slot][f.ringIndex(0)] = sample
}

// amendPlayerPoses records again those who have died, been teleported or lost their seat since they moved. A snapshot
// shows the end of its tick, and so must the sample: otherwise a player would be pushed by one whom they saw dead.
func (w *World) amendPlayerPoses() {
	f := w.frame
	now := f.ringIndex(0)
	for slot := range f.playerHistories {
		p, sample := &f.Players[slot], &f.playerHistories[slot][now]
		if sample.posture != postureOf(p) || p.Alive() && sample.life != p.Life {
			*sample = w.poseSampleIn(f, p)
		}
	}
}

// poseSampleIn is poseSampleOf, but puts a rider in the seat of their vehicle as that is seen.
func (w *World) poseSampleIn(f *Frame, p *Player) poseSample {
	sample := poseSampleOf(p)
	if vehicle := f.Entity(p.Vehicle); vehicle != nil && vehicle.Kind == Vehicle {
		seen := vehiclePoseOf(vehicle).applyTo(*vehicle)
		sample.feet = w.SeatOf(&seen, p.Seat)
	}
	return sample
}

// A feetBounds is a box round a player's feet over several ticks. The padding lets the assembly load whole vectors.
type feetBounds struct {
	min geom.Vec3
	_   float32
	max geom.Vec3
	_   float32
	// postures has the bit posture-1 set for each posture that the player had.
	postures uint32
}

var emptyFeetBounds = feetBounds{min: geom.EmptyBox().Min, max: geom.EmptyBox().Max}

func (e *feetBounds) add(feet geom.Vec3, posture uint8) {
	e.min = e.min.Min(feet)
	e.max = e.max.Max(feet)
	e.postures |= 1 << (posture - 1)
}

// addSamplesPortable grows the bounds by each sample in which the player is alive.
func addSamplesPortable(e *feetBounds, samples []poseSample) {
	for i := range samples {
		if samples[i].posture != 0 {
			e.add(samples[i].feet, samples[i].posture)
		}
	}
}

// addTo grows the bounds by count samples, going back from the index newest.
func (h *poseHistory) addTo(e *feetBounds, newest uint32, count uint8) {
	first := int(newest) + 1 - int(count)
	if first < 0 {
		addSamples(e, h[poseHistoryTicks+first:])
	}
	addSamples(e, h[max(first, 0):newest+1])
}

// rewoundSamples returns the two samples that a clamped view time interpolates, or nil if the player was dead in
// either, or in another life than the given one.
func (f *Frame) rewoundSamples(slot int, life uint8, s *ViewTime) (older, newer *poseSample) {
	from := &f.playerHistories[slot][f.ringIndex(s.Age)]
	to := &f.playerHistories[slot][f.ringIndex(s.Age-s.Span)]
	if from.posture == 0 || to.posture == 0 || from.life != life || to.life != life {
		return nil, nil
	}
	return from, to
}
