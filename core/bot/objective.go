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

// An objectiveGoal is the point that a bot has chosen within its goal, as an offset from the goal's centre.
type objectiveGoal struct {
	offset geom.Vec3
	until  int
}

// objective returns where the bot should be, if it has a goal.
func (b *Bot) objective() (_ geom.Vec3, ok bool) {
	goal := match.PickGoal(b.goals, b.lot)
	if goal == nil {
		return geom.Vec3{}, false
	}
	m := &b.objectiveGoal
	if b.tick >= m.until || m.offset.Length() > goal.RadiusM {
		m.until = b.tickAfter(4, 9)
		m.offset = geom.Direction(b.random.Angle(), 0).Scale(b.random.Between(0, goal.RadiusM))
	}
	return goal.At.Add(m.offset), true
}

// mustTouchGoal reports whether the goal is a thing to reach, such as a flag, and not an area to hold. Then neither a
// close enemy nor a task keeps the bot from it.
func (b *Bot) mustTouchGoal() bool {
	goal := match.PickGoal(b.goals, b.lot)
	return goal != nil && goal.RadiusM <= match.TouchRadiusM
}

// pushObjective returns the movement of a bot that keeps going to its objective while it fights. It reports false if
// there is no objective, or if it is an area to hold and either it or the enemy is close.
func (b *Bot) pushObjective(view *client.View, target *client.Other) (_ client.Controls, ok bool) {
	point, ok := b.objective()
	isClose := target.Feet.Sub(view.Local.Feet).Length() < distractionM || point.Sub(view.Local.Feet).Flat().Length() < closeM
	if !ok || isClose && !b.mustTouchGoal() {
		return client.Controls{}, false
	}
	b.restrafe()
	return b.moveAlong(b.route(view, point) + geom.Degrees(35*b.locomotion.right)), true
}
