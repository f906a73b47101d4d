package referee

import (
	"encoding/json"
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

// The state is published at once when its phase or an owner changes; after stateTicks when only its
// numbers have; and after clockTicks anyway, to set the clock of whoever has joined since.
const (
	stateTicks = 3 * sim.TickRate
	clockTicks = 10 * sim.TickRate
)

// A publishedState is the state of the match that was last sent to the players, and the age of the frame at that time.
type publishedState struct {
	state match.State
	age   uint32
}

// update returns the state's message if it is due to be published, and otherwise nil.
func (p *publishedState) update(state *match.State, age uint32) (data []byte) {
	last := &p.state
	urgent := state.Phase != last.Phase || (state.LeftS == 0) != (last.LeftS == 0) ||
		!slices.EqualFunc(state.Holds, last.Holds, func(a, b match.Hold) bool { return a.Owner == b.Owner && a.Open == b.Open })
	changed := state.Scores != last.Scores || !slices.Equal(state.Holds, last.Holds)
	if waited := age - p.age; !urgent && (waited < stateTicks || !changed && waited < clockTicks) {
		return nil
	}
	p.state = *state
	p.state.Holds = slices.Clone(state.Holds)
	p.age = age
	data, _ = json.Marshal(state) // numbers and strings cannot fail
	return data
}
