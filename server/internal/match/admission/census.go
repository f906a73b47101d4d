package admission

import (
	"time"

	"github.com/salient-net/salient/core/sim"
)

// A Census counts the occupied seats at one instant, so that the lobby can tell how many are free.
type Census struct {
	// Teams counts those who are connected, and those who lost their connection and may still return.
	// Joining counts those who have no team yet. The server's own bots are in neither.
	Teams   [2]int
	Joining int
	// Redeemed has the ids of the tickets redeemed since the last census, as far as they are remembered.
	Redeemed []string
	// Cutoff is a promise that no ticket which expires up to then will be taken, unless the lobby's clock
	// goes back. It is zero before Trust.
	Cutoff time.Time
}

// Seats returns the number of occupied seats, as a Census counts them.
func (ac *Controller) Seats(now time.Duration) (byTeam [sim.TeamB + 1]int) {
	for _, c := range ac.roster.Connected() {
		if c.HasSeat() {
			byTeam[c.Team]++
		}
	}
	ac.identities.forgetLapsed(now)
	for _, a := range ac.identities.absences {
		if a.dropped {
			byTeam[a.team]++
		}
	}
	return byTeam
}

// TakeCensus returns the current Census. Each redeemed ticket appears in only one.
func (ac *Controller) TakeCensus(now time.Duration) Census {
	t, seats := &ac.identities.tickets, ac.Seats(now)
	return Census{Teams: [2]int(seats[sim.TeamA:]), Joining: seats[sim.NoTeam], Redeemed: t.takeUnreported(), Cutoff: t.cutoff(now)}
}
