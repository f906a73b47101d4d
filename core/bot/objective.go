package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
)

// distractionM is how near an enemy must be for a bot to leave its objective.
const distractionM = 25

// SetGoals says where the mode wants the bot to be. It keeps the slice. Play calls it automatically.
func (b *Bot) SetGoals(goals []match.Goal) { b.goals = goals }

// An objectiveGoal is the point that a bot has chosen within its goal, and where the goal was then.
type objectiveGoal struct {
	point, center geom.Vec3
	until         int
}

// objective returns where the bot should be, if it has a goal.
func (b *Bot) objective(view *client.View) (_ geom.Vec3, ok bool) {
	goal := match.PickGoal(b.goals, b.lot)
	if goal == nil {
		return geom.Vec3{}, false
	}
	m := &b.objectiveGoal
	if b.mustTouchGoal() {
		return goal.At, true
	}
	if b.tick >= m.until || m.center != goal.At {
		m.center = goal.At
		m.point = b.placeNear(goal.At, goal.RadiusM)
		// A distant point is kept, as a new one would need a new route.
		walkS := m.point.Sub(view.Local.Feet).Length() / b.world.Rules().Movement.SprintSpeedMps
		m.until = b.tickAfter(walkS+2, walkS+7)
	}
	return m.point, true
}

// mustTouchGoal reports whether the goal is a thing to reach, such as a flag, and not an area to hold. Then neither a
// close enemy nor a task keeps the bot from it.
func (b *Bot) mustTouchGoal() bool {
	goal := match.PickGoal(b.goals, b.lot)
	return goal != nil && goal.RadiusM <= match.TouchRadiusM
}

// pushesObjective reports whether a bot keeps going to its objective while it fights. It does not if that is an area to
// hold, and either it or the enemy is close.
func (b *Bot) pushesObjective(view *client.View, target *client.Other) bool {
	point, ok := b.objective(view)
	isClose := target.Feet.Sub(view.Local.Feet).Length() < distractionM || point.Sub(view.Local.Feet).Flat().Length() < closeM
	return ok && (!isClose || b.mustTouchGoal())
}
