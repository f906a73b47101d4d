package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// leastPush is the share of the push speed at first touch. Without it two players would take for
// ever to come fully apart.
const leastPush = 0.15

// A crowdMember is a player on foot, where they were before anyone moved.
type crowdMember struct {
	feet    geom.Vec3
	heightM float32
	slot    int
}

// gatherCrowd sorts the players along X, so that each has to look only at a few neighbours.
func (w *World) gatherCrowd() {
	w.crowd = w.crowd[:0]
	for slot := range w.frame.Players {
		if p := &w.frame.Players[slot]; p.Alive() && p.Vehicle == 0 {
			w.crowd = append(w.crowd, crowdMember{p.Feet, w.heightM(p), slot})
		}
	}
	slices.SortFunc(w.crowd, func(a, b crowdMember) int {
		switch {
		case a.feet.X < b.feet.X:
			return -1
		case a.feet.X > b.feet.X:
			return 1
		}
		return a.slot - b.slot
	})
}

// crowdFrom returns the crowd from its first member at or beyond x.
func (w *World) crowdFrom(x float32) []crowdMember {
	first, _ := slices.BinarySearchFunc(w.crowd, x, func(m crowdMember, x float32) int {
		if m.feet.X < x {
			return -1
		}
		return 1
	})
	return w.crowd[first:]
}

// push returns the velocity with which overlapping players nudge one. Players never block each
// other, so a client that misjudges where another is errs only a little.
func (w *World) push(slot int) (push geom.Vec3) {
	p := &w.frame.Players[slot]
	width, height := w.rules.Body.RadiusM+w.rules.Body.RadiusM, w.heightM(p)
	for _, other := range w.crowdFrom(p.Feet.X - width) {
		away := p.Feet.Sub(other.feet)
		if away.X < -width {
			break
		}
		distance := away.Flat().Length()
		if other.slot == slot || distance >= width || away.Y >= other.heightM || -away.Y >= height {
			continue
		}
		if distance < 1e-3 { // in one place: any line will do, if both take the same
			away = geom.Direction(geom.Angle(10007*(slot+other.slot)), 0).Scale(float32(slot - other.slot))
		}
		push = push.AddScaled(away.Flat().Unit(), max(1-distance/width, leastPush))
	}
	return push.Scale(w.rules.Movement.PushSpeedMps / max(push.Length(), 1))
}
