package bot

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
)

// distractionM is how near an enemy must be for a bot to leave its objective.
const distractionM = 25

// SetMatch gives the bot the state of the match, so that it goes for the sectors. Play calls it automatically.
func (b *Bot) SetMatch(state *match.State) { b.state = state }

// An objectiveGoal is the point that a bot has chosen within a sector.
type objectiveGoal struct {
	chosen bool
	point  geom.Vec3
	until  int
}

// objective returns where the bot should be, if the match has sectors.
func (b *Bot) objective(view *client.View) (_ geom.Vec3, ok bool) {
	m := &b.objectiveGoal
	if b.state == nil || len(b.state.Holds) == 0 {
		return geom.Vec3{}, false
	}
	if b.tick < m.until {
		return m.point, m.chosen
	}
	sectors := slices.Clone(b.world.Level().Fixtures().Sectors)
	slices.SortStableFunc(sectors, func(a, b level.Sector) int { return cmp.Compare(a.Order, b.Order) })
	i := b.state.Objective(view.Local.Team, b.defends)
	*m = (objectiveGoal{until: b.tickAfter(4, 9)})
	if i >= 0 && i < len(sectors) {
		s := &sectors[i]
		offset := geom.Direction(b.random.Angle(), 0).Scale(b.random.Between(0, min(s.Half.X, s.Half.Z)))
		m.chosen = true
		m.point = s.Center.Add(offset)
	}
	return m.point, m.chosen
}

// pushObjective returns the movement of a bot that keeps going to its objective while it fights. It reports false if
// there is no objective, or the objective or the enemy is close.
func (b *Bot) pushObjective(view *client.View, target *client.Other) (_ client.Controls, ok bool) {
	point, ok := b.objective(view)
	if !ok || target.Feet.Sub(view.Local.Feet).Length() < distractionM || point.Sub(view.Local.Feet).Flat().Length() < closeM {
		return client.Controls{}, false
	}
	b.restrafe()
	return b.moveAlong(b.route(view, point) + geom.Degrees(35*b.locomotion.right)), true
}
