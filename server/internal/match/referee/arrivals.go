package referee

import (
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// arrivals works out who has joined, left and spawned since the mode's last Tick.
type arrivals struct {
	// players is what the last Tick was shown.
	players []mode.Player
	// spawned has those for whom the last tick had a Spawn.
	spawned []sim.ID
}

// show fills in Joined, Left and Spawned from the view's Players.
func (a *arrivals) show(m *mode.Match) {
	before := a.players // both lists are in the order of the slots
	for i := range m.Players {
		id := m.Players[i].ID
		for len(before) > 0 && before[0].ID != id && before[0].ID.Slot() <= id.Slot() {
			m.Left = append(m.Left, before[0])
			before = before[1:]
		}
		if len(before) > 0 && before[0].ID == id {
			before = before[1:]
		} else {
			m.Joined = append(m.Joined, id)
		}
	}
	m.Left = append(m.Left, before...)
	a.players = append(a.players[:0], m.Players...)
	for _, id := range a.spawned {
		if m.Player(id) != nil {
			m.Spawned = append(m.Spawned, id)
		}
	}
}
