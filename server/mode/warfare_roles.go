package mode

import (
	"fmt"

	"github.com/salient-net/salient/core/match"
)

func (w *warfare) publishRoleLimits(m *Match) {
	var limits []int
	for _, loadout := range m.World.Rules().Loadouts {
		limit, limited := w.settings.RoleLimits[loadout.Name]
		if !limited {
			limit = -1
		}
		limits = append(limits, limit)
	}
	publish(m, match.RoleLimitsMessage, limits)
}

// role returns the loadout that a player asked for, or else the first for which their squad has room.
// If it has room for none, they get the last.
func (w *warfare) role(m *Match, p *Player) int {
	w.squads.ensureSquad(m, p, w.settings.SquadSize)
	loadouts := m.World.Rules().Loadouts
	hasRoom := func(loadout int) bool {
		limit, limited := w.settings.RoleLimits[loadouts[loadout].Name]
		return !limited || w.squads.count(p.ID, loadout) < limit
	}
	role := p.Loadout
	if !hasRoom(role) {
		for role = 0; role < len(loadouts)-1 && !hasRoom(role); {
			role++
		}
	}
	if role != p.Loadout {
		m.Say(Audience{Player: p.ID}, fmt.Sprintf("Your squad has no room for another %s", loadouts[p.Loadout].Name))
	}
	w.squads.assign(p.ID, role)
	return role
}
