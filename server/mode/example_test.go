package mode_test

import (
	"fmt"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// firstBlood ends the match at the first kill.
type firstBlood struct{}

func (firstBlood) Tick(m *mode.Match) {
	for _, e := range m.Events {
		if killer := m.Player(e.Actor); e.Kind == sim.Killed && killer != nil {
			m.End(killer.Team)
		}
	}
}

// A mode is tested with no server: fill in a Match, and read what the mode has ordered.
func ExampleMode() {
	killer := sim.NewID(0, 1)
	m := &mode.Match{
		Players: []mode.Player{{ID: killer, Team: sim.TeamB}},
		Events:  []sim.Event{{Kind: sim.Killed, Actor: killer, Target: sim.NewID(1, 1)}},
	}
	firstBlood{}.Tick(m)
	fmt.Println(m.Commands[0].Kind == mode.End, m.Commands[0].Team)
	// Output: true 2
}
