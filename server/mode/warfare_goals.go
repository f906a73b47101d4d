package mode

import (
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

// A front has the indices of the sector that a team may take and of the one that it is losing. Each may be -1.
type front struct{ attack, defend int }

var noFront = front{-1, -1}

func frontOf(holds []match.Hold, team sim.Team) front {
	return front{
		attack: slices.IndexFunc(holds, func(h match.Hold) bool { return h.Open[team-sim.TeamA] }),
		defend: slices.IndexFunc(holds, func(h match.Hold) bool { return h.Owner == team && h.Taker != sim.NoTeam }),
	}
}

// updateGoals sends a team's bots to the sector that it may take, and a third of them to one that it is losing.
func (w *warfare) updateGoals(m *Match, team sim.Team) {
	now := frontOf(m.State.Holds, team)
	if now == w.fronts[team-sim.TeamA] {
		return
	}
	w.fronts[team-sim.TeamA] = now
	var goals []match.Goal
	if now.defend >= 0 {
		goals = append(goals, w.sectors[now.defend].goal(1))
	}
	if now.attack >= 0 {
		goals = append(goals, w.sectors[now.attack].goal(2))
	}
	m.SetGoals(Audience{Team: team}, goals...)
}

func (s *sector) goal(weight int) match.Goal {
	return match.Goal{At: s.Center, RadiusM: min(s.Half.X, s.Half.Z), Weight: weight}
}
