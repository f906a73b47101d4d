package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
)

const (
	// roamM is how far a bot with nothing to do goes, when it does not head for the enemy's spawn points.
	roamM = 60
	// arrivedM is how near to the end of such a walk is near enough.
	arrivedM = 3
)

// A pursuit is where a bot goes when it has no objective.
type pursuit struct {
	// enemy is where the hunted enemy was, if hunts. It is looked at again at huntAt, as each change costs a search.
	enemy  geom.Vec3
	hunts  bool
	huntAt int
	// roam is where to go otherwise, until roamUntil.
	roam      geom.Vec3
	roamUntil int
}

// destination returns the objective, unless an enemy is close. Otherwise it returns the nearest known enemy, or else
// somewhere that enemies may be.
func (b *Bot) destination(view *client.View) geom.Vec3 {
	u, e := &b.pursuit, &b.perception
	feet := view.Local.Feet
	point, hasObjective := b.objective(view)
	distracted := e.knowsEnemy && e.nearestEnemy.Sub(feet).Length() <= distractionM && !b.mustTouchGoal()
	if hasObjective && !distracted {
		return point
	}
	if b.tick >= u.huntAt {
		u.enemy = e.nearestEnemy
		u.hunts = e.knowsEnemy && b.canReturnFrom(view, u.enemy)
		waitS := geom.Clamp(u.enemy.Sub(feet).Length()/20, 0.3, 4)
		u.huntAt = b.tickAfter(waitS, waitS+0.3)
	}
	switch {
	case u.hunts:
		return u.enemy
	case hasObjective:
		return point
	case b.tick >= u.roamUntil || u.roam.Sub(feet).Length() < arrivedM:
		u.roam = b.chooseRoam(view)
		u.roamUntil = b.tickAfter(20, 40)
	}
	return u.roam
}

// chooseRoam returns one of the enemy's spawn points, or now and then any place nearby.
func (b *Bot) chooseRoam(view *client.View) geom.Vec3 {
	const tries = 4
	spawns := b.world.Level().Spawns()
	for i := 0; i < tries && len(spawns) > 0; i++ {
		spawn := spawns[b.random.Below(len(spawns))]
		if !view.Local.Team.Allied(sim.Team(spawn.Team)) && b.canReturnFrom(view, spawn.Feet) && !b.oneIn(8) {
			return spawn.Feet
		}
	}
	return b.placeNear(view.Local.Feet, roamM)
}

// travel follows the route to the destination.
func (b *Bot) travel(view *client.View, target *client.Other) intent {
	s := b.goTo(view, target, b.destination(view))
	b.renewDestination(s.status)
	return s
}

// renewDestination soon chooses another, if the route to the last has ended.
func (b *Bot) renewDestination(status nav.Status) {
	if status == nav.Arrived || status == nav.NoRoute {
		b.objectiveGoal.until = min(b.objectiveGoal.until, b.tickAfter(0.5, 1.5))
		b.pursuit.roamUntil = min(b.pursuit.roamUntil, b.tickAfter(0.2, 0.5))
	}
	if status == nav.NoRoute && b.pursuit.hunts {
		b.pursuit.hunts = false
		b.pursuit.huntAt = b.tickAfter(3, 6)
	}
}
