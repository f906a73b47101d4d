package mode

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/rules"
)

// checkRoleLimits refuses a limit that was set for a built-in loadout which the rules have removed. One that is
// at its default was not the host's choice, and lapses with its loadout.
func checkRoleLimits(limits map[string]int, r *rules.Rules) error {
	builtIn := rules.Default().Loadouts
	defaults := DefaultSettings().RoleLimits
	for _, role := range slices.Sorted(maps.Keys(limits)) {
		usual, hasDefault := defaults[role]
		removed := rules.Index(builtIn, role) >= 0 && rules.Index(r.Loadouts, role) < 0
		if !removed || hasDefault && limits[role] == usual {
			continue
		}
		var loadouts []string
		for _, loadout := range r.Loadouts {
			loadouts = append(loadouts, loadout.Name)
		}
		return fmt.Errorf("role_limits.%s is set, and the rules have removed that loadout: delete the limit, or name one of %s",
			role, strings.Join(loadouts, ", "))
	}
	return nil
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
