package roster

import "github.com/salient-net/salient/core/sim"

// Squads are those that a mode has published. They list slots, and may be a moment old, so check a player's team.
type Squads struct {
	// Revision changes whenever the mode publishes them.
	Revision uint32
	BySlot   [sim.MaxPlayers]SquadPlace
}

// A SquadPlace is where one slot is listed. It is zero for a slot that is in no squad.
type SquadPlace struct {
	// Number counts the team's squads from 1.
	Number int32
	Team   sim.Team
	// Leader is set for the first of a squad.
	Leader bool
}

// Of returns where a player's slot is listed.
func (s *Squads) Of(player sim.ID) SquadPlace { return s.BySlot[player.Slot()] }
