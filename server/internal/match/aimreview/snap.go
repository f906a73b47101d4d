package aimreview

import (
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A hand speeds up, slows down and corrects itself. A snap is a wide turn that takes two ticks at most, has next to no
// movement on either side of it, and ends exactly on an enemy, who is then fired at.

const (
	// onTargetM is how near an enemy's middle the aim must pass to be on them.
	onTargetM = 0.35
	// minSnapDeg is the narrowest turn that counts. It must also be minSnapWidths times as wide as the enemy, or a
	// careless turn would land on them too.
	minSnapDeg    = 5
	minSnapWidths = 4
	// The turn of the restTicks on each side of a snap is at most restShare of it.
	restTicks = 3
	restShare = 0.15
	// An engagement is the first shot on an enemy, or the first after a pause of engagementTicks.
	engagementTicks = sim.TickRate

	// Each engagement adds the logarithm of how much likelier it is for a cheat, who snaps in half of them, than for a
	// player who does so by chance in one of 12. So eight snaps in a row raise a flag.
	snapScore    = 1.8
	noSnapScore  = -0.6
	snapFlagFrom = 14
)

type snapCheck struct {
	suspicion
	// target is the enemy whom the last shot was on, and firedAt when.
	target  sim.ID
	firedAt int64
}

// checkSnap takes a shot, and the enemy who was nearest to its aim.
func (r *Reviewer) checkSnap(c *roster.Client, s *subject, target sighting) {
	if target.id == 0 || target.missM > onTargetM {
		return
	}
	engages := target.id != s.snap.target || r.now-s.snap.firedAt > engagementTicks
	s.snap.target = target.id
	s.snap.firedAt = r.now
	if !engages || s.turns.count < turnTicks {
		return
	}
	widthDeg := 2 * onTargetM / target.rangeM * degreesPerRadian
	score := float32(noSnapScore)
	if s.turns.hasSnapped(max(minSnapDeg, minSnapWidths*widthDeg)) {
		score = snapScore
	}
	s.snap.add(score, r.config.History.Newest().Age)
	if s.snap.score >= snapFlagFrom {
		r.flag(c, Snap, &s.snap.suspicion, target.id, "the aim keeps jumping onto enemies in one or two ticks, and stopping dead")
	}
}

// hasSnapped reports whether the widest turn of any two recent ticks is a snap of at least an angle.
func (t *turns) hasSnapped(leastDeg float32) bool {
	var widestDeg float32
	var end int
	for ago := range turnTicks - 1 - restTicks {
		if deg := t.ago(ago).plus(t.ago(ago + 1)).length(); deg > widestDeg {
			widestDeg = deg
			end = ago
		}
	}
	var restDeg float32
	for ago := max(end-restTicks, 0); ago <= end+1+restTicks; ago++ {
		if ago < end || ago > end+1 {
			restDeg += t.ago(ago).length()
		}
	}
	return widestDeg >= leastDeg && restDeg <= restShare*widestDeg
}
