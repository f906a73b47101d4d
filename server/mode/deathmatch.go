package mode

import "github.com/salient-net/salient/core/sim"

// deathmatch gives a team a point for each enemy that it kills.
type deathmatch struct{}

func newDeathmatch(*sim.World, Settings) (Mode, error) { return deathmatch{}, nil }

func (deathmatch) Tick(m *Match) {
	for _, e := range m.Events {
		if e.Kind != sim.Killed {
			continue
		}
		killer, victim := m.Player(e.Actor), m.Player(e.Target)
		if killer != nil && victim != nil && killer.Team != sim.Solo && !killer.Team.Allied(victim.Team) {
			m.State.Scores[killer.Team-sim.TeamA]++
		}
	}
}

// freeForAll adds nothing to what the server does for any match without teams: it counts each player's kills, and the
// highest score wins.
type freeForAll struct{}

func newFreeForAll(*sim.World, Settings) (Mode, error) { return freeForAll{}, nil }

func (freeForAll) Tick(*Match) {}
