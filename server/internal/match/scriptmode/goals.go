package scriptmode

import (
	"slices"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// A goalList has the goals that the script wants for one audience, and those that the server was last given. So a
// script may set the same goals in every tick, at no cost.
type goalList struct{ wanted, given []match.Goal }

// goals are those for more than one player. Each member has their own.
type goals struct {
	// byTeam has everyone's at sim.NoTeam.
	byTeam [sim.MaxTeams + 1]goalList
	// discarded takes those of a player who has left.
	discarded []match.Goal
	touched   bool
}

// Goals implements scripted.ModeHost.
func (r *runner) Goals(to scripted.Audience) *[]match.Goal {
	r.goals.touched = true
	if to.Player == 0 {
		return &r.goals.byTeam[to.Team].wanted
	}
	if who := r.members.find(to.Player); who != nil {
		return &who.goals.wanted
	}
	r.goals.discarded = r.goals.discarded[:0]
	return &r.goals.discarded
}

// clearGoals takes everyone's goals away.
func (r *runner) clearGoals() {
	for team := range r.goals.byTeam {
		r.goals.byTeam[team].wanted = nil
	}
	for _, who := range r.members.slots {
		if who != nil {
			who.goals.wanted = nil
		}
	}
	r.goals.touched = true
	r.sendGoals()
}

// sendGoals gives the server the goals that have changed.
func (r *runner) sendGoals() {
	if !r.goals.touched {
		return
	}
	r.goals.touched = false
	for team := range r.goals.byTeam {
		r.sendGoalList(mode.Audience{Team: sim.Team(team)}, &r.goals.byTeam[team])
	}
	for _, who := range r.members.slots {
		if who != nil {
			r.sendGoalList(mode.Audience{Player: who.ID}, &who.goals)
		}
	}
}

func (r *runner) sendGoalList(to mode.Audience, list *goalList) {
	switch {
	case slices.Equal(list.wanted, list.given):
	case r.orders.room(r.match) == 0:
		r.goals.touched = true
	default:
		list.given = append(list.given[:0], list.wanted...)
		r.match.SetGoals(to, list.wanted...)
	}
}
