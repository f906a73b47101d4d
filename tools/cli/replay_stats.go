package cli

import (
	"slices"

	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim"
)

// combatStats are the counts for one player or team.
type combatStats struct {
	Kills  int `json:"kills"`
	Deaths int `json:"deaths"`
	Score  int `json:"score"`
	// Shots counts bullets, and Hits those that stopped in a player.
	Shots       int `json:"shots"`
	Hits        int `json:"hits"`
	HeadHits    int `json:"head_hits"`
	DamageDealt int `json:"damage_dealt"`
	DamageTaken int `json:"damage_taken"`
}

type playerStats struct {
	ID      sim.ID   `json:"id"`
	Name    string   `json:"name"`
	Team    sim.Team `json:"team"`
	Seconds float64  `json:"seconds"`
	combatStats
	ticks int
}

type teamStats struct {
	Team    sim.Team `json:"team"`
	Players int      `json:"players"`
	combatStats
}

// matchStats has one row for each time that a player joined, in the order of joining.
type matchStats struct {
	players []*playerStats
	byID    map[sim.ID]*playerStats
}

func (t *matchStats) count(m *replay.Update, state *replay.State) {
	if slices.ContainsFunc(m.Annotations, func(n replay.TimedAnnotation) bool { return n.Kind == replay.Began }) {
		for _, p := range t.players {
			p.combatStats = combatStats{} // a warm-up does not count
		}
	}
	for i := range state.Members {
		if member := &state.Members[i]; member.Present {
			t.row(member.ID).ticks++
		}
		if member, p := &state.Members[i], t.byID[state.Members[i].ID]; p != nil {
			p.Name = member.Name
			p.Team = member.Team
			p.Kills = member.Kills
			p.Deaths = member.Deaths
			p.Score = member.Points
		}
	}
	for _, e := range m.Events {
		actor, target := t.byID[e.Actor], t.byID[e.Target]
		if actor == nil {
			actor = &playerStats{}
		}
		if e.Kind == sim.Shot || e.Kind == sim.Pellet {
			actor.Shots++
		}
		switch {
		case target == nil:
		case e.Kind == sim.Shot || e.Kind == sim.Pellet || e.Kind == sim.Impact:
			actor.Hits++
		case e.Kind == sim.Hit:
			actor.DamageDealt += int(e.Damage)
			target.DamageTaken += int(e.Damage)
			if e.Zone == sim.Head {
				actor.HeadHits++
			}
		}
	}
}

func (t *matchStats) row(id sim.ID) *playerStats {
	if t.byID == nil {
		t.byID = map[sim.ID]*playerStats{}
	}
	if t.byID[id] == nil {
		t.byID[id] = &playerStats{ID: id}
		t.players = append(t.players, t.byID[id])
	}
	return t.byID[id]
}

func (t *matchStats) rows(r *replay.Reader) []playerStats {
	rows := make([]playerStats, len(t.players))
	for i, p := range t.players {
		rows[i] = *p
		rows[i].Seconds = r.Duration(p.ticks).Seconds()
	}
	return rows
}

// teams counts each player for the team that they were last in. A free-for-all has none.
func (t *matchStats) teams(count int) []teamStats {
	teams := make([]teamStats, count)
	for i := range teams {
		teams[i].Team = sim.TeamA + sim.Team(i)
	}
	for _, p := range t.players {
		if p.Team == sim.NoTeam || int(p.Team) > count {
			continue
		}
		sum := &teams[p.Team-sim.TeamA]
		sum.Players++
		sum.combatStats = combatStats{
			sum.Kills + p.Kills, sum.Deaths + p.Deaths, sum.Score + p.Score, sum.Shots + p.Shots, sum.Hits + p.Hits,
			sum.HeadHits + p.HeadHits, sum.DamageDealt + p.DamageDealt, sum.DamageTaken + p.DamageTaken,
		}
	}
	return teams
}
