package admission

import (
	"time"

	"github.com/salient-net/salient/core/sim"
)

// A Census is who holds a seat at one instant, for the lobby to count the free ones.
type Census struct {
	// Teams counts those who are connected, and those who lost their connection and may still return.
	// Joining counts those who have no team yet. The server's own bots are in neither.
	Teams   [2]int
	Joining int
	// Redeemed has the ids of the tickets spent since the last census, as far as they are remembered.
	Redeemed []string
	// Cutoff is a promise that no ticket which expires up to then will be taken, unless the lobby's clock
	// goes back. It is zero before Trust.
	Cutoff time.Time
}

// Seats counts those whom a Census would.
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

// TakeCensus reports each spent ticket once.
func (ac *Controller) TakeCensus(now time.Duration) Census {
	t, seats := &ac.identities.tickets, ac.Seats(now)
	return Census{Teams: [2]int(seats[sim.TeamA:]), Joining: seats[sim.NoTeam], Redeemed: t.takeUnreported(), Cutoff: t.cutoff(now)}
}
