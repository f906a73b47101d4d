package referee

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// goalTicks is the least time between two messages of goals, so that a goal which follows a player stays cheap.
const goalTicks = sim.TickRate / 2

// sharedGoals are those that the mode has set for more than one player.
type sharedGoals struct {
	// byTeam has everyone's at sim.NoTeam.
	byTeam [sim.Solo + 1][]match.Goal
	// changed is set if some client may have other goals than it was last sent.
	changed bool
}

// A goalState is one player's own goals, and those that their client was last sent.
type goalState struct{ own, sent []match.Goal }

// Goals returns where the mode wants a player to be. The caller must not change the slice.
func (r *Referee) Goals(c *roster.Client) []match.Goal {
	if own := r.players.Of(c).goals.own; len(own) > 0 {
		return own
	}
	if team := r.goals.byTeam[c.Team]; len(team) > 0 {
		return team
	}
	return r.goals.byTeam[sim.NoTeam]
}

// setGoals gives goals to a player, a team, both, or with neither to everyone.
func (r *Referee) setGoals(c *roster.Client, team sim.Team, goals []match.Goal) error {
	if int(team) > r.teams.Count() {
		return fmt.Errorf("team %d cannot have goals in a match with %v", team, r.teams)
	}
	if err := match.CheckGoals(goals); err != nil {
		return err
	}
	if c != nil {
		r.players.Of(c).goals.own = goals
	}
	if c == nil || team != sim.NoTeam {
		r.goals.byTeam[team] = goals
	}
	r.goals.changed = true
	return nil
}

// sendGoals tells each client of its goals, if they have changed.
func (r *Referee) sendGoals() {
	if !r.goals.changed || r.history.Newest().Age%goalTicks != 1 {
		return
	}
	r.goals.changed = false
	for _, c := range r.roster.Slots() {
		if c == nil || c.Bot {
			continue
		}
		state, goals := &r.players.Of(c).goals, r.Goals(c)
		switch {
		case slices.Equal(goals, state.sent):
		case r.config.Post.Send(roster.Player(c.ID), match.GoalsMessage, match.GoalsJSON(goals)) == nil:
			state.sent = goals
		default: // their backlog is full, so try again
			r.goals.changed = true
		}
	}
}
