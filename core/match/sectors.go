package match

import (
	"fmt"
	"strconv"

	"github.com/salient-net/salient/core/sim"
)

// This file has the forms in which Warfare, or any other mode, shows sectors and squads.

// The names of the messages.
const (
	SectorsMessage = Prefix + "sectors"
	SquadsMessage  = Prefix + "squads"
	// RoleLimitsMessage lists, for each loadout of the rules, how many of a squad may have it, or -1 for any number.
	RoleLimitsMessage = Prefix + "role_limits"
	// JoinSquadMessage goes to the server, with the number of a squad as text.
	JoinSquadMessage = Prefix + "join_squad"
)

// MaxHolds is the most sectors that fit in the state's message.
const MaxHolds = 12

// A Hold is the state of one sector: its owner, and the progress of any capture.
type Hold struct {
	Owner sim.Team `json:"owner"`
	// Taker is the team that is capturing it, and Percent its progress.
	Taker   sim.Team `json:"taker,omitempty"`
	Percent int      `json:"percent,omitempty"`
	// Open is whether team 1 and team 2 may take it now.
	Open [2]bool `json:"open,omitzero"`
}

func sameFront(a, b Hold) bool { return a.Owner == b.Owner && a.Open == b.Open }

func checkHolds(holds []Hold, teams Teams) error {
	if len(holds) > MaxHolds {
		return fmt.Errorf("State.Holds has %d entries; the limit is %d", len(holds), MaxHolds)
	}
	for i, hold := range holds {
		if int(max(hold.Owner, hold.Taker)) > teams.Count() || hold.Percent < 0 || hold.Percent > 100 {
			return fmt.Errorf("State.Holds[%d] is %+v: a team must be from 0 to %d, and Percent from 0 to 100", i, hold, teams.Count())
		}
	}
	return nil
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
