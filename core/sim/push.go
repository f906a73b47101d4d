package sim

import "github.com/salient-net/salient/core/geom"

// leastPush is the share of the push speed at first touch. Without it two players would take for
// ever to come fully apart.
const leastPush = 0.15

// A patch is the level area in which a player can push, for any sight.
type patch struct{ minX, maxX, minZ, maxZ float32 }

func (w *World) gatherPatches() {
	width := w.rules.Body.RadiusM + w.rules.Body.RadiusM + 0.01
	w.patches = w.patches[:0]
	for slot := range w.previous.Players {
		feet := w.previous.Players[slot].Feet
		low, high := feet, feet
		if slot < len(w.frame.trails) {
			for i := range &w.frame.trails[slot] {
				if mark := &w.frame.trails[slot][i]; mark.posture != 0 {
					stretch(&low.X, &high.X, mark.feet.X)
					stretch(&low.Z, &high.Z, mark.feet.Z)
				}
			}
		}
		w.patches = append(w.patches, patch{low.X - width, high.X + width, low.Z - width, high.Z + width})
	}
}

func stretch(low, high *float32, to float32) {
	if to < *low {
		*low = to
	} else if to > *high {
		*high = to
	}
}

// push returns the velocity with which others nudge a player. They do so from where the player saw
// them, in the older snapshot of the sight, so a client predicts it exactly. A prediction has no
// trails: its frame holds the others where they were seen.
func (w *World) push(slot int, in Input) (push geom.Vec3) {
	f, p := w.frame, &w.frame.Players[slot]
	width, height := w.rules.Body.RadiusM+w.rules.Body.RadiusM, w.heightM(p)
	then := f.past(max(in.Sight.Clamped().Age, 1))
	for other, area := range w.patches {
		if p.Feet.X < area.minX || p.Feet.X > area.maxX || p.Feet.Z < area.minZ || p.Feet.Z > area.maxZ || other == slot {
			continue
		}
		mark := footprintOf(&w.previous.Players[other])
		if other < len(f.trails) {
			mark = f.trails[other][then]
		}
		if mark.posture == 0 || mark.posture == seated {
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
		push = push.AddScaled(away.Flat().Unit(), max(1-distance/width, leastPush))
	}
	return push.Scale(w.rules.Movement.PushSpeedMps / max(push.Length(), 1))
}
