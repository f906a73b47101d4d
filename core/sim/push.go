package sim

import "github.com/salient-net/salient/core/geom"

// minPushFraction is the fraction of the push speed at first touch. Without it, two players would take for ever to come
// fully apart.
const minPushFraction = 0.15

// push returns the velocity with which overlapping players push one apart. It is lag compensated: the others count as
// being where the older snapshot of the view time has them, so a client predicts it exactly. A client's prediction has
// no pose history, and its frame holds the others at those positions instead.
func (w *World) push(s *scratch, slot int, in *Input) (push geom.Vec3) {
	f, p := w.frame, &w.frame.Players[slot]
	width := w.rules.Body.RadiusM + w.rules.Body.RadiusM
	height := w.heightM(p)
	past := f.ringIndex(min(max(in.ViewTime.Age, 1), MaxRewind))
	reach := geom.V(width, w.stances[Standing].HeightM, width)
	var box geom.Box
	box.Min = p.Feet.Sub(reach)
	box.Max = p.Feet.Add(reach)
	for _, found := range w.broadphase.near(s, &box) {
		other := int(found)
		if other == slot || other >= len(w.previous.Players) {
			continue
		}
		var sample *poseSample
		if other < len(f.playerHistories) {
			sample = &f.playerHistories[other][past]
		} else {
			sample = new(poseSampleOf(&w.previous.Players[other]))
		}
		if sample.posture == 0 || sample.posture == postureSeated {
			continue
		}
		away := p.Feet.Sub(sample.feet)
		distance := away.Flat().Length()
		if distance >= width || away.Y >= w.stances[sample.figure().Stance].HeightM || -away.Y >= height {
			continue
		}
		if distance < 0.01 { // at the same spot: a random direction, which differs between the two
			random := geom.Random(^in.Seed)
			away = geom.Direction(random.Angle(), 0)
		}
		push = push.AddScaled(away.Flat().Unit(), max(1-distance/width, minPushFraction))
	}
	return push.Scale(w.rules.Movement.PushSpeedMps / max(push.Length(), 1))
}
