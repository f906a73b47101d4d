package referee

import (
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

// The state is published at once after a major change; after stateTicks when only its numbers have changed; and after
// clockTicks anyway, to set the clock of whoever has joined since.
const (
	stateTicks = 3 * sim.TickRate
	clockTicks = 10 * sim.TickRate
)

// A publishedState is the state of the match that was last sent to the players, and the age of the frame at that time.
type publishedState struct {
	state match.State
	age   uint32
	// names are the teams' names as they were last sent, if hasNames.
	names    match.TeamNames
	hasNames bool
}

// updateNames returns the message with the teams' names if they have changed, and otherwise nil.
func (p *publishedState) updateNames(state *match.State) (data []byte) {
	if state.Teams == match.FreeForAll || p.hasNames && p.names == state.TeamNames {
		return nil
	}
	p.names = state.TeamNames
	p.hasNames = true
	return state.TeamNames.JSON(state.Teams)
}

// update returns the state's message if it is due to be published, and otherwise nil.
func (p *publishedState) update(state *match.State, age uint32) (data []byte) {
	change, waited := state.ChangeSince(&p.state), age-p.age
	if change != match.MajorChange && (waited < stateTicks || change == match.NoChange && waited < clockTicks) {
		return nil
	}
	p.state = state.Clone()
	p.age = age
	return state.JSON()
}
