package messaging

import (
	"encoding/json"
	"strings"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// squadTable has the squads as the mode has published them, so that a squad's messages and voice reach exactly those
// whom each client shows in it.
type squadTable struct {
	roster.Squads
	// stale is set when a page has been published since the table was filled.
	stale bool
}

// fill reads the published pages. One that is not in the form of match.Squads has no squads.
func (t *squadTable) fill(published []*wire.Note) {
	*t = squadTable{Squads: roster.Squads{Revision: t.Revision + 1}}
	var counts [sim.MaxTeams]int32
	for _, note := range published {
		var teams [][][]int
		if !strings.HasPrefix(note.Name, match.SquadsMessage) || json.Unmarshal(note.Data, &teams) != nil {
			continue
		}
		for side, squads := range teams[:min(len(teams), sim.MaxTeams)] {
			for _, slots := range squads {
				counts[side]++
				t.add(slots, sim.TeamA+sim.Team(side), counts[side])
			}
		}
	}
}

func (t *squadTable) add(slots []int, team sim.Team, number int32) {
	for i, slot := range slots {
		if slot >= 0 && slot < sim.MaxPlayers {
			t.BySlot[slot] = roster.SquadPlace{Number: number, Team: team, Leader: i == 0}
		}
	}
}

// Squads returns those that the mode has published in this match, which the caller must not change.
func (h *Hub) Squads() *roster.Squads {
	if h.squads.stale {
		h.squads.fill(h.published)
	}
	return &h.squads.Squads
}

// inSameSquad reports whether two players are listed in one squad. The list may be a moment old, so the caller checks
// that they are still teammates.
func (h *Hub) inSameSquad(a, b sim.ID) bool {
	first, second := h.Squads().Of(a), h.Squads().Of(b)
	return first.Number != 0 && first.Number == second.Number && first.Team == second.Team
}
