package sim

import "github.com/salient-net/salient/core/geom"

// minPushFraction is the share of the push speed at first touch. Without it two players would take for
// ever to come fully apart.
const minPushFraction = 0.15

// push returns the velocity with which others nudge a player. They do so from where the player saw
// them, in the older snapshot of the sight, so a client predicts it exactly. A prediction has no
// trails: its frame holds the others where they were seen.
func (w *World) push(s *scratch, slot int, in *Input) (push geom.Vec3) {
	f, p := w.frame, &w.frame.Players[slot]
	width := w.rules.Body.RadiusM + w.rules.Body.RadiusM
	height := w.heightM(p)
	then := f.ringIndex(min(max(in.ViewTime.Age, 1), MaxRewind))
	reach := geom.V(width, w.stances[Standing].HeightM, width)
	var box geom.Box
	box.Min = p.Feet.Sub(reach)
	box.Max = p.Feet.Add(reach)
	for _, found := range w.broadphase.near(s, &box) {
		other := int(found)
		if other == slot || other >= len(w.previous.Players) {
			continue
		}
		var mark *poseSample
		if other < len(f.playerHistories) {
			mark = &f.playerHistories[other][then]
		} else {
			mark = new(poseSampleOf(&w.previous.Players[other]))
		}
		if mark.posture == 0 || mark.posture == postureSeated {
			continue
		}
		away := p.Feet.Sub(mark.feet)
		distance := away.Flat().Length()
		if distance >= width || away.Y >= w.stances[mark.figure().Stance].HeightM || -away.Y >= height {
			continue
		}
		if distance < 0.01 { // in one place: any way will do, if it is not the other's
			random := geom.Random(^in.Seed)
			away = geom.Direction(random.Angle(), 0)
		}
		push = push.AddScaled(away.Flat().Unit(), max(1-distance/width, minPushFraction))
	}
	return push.Scale(w.rules.Movement.PushSpeedMps / max(push.Length(), 1))
}
