// Package match is the public state of a match: its phase, clock, scores, sectors and squads. The server sends each
// part as JSON, in a game message of its own name, so a game and a replay need no other decoder. The package knows
// nothing of how a mode decides any of it.
package match

import (
	"strconv"

	"github.com/salient-net/salient/core/sim"
)

// The names of the messages. Names that start with Prefix are the server's own.
const (
	Prefix         = "salient."
	StateMessage   = Prefix + "match"
	SectorsMessage = Prefix + "sectors"
	SquadsMessage  = Prefix + "squads"
	// JoinSquadMessage goes to the server, with the number of a squad as text.
	JoinSquadMessage = Prefix + "join_squad"
)

// A Phase is a part of a match.
type Phase string

// The phases, in order.
const (
	Warmup  Phase = "warmup"
	Playing Phase = "playing"
	Results Phase = "results"
)

// A State is the content of StateMessage.
type State struct {
	Mode  string `json:"mode"`
	Phase Phase  `json:"phase"`
	// LeftS is what was left of the phase when the message was made, or zero with no clock running.
	LeftS int `json:"left_s"`
	// Scores has those of team 1 and team 2.
	Scores [2]int `json:"scores"`
	// Winner is set in Results, unless it was a draw.
	Winner sim.Team `json:"winner,omitempty"`
	// Holds has one for each sector of SectorsMessage.
	Holds []Hold `json:"holds,omitempty"`
}

// A Hold is the state of one sector: its owner, and the progress of any capture.
type Hold struct {
	Owner sim.Team `json:"owner"`
	// Taker is the team that is capturing it, and Percent its progress.
	Taker   sim.Team `json:"taker,omitempty"`
	Percent int      `json:"percent,omitempty"`
	// Open is whether team 1 and team 2 may take it now.
	Open [2]bool `json:"open,omitzero"`
}

// A Sector is an entry of SectorsMessage, which lists them from team 1's end.
type Sector struct {
	Name string `json:"name"`
	// At is its centre. RadiusM is how far it reaches along its shorter side.
	At      [3]int `json:"at"`
	RadiusM int    `json:"radius_m"`
}

// Squads is the content of SquadsMessage: for team 1 and team 2, each squad's players, leader first.
// A player is given by their slot, which is the low 16 bits of their id.
type Squads [2][][]int

// SquadsPage names the messages that hold the squads of a large match, each going on where the one
// before left off. Page 0 is SquadsMessage.
func SquadsPage(number int) string {
	if number == 0 {
		return SquadsMessage
	}
	return SquadsMessage + "." + strconv.Itoa(number)
}

// Objective returns the index of the sector that a team should go to, or -1. Those who defend go to
// one that the team could lose; the rest, and anyone with nothing to defend, to one that it could take.
func (s *State) Objective(team sim.Team, defend bool) int {
	found := -1
	if team != sim.TeamA && team != sim.TeamB {
		return found
	}
	for i, hold := range s.Holds {
		switch {
		case defend && hold.Owner == team && hold.Taker != sim.NoTeam:
			return i
		case hold.Open[team-sim.TeamA] && found < 0:
			found = i
		}
	}
	return found
}
