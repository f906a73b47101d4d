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
		if killer, victim := m.Player(e.Actor), m.Player(e.Target); killer != nil && victim != nil && killer.Team != victim.Team {
			m.State.Scores[killer.Team-sim.TeamA]++
		}
	}
}
