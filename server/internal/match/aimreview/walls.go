package aimreview

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// Anyone may aim at a corner with an enemy behind it, or follow one who has just run out of sight. What counts here is
// aim that stays on a hidden enemy while that enemy moves a good way across the screen.

const (
	// sampleTicks is how often each player's aim is looked at.
	sampleTicks = 6
	// The aim is locked on an enemy while it passes within lockM of them. Beyond lockRangeM that is too small an angle
	// to tell from a steady hand.
	lockM      = 0.5
	lockRangeM = 100
	// memoryTicks is how long a player may follow an enemy from memory, after their aim was last near them in the open.
	memoryTicks = 2 * sim.TickRate
	// A lock counts once, when the hidden enemy has moved trackedM across the screen and the view trackedDeg with them.
	trackedM   = 1
	trackedDeg = 1

	// Each counts 1, and one is forgotten in every forgetTicks.
	wallsFlagFrom = 8
	forgetTicks   = 5 * 60 * sim.TickRate
)

type wallCheck struct {
	suspicion
	lock lock
}

// A lock is a run of samples in which the aim stayed on one enemy.
type lock struct {
	target sim.ID
	// The run of samples in which they were hidden began with the enemy at from, and the view along facing. It does
	// not begin before trustedAt.
	hidden       bool
	from, facing geom.Vec3
	trustedAt    int64
	counted      bool
}

// checkWalls takes one sample of a player's aim.
func (r *Reviewer) checkWalls(c *roster.Client, s *subject, v view) {
	w := &s.walls
	w.add(-float32(sampleTicks)/forgetTicks, 0)
	if !v.own.Alive() || v.own.Vehicle != 0 {
		w.lock = lock{}
		return
	}
	target := v.sight(w.lock.target)
	if target.id == 0 || target.missM > lockM {
		w.lock.hidden = false
		target = v.nearestToAim(lockM/float32(minRangeM)*degreesPerRadian, lockRangeM)
	}
	if target.id == 0 || target.missM > lockM {
		return
	}
	if target.id != w.lock.target {
		w.lock = lock{target: target.id}
	}
	if !w.lock.follow(&v, &target, r.now) {
		return
	}
	w.add(1, v.now.Age)
	if w.score >= wallsFlagFrom {
		r.flag(c, Walls, &w.suspicion, target.id, "the aim keeps following enemies whom the level hides")
	}
}

// follow takes a sample in which the aim is on the lock's enemy, and reports whether the lock counts from now.
func (l *lock) follow(v *view, target *sighting, now int64) bool {
	switch {
	case !v.isHidden(target):
		*l = lock{target: l.target, trustedAt: now + memoryTicks}
		return false
	case now < l.trustedAt:
		return false
	case !l.hidden:
		l.hidden = true
		l.counted = false
		l.from = target.feet
		l.facing = v.forward
		return false
	}
	movedM := target.feet.Sub(l.from).Dot(v.right)
	turnedDeg := -l.facing.Dot(v.right) * degreesPerRadian
	if movedM < 0 {
		movedM = -movedM
		turnedDeg = -turnedDeg
	}
	if l.counted || movedM < trackedM || turnedDeg < trackedDeg {
		return false
	}
	l.counted = true
	return true
}
