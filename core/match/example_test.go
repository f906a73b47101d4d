package match_test

import (
	"fmt"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

func ExampleState_Objective() {
	state := match.State{Holds: []match.Hold{
		{Owner: sim.TeamA, Taker: sim.TeamB, Percent: 40, Open: [2]bool{false, true}},
		{Owner: sim.TeamB, Open: [2]bool{true, false}},
	}}
	fmt.Println("attack", state.Objective(sim.TeamA, false), "and defend", state.Objective(sim.TeamA, true))
	// Output: attack 1 and defend 0
}
